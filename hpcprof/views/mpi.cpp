#include "hpcprof/query/mpi.hpp"

#include <algorithm>
#include <cmath>

#include "hpcprof/views/parts.hpp"

namespace plumbline::report {
namespace {

template <class Item>
void add_mpi_costs(TableBuilder<Item>& table) {
  const auto whole = [](std::optional<double> value) {
    return value ? to_cell(std::llround(*value)) : Cell();
  };
  table.column("seconds", "Time", Style::kSeconds, &Item::seconds)
      .column("calls", "Calls", Style::kCount, [&](const Item& item) { return whole(item.calls); })
      .column("bytes", "Sent", Style::kBytes, [&](const Item& item) { return whole(item.bytes); });
}

Table site_table(const Run& run, const std::vector<MpiSite>& sites) {
  TableBuilder table("rows", "MPI calls by site, summed over " + counted(run.job().ranks.size(), "rank"),
                     sites);
  add_mpi_costs(table);
  return table.column("name", "Call", Style::kName, &MpiSite::call)
      .column("caller", "From", Style::kName, &MpiSite::caller)
      .place(&MpiSite::place)
      .shown("Where", Style::kFaint, [](const MpiSite& site) { return place_text(site.place); })
      .take();
}

Table size_table(const std::vector<MpiSize>& sizes) {
  TableBuilder table("sizes", "Message sizes", sizes);
  add_mpi_costs(table);
  return table.column("name", "Call", Style::kText, &MpiSize::call)
      .column("least_bytes", "At least", Style::kBytes, &MpiSize::least_bytes)
      .data("most_bytes", &MpiSize::most_bytes)
      .shown("Below", Style::kBytes, [](const MpiSize& size) { return 2.0 * size.least_bytes; })
      .take();
}

Table peer_table(const std::vector<MpiPeer>& peers) {
  return TableBuilder("peers", "Who sends to whom", peers)
      .column("from", "From rank", Style::kCount, &MpiPeer::from)
      .column("to", "To rank", Style::kCount, &MpiPeer::to)
      .column("messages", "Messages", Style::kCount, &MpiPeer::messages)
      .column("bytes", "Sent", Style::kBytes, &MpiPeer::bytes)
      .take();
}

}  // namespace

Document mpi_view(const Request& request) {
  const Run& run = request.run;
  std::vector<MpiSite> sites = mpi_sites(run);
  std::vector<MpiSize> sizes = mpi_sizes(run);
  std::vector<MpiPeer> peers = mpi_peers(run);
  if (sizes.size() > request.rows) std::ranges::stable_sort(sizes, std::greater(), &MpiSize::bytes);
  std::ranges::stable_sort(peers, std::greater(), &MpiPeer::bytes);
  const bool are_whole[] = {keep_top(sites, request), keep_top(sizes, request), keep_top(peers, request)};

  Document document;
  document.set("counted", counted_mpi_calls(run));
  document.add(site_table(run, sites));
  document.add(size_table(sizes));
  document.add(peer_table(peers));
  if (const std::string notice = uncounted_mpi_notice(run); !notice.empty()) {
    document.remark(notice);
  } else if (sites.empty()) {
    document.remark("The run shows no time in MPI.");
  } else if (run.selection().cuts_profiles()) {
    document.remark("Who sends to whom is known only of whole threads, and so is left out.");
  } else if (!counted_mpi_calls(run)) {
    document.remark(
        "These times come from samples. Measure with -e MPI for exact calls, bytes, sizes and peers.");
  }
  note_whether_whole(document, are_whole[0] && are_whole[1] && are_whole[2]);
  return document;
}

}  // namespace plumbline::report
