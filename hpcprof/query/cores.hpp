// Which cores a thread had, and where it ran.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// Both are sorted. They are empty for a thread without samples, and if the database does not say.
struct Cores {
  std::vector<int64_t> allowed;
  std::vector<int64_t> seen_on;
};

Cores cores_of(const Run& run, ProfileId profile);

}  // namespace plumbline::report
