cmake_minimum_required(VERSION 3.20)
project(Plumbline VERSION 0.1.0 LANGUAGES C CXX ASM
        DESCRIPTION "A sampling call-path profiler for MPI, OpenMP and threaded programs")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/scripts/cmake")
include(Settings)
include(Dependencies)

add_subdirectory(hpcrun)
if(NOT PLUMBLINE_SAMPLER_ONLY)
  # A build that is only to be installed is quicker in batches. One that is to be edited is not.
  if(NOT BUILD_TESTING AND NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
  endif()
  precompile_headers(common_headers <algorithm> <cmath> <filesystem> <functional> <map> <memory> <mutex> <numeric>
                     <optional> <set> <span> <string> <vector> <boost/unordered/unordered_flat_map.hpp>)
  target_link_libraries(common_headers PRIVATE Boost::headers)
  add_subdirectory(libcommon)
  add_subdirectory(hpcstruct)
  add_subdirectory(hpcprof)
endif()
include(Packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
