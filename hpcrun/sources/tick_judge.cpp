#include "hpcrun/sources/tick_judge.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>

#include "hpcrun/base/system.hpp"

namespace plumbline::run {
namespace {

constexpr uint64_t kCycle = 200 * kMillisecond;
constexpr unsigned kFadeEvery = 127;  // So that a slot's count fits in a byte.
constexpr unsigned kSteadyEnough = 8;

}  // namespace

TickJudge::TickJudge(uint64_t tick, int64_t tolerance)
    : tick_(tick), tolerance_(tolerance), slot_count_(std::clamp<uint64_t>(kCycle / tick, 1, kMostSlots)) {}

void TickJudge::observe(int64_t used, uint64_t ticked, Breaks breaks, uint64_t wall_time) {
  if (++observed_ % kFadeEvery == 0) fade();
  // One wild error must not hide all the others in its variance.
  const auto tick = static_cast<int64_t>(tick_);
  const auto wild = static_cast<int64_t>(4 * std::max(tick_, period_));
  const int64_t error = std::clamp(used - static_cast<int64_t>(ticked), -wild, wild);
  steady_ = !breaks.has_slept && std::abs(error) < tick / 8 ? steady_ + 1 : 0;
  ticked_ += static_cast<int64_t>(ticked / 1000);
  errors_ += error / 1000;
  squared_errors_ += error / 1000 * (error / 1000);
  preemptions_ += breaks.was_preempted;
  if (breaks.has_slept) {
    ++wakes_;
    pairs_ += wakes_by_slot_[(wall_time + tick_ / 4) / tick_ % slot_count_]++;
  }
  // It takes more evidence to lose trust than to go on without it.
  const int64_t sigmas = is_suspect_ ? 1 : 4;
  is_suspect_ = are_too_many_or_few(sigmas) || do_sleeps_follow_ticks(sigmas) || wakes_on_shared_core();
}

bool TickJudge::is_fair() const { return !is_suspect_ || steady_ >= kSteadyEnough; }

// The errors of fair ticks have a mean of zero. But a thread that hardly sleeps meets too many only because
// others dodge theirs, which has nothing to do with where it is.
bool TickJudge::are_too_many_or_few(int64_t sigmas) const {
  const bool sleeps = wakes_ * 8 * static_cast<int64_t>(tick_ / 1000) > ticked_;
  const int64_t error = sleeps ? std::abs(errors_) : errors_;
  return error * 100 > ticked_ * tolerance_ && error * error > sigmas * sigmas * squared_errors_;
}

// A pace that is a multiple of the tick may meet the right number of ticks, but always the same ones.
bool TickJudge::do_sleeps_follow_ticks(int64_t sigmas) const {
  const int64_t by_chance = wakes_ * (wakes_ - 1) / (2 * static_cast<int64_t>(slot_count_)) + 1;
  const int64_t excess = pairs_ - by_chance - by_chance / 4;
  return excess > 0 && excess * excess > sigmas * sigmas * by_chance;
}

// A thread that wakes on a busy core often gets that at the next tick, and so starts its work in step with
// them.
bool TickJudge::wakes_on_shared_core() const {
  constexpr int64_t kEvidence = 4;
  const int64_t ticks = ticked_ / static_cast<int64_t>(tick_ / 1000);
  return wakes_ * 4 > ticks && preemptions_ >= kEvidence && preemptions_ * 8 > ticks;
}

void TickJudge::fade() {
  preemptions_ /= 2;
  ticked_ /= 2;
  errors_ /= 2;
  squared_errors_ /= 2;
  wakes_ = pairs_ = 0;
  for (uint8_t& count : std::span(wakes_by_slot_, slot_count_)) {
    count /= 2;
    wakes_ += count;
    pairs_ += count * (count - 1) / 2;
  }
}

}  // namespace plumbline::run
