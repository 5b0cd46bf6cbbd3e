#include "hpcprof/query/stacks.hpp"

#include <chrono>
#include <map>

#include "hpcprof/query/names.hpp"
#include "hpcprof/query/timeline.hpp"
#include "libcommon/support/sorting.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using database::PlaceRecord;
using database::ProcessRecord;
using Ending = ProcessRecord::Ending;
using State = LastPlace::State;

class PlaceFinder {
 public:
  explicit PlaceFinder(const Run& run) : run_(run), tree_(run.tree()), records_(run.facts()) {
    if (Timeline::exists(run)) timeline_.emplace(run);
  }

  // None for a thread that is left out.
  std::optional<LastPlace> find(ProfileId id) const {
    const std::vector<PlaceRecord> row = records_[id];
    const std::optional<LastPlace> place = row.empty() ? std::nullopt : interpret(id, row.front());
    if (!place || place->state != State::kInMpi || row.size() < 2) return place;
    // A rank that yields its core has few samples, and may then be seen asleep in the call that they are in.
    const std::optional<LastPlace> sampled = interpret(id, row.back());
    const bool tells_more = sampled && sampled->stuck_seconds > place->stuck_seconds &&
                            stack_at(run_, sampled->context) == stack_at(run_, place->context);
    return tells_more ? sampled : place;
  }

 private:
  std::optional<LastPlace> interpret(ProfileId id, const PlaceRecord& record) const {
    const database::Facts& facts = run_.facts();
    const Profile& profile = run_.job().profiles[id];
    const ProcessRecord& process = facts.processes[profile.process];
    if (profile.role == ProfileRole::kOfMpi || process.ending == Ending::kExec) return std::nullopt;
    LastPlace place{id, is_unfinished(process) ? State::kUnknown : State::kEnded};
    const std::optional<ContextIndex> context = run_.contexts().find(record.context);
    if (!context || *context == database::kRootContext) return place;
    const Activity activity = tree_[tree_.node_of(*context)].activity;
    if (activity == Activity::kBackground && !profile.is_main) return std::nullopt;

    place.context = without_insides(*context);
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    place.age = std::max(
        database::seconds_between(record.time, may_be_running(process) ? now.count() : facts.end_time), 0.0);
    if (place.state == State::kEnded) return place;
    place.holder = record.holder;
    place.longest_stay = record.longest_stay / 1e9;
    // MPI_Finalize polls in several places and takes few samples, but it is known when it was called.
    if (const uint64_t called = facts.usage[profile.process].mpi_end_time;
        activity == Activity::kMpi && profile.is_main && called != 0 && called < record.time) {
      place.state = State::kInMpi;
      place.stuck_seconds = place.seconds = database::seconds_between(called, record.time);
      return place;
    }
    const double still = record.still_for / 1e9;
    if (record.kind == PlaceRecord::Kind::kAsleep) {
      // A signal may have woken it once, long ago.
      const bool polls = record.still_for < record.asleep_for / 2;
      place.state = activity == Activity::kMpi ? State::kInMpi : polls ? State::kPolling : State::kAsleep;
      place.seconds = record.asleep_for / 1e9;
      if (!polls) place.stuck_seconds = still;
      return place;
    }
    place.state = activity == Activity::kMpi ? State::kInMpi : State::kRunning;
    if (record.kind == PlaceRecord::Kind::kSampledWithMpi) place.seconds_without_mpi = still;
    find_stay(place, record.time);
    if (place.state == State::kInMpi && place.seconds_without_mpi) {
      // A loop around a test is within MPI for most of its samples, but not for all.
      const bool tests = tree_.construct(tree_.node_of(place.context)).role == ContextRole::kMpiTest;
      place.stuck_seconds = place.seconds =
          tests ? still : std::min(still, std::max(place.seconds, stay_bound(place, record.time)));
    }
    return place;
  }

  ContextIndex without_insides(ContextIndex innermost) const {
    const Contexts& contexts = run_.contexts();
    ContextIndex outermost = innermost;
    for (ContextIndex at = innermost; at != database::kRootContext; at = contexts[at].parent) {
      const Activity activity = tree_[tree_.node_of(at)].activity;
      if (activity == Activity::kWork || activity == Activity::kBackground) break;
      outermost = at;
    }
    return outermost;
  }

  // The innermost of the user's loops around a node; or else the user's function, or the node's own.
  NodeId site_of(NodeId node) const {
    NodeId function = kRoot;
    for (NodeId at = node; at != kRoot; at = tree_[at].parent) {
      if (!tree_[at].is_users) continue;
      if (tree_.construct(at).is_loop()) return at;
      if (function == kRoot) function = at;
    }
    return function != kRoot ? function : tree_[node].function;
  }

  // Calls `stays(node)` with the thread's samples from the last back, and returns the time of the earliest of
  // those for which that held, and of the one before it.
  template <class Stays>
  std::pair<uint64_t, uint64_t> go_back(ProfileId profile, uint64_t seen, Stays stays) const {
    const std::optional<uint32_t> track = timeline_ ? timeline_->track_of(profile) : std::nullopt;
    uint64_t since = seen;
    for (uint64_t index = track ? timeline_->tracks()[*track].points.count : 0; index-- > 0;) {
      const Timeline::Sample sample = timeline_->sample(*track, index);
      if (sample.node == kRoot || sample.node >= tree_.end()) continue;
      if (!stays(sample.node)) return {since, sample.time};
      since = std::min(since, sample.time);
    }
    return {since, 0};
  }

