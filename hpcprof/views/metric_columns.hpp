// The columns of a view that can show several metrics. In all of these, `cost(metric, item)` gives an item's
// cost in a measured metric.
#pragma once

#include <map>

#include "hpcprof/views/parts.hpp"
#include "libcommon/support/command.hpp"

namespace plumbline::report {

// Something that is made once for each metric that is asked for.
template <class Make>
class PerMetric {
 public:
  explicit PerMetric(Make make) : make_(make) {}

  const auto& operator[](const Metric& metric) {
    auto known = made_.find(&metric);
    if (known == made_.end()) known = made_.emplace(&metric, make_(metric)).first;
    return known->second;
  }

 private:
  Make make_;
  std::map<const Metric*, std::invoke_result_t<Make, const Metric&>> made_;
};

template <class Cost>
auto by_formula(Formula formula, Cost cost) {
  return [formula = std::move(formula), cost](const auto& item) {
    return formula.evaluate([&](const Metric& metric) { return cost(metric, item); });
  };
}

// The first metric. Text also shows its share of the whole, if it has one.
template <class Item, class Cost>
void add_main_column(TableBuilder<Item>& table, const Request& request, const std::string& key, Cost cost) {
  if (request.shows_sums()) {
    add_cost_columns(table, request, key, capitalised(key),
                     [&](const Item& item) { return cost(request.metric, item); });
  } else {
    table.column(key, capitalised(key), style_of(request.first().unit()), by_formula(request.first(), cost));
  }
}

// The first metric again, by another `cost`.
template <class Item, class Cost>
void add_second_column(TableBuilder<Item>& table, const Request& request, const std::string& key, Cost cost) {
  table.column(key, capitalised(key), style_of(request.first().unit()), by_formula(request.first(), cost));
}

// The other metrics that were asked for, each with its name as the key.
template <class Item, class Cost>
void add_further_columns(TableBuilder<Item>& table, const Request& request, Cost cost) {
  constexpr std::string_view kKeys[] = {"name",   "kind",  "file",     "line",
                                        "module", "depth", "function", "text"};
  for (const Formula& formula : request.columns) {
    const std::string& name = formula.name();
    if (table.has(name) || is_among(name, kKeys))
      throw usage_error("This view has a column `" + name + "` already. Give --define another name.");
    const bool is_first = &formula == request.columns.data();
    if (is_first && request.columns.size() == 1) continue;
    table.column(name, is_first ? "" : name.substr(0, name.rfind(" (sec)")), style_of(formula.unit()),
                 by_formula(formula, cost));
  }
}

// The ratios that the run's counters allow.
template <class Item, class Cost>
void add_derived_columns(TableBuilder<Item>& table, const Run& run, Cost cost) {
  static constexpr Style kStyles[] = {Style::kRatio, Style::kPercent, Style::kCount};
  for (const Derived& derived : derived_metrics(run)) {
    if (table.has(derived.key)) continue;
    table.column(std::string(derived.key), std::string(derived.label), kStyles[index_of(derived.form)],
                 [&](const Item& item) {
                   const double below = cost(*derived.denominator, item);
                   return below > 0 ? std::optional(cost(*derived.numerator, item) / below) : std::nullopt;
                 });
  }
}

// For items that are in the order of `request.metric`. What is unknown comes last.
template <class Item, class Cost>
void sort_by_first(std::vector<Item>& items, const Request& request, Cost cost) {
  if (!request.shows_sums())
    std::ranges::stable_sort(items, std::greater(), by_formula(request.first(), cost));
}

}  // namespace plumbline::report
