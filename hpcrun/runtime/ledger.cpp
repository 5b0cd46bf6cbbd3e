#include "hpcrun/runtime/ledger.hpp"

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run {
namespace {

using measurement::kUnknownTime;

// Reading schedstat is slow. A thread that was off a core for less than this ends without it.
constexpr uint64_t kWorthAsking = 10 * kMillisecond;

uint64_t less(uint64_t time, uint64_t part) { return time - std::min(time, part); }

}  // namespace

void Ledger::start(long tid, uint64_t time) {
  tid_ = tid;
  start_time_ = time;
  cpu_time_before_ = cpu_time();
  // Only the main thread can have waited in an earlier image.
  if (tid == process.pid) queued_before_ = time_queued();
  paused_before_ = process.pauses.total();
}

uint64_t Ledger::cpu_time() const {
  // The kernel's encoding of a thread's CPU clock.
  const auto clock = static_cast<clockid_t>(~static_cast<uint32_t>(tid_) << 3 | 6);
  return less(read_clock(clock), cpu_time_before_);
}

// The second of three numbers. All are 0 if the kernel keeps no such statistics.
uint64_t Ledger::time_queued() const {
  const auto text = start_of_file<80>(Text<64>("/proc/self/task/", tid_, "/schedstat").c_str());
  const std::optional<uint64_t> queued = text.number_after(" ");
  const bool is_known = queued && !text.view().starts_with("0 0 0") && queued_before_ != kUnknownTime;
  return is_known ? less(*queued, queued_before_) : kUnknownTime;
}

uint64_t Ledger::write(bool asks_scheduler) {
  measurement::Ledger* record = record_;
  const uint64_t cpu = cpu_time();
  if (!record) return cpu;
  const uint64_t paused = less(process.pauses.total(), paused_before_);
  const uint64_t time = now();
  const uint64_t measured = less(time - start_time_, paused);
  const uint64_t running = std::min(less(cpu, paused_cpu_time_), measured);
  const bool knows_running = paused == 0 || process.cpu_time_metric != kNoMetric;

  uint64_t queued =
      asks_scheduler && knows_running && measured - running > kWorthAsking ? time_queued() : kUnknownTime;
  if (queued != kUnknownTime) {
    // A thread waits for a core in proportion to its use of one, within pauses too.
    constexpr uint64_t kWhole = 1024;
    queued = std::min(queued / kWhole * (running * kWhole / std::max<uint64_t>(cpu, 1)), measured - running);
  }
  record->paused = paused;
  record->running = knows_running ? running : kUnknownTime;
  record->queued = queued;
  std::atomic_ref(record->until).store(time, std::memory_order_release);
  return cpu;
}

}  // namespace plumbline::run
