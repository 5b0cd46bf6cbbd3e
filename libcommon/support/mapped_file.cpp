#include "libcommon/support/mapped_file.hpp"

#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "libcommon/support/error.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline {

MappedFile::MappedFile(const std::filesystem::path& path) : data_(nullptr, Unmap{0}) {
  const auto failure = [&](const char* cause) {
    return Error(path.string() + " cannot be read: " + cause + ".", "Check its path and its permissions.");
  };
  const OpenFile file(path);
  struct stat status {};
  if (fstat(file.descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) throw failure("Not a regular file");
  const auto size = static_cast<size_t>(status.st_size);
  if (size == 0) return;
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.descriptor(), 0);
  if (data == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (data == MAP_FAILED) throw failure(std::strerror(errno));
  data_ = {static_cast<char*>(data), Unmap{size}};
}

void MappedFile::drop_pages() const { madvise(data_.get(), text().size(), MADV_DONTNEED); }

void MappedFile::Unmap::operator()(char* data) const { munmap(data, size); }

}  // namespace plumbline
