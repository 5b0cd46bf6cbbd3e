#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "hpcrun/sources/tick_judge.hpp"
#include "hpcrun/sources/tick_shares.hpp"
#include "hpcrun/sources/tick_watch.hpp"

namespace plumbline::run {
namespace {

constexpr uint64_t kMicrosecond = 1000;
constexpr uint64_t kTick = 4000 * kMicrosecond;

// A thread that works for `work` and then sleeps until `next_start` says. Gives the share of its ticks that
// are trusted.
template <class NextStart>
double trusted_share(uint64_t work, uint64_t start, NextStart next_start, bool is_shared = false) {
  TickJudge judge(kTick, 5);
  int ticks = 0;
  int trusted = 0;
  for (uint64_t used = 0; ticks < 2000; start = next_start(start)) {
    bool has_slept = true;
    uint64_t from = start;
    for (uint64_t tick = (start / kTick + 1) * kTick; tick < start + work; from = tick, tick += kTick) {
      judge.observe(static_cast<int64_t>(std::exchange(used, 0) + tick - from), kTick,
                    {std::exchange(has_slept, false), is_shared && ticks % 2 == 0}, tick);
      ++ticks;
      trusted += judge.is_fair();
    }
    used += start + work - from;
  }
  return 1.0 * trusted / ticks;
}

TEST_CASE("Ticks are trusted for a thread that wakes at random") {
  std::mt19937_64 random(1);
  const uint64_t work = GENERATE(300, 2400, 6000, 50000) * kMicrosecond;
  CHECK(trusted_share(work, 0, [&](uint64_t start) { return start + work + random() % (3 * kTick); }) > 0.97);
}

TEST_CASE("Ticks are not trusted for a thread that keeps their pace, even if it meets as many as it should") {
  const uint64_t pace = GENERATE(1000, 4000, 10000, 20000) * kMicrosecond;
  CHECK(trusted_share(pace * 6 / 10, pace * 9 / 10, [&](uint64_t start) { return start + pace; }) < 0.1);
}

TEST_CASE("Ticks are not trusted for a thread that wakes often on a shared core") {
  std::mt19937_64 random(1);
  const uint64_t work = GENERATE(1500, 200000) * kMicrosecond;
  const auto next_start = [&](uint64_t start) { return start + work + random() % kTick; };
  CHECK(trusted_share(work, 0, next_start, true) == Approx(work > kTick).margin(0.03));
}

TEST_CASE("Ticks are trusted for the system time that samples with a long period leave over") {
  constexpr int64_t kPeriod = 10 * kTick;
  TickJudge judge(kTick, 33);
  judge.set_period(kPeriod);
  std::mt19937_64 random(1);
  int64_t used = 0;
  int judged = 0, trusted = 0;
  for (uint64_t tick = 0; tick < 20000; ++tick) {
    used += kTick;
    if (random() % 2 == 0) {
      judge.observe(std::exchange(used, 0), kTick, {}, tick * kTick);
      ++judged;
      trusted += judge.is_fair();
    } else if (tick % 10 == 0) {
      used -= kPeriod;
    }
  }
  CHECK(trusted > 0.97 * judged);
}

TEST_CASE("Ticks share out exactly the time that there is, though they count too much or too little") {
  const int64_t time = GENERATE(2000, 4000, 7000) * static_cast<int64_t>(kMicrosecond);
  TickShares shares(kTick, 5000 * kMicrosecond, 0);
  uint64_t placed = 0;
  for (int tick = 0; tick < 1000; ++tick) {
    shares.add(time);
    placed += shares.weigh(kTick);
    REQUIRE(shares.take_overdue() == 0);
  }
  CHECK(static_cast<double>(placed) == Approx(1000.0 * static_cast<double>(time)).epsilon(0.01));
}

constexpr uint64_t kWatchedTicks = 1'000'000;

struct Watched {
  uint64_t signals = 0;
  std::map<int, double> ticks;  // By place: as they were, and as the signals stand for them.
  std::map<int, double> found;
};

// `place_of` gives a tick's system call, or 0 in user mode. A signal waits until the call has ended.
template <class PlaceOf>
Watched watch_ticks(uint64_t period, PlaceOf place_of) {
  TickWatch watch(kTick, 1);
  Watched watched;
  for (uint64_t tick = 0; tick < kWatchedTicks; ++watched.signals) {
    watch.watch_few(period);
    uint64_t user = 0, system = 0;
    int place = 0;
    for (const uint64_t due = tick + watch.stride(); tick < due || (place != 0 && place_of(tick) == place);) {
      ++watched.ticks[place = place_of(tick++)];
      (place == 0 ? user : system) += kTick;
    }
    watched.found[place] += static_cast<double>(watch.observe(user, system)) / kTick;
  }
  return watched;
}

TEST_CASE("At most 1% of all ticks are missed in the kernel, however they come in bursts") {
  const uint64_t burst = GENERATE(1, 3, 8, 40);
  const uint64_t cycle = GENERATE(45, 101, 350, 900, 20000);
  Watched watched = watch_ticks(
      2 * kTick, [&](uint64_t tick) { return tick % cycle < burst ? 1 + static_cast<int>(tick % 2) : 0; });
  CHECK(watched.ticks[0] + watched.found[1] + watched.found[2] >= 0.99 * kWatchedTicks);
  if (cycle == 20000) CHECK(watched.signals < kWatchedTicks / 5);
}

TEST_CASE("At a low rate, few signals give short and long calls their shares, whatever the rhythm") {
  const uint64_t spacing = GENERATE(5, 10, 40);
  const uint64_t cycle = GENERATE(20, 40, 41, 80);
  Watched watched = watch_ticks(spacing * kTick, [&](uint64_t tick) {
    const uint64_t phase = tick % cycle;
    return phase == 0 ? 1 : phase == 1 ? 2 : phase >= 5 && phase < 17 ? 3 : 0;
  });
  CHECK(watched.signals < 2.1 * kWatchedTicks / spacing);
  CHECK(watched.found[0] == 0);
  for (const int place : {1, 2, 3}) {
    const double deviation = std::sqrt(watched.ticks[place] * static_cast<double>(spacing));
    CHECK(watched.found[place] == Approx(watched.ticks[place]).margin(4 * deviation));
  }
}

TEST_CASE("A long stretch without ticks is unplaced, and not given to the next") {
  TickShares shares(kTick, kTick, 0);
  shares.add(1000 * kTick);
  const uint64_t placed = shares.weigh(kTick);
  CHECK(placed <= 3 * kTick);
  CHECK(shares.take_overdue() >= 996 * kTick);
}

}  // namespace
}  // namespace plumbline::run
