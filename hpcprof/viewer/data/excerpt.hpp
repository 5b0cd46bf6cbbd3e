// The part of a run that fits in the page, and the numbers by which the page knows its nodes and constructs.
#pragma once

#include <algorithm>

#include "hpcprof/findings/findings.hpp"

namespace plumbline::report::viewer {

class Excerpt {
 public:
  // Keeps the nodes with the greatest share of any metric, those of the findings and the hot paths, and
  // their ancestors.
  Excerpt(const Run& of, const Findings& findings, const Metric& first);

  const std::vector<const Metric*>& metrics() const { return metrics_; }      // `first`, and all with a cost.
  const std::vector<NodeId>& nodes() const { return nodes_; }                 // In preorder.
  const std::vector<ConstructId>& constructs() const { return constructs_; }  // Those numbered so far.
  const std::vector<NodeId>& hot_path(const Metric& metric) const { return hot_paths_[metric.index]; }
  size_t nodes_left_out() const { return nodes_left_out_; }  // Of those with a cost.

  // The place in nodes() of the node or, if that is left out, of its nearest ancestor.
  uint32_t node_number(NodeId node) const { return node_numbers_[node]; }
  bool has(NodeId node) const { return nodes_[node_numbers_[node]] == node; }

  // Its place in constructs(), where it is added if need be.
  uint32_t construct_number(ConstructId construct);

  // How many rows one metric gets of a table that may have `rows` for all of them.
  size_t rows_for_metric(size_t rows) const { return std::max(rows / metrics_.size(), rows / 50); }

  const Run& run;

 private:
  ByNode<bool> choose_nodes();

  std::vector<const Metric*> metrics_;
  std::vector<std::vector<NodeId>> hot_paths_;
  std::vector<NodeId> nodes_;
  ByNode<uint32_t> node_numbers_;
  std::vector<ConstructId> constructs_;
  ByConstruct<uint32_t> construct_numbers_;
  size_t nodes_left_out_ = 0;
};

// Keeps the `count` items of the greatest weight, in no order, and returns how many went. Items are distinct
// pairs of a weight and a key, and among equal weights the lower keys stay.
template <class Key>
size_t keep_heaviest(std::vector<std::pair<double, Key>>& items, size_t count) {
  if (items.size() <= count) return 0;
  const size_t dropped = items.size() - count;
  std::nth_element(items.begin(), items.begin() + count, items.end(), [](const auto& a, const auto& b) {
    return a.first != b.first ? a.first > b.first : a.second < b.second;
  });
  items.resize(count);
  return dropped;
}

// Divides `count` neighbours among at most `most` bins, as evenly as can be.
struct Bins {
  Bins(size_t items, size_t most) : count(items), size(std::min(items, most)) {}

  size_t first(size_t bin) const { return (bin * count + size - 1) / size; }
  size_t last(size_t bin) const { return first(bin + 1) - 1; }
  size_t of(size_t item) const { return item * size / count; }
  bool are_shared() const { return size < count; }

  size_t count;
  size_t size;
};

}  // namespace plumbline::report::viewer
