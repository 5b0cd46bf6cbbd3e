// Turns a running Python frame into a frame of a call path: its function, file and line.
#pragma once

#include <optional>

#include "hpcrun/base/text.hpp"
#include "hpcrun/python/chain.hpp"
#include "hpcrun/store/dictionary.hpp"

namespace plumbline::run::python {

// For one thread. Zeros are one that knows nothing, and only what is used is touched.
class Names {
 public:
  // They share the dictionary with modules and regions, and must not fill it.
  static constexpr uint32_t kMostFunctions = 40'000;

  // Nothing if it is no code of the program's, or cannot be read. Past the limit, the function is none.
  std::optional<Frame> frame_of(const Interpreter& python, const Activation& running, Dictionary& dictionary,
                                MemoryReader& memory) {
    Known& known = known_[running.code * 0x9E3779B97F4A7C15 >> (64 - kBits)];
    const uint32_t generation = generation_of(running.code).load(std::memory_order_relaxed);
    if (known.code != running.code || known.generation != generation || running.code == 0) [[unlikely]] {
      const std::optional<SourceId> function = learn(python, running.code, dictionary, memory);
      if (!function) return std::nullopt;
      known = {running.code, ~running.instruction, generation, *function};
    }
    if (known.instruction != running.instruction) {
      known.instruction = running.instruction;
      known.line = line_of(python, running, memory);
    }
    return Frame::source(known.function, known.line);
  }

 private:
  static constexpr unsigned kBits = 11;

  // The names are copied at once, since the code may be freed before anything else could read them.
  std::optional<SourceId> learn(const Interpreter& python, uintptr_t code, Dictionary& dictionary,
                                MemoryReader& memory);
  static uint32_t line_of(const Interpreter& python, const Activation& running, MemoryReader& memory);

  struct Known {
    uintptr_t code;
    uintptr_t instruction;  // The last that was asked for.
    uint32_t generation;
    SourceId function;
    uint32_t line;
  };

  Known known_[1 << kBits];
  Text<2 * kMaxPath> text_;
};

}  // namespace plumbline::run::python
