#pragma once

#include <atomic>

#include "hpcrun/sources/perf_event.hpp"
#include "hpcrun/sources/scaled_count.hpp"
#include "hpcrun/sources/source.hpp"
#include "hpcrun/sources/throttle_guard.hpp"
#include "hpcrun/sources/varied_period.hpp"

namespace plumbline::run {

// A perf or PAPI event: a weighted sum of the kernel's counters. Each that adds to the sum overflows by
// itself; those that subtract are read at the others' overflows. A sample weighs what was really counted.
//
// A thread may end within its first period. So every thread but the first starts at a random point of a
// period, and its first sample weighs a whole one. The excess is its advance. On average that equals what the
// thread counts after its last sample. The difference is pooled, and goes to `take_unsampled` at the end.
class CounterSource final : public Source {
 public:
  // It must never be destroyed, since the other sources keep a pointer to it.
  explicit CounterSource(const Event& event, ThrottleGuard::RateLimit rate_limit = kernel_rate_limit);

  bool start() override;
  void stop() override;
  void abandon() override;
  Weight on_signal(const siginfo_t& info, const ucontext_t& registers) override;
  void hold() override;
  Weight release() override;
  Weight take_unsampled() override;

 private:
  struct Term {
    const Counter* counter = nullptr;
    Term* first_twin = nullptr;  // Twins count one thing on different kinds of core, and share its `scale`.
    PerfEvent event;
    VariedPeriod period;
    uint64_t first_period = 0;  // Until it has passed.
    ScaledCount scale;
    ThrottleGuard guard;
  };

  // What the threads of one event have in common.
  struct Pool {
    std::atomic<int64_t> threads = 0;
    std::atomic<int64_t> uncharged = 0;  // Below 0 if their samples weighed too much.
  };

  std::span<Term> terms() { return {terms_, event_.counter_count}; }
  bool open(Term& term);
  uint64_t count(Term& term, uint64_t if_lost);
  Weight settle();
  void end_first_period(Term& term, uint64_t counted, Weight& weight);
  void adjust_period(Term& term, Weight& weight);
  void pool_other_threads();

  static inline constinit std::atomic<CounterSource*> newest_ = nullptr;

  const Event& event_;
  ThrottleGuard::RateLimit rate_limit_;
  CounterSource* older_ = nullptr;
  Pool own_pool_;
  Pool* pool_ = &own_pool_;  // That of the event's oldest source.
  Term terms_[Event::kMaxCounters];
  int64_t balance_ = 0;  // Counted and not yet charged. Below 0, it is taken off the next sample.
  std::atomic<int64_t> advance_ = 0;  // Charged or pooled, and not yet counted.
  std::atomic<bool> is_running_ = false;
  bool is_first_thread_ = false;
  bool starts_at_random_ = false;
  volatile bool is_held_ = false;
};

}  // namespace plumbline::run
