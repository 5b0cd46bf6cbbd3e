#include "hpcrun/intercept/memory/sampling.hpp"

#include <catch2/catch.hpp>

using plumbline::run::heap::CallSite;
using plumbline::run::heap::Sampler;

namespace {

// The bytes that one allocation is counted as.
uint64_t estimate(Sampler& sampler, CallSite& site, size_t size) {
  const uint32_t chance = site.chance(size);
  if (!sampler.hits(chance)) return 0;
  site.adapt(size, 0);
  return sampler.weigh(chance) * size;
}

void make_busy(CallSite& site, size_t size) {
  for (int i = 0; i < 2'000'000; ++i) site.adapt(size, 0);
}

}  // namespace

TEST_CASE("A site's first thousands of allocations, and all large ones, count exactly") {
  Sampler sampler;
  CallSite quiet{};
  CallSite large{};
  make_busy(large, 16);  // As by another site that has the same index.
  int inexact = 0;
  for (int i = 0; i < 4000; ++i)
    inexact += estimate(sampler, quiet, 24) != 24 || estimate(sampler, large, 1 << 20) != 1 << 20;
  CHECK(inexact == 0);
}

TEST_CASE("A busy site is seldom chosen, and yet its total is close") {
  Sampler sampler;
  CallSite site{};
  uint64_t total = 0;
  int chosen = 0;
  for (int i = 0; i < 5'000'000; ++i) {
    const uint64_t bytes = estimate(sampler, site, 100);
    total += bytes;
    chosen += bytes > 0;
  }
  CHECK(chosen < 250'000);
  CHECK(total == Approx(500'000'000).epsilon(0.001));
}

TEST_CASE("Threads that allocate only once at a busy site add up without bias") {
  CallSite site{};
  make_busy(site, 32 << 10);
  uint64_t total = 0;
  for (int thread = 0; thread < 1'000'000; ++thread) {
    Sampler sampler;
    total += estimate(sampler, site, 32 << 10);
  }
  // At one in eight, this is seven standard deviations.
  CHECK(total == Approx(1e6 * (32 << 10)).epsilon(0.02));
}
