#include "hpcprof/analyze/unify/unify.hpp"

#include <algorithm>

#include "hpcprof/analyze/add_up.hpp"
#include "hpcprof/analyze/sort_by_number.hpp"
#include "hpcprof/analyze/unify/context_tree.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::analyze {
namespace {

struct SiteCost {
  Site site;
  uint64_t amount = 0;
};

// Both are sorted, and have each site once.
void merge_sites(std::vector<SiteCost>& ours, const std::vector<SiteCost>& theirs) {
  std::vector<SiteCost> both;
  both.reserve(ours.size() + theirs.size());
  std::ranges::merge(ours, theirs, std::back_inserter(both), {}, &SiteCost::site, &SiteCost::site);
  add_up_neighbours(both, &SiteCost::site);
  ours = std::move(both);
}

// This rank's sites with their numbers, sorted.
using SortedSites = std::vector<std::pair<Site, uint32_t>>;

SortedSites sort_sites(const Paths& paths) {
  SortedSites sorted(paths.sites.size());
  for (uint32_t i = 0; i < sorted.size(); ++i) sorted[i] = {paths.sites[i], i};
  sort_by_number(sorted, [](const auto& entry) {
    return static_cast<unsigned __int128>(entry.first.module) << 64 | entry.first.value;
  });
  return sorted;
}

// The whole run's, sorted, on every rank.
std::vector<SiteCost> collect_sites(const Paths& paths, const SortedSites& ours, Team& team) {
  std::vector<SiteCost> sites;
  sites.reserve(ours.size());
  for (const auto& [site, number] : ours) sites.push_back({site, paths.weights[number]});
  team.reduce(sites, merge_sites);
  team.broadcast(sites);
  return sites;
}

void note_problems(std::span<const ModuleStructure> structures, std::span<const Site> sites,
                   const Catalog& catalog, database::RunFacts& run) {
  std::map<std::string, std::string> problems;
  for (const ModuleStructure& part : structures) {
    if (!part.problem.empty())
      problems[module_name(catalog.modules.at(sites[part.sites.first].module))] = part.problem;
  }
  for (const auto& [binary, problem] : problems) {
    run.missing_binaries.push_back(binary);
    run.notes.push_back({database::Note::Kind::kBinary, problem});
  }
}

// The context of each path, in `tree`.
std::vector<uint32_t> expand_paths(const Paths& paths, const SortedSites& ours, std::span<const Site> all,
                                   const Outline& outline, ContextTree& tree) {
  std::vector<uint32_t> scopes(ours.size());
  auto place = all.begin();
  for (const auto& [site, number] : ours) {
    place = std::find(place, all.end(), site);
    scopes[number] = outline.innermost[place - all.begin()];
  }
  std::vector<uint32_t> places(paths.nodes.size());
  for (size_t path = 1; path < places.size(); ++path) {
    const auto [parent, site] = paths.nodes[path];
    places[path] = tree.add_frame(places[parent], scopes[site], outline);
  }
  return places;
}

// Returns the database's id for each node that `tree` had.
std::vector<uint32_t> agree_on_contexts(ContextTree& tree, std::vector<database::Context>& contexts,
                                        Team& team) {
  std::vector<ContextTree::Node> all = tree.nodes();
  team.reduce(all, [&](std::vector<ContextTree::Node>& ours, const std::vector<ContextTree::Node>& theirs) {
    tree.absorb(theirs);
    ours = tree.nodes();
  });
  team.broadcast(all);

  if (all.size() > database::kMaxContexts) {
    throw Error("The run has more than the " + std::to_string(database::kMaxContexts) +
                    " contexts that a database holds.",
                "Measure a share of the processes, with `prof-run -f`.");
  }
  std::vector<uint32_t> ids = number_in_preorder(all);
  contexts.resize(all.size());
  for (size_t i = 1; i < all.size(); ++i) contexts[ids[i]] = {ids[all[i].parent], all[i].scope};
  if (team.is_root()) return ids;

  const std::vector<uint32_t> ours = tree.absorb(all);
  std::vector<uint32_t> our_ids(all.size());
  for (size_t i = 0; i < all.size(); ++i) our_ids[ours[i]] = ids[i];
  return our_ids;
}

std::vector<uint32_t> look_up(const std::vector<Key>& keys, const std::map<Key, uint32_t>& indices) {
  std::vector<uint32_t> found;
  found.reserve(keys.size());
  for (const Key key : keys) found.push_back(indices.at(key));
  return found;
}

}  // namespace

Unified unify(Harvest& harvest, const Input& input, const Options& options, database::RunFacts& run,
              Team& team) {
  const Paths paths = std::move(harvest.paths);
  const SortedSites our_sites = sort_sites(paths);
  const Indices indices(harvest.catalog, run);
  std::vector<Site> sites;
  std::vector<uint64_t> weights;
  for (const auto& [site, weight] : collect_sites(paths, our_sites, team)) {
    sites.push_back(site);
    weights.push_back(weight);
  }

  Unified unified;
  if (const auto structures = find_structures(sites, harvest.catalog, input, options, team); team.is_root()) {
    note_problems(structures, sites, harvest.catalog, run);
    unified.program = build_program(sites, weights, structures, harvest.catalog);
  }
  const Outline& outline = unified.program.outline;
  team.broadcast(unified.program.outline);

  ContextTree tree;
  unified.context_of_path = expand_paths(paths, our_sites, sites, outline, tree);
  const std::vector<uint32_t> ids = agree_on_contexts(tree, unified.contexts, team);
  for (uint32_t& place : unified.context_of_path) place = ids[place];
  for (const StashKeys& keys : harvest.stashes) {
    unified.translations.push_back(
        {look_up(keys.metrics, indices.metrics), look_up(keys.regions, indices.regions)});
  }
  return unified;
}

}  // namespace plumbline::analyze
