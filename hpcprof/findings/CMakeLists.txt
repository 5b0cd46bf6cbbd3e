add_library(findings STATIC blame.cpp build.cpp findings.cpp gpu.cpp hot_loops.cpp io.cpp latecomers.cpp loop_advice.cpp
  mpi.cpp notices.cpp placement.cpp processes.cpp python.cpp ranks.cpp search.cpp serial.cpp standstill.cpp system_time.cpp threads.cpp)
target_link_libraries(findings PUBLIC query)
use_headers_of(common_headers findings)
