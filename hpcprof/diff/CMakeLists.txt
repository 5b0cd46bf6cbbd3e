add_library(diff STATIC comparison.cpp function_match.cpp path_match.cpp scaling.cpp significance.cpp
  stable_name.cpp)
target_link_libraries(diff PUBLIC query)
use_headers_of(common_headers diff)
