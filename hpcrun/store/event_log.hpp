#pragma once

#include <algorithm>

#include "hpcrun/store/measurement_file.hpp"
#include "libcommon/measurement/events.hpp"

namespace plumbline::run {

// One thread's packed events, in chunks that double in size.
class EventLog {
 public:
  // False when there is no room.
  template <typename Event>
  bool add(MeasurementFile& file, uint32_t thread, const Event& event) {
    if (end_ - next_ < ptrdiff_t{measurement::EventCoder::kLongest} && !begin_chunk(file, thread))
      return false;
    uint8_t* const head = next_;
    uint8_t* out = head + 1;
    std::atomic_ref(*head).store(coder_.pack(event, out), std::memory_order_release);
    next_ = out;
    return true;
  }

 private:
  static constexpr size_t kLargest = 16 << 10;

  [[gnu::noinline, gnu::cold]] bool begin_chunk(MeasurementFile& file, uint32_t thread) {
    const size_t room = size_ - sizeof(measurement::Chunk);
    measurement::Chunk* chunk = file.add(measurement::ChunkType::kEvents, thread, 0, {}, {}, room);
    if (!chunk) return false;
    next_ = reinterpret_cast<uint8_t*>(chunk + 1);
    end_ = next_ + room;
    size_ = std::min(size_ * 2, kLargest);
    coder_ = {};
    return true;
  }

  measurement::EventCoder coder_;
  uint8_t* next_ = nullptr;
  uint8_t* end_ = nullptr;
  size_t size_ = 8 * measurement::kUnit;
};

}  // namespace plumbline::run
