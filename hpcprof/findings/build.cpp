// Costly code that could be built or linked better.
#include "hpcprof/findings/search.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "hpcprof/query/vectors.hpp"
#include "libcommon/support/user_text.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

// The user time of the nodes that something holds of.
struct Share {
  Cause most;  // The function that has most of it.
  NodeId costliest = kRoot;
  double wall = 0;
  std::string percent;
};

template <class Predicate>
Share measure(const Search& search, Predicate holds) {
  ByNode<double> seconds;
  double sum = 0;
  for (const NodeId node : search.tree.ids(1)) {
    const double own = search.user_costs.exclusive[node];
    if (own <= 0 || !search.tree[node].is_programs || !holds(node)) continue;
    seconds.resize(search.tree.size());
    sum += seconds[node] = own;
  }
  if (sum < search.least_seconds) return {};
  Share share{search.main_cause(seconds), NodeId(std::ranges::max_element(seconds) - seconds.begin())};
  // It is taken to be spread over the threads as the costliest part is.
  const double of_part = search.costs.inclusive[share.costliest];
  share.wall =
      sum / of_part * search.job.wall_over_ranks(search.run.by_profile(search.clock, share.costliest)).mean;
  share.percent = percent_text(sum / search.costs.total());
  return share;
}

std::string module_name(const Search& search, NodeId node) {
  return std::string(base_name(search.tree.construct(node).module));
}

void find_unoptimised(Search& search) {
  const Share share = measure(search, [&](NodeId node) {
    const Build build = search.builds.of(node);
    return build.is_unoptimised && build.is_users_to_change;
  });
  if (share.wall < search.least_seconds) return;
  const structure::Compiler& compiler = *search.builds.of(share.costliest).compiler;
  search.add(Finding::Kind::kBuild, {share.most.node, share.wall},
             "Code that was built without optimisation takes " + share.percent +
                 " of the time, most of all " + search.name_of(share.most.node) + ". It is from " +
                 compiler.name + (compiler.flags.empty() ? "" : ", with " + compiler.flags) + ".",
             "Build it with -O2 or -O3. With CMake, set CMAKE_BUILD_TYPE=RelWithDebInfo.");
}

void find_narrow_vectors(Search& search) {
  constexpr uint32_t kNarrow = 128;
  // Beyond this, with what MPI and the libraries take, the data no longer fit a core's caches.
  constexpr uint64_t kCached = 24 << 20;
  uint32_t bits = UINT32_MAX;
  uint64_t peak = 0;
  for (const uint32_t process : search.job.processes()) {
    bits = std::min(bits, search.run.facts().usage[process].vector_bits);
    peak = std::max(peak, search.run.facts().processes[process].peak_resident_bytes);
  }
  if (bits <= kNarrow || bits == UINT32_MAX) return;
  const CallTree& tree = search.tree;
  const VectorMixes mixes = vector_mixes(search.run, search.clock);
  const Share share = measure(search, [&](NodeId node) {
    const Build build = search.builds.of(node);
    while (tree[node].inlined) node = tree[node].parent;
    const std::optional<VectorMix>& mix = mixes[tree[node].construct];
    return tree.construct(node).is_loop() && mix && mix->packed128 >= 0.5 && build.is_users_to_change &&
           !(build.compiler && build.compiler->has_target);
  });
  // Twice the width saves half at best, and compilers seldom choose more.
  if (share.wall / 2 < search.least_seconds) return;
  Finding& finding =
      search.add(Finding::Kind::kBuild, {share.most.node, share.wall / 2},
                 "Loops with " + std::to_string(kNarrow) + "-bit vectors take " + share.percent +
                     " of the time, most of all in " + search.name_of(share.most.node) +
                     ". The processor has " + std::to_string(bits) + " bits.",
                 "Build for it, with -march=native.");
  if (peak <= kCached) return;
  finding.observation += " -march=native would use them. But with " + bytes_text(peak) +
                         " of data the loops may wait for memory, and then that gains nothing.";
  finding.advice.clear();
  finding.standing = Finding::Standing::kLead;
}

// A tuned BLAS does its work in kernels below the routine. The reference one has plain loops within it.
void find_reference_blas(Search& search) {
  const CallTree& tree = search.tree;
  const Share share = measure(search, [&](NodeId node) {
    return tree.construct(node).is_loop() && tree.function(node).role == ContextRole::kBlas;
  });
  if (share.wall < search.least_seconds) return;
  const NodeId routine = tree[share.costliest].function;
  Finding& finding = search.add(Finding::Kind::kBuild, {routine, share.wall},
                                "The plain loops of a reference BLAS take " + share.percent +
                                    " of the time, most of all in " + search.name_of(routine) + ", from " +
                                    module_name(search, routine) + ".",
                                "Link a tuned BLAS in its place, such as OpenBLAS, BLIS or MKL.");
  if (const Place line = search.users_line(routine, search.clock); finding.place.line == 0)
    finding.place = line;
}

// A library that names its entry points tells enough.
void find_stripped(Search& search) {
  const CallTree& tree = search.tree;
  ByNode<bool> is_under_name(tree.size());
  for (const NodeId node : tree.ids(1)) {
    const Construct &own = tree.function(node), &above = tree.function(tree[node].parent);
    is_under_name[node] =
        own.role != ContextRole::kUnnamed || (own.module == above.module && is_under_name[tree[node].parent]);
  }
  const Share share = measure(search, [&](NodeId node) {
    return !is_under_name[node] && tree.construct(node).module_role != ModuleRole::kInterpreter;
  });
  const std::string module(tree.construct(share.costliest).module);
  if (share.wall < 4 * search.least_seconds || is_among(module, search.run.facts().missing_binaries)) return;
  const bool is_users = search.builds.of(share.costliest).is_users_to_change;
  search
      .add(Finding::Kind::kBuild, {share.costliest, share.wall},
           "Code without symbols takes " + share.percent + " of the time, since " +
               module_name(search, share.costliest) + " is stripped.",
           is_users ? "To have its names, link it with -g and without -s. Or give prof-analyze the folder of "
                      "its debug file, with -I."
                    : "To have its names, install its package of debug symbols or set DEBUGINFOD_URLS, and "
                      "analyse again.")
      .standing = Finding::Standing::kConsequence;
}

}  // namespace

void find_build_faults(Search& search) {
  if (!search.run.facts().has_structure) return;
  find_unoptimised(search);
  find_narrow_vectors(search);
  find_reference_blas(search);
  find_stripped(search);
}

}  // namespace plumbline::report
