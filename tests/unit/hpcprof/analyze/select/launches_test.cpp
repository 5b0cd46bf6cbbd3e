#include "hpcprof/analyze/select/launches.hpp"

#include <catch2/catch.hpp>
#include <random>

namespace plumbline::analyze {

TEST_CASE("A rank that starts its second run before another starts its first stays in step") {
  const std::vector<RankLaunch> launches{
      {0, 2, 0, 1, 10}, {0, 2, 0, 1, 20}, {0, 2, 1, 1, 21}, {0, 2, 1, 1, 40}};
  CHECK(assign_runs(launches) == std::vector<uint32_t>{0, 1, 0, 1});
}

TEST_CASE("Launches of different sizes are different runs, even when no rank repeats") {
  CHECK(assign_runs(std::vector<RankLaunch>{{0, 2, 0, 1, 10}, {0, 4, 3, 1, 11}}) ==
        std::vector<uint32_t>{0, 1});
}

TEST_CASE("Runs of one job are recovered from skewed clocks when each host keeps one rank throughout") {
  constexpr uint64_t kSecond = 1'000'000'000;
  std::mt19937_64 random(1);
  for (int round = 0; round < 100; ++round) {
    const std::array<uint64_t, 4> skews{0, random() % (100 * kSecond), random() % (10'000 * kSecond),
                                        kSecond};
    std::vector<RankLaunch> launches;
    std::vector<uint32_t> truth;
    uint64_t start = 0;
    for (uint32_t run = 0; run < 5; ++run) {
      start += kSecond + random() % (60 * kSecond);
      for (int32_t rank = 0; rank < 16; ++rank) {
        if (rank % 4 != 0 && random() % 3 == 0) continue;
        const uint64_t host = rank / 4;
        launches.push_back({7, 16, rank, host, start + skews[host] + random() % (kSecond / 4)});
        truth.push_back(run);
      }
    }
    REQUIRE(assign_runs(launches) == truth);
  }
}

TEST_CASE("A host that missed a run is placed by the rhythm of the others, however wrong its clock") {
  const std::vector<RankLaunch> launches{
      {0, 2, 0, 1, 100}, {0, 2, 0, 1, 200}, {0, 2, 0, 1, 900}, {0, 2, 1, 2, 5'100}, {0, 2, 1, 2, 5'901}};
  CHECK(assign_runs(launches) == std::vector<uint32_t>{0, 1, 2, 0, 2});
}

}  // namespace plumbline::analyze
