// Who waits for whom, in the calls that have not returned: for a mutex, or with -e MPI for other ranks.
#pragma once

#include "hpcprof/query/stacks.hpp"

namespace plumbline::report {

// Some ranks that wait for one thing.
struct OpenWait {
  std::vector<int64_t> ranks;
  std::string call;
  std::vector<int64_t> peers;  // Of a collective, those that have not entered it. None for any source.
  std::optional<int64_t> tag;  // None for any, and in a collective.
  std::string communicator;
  uint64_t collective = 0;  // Counts those of the communicator, from 1; 0 for a message.
  bool is_send = false;
  bool is_certain = true;  // Otherwise it is one of several that the call was given, and may be complete.

  std::string text() const;
};

struct OpenWaits {
  std::vector<OpenWait> list;
  std::vector<int64_t> cycle;  // Each waits for the next, and the last for the first.
  bool is_cycle_certain = true;
  std::vector<int64_t> awaited;  // The ranks that others wait for, and that wait for nobody.
};

OpenWaits find_open_waits(const Run& run, std::span<const StackGroup> groups);

// Threads that each wait for a mutex that the next holds. Empty if there are none.
std::vector<std::pair<const StackGroup*, const LastPlace*>> find_mutex_cycle(
    const Run& run, std::span<const StackGroup> groups);

}  // namespace plumbline::report
