// Reads little-endian tables that may be damaged. It is usable in a signal handler, unless `on_damage`
// throws.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace plumbline::dwarf {

using Bytes = std::span<const uint8_t>;

// A read past the end calls `on_damage`. If that returns, the cursor has failed for good: it is at its end
// and reads zeros, so a parser need only ask `ok()` when it is done.
template <void (*on_damage)(const char* cause)>
class ByteCursor {
 public:
  ByteCursor() = default;
  // `address` is that of the first byte, for tables that hold relative pointers.
  explicit ByteCursor(Bytes bytes, uint64_t address = 0) : all_(bytes), start_(address) {}

  bool ok() const { return ok_; }
  bool at_end() const { return remaining() == 0; }
  size_t remaining() const { return all_.size() - position_; }
  uint64_t address() const { return start_ + position_; }

  void fail(const char* cause = "it ends too early") {
    on_damage(cause);
    *this = ByteCursor();
    ok_ = false;
  }

  // Another cursor over the same bytes.
  ByteCursor at(uint64_t address) const {
    ByteCursor moved = *this;
    moved.position_ = 0;
    moved.skip(address - start_);
    return moved;
  }

  Bytes bytes(uint64_t count) {
    if (count > remaining()) return fail(), Bytes();
    position_ += count;
    return all_.subspan(position_ - count, count);
  }

  void skip(uint64_t count) { bytes(count); }

  // The next `count` bytes, as a cursor of their own.
  ByteCursor take(uint64_t count) {
    const uint64_t start = address();
    ByteCursor part(bytes(count), start);
    part.ok_ = ok_;
    return part;
  }

  // The record that follows a DWARF length. Sets `offset_size` to 4, or to 8 in the 64-bit format.
  ByteCursor take_record(size_t& offset_size) {
    const uint64_t length = fixed(4);
    offset_size = length == UINT32_MAX ? 8 : 4;
    return take(length == UINT32_MAX ? fixed(8) : length);
  }

  uint8_t byte() { return fixed(1); }

  uint64_t fixed(size_t size) {
    uint64_t value = 0;
    if (size == 0 || size > sizeof value) return fail("a number has an impossible size"), 0;
    if (const Bytes taken = bytes(size); !taken.empty()) std::memcpy(&value, taken.data(), size);
    return value;
  }

  int64_t signed_fixed(size_t size) { return sign_extend(fixed(size), 8 * size); }

  uint64_t uleb() { return leb(false); }
  int64_t sleb() { return leb(true); }

  std::string_view text() {
    const Bytes rest = all_.subspan(position_);
    const Bytes found = bytes(std::ranges::find(rest, 0) - rest.begin());
    skip(1);
    return {reinterpret_cast<const char*>(found.data()), found.size()};
  }

 private:
  static int64_t sign_extend(uint64_t value, size_t bits) {
    const size_t unused = bits < 64 ? 64 - bits : 0;
    return static_cast<int64_t>(value << unused) >> unused;
  }

  uint64_t leb(bool is_signed) {
    uint64_t value = 0;
    for (size_t bits = 0;; bits += 7) {
      const uint8_t next = byte();
      if (bits < 64) value |= uint64_t{next & 0x7Fu} << bits;
      if (next < 0x80) return is_signed ? sign_extend(value, bits + 7) : value;
    }
  }

  Bytes all_;
  uint64_t start_ = 0;
  size_t position_ = 0;
  bool ok_ = true;
};

}  // namespace plumbline::dwarf
