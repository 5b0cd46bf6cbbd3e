// The one path that every MPI call takes.
#pragma once

#include <atomic>

#include "hpcrun/intercept/mpi/signature.hpp"
#include "hpcrun/runtime/services.hpp"

namespace plumbline::run::mpi {

// One of MPI's functions, under one of its names.
struct Entry {
  // The name enters the dictionary when it is first used.
  uint32_t label() {
    if (known_label.load(std::memory_order_relaxed) == 0) [[unlikely]] {
      known_label = plumbline_services.label(name);
    }
    return known_label.load(std::memory_order_relaxed);
  }

  Signature signature;
  char symbol[40];
  char name[36];  // That of C, under which its calls are shown.
  std::atomic<uint32_t> known_label = 0;
  std::atomic<void*> next = nullptr;  // MPI's function, or another tool's.
  bool is_measured = false;           // Known once `next` is.
};

// `frame` is that of the wrapper, and `words` are its arguments.
int intercept(Entry& entry, const Cursor& caller, const void* frame, Words& words);
// The same, for MPI_Abort.
int intercept_abort(Entry& entry, const Cursor& caller, const void* frame, Words& words);

// Makes `next` the function behind the entry. A call of PMPI_Send is MPI's or a tool's own business, unless
// `is_behind_tool`: one in the executable keeps the program's MPI_Send from us.
void bind(Entry& entry, void* next, bool is_behind_tool);

}  // namespace plumbline::run::mpi
