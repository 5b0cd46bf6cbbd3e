#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>

#include "hpcprof/database/format.hpp"
#include "libcommon/support/error.hpp"
#include "libcommon/support/mapped_file.hpp"

namespace plumbline::database {

// An array that is known to lie within its file.
template <class Record>
struct Records {
  const char* first = nullptr;
  uint64_t count = 0;
  uint64_t stride = 0;

  Record operator[](uint64_t index) const {
    Record record;
    std::memcpy(&record, first + index * stride, sizeof record);  // It need not be aligned.
    return record;
  }
};

// One *.db file. Whatever points outside it throws an Error.
//
// Some fields of format.hpp also cover the padding after them, which later minor versions may use. The
// reader casts those to their specified width.
class CheckedFile {
 public:
  // Refuses a file that is of another format or major version, or is cut short.
  CheckedFile(const std::filesystem::path& database, const v4::FileKind& kind)
      : path_(database / kind.name), mapping_(path_), bytes_(mapping_.text()) {
    const std::string magic = std::string(v4::kMagic) + std::string(kind.tag);
    if (bytes_.size() <= magic.size()) damaged("it is cut short");
    if (!bytes_.starts_with(magic)) damaged("it does not start as such a file does");
    if (const auto version = get<uint8_t>(magic.size()); version != v4::kMajorVersion) {
      throw Error(
          path_.string() + " has format version " + std::to_string(version) + ", and only 4 can be read.",
          "Open it with the release that wrote it, or analyse the measurements again.");
    }
    if (!bytes_.ends_with(kind.footer)) damaged("it is cut short");
  }

  uint64_t size() const { return bytes_.size(); }

  // Later minor versions may lengthen a record, which is why strides are stored.
  template <class Record>
  Records<Record> records(v4::Pointer first, uint64_t count, uint64_t stride = sizeof(Record)) const {
    if (count == 0) return {};
    if (stride < sizeof(Record)) damaged("its records are too short");
    if (first > size() || count > (size() - first) / stride) damaged("a pointer leads outside it");
    return {bytes_.data() + first, count, stride};
  }

  template <class Record>
  Records<Record> records(const v4::Array& array) const {
    return records<Record>(array.first, array.count, static_cast<uint8_t>(array.stride));
  }

  // Those of a section that starts with a v4::Array.
  template <class Record>
  Records<Record> array(int index) const {
    return records<Record>(section<v4::Array>(index));
  }

  // Which of the records a pointer leads to, counting from 1; 0 for a null pointer.
  template <class Record>
  uint32_t number_in(const Records<Record>& all, v4::Pointer at) const {
    if (at == 0) return 0;
    const uint64_t distance = all.count ? at - (all.first - bytes_.data()) : 0;
    if (distance >= all.count * all.stride) damaged("a pointer leads outside its section");
    return distance / all.stride + 1;
  }

  template <class Record>
  Record get(v4::Pointer at) const {
    return records<Record>(at, 1)[0];
  }

  // What the section starts with.
  template <class Header>
  Header section(int index) const {
    return get<Header>(get<v4::Section>(v4::kFirstSection + index * sizeof(v4::Section)).start);
  }

  // Empty for a null pointer.
  std::string_view text(v4::Pointer start) const {
    if (start == 0) return {};
    const size_t end = bytes_.find('\0', start);
    if (end == std::string_view::npos) damaged("a name lies outside it");
    return bytes_.substr(start, end - start);
  }

  // Keeps the memory of a report small: now and then, gives back the pages that were read.
  void count_as_read(uint64_t bytes) const {
    constexpr uint64_t kMappedAtAFault = 64 << 10;
    constexpr uint64_t kMostResident = 4 << 20;
    if ((resident_ += bytes + kMappedAtAFault) < kMostResident) return;
    mapping_.drop_pages();
    resident_ = 0;
  }

  [[noreturn]] void damaged(std::string_view cause) const {
    throw Error(path_.string() + " is damaged: " + std::string(cause) + ".",
                "Copy the database again, or make it again with prof-analyze.");
  }

 private:
  std::filesystem::path path_;
  MappedFile mapping_;
  std::string_view bytes_;
  mutable std::atomic<uint64_t> resident_ = 0;
};

}  // namespace plumbline::database
