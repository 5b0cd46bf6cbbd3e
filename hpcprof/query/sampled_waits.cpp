// Finds waits and their causes from the times of samples: while one thread waits, which other is still at
// work, and what has that run for longer since the two last met?
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/timeline.hpp"
#include "hpcprof/query/waits.hpp"
#include "hpcprof/statistics/excess.hpp"

namespace plumbline::report {
namespace {

// Of a larger run, only the middle or some of the processes are looked at, and the result is scaled up.
constexpr double kMostSamples = 1e6;

// Threads that wait for each other: the ranks in MPI, or a process's OpenMP threads.
struct Group {
  ProfileIds members;
  bool is_of_ranks;
};

struct Sample : Timeline::WeighedSample {
  bool is_waiting;
  double since = 0;  // When this stretch of waiting or of work began.
};

// The samples of one member.
struct Strand {
  size_t first_from(double time) const {
    return std::ranges::lower_bound(samples, time, {}, &Sample::time) - samples.begin();
  }

  // Null if the thread has none nearby.
  const Sample* nearest(double time) const {
    size_t next = first_from(time);
    if (next == samples.size() || (next > 0 && time - samples[next - 1].time < samples[next].time - time))
      --next;
    return next < samples.size() && std::abs(samples[next].time - time) < 4 * samples[next].weight
               ? &samples[next]
               : nullptr;
  }

  std::vector<Sample> samples;
};

// The samples `first` to `last` of a wait, during which `latecomer` works.
struct Lateness {
  uint32_t waiter;
  uint32_t latecomer;
  uint32_t first;
  uint32_t last;
  bool opens_wait;
};

// Whether the waits in one call are long enough for samples to tell who was late.
struct Evidence {
  // If waits are much shorter than the period, each sample finds a thread waiting with some chance q. That
  // one still waits and another still works then has the chance q(1 - q), which is at most a quarter.
  bool is_more_than_chance() const {
    const double counted = std::min(late_samples, 2000.0);
    return late_samples > 0 && continued / late_samples > 0.25 + 3 * std::sqrt(3 / (16 * counted));
  }

  // Short steps can keep pace with the period. But if all wait at once, samples that happen to coincide show
  // it.
  bool is_illusion() const {
    const double expected = close_pairs * working_in_pairs / std::max(pairs, 1.0);
    return expected >= 5 && working_in_close_pairs < expected / 2;
  }

  double late_samples = 0;
  double continued = 0;  // Those whose predecessor had the same latecomer.
  double pairs = 0;
  double working_in_pairs = 0;
  double close_pairs = 0;
  double working_in_close_pairs = 0;
};

// What one way of looking at a group finds.
struct Verdict {
  explicit Verdict(std::span<const Strand> strands) {
    for (const Strand& strand : strands) late.emplace_back(strand.samples.size());
    early = late;
  }

  std::vector<Coverage> late;  // These two are by member.
  std::vector<Coverage> early;
  std::map<NodeId, double> waiting;
  double delay = 0;
};

class GroupAnalysis {
 public:
  GroupAnalysis(const CallTree& tree, std::vector<Strand> strands)
      : tree_(tree), strands_(std::move(strands)) {
    for (uint32_t member = 0; member < strands_.size(); ++member) {
      for (const Sample& sample : strands_[member].samples) {
        if (!sample.is_waiting) work_.emplace_back(sample.time, member);
      }
    }
    std::ranges::sort(work_);
    for (uint32_t member = 0; member < strands_.size(); ++member) find_lateness(member);
  }

  // Each second counts `scale` times, and costs the job `stake` seconds of wall time.
  void add_to(Waits& waits, double scale, double stake) const {
    const Verdict by_order = judge_by_order();
    const Verdict by_totals = judge_by_totals();
    const bool is_by_order = by_order.delay >= 0.8 * by_totals.delay;
    const Verdict& verdict = is_by_order ? by_order : by_totals;
    for (const auto& [node, seconds] : verdict.waiting) waits.waiting[node] += scale * seconds;

    std::map<NodeId, Excess> by_function;
    std::map<NodeId, double> late_by_node;
    for (size_t member = 0; member < strands_.size(); ++member) {
      const std::vector<double> lates = verdict.late[member].counts(),
                                earlies = verdict.early[member].counts();
      for (size_t i = 0; const Sample& sample : strands_[member].samples) {
        const double late = lates[i], early = earlies[i++];
        if (sample.is_waiting || late + early == 0) continue;
        by_function[tree_[sample.node].function].add(sample.weight, late, early);
        late_by_node[sample.node] += sample.weight * late;
      }
    }
    std::vector<Excess> functions;
    std::map<NodeId, size_t> places;
    for (const auto& [function, excess] : by_function)
      places[function] = functions.size(), functions.push_back(excess);
    const std::vector<double> shares = blamed_shares(functions, verdict.delay);
    for (const auto& [node, seconds] : late_by_node) {
      const double blamed = scale * seconds * shares[places[tree_[node].function]];
      waits.causes[node] += blamed;
      if (is_by_order) waits.at_stake[node] += stake * blamed;
    }
  }

