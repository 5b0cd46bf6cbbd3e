#include "hpcprof/roles/rules.hpp"

#include <catch2/catch.hpp>

namespace plumbline::roles {
namespace {

using enum ContextRole;

constexpr std::string_view kLibc = "/usr/lib/x86_64-linux-gnu/libc.so.6";

ContextRole role_of(std::string_view name, std::string_view module) {
  return of_function({name, of_module(module)});
}

TEST_CASE("each of glibc's names for an I/O call is I/O") {
  for (const char* name :
       {"write", "__GI___libc_write", "__libc_pwrite64", "fopen64", "fsync [libc-2.31.so]"})
    CHECK(role_of(name, kLibc) == kFileIo);
  for (const char* name : {"_IO_new_fclose", "__fprintf_chk", "fwrite_unlocked", "__isoc99_fscanf"})
    CHECK(role_of(name, kLibc) == kStreamIo);
}

TEST_CASE("formatting into memory is no I/O") {
  CHECK(role_of("snprintf", kLibc) == kTextConversion);
  CHECK(role_of("_IO_default_xsputn", kLibc) == kPlain);
}

TEST_CASE("waiting is told also where the call that waits has no frame of its own") {
  const char* name = GENERATE("__new_sem_wait_slow64", "__futex_abstimed_wait_common", "futex_wait");
  CHECK(role_of(name, kLibc) == kWait);
  CHECK(role_of("std::thread::join()", "/lib/libstdc++.so.6") == kWait);
  CHECK(role_of("void std::__detail::__platform_wait<int>(int const*, int)", "/app") == kWait);
}

TEST_CASE("the inline functions of libc and of compilers are not the user's") {
  CHECK(of_file("/usr/include/x86_64-linux-gnu/bits/stdio2.h") == FileRole::kSystemHeader);
  CHECK(of_file("/usr/lib/gcc/x86_64-linux-gnu/12/include/avxintrin.h") == FileRole::kSystemHeader);
  CHECK(of_file("/home/a/include/bits/pack.h") == FileRole::kPlain);
}

TEST_CASE("a user's function is plain, whatever it is called") {
  const char* name = GENERATE("write", "wait", "mpi_exchange_", "MPI_helper", "MPI_Comm_wrapper::run()");
  CHECK(role_of(name, "/home/a/libmpihelpers.so") == kPlain);
  CHECK(of_function({.name = "MPI_Halo_pack", .module = ModuleRole::kPlain, .has_source = true}) == kPlain);
  CHECK(of_function({.name = "MPI_Halo_pack", .module = ModuleRole::kPlain, .run_has_ranks = false}) ==
        kPlain);
}

TEST_CASE("MPI is told by name, as when linked statically, or by library") {
  CHECK(role_of("PMPI_Allreduce", "/app") == kMpiCollective);
  CHECK(role_of("mpi_allreduce_", "/lib/libmpi_mpifh.so.40") == kMpiCollective);
  CHECK(of_module("/lib/libmpich.so.12") == ModuleRole::kMpi);
}

TEST_CASE("an MPI call is not taken for one whose name starts alike") {
  CHECK(role_of("MPI_Alloc_mem", "") == kMpiOther);
  CHECK(role_of("MPI_Initialized", "") == kMpiOther);
  CHECK(role_of("MPI_Sendrecv", "") == kMpiSendReceive);
}

TEST_CASE("a scan is a collective") {
  CHECK(role_of("MPI_Exscan", "") == kMpiCollective);
  CHECK(role_of("MPI_Iscan", "") == kMpiStartCollective);
}

TEST_CASE("every binding of an MPI call has the C name") {
  const char* name = GENERATE("MPI_Comm_rank", "PMPI_Comm_rank", "mpi_comm_rank_", "pmpi_comm_rank__",
                              "mpi_comm_rank_f08_", "MPI_COMM_RANK", "PMPI_COMM_RANK", "ompi_comm_rank_f");
  CHECK(mpi_call_name(name) == "MPI_Comm_rank");
  CHECK(mpi_call_name("ompi_request_default_wait") == "ompi_request_default_wait");
}

TEST_CASE("a counter has one role under perf's, libpfm's and PAPI's names") {
  CHECK(of_metric(GENERATE("cycles", "perf::CPU-CYCLES", "PAPI_TOT_CYC")) == MetricRole::kCycles);
  CHECK(of_metric("page-faults") == MetricRole::kPlain);
}

}  // namespace
}  // namespace plumbline::roles
