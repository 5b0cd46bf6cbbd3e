// The call paths that one rank has read, as a tree that its threads grow together.
#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <vector>

#include "hpcprof/analyze/input/catalog.hpp"
#include "hpcprof/analyze/numbering.hpp"

namespace plumbline::analyze {

// One frame of a call path, wherever it was called from.
struct Site {
  // Instead of a module. The value is then nothing, an entry's type, or the key of a label.
  static constexpr Key kGenerated = 0;
  static constexpr Key kEntry = 1;
  static constexpr Key kLabel = 2;

  Key module = 0;
  uint64_t value = 0;  // An address in the module.

  auto operator<=>(const Site&) const = default;  // NOLINT(modernize-use-nullptr): it misreads the 0 in this
};

struct Paths {
  struct Node {
    uint32_t parent = 0;
    uint32_t site = UINT32_MAX;
  };

  std::vector<Node> nodes;  // The first is the root, and a parent comes before its children.
  std::vector<Site> sites;
  std::vector<uint64_t> weights;  // Of each site: its own cost in the first sampled metric.
};

// A path is known by its hash. Each thread asks once for every path that it meets, so one lock for all would
// undo what more threads gain.
class PathTable {
 public:
  uint32_t child(uint32_t parent, const Site& site, uint64_t hash);

  // The weights are zero.
  Paths take();

 private:
  struct Path {
    uint32_t number = 0;
    uint32_t parent = 0;
    Site site;
  };

  struct alignas(64) Shard {
    std::mutex mutex;
    boost::unordered_flat_map<uint64_t, Path> by_hash;
  };

  std::array<Shard, 256> shards_;
  std::atomic<uint32_t> count_ = 1;
};

}  // namespace plumbline::analyze
