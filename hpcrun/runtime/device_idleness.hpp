// Charges the time in which all devices are idle to what their host threads do meanwhile. A device reports
// late, so a sample waits here until all that could have been running at its time has been reported.
#pragma once

#include "hpcrun/store/profile.hpp"

namespace plumbline::run {

// What intercept/gpu tells the rest of the sampler.
struct DeviceNews {
  std::atomic<uint64_t> unsettled_since =
      UINT64_MAX;                       // When the oldest work was issued that may be unreported.
  std::atomic<uint64_t> last_time = 0;  // The end of the work that was reported last.
  uint64_t lag = 0;
  ModuleId tool{};  // A library that calls us back from within the driver. The frames of both are left out.
  ModuleId driver{};
};

inline constinit DeviceNews device_news{};

// One thread's samples that are not judged yet. Only `note_busy` is for other threads, and for no handler.
class IdleSamples {
 public:
  // Null if there is no memory.
  static IdleSamples* acquire();
  void give_back() { is_in_use_ = false; }

  void add(Profile& profile, const NodeRef& node, uint64_t time, uint64_t amount, uint32_t samples);
  // With `is_last`, no more will be reported.
  void charge_settled(Profile& profile, bool is_last);

  static void note_busy(uint64_t start, uint64_t end);
  // At the end of the process: gives reports that are under way a moment to come.
  static void await_reports();

 private:
  // If work stays unreported for longer than these last, the device counts as busy.
  static constexpr uint64_t kCapacity = 1 << 13;

  struct Sample {
    uint64_t from;  // The same as `time`, unless it stands for a whole call that blocked.
    uint64_t time;
    uint64_t amount;
    uint64_t busy;
    NodeRef node;
  };

  std::atomic<bool> is_in_use_;
  IdleSamples* next_;
  std::atomic<uint64_t> first_;
  std::atomic<uint64_t> end_;
  Sample samples_[kCapacity];
};

}  // namespace plumbline::run
