// MPI calls by call site, by message size and by peer.
#pragma once

#include <functional>

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// Calls and bytes are known only with -e MPI. Without it, the seconds come from samples.
struct MpiCosts {
  std::optional<double> calls;
  std::optional<double> seconds;
  std::optional<double> bytes;
};

struct MpiSite : MpiCosts {
  std::string call;
  std::string_view caller;
  NodeId node = kRoot;  // Of the call, on one of the paths that lead to this site.
  Place place;
};

struct MpiSize : MpiCosts {
  std::string call;
  uint64_t least_bytes = 0;  // Sent by one call.
  uint64_t most_bytes = 0;
};

struct MpiPeer {
  uint32_t from = 0;
  uint64_t to = 0;
  uint64_t messages = 0;
  uint64_t bytes = 0;
};

bool counted_mpi_calls(const Run& run);

// Its name in a report: "MPI_Send" for any binding of that call.
std::string call_name(const Construct& function);

// A pair of ranks may come several times. A list of all pairs, as from mpi_peers, can outgrow memory.
void for_each_peer(const Run& run, const std::function<void(const MpiPeer&)>& visit);

std::vector<MpiSite> mpi_sites(const Run& run);  // By falling time.
std::vector<MpiPeer> mpi_peers(const Run& run);  // By sender and receiver.

// By call and size. Calls that send nothing are left out. `visit` gets the parts that they are the sums of.
using MpiSizeVisitor = std::function<void(const MpiSize&, ProfileId, ContextIndex,
                                          std::optional<double> MpiCosts::*, double amount)>;
std::vector<MpiSize> mpi_sizes(const Run& run, const MpiSizeVisitor& visit = {});

}  // namespace plumbline::report
