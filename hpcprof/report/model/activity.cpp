#include "hpcprof/report/model/activity.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>
#include <initializer_list>

#include "libcommon/measurement/layout.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using Words = std::initializer_list<std::string_view>;

// clang-format off
const Words kRuntimeLibraries = {
    "libc.so", "libc-2.", "libm.so", "libm-2.", "libmvec", "libpthread", "librt.", "librt-", "ld-linux", "ld-2.",
    "libstdc++", "libc++", "libgcc_s", "libgfortran", "libquadmath",
    "libifcore", "libgomp", "libomp.", "libiomp", "[vdso",
    "vdso", "linux-vdso"};
const Words kMpiLibraries = {
    "libmpi.", "libmpi_", "libmpich", "libmpifort", "libmpicxx", "libopen-pal", "libopen-rte", "libpmix", "mca_",
    "libmca_", "libucp.", "libuct.", "libucs.", "libfabric.", "libpsm2."};
const Words kIoLibraries = {"libhdf5", "libnetcdf", "libaio."};

const Words kFileCalls = {
    "read", "write", "pread", "pwrite", "readv", "writev", "preadv", "pwritev", "preadv2", "pwritev2", "preadv64v2",
    "pwritev64v2", "open", "open_2", "open64_2", "openat", "openat_2", "openat64_2", "creat", "close", "lseek", "fsync",
    "fdatasync", "sync", "syncfs", "msync", "ftruncate", "fallocate", "posix_fallocate", "sendfile", "splice",
    "copy_file_range", "stat", "fstat", "lstat", "unlink", "rename", "fopen", "freopen", "putchar", "getchar", "puts",
    "printf", "vprintf", "dprintf", "vdprintf", "scanf", "vscanf"};
const Words kFileFamilies = {
    "std::basic_filebuf<", "std::__basic_file<", "std::basic_ofstream<", "std::basic_ifstream<",
    "std::basic_fstream<", "__gnu_cxx::stdio_sync_filebuf<"};
// Their streams may be files or memory.
const Words kStreamCalls = {
    "fclose", "fflush", "fseek", "fseeko", "fsetpos", "rewind", "fread", "fwrite", "fgets", "fputs", "fgetc", "fputc",
    "getc", "putc", "ungetc", "getline", "getdelim", "fprintf", "vfprintf", "fscanf", "vfscanf"};
const Words kStreamFamilies = {
    "_gfortran_st_", "_gfortran_transfer_", "_gfortran_flush", "for_write_", "for_read_", "std::ostream",
    "std::istream", "std::basic_ostream<", "std::basic_istream<"};
const Words kMemoryStreamMarks = {
    "basic_stringbuf<", "stringstream<", "_IO_str_", "_IO_mem_", "fmemopen", "_internal_unit", "_internal_stream"};

const Words kWaitCalls = {
    "pthread_join", "pthread_clockjoin_ex", "pthread_cond_wait", "pthread_cond_timedwait", "pthread_cond_clockwait",
    "pthread_barrier_wait", "pthread_spin_lock", "lll_lock_wait", "sem_wait", "sem_timedwait",
    "sched_yield", "poll", "ppoll", "select", "pselect", "epoll_wait",
    "epoll_pwait", "wait", "wait4", "waitpid", "waitid", "pause", "sigwait", "sigwaitinfo", "sigtimedwait",
    "sigsuspend", "sem_clockwait", "sem_wait_slow", "futex_wait", "futex_abstimed_wait_common",
    "futex_abstimed_wait_cancelable"};
// Below these is a bare system call, or a part of libc that may have no name.
const Words kCppWaits = {
    "std::thread::join(", "std::condition_variable::wait(", "std::__atomic_futex_unsigned_base::_M_futex_wait",
    "void std::__detail::__platform_wait<"};
const Words kSleepCalls = {"sleep", "usleep", "nanosleep", "clock_nanosleep", "thrd_sleep"};
const Words kOpenMpWaits = {
    "<omp barrier", "<omp idle", "gomp_team_barrier_wait", "gomp_barrier_wait", "gomp_simple_barrier_wait"};
// clang-format on

bool starts_with_any(std::string_view text, Words prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

bool contains_any(std::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](auto part) { return text.find(part) != std::string_view::npos; });
}

