#pragma once

#include <atomic>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::run {

// Keeps the account of one thread's wall time. Its entries are the kernel's own, and no sample changes them,
// but for the CPU time within pauses. All is usable in a signal handler.
class Ledger {
 public:
  // The thread calls these three, on a new Ledger.
  void start(uint64_t time, bool is_main_thread);
  void write_to(measurement::Ledger& record) { record_ = &record; }
  // CPU time that a sample has found within a pause.
  void leave_out(uint64_t cpu_time) { paused_cpu_time_ += cpu_time; }

  // Any thread of the process may call these. `close` may take a descriptor for a moment.
  void update() { write(false); }
  void close() { write(true); }
  uint64_t cpu_time() const;

 private:
  void write(bool asks_scheduler);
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
