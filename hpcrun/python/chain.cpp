#include "hpcrun/python/chain.hpp"

#include <algorithm>
#include <utility>

namespace plumbline::run::python {
namespace {

class ChainReader {
 public:
  ChainReader(const Interpreter& python, const Backtrace& native, MemoryReader& memory,
              std::span<Activation> room)
      : python_(python), layout_(python.layout), native_(native), memory_(memory), room_(room) {}

  std::span<const Activation> read(uintptr_t state, bool is_own) {
    state_ = state;
    if (layout_.link == Layout::Link::kEntryFrame) {
      read_by_entry_frames(word(state + layout_.thread.frame));
    } else if (layout_.thread.frame == 0) {
      read_by_call_records(word(state + layout_.thread.call));
    } else {
      for (uintptr_t frame = word(state + layout_.thread.frame); enter(frame) && add();) frame = previous();
      layout_.link == Layout::Link::kNone ? pair_with_evaluators(is_own)
                                          : pair_with_call_records(word(state + layout_.thread.call));
    }
    return room_.first(placed_);
  }

 private:
  static constexpr uint32_t kNowhere = UINT32_MAX;
  static constexpr size_t kLargestState = 512;

  uintptr_t word(uintptr_t address) {
    uintptr_t value = 0;
    memory_.read(address, value);
    return value;
  }
  // Makes it the frame that the next few functions are about. False if it is none.
  bool enter(uintptr_t frame) {
    const size_t size = layout_.minor < 11 ? kFrameSize : kNewFrameSize;
    frame_ = static_cast<const char*>(frame % sizeof frame == 0 ? memory_.find(frame, size) : nullptr);
    return frame_ != nullptr;
  }

  template <typename Value>
  Value field(unsigned offset) const {
    return *reinterpret_cast<const volatile Value*>(frame_ + offset);
  }
  // The last call record lies in the thread's state, and its link may be anything.
  bool is_on_stack(uintptr_t call) const { return call != 0 && call - state_ >= kLargestState; }
  uintptr_t previous() const { return field<uintptr_t>(layout_.frame.previous); }
  bool is_entry_frame() const {
    return layout_.frame.owner != 0 && field<uint8_t>(layout_.frame.owner) >= kOwnedByNativeStack;
  }

  // False when there is no room, which is also how a cycle ends.
  bool add() {
    constexpr uintptr_t kTag = 3;
    if (steps_++ >= room_.size()) return false;
    const auto [_, code, instruction, is_entry, owner, copy] = layout_.frame;
    room_[size_++] = {field<uintptr_t>(code) & ~kTag,
                      layout_.minor < 11 ? field<uint32_t>(instruction) : field<uintptr_t>(instruction),
                      copy ? field<uint32_t>(copy) : 0};
    return true;
  }

  // The interpreter's native frame that has this address on its stack.
  uint32_t host_of(uintptr_t address) const {
    for (uint32_t at = last_host_; at < native_.size; ++at) {
      if (!native_.holds(at, address)) continue;
      const bool is_before_gap = at + 1 == Backtrace::kKeptAtEachEnd;
      return python_.has(native_.frames[at]) || is_before_gap ? at : kNowhere;
    }
    const bool is_beyond = native_.size == 0 || address > native_.stack_pointers[native_.size - 1];
    return native_.end == Backtrace::End::kLost && is_beyond ? native_.size : kNowhere;
  }

  // Keeps the frames that were added since the last call, or with kNowhere drops them.
  void place(uint32_t host) {
    if (host == kNowhere) size_ = placed_;
    for (; placed_ < size_; ++placed_) room_[placed_].host = last_host_ = host;
  }

  // A chain that is too long keeps its inner end, in the innermost evaluator that is left.
  void place_overflow() {
    uint32_t at = last_host_;
    while (at < native_.size && !python_.is_evaluator(native_.frames[at])) ++at;
    place(at < native_.size ? at : kNowhere);
  }

  void read_by_entry_frames(uintptr_t frame) {
    for (; enter(frame); frame = previous()) {
      if (!add()) return place_overflow();
      if (!is_entry_frame()) continue;
      --size_;
      place(host_of(frame));
    }
  }

  // A record is published before it is filled. So its frames count only if they lead to those of the next.
  void read_by_call_records(uintptr_t call) {
    for (uintptr_t outer = 0; steps_++ < room_.size() && is_on_stack(call); call = outer) {
      outer = word(call + layout_.call.previous);
      uintptr_t frame = word(call + layout_.call.frame);
      bool is_complete = false;
      for (; !is_complete && enter(frame); frame = previous()) {
        if (!add()) return place_overflow();
        is_complete = layout_.frame.is_entry ? field<uint8_t>(layout_.frame.is_entry) != 0 : is_entry_frame();
        size_ -= is_entry_frame();
      }
      place(is_complete && frame == word(outer + layout_.call.frame) ? host_of(call) : kNowhere);
    }
  }

  // A call has its record a moment before its frame, so they are paired from the outside.
  void pair_with_call_records(uintptr_t innermost) {
    const auto outer = [&](uintptr_t call) { return word(call + layout_.call.previous); };
    size_t calls = 0;
    for (uintptr_t call = innermost; calls <= size_ + 1 && is_on_stack(call); call = outer(call)) ++calls;
    uintptr_t call = innermost;
    for (; calls > size_; --calls) call = outer(call);
    const size_t frames = std::exchange(size_, 0);
    for (size_t next = frames - calls; next < frames; ++next, call = outer(call)) {
      room_[size_++] = room_[next];
      place(host_of(call));
    }
  }

  // Only counting tells which call runs which frame. A call that is in the evaluator's cold part is not seen.
  void pair_with_evaluators(bool is_own) {
    const std::span frames(native_.frames, native_.size);
    size_t calls =
        std::ranges::count_if(frames, [&](const Frame& frame) { return python_.is_evaluator(frame); });
    const size_t count = std::exchange(size_, 0);
    size_t next = 0;
    const auto pair = [&](uint32_t host) {
      room_[size_++] = room_[next++];
      place(host);
    };
    const bool is_whole = native_.end == Backtrace::End::kRoot;
    const auto innermost =
        std::ranges::find_if(frames, [&](const Frame& frame) { return python_.has(frame); });
    while (is_whole && count - next > calls)
      pair(is_own && innermost != frames.end() ? innermost - frames.begin() : kNowhere);
    for (uint32_t at = 0; at < frames.size() && next < count; ++at) {
      if (python_.is_evaluator(frames[at]) && (calls-- <= count - next || !is_whole)) pair(at);
    }
    while (native_.end == Backtrace::End::kLost && next < count) pair(native_.size);
  }

  const Interpreter& python_;
  const Layout layout_;
  const Backtrace& native_;
  MemoryReader& memory_;
  std::span<Activation> room_;
  uintptr_t state_ = 0;
  const char* frame_ = nullptr;
  size_t size_ = 0;
  size_t placed_ = 0;
  size_t steps_ = 0;
  uint32_t last_host_ = 0;
};

}  // namespace

std::span<const Activation> read_chain(const Interpreter& python, uintptr_t state, const Backtrace& native,
                                       bool is_own, MemoryReader& memory, std::span<Activation> room) {
  return ChainReader(python, native, memory, room).read(state, is_own);
}

}  // namespace plumbline::run::python
