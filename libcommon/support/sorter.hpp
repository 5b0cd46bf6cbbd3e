#pragma once

#include <memory>
#include <utility>

#include "libcommon/support/open_file.hpp"
#include "libcommon/support/sequence.hpp"

namespace plumbline {

// Sorts any number of items by `kKey`, which is a member or a function of one, and keeps the order of equal
// ones. Beyond `kBytes` of them, it puts sorted runs into a temporary file, and merges those.
template <class T, auto kKey, size_t kBytes = 8 << 20>
class Sorter {
 public:
  void add(const T& item) {
    if (items_.size() == kBytes / sizeof(T)) write_run();
    items_.push_back(item);
  }

  // Leaves the sorter empty.
  Sequence<T> sorted() {
    if (!file_) {
      sort();
      return Sequence<T>(std::exchange(items_, {}));
    }
    write_run();
    std::vector<Sequence<T>> parts;
    for (const Run& run : runs_)
      parts.push_back(read_sequence<T>(file_, run.first * sizeof(T), run.end - run.first, runs_.size()));
    *this = {};
    return merge_sequences(std::move(parts), key_of);
  }

 private:
  struct Run {
    uint64_t first;
    uint64_t end;
    T last;
  };

  static constexpr auto key_of = [](const T& item) { return std::invoke(kKey, item); };

  void sort() {
    if (!std::ranges::is_sorted(items_, {}, key_of)) std::ranges::stable_sort(items_, {}, key_of);
  }

  void write_run() {
    sort();
    if (!file_) file_ = std::make_shared<OpenFile>(OpenFile::temporary());
    const uint64_t first = runs_.empty() ? 0 : runs_.back().end;
    file_->write(first * sizeof(T), items_);
    if (runs_.empty() || key_of(items_.front()) < key_of(runs_.back().last)) runs_.push_back({first});
    runs_.back().end = first + items_.size();
    runs_.back().last = items_.back();
    items_.clear();
  }

  std::vector<T> items_;
  std::shared_ptr<OpenFile> file_;
  std::vector<Run> runs_;
};

}  // namespace plumbline