  // A thread stays in a call of MPI or OpenMP, or in loops that all lie within each other.
  void find_stay(LastPlace& place, uint64_t seen) const {
    const NodeId last = tree_.node_of(place.context);
    const bool is_in_call =
        tree_[last].activity == Activity::kMpi || tree_[last].activity == Activity::kOpenMpWait;
    NodeId outer = site_of(last), inner = outer;
    const auto stays = [&](NodeId node) {
      if (is_in_call) return tree_.contains(last, node);
      const NodeId site = site_of(node);
      if (site == inner) return true;
      if (!tree_.construct(site).is_loop() || !tree_.construct(inner).is_loop()) return false;
      if (tree_.contains(inner, site)) inner = site;
      if (tree_.contains(site, outer)) outer = site;
      return tree_.contains(site, inner);
    };
    place.seconds = database::seconds_between(go_back(place.profile, seen, stays).first, seen);
    if (!is_in_call && tree_.construct(outer).is_loop()) place.loop = outer;
  }

  // The longest that it can have been in its call, since a long run keeps few samples.
  double stay_bound(const LastPlace& place, uint64_t seen) const {
    const NodeId call = tree_.node_of(place.context);
    const uint64_t before =
        go_back(place.profile, seen, [&](NodeId node) { return tree_.contains(call, node); }).second;
    return database::seconds_between(before, seen);
  }

  const Run& run_;
  const CallTree& tree_;
  const database::Rows<PlaceRecord> records_;
  std::optional<Timeline> timeline_;
};

}  // namespace

bool may_be_running(const ProcessRecord& process) {
  return process.ending == Ending::kRunning || process.ending == Ending::kUnknown;
}

bool is_unfinished(const ProcessRecord& process) {
  return process.ending != Ending::kExited && process.ending != Ending::kExec;
}

double StackGroup::seconds() const { return std::ranges::min(threads, {}, &LastPlace::seconds).seconds; }
double StackGroup::age() const { return std::ranges::max(threads, {}, &LastPlace::age).age; }

std::string_view StackGroup::state_name() const {
  constexpr std::string_view kNames[] = {"running", "in MPI", "asleep", "polling", "ended", "unknown"};
  return kNames[index_of(first().state)];
}

std::string StackGroup::who(const Run& run) const {
  const bool are_all_main = std::ranges::all_of(
      threads, [&](const LastPlace& each) { return run.job().profiles[each.profile].is_main; });
  if (are_all_main && !ranks.empty()) return ranks_text(ranks);
  if (threads.size() == 1) return run.profile_name(first().profile);
  return counted(threads.size(), "thread") + (ranks.empty() ? "" : " of " + ranks_text(ranks));
}

std::string StackGroup::where() const {
  if (frames.empty()) return "an unknown place";
  const auto with_place = [](const StackFrame& frame) {
    return brief_name(frame.name) + (frame.place.line != 0 ? " at " + place_text(frame.place) : "");
  };
  auto users = std::ranges::find_if(frames, &StackFrame::is_users);
  if (users == frames.begin() || frames.size() == 1) return with_place(frames.front());
  if (users == frames.end()) users = frames.begin() + 1;
  return brief_name(users[-1].name) + ", called from " + with_place(*users);
}

std::vector<StackGroup> group_stacks(const Run& run) {
  std::vector<StackGroup> groups;
  if (!run.facts().is_timed) return groups;
  const PlaceFinder finder(run);
  const Job& job = run.job();
  std::map<std::pair<ContextIndex, bool>, size_t> by_context;
  std::map<std::pair<std::vector<StackFrame>, bool>, size_t> by_stack;
  for (const ProfileId id : job.selected) {
    const std::optional<LastPlace> place = finder.find(id);
    if (!place) continue;
    const bool has_ended = place->state == State::kEnded;
    const auto [known, is_new] = by_context.try_emplace({place->context, has_ended});
    if (is_new) {
      std::vector<StackFrame> frames = stack_at(run, place->context);
      known->second = by_stack.try_emplace({frames, has_ended}, groups.size()).first->second;
      if (known->second == groups.size()) groups.push_back({std::move(frames)});
    }
    StackGroup& group = groups[known->second];
    group.threads.push_back(*place);
    if (const std::optional<uint32_t> rank = job.profiles[id].rank) group.ranks.push_back(*rank);
  }
  for (StackGroup& group : groups) sort_uniquely(group.ranks);
  std::ranges::stable_sort(groups, {}, [&](const StackGroup& group) {
    const LastPlace& first = group.first();
    return std::tuple(first.state == State::kUnknown, group.ranks.size(), first.holder == 0,
                      !job.profiles[first.profile].is_main && first.state != State::kRunning,
                      group.threads.size(), first.state == State::kInMpi, first.state);
  });
  return groups;
}

}  // namespace plumbline::report
