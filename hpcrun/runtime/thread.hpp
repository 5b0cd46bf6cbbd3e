#pragma once

#include <atomic>

#include "hpcrun/runtime/ledger.hpp"
#include "hpcrun/runtime/origin.hpp"
#include "hpcrun/runtime/process.hpp"
#include "hpcrun/signals/signal_stack.hpp"
#include "hpcrun/sources/source.hpp"

namespace plumbline::run {

// All that we keep for one thread. It lies above the thread's signal stack, in memory that is used again
// for later threads and never freed. Only the thread itself and its handlers change it.
struct Thread {
  static constexpr size_t kMostNestedTeams = 8;

  // What `start` needs to know, from the thread's creator.
  struct Birth {
    void* (*function)(void*);
    void* argument;
    size_t stack_size;
    std::atomic<int>* has_started;  // A futex to wake, or null.
    bool is_of_mpi;                 // MPI starts it for itself.
  };

  struct TimedCall {
    Cursor caller;  // Its stack pointer is 0 if there is none.
    uint32_t label = 0;
  };

  // A blocking call, during which the sources that could cut it short are held.
  struct Wait {
    Cursor caller;  // Its stack pointer is 0 if there is none.
    Context context{};
  };

  // A fault that the thread may not have recovered from.
  struct Fault {
    int signal = 0;
    uintptr_t pc = 0;
    uintptr_t address = 0;
    uint32_t node = 0;
    bool is_being_mended = false;  // Its handler has made a call that handlers recover by.
    bool is_fatal = false;
  };

  // All that begins anew with each thread.
  struct State {
    measurement::Entry entry{};
    Range stack;
    long tid = 0;
    uint64_t start_time = 0;
    uint32_t flags = 0;
    bool has_profile = false;
    Ledger ledger;

    // While it is inside the profiler, the stack pointer where it went in. Samples must then wait.
    std::atomic<uintptr_t> inside = 0;
    std::atomic<bool> is_owed = false;
    std::atomic<uint64_t> owed[Settings::kMaxEvents] = {};
    std::atomic<uint64_t> unplaced[Settings::kMaxEvents] = {};

    uint32_t signal_count = 0;
    uint64_t walk_time = 0;      // How long the last walk took.
    uint64_t resting_until = 0;  // After a long walk, samples go to `last_context` for a while.
    Context last_context{};

    uint32_t region = 0;
    uint32_t region_depth = 0;     // Of those that this thread began. An OpenMP worker inherits the rest.
    uint32_t unnamed_regions = 0;  // Begun within it, past our limits.
    OpenCall call;
    TimedCall timed_calls[measurement::kOpenCalls];
    Wait wait;
    Fault fault;

    Work work;
    size_t open_teams = 0;
    Team* last_team = nullptr;  // Whose body it has finished, as a worker.
    uint64_t last_team_serial = 0;
  };

  // Null if the calling thread is not measured.
  static Thread* current() { return process.is_measured() ? current_ : nullptr; }
  // The same, from a handler. It also finds threads that have no thread-local storage of their own.
  static Thread* interrupted(const ucontext_t& context);

  // A Thread for one that is about to start; null if there is no memory.
  static Thread* acquire();
  void give_back() { is_in_use_.store(false, std::memory_order_release); }

  // The thread calls these. Without `has_own_storage`, it must call `finish` itself.
  void start(measurement::Entry entry, Range stack, bool has_own_storage = true);
  void finish();

  // For the threads that libc makes. Their stacks end at their descriptors.
  void start_pthread(size_t stack_size);

  void become_worker();

  void start_sources();
  void stop_sources();
  std::span<Source* const> sources() const { return {sources_, process.settings.event_count}; }

  // Opens the profile if there was no room for it before. False if there still is none.
  bool ensure_profile();

  // Once, before any thread starts. Each will call `before_finish`.
  static void prepare_process(void (*before_finish)(Thread&));
  // In a forked child, drops all that was the parent's. Returns the calling thread, to be started again.
  static Thread* forget_all();
  void start_again_in_child();

  template <typename Visit>
  static void for_each(const Visit& visit) {
    for (Thread* thread = all_; thread; thread = thread->next_) {
      if (thread->is_in_use_) visit(*thread);
    }
  }

  // The CPU time that measured threads have used, in this image.
  static uint64_t measured_cpu_time();
  // As the process ends.
  static void close_ledgers();
  static uint32_t started_count() { return started_; }
  static uint32_t take_number() { return ++started_; }

  signals::SignalStack signal_stack;  // First, for `interrupted`.
  State state;
  Profile profile;
  Birth birth{};
  Backtrace* second_backtrace = nullptr;    // For `--unwinder check`.
  class KnownPaths* known_paths = nullptr;  // For the events that count calls.

 private:
  static void on_exit(void* thread);
  void begin_measuring();

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local Thread* current_ = nullptr;
  static inline std::atomic<Thread*> all_ = nullptr;
  static inline std::atomic<uint32_t> started_ = 0;

  std::atomic<bool> is_in_use_ = true;
  Thread* next_ = nullptr;
  bool has_own_storage_ = false;
  int exit_rounds_ = 0;
  uint32_t number_ = 0;
  Source* sources_[Settings::kMaxEvents] = {};

 public:
  // Last, and left as mapped, since most of their pages are never touched.
  union {
    Team teams[kMostNestedTeams];
  };
  Backtrace backtrace;

  Thread() {}
};

// Marks the calling thread as inside the profiler, where a sample would find its tree half changed. It is
// false, and must not be used, if the thread is not measured or is inside already.
class Inside {
 public:
  explicit Inside(Thread* thread)
      : thread_(thread && !thread->state.inside.load(kRelaxed) ? thread : nullptr) {
    if (thread_) thread_->state.inside.store(reinterpret_cast<uintptr_t>(this), kRelaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  Inside() : Inside(Thread::current()) {}
  ~Inside() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (thread_) thread_->state.inside.store(0, kRelaxed);
  }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;

  explicit operator bool() const { return thread_ != nullptr; }
  Thread& operator*() const { return *thread_; }
  Thread* operator->() const { return thread_; }

 private:
  static constexpr auto kRelaxed = std::memory_order_relaxed;
  Thread* thread_;
};

}  // namespace plumbline::run
