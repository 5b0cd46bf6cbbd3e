// The source lines, and as much of their files as fits.
#include <numeric>

#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kWholeFileBytes = 300'000;  // Once so much is in the page, files get only excerpts,
constexpr size_t kMostTextBytes = 600'000;   // and then no text at all.
constexpr size_t kLongestLine = 300;
constexpr uint32_t kLinesAround = 6;

struct File {
  std::string_view path;
  std::vector<uint32_t> lines;  // Sorted.
  double share = 0;             // The greatest of a line, in any metric.
};

// Chooses the text of each file, costliest first.
class TextBudget {
 public:
  json::object take(const File& file, const std::vector<std::string>& all) {
    size_t bytes = 0;
    for (const std::string& line : all) bytes += cost_of(line);
    const bool is_whole = used_ + bytes <= kWholeFileBytes;
    files_cut += !is_whole && !all.empty();
    json::object kept;
    for (uint32_t line = 1; line <= all.size() && used_ < kMostTextBytes; ++line) {
      const auto next = std::ranges::lower_bound(file.lines, line - std::min(line, kLinesAround));
      if (!is_whole && (next == file.lines.end() || *next > line + kLinesAround)) continue;
      kept[std::to_string(line)] = text(all[line - 1], kLongestLine);
      used_ += cost_of(all[line - 1]);
    }
    return kept;
  }

  size_t files_cut = 0;

 private:
  static size_t cost_of(const std::string& line) { return std::min(line.size(), kLongestLine) + 10; }

  size_t used_ = 0;
};

json::value describe_costs(const Lines& lines, const std::vector<LineCost>& costs) {
  json::array inclusive(lines.places().size(), 0);
  json::array exclusive = inclusive;
  for (const LineCost& cost : costs) {
    const int64_t line = lines.number_of(cost.place);
    if (line < 0) continue;
    inclusive[line] = number(cost.inclusive);
    exclusive[line] = number(cost.exclusive);
  }
  return json::object{{"inclusive", std::move(inclusive)}, {"exclusive", std::move(exclusive)}};
}

}  // namespace

json::value source_part(const Contents& contents) {
  const Lines& lines = contents.lines;
  std::vector<File> files;
  std::vector<uint32_t> file_of_line;
  for (const Place& place : lines.places()) {
    if (files.empty() || files.back().path != place.file) files.push_back({place.file});
    files.back().lines.push_back(place.line);
    file_of_line.push_back(files.size() - 1);
  }
  for (size_t metric = 0; metric < lines.costs().size(); ++metric) {
    for (const LineCost& cost : lines.costs()[metric]) {
      const int64_t line = lines.number_of(cost.place);
      if (line < 0) continue;
      double& share = files[file_of_line[line]].share;
      share =
          std::max(share, contents.run.values().share(*contents.excerpt.metrics()[metric], cost.inclusive));
    }
  }

  std::vector<size_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t file) { return files[file].share; });
  TextBudget budget;
  json::array described(files.size());
  for (const size_t file : order) {
    const std::vector<std::string> all = source_text(contents.run, files[file].path);
    described[file] = {
        {"path", text(files[file].path)}, {"length", all.size()}, {"text", budget.take(files[file], all)}};
  }

  std::string omitted;
  if (lines.left_out() > 0)
    omitted = "The costs of the cheapest " + counted(lines.left_out(), "source line") + " are left out. ";
  if (budget.files_cut > 0)
    omitted += "Of " + counted(budget.files_cut, "source file") + ", text far from a cost is left out.";
  json::value whole_costs;
  if (!contents.spots.are_contexts())
    whole_costs = array_of(lines.costs(), [&](const auto& costs) { return describe_costs(lines, costs); });
  return json::object{{"files", std::move(described)},
                      {"lineFiles", array_of(file_of_line, std::identity())},
                      {"lineNumbers", array_of(lines.places(), &Place::line)},
                      {"wholeCosts", std::move(whole_costs)},
                      {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
