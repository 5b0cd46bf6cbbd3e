#include "hpcrun/runtime/thread.hpp"

#include <link.h>
#include <pthread.h>
#include <sys/prctl.h>

#include <climits>
#include <memory>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/signals/sample_signal.hpp"

namespace plumbline::run {
namespace {

// Room that is made in the file for each living thread, so that a handler seldom has to.
constexpr size_t kRoomPerThread = 2048;

pthread_key_t exit_key;
void (*before_finish)(Thread&) = nullptr;
std::atomic<Thread*> next_to_try;
std::atomic<uint32_t> living_threads;
std::atomic<uint64_t> cpu_time_of_finished;
size_t most_above_descriptor = 4096;

void renew(auto&... parts) { (std::construct_at(&parts), ...); }

// With what libc sets aside for libraries that come later.
size_t size_of_static_tls() {
  size_t size = 4096;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t, void* sum) {
        for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (segment.p_type == PT_TLS) *static_cast<size_t*>(sum) += segment.p_memsz + segment.p_align;
        }
        return 0;
      },
      &size);
  return size;
}

}  // namespace

Thread* Thread::interrupted(const ucontext_t& registers) {
  signals::SignalStack* stack = signals::SignalStack::of(registers.uc_stack);
  return stack && process.is_measured() ? reinterpret_cast<Thread*>(stack) : current();
}

Thread* Thread::acquire() {
  // Going on from the last one found keeps this quick when thousands are in use.
  for (Thread* first : {next_to_try.load(), all_.load()}) {
    for (Thread* thread = first; thread; thread = thread->next_) {
      if (thread->is_in_use_.load(std::memory_order_relaxed) || thread->is_in_use_.exchange(true)) continue;
      next_to_try = thread->next_;
      return thread;
    }
  }
  constexpr size_t kStackSize = signals::SignalStack::kSize;
  static_assert(kStackSize % alignof(Thread) == 0);
  auto* memory = static_cast<char*>(map_pages(kStackSize + sizeof(Thread)));
  if (!memory) return nullptr;
  auto* thread = new (memory + kStackSize) Thread;
  thread->next_ = all_;
  while (!all_.compare_exchange_weak(thread->next_, thread)) continue;
  return thread;
}

void Thread::prepare_process(void (*hook)(Thread&)) {
  before_finish = hook;
  if (arch::kTlsIsAboveDescriptor) most_above_descriptor += size_of_static_tls();
  pthread_key_create(&exit_key, on_exit);
}

void Thread::start_pthread(size_t stack_size) {
  // The block ends a little above the descriptor. Guessing it higher keeps the range off the guard page.
  const auto end = static_cast<uintptr_t>(pthread_self());
  start(measurement::Entry::kApplicationThread,
        {std::min(end, end + most_above_descriptor - stack_size), end});
}

void Thread::start(measurement::Entry its_entry, Range its_stack, bool has_own_storage) {
  const SignalMask mask = change_signal_mask(SIG_BLOCK, kAllSignals);
  entry = its_entry;
  stack = its_stack;
  renew(in_profiler_at, call, regions, openmp);
  has_own_storage_ = has_own_storage;
  if (has_own_storage) {
    current_ = this;
    exit_rounds_ = 0;
    pthread_setspecific(exit_key, this);
  }
  signal_stack.install();
  begin_measuring();
  change_signal_mask(SIG_SETMASK, mask & ~mask_of(signals::kSampleSignal));
}

void Thread::begin_measuring() {
  renew(ledger, samples, unfinished, fault);
  const long self = sys(SYS_gettid);
  role_ = start_with.is_of_mpi ? ProfileRole::kOfMpi : ProfileRole::kPlain;
  start_time = now();
  ledger.start(self, start_time);
  std::atomic_ref(tid).store(self, std::memory_order_release);
  number_ = take_number();
  process.file.reserve_ahead(++living_threads * kRoomPerThread);
  ensure_profile();
  start_sources();
}

bool Thread::ensure_profile() {
  if (profile.is_open()) return true;
  if (!profile.open(process, number_, {static_cast<uint32_t>(tid), role_, tid == process.pid, start_time}))
    return false;
  ledger.write_to(profile.thread().ledger);
  return true;
}

void Thread::become_worker() {
  role_ = ProfileRole::kOpenMpWorker;
  if (profile.is_open()) profile.thread().role = role_;
}

void Thread::note_name() {
  ThreadName name{};
  if (this == current_) {
    sys(SYS_prctl, PR_GET_NAME, name.data());
  } else {
    const auto text = start_of_file<32>(Text<64>("/proc/self/task/", tid, "/comm").c_str());
    std::copy_n(text.c_str(), std::clamp<size_t>(text.size(), 1, name.size()) - 1, name.data());
  }
  if (name[0] != '\0' && name != process.name) profile.name_thread(name);
}

void Thread::start_sources() {
  for (size_t index = 0; index < process.settings.event_count; ++index) {
    const Event& event = process.settings.events[index];
    if (!sources_[index]) sources_[index] = make_source(event, process.settings);
    if (!sources_[index] || !sources_[index]->start()) notice::source_failed(event.name);
  }
}

void Thread::stop_sources() {
  for_each_source([](Source& source, MetricId) { source.stop(); });
  discard_pending(mask_of(signals::kSampleSignal));
}

// However a thread ends, libc runs the destructors of its keys, in up to four rounds. We wait for the
// last, so that the program's own are measured.
void Thread::on_exit(void* opaque) {
  auto* thread = static_cast<Thread*>(opaque);
  if (thread != current()) return;
  if (++thread->exit_rounds_ < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(exit_key, thread);
    return;
  }
  thread->finish();
}

void Thread::finish() {
  const SignalsBlocked blocked;
  before_finish(*this);
  note_name();
  stop_sources();
  if (has_own_storage_) current_ = nullptr;
  signal_stack.remove();
  const uint64_t cpu_time = ledger.close();
  if (profile.is_open()) profile.thread().end_time = now();
  profile.close();
  cpu_time_of_finished += cpu_time;
  tid = 0;
  start_with = {};
  --living_threads;
  give_back();
}

Thread* Thread::forget_all() {
  for_each([](Thread& thread) {
    thread.for_each_source([](Source& source, MetricId) { source.abandon(); });
    // Another thread may have been halfway through growing its index, so that memory is not freed.
    if (&thread == current_) thread.profile.close();
    renew(thread.profile, thread.tid, thread.start_with);
    if (&thread != current_) thread.give_back();
  });
  started_ = living_threads = 0;
  cpu_time_of_finished = 0;
  return current_;
}

uint64_t Thread::measured_cpu_time() {
  uint64_t total = cpu_time_of_finished;
  for_each([&](const Thread& thread) { total += thread.tid ? thread.ledger.cpu_time() : 0; });
  return total;
}

}  // namespace plumbline::run
