// What a context, module, file, metric, profile or process is for. Whoever knows a role sets it, and reports
// go by roles, never by names. hpcprof/roles works out from names the roles that nobody set.
//
// The numbers are stored in measurements and databases: add to them, and never change one.
#pragma once

#include <cstdint>

namespace plumbline {

// Of a function, of a label that stands for one, or of an entry point.
enum class ContextRole : uint8_t {
  kUntold = 0,
  kPlain = 1,
  kUnnamed = 2,   // It has no symbol, and is named by its address.
  kRuntime = 3,   // Not the user's code, whatever its module: _start, GOMP_task, "<frames omitted>".
  kUnplaced = 4,  // It holds the cost that no sample stands for.
  kMain = 5,
  kSystemTime = 6,  // Below kUnplaced: the part that is known to have been spent in the kernel.

  kRegion = 7,        // Not a function: a region that the program named. It lies right under an entry.
  kUnknownEntry = 8,  // Above the stacks that could not be walked to their root.
  kMainEntry = 9,
  kThreadEntry = 10,

  kInterpreted = 12,   // A Python function.
  kOpenMpRegion = 16,  // The runtime's call that starts a team.
  kOpenMpBody = 17,    // The user's code that the compiler moved into a function for the team.
  kOpenMpWait = 18,    // At a barrier, or idle between regions.

  kWait = 24,  // For a lock, another thread, a child or a descriptor.
  kSleep = 25,
  kYield = 26,

  kFileIo = 32,
  kStreamIo = 33,        // Such as fprintf, whose stream may be a file or memory.
  kMemoryStream = 34,    // It shows that the stream of the call around it is memory.
  kTextConversion = 35,  // Such as snprintf and strtod.
  kFileName = 36,        // Of a label that is no frame: a file that was read or written.

  kMemoryRelease = 40,  // It gives memory back to the kernel, as munmap does.
  kBlas = 41,           // One of the BLAS's routines for matrices, such as dgemm.

  kGpuCall = 48,    // It gives a device work. One of the next two lies under it.
  kGpuKernel = 49,  // Its name may be mangled.
  kGpuCopy = 50,    // Fills too.

  // MPI's calls come last. A persistent form, such as MPI_Send_init, has the role of the blocking one.
  kMpiOther = 64,
  kMpiSetup = 65,  // MPI_Init, MPI_Init_thread and MPI_Finalize.
  kMpiSend = 66,
  kMpiReceive = 67,
  kMpiSendReceive = 68,
  kMpiStartSend = 69,  // Non-blocking, as are the other two that start something.
  kMpiStartReceive = 70,
  kMpiTest = 71,  // Probes too.
  kMpiWait = 72,
  kMpiBarrier = 73,
  kMpiCollective = 74,  // One that moves data.
  kMpiStartCollective = 75,
  kMpiFile = 76,
};

constexpr bool is_mpi_call(ContextRole role) { return role >= ContextRole::kMpiOther; }

enum class ModuleRole : uint8_t {
  kUntold = 0,
  kPlain = 1,    // The program, or a library that has no other role.
  kRuntime = 2,  // Of C, C++ or OpenMP; the loader and the vDSO too.
  kFortranRuntime = 3,
  kMpi = 4,          // With the libraries that it is built on.
  kIo = 5,           // Such as HDF5.
  kPackaged = 6,     // It came ready built, from a system's or a language's packages.
  kInterpreter = 7,  // Such as Python's.
};

// Of a source file.
enum class FileRole : uint8_t {
  kUntold = 0,
  kPlain = 1,
  kSystemHeader = 2,   // Of a library such as C++'s, Kokkos or Eigen, or with a compiler's intrinsics.
  kScriptLibrary = 3,  // Of Python's own library, or of an installed package.
  kImporter = 4,       // The part of that which carries out an import.
};

enum class MetricRole : uint8_t {
  kUntold = 0,
  kPlain = 1,
  kCpuTime = 2,
  kWallTime = 3,
  kMpiTime = 4,
  kMpiCalls = 5,
  kMpiBytes = 6,  // Sent.
  kIoTime = 7,
  kLockWait = 8,
  kLockBlame = 9,
  kIoCalls = 10,
  kBytesRead = 11,
  kBytesWritten = 12,
  kBytesAtPeak = 13,
  kGilWait = 14,
  kGilBlame = 15,

  // These are parts of other metrics, or worked out from them.
  kSystemTime = 16,  // The part of kCpuTime that was spent in the kernel.
  kLateSender = 17,
  kLateReceiver = 18,
  kCollectiveWait = 19,
  kDelay = 20,  // Those three, on the call paths that caused them.
  kCriticalPath = 21,

  kGpuTime = 22,  // The next three together.
  kKernelTime = 23,
  kCopyTime = 24,
  kFillTime = 25,
  kGpuCalls = 26,  // There is one of these two for each kind of work.
  kGpuBytes = 27,
  kGpuLaunch = 28,   // The host's time in the call that issued the work.
  kGpuAwaited = 29,  // The part of the work's time for which the host waited.
  kGpuIdle = 30,     // On what the host did meanwhile.

  // The hardware counters that ratios are made of.
  kCycles = 32,
  kInstructions = 33,
  kLoadsAndStores = 34,
  kBranches = 35,
  kConditionalBranches = 36,
  kBranchMisses = 37,
  kFloatOperations = 38,
  kDoubleOperations = 39,
  kSingleOperations = 40,
  kCacheAccesses = 41,
  kCacheMisses = 42,
  kL1DataAccesses = 43,
  kL1DataMisses = 44,
  kL1Loads = 45,
  kL1LoadMisses = 46,
  kL2DataAccesses = 47,
  kL2DataMisses = 48,
  kL2Accesses = 49,
  kL2Misses = 50,
  kL3Accesses = 51,
  kL3Misses = 52,
  kL3Loads = 53,
  kL3LoadMisses = 54,
};

constexpr bool is_derived(MetricRole role) {
  return role >= MetricRole::kSystemTime && role <= MetricRole::kCriticalPath;
}

enum class ProfileRole : uint16_t {
  kPlain = 0,
  kOpenMpWorker = 1,
  kOfMpi = 2,    // MPI started the thread for itself.
  kStandIn = 3,  // No thread: it holds the CPU time of its process that no thread accounts for.
  kGpuStream = 4,
};

// What started a process, and so has the flags that bind it to cores.
enum class LauncherKind : uint8_t { kNone = 0, kOpenMpi = 1, kHydra = 2, kSlurm = 3, kPals = 4, kFlux = 5 };

enum class ProcessRole : uint8_t {
  kProgram = 0,  // The rank proper; without a launcher, the program itself.
  kHelper = 1,   // A launcher, shell, daemon or forked child. It belongs to no rank.
};

}  // namespace plumbline
