// Python's frames in another process. They lie on its heap, which nobody copies for us, so they are read as
// they are now: exactly for a thread that sleeps, and a moment late for one that runs.
#pragma once

#include "hpcrun/outside/other_process.hpp"
#include "hpcrun/python/merge.hpp"

namespace plumbline::run::outside {

// For one process image.
class PythonReader {
 public:
  // `stack` is the walk of `copy`.
  void add_frames(Backtrace& stack, const StackCopy& copy, CopiedMemory& memory);
  bool has_frames() const { return python_.has_value(); }

 private:
  void look_at(const Module& module, CopiedMemory& memory);
  bool is_state_of(uintptr_t state, long tid, CopiedMemory& memory) const;
  uintptr_t find_state(const Backtrace& stack, const StackCopy& copy, CopiedMemory& memory);

  std::vector<ModuleId> looked_at_;
  std::optional<python::Interpreter> python_;
  Range runtime_;                     // The interpreter's static data.
  std::map<long, uintptr_t> states_;  // By thread.
};

}  // namespace plumbline::run::outside
