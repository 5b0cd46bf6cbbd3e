add_library(views STATIC assembly.cpp diff.cpp efficiency.cpp files.cpp flat.cpp gpu.cpp memory.cpp mpi.cpp parts.cpp
  processes.cpp ranks.cpp regions.cpp scaling.cpp source.cpp stacks.cpp summary.cpp table.cpp trees.cpp views.cpp waits.cpp)
target_link_libraries(views PUBLIC diff document findings)
use_headers_of(common_headers views)
