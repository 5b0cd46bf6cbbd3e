# Code that runs inside the user's process. It needs libc alone, and most of it can run in a signal handler.
add_library(in_process INTERFACE)
target_compile_definitions(in_process INTERFACE
  PLUMBLINE_ARCH_SYSCALL="hpcrun/arch/${CMAKE_SYSTEM_PROCESSOR}/syscall.hpp"
  PLUMBLINE_ARCH_REGISTERS="hpcrun/arch/${CMAKE_SYSTEM_PROCESSOR}/registers.hpp")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Handing a signal on to the program follows our own frame records back to the kernel's.
  target_compile_options(in_process INTERFACE -fno-omit-frame-pointer)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Whatever -march says: wide vectors would over-align the frames of wrappers. See Cursor::caller.
  target_compile_options(in_process INTERFACE -mno-avx)
endif()

function(plumbline_in_process target)
  target_link_libraries(${target} PUBLIC in_process)
  # -O2 in every kind of build: some wrappers must end in a true tail call.
  target_compile_options(${target} PRIVATE
    -O2 -fasynchronous-unwind-tables -U_FORTIFY_SOURCE -U_GLIBCXX_ASSERTIONS -ffunction-sections
    -fno-stack-protector -fcf-protection=none
    $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti -fno-threadsafe-statics -ftls-model=initial-exec>)
endfunction()

add_library(run_base STATIC base/checked_memory.cpp base/descriptor.cpp base/memory.cpp base/system.cpp)
plumbline_in_process(run_base)
# Before glibc 2.34, these are libraries of their own.
target_link_libraries(run_base PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)

add_library(run_store STATIC store/backing.cpp store/dictionary.cpp store/measurement_file.cpp store/profile.cpp
            store/thinned_trace.cpp)
plumbline_in_process(run_store)
target_link_libraries(run_store PUBLIC run_base)

file(GLOB arch_sources CONFIGURE_DEPENDS arch/${CMAKE_SYSTEM_PROCESSOR}/*.cpp arch/${CMAKE_SYSTEM_PROCESSOR}/*.S)
add_library(run_unwind STATIC ${arch_sources}
            loadmap/identity.cpp loadmap/image.cpp loadmap/loader.cpp loadmap/loadmap.cpp loadmap/this_process.cpp
            unwind/expression.cpp unwind/registers.cpp unwind/row.cpp)
plumbline_in_process(run_unwind)
target_link_libraries(run_unwind PUBLIC run_store dep::dwarf_constants)

# What the launcher and the sampler both need.
add_library(run_settings STATIC settings/companion.cpp settings/executable.cpp settings/new_file.cpp settings/rank.cpp
            settings/settings.cpp)
plumbline_in_process(run_settings)
target_link_libraries(run_settings PUBLIC run_store)

add_library(run_python STATIC python/chain.cpp python/lines.cpp python/names.cpp)
plumbline_in_process(run_python)
target_link_libraries(run_python PUBLIC run_store)

add_library(run_runtime STATIC
            signals/actions.cpp signals/overtaking.cpp signals/sample_signal.cpp signals/signal_stack.cpp
            sources/counter_source.cpp sources/cpu_time.cpp sources/perf_event.cpp
            sources/perf_descriptor.cpp sources/source.cpp sources/task_clock.cpp sources/tick_judge.cpp
            runtime/device_idleness.cpp runtime/python_frames.cpp
            runtime/call_path.cpp runtime/crash.cpp runtime/lifecycle.cpp runtime/notice.cpp runtime/path_rewriters.cpp
            runtime/process.cpp runtime/sample.cpp runtime/services.cpp runtime/shared_path.cpp runtime/team.cpp
            runtime/known_paths.cpp runtime/ledger.cpp runtime/thread.cpp
            runtime/unfinished_calls.cpp runtime/unwinder_check.cpp)
plumbline_in_process(run_runtime)
target_link_libraries(run_runtime PUBLIC run_python run_settings run_unwind)

add_library(run_strings OBJECT base/strings.c)
plumbline_in_process(run_strings)
# Or the compiler would make each loop a call of the function that it is in.
target_compile_options(run_strings PRIVATE -ffreestanding -fno-lto)

# A library for LD_PRELOAD: linked as C, so that nothing of the C++ runtime can creep in, and bound at once,
# so that no handler calls the loader.
function(plumbline_preloaded target)
  plumbline_in_process(${target})
  target_sources(${target} PRIVATE "${PROJECT_SOURCE_DIR}/hpcrun/base/pure_virtual.cpp" $<TARGET_OBJECTS:run_strings>)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C SKIP_BUILD_RPATH ON)
  target_link_options(${target} PRIVATE LINKER:--as-needed,--no-undefined,--gc-sections,-z,now,-z,nodelete
                      "LINKER:--version-script=${PROJECT_SOURCE_DIR}/hpcrun/intercept/exports.map")
  install(TARGETS ${target} LIBRARY DESTINATION ${PLUMBLINE_PRIVATE_DIR})
endfunction()

# Loading the C++ library would be most of the time that a small command takes, on every rank.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" PLUMBLINE_HAS_STATIC_LIBSTDCXX)
function(plumbline_starts_quickly target)
  if(PLUMBLINE_HAS_STATIC_LIBSTDCXX)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--gc-sections)
  endif()
endfunction()

add_subdirectory(intercept)
add_subdirectory(outside)
add_subdirectory(launcher)
install(FILES include/prof.h include/prof.f90 TYPE INCLUDE)
install(DIRECTORY include/python DESTINATION share/plumbline PATTERN __pycache__ EXCLUDE)
