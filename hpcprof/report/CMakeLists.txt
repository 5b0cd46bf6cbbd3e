# What is computed, which the exports and the page use as well.
add_library(report_model STATIC
  names.cpp
  model/activity.cpp
  model/call_tree.cpp model/classify.cpp
  model/clocks.cpp
  model/comparison.cpp
  model/crashes.cpp
  model/derived.cpp
  model/function_match.cpp
  model/job.cpp
  model/job_summary.cpp
  model/lasting_name.cpp
  model/moved_lines.cpp
  model/mpi.cpp
  model/outline.cpp
  model/path_match.cpp
  model/regions.cpp
  model/run.cpp
  model/scope_costs.cpp
  model/significance.cpp
  model/source_lines.cpp
  model/vectors.cpp
  findings/balance.cpp
  findings/blame.cpp
  findings/calls.cpp
  findings/findings.cpp
  findings/hot_loops.cpp
  findings/inquiry.cpp
  findings/ranks.cpp
  findings/serial.cpp
  findings/teams.cpp
  findings/threads.cpp)
target_link_libraries(report_model PUBLIC database_reader database_facts PRIVATE structure)

add_library(report STATIC
  output/csv.cpp
  output/json.cpp
  output/text.cpp
  views/crash.cpp
  views/diff.cpp
  views/mpi.cpp
  views/notices.cpp
  views/parts.cpp
  views/ranks.cpp
  views/regions.cpp
  views/scopes.cpp
  views/source.cpp
  views/summary.cpp
  views/trees.cpp
  views/views.cpp)
target_link_libraries(report PUBLIC report_model PRIVATE Boost::json)

add_executable(prof-report main.cpp options.cpp)
target_link_libraries(prof-report PRIVATE report exports)
install(TARGETS prof-report DESTINATION bin)

use_headers_of(common_headers report_model)
use_headers_of(common_headers report)
