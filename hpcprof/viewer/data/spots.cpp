#include "hpcprof/viewer/data/spots.hpp"

#include <map>

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostSpots = 60'000;

bool is_line(const Context& context) { return context.kind == Context::Kind::kLine && context.line != 0; }

// The greatest of any metric.
ByContext shares_of_contexts(const Excerpt& excerpt) {
  const Values& values = excerpt.run.values();
  ByContext shares(excerpt.run.contexts().size());
  for (const Metric* metric : excerpt.metrics()) {
    const ByContext& costs = values.by_context(*metric);
    const double total = values.total(*metric);
    for (const ContextIndex i : shares.ids())
      shares[i] = std::max(shares[i], total > 0 ? costs[i] / total : 0);
  }
  return shares;
}

}  // namespace

Spots::Spots(const Excerpt& excerpt) {
  const Contexts& contexts = excerpt.run.contexts();
  const ByContext shares = shares_of_contexts(excerpt);
  const size_t costly = std::ranges::count_if(shares, [](double share) { return share > 0; });
  are_contexts_ = !excerpt.is_pruned() && costly <= kMostSpots;
  // Each line that calls a function has its own copy of all below it.
  for (size_t lines = are_contexts_ ? SIZE_MAX : kMostSpots / 2;; lines /= 4) {
    fold(excerpt, shares, lines);
    if (are_contexts_ || list_.size() <= kMostSpots || lines == 0) break;
  }
  arrange_in_preorder();

  tops_.resize(list_.size());
  below_.resize(list_.size());
  tops_[0].push_back(database::kRootContext);
  for (const ContextIndex i : contexts.ids(1)) {
    const uint32_t above = of(contexts[i].parent);
    if (of(i) == above || shares[i] == 0) continue;
    tops_[of(i)].push_back(i);
    below_[above].push_back(i);
  }
}

void Spots::fold(const Excerpt& excerpt, const ByContext& shares, size_t most_lines) {
  const Contexts& contexts = excerpt.run.contexts();
  const CallTree& tree = excerpt.run.tree();
  std::vector<std::pair<double, ContextIndex>> lines;
  for (const ContextIndex i : contexts.ids(1)) {
    if (is_line(contexts[i]) && shares[i] > 0 && excerpt.has(tree.node_of(i)))
      add_candidate(lines, most_lines, shares[i], i);
  }
  keep_heaviest(lines, most_lines);
  IdVector<ContextIndex, bool> is_kept_line(contexts.size());
  for (const auto& [share, i] : lines) is_kept_line[i] = true;

  list_.assign(1, Spot{});
  of_context_.assign(contexts.size(), 0);
  std::map<Spot, uint32_t> known;
  for (const ContextIndex i : contexts.ids(1)) {
    const uint32_t above = of_context_[i] = of_context_[contexts[i].parent];
    if (shares[i] == 0 || list_[above].kind == Spot::Kind::kRest) continue;
    const NodeId node = tree.node_of(i);
    Spot spot{above, excerpt.node_number(node), Spot::Kind::kPlain, activity_letter(tree[node])};
    if (!excerpt.has(node)) {
      spot.kind = Spot::Kind::kRest;
    } else if (is_line(contexts[i]) && tree.shows(i)) {
      spot.kind = is_kept_line[i] ? Spot::Kind::kLine : Spot::Kind::kCheapLine;
      if (is_kept_line[i]) spot.line = contexts.place(contexts[i]);
    } else if (!are_contexts_ && spot.node == list_[above].node) {
      continue;
    }
    of_context_[i] = are_contexts_ ? list_.size() : known.try_emplace(spot, list_.size()).first->second;
    if (of_context_[i] == list_.size()) list_.push_back(spot);
  }
}

void Spots::arrange_in_preorder() {
  std::vector<uint32_t> sizes(list_.size(), 1);
  for (size_t spot = list_.size(); --spot > 0;) sizes[list_[spot].parent] += sizes[spot];
  std::vector<uint32_t> places(list_.size());
  std::vector<uint32_t> next_child(list_.size(), 1);
  std::vector<Spot> arranged(list_.size());
  for (size_t spot = 1; spot < list_.size(); ++spot) {
    const uint32_t parent = list_[spot].parent;
    places[spot] = next_child[parent];
    next_child[parent] += sizes[spot];
    next_child[spot] = places[spot] + 1;
    (arranged[places[spot]] = list_[spot]).parent = places[parent];
  }
  list_ = std::move(arranged);
  for (uint32_t& spot : of_context_) spot = places[spot];
}

}  // namespace plumbline::report::viewer