 private:
  // Of those that work at that time, the one that was seen to do so last. Null if there is none.
  std::optional<uint32_t> latecomer_at(const Sample& sample, uint32_t waiter) const {
    constexpr int kMostTried = 8;
    auto next = std::ranges::upper_bound(work_, std::pair(sample.time, UINT32_MAX));
    for (int tried = 0; tried < kMostTried && next != work_.begin(); ++tried) {
      const uint32_t member = (--next)->second;
      if (member != waiter && works_at(member, sample.time)) return member;
    }
    return std::nullopt;
  }

  bool works_at(uint32_t member, double time) const {
    const Sample* sample = strands_[member].nearest(time);
    return sample && !sample->is_waiting;
  }

  // It goes back through each wait, since whoever works at its end is the one that it was for.
  void find_lateness(uint32_t waiter) {
    const std::vector<Sample>& samples = strands_[waiter].samples;
    bool is_continued = false;
    for (uint32_t i = samples.size(); i-- > 0;) {
      const Sample& sample = samples[i];
      const bool was_continued = std::exchange(is_continued, false);
      if (!sample.is_waiting) continue;
      Evidence& evidence = evidence_[sample.node];
      compare_with_neighbours(sample, waiter, evidence);
      if (was_continued && works_at(lateness_.back().latecomer, sample.time)) {
        lateness_.back().first = i;
        ++evidence.continued;
      } else if (const std::optional<uint32_t> latecomer = latecomer_at(sample, waiter)) {
        lateness_.push_back({waiter, *latecomer, i, i});
      } else {
        continue;
      }
      ++evidence.late_samples;
      is_continued = i > 0 && samples[i - 1].is_waiting;
      lateness_.back().opens_wait = !is_continued;
    }
  }

  void compare_with_neighbours(const Sample& sample, uint32_t waiter, Evidence& evidence) const {
    constexpr size_t kNeighbours = 3;
    for (size_t step = 1; step <= std::min(kNeighbours, strands_.size() - 1); ++step) {
      const Sample* other = strands_[(waiter + step) % strands_.size()].nearest(sample.time);
      if (!other) continue;
      const bool is_close = std::abs(other->time - sample.time) < sample.weight / 10;
      evidence.pairs += 1;
      evidence.working_in_pairs += !other->is_waiting;
      evidence.close_pairs += is_close;
      evidence.working_in_close_pairs += is_close && !other->is_waiting;
    }
  }

  Verdict judge_by_order() const {
    Verdict verdict(strands_);
    for (auto each = lateness_.begin(); each != lateness_.end(); ++each) {
      const Strand &waiter = strands_[each->waiter], &latecomer = strands_[each->latecomer];
      const Sample &first = waiter.samples[each->first], &last = waiter.samples[each->last];
      const Evidence& evidence = evidence_.at(last.node);
      if (!evidence.is_more_than_chance() || evidence.is_illusion()) continue;

      double seconds = 0;
      for (uint32_t i = each->first; i <= each->last; ++i) seconds += waiter.samples[i].weight;
      // Where two threads swap roles, one sample of each may seem to show that both wait.
      if (!each->opens_wait && is_unexplained_edge(each, each->first - 1, -1)) seconds += first.weight;
      if (is_unexplained_edge(each, each->last + 1, 1)) seconds += last.weight;
      verdict.waiting[last.node] += seconds;
      verdict.delay += seconds;

      double since = latecomer.nearest(first.time)->since;
      if (each->opens_wait && each->first > 0) {
        since = std::max(since, waiter.samples[each->first - 1].since);
        verdict.early[each->waiter].add(waiter.first_from(since), each->first, 1);
      } else {
        since = std::max(since, first.since);
      }
      const double until =
          each->last + 1 < waiter.samples.size() && !waiter.samples[each->last + 1].is_waiting
              ? waiter.samples[each->last + 1].since
              : last.time + last.weight / 2;
      verdict.late[each->latecomer].add(latecomer.first_from(since), latecomer.first_from(until), 1);
    }
    return verdict;
  }

