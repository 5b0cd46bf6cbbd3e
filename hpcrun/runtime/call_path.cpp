#include "hpcrun/runtime/call_path.hpp"

#include "hpcrun/loadmap/this_process.hpp"
#include "hpcrun/runtime/path_rewriters.hpp"

namespace plumbline::run {
namespace {

// `interrupted` is null for a call.
PathDraft walk(Thread& thread, const Cursor& innermost, const ucontext_t* interrupted = nullptr) {
  Backtrace& stack = thread.backtrace;
  PathDraft path{stack,
                 thread.entry,
                 origin_of(thread.openmp.body, thread),
                 thread.call,
                 interrupted ? &thread : nullptr,
                 &thread};
  const uintptr_t stop = path.outer ? thread.openmp.body.stack_address : 0;
  if (interrupted && process.other_unwinder) [[unlikely]] {
    walk_with_other_unwinder(thread, *interrupted, stop);
  } else {
    Walker(ThisProcess{}, stack, thread.stack, stop).walk(innermost);
  }
  rewrite(path);
  return path;
}

}  // namespace

CallPath path_of_interruption(Thread& thread, const ucontext_t& interrupted) {
  return walk(thread, Cursor::from(interrupted), &interrupted).finish();
}

CallPath path_of_call(Thread& thread, const Cursor& caller, LabelId label) {
  PathDraft path = walk(thread, caller);
  // Two of our libraries may wrap the same call.
  if (label != kNoLabel && (path.stack.size == 0 || path.stack.frames[0] != Frame::label(label)))
    path.stack.prepend(Frame::label(label));
  return path.finish();
}

const SharedPath* capture_path(Thread& thread, const Cursor& caller, LabelId label) {
  const PathDraft path = walk(thread, caller);
  path.stack.prepend(Frame::label(label));
  return path.share();
}

bool is_within_call(Thread& thread, const Cursor& innermost, const Cursor& caller) {
  Backtrace& stack = thread.backtrace;
  Walker(ThisProcess{}, stack, thread.stack).walk(innermost);
  for (size_t at = 1; at < stack.size; ++at) {
    if (stack.stack_pointers[at] == caller.sp && is_own(stack.frames[at - 1])) return true;
  }
  return stack.end == Backtrace::End::kLost;
}

}  // namespace plumbline::run
