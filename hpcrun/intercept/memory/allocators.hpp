// Finds the allocator behind each wrapper of interfaces.def. It may be loaded late or privately, and more
// than once. A block must never go to the wrong copy, so the wrappers serve only the first, and the callers
// of any other are bound straight to it.
#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::heap {

struct Interface {
  // None takes more than six arguments, or any that is not an integer or a pointer.
  using Function = void* (*)(size_t, size_t, size_t, size_t, size_t, size_t);

  explicit constexpr Interface(const char* symbol) : name(symbol), label(symbol) {}

  Function real() {
    void* address = next.load(std::memory_order_relaxed);
    return reinterpret_cast<Function>(address ? address : find_at_first_call());
  }
  [[gnu::cold]] void* find_at_first_call();

  std::string_view name;
  Label label;
  std::atomic<void*> next = nullptr;
};

std::span<Interface* const> all_interfaces();

}  // namespace plumbline::run::heap
