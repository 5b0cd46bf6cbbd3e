#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace plumbline::run {

// Divides a time that is known exactly among the kernel's ticks that fell within it.
//
// It keeps a balance: CPU time that the thread has used, less what ticks were charged. Each tick is charged
// its own length and an eighth of the balance, so the sum comes out right. If the balance grows large, ticks
// have missed a stretch, which is then taken out and shown as unplaced.
class TickShares {
 public:
  // `phase` is any random number.
  TickShares(uint64_t tick, uint64_t period, uint64_t phase)
      : tick_(tick), period_(period), credit_(phase % period) {}

  void set_period(uint64_t period) {
    credit_ = credit_ * 1024 / period_ * period / 1024;
    period_ = period;
  }

  void add(int64_t time) { owed_ += time; }

  // What a tick weighs that stands for `ticked`. It is 0 for those that a lower rate passes over.
  uint64_t weigh(uint64_t ticked) {
    credit_ += ticked;
    const auto due = static_cast<int64_t>(credit_ - credit_ % period_);
    credit_ %= period_;
    const int64_t weight = std::min({due + (owed_ - due) / 8, 3 * due, owed_ + 2 * step()});
    return take(weight);
  }

  // What is owed beyond chance while ticks may still come; at a thread's end; and if they are no use.
  uint64_t take_overdue() { return owed_ > 12 * step() ? take(owed_ - step()) : 0; }
  uint64_t take_rest() { return owed_ > 4 * step() ? take(owed_) : 0; }
  uint64_t take_all() { return take(owed_); }

  // Whether more has been charged than chance explains.
  bool is_overdrawn() const { return owed_ < -4 * step(); }

  // What is left, for another thread to go on with. It is negative if too much was charged.
  int64_t take_balance() { return std::exchange(owed_, 0); }

 private:
  int64_t step() const { return static_cast<int64_t>(std::max(tick_, period_)); }

  uint64_t take(int64_t time) {
    time = std::max<int64_t>(time, 0);
    owed_ -= time;
    return time;
  }

  const uint64_t tick_;
  uint64_t period_;
  uint64_t credit_;  // Ticked, and less than a period.
  int64_t owed_ = 0;
};

}  // namespace plumbline::run
