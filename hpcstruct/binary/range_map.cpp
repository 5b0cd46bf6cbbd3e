#include "hpcstruct/binary/range_map.hpp"

#include <algorithm>
#include <queue>

namespace plumbline::hpcstruct {

RangeMap::RangeMap(std::vector<Claim> claims) {
  // Claims come in a few sorted stretches, which suits a merge sort.
  std::ranges::stable_sort(claims, {}, [](const Claim& claim) { return claim.range.begin; });

  std::priority_queue<std::pair<uint32_t, Address>> open;  // Owner and end.
  Address at = 0;
  for (auto next = claims.begin(); next != claims.end() || !open.empty();) {
    if (open.empty()) at = next->range.begin;
    for (; next != claims.end() && next->range.begin <= at; ++next)
      open.emplace(next->owner, next->range.end);
    while (!open.empty() && open.top().second <= at) open.pop();
    if (open.empty()) continue;

    const auto [owner, end] = open.top();
    const Address until = next == claims.end() ? end : std::min(end, next->range.begin);
    append({at, until}, owner);
    at = until;
  }
}

void RangeMap::append(Range range, uint32_t owner) {
  if (!runs_.empty() && runs_.back().owner == owner && runs_.back().range.end == range.begin) {
    runs_.back().range.end = range.end;
  } else {
    runs_.push_back({range, owner});
  }
}

std::span<const Claim> RangeMap::runs_from(Address address) const {
  return {std::ranges::upper_bound(runs_, address, {}, [](const Claim& run) { return run.range.end; }),
          runs_.end()};
}

const Claim* RangeMap::find(Address address) const {
  const std::span<const Claim> rest = runs_from(address);
  return !rest.empty() && rest.front().range.begin <= address ? &rest.front() : nullptr;
}

}  // namespace plumbline::hpcstruct
