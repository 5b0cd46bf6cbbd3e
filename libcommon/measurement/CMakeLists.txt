add_library(measurement STATIC listing.cpp reader.cpp thread_reader.cpp)
target_link_libraries(measurement PUBLIC support)
compile_together(measurement)
