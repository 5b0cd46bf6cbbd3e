#include "hpcprof/roles/rules.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <vector>

#include "libcommon/support/aliases.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::roles {
namespace {

using Words = std::vector<std::string_view>;

// clang-format off
const Words kRuntimeLibraries = {
    "libc.so", "libc-2.", "libm.so", "libm-2.", "libmvec", "libpthread", "librt.", "librt-", "ld-linux", "ld-2.",
    "libstdc++", "libc++", "libgcc_s", "libquadmath", "libifcore", "libgomp", "libomp.", "libiomp", "[vdso",
    "vdso", "linux-vdso"};
const Words kMpiLibraries = {
    "libmpi.", "libmpi_", "libmpich", "libmpifort", "libmpicxx", "libopen-pal", "libopen-rte", "libpmix", "mca_",
    "libmca_", "libucp.", "libuct.", "libucs.", "libfabric.", "libpsm2."};
const Words kGpuLibraries = {"libcuda.so", "libcudart.", "libcupti.", "libnvidia-", "libOpenCL.", "libpocl"};
const Words kIoLibraries = {"libhdf5", "libnetcdf", "libaio."};

// With or without "lib" before them, and a version after.
const Words kInterpreters = {
    "python", "pypy", "perl", "ruby", "node", "jvm", "R", "tcl", "tclsh", "lua", "luajit", "julia", "octinterp", "php"};
const Words kPackageFolders = {"/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib/", "/lib64/", "/bin/"};
const Words kPackageMarks = {"/site-packages/", "/dist-packages/"};
const Words kHeaderMarks = {
    "/include/c++/", "/usr/include/", "/Kokkos_", "/Eigen/src/", "/include/boost/", "/include/RAJA/", "/include/thrust/"};
// Some have a suffix, as in mpiexec.hydra.
const Words kLaunchers = {
    "aprun", "hydra_bstrap_proxy", "hydra_pmi_proxy", "jsrun", "mpiexec", "mpirun", "mpirun_rsh", "mpispawn", "orted",
    "orterun", "pmi_proxy", "prte", "prted", "prterun", "srun"};

const Words kFileCalls = {
    "read", "write", "pread", "pwrite", "readv", "writev", "preadv", "pwritev", "preadv2", "pwritev2", "preadv64v2",
    "pwritev64v2", "open", "open_2", "open64_2", "openat", "openat_2", "openat64_2", "creat", "close", "lseek", "fsync",
    "fdatasync", "sync", "syncfs", "msync", "ftruncate", "fallocate", "posix_fallocate", "sendfile", "splice",
    "copy_file_range", "stat", "fstat", "lstat", "unlink", "rename", "fopen", "freopen", "putchar", "getchar", "puts",
    "printf", "vprintf", "dprintf", "vdprintf", "scanf", "vscanf"};
const Words kFileFamilies = {
    "std::basic_filebuf<", "std::__basic_file<", "std::basic_ofstream<", "std::basic_ifstream<",
    "std::basic_fstream<", "__gnu_cxx::stdio_sync_filebuf<"};
const Words kStreamCalls = {
    "fclose", "fflush", "fseek", "fseeko", "fsetpos", "rewind", "fread", "fwrite", "fgets", "fputs", "fgetc", "fputc",
    "getc", "putc", "ungetc", "getline", "getdelim", "fprintf", "vfprintf", "fscanf", "vfscanf"};
const Words kStreamFamilies = {
    "_gfortran_st_", "_gfortran_transfer_", "_gfortran_flush", "for_write_", "for_read_", "std::ostream",
    "std::istream", "std::basic_ostream<", "std::basic_istream<"};
const Words kMemoryStreamMarks = {
    "basic_stringbuf<", "stringstream<", "_IO_str_", "_IO_mem_", "fmemopen", "_internal_unit", "_internal_stream"};
const Words kTextConversions = {"snprintf", "vsnprintf", "strtod", "strtof", "strtold"};

const Words kWaitCalls = {
    "pthread_join", "pthread_clockjoin_ex", "pthread_cond_wait", "pthread_cond_timedwait", "pthread_cond_clockwait",
    "pthread_barrier_wait", "pthread_spin_lock", "lll_lock_wait", "sem_wait", "sem_timedwait",
    "poll", "ppoll", "select", "pselect", "epoll_wait",
    "epoll_pwait", "wait", "wait4", "waitpid", "waitid", "pause", "sigwait", "sigwaitinfo", "sigtimedwait",
    "sigsuspend", "sem_clockwait", "sem_wait_slow", "futex_wait", "futex_abstimed_wait_common",
    "futex_abstimed_wait_cancelable", "cuCtxSynchronize", "cuCtxSynchronize_v2", "cuStreamSynchronize",
    "cuStreamSynchronize_ptsz", "cuEventSynchronize"};
// These need roles of their own: they make the system call themselves, or through unnamed code of libc.
const Words kCppWaits = {
    "std::thread::join(", "std::condition_variable::wait(", "std::__atomic_futex_unsigned_base::_M_futex_wait",
    "void std::__detail::__platform_wait<"};
const Words kMemoryReleases = {"munmap", "brk", "sbrk", "madvise"};
const Words kBlasRoutines = {"gemm", "gemv", "hemm", "herk", "symm", "symv", "syr2k", "syrk", "trmm", "trsm"};
const Words kSleepCalls = {"sleep", "usleep", "nanosleep", "clock_nanosleep", "thrd_sleep"};
const Words kOpenMpWaits = {
    "<omp barrier", "<omp idle", "gomp_team_barrier_wait", "gomp_barrier_wait", "gomp_simple_barrier_wait"};
const Words kOpenMpBodyMarks = {"._omp_fn.", ".omp_outlined", "[omp"};
const Words kOpenMpRegionMarks = {"GOMP_parallel", "__kmpc_fork_call"};
const Words kOpenMpFamilies = {"GOMP_", "__kmpc_"};

// By how their names go on after "MPI_". The first that fits is taken.
const std::pair<ContextRole, Words> kMpiCallStarts[] = {
    {ContextRole::kMpiOther, {"Initialized", "Finalized"}},
    {ContextRole::kMpiSetup, {"Init", "Finalize"}},
    {ContextRole::kMpiSendReceive, {"Sendrecv"}},
    {ContextRole::kMpiSend, {"Send", "Ssend", "Bsend", "Rsend"}},
    {ContextRole::kMpiReceive, {"Recv", "Mrecv"}},
    {ContextRole::kMpiStartSend, {"Isend", "Issend", "Ibsend", "Irsend"}},
    {ContextRole::kMpiStartReceive, {"Irecv", "Imrecv"}},
    {ContextRole::kMpiTest, {"Test", "Probe", "Iprobe", "Mprobe", "Improbe"}},
    {ContextRole::kMpiWait, {"Wait"}},
    {ContextRole::kMpiBarrier, {"Barrier"}},
    {ContextRole::kMpiCollective,
     {"Allgather", "Allreduce", "Alltoall", "Bcast", "Reduce", "Gather", "Scatter", "Scan", "Exscan", "Neighbor"}},
    {ContextRole::kMpiStartCollective,
     {"Iall", "Ibarrier", "Ibcast", "Ireduce", "Igather", "Iscatter", "Iscan", "Iexscan", "Ineighbor"}},
    {ContextRole::kMpiFile, {"File_"}}};

using enum MetricRole;
const std::pair<MetricRole, Words> kMetrics[] = {
    {kCpuTime, {"CPUTIME (sec)"}}, {kWallTime, {"REALTIME (sec)"}}, {kIoTime, {"IO time (sec)"}},
    {kSystemTime, {"System time (sec)"}},
    {kGpuTime, {"GPUOP (sec)"}}, {kKernelTime, {"GKER (sec)"}}, {kCopyTime, {"GXCOPY (sec)"}}, {kFillTime, {"GMSET (sec)"}},
    {kGpuCalls, {"GKER:COUNT", "GXCOPY:COUNT", "GMSET:COUNT"}},
    {kGpuBytes, {"GXCOPY:H2D (B)", "GXCOPY:D2H (B)", "GXCOPY:D2D (B)", "GXCOPY:P2P (B)", "GMSET:DEV (B)"}},
    {kMpiTime, {"MPI time (sec)"}}, {kMpiCalls, {"MPI calls"}}, {kMpiBytes, {"MPI bytes sent"}},
    {kCycles, {"cycles", "cpu-cycles", "PAPI_TOT_CYC"}}, {kInstructions, {"instructions", "PAPI_TOT_INS"}},
    {kLoadsAndStores, {"PAPI_LST_INS"}}, {kBranches, {"branches", "branch-instructions", "PAPI_BR_INS"}},
    {kConditionalBranches, {"PAPI_BR_CN"}}, {kBranchMisses, {"branch-misses", "PAPI_BR_MSP"}},
    {kFloatOperations, {"PAPI_FP_OPS"}}, {kDoubleOperations, {"PAPI_DP_OPS"}}, {kSingleOperations, {"PAPI_SP_OPS"}},
    {kCacheAccesses, {"cache-references"}}, {kCacheMisses, {"cache-misses"}},
    {kL1DataAccesses, {"PAPI_L1_DCA"}}, {kL1DataMisses, {"PAPI_L1_DCM"}},
    {kL1Loads, {"L1-dcache-loads"}}, {kL1LoadMisses, {"L1-dcache-load-misses"}},
    {kL2DataAccesses, {"PAPI_L2_DCA"}}, {kL2DataMisses, {"PAPI_L2_DCM"}},
    {kL2Accesses, {"PAPI_L2_TCA"}}, {kL2Misses, {"PAPI_L2_TCM"}},
    {kL3Accesses, {"PAPI_L3_TCA"}}, {kL3Misses, {"PAPI_L3_TCM"}},
    {kL3Loads, {"LLC-loads"}}, {kL3LoadMisses, {"LLC-load-misses"}}};
// clang-format on

bool contains_any(std::string_view text, const Words& parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != std::string_view::npos; });
}

