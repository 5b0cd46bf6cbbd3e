#include "hpcprof/query/python.hpp"

namespace plumbline::report {
namespace {

// What a context lies under.
struct Position {
  ContextIndex
      line{};  // The innermost of the user's Python lines. The root if other code of the user's is nearer.
  bool is_importing = false;
  std::string_view extension;
};

Position step_into(Position position, const Construct& function, const Node& node) {
  if (node.is_users) return {.extension = function.role == ContextRole::kInterpreted ? "" : function.module};
  position.is_importing |= function.file_role == FileRole::kImporter;
  const ModuleRole role = function.module_role;
  if (function.role == ContextRole::kInterpreted) {
    position.extension = {};
  } else if (role != ModuleRole::kRuntime && role != ModuleRole::kInterpreter && !function.module.empty()) {
    position.extension = function.module;
  }
  return position;
}

}  // namespace

std::optional<PythonProfile> profile_python(const Run& run, const Metric& metric) {
  const Contexts& contexts = run.contexts();
  if (std::ranges::count(contexts.functions, ContextRole::kInterpreted, &database::Meta::Function::role) == 0)
    return std::nullopt;

  const CallTree& tree = run.tree();
  const ByContext own = run.values().exclusive_by_context(metric);
  const ByContext& inclusive = run.values().by_context(metric);
  PythonProfile profile;
  std::map<std::pair<Place, ConstructId>, std::pair<PythonLine, double>>
      lines;  // With the cost on its costliest path.
  IdVector<ContextIndex, Position> positions(contexts.size());
  for (const ContextIndex i : contexts.ids(1)) {
    const NodeId node = tree.node_of(i);
    const Construct& construct = tree.construct(node);
    Position& position = positions[i] = positions[contexts[i].parent];
    if (node != tree.node_of(contexts[i].parent)) position = step_into(position, construct, tree[node]);
    if (tree[node].is_users && construct.role == ContextRole::kInterpreted && tree.shows(i))
      position.line = i;
    if (own[i] == 0 || !tree[node].is_scripted || !(tree[node].is_work() || position.is_importing)) continue;

    const auto part = position.is_importing        ? &PythonCosts::imports
                      : position.extension.empty() ? &PythonCosts::interpreter
                                                   : &PythonCosts::extensions;
    profile.total.*part += own[i];
    if (position.line == database::kRootContext) continue;
    const NodeId function = tree.node_of(position.line);
    const Place place = contexts.place(contexts[position.line]);
    auto& [line, most] = lines[{place, tree[function].construct}];
    line.*part += own[i];
    line.place = place;
    if (part == &PythonCosts::extensions) line.by_extension[position.extension] += own[i];
    if (inclusive[position.line] <= most) continue;
    most = inclusive[position.line];
    line.node = function;
  }
  for (auto& [key, entry] : lines) profile.lines.push_back(std::move(entry.first));
  return profile;
}

}  // namespace plumbline::report
