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
    list_rows({first, last});
    sum_upwards();
    const size_t middle = cells.size();
    emit(profile, first->metric, cells);
    std::ranges::inplace_merge(cells.begin() + start, cells.begin() + middle, cells.end(), {},
                               &Cell::context);
  }
}

// The costs are in preorder. So an ancestor has no row yet if its id is above that of the last row.
void Propagator::list_rows(std::span<const ContextCost> costs) {
  rows_.assign(1, Row{0, links_[0]});
  for (const ContextCost& cost : costs) {
    uint32_t row = rows_.size() - 1;
    uint32_t known = cost.context;
    ascent_.clear();
    for (const uint32_t last = rows_[row].context; known > last; known = links_[known].parent)
      ascent_.push_back(known);
    while (rows_[row].context != known) row = rows_[row].link.parent;
    for (auto context = ascent_.rbegin(); context != ascent_.rend(); ++context) {
      Row& added = rows_.emplace_back();
      added.context = *context;
      added.link = links_[*context];
      added.link.parent = row;
      row = rows_.size() - 1;
    }
    Row& own = rows_[row];
    own.point = own.function = own.without_loops = own.execution = cost.amount;
  }
}

void Propagator::sum_upwards() {
  for (size_t i = rows_.size(); --i > 0;) {
    const Row& row = rows_[i];
    Row& parent = rows_[row.link.parent];

    parent.execution += row.execution;
    parent.function += row.function * row.link.is_lexical;
    parent.without_loops += row.without_loops * (row.link.is_lexical - row.link.is_loop);
  }
}

void Propagator::emit(uint32_t profile, uint32_t metric, std::vector<Cell>& cells) const {
  const size_t start = cells.size();
  size_t most = rows_.size();
  for (const Row& row : rows_) most += row.function != 0 ? database::kPropagations - 1 : 0;
  cells.resize(start + most);
  Cell* next = cells.data() + start;
  const auto add = [&](const Row& row, database::Propagation propagation, uint64_t amount) {
    *next = {row.context, database::metric_id(metric, propagation), profile, amount};
    next += amount != 0;
  };
  for (const Row& row : rows_) {
    if (row.function != 0) {
      add(row, database::kPoint, row.point);
      add(row, database::kFunction, row.function);
      add(row, database::kLexicalAware, row.link.is_loop ? row.without_loops : row.function);
    }
    add(row, database::kExecution, row.execution);
  }
  cells.resize(next - cells.data());
}

}  // namespace plumbline::analyze
