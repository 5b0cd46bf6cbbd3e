add_library(query STATIC
  call_tree.cpp classify.cpp construct_costs.cpp crashes.cpp job.cpp job_summary.cpp metrics.cpp mpi.cpp names.cpp
  regions.cpp run.cpp source_lines.cpp timeline.cpp tree_rows.cpp values.cpp vectors.cpp)
target_link_libraries(query PUBLIC database_reader PRIVATE structure)
use_headers_of(common_headers query)
