#include "hpcprof/viewer/data/comparisons.hpp"

#include <map>

#include "hpcprof/query/names.hpp"
#include "hpcprof/viewer/data/bounds.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostPaths = 10'000;
constexpr size_t kMostRows = 500;
constexpr size_t kMostFrames = 60;

json::value name_of(const Construct& function) { return text(short_name(function.name), kLongestShortName); }

json::object describe_common(const Run& run, const Metric& metric, Scaling scaling,
                             const std::string& selection) {
  return {{"command", text(run.facts().command)},
          {"metric", text(metric.label)},
          {"unit", unit_name(metric.unit)},
          {"scaling", scaling == Scaling::kNone   ? ""
                      : scaling == Scaling::kWeak ? "weak"
                                                  : "strong"},
          {"selection", text(selection)}};
}

// The changes, as the tree of their call paths.
class ChangeTree {
 public:
  explicit ChangeTree(const std::vector<Change>& changes) {
    for (const Change& change : changes) {
      Path& path = paths_[find(*change.tree, change.node)];
      path.exclusive += change.exclusive;
      if (change.is_spread || change.is_significant) path.mark = change.is_spread ? 'p' : 's';
    }
    for (size_t i = paths_.size(); i-- > 0;) {
      paths_[i].inclusive += paths_[i].exclusive;
      if (i > 0) paths_[paths_[i].parent].inclusive += paths_[i].inclusive;
    }
  }

  // The costliest paths and those that changed, each after its parent.
  json::object describe() const {
    std::vector<std::pair<double, size_t>> heaviest;
    for (size_t i = 0; i < paths_.size(); ++i)
      heaviest.emplace_back(paths_[i].mark != '-' ? HUGE_VAL : paths_[i].inclusive.larger(), i);
    keep_heaviest(heaviest, kMostPaths);
    std::map<size_t, size_t> numbers{{0, 0}};
    for (auto [weight, i] : heaviest) {
      while (numbers.emplace(i, 0).second) i = paths_[i].parent;
    }
    json::array list;
    for (auto& [i, place] : numbers) {
      place = list.size();
      const auto& [parent, function, exclusive, inclusive, mark] = paths_[i];
      list.push_back({numbers.at(parent), function ? name_of(*function) : "whole run",
                      text(function ? place_text(function->place) : ""), number(inclusive.before),
                      number(inclusive.after), number(exclusive.before), number(exclusive.after),
                      std::string(1, mark)});
    }
    const std::string omitted = "The page has the costliest " + count_text(list.size()) + " of " +
                                counted(paths_.size(), "call path") +
                                ". The cost of the others is still in their callers.";
    return {{"omitted", list.size() < paths_.size() ? omitted : ""}, {"list", std::move(list)}};
  }

 private:
  struct Path {
    size_t parent = 0;
    const Construct* function = nullptr;
    CostPair exclusive;
    CostPair inclusive;
    char mark = '-';
  };

  size_t find(const CallTree& tree, NodeId node) {
    std::vector<NodeId> frames;
    for (; node != kRoot; node = tree[node].parent) {
      if (tree.is_frame(node)) frames.push_back(node);
    }
    size_t path = 0;
    for (; !frames.empty(); frames.pop_back()) {
      const Construct& function = tree.construct(frames.back());
      const auto [child, is_new] = children_.try_emplace({path, function.name}, paths_.size());
      if (is_new) paths_.push_back({path, &function});
      path = child->second;
    }
    return path;
  }

  std::vector<Path> paths_{1};
  std::map<std::pair<size_t, std::string_view>, size_t> children_;
};

json::object describe_side(const Runs& runs) {
  std::optional<double> wall = 0;
  for (const Run* run : runs) {
    const std::optional<double> own = run->job().wall_seconds();
    wall = wall && own ? std::optional(*wall + *own / runs.size()) : std::nullopt;
  }
  return {{"databases", array_of(runs, [](const Run* run) { return text(run->facts().folder.string()); })},
          {"wall", number(wall)}};
}

}  // namespace

json::value diff_part(const Runs& before, const Runs& after, const Metric& metric, Scaling scaling,
                      const std::string& selection) {
  Comparison comparison = compare(before, after, metric, scaling, true);
  std::vector<Change>& functions = comparison.verdict.functions;
  functions.resize(std::min(functions.size(), kMostRows));
  json::object part = describe_common(*after.front(), metric, scaling, selection);
  part["before"] = describe_side(before);
  part["after"] = describe_side(after);
  part["factor"] = scaling == Scaling::kWeak ? comparison.growth : 1;
  part["hasTotalChanged"] = comparison.verdict.has_total_changed;
  part["paths"] = ChangeTree(comparison.changes).describe();
  part["functions"] = array_of(functions, [](const Change& change) {
    return json::object{{"name", name_of(change.tree->construct(change.node))},
                        {"before", number(change.exclusive.before)},
                        {"after", number(change.exclusive.after)}};
  });
  return part;
}

json::value scaling_part(const Runs& runs, const Metric& metric, Scaling scaling,
                         const std::string& selection) {
  ScalingStudy study = study_scaling(runs, metric, scaling);
  json::object part = describe_common(*runs.front(), metric, scaling, selection);
  part["omitted"] = study.rows.size() > kMostRows
                        ? "The page has the " + count_text(kMostRows) + " call paths that lose most."
                        : "";
  study.rows.resize(std::min(study.rows.size(), kMostRows));
  part["factors"] = array_of(kFactors, [](const Factor& factor) { return text(capitalised(factor.label)); });
  part["runs"] = array_of(study.points, [](const ScalingStudy::Point& point) {
    return json::object{{"database", text(point.run->facts().folder.string())},
                        {"ranks", point.run->job().ranks.size()},
                        {"threads", point.threads},
                        {"cost", number(point.cost)},
                        {"wall", number(point.wall_seconds)},
                        {"speedUp", number(point.speed_up)},
                        {"efficiency", number(point.efficiency)},
                        {"computation", number(point.computation)},
                        {"factors", array_of(kFactors, [&](const Factor& factor) {
                           return number(point.factors.*factor.value);
                         })}};
  });
  part["rows"] = array_of(study.rows, [](const ScalingStudy::Row& row) {
    const std::vector<std::string> path = row.tree->path(row.node);
    const auto frames = std::span(path).last(std::min(path.size(), kMostFrames));
    return json::object{
        {"path",
         array_of(frames, [](const std::string& name) { return text(short_name(name), kLongestShortName); })},
        {"costs", array_of(row.costs, [](double cost) { return number(cost); })},
        {"loss", number(row.loss)}};
  });
  return part;
}

}  // namespace plumbline::report::viewer
