// Our code may find itself on a stack of the program's that has no room for it: a thread's that is nearly
// full, a coroutine's, or a handler's. These move it elsewhere. Signals are then blocked, so that no handler
// of the program's finds itself there. An `action` with a large frame must not be inlined.
#pragma once

#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run {

// For a walk that meets new code, or a few paths.
inline constexpr size_t kRoomOnStack = 32 << 10;

inline bool has_room_on_stack(const Thread& thread) {
  const Range stack = thread.stack;
  const auto sp = reinterpret_cast<uintptr_t>(&stack);
  return (stack.contains(sp) && sp - stack.start > kRoomOnStack) || thread.signal_stack.range().contains(sp);
}

template <typename Action>
void run_on_stack(uintptr_t stack_end, Action&& action) {
  const SignalsBlocked blocked;
  auto call = [&] { action(); };
  arch::plumbline_call_on_stack(
      &call, [](void* opaque) { (*static_cast<decltype(call)*>(opaque))(); }, stack_end);
}

// Falls back on the signal stack of `thread`, which must be the caller's.
template <typename Action>
void with_room_on_stack(Thread& thread, Action&& action) {
  if (has_room_on_stack(thread)) return action();
  run_on_stack(thread.signal_stack.range().end, action);
}

// Falls back on new pages. That is slower, but also serves a child, or a thread that is not measured.
template <typename Action>
void with_room_on_stack(Action&& action) {
  const Thread* thread = Thread::current();
  void* pages = thread && has_room_on_stack(*thread) ? nullptr : map_pages(kRoomOnStack);
  if (!pages) return action();
  run_on_stack(reinterpret_cast<uintptr_t>(pages) + kRoomOnStack, action);
  unmap_pages(pages, kRoomOnStack);
}

}  // namespace plumbline::run
