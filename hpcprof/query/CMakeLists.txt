add_library(query STATIC
  builds.cpp call_tree.cpp classify.cpp construct_costs.cpp cores.cpp crashes.cpp efficiency.cpp job.cpp
  job_summary.cpp metrics.cpp mpi.cpp names.cpp regions.cpp run.cpp sampled_waits.cpp source_lines.cpp timeline.cpp
  tree_rows.cpp values.cpp vectors.cpp waits.cpp)
target_link_libraries(query PUBLIC database_reader structure)
use_headers_of(common_headers query)
