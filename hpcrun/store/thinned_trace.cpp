#include "hpcrun/store/thinned_trace.hpp"

#include <bit>
#include <utility>

namespace plumbline::run {
namespace {

constexpr size_t kCapacity = ThinnedTrace::kChunks * ThinnedTrace::kSamplesInChunk;
constexpr unsigned kHighestLevel = 31;

}  // namespace

void ThinnedTrace::add(const Place& place, uint64_t time, NodeId node, uint64_t amount, uint32_t samples) {
  const uint64_t each = amount / samples;
  // The nearest power of two. It is above 0 once the clock has slowed down.
  const unsigned own_level = std::min<unsigned>(std::bit_width(each * 3 / 4 / place.period), kHighestLevel);
  for (uint64_t left = samples; left > 0;) {
    const unsigned level = std::max(least_level_, own_level);
    const uint64_t missing = (uint64_t{1} << level) - std::min(passed_over_, (uint64_t{1} << level) - 1);
    const uint64_t needed = ((missing - 1) >> own_level) + 1;
    if (needed > left) {
      passed_over_ += left << own_level;
      return;
    }
    left -= needed;
    passed_over_ = 0;
    const uint64_t age = time - place.file.header().start_time;
    const uint64_t ticks = (age - std::min(age, left * each)) >> Sample::kTimeShift;
    const Sample sample{index_of(node), level, ticks};
    if (sample.node == index_of(node) && sample.time == ticks) append(place, sample);
  }
}

void ThinnedTrace::set(size_t index, Sample sample) {
  publish(&chunks_[index / kSamplesInChunk][index % kSamplesInChunk], sample);
}

void ThinnedTrace::append(const Place& place, Sample sample) {
  Sample*& chunk = chunks_[size_ / kSamplesInChunk];
  if (!chunk) {
    measurement::Chunk* added = place.file.add(measurement::ChunkType::kThinnedTrace, place.thread,
                                               place.period / 1000, {}, {}, kSamplesInChunk * sizeof sample);
    if (!added) return;
    chunk = reinterpret_cast<Sample*>(added + 1);
  }
  set(size_++, sample);
  if (size_ < kCapacity) return;
  while (size_ > kCapacity / 4 * 3) thin();
}

void ThinnedTrace::thin() {
  const unsigned lightest = least_level_;
  least_level_ = std::min(least_level_ + 1, kHighestLevel);
  uint32_t kept = 0;
  bool drops_next = true;
  for (uint32_t index = 0; index < size_; ++index) {
    Sample sample = get(index);
    if (sample.level <= lightest) {
      if (std::exchange(drops_next, !drops_next)) continue;
      sample.level = least_level_;
    }
    set(kept++, sample);
  }
  while (size_ > kept) set(--size_, {});
}

}  // namespace plumbline::run
