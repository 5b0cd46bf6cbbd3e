// CPUTIME. A sample weighs the CPU time that really passed, never the nominal period.
#pragma once

#include "hpcrun/sources/brief_threads.hpp"
#include "hpcrun/sources/perf_event.hpp"
#include "hpcrun/sources/source.hpp"
#include "hpcrun/sources/timer.hpp"
#include "hpcrun/sources/varied_period.hpp"

namespace plumbline::run {

// Up to the kernel's tick rate. The thread's CPU timer fires at a tick, in user or system time alike, and
// its signal waits until the thread is back from the kernel. On a contended core, a thread that yields or
// reads its CPU clock all the time can be descheduled just before every tick, and so go unsampled for long.
class CpuTime final : public Source {
 public:
  explicit CpuTime(const Event& event) : tick_(tick_length()), mean_period_(std::max(event.period, tick_)) {}

  void set_thread_function(uintptr_t function) override { alike_ = &BriefThreads::running(function); }
  bool start() override;
  void stop() override { timer_.destroy(); }
  void abandon() override { timer_.forget(); }
  Weight on_signal(const siginfo_t& info, const ucontext_t& context) override;
  Weight take_unsampled() override;

 private:
  uint64_t weigh_first(uint64_t elapsed);
  void schedule_next(uint64_t time);

  const uint64_t tick_;
  const uint64_t mean_period_;
  Timer timer_;
  VariedPeriod period_;
  uint64_t charged_until_ = 0;
  uint64_t system_time_explained_ = 0;
  uint64_t due_ = 0;  // The CPU time of the next sample.
  bool is_behind_ = false;

  BriefThreads* alike_ = nullptr;
  uint64_t started_at_ = 0;
  uint64_t first_estimate_ = 0;  // 0 until the first sample.
  bool is_brief_ = false;
};

// Above it. The perf task clock samples user time. It must keep silent in the kernel, where a signal would
// cut system calls short, so the periods that it skips are system time. They are charged at the next tick
// that finds the thread in the kernel.
class FineCpuTime final : public Source {
 public:
  explicit FineCpuTime(const Event& event) : tick_(tick_length()), mean_period_(event.period) {}

  bool start() override;
  void stop() override;
  void abandon() override;
  Weight on_signal(const siginfo_t& info, const ucontext_t& context) override;

 private:
  uint64_t time_of_sample();
  Weight on_user_sample();
  Weight on_tick();

  const uint64_t tick_;
  const uint64_t mean_period_;
  PerfEvent task_clock_;
  Timer timer_;
  VariedPeriod period_;
  uint64_t charged_until_ = 0;
  uint64_t system_time_owed_ = 0;
  uint64_t wall_time_at_sample_ = 0;
  bool is_ahead_ = false;  // Of the CPU clock, as when a hypervisor takes time that the task clock counts.
  uint64_t time_at_tick_ = 0;
  uint64_t system_time_at_tick_ = 0;
};

}  // namespace plumbline::run
