// What several views show in the same way.
#pragma once

#include "hpcprof/query/crashes.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/tree_rows.hpp"
#include "hpcprof/views/views.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {

// With the fields that name the metric and its total.
Document start_document(const Request& request);

// Such as "Functions: CPUTIME, 4.02 s in all over 2 ranks".
std::string title_for(std::string_view subject, const Request& request);

RowLimit row_limit(const Request& request);

// Says in JSON, and if it is so in text, that rows were left out.
void note_whether_whole(Document& document, bool is_whole);

// Keeps the first `request.rows`, and returns whether that is all of them.
template <class Item>
bool keep_top(std::vector<Item>& items, const Request& request) {
  if (items.size() <= request.rows) return true;
  items.erase(items.begin() + request.rows, items.end());
  return false;
}

std::string indented(uint32_t depth, const std::string& text);
std::string label_of(const CallTree& tree, NodeId node);  // The short name, and whether it is inlined.
std::string where_is(const Construct& construct);         // File and line or, without them, the module.
std::string where_is(const CallTree& tree, NodeId node);  // Empty for a loop, whose name says it.

// "name", "kind", "file", "line" and "module", for JSON and CSV. `id_of` gives an item's node or construct.
template <class Item, class IdOf>
void add_construct_data(TableBuilder<Item>& table, const CallTree& tree, IdOf id_of) {
  const auto of = [&](const Item& item) -> const Construct& {
    return tree.construct(std::invoke(id_of, item));
  };
  table.data("name", [&](const Item& item) { return of(item).name; })
      .data("kind", [&](const Item& item) { return of(item).kind_name(); })
      .place([&](const Item& item) { return of(item).place; })
      .data("module", [&](const Item& item) { return of(item).module; });
}

// "function" is the innermost of the user's own on an item's path, and "file" and "line" are where that is.
template <class Item>
void add_users_function(TableBuilder<Item>& table) {
  static const Construct kNone;
  const auto of = [](const Item& item) -> const Construct& {
    const NodeId node = item.tree->users_function(item.node);
    return node == kRoot ? kNone : item.tree->construct(node);
  };
  table.data("function", [&](const Item& item) { return &of(item) == &kNone ? Cell() : of(item).name; })
      .place([&](const Item& item) { return of(item).place; })
      .shown("Your code", Style::kFaint, [&](const Item& item) {
        const std::string place = place_text(of(item).place);
        return brief_name(of(item).name) + (place.empty() ? "" : ", " + place);
      });
}

// A cost, and in text its share of the whole with a bar.
template <class Item, class Cost>
void add_cost_columns(TableBuilder<Item>& table, const Request& request, std::string key, std::string heading,
                      Cost cost) {
  const auto share = [&](const Item& item) { return request.share(std::invoke(cost, item)); };
  table.column(std::move(key), std::move(heading), request.style(), cost)
      .shown("Share", Style::kPercent, share)
      .shown(" ", Style::kBar, share);
}

// The keys are "min", "mean" and "max", after `prefix`. Without a heading for the first, text shows none.
template <class Item, class StatisticsOf>
void add_statistics(TableBuilder<Item>& table, Style style, const std::string& prefix,
                    const std::string& heading, StatisticsOf of) {
  const auto add = [&](const char* key, const std::string& shown, double Statistics::*part) {
    table.column(prefix + key, heading.empty() ? "" : shown, style,
                 [&](const Item& item) { return std::invoke(of, item).*part; });
  };
  add("min", heading, &Statistics::min);
  add("mean", "Mean", &Statistics::mean);
  add("max", "Max", &Statistics::max);
}

// The costliest loops: by inclusive cost, or by their own. Sets `is_whole` unless some are left out.
enum class LoopOrder { kInclusive, kExclusive };
Table loop_table(const Request& request, LoopOrder order, std::string key, std::string title, bool& is_whole);

Table function_table(const Request& request, std::string key, std::string title, bool& is_whole);
void add_efficiency(Document& document, const Run& run);
Table crash_table(const std::vector<Crash>& crashes);
Table gpu_table(const Request& request, std::string key, bool& is_whole);

}  // namespace plumbline::report
