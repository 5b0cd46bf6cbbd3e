add_executable(plumbline-companion binary.cpp image.cpp kernel_files.cpp main.cpp other_process.cpp perf_stream.cpp
               python_reader.cpp sampler.cpp unwinder.cpp watcher.cpp)
target_link_libraries(plumbline-companion PRIVATE run_python run_settings run_unwind)
plumbline_starts_quickly(plumbline-companion)
set_target_properties(plumbline-companion PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(plumbline plumbline-companion)
install(TARGETS plumbline-companion RUNTIME DESTINATION ${PLUMBLINE_PRIVATE_DIR})
