#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace plumbline::run {

inline constexpr size_t kMaxPath = 4096;

struct Hex {
  uint64_t value;
};

// A code point, to be written as UTF-8.
struct Character {
  uint32_t value;
};

// Text built without an allocator. What does not fit is cut off.
template <size_t kCapacity>
class Text {
 public:
  constexpr Text() = default;

  template <typename... Parts>
  explicit Text(const Parts&... parts) {
    (*this << ... << parts);
  }

  Text& operator<<(std::string_view part) {
    const size_t size = std::min(part.size(), kCapacity - 1 - size_);
    std::copy_n(part.data(), size, bytes_ + size_);
    return resize(size_ + size);
  }
  Text& operator<<(uint64_t number) { return append_number(number, 10); }
  Text& operator<<(Hex number) { return append_number(number.value, 16); }

  Text& operator<<(Character character) {
    const uint32_t value = character.value;
    const unsigned more = value < 0x80 ? 0 : value < 0x800 ? 1 : value < 0x10000 ? 2 : 3;
    char bytes[4] = {static_cast<char>((more ? 0xFF80 >> more : 0) | value >> 6 * more)};
    for (unsigned i = 1; i <= more; ++i) bytes[i] = static_cast<char>(0x80 | (value >> 6 * (more - i) & 63));
    return *this << std::string_view(bytes, more + 1);
  }

  // For system calls that fill in `data()`.
  Text& resize(size_t size) {
    size_ = size;
    bytes_[size] = '\0';
    return *this;
  }

  char* data() { return bytes_; }
  const char* c_str() const { return bytes_; }
  size_t size() const { return size_; }
  std::string_view view() const { return {bytes_, std::min(size_, kCapacity - 1)}; }

  // The number that follows the first `name`, and any blanks.
  std::optional<uint64_t> number_after(const char* name, int base = 10) const {
    const char* field = std::strstr(bytes_, name);
    if (!field) return std::nullopt;
    field += std::strlen(name);
    uint64_t number = 0;
    const std::errc error = std::from_chars(field + std::strspn(field, " \t"), view().end(), number, base).ec;
    return error == std::errc() ? std::optional(number) : std::nullopt;
  }

 private:
  Text& append_number(uint64_t number, int base) {
    char digits[20];
    const char* end = std::to_chars(digits, digits + sizeof digits, number, base).ptr;
    return *this << std::string_view(digits, std::min<size_t>(end - digits, sizeof digits));
  }

  size_t size_ = 0;
  char bytes_[kCapacity] = {};
};

using Path = Text<kMaxPath>;

inline std::string_view base_name(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return path;
}

// With its final slash; empty for a bare name.
inline std::string_view folder_of(std::string_view path) { return {path.data(), path.rfind('/') + 1}; }

}  // namespace plumbline::run
