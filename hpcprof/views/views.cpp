#include "hpcprof/views/views.hpp"

namespace plumbline::report {

std::span<const View> all_views() {
  using enum View::Metrics;
  constexpr size_t kAll = SIZE_MAX;
  static constexpr View kViews[] = {
      {"summary", "what is wrong, how the job spent its time, the hot path and loops", 5, 5, summary_view},
      {"top-down", "the call tree, with inlined calls and loops", 60, kAll, top_down_view, kAny},
      {"bottom-up", "the costliest functions and who calls them", 60, 100000, bottom_up_view, kAny},
      {"flat", "the cost of each function, wherever it is called from", 25, kAll, flat_view, kAny},
      {"loops", "the cost of each loop, and whether it is vectorised", 25, kAll, loops_view, kAny},
      {"source", "the costliest lines, in their source", 15, kAll, source_view, kSeveral},
      {"assembly", "the instructions of the costliest loops, or of what --focus names", 3, 20, assembly_view},
      {"ranks", "each context's spread over ranks and threads", 30, 1000, ranks_view},
      {"processes", "each process with its command, and the threads that have names", 30, kAll,
       processes_view, kSeveral},
      {"regions", "the regions that the program named, with their visits and wall time", 60, kAll,
       regions_view, kSeveral},
      {"mpi", "MPI calls by site, message sizes, and who sends to whom", 20, kAll, mpi_view},
      {"waits", "where ranks and threads wait for each other, and the code that makes them", 15, kAll,
       waits_view},
      {"memory", "who holds the heap at its peak, and the heap over time", 10, kAll, memory_view},
      {"files", "I/O by file", 25, kAll, files_view},
      {"gpu", "the kernels and copies of GPUs", 25, kAll, gpu_view},
      {"crash", "one entry for each distinct stack that faulted", 10, kAll, crash_view},
      {"stacks", "where every thread is, or last was; it takes measurements too", 10, kAll, stacks_view},
      {"table", "every context, thread and metric as one tidy table, for pandas", 60, kAll, table_view, kAny},
  };
  return kViews;
}

}  // namespace plumbline::report
