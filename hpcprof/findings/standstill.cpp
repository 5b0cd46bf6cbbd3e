// Whether a job that was killed, or still runs, had stopped making progress.
#include "hpcprof/findings/findings.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/names.hpp"
#include "hpcprof/query/open_waits.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using State = LastPlace::State;

constexpr double kLeastSeconds = 2;
// A stay must be this many times as long as any that the thread came out of.
constexpr double kUnusual = 3;
constexpr size_t kMostSentences = 4;

// What all threads have in common, of those that have not ended.
struct Stillness {
  void add(const LastPlace& thread, bool is_main) {
    if (thread.state == State::kEnded) return;
    // A thread that polls or was never seen may be a timer's.
    const bool is_minor = !is_main && (thread.state == State::kPolling || thread.state == State::kUnknown);
    are_all_stuck &= thread.stuck_seconds.has_value();
    if (is_minor) return;
    seconds = std::min(seconds, thread.stuck_seconds.value_or(
                                    std::min(thread.seconds, thread.seconds_without_mpi.value_or(INFINITY))));
    longest_stay = std::max(longest_stay, thread.longest_stay);
    waits_in_mpi |= thread.state == State::kInMpi && thread.stuck_seconds;
    youngest = std::min(youngest, thread.age);
    oldest = std::max(oldest, thread.age);
    if (!thread.stuck_seconds && thread.loop != kRoot) in_loop = &thread;
  }

  // A thread that has not been seen for a while may have gone on.
  bool is_long() const {
    return std::isfinite(seconds) && seconds >= std::max(kLeastSeconds, kUnusual * longest_stay) &&
           oldest - youngest < std::max(seconds, 5.0);
  }

  double seconds = INFINITY;
  double longest_stay = 0;
  double youngest = INFINITY;
  double oldest = 0;
  bool are_all_stuck = true;
  bool waits_in_mpi = false;
  const LastPlace* in_loop = nullptr;
};

// A rank may wait for a tool that it started. MPI's own threads also wake when the job is ended.
bool has_busy_helper(const Run& run, double seconds) {
  const database::Rows<database::PlaceRecord> places(run.facts());
  for (const ProfileId id : run.job().helpers_left_out) {
    const Profile& profile = run.job().profiles[id];
    if (profile.role == ProfileRole::kOfMpi) continue;
    const bool has_ended = !is_unfinished(run.facts().processes[profile.process]);
    for (const database::PlaceRecord& place : places[id]) {
      const bool ran = has_ended || place.kind != database::PlaceRecord::Kind::kAsleep;
      if (ran && database::seconds_between(place.time, run.facts().end_time) < seconds / 2) return true;
    }
  }
  return false;
}

Finding finding_at(const Run& run, Finding::Kind kind, const StackGroup& group, double seconds) {
  auto frame = std::ranges::find_if(group.frames, &StackFrame::is_users);
  if (frame == group.frames.end()) frame = group.frames.begin();
  if (frame == group.frames.end()) return {.kind = kind, .seconds = seconds};
  return {.kind = kind,
          .node = frame->node,
          .seconds = seconds,
          .place = frame->place,
          .path = run.tree().path(frame->node)};
}

std::optional<Finding> find_deadlock(const Run& run, std::span<const StackGroup> groups) {
  const auto cycle = find_mutex_cycle(run, groups);
  double seconds = INFINITY;
  std::string text = "Threads are deadlocked.";
  for (size_t i = 0; i < cycle.size(); ++i) {
    const auto [group, thread] = cycle[i];
    seconds = std::min(seconds, *thread->stuck_seconds);
    if (i >= kMostSentences) continue;
    text += " " + capitalised(run.profile_name(thread->profile)) + " waits in " + group->where() +
            ", for a mutex that " + run.profile_name(cycle[(i + 1) % cycle.size()].second->profile) +
            " holds.";
  }
  if (cycle.empty() || seconds < kLeastSeconds / 2) return std::nullopt;
  Finding finding = finding_at(run, Finding::Kind::kHang, *cycle.front().first, seconds);
  finding.observation = text;
  finding.advice = cycle.size() > 1 ? "Take these mutexes in the same order everywhere."
                                    : "Unlock the mutex before taking it again.";
  return finding;
}

