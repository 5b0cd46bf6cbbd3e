#include "hpcprof/views/views.hpp"

namespace plumbline::report {

std::span<const View> all_views() {
  constexpr size_t kAll = SIZE_MAX;
  static constexpr View kViews[] = {
      {"summary", "what is wrong, how the job spent its time, the hot path and loops", 5, 5, summary_view},
      {"top-down", "the call tree, with inlined calls and loops", 60, kAll, top_down_view},
      {"bottom-up", "the costliest functions and who calls them", 60, 100000, bottom_up_view},
      {"flat", "the cost of each function, wherever it is called from", 25, kAll, flat_view},
      {"loops", "the cost of each loop, and whether it is vectorised", 25, kAll, loops_view},
      {"source", "the costliest lines, in their source", 15, kAll, source_view},
      {"ranks", "each context's spread over ranks and threads", 30, 1000, ranks_view},
      {"regions", "the regions that the program named through prof.h", 60, kAll, regions_view},
      {"mpi", "MPI calls by site, message sizes, and who sends to whom", 20, kAll, mpi_view},
      {"waits", "where ranks and threads wait for each other, and the code that makes them", 15, kAll,
       waits_view},
      {"crash", "one entry for each distinct stack that faulted", 10, kAll, crash_view},
  };
  return kViews;
}

}  // namespace plumbline::report
