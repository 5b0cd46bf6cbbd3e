// The part of a run's call tree that fits in the page, and the numbers by which the page knows its nodes and
// constructs.
#pragma once

#include "hpcprof/findings/findings.hpp"
#include "hpcprof/query/crashes.hpp"
#include "hpcprof/viewer/data/bounds.hpp"

namespace plumbline::report::viewer {

class Excerpt {
 public:
  // Keeps the nodes with the greatest share of any metric, those of the findings, the crashes and the hot
  // paths, and their ancestors.
  Excerpt(const Run& of, const Findings& findings, const Metric& first);

  const std::vector<const Metric*>& metrics() const { return metrics_; }      // `first`, and all with a cost.
  const std::vector<NodeId>& nodes() const { return nodes_; }                 // In preorder.
  const std::vector<ConstructId>& constructs() const { return constructs_; }  // Those numbered so far.
  const std::vector<Crash>& crashes() const { return crashes_; }              // The commonest.
  size_t nodes_left_out() const { return nodes_left_out_; }                   // Of those with a cost.
  bool is_pruned() const { return nodes_left_out_ > 0; }

  // The place in nodes() of the node or, if that is left out, of its nearest ancestor.
  uint32_t node_number(NodeId node) const { return node_numbers_[node]; }
  bool has(NodeId node) const { return nodes_[node_numbers_[node]] == node; }

  // Its place in constructs(), where it is added if need be.
  uint32_t construct_number(ConstructId construct);

  // How many rows one metric gets of a table that may have `rows` for all of them.
  size_t rows_for_metric(size_t rows) const { return std::max(rows / metrics_.size(), rows / 50); }

  const Run& run;

 private:
  ByNode<bool> choose_nodes() const;

  std::vector<const Metric*> metrics_;
  std::vector<Crash> crashes_;
  std::vector<NodeId> nodes_;
  ByNode<uint32_t> node_numbers_;
  std::vector<ConstructId> constructs_;
  ByConstruct<uint32_t> construct_numbers_;
  size_t nodes_left_out_ = 0;
};

// A key of ACTIVITIES in web/parts/labels.js.
char activity_letter(const Node& node);

}  // namespace plumbline::report::viewer
