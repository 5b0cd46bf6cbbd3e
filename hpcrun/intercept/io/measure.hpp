// What the wrappers of POSIX and stdio calls share.
#pragma once

#include "hpcrun/intercept/io/files.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::io {

// For a call that names no descriptor, such as `open`.
inline constexpr int kNoDescriptor = -1;

struct Moved {
  uint64_t read = 0;
  uint64_t written = 0;
  int opened = kNoDescriptor;
};

// From a result that is a number of bytes, or negative.
constexpr Moved read(long bytes) { return {bytes > 0 ? static_cast<uint64_t>(bytes) : 0, 0}; }
constexpr Moved written(long bytes) { return {0, read(bytes).read}; }

constexpr Moved opened(long descriptor) { return {.opened = static_cast<int>(descriptor)}; }

// Whether I/O on this descriptor is to be counted now, in this thread.
bool is_counted(int descriptor);

// One call. It has no destructor, since a thread may be cancelled within it.
class CountedCall {
 public:
  // A call that copies has the descriptor that it reads from as `source`.
  CountedCall(const Cursor& caller, Label& label, int descriptor, int source = kNoDescriptor);
  void finish(const Moved& moved) const;

 private:
  NodeRef node_;  // Found before the call, which may never return.
  LabelId file_;  // These too, since it may close them.
  LabelId source_;
  OpenCall outer_;
  uint64_t start_time_;
};

}  // namespace plumbline::run::io

// Ends a wrapper, and returns what `call` does. `moved` is an expression of `result`, and `...` are the
// descriptors.
#define COUNT_IF(is_counted, shown, call, moved, ...)                    \
  if (!(is_counted)) return call;                                        \
  static constinit Label label(#shown, plumbline::ContextRole::kFileIo); \
  const io::CountedCall counted(Cursor::caller(), label, __VA_ARGS__);   \
  const long result = call;                                              \
  counted.finish(moved);                                                 \
  return result;
