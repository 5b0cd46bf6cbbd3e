#include "hpcprof/analyze/output/propagation.hpp"

#include <catch2/catch.hpp>
#include <map>
#include <random>

namespace plumbline::analyze {
namespace {

using Values = std::map<std::pair<uint32_t, uint32_t>, uint64_t>;  // By context and id.

// In preorder: each context hangs under the one before it, or under an ancestor of that.
std::vector<Link> random_links(std::mt19937& random) {
  std::vector<Link> links(1);
  while (links.size() < 200) {
    uint32_t parent = links.size() - 1;
    while (parent != 0 && random() % 2 == 0) parent = links[parent].parent;
    const uint32_t kind = parent == 0 ? 0 : random() % 3;
    links.push_back({parent, kind > 0, kind == 2});
  }
  return links;
}

// As the format defines the scopes: each cost is carried up on its own.
Values by_definition(const std::vector<Link>& links, const std::vector<ContextCost>& costs) {
  Values values;
  for (const ContextCost& cost : costs) {
    bool has_left_function = false;
    bool has_left_loop = false;
    for (uint32_t context = cost.context;; context = links[context].parent) {
      const auto add = [&](database::Propagation to) {
        values[{context, database::metric_id(cost.metric, to)}] += cost.amount;
      };
      if (context == cost.context) add(database::kPoint);
      if (!has_left_function) add(database::kFunction);
      if (!has_left_function && !(has_left_loop && links[context].is_loop)) add(database::kLexicalAware);
      add(database::kExecution);
      if (context == 0) break;
      has_left_function |= !links[context].is_lexical;
      has_left_loop |= links[context].is_loop;
    }
  }
  return values;
}

}  // namespace

TEST_CASE("Propagation gives each scope's values, sorted by context and id, on random trees") {
  std::mt19937 random(1);
  for (int round = 0; round < 50; ++round) {
    const std::vector<Link> links = random_links(random);
    std::vector<ContextCost> costs(round);
    for (ContextCost& cost : costs) {
      cost = {static_cast<uint32_t>(1 + random() % (links.size() - 1)), static_cast<uint32_t>(random() % 3),
              1 + random() % 1000};
    }
    const Values expected = by_definition(links, costs);

    std::vector<database::Cell> cells;
    Propagator(links).propagate(7, costs, cells);
    std::vector<Values::value_type> found;
    found.reserve(cells.size());
    for (const database::Cell& cell : cells)
      found.push_back({{cell.context, uint32_t{cell.id}}, cell.amount});
    REQUIRE(std::ranges::equal(found, expected));
  }
}

}  // namespace plumbline::analyze