// Outside MPI's libraries, as when it is linked statically, only the standard's own spelling counts.
bool may_be_mpi_call(const FunctionClues& function) {
  if (function.module == ModuleRole::kMpi) return true;
  std::string_view name = function.name;
  // The standard keeps the prefix MPI_ for itself, but programs use it all the same.
  const bool is_users =
      function.module != ModuleRole::kUntold && (function.has_source || !function.run_has_ranks);
  if (name.starts_with('P')) {
    name.remove_prefix(1);
  } else if (is_users) {
    return false;
  }
  return name.size() > 5 && name.starts_with("MPI_") && std::isupper(static_cast<unsigned char>(name[4])) &&
         name.find_first_of(":(") == std::string_view::npos;
}

ContextRole of_mpi_call(std::string_view name) {
  for (const auto& [role, starts] : kMpiCallStarts) {
    if (starts_with_any(name.substr(4), starts)) return role;
  }
  return ContextRole::kMpiOther;
}

// A letter for the type, the routine, and perhaps Fortran's underscore.
bool is_blas_routine(std::string_view name) {
  if (name.ends_with('_')) name.remove_suffix(1);
  return starts_with_any(name, {"s", "d", "c", "z"}) && is_among(name.substr(1), kBlasRoutines);
}

bool is_interpreter(std::string_view file) {
  if (file.starts_with("lib")) file.remove_prefix(3);
  return is_among(file.substr(0, file.find_first_of("0123456789.-")), kInterpreters);
}

