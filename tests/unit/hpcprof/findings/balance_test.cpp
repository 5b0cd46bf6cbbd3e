#include "hpcprof/findings/balance.hpp"

#include <catch2/catch.hpp>
#include <random>

namespace plumbline::report {
namespace {

constexpr double kPeriod = 0.005;

TEST_CASE("sampling noise is seldom taken for imbalance, however many ranks there are") {
  const size_t ranks = GENERATE(2, 16, 1000);
  const double samples = GENERATE(0.5, 10, 200);
  std::mt19937 random(1);
  std::poisson_distribution<int> count(samples);
  int alarms = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> work(ranks);
    for (double& seconds : work) seconds = count(random) * kPeriod;
    alarms += Balance(work, 0, kPeriod).saving(work) > 0;
  }
  CHECK(alarms <= 1);
}

TEST_CASE("the saving is the maximum less the mean") {
  CHECK(Balance({3, 2, 2, 2}, 0, kPeriod).saving({2, 1, 1, 1}) == 0.75);
}

TEST_CASE("different work of equal length is no imbalance") {
  CHECK(Balance({2, 2}, 0.1, kPeriod).saving({2, 0}) == 0);
}

TEST_CASE("imbalances that cancel count when the ranks were seen to wait") {
  CHECK(Balance({2, 2}, 2, kPeriod).saving({2, 0}) == 1);
}

TEST_CASE("of different work of unequal length, only the surplus of the longer counts") {
  const Balance balance({3, 2}, 0, kPeriod);
  CHECK(balance.saving({3, 0}) == 0.5);
  CHECK(balance.saving({0, 2}) == 0);
}

}  // namespace
}  // namespace plumbline::report
