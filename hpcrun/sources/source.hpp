#pragma once

#include <csignal>
#include <cstdint>

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

// What a sample weighs.
struct Weight {
  // Something that the summary must tell of. It needs no amount.
  enum class Loss : uint8_t {
    kNone,
    kThrottled,             // Counts are missing, since the kernel held a counter back,
    kNeverRan,              // or never ran it.
    kTicksForNoPerf,        // CPU time is sampled by ticks alone, since perf events are forbidden,
    kTicksForNoDescriptor,  // or no descriptor could be spared.
  };

  uint64_t amount = 0;     // 0 means no sample.
  bool is_scaled = false;  // Estimated from a counter that ran for part of the time.
  uint32_t samples = 1;    // More for a blocking call, which is not interrupted.
  uint64_t unplaced = 0;   // Counted too, but in no known place.
  Loss loss = Loss::kNone;
  bool is_system_time = false;           // Of the amount,
  bool is_unplaced_system_time = false;  // and of all that is unplaced.
};

// Interrupts one thread, by the sample signal, as one event goes on. Only that thread calls it.
class Source {
 public:
  // Both may be called again and again. `start` is false if the source cannot run.
  virtual bool start() = 0;
  virtual void stop() = 0;

  // In a forked child, which has the descriptors but not the timers. The source may be another thread's.
  virtual void abandon() {}

  // Sees every sample signal of the thread, and weighs those that are its own.
  virtual Weight on_signal(const siginfo_t& info, const ucontext_t& registers) = 0;

  // Around a blocking call. A source whose signal would cut that short keeps quiet from `hold` to `release`,
  // which gives the weight of the call.
  virtual void hold() {}
  virtual Weight release() { return {}; }

  // A source that was given no rate may take fewer samples once the thread has many. Returns the new period,
  // or 0 if it has not changed.
  virtual uint64_t slow_down(uint32_t /*samples_so_far*/) { return 0; }

  // At a thread's end: what was counted and never sampled, if that is more than chance explains. All of it
  // is unplaced, `amount` too.
  virtual Weight take_unsampled() { return {}; }

  // Up to when a clock that runs during a hold has been charged; 0 for other sources.
  virtual uint64_t charged_until() const { return 0; }

 protected:
  ~Source() = default;
};

// In memory that is never freed; null if there is none.
Source* make_source(const Event& event, const Settings& settings);

}  // namespace plumbline::run
