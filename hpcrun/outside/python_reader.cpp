#include "hpcrun/outside/python_reader.hpp"

#include "hpcrun/python/identify.hpp"
#include "hpcrun/store/remarks.hpp"

namespace plumbline::run::outside {
namespace {

template <class Word>
bool has_word(CopiedMemory& memory, uintptr_t address, size_t size, Word word) {
  const auto* words =
      static_cast<const Word*>(address % sizeof word == 0 ? memory.find(address, size) : nullptr);
  return words && std::count(words, words + size / sizeof word, word) > 0;
}

}  // namespace

void PythonReader::look_at(const Module& module, CopiedMemory& memory) {
  const Range evaluator = module.binary->symbol(python::kEvaluator);
  if (evaluator.start == 0) return;
  const auto address_of = [&](const char* name) -> uintptr_t {
    // A program may have its own copy of a library's data.
    for (const Module* each : {memory.code.executable(), &module}) {
      if (const uintptr_t address = each ? each->binary->symbol(name).start : 0) return each->bias + address;
    }
    return 0;
  };
  python_ = python::identify(module.module, module.path, evaluator, address_of, memory);
  const Range runtime = module.binary->symbol("_PyRuntime");
  runtime_ = {address_of("_PyRuntime"), address_of("_PyRuntime") + runtime.end - runtime.start};
}

// It leads to an interpreter that the runtime knows, and to libc's descriptor of the thread.
bool PythonReader::is_state_of(uintptr_t state, long tid, CopiedMemory& memory) const {
  constexpr size_t kStartOfRuntime = 2048, kStartOfDescriptor = 1024;
  uintptr_t interpreter = 0, descriptor = 0;
  return state % sizeof state == 0 && memory.read(state + python::kInterpreterOfThread, interpreter) &&
         interpreter > kSmallPage && has_word(memory, runtime_.start, kStartOfRuntime, interpreter) &&
         memory.read(state + python_->layout.thread.descriptor, descriptor) &&
         has_word(memory, descriptor, kStartOfDescriptor, static_cast<int32_t>(tid));
}

// The lists of states are private, and move within a release. But the evaluator's frames hold their own.
uintptr_t PythonReader::find_state(const Backtrace& stack, const StackCopy& copy, CopiedMemory& memory) {
  constexpr size_t kSearchedBytes = 4096;
  uintptr_t& state = states_[copy.tid];
  if (is_state_of(state, copy.tid, memory)) return state;
  const Frame* evaluator = std::find_if(stack.frames, stack.frames + stack.size,
                                        [&](const Frame& frame) { return python_->is_evaluator(frame); });
  if (evaluator == stack.frames + stack.size) return 0;
  const uintptr_t first = stack.stack_pointers[std::max<ptrdiff_t>(evaluator - stack.frames - 1, 0)];
  for (uintptr_t slot = first; slot < first + kSearchedBytes && memory.read(slot, state);
       slot += sizeof slot) {
    if (is_state_of(state, copy.tid, memory)) return state;
  }
  return 0;
}

void PythonReader::add_frames(Backtrace& stack, const StackCopy& copy, CopiedMemory& memory) {
  for (const Frame& frame : std::span(stack.frames, stack.size)) {
    if (python_ || std::ranges::count(looked_at_, frame.module) > 0) continue;
    looked_at_.push_back(frame.module);
    if (const Module* module = memory.code.module_with(frame.module)) look_at(*module, memory);
  }
  if (!python_) return;

  static python::Scratch scratch;
  const Text<40> working_folder("/proc/", memory.code.pid, "/cwd");
  python_->working_folder = working_folder.c_str();
  std::span<const python::Activation> chain;
  if (const uintptr_t state = find_state(stack, copy, memory))
    chain = read_chain(*python_, state, stack, false, memory, scratch.chain);
  Dictionary& dictionary = memory.code.modules->dictionary;
  merge_frames(*python_, chain, stack, scratch.merged, [&](const python::Activation& running) {
    // Nobody tells us when code is freed, so what was read before may not hold.
    ++python::generation_of(running.code);
    const std::optional<Frame> frame = scratch.names.frame_of(*python_, running, dictionary, memory);
    return frame && frame->source() == kNoSource ? remarks::kPythonFunction.frame(dictionary) : frame;
  });
}

}  // namespace plumbline::run::outside
