# What holds for every target: language, warnings, and where results go.

include(CMakeDependentOption)
option(PLUMBLINE_SAMPLER_ONLY "Build only prof-run and its libraries, as for compute nodes of another kind" OFF)
cmake_dependent_option(BUILD_TESTING "Build the tests and benchmarks" ON "NOT PLUMBLINE_SAMPLER_ONLY" OFF)
option(PLUMBLINE_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT IS_DIRECTORY "${PROJECT_SOURCE_DIR}/hpcrun/arch/${CMAKE_SYSTEM_PROCESSOR}")
  message(FATAL_ERROR "Plumbline runs on Linux, on x86_64 and aarch64. "
                      "This build is for ${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR}.")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "gcc ${CMAKE_CXX_COMPILER_VERSION} lacks parts of C++20. "
                      "Load a newer compiler, or take conda's gxx_linux-64: see docs/install.md.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(PLUMBLINE_WERROR)
  add_compile_options(-Werror)
endif()
include_directories("${PROJECT_SOURCE_DIR}")

# The build tree has the shape of an installation, so one relative path leads from a command to
# its private libraries in both, wherever they are moved.
set(PLUMBLINE_PRIVATE_DIR lib/plumbline)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${PLUMBLINE_PRIVATE_DIR}")
# Libraries from outside the system's folders, such as conda's, are found again where they were at the build.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_compile_definitions(PLUMBLINE_VERSION="${PROJECT_VERSION}"
                        PLUMBLINE_PRIVATE_DIR="${PLUMBLINE_PRIVATE_DIR}")

# Most of our files take less time to compile than the standard headers that they share. So those are compiled
# once, by a target NAME that `use_headers_of(NAME TARGET...)` then refers to.
function(precompile_headers name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

function(use_headers_of name)
  foreach(target ${ARGN})
    target_precompile_headers(${target} REUSE_FROM ${name})
    # An executable would get -fPIE, and the headers are only good for the flags that they were compiled with.
    target_compile_options(${target} PRIVATE -fPIC)
  endforeach()
endfunction()
