// Settles each process's rank, from what its launcher and its MPI said.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::analyze {

struct RankAndSize {
  int32_t rank = measurement::kNoRank;
  uint32_t size = 0;  // 0 if it is not known.

  bool operator==(const RankAndSize&) const = default;
};

// What the launcher and MPI said of one process image.
struct RankClaim {
  uint64_t launch = 0;
  uint64_t host = 0;
  uint32_t pid = 0;
  uint64_t start_realtime = 0;
  RankAndSize by_launcher;
  RankAndSize by_mpi;
  uint64_t spawn = 0;  // These two are as in the header.
  uint64_t spawned = 0;
  bool may_be_reordered = false;

  // Set by number_ranks.
  RankAndSize settled;
  uint32_t first_rank = 0;  // That of rank 0 of its MPI_COMM_WORLD.
};

// Copies a process's `by_mpi` to those that have its pid, or inherited its rank from the launcher.
void share_answers(std::span<RankClaim* const> claims);

// The numbers by which the process can be matched with the others of its job.
RankAndSize place_in_job(const RankClaim& claim);

// For the processes of one run. Spawned ones come after those that were launched. Returns notes.
std::vector<std::string> number_ranks(std::span<RankClaim* const> claims);

}  // namespace plumbline::analyze
