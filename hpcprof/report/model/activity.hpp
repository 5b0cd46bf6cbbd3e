// What a thread is doing inside a function, told from the function's name and library.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace plumbline::report {

enum class Activity : uint8_t {
  kWork,
  kMpi,
  kIo,
  kOpenMpWait,  // At a barrier, or idle between parallel regions.
  kOtherWait,   // For a lock, another thread, a child or a descriptor.
  kSleep,
  kBackground,  // What MPI does unasked: in a thread of its own, or as its library is loaded.
  kUnplaced,    // Nothing is known: no sample stands for this cost.
};

// What a function shows about the stream of the call that it lies within.
enum class Medium : uint8_t { kUnknown = 0, kFile = 1, kMemory = 2 };

// A call on a stream is kIo here. Whether the stream is a file takes more than its name to tell.
Activity activity_of(std::string_view function, std::string_view module);
Medium medium_of(std::string_view function, std::string_view module);

bool is_mpi_library(std::string_view module);

// Whether the code is of the C, C++, Fortran or OpenMP runtime, which the user cannot change.
bool is_runtime(std::string_view function, std::string_view module);

// Whether the file is a header of the C or C++ library, or has a compiler's intrinsics.
bool is_system_header(std::string_view file);

bool is_fortran_runtime(std::string_view module);
bool converts_text(std::string_view function);  // As snprintf and strtod do.

// Whether a whole team of OpenMP threads runs what lies under the function.
bool is_parallel_region(std::string_view function);

// "MPI_Send" for "PMPI_Send", "MPI_SEND", "mpi_send_" and the like. Other names stay.
std::string mpi_call_name(std::string_view function);

}  // namespace plumbline::report
