// The two ways to keep a file's bytes in memory. Both are usable in a signal handler once open, by one
// thread at a time.
#pragma once

#include <sys/types.h>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/text.hpp"

namespace plumbline::run {

// The file lies in memory in windows that double in size, so that little address space is taken (it
// counts against `ulimit -v`) and no record ever moves.
struct Window {
  static constexpr size_t kFirstSize = 256 << 10;
  static constexpr unsigned kCount = 18;  // 64 GiB in all.

  static constexpr uint64_t start(unsigned index) { return kFirstSize * ((uint64_t{1} << index) - 1); }
  static constexpr uint64_t size(unsigned index) { return uint64_t{kFirstSize} << index; }
  static constexpr unsigned holding(uint64_t offset) { return 63 - __builtin_clzl(offset / kFirstSize + 1); }
};

class Backing {
 public:
  // Takes over `descriptor`, of the empty file at `path`. False if this way does not work for it.
  virtual bool open(int descriptor, const Path& path) = 0;

  // Lengthens the file from `from` towards `to`, and returns how far its blocks are reserved.
  virtual uint64_t extend(uint64_t from, uint64_t to) = 0;

  // Makes sure that the first `size` bytes would outlive the process. False if they would not.
  virtual bool save(uint64_t size) = 0;

  // Lets go of memory and descriptors, and leaves the file as it is.
  virtual void abandon();

  std::string_view path() const { return path_.view(); }
  std::byte* at(uint64_t offset) const {
    const unsigned index = Window::holding(offset);
    return windows_[index] + (offset - Window::start(index));
  }

 protected:
  ~Backing() = default;

  // Each window has a page to spare, which is the first page of the next.
  static size_t mapped_size(unsigned index) { return Window::size(index) + page_size(); }

  std::byte* windows_[Window::kCount] = {};
  Path path_;
};

// A shared mapping: every store is in the page cache at once, and survives `kill -9`. It holds no
// descriptor, because the program may close or count them.
class MappedBacking final : public Backing {
 public:
  bool open(int descriptor, const Path& path) override;
  uint64_t extend(uint64_t from, uint64_t to) override;
  bool save(uint64_t) override { return true; }

 private:
  static long map_window(long descriptor, unsigned index);
  bool map_window_of(uint64_t offset);
};

// Private memory, whose changed blocks are written on `save`.
class CheckpointBacking final : public Backing {
 public:
  bool open(int descriptor, const Path& path) override;
  uint64_t extend(uint64_t from, uint64_t to) override;
  bool save(uint64_t size) override;
  void abandon() override;

 private:
  static constexpr size_t kBlock = 16 << 10;

  bool holds_descriptor() const;
  bool regain_descriptor();
  bool map_window_of(uint64_t offset);

  int descriptor_ = 0;
  dev_t device_ = 0;
  ino_t inode_ = 0;
  std::byte* snapshot_ = nullptr;                // One block.
  uint64_t* saved_hashes_[Window::kCount] = {};  // Of each block, as it is in the file.
};

// Whether a mapping of this file can fault long after its blocks were reserved, or stall on a network.
bool needs_checkpoints(int descriptor);

}  // namespace plumbline::run
