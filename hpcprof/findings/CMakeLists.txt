add_library(findings STATIC blame.cpp calls.cpp findings.cpp hot_loops.cpp notices.cpp
  ranks.cpp search.cpp serial.cpp threads.cpp)
target_link_libraries(findings PUBLIC query)
use_headers_of(common_headers findings)