ContextRole of_runtime_call(std::string_view name, bool is_label) {
  const std::string_view call = without_alias(name);
  if (is_among(call, kFileCalls) || starts_with_any(name, kFileFamilies)) return ContextRole::kFileIo;
  // The sampler labels a call on a stream only if that is a file.
  if (is_among(call, kStreamCalls)) return is_label ? ContextRole::kFileIo : ContextRole::kStreamIo;
  if (is_label && (call == "overflow" || call == "uflow")) return ContextRole::kFileIo;
  if (starts_with_any(name, kStreamFamilies)) return ContextRole::kStreamIo;
  if (is_among(call, kSleepCalls)) return ContextRole::kSleep;
  if (call == "sched_yield") return ContextRole::kYield;
  if (is_among(call, kMemoryReleases)) return ContextRole::kMemoryRelease;
  if (is_among(call, kWaitCalls)) return ContextRole::kWait;
  return starts_with_any(call, kTextConversions) ? ContextRole::kTextConversion : ContextRole::kPlain;
}

}  // namespace

ContextRole of_function(const FunctionClues& function) {
  const std::string_view name = function.name;
  const bool is_label = function.module == ModuleRole::kUntold;
  if (name == "main") return ContextRole::kMain;
  if (name == "<not sampled>") return ContextRole::kUnplaced;
  if (may_be_mpi_call(function)) {
    if (const std::string call = mpi_call_name(name); call.starts_with("MPI_")) return of_mpi_call(call);
  }
  if (starts_with_any(name, kOpenMpWaits)) return ContextRole::kOpenMpWait;
  if (starts_with_any(name, kCppWaits)) return ContextRole::kWait;
  if (contains_any(name, kOpenMpBodyMarks)) return ContextRole::kOpenMpBody;
  if (contains_any(name, kOpenMpRegionMarks)) return ContextRole::kOpenMpRegion;
  if (contains_any(name, kMemoryStreamMarks)) return ContextRole::kMemoryStream;
  if (starts_with_any(name, kOpenMpFamilies) || name == "_start" || (is_label && name.starts_with('<')))
    return ContextRole::kRuntime;
  if (name.find("+0x") != std::string_view::npos) return ContextRole::kUnnamed;
  if (is_blas_routine(name)) return ContextRole::kBlas;
  // A `read` in the user's own program may be anything.
  const bool is_in_runtime =
      function.module == ModuleRole::kRuntime || function.module == ModuleRole::kFortranRuntime;
  return is_label || is_in_runtime ? of_runtime_call(name, is_label) : ContextRole::kPlain;
}

