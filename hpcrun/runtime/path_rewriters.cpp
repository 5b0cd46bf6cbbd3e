#include "hpcrun/runtime/path_rewriters.hpp"

#include "hpcrun/runtime/label.hpp"

namespace plumbline::run {

using measurement::Entry;
using End = Backtrace::End;

void rewrite(PathDraft& path) {
#pragma GCC unroll 16
  for (const PathRewriter& rewriter : kPathRewriters) rewriter.rewrite(path);
}

void mark_omission(PathDraft& path) {
  if (path.stack.needs_mark_of_omission())
    path.stack.frames[Backtrace::kKeptAtEachEnd] = labels::omitted.frame();
}

void drop_start_up_frames(PathDraft& path) {
  Backtrace& stack = path.stack;
  if (stack.end != End::kRoot) return;
  if (stack.size > 1) --stack.size;
  for (int left = path.entry == Entry::kMainThread ? 2 : 1; left > 0 && stack.size > 1; --left) {
    if (loadmap::is_libc(stack.frames[stack.size - 1].module)) --stack.size;
  }
}

void replace_own_frames(PathDraft& path) {
  Backtrace& stack = path.stack;
  const OpenCall& call = path.call;
  size_t kept = std::find_if(stack.frames, stack.frames + stack.size, is_own) - stack.frames;
  for (size_t at = kept; at < stack.size; ++at) {
    if (!is_own(stack.frames[at])) {
      stack.frames[kept++] = stack.frames[at];
    } else if (stack.holds(at, call.stack_address)) {
      if (call.waiting_label != kNoLabel && is_within_runtime({stack.frames, kept})) {
        stack.frames[0] = Frame::label(call.waiting_label);
        kept = 1;
      }
      if (call.label != kNoLabel) stack.frames[kept++] = Frame::label(call.label);
    }
  }
  stack.size = kept;
}

void add_entry(PathDraft& path) {
  if (path.stack.end == End::kStop) return;
  path.stack.push(Frame::entry(path.stack.end == End::kRoot ? path.entry : Entry::kUnknown), 0);
  path.outer = nullptr;
}

bool is_within_runtime(CallPath frames) {
  return !frames.empty() && std::ranges::all_of(frames, [&](const Frame& frame) {
    return frame.kind != Frame::Kind::kCode || frame.module == frames.back().module ||
           loadmap::is_system(frame.module);
  });
}

CallPath PathDraft::finish() {
  for (; outer; outer = outer->outer) {
    for (const Frame& frame : outer->frames()) stack.push(frame, 0);
  }
  if (stack.size > 2 * Backtrace::kKeptAtEachEnd + 1 || stack.omitted > 0) mark_omission(*this);
  return {stack.frames, stack.size};
}

}  // namespace plumbline::run
