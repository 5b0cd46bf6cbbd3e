#include "hpcrun/sources/counter_source.hpp"

#include <catch2/catch.hpp>
#include <deque>
#include <random>

#include "tests/unit/hpcrun/sources/model_pmu.hpp"

namespace plumbline::run {
namespace {

using Loss = Weight::Loss;

constexpr Counter kRaw{PERF_TYPE_RAW, 1, 0};
constexpr double kStep = ModelPmu::kStep;

// Sources and their events must live for ever.
const Event& make_event(uint64_t period, std::initializer_list<Counter> counters = {kRaw}) {
  static std::deque<Event> events;
  Event& event = events.emplace_back(Event{.kind = Event::Kind::kCounter});
  event.period = period;
  event.rate = period ? 0 : 200;
  event.counter_count = std::ranges::copy(counters, event.counters).out - event.counters;
  return event;
}

// What the threads of a process were charged, and what really happened.
struct Process {
  explicit Process(const Event& measured, const ModelPmu& machine = {}) : event(measured) { pmu = machine; }

  CounterSource& start_thread() {
    static std::deque<CounterSource> all;
    living.push_back(&all.emplace_back(event, [] { return pmu.rate_limit; }));
    living.back()->start();
    return *living.back();
  }

  void end_thread(CounterSource& thread) {
    unsampled += note(thread.take_unsampled());
    thread.stop();
    std::erase(living, &thread);
  }

  // Returns the weight of its samples. A second counter sees `subtracted` of the events.
  double step(double amount, double subtracted = 0) {
    truth += amount * (1 - subtracted);
    double weight = 0;
    for (const int descriptor : pmu.step({amount, amount * subtracted})) {
      siginfo_t info{};
      info.si_fd = descriptor;
      for (CounterSource* thread : living) weight += note(thread->on_signal(info, {}));
    }
    sampled += weight;
    return weight;
  }

  // Events come at one a nanosecond, in bursts and pauses of about these lengths.
  void work(double seconds, double burst_ms = 1000, double quiet_ms = 0, double subtracted = 0) {
    for (const double end = pmu.time + seconds * 1e9; pmu.time < end;) {
      for (const auto& [mean, amount] : {std::pair(burst_ms, kStep), std::pair(quiet_ms, 0.0)}) {
        const double length = mean * 1e6 * std::uniform_real_distribution(0.5, 1.5)(random);
        for (const double until = std::min(end, pmu.time + length); pmu.time < until;)
          step(amount, subtracted);
      }
    }
  }

  double note(const Weight& weight) {
    is_scaled |= weight.is_scaled;
    if (weight.loss != Loss::kNone) loss = weight.loss;
    return weight.amount;
  }

