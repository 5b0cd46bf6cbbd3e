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

  kUnknownEntry = 8,  // Above the stacks that could not be walked to their root.
  kMainEntry = 9,
  kThreadEntry = 10,

  kOpenMpRegion = 16,  // The runtime's call that starts a team.
  kOpenMpBody = 17,    // The user's code that the compiler moved into a function for the team.
  kOpenMpWait = 18,    // At a barrier, or idle between regions.

  kWait = 24,  // For a lock, another thread, a child or a descriptor.
  kSleep = 25,

  kFileIo = 32,
  kStreamIo = 33,        // Such as fprintf, whose stream may be a file or memory.
  kMemoryStream = 34,    // It shows that the stream of the call around it is memory.
  kTextConversion = 35,  // Such as snprintf and strtod.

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
  kMpi = 4,  // With the libraries that it is built on.
  kIo = 5,   // Such as HDF5.
};

// Of a source file.
enum class FileRole : uint8_t {
  kUntold = 0,
  kPlain = 1,
  kSystemHeader = 2,  // Of the C or C++ library, or with a compiler's intrinsics.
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

enum class ProfileRole : uint16_t {
  kPlain = 0,
  kOpenMpWorker = 1,
  kOfMpi = 2,    // MPI started the thread for itself.
  kStandIn = 3,  // No thread: it holds the CPU time of its process that no thread accounts for.
};

enum class ProcessRole : uint8_t {
  kProgram = 0,  // The rank proper; without a launcher, the program itself.
  kHelper = 1,   // A launcher, shell, daemon or forked child. It belongs to no rank.
};

}  // namespace plumbline