bool is_among(std::string_view text, Words words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

bool is_runtime_library(std::string_view module) {
  return starts_with_any(base_name(module), kRuntimeLibraries);
}

// glibc has many names for one call: "__GI___libc_pwrite64" is "pwrite".
std::string_view plain_libc_name(std::string_view name) {
  name = name.substr(0, name.find_first_of("@ ."));
  for (const std::string_view prefix : {"", "GI_", "libc_", "IO_", "new_", "isoc99_", "isoc23_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    while (name.starts_with('_')) name.remove_prefix(1);
  }
  for (const std::string_view suffix : {"_chk", "_unlocked", "_nocancel", "64"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

// As the standard spells them. A user's own `mpi_exchange` is not one.
bool is_mpi_call(std::string_view name) {
  if (name.starts_with('P')) name.remove_prefix(1);
  return name.size() > 5 && name.starts_with("MPI_") && std::isupper(static_cast<unsigned char>(name[4])) &&
         name.find_first_of(":(") == std::string_view::npos;
}

}  // namespace

bool is_mpi_library(std::string_view module) { return starts_with_any(base_name(module), kMpiLibraries); }

Activity activity_of(std::string_view function, std::string_view module) {
  if (function == measurement::kUnsampledLabel) return Activity::kUnplaced;
  if (is_mpi_call(function) || is_mpi_library(module)) return Activity::kMpi;
  if (starts_with_any(function, kOpenMpWaits)) return Activity::kOpenMpWait;
  if (starts_with_any(function, kCppWaits)) return Activity::kOtherWait;
  if (medium_of(function, module) == Medium::kFile) return Activity::kIo;
  // A measured call has no module. A `read` in the user's own program may be anything.
  if (!module.empty() && !is_runtime_library(module)) return Activity::kWork;
  const std::string_view call = plain_libc_name(function);
  if (is_among(call, kStreamCalls) || starts_with_any(function, kStreamFamilies)) return Activity::kIo;
  if (is_among(call, kSleepCalls)) return Activity::kSleep;
  return is_among(call, kWaitCalls) ? Activity::kOtherWait : Activity::kWork;
}

Medium medium_of(std::string_view function, std::string_view module) {
  if (starts_with_any(base_name(module), kIoLibraries)) return Medium::kFile;
  if (contains_any(function, kMemoryStreamMarks)) return Medium::kMemory;
  if (!module.empty() && !is_runtime_library(module)) return Medium::kUnknown;
  const std::string_view call = plain_libc_name(function);
  // Only calls on files are measured.
  const bool is_measured =
      module.empty() && (is_among(call, kStreamCalls) || is_among(call, {"overflow", "uflow"}));
  return is_measured || is_among(call, kFileCalls) || starts_with_any(function, kFileFamilies)
             ? Medium::kFile
             : Medium::kUnknown;
}

bool is_runtime(std::string_view function, std::string_view module) {
  // The sampler's labels, such as "<omp idle>" and "GOMP_parallel", have no module.
  return is_runtime_library(module) || function == "_start" ||
         starts_with_any(function, {"GOMP_", "__kmpc_"}) || (module.empty() && function.starts_with('<'));
}

bool is_system_header(std::string_view file) {
  const auto has = [&](std::string_view part) { return file.find(part) != std::string_view::npos; };
  return has("/include/c++/") || (has("/usr/include/") && has("/bits/")) || file.ends_with("intrin.h") ||
         file.ends_with("/arm_neon.h");
}

bool is_fortran_runtime(std::string_view module) { return base_name(module).starts_with("libgfortran"); }

bool converts_text(std::string_view function) {
  return starts_with_any(plain_libc_name(function), {"snprintf", "vsnprintf", "strtod", "strtof", "strtold"});
}

bool is_parallel_region(std::string_view function) {
  return contains_any(function, {"._omp_fn.", ".omp_outlined", "[omp", "GOMP_parallel", "__kmpc_fork_call"});
}

std::string mpi_call_name(std::string_view function) {
  // Open MPI's MPI_Finalize ends with a jump to this, and so has no frame of its own.
  if (function == "ompi_mpi_finalize") return "MPI_Finalize";
  for (const std::string_view prefix : {"MPI_", "PMPI_", "mpi_", "pmpi_", "ompi_"}) {
    if (!function.starts_with(prefix) || function.size() == prefix.size()) continue;
    std::string_view call = function.substr(prefix.size());
    while (call.size() > 1 && call.ends_with('_')) call.remove_suffix(1);
    if (prefix == "ompi_" && !call.ends_with("_f")) break;  // Open MPI's Fortran bindings, not its insides.
    for (const std::string_view suffix : {"_f", "_f08", "_f08ts"}) {
      if (call.size() > suffix.size() && call.ends_with(suffix)) call.remove_suffix(suffix.size());
    }
    return "MPI_" + capitalised(boost::to_lower_copy(std::string(call)));
  }
  return std::string(function);
}

}  // namespace plumbline::report
