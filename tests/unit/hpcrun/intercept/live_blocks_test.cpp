#include "hpcrun/intercept/memory/live_blocks.hpp"

#include <catch2/catch.hpp>
#include <memory>
#include <thread>
#include <vector>

TEST_CASE("Threads that share buckets each get their own blocks back, once") {
  const auto blocks = std::make_unique<plumbline::run::heap::LiveBlocks>();
  // Sixteen bytes share a bucket.
  static char memory[40'000];
  std::atomic<int> faults = 0;
  const auto work = [&](size_t first) {
    for (size_t at = first; at < sizeof memory; at += 4) faults += !blocks->add(memory + at, {at});
    for (size_t at = first; at < sizeof memory; at += 4) {
      faults += !blocks->may_hold(memory + at);
      const auto block = blocks->take(memory + at);
      faults += !block || block->weight != at || blocks->take(memory + at);
    }
  };
  std::vector<std::thread> threads;
  for (size_t first = 0; first < 4; ++first) threads.emplace_back(work, first);
  for (std::thread& thread : threads) thread.join();

  CHECK(faults == 0);
  CHECK_FALSE(blocks->may_hold(memory));
}
