#include "hpcrun/store/backing.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "hpcrun/base/descriptor.hpp"
#include "hpcrun/base/system.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {

void Backing::abandon() {
  for (unsigned index = 0; index < Window::kCount; ++index) {
    unmap_pages(windows_[index], mapped_size(index));
    windows_[index] = nullptr;
  }
}

long MappedBacking::map_window(long descriptor, unsigned index) {
  const long window = sys(SYS_mmap, nullptr, mapped_size(index), PROT_READ | PROT_WRITE, MAP_SHARED,
                          descriptor, Window::start(index));
  // Read-ahead would make large folios, and a store to one needs blocks for all of it.
  if (!failed(window)) sys(SYS_madvise, window, mapped_size(index), MADV_RANDOM);
  return window;
}

bool MappedBacking::open(int descriptor, const Path& path) {
  const long window = map_window(descriptor, 0);
  if (failed(window)) return false;
  windows_[0] = reinterpret_cast<std::byte*>(window);
  path_ = path;
  sys(SYS_close, descriptor);
  return true;
}

uint64_t MappedBacking::extend(uint64_t from, uint64_t to) {
  if (sys(SYS_truncate, path_.c_str(), to) != 0) return from;
  // The new part is a hole. The first store to each page takes its block, or raises SIGBUS on a full
  // disk, so the kernel is asked to make that store.
  uint64_t reserved = from;
  while (reserved < to && map_window_of(reserved) && make_writable(at(reserved))) {
    reserved = std::min(to, round_down(reserved, kSmallPage) + kSmallPage);
  }
  if (reserved < to) sys(SYS_truncate, path_.c_str(), reserved);
  return reserved;
}

bool MappedBacking::map_window_of(uint64_t offset) {
  const unsigned index = Window::holding(offset);
  if (windows_[index]) return true;
  // From an old size of 0, mremap makes a second mapping of the same file, with no descriptor.
  const std::byte* spare_page = windows_[index - 1] + Window::size(index - 1);
  long window = sys(SYS_mremap, spare_page, 0, mapped_size(index), MREMAP_MAYMOVE);
  if (failed(window)) {
    // Emulators such as qemu-user refuse that, which leaves a descriptor for a moment.
    const long descriptor = open_path(path_.c_str(), O_RDWR);
    window = map_window(descriptor, index);
    sys(SYS_close, descriptor);
  }
  if (!failed(window)) windows_[index] = reinterpret_cast<std::byte*>(window);
  return !failed(window);
}

bool CheckpointBacking::open(int descriptor, const Path& path) {
  struct stat status {};
  sys(SYS_fstat, descriptor, &status);
  device_ = status.st_dev;
  inode_ = status.st_ino;
  path_ = path;
  descriptor_ = move_out_of_the_way(descriptor);
  if (!snapshot_) snapshot_ = static_cast<std::byte*>(allocate_forever(kBlock));
  return snapshot_ != nullptr;
}

uint64_t CheckpointBacking::extend(uint64_t from, uint64_t to) {
  if (!regain_descriptor()) return from;
  // Network file systems often lack fallocate. Zeros take up the room just as well.
  std::memset(snapshot_, 0, kBlock);
  while (from < to && map_window_of(from)) {
    const size_t size = std::min(to, round_down(from, kBlock) + kBlock) - from;
    const long written = sys(SYS_pwrite64, descriptor_, snapshot_, size, from);
    if (written <= 0) break;
    from += written;
  }
  return from;
}

bool CheckpointBacking::save(uint64_t size) {
  // The program may have lowered its limit since we grew, and a write past it raises SIGXFSZ.
  if (!regain_descriptor() || size > resource_limit(RLIMIT_FSIZE)) return false;
  // Other threads go on meanwhile. Backwards, a thread's totals are copied after its costs, and a
  // parent after its child, which is the order that the reader relies on.
  bool saved = true;
  for (uint64_t end = size; end > 0;) {
    const uint64_t start = round_down(end - 1, kBlock);
    const unsigned index = Window::holding(start);
    uint64_t& saved_hash = saved_hashes_[index][(start - Window::start(index)) / kBlock];
    std::memcpy(snapshot_, at(start), end - start);
    if (const uint64_t hash = content_hash(snapshot_, end - start); hash != saved_hash) {
      const bool written =
          sys(SYS_pwrite64, descriptor_, snapshot_, end - start, start) == static_cast<long>(end - start);
      if (written) saved_hash = hash;
      saved &= written;
    }
    end = start;
  }
  return saved;
}

void CheckpointBacking::abandon() {
  if (holds_descriptor()) sys(SYS_close, descriptor_);
  for (unsigned index = 0; index < Window::kCount; ++index) {
    unmap_pages(saved_hashes_[index], Window::size(index) / kBlock * sizeof(uint64_t));
    saved_hashes_[index] = nullptr;
  }
  Backing::abandon();
}

bool CheckpointBacking::holds_descriptor() const {
  struct stat status {};
  return sys(SYS_fstat, descriptor_, &status) == 0 && status.st_dev == device_ && status.st_ino == inode_;
}

bool CheckpointBacking::regain_descriptor() {
  if (holds_descriptor()) return true;
  const long opened = open_path(path_.c_str(), O_WRONLY);
  descriptor_ = failed(opened) ? -1 : move_out_of_the_way(static_cast<int>(opened));
  return holds_descriptor();
}

bool CheckpointBacking::map_window_of(uint64_t offset) {
  const unsigned index = Window::holding(offset);
  if (!saved_hashes_[index]) {
    saved_hashes_[index] = static_cast<uint64_t*>(map_pages(Window::size(index) / kBlock * sizeof(uint64_t)));
  }
  if (!windows_[index]) windows_[index] = static_cast<std::byte*>(map_pages(mapped_size(index)));
  return saved_hashes_[index] && windows_[index];
}

bool needs_checkpoints(int descriptor) {
  // A list of the safe ones, since every site has a network file system that we have not heard of.
  // Btrfs and ZFS are absent too: they need a fresh block for each rewrite, which a full disk refuses.
  constexpr uint32_t kRewriteInPlace[] = {
      0xEF53,      // ext2, ext3, ext4
      0x58465342,  // XFS
      0x01021994,  // tmpfs
      0x858458F6,  // ramfs
      0x794C7630,  // overlayfs
  };
  struct statfs system {};
  if (sys(SYS_fstatfs, descriptor, &system) != 0) return true;
  return std::ranges::count(kRewriteInPlace, static_cast<uint32_t>(system.f_type)) == 0;
}

}  // namespace plumbline::run
