#pragma once

#include <span>
#include <vector>

#include "hpcprof/analyze/read/scratch.hpp"
#include "hpcprof/database/write/cells.hpp"
#include "hpcprof/database/write/tree.hpp"

namespace plumbline::analyze {

// What propagation needs of a context. It is small, since cache misses limit the walk up the tree.
struct Link {
  uint32_t parent : 30;
  uint32_t is_lexical : 1;  // No call separates it from its parent.
  uint32_t is_loop : 1;
};

std::vector<Link> link_contexts(std::span<const database::ContextLink> contexts,
                                const database::Elements& elements);

// Turns one profile's exclusive costs into its values in every context above them. It takes time in
// proportion to those values, whatever the size of the tree.
class Propagator {
 public:
  explicit Propagator(std::span<const Link> links) : links_(links) {}

  // Appends the cells, by context and then id. `costs` may come in any order, and is changed.
  void propagate(uint32_t profile, std::vector<ContextCost>& costs, std::vector<database::Cell>& cells);

 private:
  struct Row {
    void add(const Row& other) {
      point += other.point;
      function += other.function;
      without_loops += other.without_loops;
      execution += other.execution;
    }

    uint32_t context;
    uint64_t point;
    uint64_t function;
    uint64_t without_loops;
    uint64_t execution;
  };

  void add_metric(uint32_t profile, std::span<const ContextCost> costs, std::vector<database::Cell>& cells);

  std::span<const Link> links_;
  std::vector<Row> above_;  // The root, and the ancestors of the latest cost that have some already.
};

}  // namespace plumbline::analyze
