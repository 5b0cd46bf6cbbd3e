add_library(views STATIC crash.cpp diff.cpp efficiency.cpp flat.cpp mpi.cpp parts.cpp ranks.cpp regions.cpp source.cpp
  summary.cpp trees.cpp views.cpp waits.cpp)
target_link_libraries(views PUBLIC diff document findings)
use_headers_of(common_headers views)
