#include "hpcprof/query/open_waits.hpp"

#include <map>
#include <set>

#include "libcommon/support/sorting.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using database::AwaitedRecord;
using database::MembershipRecord;

// Each key has at most one edge.
template <class Key>
std::vector<Key> find_cycle(const std::map<Key, Key>& next) {
  std::map<Key, Key> reached_from;
  for (const auto& [start, unused] : next) {
    Key at = start;
    while (next.contains(at) && reached_from.try_emplace(at, start).second) at = next.at(at);
    if (!next.contains(at) || reached_from.at(at) != start) continue;
    std::vector<Key> cycle = {at};
    while (next.at(cycle.back()) != at) cycle.push_back(next.at(cycle.back()));
    return cycle;
  }
  return {};
}

std::string name_of_communicator(const AwaitedRecord& record) {
  return record.is_world ? "MPI_COMM_WORLD" : "communicator " + std::to_string(record.communicator % 100'000);
}

// A member that has entered as many collectives, but waits in another kind, has entered another.
void find_absentees(const Run& run, std::vector<OpenWait>& waits,
                    const std::vector<uint64_t>& communicators) {
  std::map<uint64_t, std::map<int64_t, uint64_t>> entered;  // By communicator and rank.
  const database::Rows<MembershipRecord> memberships(run.facts());
  for (const ProfileId id : run.job().selected) {
    const Profile& profile = run.job().profiles[id];
    if (!profile.is_main || !profile.rank_id) continue;
    for (const auto [communicator, collectives] : memberships[id])
      entered[communicator][*profile.rank] = collectives;
  }
  std::multimap<std::pair<uint64_t, uint64_t>, size_t> by_collective;
  for (size_t i = 0; i < waits.size(); ++i)
    by_collective.insert({{communicators[i], waits[i].collective}, i});
  for (size_t i = 0; i < waits.size(); ++i) {
    OpenWait& wait = waits[i];
    if (wait.collective == 0) continue;
    for (const auto& [rank, count] : entered[communicators[i]]) {
      if (count < wait.collective) wait.peers.push_back(rank);
    }
    const auto is_wait = [](const OpenWait& each) { return each.call.starts_with("MPI_Wait"); };
    for (auto [other, end] = by_collective.equal_range({communicators[i], wait.collective}); other != end;
         ++other) {
      if (other->second != i && !is_wait(wait) && !is_wait(waits[other->second]))
        std::ranges::copy(waits[other->second].ranks, std::back_inserter(wait.peers));
    }
    std::ranges::sort(wait.peers);
  }
}

void find_cause(OpenWaits& waits, const std::set<int64_t>& in_waits) {
  std::set<int64_t> awaited;
  std::map<int64_t, int64_t> certain, possible;
  for (const OpenWait& wait : waits.list) {
    for (const int64_t peer : wait.peers) {
      if (!in_waits.contains(peer)) awaited.insert(peer);
    }
    for (const int64_t rank : wait.peers.empty() ? std::span<const int64_t>() : wait.ranks) {
      possible.try_emplace(rank, wait.peers.front());
      if (wait.is_certain) possible[rank] = certain.try_emplace(rank, wait.peers.front()).first->second;
    }
  }
  waits.awaited.assign(awaited.begin(), awaited.end());
  waits.cycle = find_cycle(certain);
  waits.is_cycle_certain = !waits.cycle.empty();
  if (waits.cycle.empty() && awaited.empty()) waits.cycle = find_cycle(possible);
}

}  // namespace

std::string OpenWait::text() const {
  const std::string start = capitalised(ranks_text(ranks)) +
                            (is_certain ? ranks.size() > 1 ? " wait" : " waits" : " may wait") + " in " +
                            call;
  if (collective != 0) {
    return start + ", collective " + std::to_string(collective) + " of " + communicator +
           (peers.empty()
                ? ", which every known member has entered."
                : ", which " + ranks_text(peers) + (peers.size() > 1 ? " have" : " has") + " not entered.");
  }
  const std::string peer = peers.empty() ? "any rank" : ranks_text(peers);
  return start + (is_send ? " for " + peer + " to take a message" : " for a message from " + peer) +
         (tag ? ", with tag " + std::to_string(*tag) : ", with any tag") + ", on " + communicator + ".";
}

OpenWaits find_open_waits(const Run& run, std::span<const StackGroup> groups) {
  const database::Rows<AwaitedRecord> rows(run.facts());
  OpenWaits waits;
  std::vector<uint64_t> communicators;  // Of each wait.
  std::map<std::tuple<std::string_view, uint64_t, uint64_t, int32_t, int32_t, bool, bool>, size_t> known;
  std::set<int64_t> in_waits;
  for (const StackGroup& group : groups) {
    for (const LastPlace& thread : group.threads) {
      const std::optional<uint32_t> rank = run.job().profiles[thread.profile].rank;
      if (thread.state != LastPlace::State::kInMpi || !rank || group.frames.empty()) continue;
      const std::string_view call = group.frames.front().name;
      const std::vector<AwaitedRecord> row = rows[thread.profile];
      for (const AwaitedRecord& record : row) {
        const auto [entry, is_new] =
            known.try_emplace({call, record.communicator, record.collective, record.peer, record.tag,
                               record.is_send, row.size() == 1},
                              waits.list.size());
        if (is_new) {
          waits.list.push_back({.call = std::string(call),
                                .tag = record.tag < 0 ? std::nullopt : std::optional<int64_t>(record.tag),
                                .communicator = name_of_communicator(record),
                                .collective = record.collective,
                                .is_send = record.is_send != 0,
                                .is_certain = row.size() == 1});
          if (record.peer >= 0) waits.list.back().peers = {record.peer};
          communicators.push_back(record.communicator);
        }
        waits.list[entry->second].ranks.push_back(*rank);
        in_waits.insert(*rank);
      }
    }
  }
  if (waits.list.empty()) return waits;
  for (OpenWait& wait : waits.list) sort_uniquely(wait.ranks);
  find_absentees(run, waits.list, communicators);
  std::ranges::stable_sort(waits.list, {}, [](const OpenWait& wait) {
    return std::pair(-std::ssize(wait.ranks), wait.ranks.front());
  });
  find_cause(waits, in_waits);
  return waits;
}

std::vector<std::pair<const StackGroup*, const LastPlace*>> find_mutex_cycle(
    const Run& run, std::span<const StackGroup> groups) {
  using Thread = std::pair<uint32_t, uint32_t>;  // Its process and tid.
  std::map<Thread, Thread> holders;
  std::map<Thread, std::pair<const StackGroup*, const LastPlace*>> places;
  for (const StackGroup& group : groups) {
    for (const LastPlace& place : group.threads) {
      if (place.holder == 0 || !place.stuck_seconds) continue;
      const Profile& profile = run.job().profiles[place.profile];
      holders[{profile.process, profile.tid}] = {profile.process, place.holder};
      places[{profile.process, profile.tid}] = {&group, &place};
    }
  }
  std::vector<std::pair<const StackGroup*, const LastPlace*>> cycle;
  for (const Thread& thread : find_cycle(holders)) cycle.push_back(places.at(thread));
  return cycle;
}

}  // namespace plumbline::report
