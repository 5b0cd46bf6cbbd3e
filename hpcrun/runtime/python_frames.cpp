// Python's frames for a thread of this process.
#include "hpcrun/python/merge.hpp"
#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/path_rewriters.hpp"

namespace plumbline::run {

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
  python::Scratch*& scratch = path.walker->python;
  const uintptr_t state = path.python_state ? *path.python_state : python->thread_state();
  Backtrace& stack = path.stack;
  if (state == 0 && std::none_of(stack.frames, stack.frames + stack.size,
                                 [&](const Frame& frame) { return python->has(frame); }))
    return;
  if (!scratch && !(scratch = static_cast<python::Scratch*>(map_pages(sizeof *scratch)))) return;

  CheckedMemory memory;
  if (!path.python_state)
    memory.trust({stack.size > 0 && path.walker->stack.contains(stack.stack_pointers[0])
                      ? stack.stack_pointers[0]
                      : path.walker->stack.end,
                  path.walker->stack.end});
  std::span<const python::Activation> chain;
  if (state != 0) chain = read_chain(*python, state, stack, !path.python_state, memory, scratch->chain);
  stack.effort += chain.size();

  merge_frames(*python, chain, stack, scratch->merged, [&](const python::Activation& running) {
    const std::optional<Frame> frame = scratch->names.frame_of(*python, running, process.dictionary, memory);
    return frame ? std::optional(within_limit(*frame)) : frame;
  });
  mark_omission(path);
}

}  // namespace plumbline::run
