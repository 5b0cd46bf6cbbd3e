// MPI calls by site and size, and who sends how much to whom.
#include "hpcprof/query/mpi.hpp"

#include "hpcprof/viewer/data/breakdown.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostSites = 300;
constexpr size_t kMostMatrixBins = 128;

json::value describe_matrix(const Run& run, std::string& omitted) {
  const std::vector<Rank>& ranks = run.job().ranks;
  if (!run.facts().has_peers || !counted_mpi_calls(run) || run.selection().cuts_profiles() || ranks.empty())
    return nullptr;
  const Bins bins(std::max<size_t>(run.facts().ranks, ranks.back().number.value_or(0) + 1), kMostMatrixBins);
  std::vector<uint64_t> bytes(bins.size * bins.size);
  std::vector<uint64_t> messages(bytes.size());
  for_each_peer(run, [&](const MpiPeer& peer) {
    if (peer.to >= bins.count) return;  // A process that the job spawned or connected to.
    const size_t cell = bins.of(peer.from) * bins.size + bins.of(peer.to);
    bytes[cell] += peer.bytes;
    messages[cell] += peer.messages;
  });
  json::array firsts;
  for (size_t bin = 0; bin <= bins.size; ++bin) firsts.push_back(bins.first(bin));
  if (bins.are_shared()) {
    omitted +=
        "The MPI matrix adds up " + counted(bins.count, "rank") + " in " + counted(bins.size, "group") + ".";
  }
  return json::object{{"firsts", std::move(firsts)},
                      {"bytes", array_of(bytes, std::identity())},
                      {"messages", array_of(messages, std::identity())}};
}

// For a tree that lacks some of them.
json::array describe_sites(Contents& contents, std::string& omitted) {
  const CallTree& tree = contents.run.tree();
  std::vector<MpiSite> sites = mpi_sites(contents.run);
  if (sites.size() > kMostSites) {
    omitted = "The cheapest " + counted(sites.size() - kMostSites, "MPI call site") + " are left out. ";
    sites.resize(kMostSites);
  }
  return array_of(sites, [&](const MpiSite& site) {
    return json::object{
        {"call", text(site.call)},
        {"seconds", number(site.seconds)},
        {"calls", number(site.calls)},
        {"bytes", number(site.bytes)},
        {"nodes", json::array(1, contents.excerpt.node_number(site.node))},
        {"caller", contents.excerpt.construct_number(tree[tree.parent(site.node).function].construct)},
        {"line", contents.lines.number_of(site.place)}};
  });
}

json::array describe_sizes(const Contents& contents) {
  constexpr std::optional<double> MpiCosts::*kColumns[] = {&MpiCosts::calls, &MpiCosts::bytes,
                                                           &MpiCosts::seconds};
  Breakdown<std::pair<std::string, uint64_t>> breakdown(contents);
  const auto add = [&](const MpiSize& size, ProfileId profile, ContextIndex context,
                       std::optional<double> MpiCosts::*field, double amount) {
    breakdown.add({size.call, size.least_bytes}, profile, context,
                  std::ranges::find(kColumns, field) - kColumns, amount);
  };
  return array_of(mpi_sizes(contents.run, add), [&](const MpiSize& size) {
    return json::object{
        {"call", text(size.call)},
        {"least", size.least_bytes},
        {"totals", array_of(kColumns, [&](auto field) { return number((size.*field).value_or(0)); })},
        {"parts", breakdown.of({size.call, size.least_bytes})}};
  });
}

}  // namespace

json::value mpi_part(Contents& contents) {
  std::string omitted;
  json::value sites;
  if (!contents.spots.are_contexts()) sites = describe_sites(contents, omitted);
  json::value matrix = describe_matrix(contents.run, omitted);
  return json::object{{"wholeSites", std::move(sites)},
                      {"sizes", describe_sizes(contents)},
                      {"matrix", std::move(matrix)},
                      {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
