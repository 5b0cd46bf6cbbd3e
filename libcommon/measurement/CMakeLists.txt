add_library(measurement STATIC listing.cpp reader.cpp thread_reader.cpp)
target_link_libraries(measurement PUBLIC support)
use_headers_of(common_headers measurement)