std::string sentence_on(const Run& run, const StackGroup& group) {
  const LastPlace& thread = group.first();
  const bool is_one = group.threads.size() == 1;
  const std::string who = capitalised(group.who(run));
  if (thread.state == State::kEnded) return who + (is_one ? " has ended." : " have ended.");
  const std::string verb = thread.state == State::kRunning   ? " run"
                           : thread.state == State::kAsleep  ? " sleep"
                           : thread.state == State::kPolling ? " poll"
                                                             : " wait";
  const CallTree& tree = run.tree();
  const std::string where = thread.loop == kRoot ? group.where()
                                                 : "the " + tree.construct(thread.loop).name + ", in " +
                                                       brief_name(tree.function(thread.loop).name);
  return who + verb + (is_one ? "s in " : " in ") + where + ".";
}

std::string cause_text(const OpenWaits& waits) {
  if (waits.cycle.empty()) {
    return waits.awaited.empty() ? "" : " In the end, they wait for " + ranks_text(waits.awaited) + ".";
  }
  std::string text = waits.is_cycle_certain ? " That is a cycle: rank " : " That may be a cycle: rank ";
  for (size_t i = 0; i < waits.cycle.size(); ++i) {
    if (i <= 2 * kMostSentences)
      text += i < 2 * kMostSentences ? std::to_string(waits.cycle[i]) + " > " : "... > ";
  }
  return text + std::to_string(waits.cycle.front()) + ", where each waits for the next.";
}

Finding describe_hang(const Run& run, std::span<const StackGroup> groups, const Stillness& still,
                      bool is_running) {
  const OpenWaits waits = find_open_waits(run, groups);
  // The code to look at is that of a rank that the others wait for.
  auto culprit = std::ranges::find_if(groups, [&](const StackGroup& group) {
    return !waits.awaited.empty() && std::ranges::binary_search(group.ranks, waits.awaited.front());
  });
  if (culprit == groups.end()) culprit = groups.begin();
  Finding finding = finding_at(run, Finding::Kind::kHang, *culprit, still.seconds);
  std::string& text = finding.observation;
  text = is_running ? "The job has made no progress for " + seconds_text(still.seconds) + "."
                    : "The job made no progress in its last " + seconds_text(still.seconds) + ".";
  for (const StackGroup& group : groups.first(std::min(groups.size(), kMostSentences))) {
    if (group.first().state != State::kUnknown) text += " " + sentence_on(run, group);
  }
  for (const OpenWait& wait : std::span(waits.list).first(std::min(waits.list.size(), kMostSentences)))
    text += " " + wait.text();
  text += cause_text(waits);

  if (still.in_loop) finding.advice = "That loop is endless, or takes far longer than anything before it. ";
  if (still.waits_in_mpi && !find_metric(run, MetricRole::kMpiCalls))
    finding.advice += "Measure with -e MPI to see who waits for whom. ";
  finding.advice += "`prof-report stacks` shows every thread.";
  return finding;
}

}  // namespace

std::optional<Finding> find_standstill(const Run& run, std::span<const StackGroup> groups) {
  const database::Facts& facts = run.facts();
  if (!run.selection_text().empty() || !facts.crashes.empty()) return std::nullopt;
  if (std::optional<Finding> deadlock = find_deadlock(run, groups)) return deadlock;

  Stillness still;
  bool is_running = false;
  for (const StackGroup& group : groups) {
    for (const LastPlace& thread : group.threads) {
      const Profile& profile = run.job().profiles[thread.profile];
      const database::ProcessRecord& process = facts.processes[profile.process];
      // It may have ended by itself.
      if (process.ending == database::ProcessRecord::Ending::kGone) return std::nullopt;
      is_running |= process.ending == database::ProcessRecord::Ending::kRunning;
      still.add(thread, profile.is_main);
    }
  }
  if (!still.is_long() || has_busy_helper(run, still.seconds)) return std::nullopt;
  // Samples cannot tell an endless loop from a long one. But ranks do not usually wait for one loop that
  // long.
  const bool is_much = still.seconds >= database::seconds_between(facts.start_time, facts.end_time) / 100;
  if (still.are_all_stuck || (still.waits_in_mpi && is_much))
    return describe_hang(run, groups, still, is_running);
  if (!still.in_loop || !is_much) return std::nullopt;

  const CallTree& tree = run.tree();
  const NodeId loop = still.in_loop->loop;
  Finding finding{
      .kind = Finding::Kind::kHotLoop,
      .node = loop,
      .seconds = still.seconds,
      .observation = std::string(is_running ? "The job has been" : "When it was stopped, the job had been") +
                     " within one loop, in " + brief_name(tree.function(loop).name) + ", for " +
                     seconds_text(still.seconds) +
                     ". Samples cannot tell whether that is endless or only long.",
      .place = tree.construct(loop).place,
      .path = tree.path(loop)};
  finding.path.push_back(tree.construct(loop).name);
  return finding;
}

}  // namespace plumbline::report
