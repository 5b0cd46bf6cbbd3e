#include "hpcrun/runtime/crash.hpp"

#include <utility>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/loadmap/this_process.hpp"
#include "hpcrun/runtime/call_path.hpp"

namespace plumbline::run::crash {
namespace {

// The signals that the program has been seen to recover from. Their later faults reach the file only if
// the process ends within them, so a run that is killed does not show its last routine fault as a crash.
std::atomic<SignalMask> routine_faults;

// The thread that has called MPI_Abort. However MPI then ends the process, that call is the cause.
std::atomic<const Thread*> aborting;

void overwrite(Thread& thread, const Fault& fault) {
  const auto reason = fault.signal != 0 ? Snapshot::Reason::kCrash : Snapshot::Reason::kNone;
  replace(thread.profile.crash(), {reason, fault.node, now(), {}, fault.signal, fault.address});
}

void write(Thread& thread, const Fault& fault) {
  if (thread.profile.is_open() && &thread != aborting) overwrite(thread, fault);
}

// Takes the fault out of the file, at once: the process may be killed before the next checkpoint.
void withdraw(Thread& thread) {
  routine_faults |= mask_of(thread.fault.signal);
  if (!thread.profile.is_open() || thread.profile.crash().reason == Snapshot::Reason::kNone) return;
  write(thread, {});
  process.file.save();
}

// The kernel blocks a signal while its handler runs. That much can be seen from another thread.
bool is_in_handler(const Thread& thread) {
  const auto status = start_of_file<4096>(Text<64>("/proc/self/task/", thread.tid, "/status").c_str());
  return status.number_after("\nSigBlk:", 16).value_or(0) & mask_of(thread.fault.signal);
}

void settle_other_thread(Thread& thread) {
  const Fault& fault = thread.fault;
  if (fault.signal == 0) return;
  const bool has_crashed = !fault.is_being_mended && is_in_handler(thread);
  write(thread, has_crashed || fault.is_fatal ? fault : Fault{});
}

[[gnu::noinline]] void open_fault(Thread& thread, const siginfo_t& info, const ucontext_t& registers) {
  if (!thread.ensure_profile()) return;
  const CallPath path = path_of_interruption(thread, registers);
  Fault& fault = thread.fault;
  const uintptr_t pc = arch::saved_pc(registers);
  const bool was_raised = info.si_code <= 0;
  const uintptr_t address = was_raised ? 0 : reinterpret_cast<uintptr_t>(info.si_addr);
  if (fault.signal != 0) {
    // A handler that prints a backtrace and then aborts, or raises the signal again, is not a second crash.
    if (thread.backtrace.was_interrupted_at(fault.pc)) return;
    // The signal that it raised comes once it has returned.
    if (fault.pc == pc && was_raised && info.si_signo != SIGABRT) return;
    // The very same fault again has not been recovered from.
    if (fault.pc != pc || fault.address != address) forget(thread);
  }
  fault = {info.si_signo, pc, address, thread.profile.insert(path).id};
  if (routine_faults & mask_of(fault.signal)) return;
  write(thread, fault);
  process.file.save();
}

}  // namespace

void on_fault(const siginfo_t& info, const ucontext_t& registers) {
  // A fault signal that another process sent says nothing about this stack.
  if (info.si_code <= 0 && info.si_pid != process.pid) return;
  const InProfiler thread(Thread::interrupted(registers));
  if (thread) with_room_on_stack(*thread, [&] { open_fault(*thread, info, registers); });
}

void check_for_recovery(Thread& thread, const ucontext_t& interrupted) {
  const Fault& fault = thread.fault;
  // Where the walk was lost, the handler may lie beyond. It would then still have its signal blocked.
  const bool may_be_beyond = thread.backtrace.end == Backtrace::End::kLost &&
                             (interrupted.uc_sigmask.__val[0] & mask_of(fault.signal));
  if (!may_be_beyond && !thread.backtrace.was_interrupted_at(fault.pc)) forget(thread);
}

void expect_recovery() {
  const InProfiler thread;
  if (!thread || thread->fault.signal == 0 || std::exchange(thread->fault.is_being_mended, true)) return;
  with_room_on_stack(*thread, [&] { withdraw(*thread); });
}

bool begin_mpi_abort(const Cursor& caller, LabelId label, int code) {
  const InProfiler thread;
  const Thread* none = nullptr;
  if (!thread || !thread->ensure_profile() || !aborting.compare_exchange_strong(none, &*thread)) return false;
  with_room_on_stack(*thread, [&] {
    const CallPath path = path_of_call(*thread, caller, label);
    // A handler that reports a fault and then aborts the job is not a second crash.
    if (Fault& fault = thread->fault; fault.signal != 0 && thread->backtrace.was_interrupted_at(fault.pc)) {
      overwrite(*thread, fault);
    } else {
      overwrite(*thread,
                {measurement::kMpiAbort, 0, static_cast<uint32_t>(code), thread->profile.insert(path).id});
    }
    process.file.save();
  });
  return true;
}

void withdraw_mpi_abort() {
  const InProfiler thread;
  aborting = nullptr;
  if (!thread) return;
  with_room_on_stack(*thread, [&] {
    write(*thread, {});
    process.file.save();
  });
}

void settle(Thread* ending_thread, const Cursor& innermost, measurement::Ending ending, int code) {
  const bool has_succeeded = ending != measurement::Ending::kSignal && code == 0;
  if (has_succeeded) return Thread::for_each([](Thread& thread) { write(thread, {}); });

  const InProfiler thread(ending_thread);
  if (!thread) return;
  with_room_on_stack(*thread, [&] {
    if (Fault& fault = thread->fault; fault.signal != 0) {
      Walker(ThisProcess{}, thread->backtrace, thread->stack).walk(innermost);
      // The handler need not be on the stack any more. With abort, or a handler that restores the default
      // action and returns, the thread dies back at the place of the fault.
      fault.is_fatal = fault.pc == innermost.pc || thread->backtrace.was_interrupted_at(fault.pc);
      write(*thread, fault.is_fatal ? fault : Fault{});
    }
    Thread::for_each([&](Thread& other) {
      if (&other != ending_thread) settle_other_thread(other);
    });
  });
}

void forget(Thread& thread) {
  if (thread.fault.signal == 0) return;
  withdraw(thread);
  thread.fault = {};
}

}  // namespace plumbline::run::crash
