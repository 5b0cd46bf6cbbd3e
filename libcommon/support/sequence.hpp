// Lists that may be too long for memory, and are gone through once from first to last.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <vector>

namespace plumbline {

// It holds one batch of its items at a time. A copy goes on from the same place, by itself.
template <class T>
class Sequence {
 public:
  using value_type = T;
  // Adds the next items to an empty batch. Adding none ends the sequence.
  using Fill = std::function<void(std::vector<T>&)>;
  static constexpr size_t kBatch = 256;

  Sequence() = default;
  explicit Sequence(std::vector<T> items) : batch_(std::move(items)) {}
  explicit Sequence(Fill fill) : fill_(std::move(fill)) { pop_batch(); }

  bool empty() const { return at_ == batch_.size(); }
  const T& front() const { return batch_[at_]; }
  void pop() {
    if (++at_ == batch_.size()) pop_batch();
  }
  T take() {
    T item = front();
    pop();
    return item;
  }

  std::span<const T> batch() const { return std::span(batch_).subspan(at_); }
  void pop_batch() {
    batch_.clear();
    at_ = 0;
    if (fill_) fill_(batch_);
    if (batch_.empty()) *this = {};
  }

  // What `convert(item, batch)` adds for each item, which may be nothing.
  template <class Result, class Convert>
  Sequence<Result> into(Convert convert) && {
    return Sequence<Result>([rest = std::move(*this), convert](std::vector<Result>& batch) mutable {
      for (; !rest.empty() && batch.size() < kBatch; rest.pop()) convert(rest.front(), batch);
    });
  }

  // A range-based loop uses it up.
  struct Iterator {
    const T& operator*() const { return sequence->front(); }
    void operator++() const { sequence->pop(); }
    bool operator==(std::default_sentinel_t) const { return sequence->empty(); }

    Sequence* sequence;
  };
  Iterator begin() { return {this}; }
  std::default_sentinel_t end() const { return {}; }

 private:
  Fill fill_;
  std::vector<T> batch_;
  size_t at_ = 0;
};

// Reads `count` items from `offset` on. `file` points to an OpenFile. `sharers` are the sequences that will
// be open at once: the more, the smaller their batches.
template <class T>
Sequence<T> read_sequence(auto file, uint64_t offset, uint64_t count, size_t sharers = 1) {
  if (count == 0) return {};
  const size_t most = std::clamp<size_t>((8 << 20) / sharers, 2 << 10, 128 << 10) / sizeof(T);
  return Sequence<T>([=](std::vector<T>& batch) mutable {
    batch.resize(std::min<uint64_t>(count, most));
    file->read(offset, std::span(batch));
    offset += batch.size() * sizeof(T);
    count -= batch.size();
  });
}

// Joins sequences that are in order of `key(item)`. Among equal items, those of an earlier one come first.
template <class T, class Key>
Sequence<T> merge_sequences(std::vector<Sequence<T>> parts, Key key) {
  std::erase_if(parts, [](const Sequence<T>& part) { return part.empty(); });
  if (parts.size() < 2) return parts.empty() ? Sequence<T>() : std::move(parts.front());
  using Head = std::pair<std::decay_t<std::invoke_result_t<Key, const T&>>, size_t>;
  std::vector<Head> heads;
  for (size_t i = 0; i < parts.size(); ++i) heads.emplace_back(std::invoke(key, parts[i].front()), i);
  std::make_heap(heads.begin(), heads.end(), std::greater());
  return Sequence<T>([parts = std::move(parts), heads, key](std::vector<T>& batch) mutable {
    while (!heads.empty() && batch.size() < Sequence<T>::kBatch) {
      std::pop_heap(heads.begin(), heads.end(), std::greater());
      Head& head = heads.back();
      Sequence<T>& part = parts[head.second];
      // Parts seldom overlap much, so one is followed for as long as it leads.
      do {
        batch.push_back(part.take());
        if (!part.empty()) head.first = std::invoke(key, part.front());
      } while (!part.empty() && batch.size() < Sequence<T>::kBatch && !(heads.front() < head));
      if (part.empty()) {
        heads.pop_back();
      } else {
        std::push_heap(heads.begin(), heads.end(), std::greater());
      }
    }
  });
}

}  // namespace plumbline
