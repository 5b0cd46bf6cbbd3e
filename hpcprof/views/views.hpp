// Each view turns a run into a Document. To add one, write its function and give it a row in views.cpp.
#pragma once

#include "hpcprof/diff/comparison.hpp"
#include "hpcprof/document/document.hpp"
#include "hpcprof/findings/findings.hpp"

namespace plumbline::report {

inline Style style_of(Metric::Unit unit) {
  using enum Metric::Unit;
  return unit == kSeconds ? Style::kSeconds
         : unit == kBytes ? Style::kBytes
         : unit == kCount ? Style::kCount
                          : Style::kRatio;
}

struct Request {
  const Run& run;
  const Metric& metric;
  size_t rows;  // The most that a table may have.
  // For text without --top: what costs little is left out, and so are the insides of MPI, I/O and waits.
  bool is_brief = false;
  // With --metric or --define: a column for each. The first is `metric`, or else a formula that starts with
  // it.
  std::vector<Formula> columns;
  bool names_metrics = false;  // With --metric.

  Formula first() const { return columns.empty() ? Formula(metric) : columns.front(); }
  bool shows_sums() const { return columns.empty() || run.is_metric(columns.front()); }

  double total() const { return run.values().total(metric); }
  double share(double cost) const { return run.values().share(metric, cost); }
  const Costs& costs() const { return run.costs(metric); }
  Style style() const { return style_of(metric.unit); }
};

struct View {
  std::string_view name;
  std::string_view purpose;
  size_t text_rows;  // Unless --top says otherwise.
  size_t data_rows;  // The same for JSON and CSV.
  Document (*make)(const Request&);
  // One metric; more beside it; or those, and as the first even a formula that is no metric.
  enum class Metrics { kOne, kSeveral, kAny } metrics = Metrics::kOne;
};

std::span<const View> all_views();  // The first is the default.

Document summary_view(const Request& request);
Document top_down_view(const Request& request);
Document bottom_up_view(const Request& request);
Document flat_view(const Request& request);
Document loops_view(const Request& request);
Document source_view(const Request& request);
Document ranks_view(const Request& request);
Document regions_view(const Request& request);
Document mpi_view(const Request& request);
Document waits_view(const Request& request);
Document crash_view(const Request& request);
Document stacks_view(const Request& request);
Document table_view(const Request& request);
Document assembly_view(const Request& request);
Document processes_view(const Request& request);
Document memory_view(const Request& request);
Document files_view(const Request& request);
Document gpu_view(const Request& request);

enum class Grouping { kFile, kModule };
Document flat_view_by(const Request& request, Grouping grouping);

// In these two, `request` is about the first run.
struct DiffRequest {
  Runs before;
  Runs after;
  Scaling scaling = Scaling::kNone;
  std::optional<double> fail_above;  // A share of the total before.
};
// Sets `failure` to a sentence if the gate fails.
Document diff_view(const Request& request, const DiffRequest& sides, std::string& failure);
Document scaling_view(const Request& request, const Runs& runs, Scaling scaling);

// The summary in two steps, for prof-analyze, which makes it before the database is in its place.
Document summary_with(const Request& request, const Findings& findings);
void add_further_steps(Document& summary, const std::filesystem::path& database);

}  // namespace plumbline::report
