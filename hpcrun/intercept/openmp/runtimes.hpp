// Finds the OpenMP runtime that a call would have reached without us. A process can have several: each
// Python extension may bring its own, loaded privately, where RTLD_NEXT does not look.
#pragma once

#include <atomic>
#include <cstddef>

#include "hpcrun/store/frame.hpp"

namespace plumbline::run::openmp {

// One for each function that we wrap, defined at namespace scope by PLUMBLINE_OPENMP_ENTRY.
struct EntryPoint {
  static constexpr size_t kMost = 80;

  // The definition for the library that has code at `code`.
  template <typename Pointer>
  Pointer real(const void* code) {
    void* function = only_definition.load(std::memory_order_acquire);
    return reinterpret_cast<Pointer>(function ? function : find(code));
  }

  // The plug-in for locks calls these too.
  [[gnu::visibility("default")]] void* find(const void* code) asm("plumbline_find_openmp_entry");
  [[gnu::visibility("default")]] void add_to_table() asm("plumbline_add_openmp_entry");

  const char* name;
  ContextRole role;
  LabelId label{};
  size_t index = 0;
  std::atomic<void*> only_definition = nullptr;  // If it came with the program, all libraries have it.
};

// After dlclose. It lets go of the runtimes of those libraries.
void forget_unloaded_libraries();

// The body that this thread runs. If that ends in a tail call, the caller seems to be us.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local const void* running_body = nullptr;

}  // namespace plumbline::run::openmp

#define PLUMBLINE_OPENMP_ENTRY(name, role)                                                               \
  static constinit plumbline::run::openmp::EntryPoint entry_##name{#name, plumbline::ContextRole::role}; \
  [[gnu::constructor]] static void add_to_table_##name() { entry_##name.add_to_table(); }
