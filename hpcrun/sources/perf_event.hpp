#pragma once

#include <optional>

#include "hpcrun/sources/perf_attributes.hpp"
#include "hpcrun/sources/perf_descriptor.hpp"

namespace plumbline::run {

// A perf event of the calling thread that sends the sample signal on overflow. It has no buffer, and it
// outlives the program's closing of its descriptor.
class PerfEvent {
 public:
  struct Reading {
    uint64_t count;
    uint64_t time_enabled;
    uint64_t time_running;
  };

  bool open(const perf_event_attr& attributes);
  void close();
  void abandon();

  // Call on every sample signal. True if this event sent it.
  bool on_signal(const siginfo_t& info);

  void set_period(uint64_t period);

  // From one to the other it goes on counting, but sends no signal.
  void mute();
  void unmute(bool has_overflowed);

  // What was counted since the last call. None if that was lost with the descriptor.
  std::optional<Reading> take();
  // The count that `take` would give. Any thread may ask.
  uint64_t peek() const;

 private:
  std::optional<Reading> read() const;
  // False if the event had to be opened again.
  bool keep_descriptor();

  perf_event_attr attributes_{};
  PerfDescriptor descriptor_;
  void* page_ = nullptr;
  Reading taken_{};
  unsigned signals_seen_ = 0;
  unsigned overflows_spent_ = 0;
};

}  // namespace plumbline::run
