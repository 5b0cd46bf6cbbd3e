#include "hpcprof/query/vectors.hpp"

#include <algorithm>
#include <cmath>

namespace plumbline::report {

std::string_view VectorMix::commonest_width() const {
  const double most = std::max({packed128, packed256, packed512, scalable});
  return most == scalable ? "SVE" : most == packed512 ? "512-bit" : most == packed256 ? "256-bit" : "128-bit";
}

std::string VectorMix::text() const {
  if (!has_arithmetic()) return "no FP";
  const long percent = std::lround(100 * packed());
  return percent == 0 ? "no" : std::to_string(percent) + "%, " + std::string(commonest_width());
}

VectorMixes vector_mixes(const Run& run, const Metric& metric) {
  const CallTree& tree = run.tree();
  VectorMixes mixes(tree.constructs().size());
  if (!run.facts().has_structure) return mixes;
  std::ranges::fill(mixes, VectorMix());
  const Contexts& contexts = run.contexts();
  const ByContext& costs = run.values().by_context(metric);
  for (const database::LoopRecord& loop : run.facts().read_loops()) {
    const std::optional<ContextIndex> context = contexts.find(loop.context);
    run.facts().require(context.has_value(), loop.kTable);
    const double weight = tree.shows(*context) ? costs[*context] : 0;
    VectorMix& mix = *mixes[tree[tree.node_of(*context)].construct];
    mix.scalar += weight * loop.scalar;
    mix.packed128 += weight * loop.packed128;
    mix.packed256 += weight * loop.packed256;
    mix.packed512 += weight * loop.packed512;
    mix.scalable += weight * loop.scalable;
  }
  for (std::optional<VectorMix>& mix : mixes) {
    if (!mix->has_arithmetic()) continue;
    const double sum = mix->scalar + mix->packed();
    for (double* share : {&mix->scalar, &mix->packed128, &mix->packed256, &mix->packed512, &mix->scalable})
      *share /= sum;
  }
  return mixes;
}

}  // namespace plumbline::report
