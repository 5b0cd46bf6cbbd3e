#include "hpcprof/query/builds.hpp"

namespace plumbline::report {

using database::BuildRecord;
using database::InstructionRecord;

Builds::Builds(const Run& run)
    : run_(run),
      compilers_(run.facts().compilers.begin(), run.facts().compilers.end()),
      builds_(run.facts().read_optional<BuildRecord>()) {
  for (const BuildRecord& build : builds_)
    run.facts().require(build.compiler < compilers_.size(), BuildRecord::kTable);
}

Build Builds::of(NodeId node) const {
  const CallTree& tree = run_.tree();
  for (node = tree[node].function; tree[node].inlined;) node = tree.parent(node).function;
  Build build{.is_users_to_change =
                  tree[node].is_programs && tree.construct(node).module_role == ModuleRole::kPlain};
  // The first function of Contexts stands for none.
  const uint32_t function = run_.contexts()[tree.contexts_of(node).front()].function - 1;
  const auto found = std::ranges::lower_bound(builds_, function, {}, &BuildRecord::function);
  if (found == builds_.end() || found->function != function) return build;
  build.compiler = &compilers_[found->compiler];
  build.is_unoptimised = found->is_unoptimised != 0;
  return build;
}

InstructionRecord Builds::instructions(NodeId loop, const Metric& metric) const {
  const ByContext& costs = run_.values().by_context(metric);
  const uint32_t id = run_.contexts()[std::ranges::max(run_.tree().contexts_of(loop), {},
                                                       [&](ContextIndex i) { return costs[i]; })]
                          .id;
  const std::vector<InstructionRecord> all = run_.facts().read_optional<InstructionRecord>();
  const auto found = std::ranges::lower_bound(all, id, {}, &InstructionRecord::context);
  return found != all.end() && found->context == id ? *found : InstructionRecord();
}

std::vector<std::string> Builds::main_compilers(const Metric& metric) const {
  if (builds_.empty()) return {};
  const CallTree& tree = run_.tree();
  const Costs& costs = run_.costs(metric);
  std::vector<double> by_compiler(compilers_.size());
  for (const NodeId node : tree.ids(1)) {
    // A program may spend all its time in libraries, so a caller counts a little too.
    const double weight = costs.exclusive[node] +
                          (tree.construct(node).role == ContextRole::kMain ? costs.inclusive[node] / 10 : 0);
    if (weight <= 0 || !tree[node].is_programs) continue;
    if (const structure::Compiler* compiler = of(node).compiler)
      by_compiler[compiler - compilers_.data()] += weight;
  }
  std::map<std::string, double> by_text;
  double total = 0;
  for (size_t i = 0; i < compilers_.size(); ++i) {
    by_text[compilers_[i].name + (compilers_[i].flags.empty() ? "" : " ") + compilers_[i].flags] +=
        by_compiler[i];
    total += by_compiler[i];
  }
  std::vector<std::string> texts;
  for (const auto& [text, cost] : by_text) {
    if (cost > total / 20) texts.push_back(text);
  }
  std::ranges::stable_sort(texts, std::greater(), [&](const std::string& text) { return by_text[text]; });
  return texts;
}

}  // namespace plumbline::report
