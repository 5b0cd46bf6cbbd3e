#include <algorithm>

#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

std::string signed_text(double value, Style style) {
  return (value > 0 ? "+" : "") + number_text(value, style);
}

Prose::Line before_and_after(std::string_view lead, double before, double after, Style style) {
  std::string text = number_text(before, style) + " before, " + number_text(after, style) + " after";
  if (before > 0) text += " (" + signed_text(after / before - 1, Style::kPercent) + ")";
  return {std::string(lead), text};
}

std::string name_of(const Runs& side) {
  const std::string first = side.front()->facts().folder;
  return side.size() == 1 ? first : "the mean of " + first + " and " + count_text(side.size() - 1) + " more";
}

std::optional<double> mean_wall_seconds(const Runs& side) {
  double sum = 0;
  for (const Run* run : side) {
    if (!run->job().wall_seconds()) return std::nullopt;
    sum += *run->job().wall_seconds();
  }
  return sum / side.size();
}

Prose overview(const Request& before, const DiffRequest& sides, const Comparison& comparison) {
  const Scaling scaling = sides.scaling;
  const CostPair& total = comparison.total;
  Prose prose{.title = name_of(sides.before) + " against " + name_of(sides.after)};
  prose.lines.push_back(before_and_after(before.metric.label, total.before, total.after, before.style()));
  if (scaling == Scaling::kNone && !comparison.verdict.has_total_changed)
    prose.lines.back().text += ", within noise";
  const std::optional<double> old_wall = mean_wall_seconds(sides.before);
  const std::optional<double> new_wall = mean_wall_seconds(sides.after);
  if (old_wall && new_wall)
    prose.lines.push_back(before_and_after("Wall time", *old_wall, *new_wall, Style::kSeconds));
  if (scaling == Scaling::kNone || total.after <= 0) return prose;

  std::string text = ratio_text(comparison.growth) + " times the ranks or threads, at an efficiency of " +
                     percent_text(total.expected / total.after) + " by cost";
  if (old_wall && new_wall > 0) {
    const double ideal = *old_wall / (scaling == Scaling::kStrong ? comparison.growth : 1);
    text += " and " + percent_text(ideal / *new_wall) + " by wall time";
  }
  prose.lines.push_back({scaling == Scaling::kStrong ? "Strong scaling" : "Weak scaling", text});
  return prose;
}

std::vector<std::string> path_of(const Change& change) { return change.tree->path(change.node); }

// How the tables show a cost.
struct Columns {
  Style style;
  Scaling scaling;
  double total;

  void add(TableBuilder<Change>& table, CostPair Change::*cost) const {
    const auto difference = [&](const Change& change) { return (change.*cost).difference(); };
    const bool is_scaling = scaling != Scaling::kNone;
    table.column("before", "Before", style, [&](const Change& change) { return (change.*cost).before; })
        .column("after", "After", style, [&](const Change& change) { return (change.*cost).after; })
        .data("change", [&](const Change& change) { return (change.*cost).after - (change.*cost).before; });
    if (is_scaling) {
      table
          .column("expected", scaling == Scaling::kWeak ? "Expected" : "", style,
                  [&](const Change& change) { return (change.*cost).expected; })
          .data("excess", difference);
    }
    table.shown(is_scaling ? "Excess" : "Change", style,
                [&](const Change& change) { return signed_text(difference(change), style); });
    if (is_scaling) {
      table.column("loss", "Loss", Style::kPercent,
                   [&](const Change& change) { return total > 0 ? difference(change) / total : 0; });
    }
  }
};

Table exclusive_table(const std::vector<Change>& changes, const Columns& columns) {
  TableBuilder table(
      "rows", columns.scaling == Scaling::kNone ? "Changes in exclusive cost" : "Where scaling is lost",
      changes);
  columns.add(table.data("path", path_of), &Change::exclusive);
  const auto mark = [](const Change& change) {
    return change.is_spread ? "see above" : change.is_significant ? "" : "noise";
  };
  table.data("significant", &Change::is_significant)
      .data("spread", &Change::is_spread)
      .shown(" ", Style::kFaint, mark)
      .shown("Call path", Style::kText, path_of);
  add_users_function(table);
  return table.take();
}

