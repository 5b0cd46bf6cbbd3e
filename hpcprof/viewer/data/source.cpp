// The costs of source lines, and as much of their files as fits.
#include <map>

#include "hpcprof/query/source_lines.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostLineCosts = 20'000;
constexpr size_t kWholeFileBytes = 300'000;  // Once so much is in the page, files get only excerpts,
constexpr size_t kMostTextBytes = 600'000;   // and then no text at all.
constexpr size_t kLongestLine = 300;
constexpr uint32_t kLinesAround = 6;

struct Line {
  double share = 0;   // Its greatest, of any metric.
  json::array costs;  // Inclusive and exclusive, for each metric.
  uint32_t node = 0;
  double node_cost = -1;
};

std::map<Place, Line> collect_lines(const Excerpt& excerpt) {
  std::map<Place, Line> lines;
  const size_t metrics = excerpt.metrics().size();
  for (size_t i = 0; i < metrics; ++i) {
    const Metric& metric = *excerpt.metrics()[i];
    for (const LineCost& cost : line_costs(excerpt.run, metric)) {
      Line& line = lines[cost.place];
      line.costs.resize(2 * metrics, 0);
      line.costs[2 * i] = number(cost.inclusive);
      line.costs[2 * i + 1] = number(cost.exclusive);
      line.share = std::max(line.share, excerpt.run.costs(metric).share(cost.inclusive));
    }
  }
  return lines;
}

// A click on a line selects the costliest context that has it.
void find_line_nodes(const Excerpt& excerpt, std::map<Place, Line>& lines) {
  const Contexts& contexts = excerpt.run.contexts();
  const CallTree& tree = excerpt.run.tree();
  const Costs& costs = excerpt.run.costs(*excerpt.metrics().front());
  for (const ContextIndex i : contexts.ids(1)) {
    const NodeId node = tree.node_of(i);
    if (contexts[i].kind != Context::Kind::kLine || !excerpt.has(node)) continue;
    const auto found = lines.find(contexts.place(contexts[i]));
    if (found == lines.end() || found->second.node_cost >= costs.inclusive[node]) continue;
    found->second.node = excerpt.node_number(node);
    found->second.node_cost = costs.inclusive[node];
  }
}

struct File {
  std::string_view path;
  double share = 0;
  std::map<uint32_t, Line*> lines;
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
      const auto next = file.lines.lower_bound(line - std::min(line, kLinesAround));
      if (!is_whole && (next == file.lines.end() || next->first > line + kLinesAround)) continue;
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

}  // namespace

json::value source_part(const Excerpt& excerpt) {
  std::map<Place, Line> lines = collect_lines(excerpt);
  find_line_nodes(excerpt, lines);
  std::vector<std::pair<double, Place>> chosen;
  chosen.reserve(lines.size());
  for (const auto& [place, line] : lines) chosen.emplace_back(line.share, place);
  std::string omitted;
  if (const size_t dropped = keep_heaviest(chosen, excerpt.rows_for_metric(kMostLineCosts)))
    omitted = "The costs of the cheapest " + counted(dropped, "source line") + " are left out. ";

  std::map<std::string_view, File> by_path;
  for (const auto& [share, place] : chosen) {
    File& file = by_path.try_emplace(place.file, File{place.file}).first->second;
    file.share = std::max(file.share, share);
    file.lines[place.line] = &lines[place];
  }
  std::vector<const File*> files;
  files.reserve(by_path.size());
  for (const auto& [path, file] : by_path) files.push_back(&file);
  std::ranges::stable_sort(files, std::greater(), &File::share);

  TextBudget budget;
  json::array described = array_of(files, [&](const File* file) {
    const auto describe_line = [](const std::pair<const uint32_t, Line*>& entry) {
      return json::array{entry.first, entry.second->node, std::move(entry.second->costs)};
    };
    const std::vector<std::string> all = source_text(excerpt.run, file->path);
    return json::object{{"path", text(file->path)},
                        {"length", all.size()},
                        {"text", budget.take(*file, all)},
                        {"lines", array_of(file->lines, describe_line)}};
  });
  if (budget.files_cut > 0)
    omitted += "Of " + counted(budget.files_cut, "source file") + ", text far from a cost is left out.";
  return json::object{{"files", std::move(described)}, {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