  const Event& event;
  std::vector<CounterSource*> living;
  std::mt19937 random{1};
  double truth = 0;
  double sampled = 0;
  double unsampled = 0;
  bool is_scaled = false;
  Loss loss = Loss::kNone;
};

}  // namespace

TEST_CASE("samples of a multiplexed counter add up to the truth, however the events come") {
  const auto [hz, period, burst_ms, quiet_ms, subtracted] = GENERATE(table<int, int, double, double, double>({
      {250, 200'000, 2, 0, 0},
      {250, 0, 500, 500, 0},
      {250, 200'000, 2, 18, 0},
      {1000, 200'000, 2, 18, 0},
      {250, 1'000'000, 10, 40, 0},
      {1000, 0, 10, 40, 0},
      {250, 0, 10, 40, 0},
      {100, 0, 10, 40, 0},
      {250, 1'000'000, 2, 0, 0.9},
      {250, 0, 2, 0, 0.9},
      {100, 0, 2, 0, 0.9},
  }));
  CAPTURE(hz, period, burst_ms, quiet_ms, subtracted);
  Process process(subtracted > 0 ? make_event(period, {kRaw, {PERF_TYPE_RAW, -1, 1}}) : make_event(period),
                  {.hz = static_cast<uint64_t>(hz), .competing_events = 8});
  process.start_thread();
  process.work(30, burst_ms, quiet_ms, subtracted);
  // Half of at least 600 short bursts are seen, by chance: three standard deviations are 12%.
  const bool is_by_chance = quiet_ms > 0 && burst_ms < 100;
  CHECK(process.sampled == Approx(process.truth).epsilon(is_by_chance ? 0.12 : 0.02));
  CHECK(process.is_scaled);
  CHECK(process.loss == Loss::kNone);
}

TEST_CASE("a counter that always runs is exact, with what it counted after its last sample") {
  Process process(make_event(GENERATE(0, 200'000, 1'000'000'000)));
  CounterSource& thread = process.start_thread();
  process.work(1, 2, 18);
  process.end_thread(thread);
  CHECK(process.sampled + process.unsampled == process.truth);
  CHECK_FALSE(process.is_scaled);
}

TEST_CASE("a period grows before the kernel would throttle its counter") {
  const double quiet_ms = GENERATE(0, 18);
  Process process(make_event(GENERATE(5'000, 50'000)), {.rate_limit = 8000});
  process.start_thread();
  process.work(2, 2, quiet_ms);
  pmu.rate_limit = 4000;
  process.work(2, 2, quiet_ms);
  CHECK(process.sampled == Approx(process.truth).epsilon(0.01));
}

TEST_CASE("throttling that cannot be avoided is reported") {
  Process process(make_event(0), {.rate_limit = 500});
  process.start_thread();
  for (int round = 0; round < 20; ++round) {
    for (int step = 0; step < 50'000; ++step) process.step(1);
    process.work(0.01);
  }
  REQUIRE(process.sampled < 0.95 * process.truth);
  CHECK(process.loss == Loss::kThrottled);
}

TEST_CASE("a generic event is counted on both kinds of core") {
  const uint64_t competing_events = GENERATE(1, 8);
  Process process(make_event(0, {{PERF_TYPE_HARDWARE, 1, ModelPmu::kBigCore << kPmuShift},
                                 {PERF_TYPE_HARDWARE, 1, ModelPmu::kSmallCore << kPmuShift}}),
                  {.competing_events = competing_events});
  CounterSource& thread = process.start_thread();
  process.work(2);
  pmu.core = ModelPmu::kSmallCore;
  process.work(2);
  process.end_thread(thread);
  CHECK(process.sampled == Approx(process.truth).epsilon(0.02));
  CHECK(process.is_scaled == (competing_events > 1));
}

TEST_CASE("time on a core that lacks the counter is estimated, and not charged to the code on the other") {
  const bool begins_on_small_core = GENERATE(false, true);
  Process process(make_event(1'000'000));
  CounterSource& thread = process.start_thread();
  for (const bool is_small : {begins_on_small_core, !begins_on_small_core}) {
    pmu.core = is_small ? ModelPmu::kSmallCore : ModelPmu::kBigCore;
    process.work(4);
  }
  process.end_thread(thread);
  CHECK(process.sampled == Approx(process.truth / 2).epsilon(0.05));
  CHECK(process.sampled + process.unsampled == Approx(process.truth).epsilon(0.001));
  CHECK(process.is_scaled);
}

TEST_CASE("a counter that never runs is reported") {
  Process process(make_event(0), {.core = ModelPmu::kSmallCore});
  CounterSource& thread = process.start_thread();
  process.work(0.01);
  process.end_thread(thread);
  CHECK(process.loss == Loss::kNeverRan);
}

TEST_CASE("threads that are shorter than a period are sampled in proportion") {
  constexpr int kThreads = 20'000;
  Process process(make_event(100));
  CounterSource& main_thread = process.start_thread();
  pmu.events[0].config = 1;  // It is idle.
  double early = 0;
  for (int number = 0; number < kThreads; ++number) {
    CounterSource& thread = process.start_thread();
    for (int step = 0; step < 10; ++step) early += process.step(1);
    for (int step = 0; step < 30; ++step) process.step(1);
    process.end_thread(thread);
  }
  process.end_thread(main_thread);
  // Of 8,000 samples, three standard deviations are 3% of the total and 1.5 points of a share.
  CHECK(process.sampled == Approx(process.truth).epsilon(0.03));
  CHECK(early / process.sampled == Approx(0.25).margin(0.015));
  CHECK(process.sampled + process.unsampled == Approx(process.truth).margin(100));
}

TEST_CASE("the counts of threads that are alive at the end are not lost") {
  Process process(make_event(1'000'000'000'000));
  CounterSource& main_thread = process.start_thread();
  for (int number = 0; number < 3; ++number) process.start_thread();
  for (int step = 0; step < 1000; ++step) process.step(1);
  process.end_thread(main_thread);
  CHECK(process.unsampled == 4000);
}

}  // namespace plumbline::run
