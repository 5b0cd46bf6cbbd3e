#pragma once

#include "hpcrun/loadmap/loadmap.hpp"
#include "hpcrun/unwind/walker.hpp"

namespace plumbline::run {

// The AddressSpace that the sampler itself is in.
class ThisProcess {
 public:
  using Memory = CheckedMemory;
  using Pin = loadmap::Pin;

  // Once, before any walk.
  static void learn_roots();

  static Memory memory() { return {}; }
  static constexpr auto& find_mapping = loadmap::find;
  static constexpr auto& is_current = loadmap::is_current;
  static RuleCache& rules() { return rules_; }
  static uintptr_t coroutine_return_address() { return coroutine_return_address_; }
  static uintptr_t initial_stack_pointer();

 private:
  static RuleCache rules_;
  static inline uintptr_t coroutine_return_address_ = 0;
};

extern template class Walker<ThisProcess>;

}  // namespace plumbline::run
