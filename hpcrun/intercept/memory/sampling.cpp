#include "hpcrun/intercept/memory/sampling.hpp"

#include <algorithm>

#include "hpcrun/base/system.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run::heap {
namespace {

// This many of a site's allocations are all chosen, then as many at one in two, at one in three, and so on.
constexpr uint32_t kChosenAtEachRate = 4096;
constexpr uint64_t kLongestStride = 256;

// A few leaks among many allocations would be seen badly. So while a path holds few blocks, each new
// peak of its live bytes takes this many off the count of those chosen.
constexpr uint32_t kCreditForGrowth = 256;
constexpr uint64_t kFewBlocks = 16384;

}  // namespace

void CallSite::adapt(size_t size, uint64_t live_bytes) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  uint32_t chosen =
      std::min<uint32_t>(std::atomic_ref(chosen_).load(kRelaxed) + 1, kChosenAtEachRate * kLongestStride);
  if (live_bytes > std::atomic_ref(most_live_bytes_).load(kRelaxed) && live_bytes / kFewBlocks < size) {
    std::atomic_ref(most_live_bytes_).store(live_bytes, kRelaxed);
    chosen -= std::min(chosen, kCreditForGrowth);
  }
  std::atomic_ref(chosen_).store(chosen, kRelaxed);
  const uint64_t longest = std::clamp<uint64_t>(kHeaviest / (size | 1), 1, kLongestStride);
  const uint64_t stride = std::min<uint64_t>(1 + chosen / kChosenAtEachRate, longest);
  std::atomic_ref(passed_over_).store(kUnit - kUnit / stride, kRelaxed);
}

uint64_t Sampler::weigh(uint32_t chance) {
  if (chance == CallSite::kUnit) return 1;
  if (random_ == 0) {
    random_ = hash_combine(now(), reinterpret_cast<uintptr_t>(this));
    place_in_unit_ = random_place();
    to_next_point_ += place_in_unit_;
  }
  // One that lies across two units can hold the points of both.
  uint64_t points = 0;
  for (; to_next_point_ < 0; ++points) {
    to_next_point_ += CallSite::kUnit - place_in_unit_;
    place_in_unit_ = random_place();
    to_next_point_ += place_in_unit_;
  }
  return (points * CallSite::kUnit + chance / 2) / chance;
}

uint32_t Sampler::random_place() {
  random_ += 0x9E3779B97F4A7C15;
  return hash_combine(random_, random_ >> 32) % CallSite::kUnit;
}

}  // namespace plumbline::run::heap
