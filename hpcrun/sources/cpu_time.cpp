#include "hpcrun/sources/cpu_time.hpp"

#include <utility>

namespace plumbline::run {
namespace {

// In periods: no wait for a tick is that long, unless ticks were missed.
constexpr uint64_t kLongTail = 4;
constexpr uint64_t kLongGap = 20;

uint64_t cpu_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

// As the kernel counts it: a tick for each that found the thread there. getrusage would smooth it.
uint64_t system_time() {
  // The calling thread's clocks CPUCLOCK_PROF and CPUCLOCK_VIRT, which libc does not name.
  constexpr clockid_t kUserAndSystem = -4;
  constexpr clockid_t kUser = -3;
  // In this order, a tick in between can only make it seem less.
  const uint64_t both = read_clock(kUserAndSystem);
  const uint64_t user = read_clock(kUser);
  return both > user ? both - user : 0;
}

}  // namespace

bool CpuTime::start() {
  if (!timer_.create(CLOCK_THREAD_CPUTIME_ID)) return false;
  period_.reset(mean_period_);
  started_at_ = due_ = charged_until_ = cpu_time();
  is_behind_ = false;
  is_brief_ = true;
  first_estimate_ = 0;
  system_time_explained_ = 0;
  timer_.arm(1, period_.value());
  return true;
}

Weight CpuTime::on_signal(const siginfo_t& info, const ucontext_t&) {
  if (!timer_.sent(info)) return {};
  const uint64_t time = cpu_time();
  const uint64_t elapsed = time - std::exchange(charged_until_, time);
  schedule_next(time);
  const bool is_first = first_estimate_ == 0;
  is_brief_ &= is_first;
  Weight weight{is_first ? weigh_first(elapsed) : elapsed};
  if (elapsed > kLongGap * mean_period_) {
    // One long system call is a good reason.
    const uint64_t system = system_time();
    weight.is_late = system < std::exchange(system_time_explained_, system) + elapsed / 2;
  }
  return weight;
}

// The first sample comes at the thread's first tick, and stands for a whole one. A thread that lives for
// a tenth of a tick meets one once in ten times, so many such threads add up to the truth.
uint64_t CpuTime::weigh_first(uint64_t elapsed) {
  first_estimate_ = std::max(elapsed, tick_);
  return alike_->correct(first_estimate_, elapsed);
}

// On a contended core ticks come unevenly, and the kernel merges the expiries between two. A few of those
// are made up for at the next ticks, so that the rate holds.
void CpuTime::schedule_next(uint64_t time) {
  constexpr uint64_t kMostMadeUp = 16;
  const bool has_changed = period_.count();
  due_ = std::max(due_ + period_.value(), time - std::min(time, kMostMadeUp * mean_period_));
  const bool was_behind = std::exchange(is_behind_, due_ <= time);
  if (has_changed || was_behind || is_behind_) timer_.arm(is_behind_ ? 1 : due_ - time, period_.value());
}

Weight CpuTime::take_unsampled() {
  const uint64_t time = cpu_time();
  const bool was_brief = std::exchange(is_brief_, false);
  if (time - charged_until_ >= kLongTail * mean_period_)
    return {time - std::exchange(charged_until_, time), false, true};
  return {was_brief ? alike_->add(time - started_at_, first_estimate_, kLongGap * mean_period_) : 0, false,
          true};
}

bool FineCpuTime::start() {
  if (!timer_.create(CLOCK_THREAD_CPUTIME_ID)) return false;
  period_.reset(mean_period_);
  // With no descriptor to be had, the ticks carry all the time.
  task_clock_.open(perf_attributes(kTaskClock, false, period_.value(), 0));
  time_at_tick_ = charged_until_ = cpu_time();
  system_time_at_tick_ = system_time();
  system_time_owed_ = 0;
  timer_.arm(1, tick_ / 2);
  return true;
}

void FineCpuTime::stop() {
  task_clock_.close();
  timer_.destroy();
}

void FineCpuTime::abandon() {
  task_clock_.abandon();
  timer_.forget();
}

Weight FineCpuTime::on_signal(const siginfo_t& info, const ucontext_t&) {
  if (task_clock_.on_signal(info)) return on_user_sample();
  return timer_.sent(info) ? on_tick() : Weight{};
}

// Reading the CPU clock invites the scheduler to take a shared core away. Each turn on it would then end at a
// sample and begin at a tick, and samples would fall in step with the wall clock. So it is read only if the
// wall clock says that more than a period has passed, or a tick has found that we count too fast.
uint64_t FineCpuTime::time_of_sample() {
  const uint64_t period = period_.value();
  const uint64_t wall_time = now();
  const bool is_next = wall_time - std::exchange(wall_time_at_sample_, wall_time) < period + period / 2;
  return is_next && !std::exchange(is_ahead_, false) ? charged_until_ + period
                                                     : std::max(cpu_time(), charged_until_);
}

Weight FineCpuTime::on_user_sample() {
  const uint64_t time = time_of_sample();
  const uint64_t elapsed = time - std::exchange(charged_until_, time);
  const uint64_t period = period_.value();
  const uint64_t user_time = elapsed < period + period / 2 ? elapsed : period;
  system_time_owed_ += elapsed - user_time;
  if (period_.count()) task_clock_.set_period(period_.value());
  // System time that no tick comes to claim is better put here, near its cause, than on some later call.
  const bool misses_ticks = time > time_at_tick_ + 2 * tick_;
  const uint64_t unclaimed = system_time_owed_ - std::min(system_time_owed_, misses_ticks ? 0 : 3 * tick_);
  system_time_owed_ -= unclaimed;
  return {user_time + unclaimed};
}

Weight FineCpuTime::on_tick() {
  const uint64_t time = cpu_time();
  is_ahead_ = charged_until_ > time;
  time_at_tick_ = std::max(time, charged_until_);
  const uint64_t skipped = round_down(time_at_tick_ - charged_until_, period_.value());
  charged_until_ += skipped;
  const uint64_t system = system_time();
  const bool was_in_kernel = system >= system_time_at_tick_ + tick_ / 2;
  system_time_at_tick_ = std::max(system, system_time_at_tick_);
  if (was_in_kernel) return {skipped + std::exchange(system_time_owed_, 0)};
  // A whole tick of user time without a sample: the task clock is throttled or gone.
  if (skipped + period_.value() >= tick_) return {skipped};
  system_time_owed_ += skipped;
  return {};
}

}  // namespace plumbline::run
