#include "hpcprof/query/efficiency.hpp"

#include "hpcprof/query/job_summary.hpp"
#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/timeline.hpp"

namespace plumbline::report {
namespace {

// Outside MPI, and not waiting for another thread.
bool is_useful(const Node& node) {
  return node.is_work() || node.activity == Activity::kIo || node.activity == Activity::kSleep;
}

Factors factors_of(std::span<const double> useful, double span) {
  const Statistics times = Statistics::of(useful);
  if (times.max <= 0 || span <= 0) return {};
  // Samples are not exact.
  const double communication = std::min(times.max / span, 1.0);
  return {times.mean / times.max * communication, times.mean / times.max, communication};
}

void split_communication(Factors& factors, double transfer) {
  if (!factors.communication) return;
  factors.transfer = std::max(transfer, *factors.communication);
  factors.serialisation = *factors.communication / *factors.transfer;
}

class UsefulTimes {
 public:
  UsefulTimes(const Run& run, const Metric& clock)
      : run_(run),
        job_(run.job()),
        mpi_clock_(*clock_for(run, Activity::kMpi)),
        sees_cpu_time_(clock.role == MetricRole::kCpuTime),
        useful_(run.by_profile(clock, kRoot, run.tree().outermost(std::not_fn(is_useful)))),
        in_mpi_(run.by_profile(mpi_clock_, run.tree().calls_without_setup(Activity::kMpi))),
        sampled_in_mpi_(run.by_profile(clock, run.tree().calls_without_setup(Activity::kMpi))),
        waiting_(run.by_profile(clock, run.tree().outermost([](const Node& node) {
          return node.activity == Activity::kOpenMpWait || node.activity == Activity::kOtherWait;
        }))) {
    for (const Rank& rank : job_.ranks) add(rank);
  }

  double span = 0;  // Of the longest rank.
  std::vector<double> by_rank;
  std::vector<double> by_thread;

 private:
  struct Window {
    uint64_t start = 0;  // 0 if MPI_Init was not seen.
    uint64_t end = 0;
  };

  Window window_of(ProfileId profile) const {
    if (!run_.facts().is_timed || run_.selection().is_by_path()) return {};
    const uint32_t process = job_.profiles[profile].process;
    const database::UsageRecord& usage = run_.facts().usage[process];
    if (usage.mpi_start_time == 0) return {};
    const CostFilter& filter = run_.values().filter();
    const auto selected = [&](uint64_t time) { return std::clamp(time, filter.from(), filter.until()); };
    return {selected(usage.mpi_start_time),
            selected(usage.mpi_end_time ? usage.mpi_end_time : run_.facts().processes[process].end_time)};
  }

  void add(const Rank& rank) {
    const ProfileId master = std::ranges::max(rank.profiles, {}, [&](ProfileId id) {
      return std::tuple(window_of(id).start != 0, in_mpi_[id], job_.profiles[id].is_main, useful_[id]);
    });
    const Window window = window_of(master);
    double length = useful_[master] + sampled_in_mpi_[master] + waiting_[master];
    double outside_mpi = length - sampled_in_mpi_[master];
    if (window.start != 0) {
      length = database::seconds_between(window.start, window.end);
      // CPU time does not see a thread wait for a core, in MPI or out of it. That is of no use either way.
      const double queued = mpi_clock_.role == MetricRole::kCpuTime ? job_.profiles[master].ledger.queued : 0;
      outside_mpi = std::max(length - in_mpi_[master] - queued, 0.0);
    } else if (run_.selection().is_by_path()) {
      // As above; but a call that was timed has its wait for a core already.
      const double untimed = mpi_clock_.is_sampled || length == 0 ? 1 : outside_mpi / length;
      const double queued = sees_cpu_time_ ? job_.profiles[master].ledger.queued * untimed : 0;
      length = std::max(outside_mpi + in_mpi_[master] + queued, rank.wall_seconds.value_or(0));
    } else if (sampled_in_mpi_[master] == 0) {
      length = rank.wall_seconds.value_or(length);
    }
    span = std::max(span, length);
    by_rank.push_back(outside_mpi);

    const ProfileIds& members = rank.profiles;
    std::vector<ProfileIds> lanes = job_.lanes_of(members);
    std::erase_if(lanes, [&](const ProfileIds& lane) { return is_spare(lane, master, length); });
    if (lanes.size() < 2) return by_thread.push_back(outside_mpi);
    if (window.start != 0) leave_out_time_outside(members, window);
    for (const double time : sum_by_lane(lanes, useful_)) by_thread.push_back(std::min(time, length));
  }

