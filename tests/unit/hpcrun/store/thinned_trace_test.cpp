#include <catch2/catch.hpp>
#include <filesystem>

#include "libcommon/measurement/reader.hpp"
#include "tests/tools/forge.hpp"

namespace plumbline::run {
namespace {

constexpr uint64_t kPeriod = 5 * kMillisecond;
constexpr uint64_t kStart = 100 * kSecond;

tests::Forge forge;

// A thread runs `first` for a third of its time, and then `second`. Each weight stands for `samples`.
std::vector<measurement::TimedSample> thinned(uint64_t weights, uint64_t amount, uint32_t samples) {
  const std::string path = std::filesystem::temp_directory_path() / ("thinned-" + std::to_string(getpid()));
  forge.begin_file(path, {.start_time = kStart});
  forge.add_metric("time", {measurement::Unit::kNanoseconds, measurement::kSampled, kPeriod});
  forge.begin_thread({.start_time = kStart});
  for (uint64_t i = 0; i < weights; ++i) {
    const Frame frames[] = {Frame::code({}, i < weights / 3 ? 1 : 2),
                            Frame::entry(measurement::Entry::kMainThread)};
    forge.profile().trace_thinly(kStart + (i + 1) * amount, forge.profile().insert(frames), amount, samples);
  }
  forge.end_file();
  measurement::ThreadData data;
  measurement::Reader(path).read_thread(0, data);
  CHECK(std::filesystem::file_size(path) < 32 << 10);
  std::filesystem::remove(path);
  return data.trace;
}

TEST_CASE("A thinned trace is bounded, and its samples still weigh what the thread ran") {
  const auto [weights, periods, samples] = GENERATE(table<uint64_t, uint64_t, uint32_t>(
      {{300, 1, 1}, {300'000, 1, 1}, {30'000, 8, 1}, {3, 720'000, 720'000}}));
  const std::vector<measurement::TimedSample> trace = thinned(weights, periods * kPeriod, samples);
  CHECK(trace.size() >= std::min<size_t>(weights * samples, 900));
  CHECK(trace.size() <= ThinnedTrace::kChunks * ThinnedTrace::kSamplesInChunk);

  double all = 0, first = 0;
  for (const measurement::TimedSample& sample : trace) {
    all += static_cast<double>(sample.weight);
    if (sample.node == trace.front().node) first += static_cast<double>(sample.weight);
  }
  const auto truth = static_cast<double>(weights * periods * kPeriod);
  CHECK(all == Approx(truth).epsilon(0.005));
  CHECK(first == Approx(truth / 3).epsilon(0.01));
  CHECK(static_cast<double>(trace.back().time - kStart) == Approx(truth).epsilon(0.005));
}

}  // namespace
}  // namespace plumbline::run
