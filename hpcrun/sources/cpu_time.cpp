#include "hpcrun/sources/cpu_time.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <cerrno>

namespace plumbline::run {
namespace {

// The calling thread's clocks CPUCLOCK_PROF and CPUCLOCK_VIRT, which libc does not name. They count ticks.
constexpr clockid_t kUserAndSystemClock = -4;
constexpr clockid_t kUserClock = -3;

// In percent. System time is known only as the difference of two clocks that start and stop differently.
constexpr int64_t kToleranceOfAllTime = 5;
constexpr int64_t kToleranceOfSystemTime = 33;

// For a thread that meets no tick. Reading the CPU clock invites the scheduler to take a shared core away,
// so samples must not do it often.
constexpr unsigned kMostSamplesBetweenReads = 32;

// An interruption by the task clock takes up to 50 microseconds in a virtual machine, and ranks wait out each
// other's. That is over 1% of a run at the first rate. A thousand samples give each share to within 3%.
constexpr uint32_t kSamplesAtOneRate = 1000;
constexpr uint32_t kMostHalvings = 3;

// For each event, the CPU time that ended threads have left uncharged. It passes to the next thread that
// starts or ends, so the scraps of many threads are not lost.
std::atomic<int64_t> leftovers[Settings::kMaxEvents];

uint64_t cpu_time() { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace

CpuTime::Ticked CpuTime::Ticked::read() {
  // In this order, a tick in between can only make system time seem less.
  const uint64_t both = read_clock(kUserAndSystemClock);
  const uint64_t user = std::min(read_clock(kUserClock), both);
  return {user, both - user};
}

CpuTime::CpuTime(const Event& event, const Settings& settings)
    : settings_(settings),
      leftover_(leftovers[&event - settings.events]),
      tick_(tick_length()),
      first_period_(event.period),
      may_slow_down_(event.has_default_rate && !settings.traces),
      task_clock_(first_period_),
      watch_(tick_, hash_combine(now(), 1)),
      shares_(tick_, first_period_, hash_combine(now(), 0)),
      judge_of_system_time_(tick_, kToleranceOfSystemTime),
      judge_of_all_time_(tick_, kToleranceOfAllTime) {}

bool CpuTime::start() {
  if (!tick_timer_.create(kUserAndSystemClock)) return false;
  // A filter that prof-run has not tried may answer perf_event_open by killing the process.
  const bool is_safe =
      !settings_.forbids_perf && (settings_.has_seccomp || sys(SYS_prctl, PR_GET_SECCOMP) <= 0);
  set_period(first_period_);
  note_failure(is_safe ? task_clock_.start() : EPERM);
  watch_.watch_all();
  arm_tick_timer();
  ticked_ = Ticked::read();
  started_at_ = read_at_ = cpu_time();
  sampled_since_read_ = silence_ = last_sample_at_ = 0;
  shares_.add(leftover_.exchange(0));
  sleeps_ = preemptions_ = 0;
  return true;
}

uint64_t CpuTime::slow_down(uint32_t samples_so_far) {
  const uint64_t period = first_period_ << std::min(samples_so_far / kSamplesAtOneRate, kMostHalvings);
  if (!may_slow_down_ || period == task_clock_.period() || !task_clock_.is_running()) return 0;
  set_period(period);
  return period;
}

void CpuTime::set_period(uint64_t period) {
  judge_of_system_time_.set_period(period);
  if (period == task_clock_.period()) return;
  task_clock_.set_period(period);
  shares_.set_period(period);
}

// The clock moves by whole ticks, so half a tick less is sure to pass.
void CpuTime::arm_tick_timer() {
  const uint64_t ticks = watch_.stride();
  tick_timer_.arm(ticks * tick_ - tick_ / 2, ticks == 1 ? tick_ / 2 : ticks * tick_);
}

void CpuTime::note_failure(int error) {
  using Loss = Weight::Loss;
  const bool lacks_descriptor = error == EMFILE || error == ENFILE || error == EAGAIN;
  loss_ = error == 0 ? Loss::kNone : lacks_descriptor ? Loss::kTicksForNoDescriptor : Loss::kTicksForNoPerf;
}

void CpuTime::stop() {
  task_clock_.stop();
  tick_timer_.destroy();
}

void CpuTime::abandon() {
  task_clock_.abandon();
  tick_timer_.forget();
  shares_.take_balance();
  leftover_ = 0;
}

Weight CpuTime::on_signal(const siginfo_t& info, const ucontext_t&) {
  if (task_clock_.sent(info)) return on_user_sample(info);
  return tick_timer_.sent(info) ? on_tick() : Weight{};
}

// Reads the exact CPU time. What the task clock's samples do not stand for is left for ticks to place.
void CpuTime::update_debt() {
  const uint64_t time = cpu_time();
  const uint64_t elapsed = time - std::exchange(read_at_, time);
  const auto rest = static_cast<int64_t>(elapsed - sampled_since_read_);
  if (sampled_since_read_ == 0) silence_ += elapsed;
  sampled_since_read_ = samples_since_read_ = 0;
  shares_.add(rest);
  unjudged_ += rest;
}

Weight CpuTime::unplaced(uint64_t time) const {
  return {.unplaced = time, .loss = loss_, .is_unplaced_system_time = task_clock_.is_running()};
}

Weight CpuTime::on_user_sample(const siginfo_t& info) {
  silence_ = 0;
  uint64_t amount = task_clock_.on_signal(info);
  // Signals that come in a rush were queued while a raw system call had ours blocked. Where the thread is now
  // says nothing of that time.
  const uint64_t time = now();
  if (time - std::exchange(last_sample_at_, time) < amount / 8) return {};
  // The task clock also counts the time that a hypervisor takes.
  if (shares_.is_overdrawn()) amount -= amount / 2;
  sampled_since_read_ += amount;
  Weight weight;
  if (++samples_since_read_ == kMostSamplesBetweenReads) {
    update_debt();
    weight = unplaced(shares_.take_overdue());
  }
  weight.amount = amount;
  return weight;
}

Weight CpuTime::on_tick() {
  update_debt();
  const Ticked before = std::exchange(ticked_, Ticked::read());
  const uint64_t user = ticked_.user - std::min(ticked_.user, before.user);
  const uint64_t system = ticked_.system - std::min(ticked_.system, before.system);

  const uint64_t stride = watch_.stride();
  const uint64_t share = watch_.observe(user, system);
  has_slowed_down() && task_clock_.is_running() ? watch_.watch_few(task_clock_.period()) : watch_.watch_all();
  if (stride > 1 || watch_.stride() > 1) arm_tick_timer();

  // The signal is several ticks late, so it was blocked, and this place says nothing of that time.
  if (user > (stride + 3) * tick_) {
    unjudged_ = passed_over_ = 0;
    return {.unplaced = shares_.take_all()};
  }
  if (!task_clock_.is_running())
    return weigh_tick(user + system, user + system, judge_of_all_time_, system > user);
  if (share > 0) return weigh_tick(system, share, judge_of_system_time_, true);
  passed_over_ += system;

  if (silence_ <= 2 * task_clock_.period()) return unplaced(shares_.take_overdue());
  // The thread may have been in the kernel, or the program may have stopped the task clock.
  silence_ = 0;
  note_failure(task_clock_.revive());
  return {.unplaced = shares_.take_overdue()};
}

// Since the last signal, ticks have counted `ticked`. This one stands for `share`.
Weight CpuTime::weigh_tick(uint64_t ticked, uint64_t share, TickJudge& judge, bool was_in_kernel) {
  judge.observe(std::exchange(unjudged_, 0), ticked + std::exchange(passed_over_, 0),
                breaks_since_last_tick(), now());
  // Several ticks at once were all within one system call, and so are no guess.
  if (!judge.is_fair() && ticked <= tick_ + tick_ / 2) return unplaced(shares_.take_all());
  const uint64_t amount = shares_.weigh(share);
  Weight weight = unplaced(shares_.take_overdue());
  weight.amount = amount;
  weight.is_system_time = was_in_kernel;
  return weight;
}

// Only the ticks that sample user time are judged by preemptions, since few of the others would be left.
TickJudge::Breaks CpuTime::breaks_since_last_tick() {
  rusage usage{};
  sys(SYS_getrusage, RUSAGE_THREAD, &usage);
  return {std::exchange(sleeps_, usage.ru_nvcsw) != usage.ru_nvcsw,
          std::exchange(preemptions_, usage.ru_nivcsw) != usage.ru_nivcsw && !task_clock_.is_running()};
}

Weight CpuTime::take_unsampled() {
  if (!tick_timer_.exists()) return {};
  update_debt();
  shares_.add(leftover_.exchange(0));
  const bool is_short = read_at_ - started_at_ < 4 * std::max(tick_, first_period_);
  const Weight weight = unplaced(is_short ? shares_.take_overdue() : shares_.take_rest());
  leftover_ += shares_.take_balance();
  return weight;
}

}  // namespace plumbline::run
