// The bytes of a file, or of a stretch of one, as they are put together in memory.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>

#include "hpcprof/database/format.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::database {

constexpr uint64_t align_up(uint64_t offset, uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

// Writes `item` at `cursor`, which need not be aligned, and moves on.
template <class T>
void put(char*& cursor, const T& item) {
  std::memcpy(cursor, &item, sizeof item);
  cursor += sizeof item;
}

// The start of a version 4 file.
class FileImage {
 public:
  FileImage(const v4::FileKind& kind, size_t sections, size_t expected_size = 0) : bytes_(v4::kMagic) {
    bytes_.reserve(expected_size);
    bytes_.append(kind.tag).append({v4::kMajorVersion, 0});
    reserve<v4::Section>(sections);
  }

  v4::Pointer end() const { return bytes_.size(); }
  std::string_view bytes() const { return bytes_; }

  template <class T>
  v4::Pointer reserve(size_t count = 1) {
    const v4::Pointer start = align_up(end(), alignof(T));
    bytes_.resize(start + count * sizeof(T));
    return start;
  }

  template <class T>
  void set(v4::Pointer where, const T& item) {
    std::memcpy(bytes_.data() + where, &item, sizeof item);
  }

  template <class T>
  v4::Pointer add(const T& item) {
    const v4::Pointer start = reserve<T>();
    set(start, item);
    return start;
  }

  v4::Pointer add_text(std::string_view text) {
    const v4::Pointer start = end();
    bytes_.append(text).push_back('\0');
    return start;
  }

  // Adds an Array and room for its items, and returns where the Array is. They follow it.
  template <class T>
  v4::Pointer add_array(size_t count) {
    const v4::Pointer start = reserve<v4::Array>();
    set(start, v4::Array{reserve<T>(count), static_cast<uint32_t>(count), sizeof(T)});
    return start;
  }

  // Declares all from `start` on to be a section, to the end of the image or to `last`.
  void end_section(size_t index, v4::Pointer start, v4::Pointer last = 0) {
    set(v4::kFirstSection + index * sizeof(v4::Section), v4::Section{std::max(end(), last) - start, start});
  }

 private:
  std::string bytes_;
};

inline void write_footer(const OpenFile& file, const v4::FileKind& kind, v4::Pointer end) {
  file.write(align_up(end, 8), kind.footer);
}

}  // namespace plumbline::database
