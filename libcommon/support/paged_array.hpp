#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <optional>
#include <vector>

#include "libcommon/support/open_file.hpp"

namespace plumbline {

// An array of which only the parts in use are in memory. The rest lies in a temporary file. It is for one
// thread, even to read.
template <class T>
class PagedArray {
 public:
  // It begins with `size` items whose bytes are zero. It is quick while it is used near at most `places`.
  explicit PagedArray(size_t places, size_t size = 0)
      : most_frames_(1024 + 2 * places), size_(size), pages_((size + kPage - 1) / kPage) {}
  PagedArray(PagedArray&&) = default;  // NOLINT(performance-noexcept-move-constructor): a deque's may throw.

  size_t size() const { return size_; }
  T operator[](size_t index) const { return frame_of(index).items[index % kPage]; }

  // The result is valid until the array is next used.
  T& change(size_t index) {
    Frame& frame = frame_of(index);
    frame.is_changed = true;
    return frame.items[index % kPage];
  }

  void push_back(const T& item) {
    if (size_ % kPage == 0) pages_.push_back(nullptr);
    change(size_++) = item;
  }

  // The first index from `first` up to `end` whose item is not `is_before`, or else `end`. The search spreads
  // out from `near`, and leaves its result there.
  template <class IsBefore>
  size_t partition_point(size_t first, size_t end, size_t& near, IsBefore is_before) const {
    const auto comes_later = [&](size_t index) { return index < end && is_before((*this)[index]); };
    size_t low = std::clamp(near, first, end), high = low;
    for (size_t step = 1; comes_later(high); step *= 2) {
      low = high + 1;
      high = std::min(high + step, end);
    }
    const bool lies_above = low > near;
    for (size_t step = 1; !lies_above && low > first && !comes_later(low - 1); step *= 2) {
      high = low - 1;
      low -= std::min(step, low - first);
    }
    while (low < high) {
      const size_t middle = (low + high) / 2;
      if (comes_later(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return near = low;
  }

 private:
  static constexpr size_t kPage = std::bit_floor((12 << 10) / sizeof(T));

  struct Frame {
    size_t page;
    bool is_changed;
    std::array<T, kPage> items;
  };

  Frame& frame_of(size_t index) const {
    Frame* frame = pages_[index / kPage];
    return frame ? *frame : load(index / kPage);
  }

  [[gnu::noinline]] Frame& load(size_t page) const {
    Frame& frame = frames_.size() < most_frames_ ? frames_.emplace_back() : free_oldest();
    const auto bytes = std::as_writable_bytes(std::span(frame.items));
    const size_t stored = page < pages_in_file_ ? file_->read_some(page * bytes.size(), bytes) : 0;
    std::ranges::fill(bytes.subspan(stored), std::byte{});
    frame.page = page;
    frame.is_changed = false;
    return *(pages_[page] = &frame);
  }

  Frame& free_oldest() const {
    Frame& frame = frames_[freed_++ % frames_.size()];
    if (frame.is_changed) {
      if (!file_) file_.emplace(OpenFile::temporary());
      file_->write(frame.page * sizeof frame.items, frame.items);
      pages_in_file_ = std::max(pages_in_file_, frame.page + 1);
    }
    pages_[frame.page] = nullptr;
    return frame;
  }

  size_t most_frames_;
  size_t size_;
  mutable std::vector<Frame*> pages_;  // Null for one that is not in memory.
  mutable std::deque<Frame> frames_;
  mutable size_t freed_ = 0;
  mutable std::optional<OpenFile> file_;
  mutable size_t pages_in_file_ = 0;
};

}  // namespace plumbline
