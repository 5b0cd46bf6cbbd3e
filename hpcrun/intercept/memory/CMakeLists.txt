add_library(run_heap STATIC sampling.cpp)
plumbline_in_process(run_heap)
target_link_libraries(run_heap PUBLIC run_base)

plumbline_plugin(memory heap.cpp interfaces.cpp malloc.cpp new.cpp)
target_link_libraries(plumbline-memory PRIVATE run_heap)
