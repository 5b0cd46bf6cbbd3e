#include "hpcprof/analyze/output/propagation.hpp"

#include <algorithm>
#include <utility>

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
[[gnu::flatten]] void Propagator::add_metric(uint32_t profile, std::span<const ContextCost> costs,
                                             std::vector<Cell>& cells) {
  const uint32_t metric = costs.front().metric;
  Row row{};
  const auto append_row = [&] {
    const auto add = [&](database::Propagation propagation, uint64_t amount) {
      if (amount != 0)
        cells.push_back({row.context, database::metric_id(metric, propagation), profile, amount});
    };
    add(database::kExecution, row.execution);
    if (row.function == 0) return;
    add(database::kLexicalAware, links_[row.context].is_loop ? row.without_loops : row.function);
    add(database::kFunction, row.function);
    add(database::kPoint, row.point);
  };
  const auto rise_to = [&](uint32_t context) {
    while (row.context > context) {
      append_row();
      const Link link = links_[row.context];
      row = {link.parent, 0, row.function * link.is_lexical,
             row.without_loops * (link.is_lexical - link.is_loop), row.execution};
      if (above_.back().context != row.context) continue;
      row.add(above_.back());
      above_.pop_back();
    }
  };
  for (auto cost = costs.rbegin(); cost != costs.rend(); ++cost) {
    rise_to(cost->context);
    if (row.context != cost->context) above_.push_back(std::exchange(row, {cost->context}));
    row.add({cost->context, cost->amount, cost->amount, cost->amount, cost->amount});
  }
  rise_to(0);
  append_row();
}

}  // namespace plumbline::analyze