  // Whether the sample beside a lateness, in the given direction, is the last of its wait and has no
  // latecomer.
  bool is_unexplained_edge(std::vector<Lateness>::const_iterator each, uint32_t index, int direction) const {
    const std::vector<Sample>& samples = strands_[each->waiter].samples;
    const auto waits = [&](uint32_t i) { return i < samples.size() && samples[i].is_waiting; };
    return waits(index) && !waits(index + direction) && !latecomer_at(samples[index], each->waiter);
  }

  // However short the waits are, all must wait for the one that has most work.
  Verdict judge_by_totals() const {
    constexpr double kCoreSpread = 0.08;
    Verdict verdict(strands_);
    std::vector<double> work(strands_.size()), waiting(strands_.size());
    for (size_t member = 0; member < strands_.size(); ++member) {
      for (const Sample& sample : strands_[member].samples)
        (sample.is_waiting ? waiting : work)[member] += sample.weight;
    }
    const Statistics spread = Statistics::of(work);
    for (size_t member = 0; member < strands_.size(); ++member) {
      const double seconds = std::min(spread.max - work[member], waiting[member]);
      if (seconds <= kCoreSpread * spread.max) continue;
      verdict.delay += seconds;
      verdict.early[member].add(0, strands_[member].samples.size(), 1);
      verdict.late[spread.max_holder].add(0, strands_[spread.max_holder].samples.size(), 1);
      for (const Sample& sample : strands_[member].samples) {
        if (sample.is_waiting) verdict.waiting[sample.node] += sample.weight * seconds / waiting[member];
      }
    }
    return verdict;
  }

  const CallTree& tree_;
  const std::vector<Strand> strands_;
  std::vector<std::pair<double, uint32_t>>
      work_;  // The time and the member of each sample that does not wait.
  std::vector<Lateness> lateness_;
  std::map<NodeId, Evidence> evidence_;
};

class StrandReader {
 public:
  explicit StrandReader(const Run& run) : run_(run), timeline_(run), call_of_(run.tree().size()) {
    const CallTree& tree = run.tree();
    for (const NodeId node : tree.ids(1))
      call_of_[node] = tree.parent(node).is_work() ? node : call_of_[tree[node].parent];
  }

  double count_samples(const Group& group) const {
    double count = 0;
    for (const ProfileId member : group.members) {
      if (const auto track = timeline_.track_of(member))
        count += static_cast<double>(timeline_.tracks()[*track].points.count);
    }
    return count;
  }

  // Of the middle `share` of the run.
  std::vector<Strand> read(const Group& group, double share) const {
    const uint64_t margin =
        std::llround(static_cast<double>(timeline_.last_time() - timeline_.first_time()) * (1 - share) / 2);
    std::vector<Strand> strands;
    for (const ProfileId member : group.members) {
      uint64_t from = timeline_.first_time() + margin, until = timeline_.last_time() - margin;
      if (const database::UsageRecord& usage = run_.facts().usage[run_.job().profiles[member].process];
          usage.mpi_start_time) {
        from = std::max(from, usage.mpi_start_time);
        if (usage.mpi_end_time) until = std::min(until, usage.mpi_end_time);
      }
      std::vector<Sample>& samples = strands.emplace_back().samples;
      for (const Timeline::WeighedSample& sample : timeline_.weighed_samples(member, from, until))
        samples.push_back(classify(sample, group));
      if (!group.is_of_ranks) fill_in_blocking(samples, member, from, until);
      for (size_t i = 0; i < samples.size(); ++i) {
        const bool goes_on = i > 0 && samples[i - 1].is_waiting == samples[i].is_waiting;
        samples[i].since = goes_on ? samples[i - 1].since
                           : i > 0 ? (samples[i - 1].time + samples[i].time) / 2
                                   : 0;
      }
    }
    return strands;
  }

 private:
  // Within a call, only the call matters.
  Sample classify(Timeline::WeighedSample sample, const Group& group) const {
    sample.node = call_of_[sample.node];
    const CallTree& tree = run_.tree();
    const bool is_waiting = group.is_of_ranks ? tree[sample.node].activity == Activity::kMpi &&
                                                    tree.construct(sample.node).role != ContextRole::kMpiSetup
                                              : tree[sample.node].activity == Activity::kOpenMpWait;
    return {sample, is_waiting};
  }

