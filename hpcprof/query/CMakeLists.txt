add_library(query STATIC
  assembly.cpp builds.cpp call_tree.cpp classify.cpp construct_costs.cpp cores.cpp cost_filter.cpp crashes.cpp
  efficiency.cpp files.cpp formula.cpp function_pattern.cpp gpu.cpp heap.cpp job.cpp job_summary.cpp metrics.cpp mpi.cpp
  names.cpp open_waits.cpp processes.cpp python.cpp regions.cpp run.cpp sampled_waits.cpp selection_text.cpp source_lines.cpp stack_frames.cpp stacks.cpp timeline.cpp
  tree_rows.cpp values.cpp vectors.cpp waits.cpp)
target_link_libraries(query PUBLIC database_reader structure PRIVATE hpcstruct)
use_headers_of(common_headers query)
