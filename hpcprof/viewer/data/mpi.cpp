// MPI calls by site and size, and who sends how much to whom.
#include "hpcprof/query/mpi.hpp"

#include "hpcprof/query/names.hpp"
#include "hpcprof/viewer/data/parts.hpp"
#include "libcommon/support/short_name.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report::viewer {
namespace {

constexpr size_t kMostSites = 300;
constexpr size_t kMostMatrixBins = 128;

json::object describe_mpi_costs(const std::string& call, const MpiCosts& costs) {
  return {{"call", text(call)},
          {"seconds", number(costs.seconds)},
          {"calls", number(costs.calls)},
          {"bytes", number(costs.bytes)}};
}

json::value describe_matrix(const Run& run, std::string& omitted) {
  if (!run.facts().has_peers || !counted_mpi_calls(run)) return nullptr;
  const std::vector<Rank>& ranks = run.job().ranks;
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

}  // namespace

json::value mpi_part(const Excerpt& excerpt) {
  const Run& run = excerpt.run;

  std::vector<MpiSite> sites = mpi_sites(run);
  std::string omitted;
  if (sites.size() > kMostSites) {
    omitted = "The cheapest " + counted(sites.size() - kMostSites, "MPI call site") + " are left out. ";
    sites.resize(kMostSites);
  }
  const auto describe_site = [&](const MpiSite& site) {
    json::object row = describe_mpi_costs(site.call, site);
    row["node"] = excerpt.node_number(site.node);
    row["caller"] = text(short_name(site.caller));
    row["place"] = text(place_text(site.place));
    return row;
  };
  const auto describe_size = [](const MpiSize& size) {
    json::object row = describe_mpi_costs(size.call, size);
    row["least"] = size.least_bytes;
    return row;
  };
  json::value matrix = describe_matrix(run, omitted);
  return json::object{{"sites", array_of(sites, describe_site)},
                      {"sizes", array_of(mpi_sizes(run), describe_size)},
                      {"matrix", std::move(matrix)},
                      {"omitted", omitted}};
}

}  // namespace plumbline::report::viewer
