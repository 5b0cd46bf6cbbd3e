#include "hpcprof/analyze/output/propagation.hpp"

#include <algorithm>

#include "hpcprof/analyze/base/add_up.hpp"

namespace plumbline::analyze {

using database::Cell;

std::vector<Link> link_contexts(std::span<const database::ContextLink> contexts,
                                const database::Elements& elements) {
  std::vector<Link> links(contexts.size());
  for (size_t id = 1; id < contexts.size(); ++id) {
    const database::Element& element = elements[contexts[id].element];
    links[id] = {contexts[id].parent, element.is_lexical(), element.kind == database::Element::Kind::kLoop};
  }
  return links;
}

void Propagator::propagate(uint32_t profile, std::vector<ContextCost>& costs, std::vector<Cell>& cells) {
  for (const ContextCost& cost : costs) __builtin_prefetch(&links_[cost.context]);
  add_up(costs, [](const ContextCost& cost) { return uint64_t{cost.metric} << 32 | cost.context; });
  const size_t start = cells.size();
  for (auto first = costs.begin(), last = first; first != costs.end(); first = last) {
    last = std::ranges::upper_bound(first, costs.end(), first->metric, {}, &ContextCost::metric);
    const size_t middle = cells.size();
    add_metric(profile, {first, last}, cells);
    std::reverse(cells.begin() + middle, cells.end());
    std::ranges::inplace_merge(cells.begin() + start, cells.begin() + middle, cells.end(), {},
                               &Cell::context);
  }
}

// Goes backwards through the costs, which are in preorder. So a context is complete once a lower one comes.
void Propagator::add_metric(uint32_t profile, std::span<const ContextCost> costs, std::vector<Cell>& cells) {
  const uint32_t metric = costs.front().metric;
  path_.assign(1, Row{});
  for (auto cost = costs.rbegin(); cost != costs.rend(); ++cost) {
    while (path_.back().context > cost->context) close_row(profile, metric, cells);
    const size_t known = path_.size();
    for (uint32_t context = cost->context; context > path_[known - 1].context;
         context = links_[context].parent)
      path_.push_back({context});
    std::reverse(path_.begin() + known, path_.end());
    Row& own = path_.back();
    for (uint64_t* sum : {&own.point, &own.function, &own.without_loops, &own.execution})
      *sum += cost->amount;
  }
  while (!path_.empty()) close_row(profile, metric, cells);
}

// Appends its cells, the last first.
void Propagator::close_row(uint32_t profile, uint32_t metric, std::vector<Cell>& cells) {
  const Row& row = path_.back();
  const Link link = links_[row.context];
  const auto add = [&](database::Propagation propagation, uint64_t amount) {
    if (amount != 0)
      cells.push_back({row.context, database::metric_id(metric, propagation), profile, amount});
  };
  add(database::kExecution, row.execution);
  if (row.function != 0) {
    add(database::kLexicalAware, link.is_loop ? row.without_loops : row.function);
    add(database::kFunction, row.function);
    add(database::kPoint, row.point);
  }
  if (path_.size() > 1) {
    Row& parent = path_.end()[-2];
    parent.execution += row.execution;
    parent.function += row.function * link.is_lexical;
    parent.without_loops += row.without_loops * (link.is_lexical - link.is_loop);
  }
  path_.pop_back();
}

}  // namespace plumbline::analyze
