#include "hpcprof/query/source_lines.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "libcommon/support/folded_name.hpp"

namespace plumbline::report {

std::vector<LineCost> line_costs(const Run& run, const Metric& metric) {
  struct Tally {
    LineCost cost;
    ContextIndex open_until{};
  };
  struct Open {
    ContextIndex line;
    Tally* tally;
    double own;  // Without the lines below it.
  };
  const Contexts& contexts = run.contexts();
  const ByContext& inclusive = run.values().by_context(metric);
  const CallTree& tree = run.tree();
  std::map<Place, Tally> tallies;
  std::vector<Tally*> of_element(contexts.elements.size());
  std::vector<Open> open;
  const auto close_before = [&](ContextIndex next) {
    for (; !open.empty() && contexts[open.back().line].end <= next; open.pop_back()) {
      const auto [line, tally, own] = open.back();
      if (own > 1e-12 * inclusive[line]) tally->cost.exclusive += own;
    }
  };
  for (const ContextIndex i : contexts.ids(1)) {
    if (inclusive[i] <= 0) continue;
    const Context context = contexts[i];
    if (context.kind != Context::Kind::kLine || context.line == 0 || !tree.shows(i)) continue;
    close_before(i);
    if (!open.empty()) open.back().own -= inclusive[i];
    Tally*& tally = of_element[context.element];
    if (!tally)
      tally = &tallies.try_emplace(contexts.place(context), Tally{{contexts.place(context)}}).first->second;
    open.push_back({i, tally, inclusive[i]});
    if (i < tally->open_until) continue;
    tally->cost.inclusive += inclusive[i];
    tally->open_until = context.end;
  }
  close_before(contexts.next_id());
  std::vector<LineCost> lines;
  lines.reserve(tallies.size());
  for (const auto& [place, tally] : tallies) lines.push_back(tally.cost);
  return lines;
}

Place call_site(const Run& run, ContextIndex function) {
  const Contexts& contexts = run.contexts();
  const CallTree& tree = run.tree();
  ContextIndex site = contexts[function].parent;
  while (!tree.shows(site)) site = contexts[site].parent;
  if (contexts[site].kind == Context::Kind::kInstruction) site = contexts[site].parent;

  return contexts[site].kind == Context::Kind::kLine ? contexts.place(contexts[site]) : Place();
}

std::optional<std::filesystem::path> source_copy(const Run& run, const database::Meta::File& file) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path copy = fs::canonical(run.facts().folder / file.copy, error);
  if (error || !fs::is_regular_file(copy)) return std::nullopt;
  // A database from elsewhere must not put this machine's files into a report.
  if (*copy.lexically_relative(fs::canonical(run.facts().folder)).begin() == "..") return std::nullopt;
  return copy;
}

std::vector<std::string> source_text(const Run& run, std::string_view path) {
  std::vector<std::string> lines;
  for (const database::Meta::File& file : run.contexts().files) {
    const auto copy = file.path == path ? source_copy(run, file) : std::nullopt;
    if (!copy) continue;
    std::ifstream stream(*copy);
    for (std::string line; std::getline(stream, line);) {
      if (line.ends_with('\r')) line.pop_back();
      lines.push_back(std::move(line));
    }
    break;
  }
  return lines;
}

std::vector<std::string> notes_on_files(const Run& run, std::span<const std::string_view> paths) {
  std::vector<std::string> notes;
  for (const database::Note& note : run.facts().notes) {
    const auto is_named = [&](std::string_view path) { return note.text.find(path) != std::string::npos; };
    if (is_named(kFoldedMark) ||
        (note.kind == database::Note::Kind::kBinary && std::ranges::any_of(paths, is_named)))
      notes.push_back(note.text);
  }
  return notes;
}

}  // namespace plumbline::report
