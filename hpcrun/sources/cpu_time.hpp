#pragma once

#include <atomic>

#include "hpcrun/sources/source.hpp"
#include "hpcrun/sources/task_clock.hpp"
#include "hpcrun/sources/tick_judge.hpp"
#include "hpcrun/sources/tick_shares.hpp"
#include "hpcrun/sources/tick_watch.hpp"
#include "hpcrun/sources/timer.hpp"

namespace plumbline::run {

// CPUTIME. The task clock samples user time. The rest of the thread's CPU time is system time, and is divided
// among the ticks that find the thread in the kernel. A tick's signal waits until the thread is back from
// there, so it lands on the call or the page fault, and cuts nothing short.
//
// A thread that cannot have a task clock divides all its time among all its ticks. Either way, the time that
// ticks miss, or sample unfairly, is unplaced.
class CpuTime final : public Source {
 public:
  CpuTime(const Event& event, const Settings& settings);

  bool start() override;
  void stop() override;
  void abandon() override;
  Weight on_signal(const siginfo_t& info, const ucontext_t& context) override;
  uint64_t slow_down(uint32_t samples_so_far) override;
  Weight take_unsampled() override;

 private:
  // As the kernel counts them: a whole tick for each that found the thread there.
  struct Ticked {
    static Ticked read();

    uint64_t user = 0;
    uint64_t system = 0;
  };

  bool has_slowed_down() const { return task_clock_.period() != first_period_; }
  void note_failure(int error);
  void set_period(uint64_t period);
  void arm_tick_timer();
  void update_debt();
  Weight unplaced(uint64_t time) const;
  Weight on_user_sample(const siginfo_t& info);
  Weight on_tick();
  Weight weigh_tick(uint64_t ticked, uint64_t share, TickJudge& judge, bool was_in_kernel);
  TickJudge::Breaks breaks_since_last_tick();

  const Settings& settings_;
  std::atomic<int64_t>& leftover_;
  const uint64_t tick_;
  const uint64_t first_period_;
  const bool may_slow_down_;
  TaskClock task_clock_;
  Timer tick_timer_;
  TickWatch watch_;

  // These three go on from one thread to the next, so that many short threads are judged as a long one.
  TickShares shares_;
  TickJudge judge_of_system_time_;
  TickJudge judge_of_all_time_;

  uint64_t started_at_ = 0;  // These are CPU times.
  uint64_t read_at_ = 0;
  uint64_t sampled_since_read_ = 0;
  int64_t unjudged_ = 0;      // Added to `shares_` since the last tick that had a share.
  uint64_t passed_over_ = 0;  // What ticks have counted in the kernel since then.
  Ticked ticked_;
  uint64_t silence_ = 0;         // Since the task clock's last signal.
  uint64_t last_sample_at_ = 0;  // A wall time.
  long sleeps_ = 0;
  long preemptions_ = 0;
  unsigned samples_since_read_ = 0;
  Weight::Loss loss_ = Weight::Loss::kNone;
};

}  // namespace plumbline::run