  // A thread that only starts others and joins them, or sleeps, needs no core of its own.
  bool is_spare(const ProfileIds& lane, ProfileId master, double length) const {
    double time = 0;
    for (const ProfileId id : lane) {
      if (job_.profiles[id].role == ProfileRole::kOpenMpWorker || (id == master && in_mpi_[id] > 0))
        return false;
      time += std::min(useful_[id], run_.facts().is_timed
                                        ? job_.profiles[id].ledger.running + job_.profiles[id].ledger.unknown
                                        : HUGE_VAL);
    }
    return time < length / 50;
  }

  void leave_out_time_outside(const ProfileIds& members, const Window& window) {
    if (!Timeline::exists(run_)) return;
    if (!timeline_) timeline_.emplace(run_);
    for (const ProfileId id : members) {
      for (const Window outside : {Window{0, window.start}, Window{window.end, UINT64_MAX}}) {
        for (const auto [time, weight, node, context] :
             timeline_->weighed_samples(id, outside.start, outside.end))
          useful_[id] = std::max(useful_[id] - (is_useful(run_.tree()[node]) ? weight : 0), 0.0);
      }
    }
  }

  const Run& run_;
  const Job& job_;
  const Metric& mpi_clock_;
  const bool sees_cpu_time_;
  ByProfile useful_;
  const ByProfile in_mpi_;
  const ByProfile sampled_in_mpi_;
  const ByProfile waiting_;
  std::optional<Timeline> timeline_;
};

// Why the times cannot be trusted; empty if they can.
std::string doubt_about(const Run& run, const Metric& clock, double span, bool rests_on_samples) {
  constexpr double kFewestSamples = 25;
  const Job& job = run.job();
  const auto was_paused = [&](ProfileId id) { return job.whole_profiles[id].ledger.paused > span / 100; };
  if (std::ranges::any_of(job.selected, was_paused)) return "measuring was paused";
  if (span <= 0) return "no time between MPI_Init and MPI_Finalize is selected";
  if (!rests_on_samples) return {};
  if (span < kFewestSamples * run.values().sample_weight(clock)) return "there are too few samples";
  const double unplaced =
      job.wall_over_ranks(run.by_profile(clock, run.tree().calls_of(Activity::kUnplaced))).max;
  return unplaced > span / 10 || run.facts().dropped_samples > 0 ? "too much time has no samples" : "";
}

}  // namespace

Efficiency find_efficiency(const Run& run) {
  Efficiency result{.has_ranks = run.job().ranks.size() > 1};
  const Metric* clock = clock_for(run, Activity::kWork);
  if (!clock) clock = clock_for(run, Activity::kMpi);
  if (!clock || run.job().ranks.empty()) {
    result.limitation = "It is unknown, since no time was measured.";
    return result;
  }
  const UsefulTimes times(run, *clock);
  result.width = times.by_thread.size();
  result.has_threads = times.by_thread.size() > times.by_rank.size();
  if (!result.has_ranks && !result.has_threads) return result;
  const bool rests_on_samples =
      result.has_threads || run.selection().is_by_path() || clock_for(run, Activity::kMpi)->is_sampled;
  if (const std::string doubt = doubt_about(run, *clock, times.span, rests_on_samples); !doubt.empty()) {
    result.limitation = "It is unknown, since " + doubt + ".";
    return result;
  }

  result.whole = factors_of(times.by_thread, times.span);
  result.of_ranks = factors_of(times.by_rank, times.span);
  if (const auto transfer = run.facts().transfer_efficiency;
      transfer && run.job().leaves_out_only_helpers() && !run.selection().cuts_profiles()) {
    split_communication(result.whole, *transfer);
    split_communication(result.of_ranks, *transfer);
  } else if (result.has_ranks) {
    result.limitation = "Serialisation and transfer need the whole run, measured with -t -e MPI.";
  }
  for (const Factor& factor : std::span(kFactors).first(3)) {
    const auto whole = result.whole.*factor.value, of_ranks = result.of_ranks.*factor.value;
    if (whole && of_ranks) result.of_threads.*factor.value = *whole / *of_ranks;
  }
  return result;
}

}  // namespace plumbline::report
