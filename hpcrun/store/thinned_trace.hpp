#pragma once

#include "hpcrun/store/frame.hpp"
#include "hpcrun/store/measurement_file.hpp"

namespace plumbline::run {

// A thread's samples over time, in a bounded space. When that is full, every second one of those that weigh
// least is dropped, and from then on samples are kept half as often.
class ThinnedTrace {
 public:
  static constexpr size_t kChunks = 32;
  static constexpr size_t kSamplesInChunk = 62;

  struct Place {
    MeasurementFile& file;
    uint32_t thread;
    uint64_t period;  // The shortest that the clock has.
  };

  // Adds `samples` that weigh `amount` together, of which the last came at `time`. Without room they are
  // left out of the trace, though not of the costs.
  void add(const Place& place, uint64_t time, NodeId node, uint64_t amount, uint32_t samples);

 private:
  using Sample = measurement::ThinnedSample;

  Sample get(size_t index) const { return chunks_[index / kSamplesInChunk][index % kSamplesInChunk]; }
  void set(size_t index, Sample sample);
  void append(const Place& place, Sample sample);
  void thin();

  Sample* chunks_[kChunks] = {};
  uint32_t size_ = 0;
  unsigned least_level_ = 0;
  uint64_t passed_over_ = 0;  // The periods since the last sample that was kept.
};

}  // namespace plumbline::run
