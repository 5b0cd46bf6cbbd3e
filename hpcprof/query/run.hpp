// The one way to ask about a database. Every view, finding, export and the page starts from a Run:
//
//   database -> Selection -> Job (whose) -> Values (how much, when) -> CallTree (where) -> the rest of this
//   folder
//
// Each step is loaded when it is first needed. Several threads may ask at once.
#pragma once

#include "hpcprof/query/call_tree.hpp"
#include "hpcprof/query/formula.hpp"
#include "hpcprof/query/values.hpp"

namespace plumbline::report {

class Run {
 public:
  explicit Run(const std::filesystem::path& database, Selection selection = {});

  const Selection& selection() const { return selection_; }
  // Whole sentences on what is selected, and how exactly. Empty for a whole run.
  std::string selection_text() const;

  const database::Facts& facts() const { return reader_.facts(); }
  const Contexts& contexts() const { return reader_.contexts(); }
  const Job& job() const { return job_; }
  const Values& values() const { return values_; }
  const std::vector<Metric>& metrics() const { return values_.metrics(); }
  const CallTree& tree() const;

  // By its name or an unambiguous start of it, in any letter case. Without a name, the first sampled metric
  // that has a cost. Throws an Error that lists the metrics.
  const Metric& choose_metric(std::string_view name) const;

  // The same, but it may be a definition that is no metric, since it cannot be summed: a ratio, for one.
  Formula choose_formula(std::string_view name) const;
  const std::vector<Formula>& definitions() const { return definitions_; }
  bool is_metric(const Formula& formula) const;

  const Costs& costs(const Metric& metric) const;

  // The inclusive cost of some nodes, none of which lies under another.
  ByProfile by_profile(const Metric& metric, std::span<const NodeId> nodes) const;
  // The inclusive cost of a node, less that of the sorted `left_out` under it.
  ByProfile by_profile(const Metric& metric, NodeId node, std::span<const NodeId> left_out = {}) const;

  std::vector<database::CoreRecord> cores(ProfileId id) const;
  std::string profile_name(ProfileId id) const { return reader_.profile_name(id); }  // "rank 3 thread 1 (io)"
  std::string thread_name(ProfileId id) const { return reader_.thread_name(id); }    // "io", or empty.
  std::vector<std::filesystem::path> files() const { return reader_.files(); }

 private:
  friend class Timeline;

  void define(std::string_view definition);
  void cut_job();

  Selection selection_;
  database::Reader reader_;
  Job job_;
  Values values_;
  std::vector<Formula> definitions_;
  database::Lazy<CallTree> tree_;
  database::Lazy<database::Rows<database::CoreRecord>> cores_;
  std::vector<database::Lazy<Costs>> costs_;  // By metric.
};

}  // namespace plumbline::report
