#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace plumbline {

// A file that is read and written at given offsets, by any number of threads. Unlike a mapping, it costs no
// memory and survives the file changing or the disk filling up. Every failure is an Error that names it.
class OpenFile {
 public:
  enum class Mode {
    kRead,
    kWrite,  // It also reads, and creates the file but does not empty it.
    kShare,  // The same, while processes on other hosts write other parts.
  };

  explicit OpenFile(std::filesystem::path path, Mode mode = Mode::kRead);
  // One without a name, which is gone when it is closed or the process is killed.
  static OpenFile temporary();
  // Until this is called, they are made in $TMPDIR or /tmp, which on a cluster may be small, or be memory.
  static void put_temporaries_in(std::filesystem::path folder);
  OpenFile(OpenFile&& other) noexcept;
  OpenFile& operator=(OpenFile&&) = delete;
  ~OpenFile();

  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  uint64_t size() const;

  // Returns how much there was before the end of the file.
  size_t read_some(uint64_t offset, std::span<std::byte> bytes) const;

  template <class T>
  void read(uint64_t offset, std::span<T> items) const {
    if (read_some(offset, std::as_writable_bytes(items)) < items.size_bytes()) ends_early();
  }

  template <class Range>
  void write(uint64_t offset, const Range& items) const {
    write_bytes(offset, std::as_bytes(std::span(items)));
  }

  // A network file system may report a full disk only now. Other hosts see the data only after this.
  void close();

 private:
  OpenFile(std::filesystem::path path, int descriptor) : path_(std::move(path)), descriptor_(descriptor) {}

  void write_bytes(uint64_t offset, std::span<const std::byte> bytes) const;
  [[noreturn]] void fail(Mode action) const;
  [[noreturn]] void ends_early() const;

  std::filesystem::path path_;
  int descriptor_;
};

// Writes a file that does not exist yet.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace plumbline
