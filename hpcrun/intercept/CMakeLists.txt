# Otherwise CMake would add the C++ library for any target with C++ sources.
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")

add_library(run_lookup STATIC direct.cpp library.cpp lookup.cpp)
plumbline_in_process(run_lookup)
target_link_libraries(run_lookup PUBLIC run_base)

add_library(run_pool STATIC pool.cpp)
plumbline_in_process(run_pool)
target_link_libraries(run_pool PUBLIC run_base)

add_library(plumbline SHARED labels/annotations.cpp labels/kokkos.cpp labels/nvtx.cpp labels/regions.cpp
            labels/tools.cpp python.cpp libc/clone.cpp libc/descriptors.cpp libc/exec.cpp libc/libraries.cpp
            libc/preload.cpp libc/privileges.cpp libc/probes.cpp libc/signals.cpp libc/start.cpp
            libc/threads.cpp openmp/gomp.cpp openmp/kmp.cpp openmp/runtimes.cpp openmp/waits.cpp)
plumbline_preloaded(plumbline)
target_link_libraries(plumbline PRIVATE run_runtime run_lookup)
target_link_options(plumbline PRIVATE LINKER:-z,initfirst LINKER:--undefined=plumbline_services)
# Before glibc 2.34, some of what we wrap is in librt, and a library that is loaded later may be its only user.
target_link_options(plumbline PRIVATE LINKER:--push-state,--no-as-needed,-lrt,--pop-state)

# plumbline_plugin(NAME source...) makes libplumbline-NAME.so, which prof-run preloads only when it is needed.
function(plumbline_plugin name)
  add_library(plumbline-${name} SHARED ${ARGN})
  plumbline_preloaded(plumbline-${name})
  target_link_libraries(plumbline-${name} PRIVATE plumbline run_lookup)
endfunction()

plumbline_plugin(blocking blocking.cpp)

# The events that count calls.
add_subdirectory(gpu)
add_subdirectory(io)
add_subdirectory(locks)
add_subdirectory(memory)
add_subdirectory(mpi)
if(TARGET dep::unwind)
  plumbline_plugin(libunwind libunwind.cpp)
  target_link_libraries(plumbline-libunwind PRIVATE run_unwind)
  target_include_directories(plumbline-libunwind SYSTEM PRIVATE ${unwind_INCLUDE_DIR})
  target_compile_definitions(plumbline-libunwind PRIVATE
                             PLUMBLINE_LIBUNWIND="libunwind-${CMAKE_SYSTEM_PROCESSOR}.so.8")
endif()