Table inclusive_table(std::string key, std::string title, const std::vector<Change>& changes,
                      const Columns& columns) {
  TableBuilder table(std::move(key), std::move(title), changes);
  columns.add(table.data("path", path_of), &Change::inclusive);
  const auto shown_path = [](const Change& change) {
    return change.node == kRoot ? std::vector<std::string>{"<the whole run>"} : path_of(change);
  };
  add_users_function(table.shown("Call path", Style::kText, shown_path));
  return table.take();
}

Table function_table(const std::vector<Change>& changes, const Columns& columns) {
  TableBuilder table("functions", "Changes in exclusive cost, spread over callers", changes);
  const auto name = [](const Change& change) { return change.tree->construct(change.node).name; };
  columns.add(table.data("name", name), &Change::exclusive);
  return table.shown("Function", Style::kName, name).take();
}

// Returns why it fails, if it does.
std::string apply_gate(Document& document, const Request& request, Comparison& comparison, double share,
                       const Columns& columns) {
  std::vector<Change>& failures = comparison.increases;
  const double total = comparison.total.expected;
  std::erase_if(failures,
                [&](const Change& change) { return change.inclusive.difference() <= share * total; });
  document.set("fail_above", share);
  document.set("failed", !failures.empty());
  const std::string limit = percent_text(share) + " of the total";
  if (failures.empty()) {
    document.add(inclusive_table("failures", {}, failures, columns));
    document.remark("The gate passes: nothing grew by more than noise and " + limit + ".");
    return {};
  }
  // The innermost says most.
  std::ranges::reverse(failures);
  keep_top(failures, request);
  document.add(inclusive_table("failures", "The gate fails: inclusive costs that grew by more than " + limit,
                               failures, columns));
  const Change& first = failures.front();
  const NodeId function = first.tree->users_function(first.node);
  return "The gate fails: " +
         (function == kRoot ? "the total" : brief_name(first.tree->construct(function).name)) + " grew by " +
         number_text(first.inclusive.difference(), columns.style) + ", which is more than " + limit + ".";
}

}  // namespace

Document diff_view(const Request& request, const DiffRequest& sides, std::string& failure) {
  const Scaling scaling = sides.scaling;
  // The gate must not depend on the format.
  Comparison comparison =
      compare(sides.before, sides.after, request.metric, scaling, request.is_brief || sides.fail_above);
  std::vector<Change>& changes = comparison.changes;
  std::vector<Change>& functions = comparison.verdict.functions;
  const CostPair& total = comparison.total;
  const bool any_significant = std::ranges::any_of(changes, &Change::is_significant) || !functions.empty();
  std::vector<Change> spread;
  std::ranges::copy_if(changes, std::back_inserter(spread), &Change::is_spread);
  if (request.is_brief)
    std::erase_if(changes,
                  [](const Change& change) { return change.is_spread && change.exclusive.larger() == 0; });
  bool is_whole = true;
  for (std::vector<Change>* rows : {&changes, &spread, &functions}) is_whole &= keep_top(*rows, request);

  Document document;
  document.set("metric", request.metric.name);
  document.set("total_before", total.before);
  document.set("total_after", total.after);
  document.set("total_significant", comparison.verdict.has_total_changed);
  document.set("wall_before", mean_wall_seconds(sides.before));
  document.set("wall_after", mean_wall_seconds(sides.after));
  document.set("runs_before", sides.before.size());
  document.set("runs_after", sides.after.size());
  if (scaling != Scaling::kNone) {
    document.set("growth", comparison.growth);
    document.set("efficiency", total.expected / total.after);
  }
  const Columns columns{request.style(), scaling, total.after};
  document.add(overview(request, sides, comparison));
  document.add(
      inclusive_table("inclusive", "Changes in inclusive cost, spread over callees", spread, columns));
  document.add(function_table(functions, columns));
  document.add(exclusive_table(changes, columns));
  if (!any_significant) document.remark("No call path changed by more than noise.");
  note_whether_whole(document, is_whole);
  if (sides.fail_above) failure = apply_gate(document, request, comparison, *sides.fail_above, columns);
  return document;
}

}  // namespace plumbline::report