  // CPU time has no samples of a thread that sleeps at a barrier. Its gaps stand in for them, unless they may
  // as well be waits for a core.
  void fill_in_blocking(std::vector<Sample>& samples, ProfileId member, uint64_t from, uint64_t until) const {
    constexpr double kMostFilled = 4096;
    const Profile& profile = run_.job().profiles[member];
    if (profile.ledger.blocked <= 2 * profile.ledger.queued) return;
    const double start = std::max(profile.start, database::seconds_between(run_.facts().start_time, from));
    const double end = std::min(profile.end, database::seconds_between(run_.facts().start_time, until));
    std::vector<Sample> filled;
    double time = start;
    const auto fill_until = [&](double next, double period) {
      const double step = std::max(period, (end - start) / kMostFilled);
      const long count = std::lround((next - time) / step) - 1;
      for (long i = 1; i <= count; ++i)
        filled.push_back({{time + (next - time) * i / (count + 1), static_cast<float>(step), kRoot}, true});
      time = next;
    };
    for (const Sample& sample : samples) {
      fill_until(sample.time, sample.weight);
      filled.push_back(sample);
    }
    fill_until(end, samples.empty() ? kLeastPeriod : samples.back().weight);
    samples = std::move(filled);
  }

  static constexpr double kLeastPeriod = 0.005;

  const Run& run_;
  const Timeline timeline_;
  ByNode<NodeId> call_of_;  // The outermost node above that is no work, or else the node itself.
};

// Those that wait for a noticeable part of their time.
std::vector<Group> form_groups(const Run& run, const Metric& clock, bool with_ranks) {
  const Job& job = run.job();
  const ByProfile all = run.by_profile(clock, kRoot);
  const ByProfile in_mpi = run.by_profile(clock, run.tree().calls_without_setup(Activity::kMpi));
  const ByProfile in_openmp = run.by_profile(clock, run.tree().calls_of(Activity::kOpenMpWait));
  Group of_ranks{{}, true};
  std::map<uint32_t, Group> by_process;
  for (const Rank& rank : job.ranks) {
    of_ranks.members.push_back(std::ranges::max(rank.profiles, {}, [&](ProfileId id) {
      return std::tuple(in_mpi[id], job.profiles[id].is_main, all[id]);
    }));
    for (const ProfileId id : rank.profiles) {
      if (job.profiles[id].is_main || job.profiles[id].role == ProfileRole::kOpenMpWorker)
        by_process[job.profiles[id].process].members.push_back(id);
    }
  }
  std::vector<Group> groups;
  if (with_ranks) groups.push_back(std::move(of_ranks));
  for (auto& [process, group] : by_process) groups.push_back(std::move(group));
  std::erase_if(groups, [&](const Group& group) {
    double waiting = 0, time = 0;
    for (const ProfileId id : group.members) {
      waiting += group.is_of_ranks ? in_mpi[id] : in_openmp[id] + job.profiles[id].ledger.blocked;
      time += all[id];
    }
    return group.members.size() < 2 || waiting <= time / 100;
  });
  return groups;
}

}  // namespace

void add_sampled_waits(const Run& run, Waits& waits) {
  const auto is_clock = [](const Metric& metric) {
    return metric.is_sampled && metric.unit == Metric::Unit::kSeconds;
  };
  const auto traced = std::ranges::find_if(run.metrics(), is_clock);
  if (traced == run.metrics().end() || !run.facts().is_timed || !Timeline::exists(run)) return;
  std::vector<Group> groups = form_groups(run, *traced, !waits.is_mpi_exact);
  if (groups.empty()) return;

  waits.make_room(run.tree());
  const StrandReader reader(run);
  const auto analyse = [&](const Group& group, double stands_for, double stake) {
    const double share = std::min(kMostSamples / std::max(reader.count_samples(group), 1.0), 1.0);
    GroupAnalysis(run.tree(), reader.read(group, share))
        .add_to(waits, stands_for / share, stake / static_cast<double>(group.members.size()));
  };
  if (groups.front().is_of_ranks) {
    analyse(groups.front(), 1, 1);
    groups.erase(groups.begin());
  }
  double samples = 0;
  for (const Group& group : groups)
    samples += std::max(reader.count_samples(group), 1000.0 * static_cast<double>(group.members.size()));
  const size_t count = std::min<size_t>(
      groups.size(), std::ceil(static_cast<double>(groups.size()) * kMostSamples / std::max(samples, 1.0)));
  for (size_t i = 0; i < count; ++i) {
    analyse(groups[i * groups.size() / count],
            static_cast<double>(groups.size()) / static_cast<double>(count),
            1 / static_cast<double>(std::max(groups.size(), run.job().ranks.size())));
  }
}

}  // namespace plumbline::report
