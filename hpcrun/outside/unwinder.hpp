// From a copy of a stack to the call path that the user sees.
#pragma once

#include "hpcrun/outside/python_reader.hpp"

namespace plumbline::run::outside {

// For one process image.
class Unwinder {
 public:
  Unwinder(long pid, Modules& modules) : code(pid, modules) {}

  // The path lasts until the next call on any Unwinder. With `has_moved_on`, the thread has run since the
  // copy was made, so the rest of its stack may be another by now.
  CallPath path_of(const StackCopy& copy, bool has_moved_on);

  // Whether the last path needed the process's memory, and so was the better the sooner it was asked for.
  bool is_in_a_hurry() const { return was_deep_ || python_.has_frames(); }

  CodeMap code;

 private:
  // The frames beyond a copy, as they were last seen.
  struct OuterPart {
    // Returns whether they are likely to have been there when the copy was made.
    bool see(const Backtrace& stack, size_t first, bool calls_directly);
    bool is_constant() const { return is_confirmed && !is_ambiguous; }

    std::vector<Frame> frames;
    std::vector<uintptr_t> stack_pointers;
    bool is_confirmed = false;
    bool is_ambiguous = false;
    uint64_t calm_time = 0;  // Each change puts this further ahead of the clock.
  };

  void complete(Backtrace& stack, const StackCopy& copy, CopiedMemory& memory);
  uintptr_t address_of(const Frame& frame) const;
  uintptr_t function_of(const Frame& frame) const;
  bool is_start_up(const Frame& frame);
  void drop_start_up_frames(Backtrace& stack, bool is_main);

  PythonReader python_;
  // By the function and the stack pointer of the last frame that the copy shows.
  std::map<std::pair<uintptr_t, uintptr_t>, OuterPart> outer_parts_;
  std::map<std::pair<ModuleId, uint64_t>, bool> start_up_frames_;
  bool was_deep_ = false;
};

}  // namespace plumbline::run::outside
