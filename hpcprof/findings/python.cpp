// The lines of a Python program that cost most: in the interpreter, in extensions, in imports, or by holding
// the GIL.
#include "hpcprof/query/python.hpp"

#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/construct_costs.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

constexpr size_t kMostLines = 3;

// The lines of one function, by one part of their costs.
struct FunctionCost {
  const PythonLine* costliest = nullptr;
  double on_costliest = 0;
  double seconds = 0;
};

template <class Part>
std::vector<FunctionCost> rank_functions(const CallTree& tree, const PythonProfile& profile, Part part) {
  std::map<ConstructId, FunctionCost> by_function;
  for (const PythonLine& line : profile.lines) {
    const double seconds = std::invoke(part, line);
    if (seconds <= 0) continue;
    FunctionCost& function = by_function[tree[line.node].construct];
    function.seconds += seconds;
    if (seconds > function.on_costliest) function = {&line, seconds, function.seconds};
  }
  std::vector<FunctionCost> ranked;
  ranked.reserve(by_function.size());
  for (const auto& [id, function] : by_function) ranked.push_back(function);
  std::ranges::stable_sort(ranked, std::greater(), &FunctionCost::seconds);
  ranked.resize(std::min(ranked.size(), kMostLines));
  return ranked;
}

class PythonFindings {
 public:
  PythonFindings(Search& search, const PythonProfile& profile)
      : search_(search), tree_(search.tree), profile_(profile), outermost_(outermost_instances(tree_)) {}

  void find_interpreted() {
    for (const auto [line, on_line, seconds] : rank_functions(tree_, profile_, &PythonLine::interpreter)) {
      if (!is_costly(seconds)) break;
      add(Finding::Kind::kPython, *line, seconds,
          name_of(*line) + " spends " + share_text(seconds) + " in the interpreter, " +
              percent_text(on_line / seconds) + " of that on line " + std::to_string(line->place.line) + ".",
          "The interpreter takes each step by itself. Do this work on whole arrays, or in compiled code.");
    }
  }

  void find_extensions() {
    std::vector<PythonLine> lines = profile_.lines;
    std::ranges::stable_sort(lines, std::greater(), &PythonLine::extensions);
    for (const PythonLine& line : std::span(lines).first(std::min(lines.size(), kMostLines))) {
      if (!is_costly(line.extensions)) break;
      const std::string_view module =
          base_name(std::ranges::max_element(line.by_extension, {}, [](const auto& each) {
                      return each.second;
                    })->first);
      add(Finding::Kind::kPython, line, line.extensions,
          "Line " + std::to_string(line.place.line) + " of " + name_of(line) + " spends " +
              share_text(line.extensions) + " in compiled code, mostly in " +
              std::string(module.substr(0, module.find('.'))) + ".",
          "");
    }
  }

  void find_imports() {
    const double seconds = profile_.total.imports;
    if (profile_.lines.empty() || !is_costly(seconds)) return;
    const PythonLine& line = *std::ranges::max_element(profile_.lines, {}, &PythonLine::imports);
    if (line.imports < seconds / 10) return;
    add(Finding::Kind::kImport, line, seconds,
        "Imports take " + share_text(seconds) + ", " + percent_text(line.imports / seconds) +
            " of that for line " + std::to_string(line.place.line) + " of " +
            std::string(base_name(line.place.file)) + ".",
        "");
  }

 private:
  double total() const { return search_.costs.total(); }
  bool is_costly(double seconds) const {
    return seconds >= std::max(kLeastShare * total(), 5 * search_.sample_seconds);
  }
  std::string share_text(double seconds) const { return percent_text(seconds / total()) + " of the time"; }

  std::string name_of(const PythonLine& line) const {
    const std::string& name = tree_.construct(line.node).name;
    return name == "<module>" ? std::string(base_name(line.place.file)) : name;
  }

  void add(Finding::Kind kind, const PythonLine& line, double seconds, std::string observation,
           std::string advice) {
    std::vector<NodeId> instances;
    std::ranges::copy_if(outermost_, std::back_inserter(instances),
                         [&](NodeId node) { return tree_[node].construct == tree_[line.node].construct; });
    double whole = 0;
    for (const NodeId node : instances) whole += search_.costs.inclusive[node];
    const double wall = search_.job.wall_over_ranks(search_.run.by_profile(search_.clock, instances)).mean;
    Finding& finding =
        search_.add(kind, {line.node, wall * seconds / whole}, std::move(observation), std::move(advice));
    finding.place = line.place;
    finding.standing = Finding::Standing::kLead;
  }

  Search& search_;
  const CallTree& tree_;
  const PythonProfile& profile_;
  const std::vector<NodeId> outermost_;
};

void find_gil(Search& search) {
  const Metric* waiting = find_metric(search.run, MetricRole::kGilWait);
  const Metric* blame = find_metric(search.run, MetricRole::kGilBlame);
  if (!waiting || !blame || !blame->has_cost) return;
  // All threads may wait at once. The job is held up for as long as the one that waits most.
  const double held_up = search.job.wall_over_ranks(search.run.by_profile(*waiting, kRoot)).mean;
  const double waited = search.run.values().total(*waiting);
  const double scale = held_up / std::max(waited, search.run.values().total(*blame));

  // A holder may be in the user's own extension, which no Python line has.
  ByNode<double> stakes = search.run.costs(*blame).exclusive;
  for (double& stake : stakes) stake *= scale;
  const std::vector<PythonLine> lines = profile_python(search.run, *blame)->lines;
  for (const Cause& cause : search.blame(stakes)) {
    PythonLine worst;
    for (const PythonLine& line : lines) {
      if (search.tree.contains(search.tree[cause.node].function, line.node) && line.sum() > worst.sum())
        worst = line;
    }
    const bool is_interpreted =
        worst.interpreter > worst.extensions && worst.sum() * scale > cause.seconds / 10;
    Finding& finding = search.add(
        Finding::Kind::kGil, cause,
        "While " + search.name_of(cause.node) + " holds the GIL, other threads wait for " +
            seconds_text(cause.seconds / scale) + " in all.",
        is_interpreted ? "Python code runs in one thread at a time. Use processes, or a free-threaded Python."
                       : "Release the GIL while the compiled code works, or use processes.");
    if (worst.sum() * scale > cause.seconds / 10) finding.place = worst.place;
  }
}

}  // namespace

void find_python(Search& search) {
  const std::optional<PythonProfile> profile = profile_python(search.run, search.clock);
  if (!profile) return;
  find_gil(search);
  PythonFindings findings(search, *profile);
  findings.find_interpreted();
  findings.find_extensions();
  findings.find_imports();
}

}  // namespace plumbline::report