ModuleRole of_module(std::string_view path) {
  const std::string_view name = base_name(path);
  if (path.empty()) return ModuleRole::kUntold;
  if (name.starts_with("libgfortran")) return ModuleRole::kFortranRuntime;
  if (starts_with_any(name, kRuntimeLibraries) || drives_gpu(path)) return ModuleRole::kRuntime;
  if (starts_with_any(name, kMpiLibraries)) return ModuleRole::kMpi;
  if (starts_with_any(name, kIoLibraries)) return ModuleRole::kIo;
  if (is_interpreter(name)) return ModuleRole::kInterpreter;
  const bool is_packaged = starts_with_any(path, kPackageFolders) || contains_any(path, kPackageMarks);
  return is_packaged ? ModuleRole::kPackaged : ModuleRole::kPlain;
}

bool drives_gpu(std::string_view module) { return starts_with_any(base_name(module), kGpuLibraries); }

FileRole of_file(std::string_view path) {
  if (path.starts_with("<frozen importlib") || path.find("/importlib/_bootstrap") != path.npos)
    return FileRole::kImporter;
  const bool is_installed = contains_any(path, kPackageMarks) || path.find("/lib/python3") != path.npos ||
                            path.find("/lib64/python3") != path.npos;
  if (path.starts_with("<frozen ") || (is_installed && path.ends_with(".py")))
    return FileRole::kScriptLibrary;
  const bool is_system =
      contains_any(path, kHeaderMarks) || path.ends_with("intrin.h") || path.ends_with("/arm_neon.h");
  return is_system ? FileRole::kSystemHeader : FileRole::kPlain;
}

MetricRole of_metric(std::string_view name) {
  if (boost::istarts_with(name, "perf::")) name.remove_prefix(6);
  for (const auto& [role, names] : kMetrics) {
    if (std::ranges::any_of(names, [&](auto known) { return boost::iequals(name, known); })) return role;
  }
  return MetricRole::kPlain;
}

bool is_launcher(std::string_view command_line) {
  const std::string_view name = base_name(command_line.substr(0, command_line.find(' ')));
  return is_among(name.substr(0, name.find('.')), kLaunchers);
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

}  // namespace plumbline::roles
