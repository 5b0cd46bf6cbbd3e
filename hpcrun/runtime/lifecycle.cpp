#include "hpcrun/runtime/lifecycle.hpp"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>

#include "hpcrun/base/descriptor.hpp"
#include "hpcrun/loadmap/loader.hpp"
#include "hpcrun/loadmap/this_process.hpp"
#include "hpcrun/python/interpreter.hpp"
#include "hpcrun/runtime/device_idleness.hpp"
#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/lost_threads.hpp"
#include "hpcrun/runtime/sample.hpp"
#include "hpcrun/settings/companion.hpp"
#include "hpcrun/signals/actions.hpp"
#include "hpcrun/signals/sample_signal.hpp"
#include "libcommon/support/secrets.hpp"

namespace plumbline::run {
namespace {

using measurement::Ending;

bool is_watching_signals = false;

Range main_stack() {
  // Without a limit, the kernel keeps other mappings much further away than this.
  constexpr uint64_t kLargest = uint64_t{4} << 30;
  // The program's name is the first thing that the kernel puts on the stack.
  const uintptr_t end = round_up(getauxval(AT_EXECFN), kSmallPage);
  return {end + 2 * kSmallPage - std::min(resource_limit(RLIMIT_STACK), kLargest), end};
}

void set_pauses(const Settings& settings) {
  if (settings.start_after != 0 || settings.duration != 0) {
    // The launch may have been on another host, so it is known by the wall clock.
    const uint64_t time = now();
    const uint64_t age = std::max(read_clock(CLOCK_REALTIME), settings.launch_time) - settings.launch_time;
    const auto at = [&](uint64_t offset) { return time + offset - std::min(offset, age); };
    process.pauses.limit_to(at(settings.start_after),
                            settings.duration ? at(settings.start_after + settings.duration) : INT64_MAX);
  }
  process.pauses.set_paused(settings.starts_paused);
}

void on_death(int signal, const ucontext_t& registers) {
  end_process(Ending::kSignal, signal, Cursor::from(registers));
}

void before_thread_finishes(Thread& thread) {
  thread.regions.note_if_open();
  if (const InProfiler entered(&thread); entered) settle_costs(thread);
  crash::forget(thread);
  if (IdleSamples* samples = std::exchange(thread.samples.idle_samples, nullptr)) samples->give_back();
}

// `thread` is the caller's, if the parent measured it.
[[gnu::noinline]] void begin_image(Thread* thread, bool is_forked) {
  process.pid = sys(SYS_getpid);
  if (process.pid != process.settings.launch_pid) let_companion_read(process.settings.watcher);
  if (!is_chosen(process.settings, process.placement, process.pid)) return;
  if (const int error = process.open_file(is_forked); error != 0) return notice::no_file(error);
  lost_threads::start_counting();
  *process.measured_flag = true;

  if (!is_watching_signals) {
    is_watching_signals = true;
    signals::claim_sample_signal(on_sample_signal);
    signals::start_watching({crash::on_fault, on_death});
  }
  if (thread) {
    thread->begin_measuring();
  } else if ((thread = Thread::acquire())) {
    thread->start(measurement::Entry::kMainThread, main_stack());
  }
  process.file.save();
}

// A thread that runs has a recent sample. For the others, the watcher's last look may be seconds old.
void leave_last_stacks(const Thread* thread, const Cursor& innermost) {
  constexpr uint64_t kRecent = 200 * kMillisecond;
  const bool runs =
      thread && thread->profile.is_open() && now() - thread->profile.thread().last_time < kRecent;
  const long tid = sys(SYS_gettid);
  ask_for_last_look(process.settings,
                    runs ? DyingThread{tid} : DyingThread{tid, innermost.pc, innermost.sp, innermost.fp});
}

[[gnu::noinline]] void end_image(Ending ending, int code, const Cursor& innermost) {
  Thread* thread = Thread::current();
  crash::settle(thread, innermost, ending, code);
  const bool is_forked = process.header().flags & measurement::kForked;
  if (ending == Ending::kExited && code != 0 && plumbline_mpi_activity.is_own_thread && !is_forked)
    ending = Ending::kByMpi;
  if (ending == Ending::kSignal || ending == Ending::kByMpi) {
    leave_last_stacks(thread, innermost);
  } else if (!is_forked) {
    IdleSamples::await_reports();
  }
  if (const InProfiler entered(thread); entered) {
    const SignalsBlocked blocked;
    settle_costs(*thread, innermost);
  }
  // A forked child ends within the regions that its parent had begun.
  if (ending == Ending::kExited && !is_forked) {
    Thread::for_each([&](const Thread& each) {
      if (&each == thread || each.openmp.is_waiting_worker()) each.regions.note_if_open();
    });
  }
  lost_threads::account();
  Thread::for_each([](Thread& each) {
    if (!each.tid) return;
    each.ledger.close();
    each.note_name();
  });
  process.complete_header();
  measurement::Header& header = process.header();
  header.end_time = now();
  header.end_code = code;
  std::atomic_ref(header.ending) = ending;
  if (!process.file.save()) notice::no_room();
}

void remember_command(int argc, char** argv) {
  SecretMask mask([](std::string_view piece) { process.command << piece; });
  for (const char* argument : std::span(argv, argc)) {
    const size_t before = process.command.size();
    mask.copy_argument(argument);
    if (process.command.size() + 2 > kLongestCommand && before > 0) {
      process.command.resize(before);
      break;
    }
    process.command << std::string_view("\0", 1);
    ++process.argument_count;
  }
}

void remember_openmp_settings(char** environment) {
  auto& kept = process.openmp_settings;
  for (char** entry = environment; *entry; ++entry) {
    const std::string_view setting = *entry;
    const bool is_openmps = setting.starts_with("OMP_") || setting.starts_with("GOMP_CPU_AFFINITY=") ||
                            setting.starts_with("KMP_AFFINITY=");
    if (!is_openmps) continue;
    const size_t before = kept.size();
    SecretMask([&](std::string_view piece) { kept << piece; }).copy_argument(*entry);
    if (kept.size() + 2 > Process::kLongestSettings) {
      kept.resize(before);
      continue;
    }
    kept << std::string_view("\0", 1);
    ++process.openmp_setting_count;
  }
}

}  // namespace

void start_process(int argc, char** argv, char** environment, void (*define_metrics)(DefineMetric)) {
  const char* folder = find_variable(environment, kOutputVariable);
  const char* settings = find_variable(environment, kSettingsVariable);
  if (!folder || !settings || !decode(settings, process.settings)) return;
  process.measured_flag = static_cast<bool*>(map_pages(kSmallPage));
  if (!process.measured_flag) return;
  sys(SYS_madvise, process.measured_flag, kSmallPage, MADV_WIPEONFORK);

  process.folder << folder;
  process.placement = find_placement(environment, process.settings.shell_job);
  set_pauses(process.settings);
  sys(SYS_prctl, PR_GET_NAME, process.name.data());
  remember_command(argc, argv);
  remember_openmp_settings(environment);
  notice::remember_standard_error();
  use_fast_clock();
  // libc sets `environ` in its own constructor.
  loadmap::start(process.dictionary, process.settings.vdso_name, environ == nullptr,
                 process.settings.uses_find_object);
  ThisProcess::learn_roots();
  // Later the dictionary may be full.
  for (Label* label : {&labels::omitted, &labels::unsampled, &labels::system_time, &labels::python_function,
                       &labels::idle, &labels::barrier})
    label->id();
  process.define_sampled_metrics();
  define_metrics([](const MetricDefinition& metric) { return process.metrics.define(metric); });
  constexpr uint32_t kGoBuildId = 4;
  if (CheckedMemory memory; !loader::executable(memory).image.note("Go", kGoBuildId, memory).empty()) {
    signals::keep_handlers_on_our_stack();
  }

  // Being the first to register, we are the last to run before a fork or an exit, and the first after a fork.
  Thread::prepare_process(before_thread_finishes);
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
  on_exit([](int status, void*) { end_process(Ending::kExited, status & 0xFF, Cursor::caller()); }, nullptr);
  begin_image(nullptr, false);
}

// The kernel starts a fork over when a signal arrives, so a large process could never finish one.
void before_fork() {
  if (const InProfiler thread; thread && process.settings.can_wake_threads())
    begin_wait(*thread, Cursor::caller(), kNoLabel);
}

void after_fork_in_parent() {
  if (const InProfiler thread; thread) end_wait(*thread);
}

void after_fork_in_child() {
  if (!process.measured_flag) return;
  const SignalsBlocked blocked;
  mend_descriptor_limit_in_child();
  notice::forget_notes();
  python::gil.waiters = 0;
  *process.measured_flag = false;
  Thread* thread = Thread::forget_all();
  process.file.abandon();
  loadmap::after_fork_in_child();
  signals::after_fork_in_child();
  with_room_on_stack([&] { begin_image(thread, true); });
}

void end_process(Ending ending, int code, const Cursor& innermost) {
  if (process.is_measured_and_ours()) with_room_on_stack([&] { end_image(ending, code, innermost); });
}

void revoke_end() {
  if (!process.is_measured_and_ours()) return;
  process.header().ending = Ending::kNone;
  process.header().end_time = 0;
}

Exec::Exec() : is_measured_(process.is_measured_and_ours()) {
  if (!is_measured_) return;
  thread_ = Thread::current();
  end_process(Ending::kExec, 0, {});
  const SignalsBlocked blocked;
  if (thread_) thread_->stop_sources();
}

Exec::~Exec() {
  if (!is_measured_) return;
  revoke_end();
  const SignalsBlocked blocked;
  if (thread_) thread_->start_sources();
}

}  // namespace plumbline::run
