// Puts Python's frames among the native ones, in place of the interpreter's own.
#include "hpcrun/python/names.hpp"
#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/path_rewriters.hpp"

namespace plumbline::run {

// A thread gets this when it first meets a Python frame. Few of its pages are ever touched.
struct PythonScratch {
  python::Names names;
  python::Activation chain[1 << 14];
  Backtrace merged;
};

namespace {

Frame within_limit(const Frame& frame) {
  static constinit std::atomic_flag is_noted;
  if (frame.source() != kNoSource) [[likely]]
    return frame;
  notice::note_once(is_noted,
                    "A process has more Python functions than the 40,000 that can be named. The rest show as "
                    "`<Python function>`.");
  return labels::python_function.frame();
}

}  // namespace

void add_python_frames(PathDraft& path) {
  const python::Interpreter* python = python::interpreter.load(std::memory_order_acquire);
  if (!python || !path.walker) [[likely]]
    return;
  PythonScratch*& scratch = path.walker->python;
  const uintptr_t state = path.python_state ? *path.python_state : python->thread_state();
  Backtrace& stack = path.stack;
  if (state == 0 && std::none_of(stack.frames, stack.frames + stack.size,
                                 [&](const Frame& frame) { return python->has(frame); }))
    return;
  if (!scratch && !(scratch = static_cast<PythonScratch*>(map_pages(sizeof *scratch)))) return;

  CheckedMemory memory;
  if (!path.python_state)
    memory.trust({stack.size > 0 && path.walker->stack.contains(stack.stack_pointers[0])
                      ? stack.stack_pointers[0]
                      : path.walker->stack.end,
                  path.walker->stack.end});
  std::span<const python::Activation> chain;
  if (state != 0) chain = read_chain(*python, state, stack, !path.python_state, memory, scratch->chain);
  stack.effort += chain.size();

  Backtrace& merged = scratch->merged;
  merged.clear();
  auto next = chain.begin();
  const auto add_frames_in = [&](size_t host, uintptr_t sp) {
    const auto first = next;
    for (; next != chain.end() && next->host == host; ++next) {
      if (const auto frame = scratch->names.frame_of(*python, *next, process.dictionary, memory))
        merged.push(within_limit(*frame), sp);
    }
    return next != first;
  };
  // A run of the interpreter's frames gives way to the Python frames in it. If it has none, its outermost
  // stays: that is what an extension, or the program's start, has called.
  bool has_python = false;
  for (size_t at = 0; at < stack.size; ++at) {
    const Frame& frame = stack.frames[at];
    const bool is_host = add_frames_in(at, stack.stack_pointers[at]);
    const bool is_folded = python->has(frame) && (python->is_whole_module || is_host);
    has_python = is_folded && (has_python || is_host);
    const bool ends_run = at + 1 == stack.size || !python->has(stack.frames[at + 1]);
    if (!is_folded || (ends_run && !has_python)) merged.push(frame, stack.stack_pointers[at]);
  }
  add_frames_in(stack.size, UINTPTR_MAX);

  stack.size = merged.size;
  stack.omitted = merged.omitted;
  std::copy_n(merged.frames, merged.size, stack.frames);
  std::copy_n(merged.stack_pointers, merged.size, stack.stack_pointers);
  mark_omission(path);
}

}  // namespace plumbline::run
