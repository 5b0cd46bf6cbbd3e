// Tells the faults that end a program from those that it recovers from, as garbage collectors and
// guard-page tricks do all the time. A fault is open until its handler is seen to have left the stack.
#pragma once

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/store/frame.hpp"

namespace plumbline::run {

struct Thread;

// A fault that a thread may not have recovered from.
struct Fault {
  int signal = 0;
  uintptr_t pc = 0;
  uintptr_t address = 0;
  NodeId node{};
  bool is_being_mended = false;  // Its handler has made a call that handlers recover by.
  bool is_fatal = false;
};

namespace crash {

void on_fault(const siginfo_t& info, const ucontext_t& registers);

// By the backtrace that the thread has just taken.
void check_for_recovery(Thread& thread, const ucontext_t& interrupted);

// When the calling thread does what handlers do to recover. It may be killed before its next sample.
void expect_recovery();

// Before MPI_Abort, which `label` names. False if an earlier call is open, or the thread is not measured.
bool begin_mpi_abort(const Cursor& caller, LabelId label, int code);
// If that call has returned after all.
void withdraw_mpi_abort();

// When the process ends, on the thread that ends it, which is at `innermost`.
void settle(Thread* thread, const Cursor& innermost, measurement::Ending ending, int code);

// When a thread ends by itself.
void forget(Thread& thread);

}  // namespace crash
}  // namespace plumbline::run
