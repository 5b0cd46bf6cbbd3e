#include "hpcprof/analyze/select/ranks.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "libcommon/support/wording.hpp"

namespace plumbline::analyze {
namespace {

using Claims = std::span<RankClaim* const>;
using Notes = std::vector<std::string>;

bool has_answer(const RankClaim* claim) { return claim->by_mpi.size != 0; }

// A process that MPI gave no rank takes that of the others with the same key, if they all agree.
void share_by(Claims claims, auto key_of) {
  std::map<decltype(key_of(*claims[0])), const RankClaim*> answers;
  for (const RankClaim* claim : claims) {
    if (!has_answer(claim)) continue;
    const RankClaim*& known = answers.try_emplace(key_of(*claim), claim).first->second;
    if (known && known->by_mpi != claim->by_mpi) known = nullptr;
  }
  for (RankClaim* claim : claims) {
    const auto answer = answers.find(key_of(*claim));
    if (has_answer(claim) || claim->by_launcher.rank < 0 || answer == answers.end() || !answer->second)
      continue;
    claim->by_mpi = answer->second->by_mpi;
    claim->spawn = answer->second->spawn;
  }
}

// For one MPI_COMM_WORLD: that of the launch, or of a spawn. Returns its size.
uint32_t number_world(Claims claims, bool has_other_worlds, Notes& notes) {
  std::set<int32_t> tasks;
  uint32_t world_size = 0;
  for (const RankClaim* claim : claims) {
    if (claim->by_launcher.rank >= 0) tasks.insert(claim->by_launcher.rank);
    world_size = std::max(world_size, claim->by_mpi.size);
  }
  const bool are_singletons = world_size == 1 && tasks.size() > 1;
  if (are_singletons) {
    notes.emplace_back(
        "Each process was an MPI job of its own, with one rank, so ranks here are the launcher's task "
        "numbers. The launcher may not be that of the program's MPI.");
  }
  // A program that was started by itself needs no rank.
  const bool follows_mpi = world_size > 1 || (!are_singletons && (has_other_worlds || !tasks.empty()));
  const auto is_told = [&](const RankClaim* claim) {
    return follows_mpi && claim->by_mpi.size == world_size;
  };

  std::set<int32_t> renumbered;
  for (const RankClaim* claim : claims) {
    if (has_answer(claim) && is_told(claim) && claim->by_mpi.rank != claim->by_launcher.rank)
      renumbered.insert(claim->by_mpi.rank);
  }
  uint32_t size = 0;
  for (RankClaim* claim : claims) {
    claim->settled = claim->by_launcher;
    if (has_answer(claim) && is_told(claim)) {
      claim->settled = claim->by_mpi;
    } else if (renumbered.contains(claim->settled.rank)) {
      claim->settled = {};
    }
    size = std::max({size, claim->settled.size, static_cast<uint32_t>(claim->settled.rank + 1)});
  }
  if (world_size == 0 && std::ranges::any_of(claims, &RankClaim::may_be_reordered)) {
    notes.emplace_back(
        "MPICH_RANK_REORDER_METHOD was set, and MPI could not be asked for its ranks. Ranks here are the "
        "launcher's task numbers, which may not be MPI's.");
  }
  return size;
}

void note_spawned(uint32_t first, uint32_t found, uint64_t spawned, Notes& notes) {
  if (found > 0) {
    std::vector<int64_t> ranks(found);
    std::iota(ranks.begin(), ranks.end(), first);
    notes.push_back(
        "MPI_Comm_spawn started " + ranks_text(ranks) +
        ": spawned workers are numbered after the other ranks, in order of their start. Messages "
        "between two MPI_COMM_WORLDs count as calls and bytes, but are not traced, nor shown by peer.");
  }
  if (spawned > found) {
    notes.push_back(
        "MPI_Comm_spawn started " + counted(spawned - found, "worker") +
        " that could not be measured. Spawn a dynamically linked program by its full path, on nodes "
        "that see the measurement folder.");
  }
}

}  // namespace

void share_answers(Claims claims) {
  share_by(claims, [](const RankClaim& claim) { return std::tuple(claim.launch, claim.host, claim.pid); });
  share_by(claims, [](const RankClaim& claim) {
    return std::tuple(claim.launch, claim.spawn, claim.by_launcher.rank);
  });
}

// The launcher's numbers are preferred, since a rank that dies before MPI has started has no others.
RankAndSize place_in_job(const RankClaim& claim) {
  return claim.by_mpi.size > 1 && claim.by_mpi.size != claim.by_launcher.size ? claim.by_mpi
                                                                              : claim.by_launcher;
}

Notes number_ranks(Claims claims) {
  std::vector<RankClaim*> by_start(claims.begin(), claims.end());
  std::ranges::stable_sort(by_start, {}, &RankClaim::start_realtime);
  std::map<uint64_t, size_t> index_of_spawn{{0, 0}};
  std::vector<std::vector<RankClaim*>> worlds(1);
  uint64_t spawned = 0;
  for (RankClaim* claim : by_start) {
    const auto [entry, is_new] = index_of_spawn.try_emplace(claim->spawn, worlds.size());
    (is_new ? worlds.emplace_back() : worlds[entry->second]).push_back(claim);
    spawned += claim->spawned;
  }

  Notes notes;
  const uint32_t launched = number_world(worlds[0], worlds.size() > 1, notes);
  uint32_t ranks = launched;
  for (const std::vector<RankClaim*>& world : std::span(worlds).subspan(1)) {
    Notes repeated;
    const uint32_t size = number_world(world, true, repeated);
    for (RankClaim* claim : world) {
      claim->first_rank = ranks;
      if (claim->settled.rank >= 0)
        claim->settled = {static_cast<int32_t>(ranks + claim->settled.rank), ranks + size};
    }
    ranks += size;
  }
  note_spawned(launched, ranks - launched, spawned, notes);
  return notes;
}

}  // namespace plumbline::analyze
