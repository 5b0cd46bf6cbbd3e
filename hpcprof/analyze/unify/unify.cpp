#include "hpcprof/analyze/unify/unify.hpp"

#include <algorithm>

#include "hpcprof/analyze/base/add_up.hpp"
#include "hpcprof/analyze/unify/context_tree.hpp"

namespace plumbline::analyze {
namespace {

// Both are sorted, and have each frame once.
void merge_frames(std::vector<FrameCost>& ours, const std::vector<FrameCost>& theirs) {
  const auto order = [](const FrameCost& cost) { return cost.frame.order(); };
  std::vector<FrameCost> both;
  both.reserve(ours.size() + theirs.size());
  std::ranges::merge(ours, theirs, std::back_inserter(both), {}, order, order);
  add_up_neighbours(both, order);
  ours = std::move(both);
}

// This worker's frames.
using SortedFrames = std::vector<std::pair<FrameKey, FrameId>>;

SortedFrames sort_frames(const Paths& paths) {
  SortedFrames sorted;
  sorted.reserve(paths.frames.size());
  for (const FrameId id : paths.frames.ids()) sorted.emplace_back(paths.frames[id], id);
  sort_by_number(sorted, [](const auto& entry) { return entry.first.order(); });
  return sorted;
}

// Those of the whole run, sorted, on every worker.
std::vector<FrameCost> collect_frames(const Paths& paths, const SortedFrames& ours, Workers& workers) {
  std::vector<FrameCost> frames;
  frames.reserve(ours.size());
  for (const auto& [frame, id] : ours) frames.push_back({frame, paths.costs[id]});
  workers.reduce_to_all(frames, merge_frames);
  return frames;
}

// Adds the paths to `tree`. Each gets its node there as its context.
void expand_paths(const Paths& paths, const SortedFrames& ours, std::span<const FrameCost> all,
                  ContextTree& tree, Unified& unified) {
  IdVector<FrameId, uint32_t> places(ours.size());  // In `all`.
  auto place = all.begin();
  for (const auto& [frame, id] : ours) {
    place = std::ranges::find(place, all.end(), frame, &FrameCost::frame);
    places[id] = place - all.begin();
  }
  const Expansions& expansions = unified.program.expansions;
  IdVector<PathId, uint32_t>& nodes = unified.context_of_path;
  nodes.resize(paths.nodes.size());
  if (!expansions.code.empty()) unified.code_of_path.assign(nodes.size(), kNoCode);
  for (const PathId path : nodes.ids(1)) {
    const auto [parent, frame] = paths.nodes[path];
    nodes[path] = tree.add_frame(nodes[parent], expansions.innermost[places[frame]], expansions);
    if (!expansions.code.empty()) unified.code_of_path[path] = expansions.code[places[frame]];
  }
}

// Returns the database's id for each node that `tree` had.
std::vector<uint32_t> agree_on_contexts(ContextTree& tree, std::vector<database::ContextLink>& contexts,
                                        Workers& workers) {
  std::vector<ContextTree::Node> all = tree.nodes();
  workers.reduce_to_all(
      all, [&](std::vector<ContextTree::Node>& ours, const std::vector<ContextTree::Node>& theirs) {
        tree.absorb(theirs);
        ours = tree.nodes();
      });

  if (all.size() > database::kMaxContexts) {
    throw Error("The run has more than the " + std::to_string(database::kMaxContexts) +
                    " contexts that a database holds.",
                "Measure a share of the processes, with `prof-run -f`.");
  }
  std::vector<uint32_t> ids = number_in_preorder(all);
  contexts.resize(all.size());
  for (size_t i = 1; i < all.size(); ++i) contexts[ids[i]] = {ids[all[i].parent], all[i].element};
  if (workers.is_root()) return ids;

  const std::vector<uint32_t> ours = tree.absorb(all);
  std::vector<uint32_t> our_ids(all.size());
  for (size_t i = 0; i < all.size(); ++i) our_ids[ours[i]] = ids[i];
  return our_ids;
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the paths are large, and are freed on return.
Unified unify(Paths paths, const Catalog& catalog, const Input& input, const Options& options,
              Workers& workers) {
  const SortedFrames our_frames = sort_frames(paths);
  const std::vector<FrameCost> frames = collect_frames(paths, our_frames, workers);

  Unified unified;
  if (const auto structures = find_structures(frames, catalog, input, options, workers); workers.is_root())
    unified.program = build_program(frames, structures, catalog, workers.threads());
  workers.broadcast(unified.program.expansions);

  ContextTree tree;
  expand_paths(paths, our_frames, frames, tree, unified);
  const std::vector<uint32_t> ids = agree_on_contexts(tree, unified.contexts, workers);
  for (uint32_t& node : unified.context_of_path) node = ids[node];
  return unified;
}

}  // namespace plumbline::analyze
