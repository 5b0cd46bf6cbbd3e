#include "hpcrun/intercept/io/stream.hpp"

#include <algorithm>

namespace plumbline::run::io {
namespace {

constexpr int kIsFileBuffer = 0x2000;  // In a FILE's flags.

// Where a watched stream's pointers were after the latest call.
struct Marks {
  std::atomic<const FILE*> file;
  std::atomic<const char*> read;
  std::atomic<const char*> write;
};

// By descriptor. Of two streams that share a place, only the later is watched.
constinit Marks watched[256];
constinit thread_local uint64_t characters_put_back = 0;

Marks& place_of(const FILE* file) { return watched[static_cast<size_t>(file->_fileno) % std::size(watched)]; }

Marks* marks_of(const FILE* file) { return file && place_of(file).file == file ? &place_of(file) : nullptr; }

uint64_t moved_since(const char* mark, const char* start, const char* position) {
  return mark && start <= mark && mark <= position ? position - mark : 0;
}

}  // namespace

Stream::Stream(FILE* file) : file_(file) {
  if (!file) return;
  if (file->_flags & kIsFileBuffer) descriptor_ = file->_fileno;
  read_from_ = file->_IO_read_ptr;
  read_end_ = file->_IO_read_end;
  if (Marks* marks = marks_of(file)) {
    unseen_ = {moved_since(marks->read.exchange(nullptr), file->_IO_read_base, read_from_),
               moved_since(marks->write.exchange(nullptr), file->_IO_write_base, file->_IO_write_ptr)};
  }
}

bool Stream::is_counted() const { return (!file_ || descriptor_ >= 0) && io::is_counted(descriptor_); }

void Stream::watch() const { place_of(file_).file = file_; }

void Stream::forget() {
  if (Marks* marks = marks_of(file_)) marks->file = nullptr;
  file_ = nullptr;
}

long Stream::consumed() const {
  const char* position = file_->_IO_read_ptr;
  const bool was_filled =
      file_->_IO_read_end != read_end_ || position < read_from_ || read_from_ == read_end_;
  return was_filled ? (read_end_ - read_from_) + (position - file_->_IO_read_base) : position - read_from_;
}

void Stream::put_back() { ++characters_put_back; }

Moved Stream::settle(Moved moved) const {
  if (Marks* marks = marks_of(file_)) {
    marks->read = file_->_IO_read_ptr;
    marks->write = file_->_IO_write_ptr;
  }
  moved.read += unseen_.read;
  moved.written += unseen_.written;
  const uint64_t again = std::min(moved.read, characters_put_back);
  characters_put_back -= again;
  moved.read -= again;
  return moved;
}

}  // namespace plumbline::run::io
