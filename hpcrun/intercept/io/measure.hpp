// What the wrappers of POSIX and stdio calls share.
#pragma once

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::io {

// No call that we wrap takes more than six arguments, or any that is not an integer or a pointer.
using Function = long (*)(long, long, long, long, long, long);

// For a call that names no descriptor, such as `open`.
inline constexpr int kNoDescriptor = -1;

// A call on a stream is counted only if the stream is a file.
inline constexpr ContextRole kRole = ContextRole::kFileIo;

struct Moved {
  uint64_t read = 0;
  uint64_t written = 0;
};

// From a result that is a number of bytes, or negative.
constexpr Moved read(long bytes) { return {bytes > 0 ? static_cast<uint64_t>(bytes) : 0, 0}; }
constexpr Moved written(long bytes) { return {0, read(bytes).read}; }

// Whether I/O on this descriptor is to be counted now, in this thread.
bool is_counted(int descriptor);

// One call. It has no destructor, since a thread may be cancelled within it.
class CountedCall {
 public:
  CountedCall(const Cursor& caller, Label& label);
  void finish(const Moved& moved) const;

 private:
  NodeRef node_;  // Found before the call, which may never return.
  OpenCall outer_;
  uint64_t start_time_;
};

}  // namespace plumbline::run::io

// Begins the definition of the wrapper of `name`, with the arguments `a` to `f`. It has another name in C++,
// so as not to clash with libc's headers.
#define PLUMBLINE_IO_WRAPPER(name)                                                     \
  PLUMBLINE_NEXT_AS(name, Function)                                                    \
  PLUMBLINE_EXPORT long wrapped_##name(long, long, long, long, long, long) asm(#name); \
  long wrapped_##name(long a, long b, long c, long d, long e, long f)
