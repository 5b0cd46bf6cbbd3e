#include "hpcrun/store/heap_history.hpp"

#include <catch2/catch.hpp>
#include <random>
#include <vector>

TEST_CASE("Each step of the heap's history has the most that was held in it, however long the run") {
  std::mt19937_64 random(GENERATE(1, 2, 3));
  plumbline::measurement::HeapHistory history{};
  std::vector<std::pair<uint64_t, uint64_t>> changes;
  for (uint64_t age = 0; changes.size() < 3000; age += random() % (uint64_t{1} << random() % 32)) {
    changes.emplace_back(age, random() % 1'000'000);
    plumbline::run::add_to_history(history, age, changes.back().second);
  }

  std::vector<uint64_t> most((changes.back().first >> history.shift) + 1);
  for (size_t i = 0; i < changes.size(); ++i) {
    const uint64_t until = changes[std::min(i + 1, changes.size() - 1)].first;
    for (uint64_t step = changes[i].first >> history.shift; step <= until >> history.shift; ++step)
      most[step] = std::max(most[step], changes[i].second);
  }
  CHECK(most.size() >= history.kSteps / 2);
  CHECK(std::vector(history.most, history.most + history.steps) == most);
}
