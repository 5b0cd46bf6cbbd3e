#include "hpcrun/intercept/handle_map.hpp"

#include <catch2/catch.hpp>
#include <map>
#include <random>

TEST_CASE("A handle map agrees with std::map while keys come and go") {
  plumbline::run::HandleMap<uint64_t> map;
  std::map<uint64_t, uint64_t> model;
  std::mt19937_64 random(1);
  int disagreements = 0;
  for (uint64_t value = 1; value < 100'000; ++value) {
    const uint64_t key = (1 + random() % 2000) * 64;
    uint64_t& expected = model[key];
    switch (random() % 4) {
      case 0: disagreements += map.exchange(key, value) != std::exchange(expected, value); break;
      case 1:
        if (expected == 0) expected = value;
        disagreements += map.emplace(key, value) != expected;
        break;
      case 2: disagreements += map.take(key) != std::exchange(expected, 0); break;
      default: disagreements += map.find(key) != expected;
    }
  }
  CHECK(disagreements == 0);
}

TEST_CASE("A handle map hands back what is offered under an invalid handle") {
  plumbline::run::HandleMap<uint64_t> map;
  map.exchange(1, 7);
  CHECK(map.exchange(0, 5) == 5);
  CHECK(map.find(0) == 0);
  CHECK(map.take(0) == 0);
}
