#include <algorithm>
#include <map>
#include <set>

#include "hpcprof/query/source_lines.hpp"
#include "hpcprof/views/metric_columns.hpp"

namespace plumbline::report {
namespace {

std::string without_tabs(std::string_view text) {
  std::string result;
  for (const char c : text) result.append(c == '\t' ? 4 - result.size() % 4 : 1, c == '\t' ? ' ' : c);
  return result;
}

struct ListedFile {
  std::vector<std::string> text;
  std::set<uint32_t> lines;  // The costly ones and their neighbours.

  std::optional<std::string> line(uint32_t number) const {
    return number - 1 < text.size() ? std::optional(text[number - 1]) : std::nullopt;
  }
};

LineCost cost_at(const Place& place, const std::vector<LineCost>& all) {
  const auto found = std::ranges::lower_bound(all, place, {}, &LineCost::place);
  return found != all.end() && found->place == place ? *found : LineCost{place};
}

Table listing(const Request& request, std::string_view path, const ListedFile& file,
              const std::vector<LineCost>& all, const auto& cost) {
  std::vector<LineCost> rows;  // Line 0 stands for a gap.
  for (const uint32_t line : file.lines) {
    if (!rows.empty() && rows.back().place.line + 1 != line) rows.emplace_back();
    rows.push_back(cost_at({path, line}, all));
  }
  const auto share = [&](const LineCost& row) { return request.share(row.exclusive); };
  const Style style = request.style();
  const auto unless_zero = [](double value) { return value > 0 ? Cell(value) : Cell(std::string()); };
  TableBuilder table({}, std::string(path) + (file.text.empty() ? " (not in the database)" : ""), rows);
  table.shown("Inclusive", style, [&](const LineCost& row) { return unless_zero(row.inclusive); })
      .shown("Exclusive", style, [&](const LineCost& row) { return unless_zero(row.exclusive); })
      .shown("Share", Style::kPercent, [&](const LineCost& row) { return unless_zero(share(row)); })
      .shown(" ", Style::kBar, share);
  add_further_columns(table, request, cost);
  return table
      .shown("Line", Style::kCount,
             [](const LineCost& row) { return row.place.line ? std::to_string(row.place.line) : "..."; })
      .shown("Source", Style::kText,
             [&](const LineCost& row) { return without_tabs(file.line(row.place.line).value_or("")); })
      .take();
}

}  // namespace

Document source_view(const Request& request) {
  constexpr uint32_t kNeighbours = 3;
  PerMetric lines([&](const Metric& metric) { return line_costs(request.run, metric); });
  const auto exclusive = [&](const Metric& metric, const LineCost& row) {
    return cost_at(row.place, lines[metric]).exclusive;
  };
  const std::vector<LineCost>& all = lines[request.metric];
  std::vector<LineCost> costliest = all;
  std::ranges::stable_sort(costliest, std::greater(),
                           [](const LineCost& line) { return std::pair(line.exclusive, line.inclusive); });
  const double least = row_limit(request).least_cost;
  std::erase_if(costliest, [&](const LineCost& line) { return line.exclusive < least; });
  keep_top(costliest, request);

  std::map<std::string_view, ListedFile> files;
  std::vector<std::string_view> order;
  for (const LineCost& cost : costliest) {
    const auto [path, line] = cost.place;
    if (!files.contains(path)) {
      files[path].text = source_text(request.run, path);
      order.push_back(path);
    }
    ListedFile& file = files[path];
    file.lines.insert(line);
    for (uint32_t near = line - std::min(line - 1, kNeighbours);
         near <= line + kNeighbours && file.line(near); ++near) {
      file.lines.insert(near);
    }
  }

  Document document = start_document(request);
  TableBuilder table("rows", {}, costliest);
  table.place(&LineCost::place)
      .data("exclusive", &LineCost::exclusive)
      .data("inclusive", &LineCost::inclusive)
      .data("text", [&](const LineCost& row) { return files[row.place.file].line(row.place.line); });
  add_further_columns(table, request, exclusive);
  Table rows = table.take();
  for (Column& column : rows.columns) column.heading.clear();
  document.add(std::move(rows));
  document.remark(all.empty()
                      ? "No sample has a source line. Build the program with -g, and measure it again."
                      : title_for("Source lines", request) + ".");
  for (const std::string& note : notes_on_files(request.run, order)) document.remark(note);
  for (const std::string_view path : order) document.add(listing(request, path, files[path], all, exclusive));
  note_whether_whole(document, costliest.size() == all.size());
  return document;
}

}  // namespace plumbline::report
