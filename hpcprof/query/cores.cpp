#include "hpcprof/query/cores.hpp"

namespace plumbline::report {

Cores cores_of(const Run& run, ProfileId profile) {
  constexpr uint32_t kMostCores = 1 << 20;
  Cores cores;
  for (const auto [first, last, was_seen] : run.cores(profile)) {
    std::vector<int64_t>& list = was_seen ? cores.seen_on : cores.allowed;
    run.facts().require(last < kMostCores && (list.empty() || list.back() < first),
                        database::CoreRecord::kTable);
    for (uint32_t core = first; core <= last; ++core) list.push_back(core);
  }
  return cores;
}

}  // namespace plumbline::report
