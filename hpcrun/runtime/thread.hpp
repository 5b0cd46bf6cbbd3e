#pragma once

#include <atomic>
#include <utility>

#include "hpcrun/runtime/crash.hpp"
#include "hpcrun/runtime/ledger.hpp"
#include "hpcrun/runtime/open_regions.hpp"
#include "hpcrun/runtime/team.hpp"
#include "hpcrun/runtime/unfinished_calls.hpp"
#include "hpcrun/signals/signal_stack.hpp"

namespace plumbline::run {

namespace python {
struct Scratch;
}

// What a thread keeps from one sample to the next.
struct SampleState {
  // For each source, the weight of the samples that came while the thread was in the profiler.
  struct {
    std::atomic<uint64_t> amount, unplaced;
  } deferred[Settings::kMaxEvents];
  std::atomic<bool> has_deferred = false;

  uint32_t signal_count = 0;
  uint64_t walk_time = 0;      // How long the last walk took.
  uint64_t resting_until = 0;  // After a long walk, samples go to `last_node` for a while.
  NodeRef last_node{};
  // Those that were begun, without tests and probes; and how many of them the last sample saw.
  uint64_t mpi_calls = 0;
  uint64_t mpi_calls_seen = 0;
  class IdleSamples* idle_samples = nullptr;  // For a thread that drives a GPU.
};

// All that we keep for one thread. It lies above the thread's signal stack, in memory that is used again
// for later threads and never freed. Only the thread itself and its handlers change it.
struct Thread {
  // What a new thread gets from its creator.
  struct StartWith {
    void* (*function)(void*);
    void* argument;
    size_t stack_size;
    std::atomic<int>* has_started;  // A futex to wake, or null.
    bool is_of_mpi;                 // MPI starts it for itself.
  };

  // Null if the calling thread is not measured.
  static Thread* current() { return process.is_measured() ? current_ : nullptr; }
  // The same, from a handler. It also finds threads that have no thread-local storage of their own.
  static Thread* interrupted(const ucontext_t& context);

  // A Thread for one that is about to start; null if there is no memory.
  static Thread* acquire();
  void give_back() { is_in_use_.store(false, std::memory_order_release); }

  // The thread calls these. Without `has_own_storage`, it must call `finish` itself.
  void start(measurement::Entry its_entry, Range its_stack, bool has_own_storage = true);
  void finish();

  // For the threads that libc makes. Their stacks end at their descriptors.
  void start_pthread(size_t stack_size);

  void become_worker();
  // Stores the name that the program has given the thread, if any. Any thread may call this.
  void note_name();

  // Returns the call that was open in the calling thread.
  static OpenCall exchange_open_call(OpenCall call) {
    Thread* thread = current();
    return thread ? std::exchange(thread->call, call) : OpenCall{};
  }

  // Signals must be blocked, since a source cannot weigh one halfway through these.
  void start_sources();
  void stop_sources();

  // The sampled events have the first metrics, in their order.
  template <typename Visit>
  void for_each_source(const Visit& visit) {
    for (uint32_t at = 0; at < process.settings.event_count; ++at) {
      if (sources_[at]) visit(*sources_[at], MetricId{at + 1});
    }
  }

  // Opens the profile if there was no room for it before. False if there still is none.
  bool ensure_profile();

  // Once, before any thread starts. Each will call `before_finish`.
  static void prepare_process(void (*before_finish)(Thread&));
  // In a forked child, drops all that was the parent's. Returns the calling thread, which must then begin
  // again.
  static Thread* forget_all();
  // Signals must be blocked.
  void begin_measuring();

  template <typename Visit>
  static void for_each(const Visit& visit) {
    for (Thread* thread = all_; thread; thread = thread->next_) {
      if (thread->is_in_use_) visit(*thread);
    }
  }

  // The CPU time that measured threads have used, in this image.
  static uint64_t measured_cpu_time();
  static uint32_t started_count() { return started_; }
  static uint32_t take_number() { return ++started_; }

  signals::SignalStack signal_stack;  // First, for `interrupted`.
  StartWith start_with{};
  measurement::Entry entry{};
  Range stack;
  long tid = 0;  // 0 unless the thread is being measured.
  uint64_t start_time = 0;
  // While the thread is in the profiler, the stack pointer where it went in. Samples are then deferred.
  std::atomic<uintptr_t> in_profiler_at = 0;

  // A forked child keeps these,
  OpenCall call;
  OpenRegions regions;
  OpenMpState openmp;
  // and begins these anew.
  Profile profile;
  Ledger ledger;
  SampleState samples;
  UnfinishedCalls unfinished;
  Fault fault;

  Backtrace* second_backtrace = nullptr;    // For `--unwinder check`.
  class KnownPaths* known_paths = nullptr;  // For the events that count calls.
  python::Scratch* python = nullptr;

 private:
  static void on_exit(void* thread);

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Thread* current_ = nullptr;
  static inline std::atomic<Thread*> all_ = nullptr;
  static inline std::atomic<uint32_t> started_ = 0;

  std::atomic<bool> is_in_use_ = true;
  Thread* next_ = nullptr;
  bool has_own_storage_ = false;
  int exit_rounds_ = 0;
  uint32_t number_ = 0;
  ProfileRole role_{};
  Source* sources_[Settings::kMaxEvents] = {};

 public:
  // Last, and left as mapped, since most of their pages are never touched.
  union {
    Team teams[Team::kMostNested];
  };
  Backtrace backtrace;

  Thread() {}
};

// Marks the calling thread as being in the profiler, where a sample would find its tree half changed. It is
// false, and must not be used, if the thread is not measured or is in there already.
class InProfiler : Uncopyable {
 public:
  explicit InProfiler(Thread* thread)
      : thread_(thread && !thread->in_profiler_at.load(kRelaxed) ? thread : nullptr) {
    if (thread_) thread_->in_profiler_at.store(reinterpret_cast<uintptr_t>(this), kRelaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  InProfiler() : InProfiler(Thread::current()) {}
  ~InProfiler() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (thread_) thread_->in_profiler_at.store(0, kRelaxed);
  }

  explicit operator bool() const { return thread_ != nullptr; }
  Thread& operator*() const { return *thread_; }
  Thread* operator->() const { return thread_; }

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  Thread* thread_;
};

}  // namespace plumbline::run
