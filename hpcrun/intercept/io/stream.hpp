#pragma once

#include <cstdio>

#include "hpcrun/intercept/io/measure.hpp"

namespace plumbline::run::io {

// A stdio stream around one call. It reads the pointers of glibc's FILE, which are part of its binary
// interface, since putc_unlocked and getc_unlocked are compiled into programs and move them without a call.
class Stream {
 public:
  // Null stands for all streams, as it does for fflush.
  explicit Stream(FILE* file);
  // The one that dprintf makes for itself.
  explicit Stream(int descriptor) : file_(nullptr), descriptor_(descriptor) {}

  int descriptor() const { return descriptor_; }

  // Not if it reads or writes memory, or is the program's own making: that is no I/O, or is seen elsewhere.
  bool is_counted() const;

  // The program moves this stream's pointers itself, so from now on each call must see how far they went.
  void watch() const;
  // Before the stream is closed.
  void forget();

  // How far the call has read, if its result does not tell. It is right if the buffer was filled at most
  // once.
  long consumed() const;

  // A character that is put back will be read again, and must count only once.
  static void put_back();

  // After the call: adds what the program has moved by itself since the call before.
  Moved settle(Moved moved) const;

 private:
  FILE* file_;
  int descriptor_ = kNoDescriptor;
  const char* read_from_ = nullptr;
  const char* read_end_ = nullptr;
  Moved unseen_;
};

}  // namespace plumbline::run::io
