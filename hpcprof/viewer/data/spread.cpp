// Each context's spread over all ranks and threads, for a run whose cells cannot tell those apart.
#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/parallel.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostSpreadBins = 64;
constexpr size_t kMostValuesRead = 6'000'000;  // Contexts times profiles.

// Ranks or threads, and the spreads of one metric over them.
class Axis {
 public:
  using Name = std::function<std::string(size_t)>;
  using RankOf = std::function<uint32_t(size_t)>;

  Axis(const char* noun, size_t count, Name name, size_t nodes)
      : noun_(noun), bins_(count, kMostSpreadBins), name_(std::move(name)), spreads_(nodes) {}

  // Threads may set different places at once.
  void set(size_t place, uint32_t node, std::span<const double> values) {
    Statistics all;
    json::array means;
    json::array lows;
    json::array highs;
    for (size_t bin = 0; bin < bins_.size; ++bin) {
      const auto some = Statistics::of({&values[bins_.first(bin)], &values[bins_.last(bin)] + 1});
      all.append(some);
      means.push_back(number(some.mean));
      if (!bins_.are_shared()) continue;
      lows.push_back(number(some.min));
      highs.push_back(number(some.max));
    }
    spreads_[place] = {std::to_string(node), json::array{number(all.min), number(all.mean), number(all.max),
                                                         text(name_(all.max_holder)), std::move(means),
                                                         std::move(lows), std::move(highs)}};
  }

  json::object take(const RankOf& rank_of) {
    json::array labels;
    json::array first_ranks;
    json::array last_ranks;
    for (size_t bin = 0; bin < bins_.size; ++bin) {
      const size_t first = bins_.first(bin);
      first_ranks.push_back(rank_of(first));
      last_ranks.push_back(rank_of(bins_.last(bin)));
      labels.push_back(text(name_(first) + (bins_.last(bin) > first ? " to " + name_(bins_.last(bin)) : "")));
    }
    return {
        {"noun", noun_},
        {"count", bins_.count},
        {"labels", std::move(labels)},
        {"firstRanks", std::move(first_ranks)},
        {"lastRanks", std::move(last_ranks)},
        {"spreads", json::object(std::move_iterator(spreads_.begin()), std::move_iterator(spreads_.end()))}};
  }

 private:
  const char* noun_;
  Bins bins_;
  Name name_;
  std::vector<std::pair<std::string, json::value>> spreads_;
};

json::array describe_axes(const Excerpt& excerpt, const Metric& metric, std::span<const NodeId> nodes,
                          unsigned workers) {
  const Run& run = excerpt.run;
  const std::vector<Rank>& ranks = run.job().ranks;
  const ProfileIds threads = working_threads(run, metric);
  const bool has_ranks = ranks.size() > 1;
  const bool has_threads = threads.size() > std::max<size_t>(ranks.size(), 1);
  Axis over_ranks(
      "rank", ranks.size(), [&](size_t i) { return "rank " + ranks[i].number_text(); }, nodes.size());
  Axis over_threads(
      "thread", threads.size(), [&](size_t i) { return run.profile_name(threads[i]); }, nodes.size());
  if (!has_ranks && !has_threads) return {};

  parallel_for(nodes.size(), workers, [&](size_t place, unsigned) {
    const uint32_t node = excerpt.node_number(nodes[place]);
    const ByProfile values = run.by_profile(metric, nodes.subspan(place, 1));
    if (has_ranks) over_ranks.set(place, node, run.job().sum_by_rank(values));
    if (has_threads) over_threads.set(place, node, values_of(threads, values));
  });
  json::array axes;
  if (has_ranks) axes.push_back(over_ranks.take([&](size_t i) { return ranks[i].number.value_or(0); }));
  if (has_threads)
    axes.push_back(
        over_threads.take([&](size_t i) { return run.job().profiles[threads[i]].rank.value_or(0); }));
  return axes;
}

size_t most_spreads(const Run& run) {
  return std::clamp<size_t>(kMostValuesRead / run.job().profiles.size(), 200, 1'200);
}

}  // namespace

json::value spread_part(const Contents& contents, unsigned threads) {
  if (contents.cells.ranks_in_group() == 0) return json::object{{"axes", nullptr}, {"omitted", ""}};
  const Excerpt& excerpt = contents.excerpt;
  std::vector<std::pair<double, std::pair<NodeId, size_t>>> chosen;  // The share, the node and the metric.
  for (const Metric* metric : excerpt.metrics()) {
    const Costs& costs = excerpt.run.costs(*metric);
    for (const NodeId node : excerpt.nodes()) {
      if (costs.inclusive[node] > 0)
        chosen.push_back({costs.share(costs.inclusive[node]), {node, metric->index}});
    }
  }
  std::string omitted;
  if (keep_heaviest(chosen, most_spreads(excerpt.run)) > 0) {
    omitted = "Contexts under " + ratio_text(100 * std::ranges::min(chosen).first) +
              "% of a metric have no spread over ranks and threads.";
  }
  json::array axes = array_of(excerpt.metrics(), [&](const Metric* metric) {
    std::vector<NodeId> nodes;
    for (const auto& [share, key] : chosen) {
      if (key.second == metric->index) nodes.push_back(key.first);
    }
    std::ranges::sort(nodes);
    return describe_axes(excerpt, *metric, nodes, threads);
  });
  return json::object{{"axes", std::move(axes)}, {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
