#include "libcommon/support/open_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "libcommon/support/error.hpp"

namespace plumbline {
namespace {

std::filesystem::path temporaries;

}  // namespace

OpenFile::OpenFile(std::filesystem::path path, Mode mode) : path_(std::move(path)) {
  // Without O_NONBLOCK, a stray named pipe would hang us.
  const int access = mode == Mode::kRead ? O_RDONLY | O_NONBLOCK : O_RDWR | O_CREAT;
  descriptor_ = open(path_.c_str(), access | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail(mode);
  if (mode == Mode::kShare) {
    // Without a lock on the file, NFS writes whole pages, and so overwrites what other hosts wrote.
    struct flock first_byte {
      .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_len = 1
    };
    fcntl(descriptor_, F_OFD_SETLK, &first_byte);
  }
}

OpenFile OpenFile::temporary() {
  std::string path =
      (temporaries.empty() ? std::filesystem::temp_directory_path() : temporaries) / "prof-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  OpenFile file(path, descriptor);
  if (descriptor < 0) file.fail(Mode::kWrite);
  unlink(path.c_str());
  return file;
}

void OpenFile::put_temporaries_in(std::filesystem::path folder) { temporaries = std::move(folder); }

OpenFile::OpenFile(OpenFile&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

OpenFile::~OpenFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

uint64_t OpenFile::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail(Mode::kRead);
  return status.st_size;
}

size_t OpenFile::read_some(uint64_t offset, std::span<std::byte> bytes) const {
  size_t done = 0;
  while (done < bytes.size()) {
    const ssize_t count = pread(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail(Mode::kRead);
    if (count > 0) done += count;
  }
  return done;
}

void OpenFile::write_bytes(uint64_t offset, std::span<const std::byte> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count = pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
    if (count < 0 && errno != EINTR) fail(Mode::kWrite);
    if (count > 0) done += count;
  }
}

void OpenFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail(Mode::kWrite);
}

void OpenFile::fail(Mode action) const {
  const int number = errno;
  const bool is_full = number == ENOSPC || number == EDQUOT || number == EFBIG;
  throw Error(path_.string() + (action == Mode::kRead ? " cannot be read: " : " cannot be written: ") +
                  std::generic_category().message(number) + ".",
              is_full ? "Make room, raise the quota or `ulimit -f`, or write elsewhere with -o."
                      : "Check its path and its permissions.");
}

void OpenFile::ends_early() const {
  throw Error(path_.string() + " is cut short.", "Copy or make it again.");
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  OpenFile file(path, OpenFile::Mode::kWrite);
  file.write(0, content);
  file.close();
}

}  // namespace plumbline
