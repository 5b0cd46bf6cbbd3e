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
    const uint32_t generation = generation_of(running.code).load(std::memory_order_relaxed);
    KnownLine& known = lines_[place_of(running.code + running.instruction * 31)];
    if (known.code != running.code || known.instruction != running.instruction ||
        known.generation != generation || running.code == 0) [[unlikely]] {
      KnownFunction& function = functions_[place_of(running.code)];
      if (function.code != running.code || function.generation != generation || running.code == 0) {
        const std::optional<SourceId> id = learn(python, running.code, dictionary, memory);
        if (!id) return std::nullopt;
        function = {running.code, generation, *id};
      }
      known = {function, running.instruction, line_of(python, running, memory)};
    }
    return Frame::source(known.id, known.line);
  }

 private:
  static constexpr unsigned kBits = 11;

  static size_t place_of(uint64_t key) { return key * 0x9E3779B97F4A7C15 >> (64 - kBits); }

  // The names are copied at once, since the code may be freed before anything else could read them.
  std::optional<SourceId> learn(const Interpreter& python, uintptr_t code, Dictionary& dictionary,
                                MemoryReader& memory);
  static uint32_t line_of(const Interpreter& python, const Activation& running, MemoryReader& memory);

  struct KnownFunction {
    uintptr_t code;
    uint32_t generation;
    SourceId id;
  };
  struct KnownLine : KnownFunction {
    uintptr_t instruction;
    uint32_t line;
  };

  KnownFunction functions_[1 << kBits];
  KnownLine lines_[1 << kBits];
  Text<2 * kMaxPath> text_;
};

}  // namespace plumbline::run::python
