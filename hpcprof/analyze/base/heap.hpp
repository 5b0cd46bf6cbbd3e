// Keeps malloc from holding much more than an analysis uses.
#pragma once

#include <malloc.h>
#include <sys/resource.h>

namespace plumbline::analyze {

// Left to itself, it would come to keep lists of up to 32 MiB in heaps that seldom shrink.
inline void keep_large_lists_out_of_heap() {
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

// After a step that leaves many holes. A small analysis does better to use them again.
inline void give_back_holes() {
  constexpr long kSmallKibibytes = 64 << 10;
  if (rusage usage{}; getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss > kSmallKibibytes)
    malloc_trim(0);
}

}  // namespace plumbline::analyze
