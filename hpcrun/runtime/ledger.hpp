#pragma once

#include <atomic>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::run {

// Keeps the account of one thread's wall time. The entries come from the kernel; only the CPU time within
// pauses comes from samples. All is usable in a signal handler.
class Ledger {
 public:
  // The thread calls these three, on a new Ledger.
  void start(long tid, uint64_t time);
  void write_to(measurement::Ledger& record) { record_ = &record; }
  // CPU time that a sample has found within a pause.
  void leave_out(uint64_t cpu_time) { paused_cpu_time_ += cpu_time; }

  // Any thread of the process may call these. `close` may take a descriptor for a moment, and gives the CPU
  // time.
  void update() { write(false); }
  uint64_t close() { return write(true); }
  uint64_t cpu_time() const;

 private:
  uint64_t write(bool asks_scheduler);
  uint64_t time_queued() const;

  std::atomic<measurement::Ledger*> record_ = nullptr;
  long tid_ = 0;
  uint64_t start_time_ = 0;
  uint64_t cpu_time_before_ = 0;
  uint64_t queued_before_ = 0;
  uint64_t paused_before_ = 0;
  uint64_t paused_cpu_time_ = 0;
};

}  // namespace plumbline::run
