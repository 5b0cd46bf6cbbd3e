// What every wrapper needs: to be exported, and to find the function that it stands in front of.
#pragma once

#include <dlfcn.h>

#include <atomic>

#include "hpcrun/intercept/lookup.hpp"

#define PLUMBLINE_EXPORT extern "C" [[gnu::visibility("default")]]

// Defines `real_NAME()`, which gives the next definition of NAME. It is looked up when we are loaded, since
// dlsym is not safe in a handler or after vfork, and would clear the program's dlerror. This libc may be
// without it, or have it in a library that comes later.
#define PLUMBLINE_NEXT(name) PLUMBLINE_NEXT_AS(name, decltype(&::name))
#define PLUMBLINE_NEXT_AS(name, Pointer) PLUMBLINE_NEXT_FOUND(name, Pointer, #name)

// Begins the definition of a function that is exported as `name`. In C++ it has another name, since libc's
// headers may declare that one differently.
// NOLINTBEGIN(bugprone-macro-parentheses): a list of parameters cannot have more of them.
#define PLUMBLINE_WRAPPER(name, Result, parameters)             \
  PLUMBLINE_EXPORT Result wrapped_##name parameters asm(#name); \
  Result wrapped_##name parameters
// The same, with `real_NAME()`.
#define PLUMBLINE_WRAP_NEXT(name, Result, parameters) \
  PLUMBLINE_NEXT_AS(name, Result(*) parameters) PLUMBLINE_WRAPPER(name, Result, parameters)
// NOLINTEND(bugprone-macro-parentheses)
// For any function whose result and up to six arguments are integers or pointers.
#define PLUMBLINE_WRAP_ANY(name) \
  PLUMBLINE_WRAP_NEXT(name, long, (long a, long b, long c, long d, long e, long f))

// `...` are the arguments of `find_next`.
#define PLUMBLINE_NEXT_FOUND(id, Pointer, ...)                            \
  static constinit std::atomic<void*> next_##id = nullptr;                \
  [[gnu::constructor(200)]] static void look_up_##id() {                  \
    if (!next_##id) next_##id = plumbline::run::find_next(__VA_ARGS__);   \
  }                                                                       \
  static auto real_##id() {                                               \
    void* address = next_##id.load(std::memory_order_relaxed);            \
    if (!address) [[unlikely]]                                            \
      address = plumbline::run::find_when_called(next_##id, __VA_ARGS__); \
    return reinterpret_cast<Pointer>(address);                            \
  }

namespace plumbline::run {

template <typename... Versions>
[[gnu::cold, gnu::noinline]] void* find_when_called(std::atomic<void*>& known, const char* name,
                                                    Versions... versions) {
  void* address = find_next(name, versions...);
  return known = address ? address : find_or_die(name);
}

}  // namespace plumbline::run
