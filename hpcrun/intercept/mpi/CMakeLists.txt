# The wrappers are in the sampler itself, since every run needs a few of them. They are one translation unit,
# so that the most frequent can have all of their path inlined: see entries.cpp.
add_library(run_mpi OBJECT awaiting.cpp communicator.cpp entries.cpp intercept.cpp traffic.cpp volume.cpp)
plumbline_in_process(run_mpi)
set_target_properties(run_mpi PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_sources(plumbline PRIVATE library.cpp redirect.cpp spawn.cpp)
target_link_libraries(plumbline PRIVATE run_mpi run_pool)

add_executable(plumbline-worker worker.cpp)
plumbline_in_process(plumbline-worker)
target_link_libraries(plumbline-worker PRIVATE run_settings)
set_target_properties(plumbline-worker PROPERTIES LINKER_LANGUAGE C
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(plumbline plumbline-worker)
install(TARGETS plumbline-worker RUNTIME DESTINATION ${PLUMBLINE_PRIVATE_DIR})

# For programs that have MPI linked in: an archive, and the linker's options that go with it.
set(options_file "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/static-mpi.options")
add_custom_command(OUTPUT "${options_file}" DEPENDS static_options.in calls.def VERBATIM
  COMMAND "${CMAKE_CXX_COMPILER}" -E -P -x c++ "${CMAKE_CURRENT_SOURCE_DIR}/static_options.in" -o "${options_file}")
add_library(plumbline-static-mpi STATIC static_link.cpp "${options_file}")
plumbline_in_process(plumbline-static-mpi)
set_target_properties(plumbline-static-mpi PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
install(TARGETS plumbline-static-mpi ARCHIVE DESTINATION ${PLUMBLINE_PRIVATE_DIR})
install(FILES "${options_file}" DESTINATION ${PLUMBLINE_PRIVATE_DIR})
