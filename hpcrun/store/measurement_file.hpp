#pragma once

#include <atomic>
#include <cstring>
#include <string_view>

#include "hpcrun/base/system.hpp"
#include "hpcrun/store/backing.hpp"
#include "libcommon/measurement/layout.hpp"

namespace plumbline::run {

enum class StoreMode : uint8_t { kAutomatic, kMapped, kCheckpoint };

// Stores the first eight bytes of `value` after the rest, so that a record is either whole or absent.
template <typename Record>
void publish(Record* place, const Record& value) {
  uint64_t first = 0;
  std::memcpy(&first, &value, sizeof first);
  std::memcpy(reinterpret_cast<char*>(place) + sizeof first,
              reinterpret_cast<const char*>(&value) + sizeof first, sizeof value - sizeof first);
  __atomic_store_n(reinterpret_cast<uint64_t*>(place), first, __ATOMIC_RELEASE);
}

template <typename Value>
std::string_view bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// One process image's file, handed out in chunks. All threads and their handlers may use it at once.
class MeasurementFile {
 public:
  static constexpr size_t kMaxChunk = 64 << 10;
  static constexpr uint32_t kMostDefinitions = 1 << 16;

  // Creates `path`, which must not exist, and begins it with `header`, whose own fields (magic, version
  // and sizes) are filled in. Returns 0 or an error number.
  int create(const Path& path, StoreMode mode, const measurement::Header& header,
             unsigned permissions = 0666);

  // Leaves the file as it is, as a forked child must. Call `save` first to finish it.
  void abandon();

  measurement::Header& header() const { return *reinterpret_cast<measurement::Header*>(backing_->at(0)); }
  std::string_view path() const { return backing_->path(); }

  // Adds a chunk that holds `head`, `tail` and at least `spare` zeros. Null when there is no room.
  measurement::Chunk* add(measurement::ChunkType type, uint32_t id, uint32_t extra, std::string_view head,
                          std::string_view tail = {}, size_t spare = 0);

  // Grows the file now, where that is safe, so that `size` more bytes are ready for later.
  void reserve_ahead(size_t size);

  // In the checkpointing mode, writes what has changed. False if that failed.
  bool save() { return save(10 * kSecond); }
  // For a handler, which must not wait: if another thread has the file, a later sample saves it.
  bool save_if_due(uint64_t time) { return time < next_save_.load(std::memory_order_relaxed) || save(0); }

  // How much of the process's resident memory is this file.
  uint64_t bytes_in_memory() const { return backing_ == &mapped_ ? capacity_.load() : header().used; }
  void (*before_growth)() = nullptr;

  // Marks whether the file has a definition of the dictionary's, and returns whether it did before.
  bool mark_definition(uint32_t id, bool is_written) {
    std::atomic<uint64_t>& word = definitions_[id / 64];
    const uint64_t bit = uint64_t{1} << id % 64;
    if (is_written && (word.load(std::memory_order_relaxed) & bit)) return true;
    return (is_written ? word.fetch_or(bit) : word.fetch_and(~bit)) & bit;
  }

 private:
  class ExclusiveUse;

  bool save(uint64_t patience);
  std::byte* claim(size_t size);
  bool grow(uint64_t needed, uint64_t wanted);

  MappedBacking mapped_;
  CheckpointBacking checkpointed_;
  Backing* backing_ = nullptr;
  std::atomic<uint64_t> capacity_ = 0;
  std::atomic<uint64_t> next_save_ = 0;
  std::atomic<uint64_t> next_attempt_to_grow_ = 0;
  std::atomic<bool> backing_in_use_ = false;
  uint64_t created_ = 0;
  std::atomic<uint64_t> definitions_[kMostDefinitions / 64] = {};
};

}  // namespace plumbline::run
