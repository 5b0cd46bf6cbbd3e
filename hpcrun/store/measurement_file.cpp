#include "hpcrun/store/measurement_file.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cerrno>

#include "hpcrun/base/memory.hpp"

namespace plumbline::run {

using measurement::Chunk;
using measurement::Header;
using measurement::kUnit;

// Only one thread may use the backing at a time: of two truncates, the shorter could come second. This cannot
// deadlock. The holder blocks all signals and waits for nobody, and others give up after `patience`.
class MeasurementFile::ExclusiveUse {
 public:
  ExclusiveUse(MeasurementFile& file, uint64_t patience) : in_use_(file.backing_in_use_) {
    const timespec pause = to_timespec(kMillisecond / 20);
    const uint64_t give_up = now() + patience;
    while (!(held_ = !in_use_.exchange(true)) && now() < give_up) sys(SYS_nanosleep, &pause, nullptr);
  }
  ~ExclusiveUse() {
    if (held_) in_use_ = false;
  }
  explicit operator bool() const { return held_; }

 private:
  SignalsBlocked blocked_;
  std::atomic<bool>& in_use_;
  bool held_ = false;
};

int MeasurementFile::create(const Path& path, StoreMode mode, const Header& header, unsigned permissions) {
  const long opened = open_path(path.c_str(), O_RDWR | O_CREAT | O_EXCL, permissions);
  if (failed(opened)) return static_cast<int>(-opened);
  const int descriptor = static_cast<int>(opened);

  const bool try_mapping =
      mode == StoreMode::kAutomatic ? !needs_checkpoints(descriptor) : mode == StoreMode::kMapped;
  const bool is_mapped = try_mapping && mapped_.open(descriptor, path);
  if (!is_mapped && !checkpointed_.open(descriptor, path)) return ENOMEM;
  backing_ = is_mapped ? static_cast<Backing*>(&mapped_) : &checkpointed_;
  capacity_ = next_attempt_to_grow_ = 0;
  backing_in_use_ = false;
  if (!grow(sizeof header, kSmallPage)) {
    abandon();
    return ENOSPC;
  }

  Header whole = header;
  std::memcpy(whole.magic, measurement::kMagic, sizeof whole.magic);
  whole.version = measurement::kVersion;
  whole.used = whole.size = sizeof whole;
  if (!is_mapped) whole.flags |= measurement::kCheckpointed;
  publish(&this->header(), whole);
  created_ = now();
  next_save_ = is_mapped ? UINT64_MAX : created_;
  return 0;
}

void MeasurementFile::abandon() {
  if (!backing_) return;
  backing_->abandon();
  for (std::atomic<uint64_t>& word : definitions_) {
    if (word != 0) word = 0;
  }
  backing_ = nullptr;
}

Chunk* MeasurementFile::add(measurement::ChunkType type, uint32_t id, uint32_t extra, std::string_view head,
                            std::string_view tail, size_t spare) {
  const size_t size = round_up(sizeof(Chunk) + head.size() + tail.size() + spare, kUnit);
  auto* place = reinterpret_cast<Chunk*>(size <= kMaxChunk ? claim(size) : nullptr);
  if (!place) return nullptr;
  std::ranges::copy(tail, std::ranges::copy(head, reinterpret_cast<char*>(place + 1)).out);
  Chunk chunk{type, static_cast<uint16_t>(size / kUnit), 0, id, extra};
  chunk.check = chunk.expected_check();
  publish(place, chunk);
  return place;
}

std::byte* MeasurementFile::claim(size_t size) {
  std::atomic_ref used(header().used);
  uint64_t before = used;
  for (;;) {
    // A chunk lies within one window. What it skips stays zero, which reads as padding.
    const uint64_t start = std::max(before, Window::start(Window::holding(before + size - 1)));
    const uint64_t end = start + size;
    // Growing well before the end means that a thread seldom has to wait for another.
    if (end + end / 8 > capacity_ && !grow(end, end + end / 4 + kSmallPage)) return nullptr;
    if (used.compare_exchange_weak(before, end)) return backing_->at(start);
  }
}

void MeasurementFile::reserve_ahead(size_t size) {
  const uint64_t wanted = std::atomic_ref(header().used) + size;
  if (wanted > capacity_) grow(0, wanted);
}

bool MeasurementFile::grow(uint64_t needed, uint64_t wanted) {
  if (now() < next_attempt_to_grow_) return needed <= capacity_;
  if (const ExclusiveUse use(*this, needed <= capacity_ ? 0 : kSecond); use) {
    if (before_growth) before_growth();
    // Growing past `ulimit -f` would raise SIGXFSZ.
    const uint64_t limit = std::min(resource_limit(RLIMIT_FSIZE), Window::start(Window::kCount));
    const uint64_t target = std::min(round_up(wanted, kSmallPage), round_down(limit, kUnit));
    if (target > capacity_) capacity_ = backing_->extend(capacity_, target);
    if (capacity_ < wanted) next_attempt_to_grow_ = now() + kSecond;
  }
  return needed <= capacity_;
}

bool MeasurementFile::save(uint64_t patience) {
  if (backing_ == &mapped_) return true;
  const ExclusiveUse use(*this, patience);
  if (!use) return patience == 0;
  // Often at first, so that a short run leaves something, then seldom, to spare the file servers.
  const uint64_t time = now();
  next_save_ = time + std::clamp((time - created_) / 8, kSecond / 2, 4 * kSecond);
  return backing_->save(std::atomic_ref(header().used));
}

}  // namespace plumbline::run
