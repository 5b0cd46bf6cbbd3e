// Puts Python's frames among the native ones, in place of the interpreter's own.
#pragma once

#include "hpcrun/python/chain.hpp"
#include "hpcrun/python/names.hpp"

namespace plumbline::run::python {

// All that one walker needs. Zeros will do, and few of its pages are ever touched.
struct Scratch {
  Names names;
  Activation chain[1 << 14];
  Backtrace merged;
};

// `frame_of` gives the frame of an activation, if it has one.
void merge_frames(const Interpreter& python, std::span<const Activation> chain, Backtrace& stack,
                  Backtrace& merged, const auto& frame_of) {
  merged.clear();
  auto next = chain.begin();
  const auto add_frames_in = [&](size_t host, uintptr_t sp) {
    const auto first = next;
    for (; next != chain.end() && next->host == host; ++next) {
      if (const std::optional<Frame> frame = frame_of(*next)) merged.push(*frame, sp);
    }
    return next != first;
  };
  // A run of the interpreter's frames gives way to the Python frames in it. If it has none, its outermost
  // stays: that is what an extension, or the program's start, has called.
  bool has_python = false;
  for (size_t at = 0; at < stack.size; ++at) {
    const Frame& frame = stack.frames[at];
    const bool is_host = add_frames_in(at, stack.stack_pointers[at]);
    const bool is_folded = python.has(frame) && (python.is_whole_module || is_host);
    has_python = is_folded && (has_python || is_host);
    const bool ends_run = at + 1 == stack.size || !python.has(stack.frames[at + 1]);
    if (!is_folded || (ends_run && !has_python)) merged.push(frame, stack.stack_pointers[at]);
  }
  add_frames_in(stack.size, UINTPTR_MAX);

  stack.size = merged.size;
  stack.omitted = merged.omitted;
  std::copy_n(merged.frames, merged.size, stack.frames);
  std::copy_n(merged.stack_pointers, merged.size, stack.stack_pointers);
}

}  // namespace plumbline::run::python
