// The one path that every MPI call takes.
#pragma once

#include <atomic>

#include "hpcrun/intercept/mpi/signature.hpp"
#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run::mpi {

// One of MPI's functions, under one of its names.
struct Entry {
  // Not a Label, whose pointer the loader would have to relocate in every entry.
  LabelId label() { return Label::find(known_label, name, signature.role); }

  Signature signature;
  char symbol[40];
  char name[36];  // That of C, under which its calls are shown.
  std::atomic<LabelId> known_label{};
  std::atomic<void*> next = nullptr;  // MPI's function, or another tool's.
  bool is_measured = false;           // Known once `next` is.
};

struct Wrapper {
  Entry* entry = nullptr;
  void* function = nullptr;
};

// Empty if there is none for this name, or this run does not need it.
Wrapper find_wrapper(const char* symbol);

void define_metrics(DefineMetric define);

inline void note_progress() {
  if (Thread* thread = Thread::current()) ++thread->samples.mpi_calls;
}

// `frame` is that of the wrapper, and `words` are its arguments.
int intercept(Entry& entry, const Cursor& caller, const void* frame, Words& words);
// `signature` equals the entry's, but the compiler may know it.
int intercept_as(const Signature& signature, Entry& entry, const Cursor& caller, const void* frame,
                 Words& words);
// The same, for MPI_Abort, MPI_Pcontrol and the calls that spawn.
int intercept_abort(Entry& entry, const Cursor& caller, const void* frame, Words& words);
int intercept_control(Entry& entry, const Cursor& caller, const void* frame, Words& words);
int intercept_spawn(Entry& entry, const Cursor& caller, const void* frame, Words& words);

// Makes `next` the function behind the entry. Calls of PMPI_Send are not measured, unless `is_behind_tool`: a
// tool in the executable takes the program's MPI_Send before we see it.
void bind(Entry& entry, void* next, bool is_behind_tool);

}  // namespace plumbline::run::mpi
