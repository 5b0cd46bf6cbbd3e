// From the frames of a walk to the call path that the user sees. All is usable in a signal handler.
#pragma once

#include "hpcrun/python/interpreter.hpp"
#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run {

struct PathDraft {
  // Null if there is no memory.
  const SharedPath* share() const { return SharedPath::of({stack.frames, stack.size}, outer); }
  // Adds the frames of `outer`.
  CallPath finish();

  Backtrace& stack;
  measurement::Entry entry;
  const SharedPath* outer;                // What the frames go under, if the walk stopped there.
  OpenCall call;                          // The innermost wrapped call.
  Thread* sampled = nullptr;              // The thread, if a signal interrupted it.
  Thread* walker = nullptr;               // The caller's.
  std::optional<uintptr_t> python_state;  // That of the stack's thread, if this is another.
};

struct PathRewriter {
  void (*rewrite)(PathDraft& path);
  // Wrappers skip the walk if the stack holds the same words as for an earlier call: see KnownPaths. This
  // forbids that, while the rewriter's result depends on anything else.
  bool (*vetoes_cache)(const Thread& thread, const Cursor& caller) = nullptr;
};

// Shows where the middle of a deep stack is left out.
void mark_omission(PathDraft& path);
// Drops the root, and what libc puts between it and `main` or a thread's function.
void drop_start_up_frames(PathDraft& path);
// It is in python_frames.cpp.
void add_python_frames(PathDraft& path);
// Drops our own frames. That of the open call becomes its label.
void replace_own_frames(PathDraft& path);
// Drops those of a GPU vendor's libraries, where they only call us back. It is in device_idleness.cpp.
void drop_device_tool_frames(PathDraft& path);
// Ends the path with its entry, unless it lies under the origin of an OpenMP body.
void add_entry(PathDraft& path);
// Replaces the runtime's frames of an OpenMP worker that waits between bodies. It is in team.cpp.
void show_waiting_worker(PathDraft& path);

// In this order. Those after `replace_own_frames` cannot use the frames' stack pointers.
inline constexpr PathRewriter kPathRewriters[] = {
    {mark_omission},
    {drop_start_up_frames},
    {add_python_frames, [](const Thread&, const Cursor&) { return python::thread_state() != 0; }},
    {replace_own_frames,
     [](const Thread& thread, const Cursor& caller) { return thread.call.stack_address >= caller.sp; }},
    {drop_device_tool_frames},
    {add_entry, [](const Thread& thread, const Cursor&) { return thread.openmp.body.stack_address != 0; }},
    {show_waiting_worker},
};

void rewrite(PathDraft& path);

inline bool may_cache_path(const Thread& thread, const Cursor& caller) {
#pragma GCC unroll 16
  for (const PathRewriter& rewriter : kPathRewriters) {
    if (rewriter.vetoes_cache && rewriter.vetoes_cache(thread, caller)) return false;
  }
  return true;
}

// Whether each frame is in libc or in the same library as the outermost frame. An OpenMP worker with such a
// stack runs none of the program's code, and so is waiting.
bool is_within_runtime(CallPath frames);

}  // namespace plumbline::run
