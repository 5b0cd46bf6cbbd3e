// Times the waits for a lock, and charges them a second time to whoever held it meanwhile.
#pragma once

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::locks {

// The waiting for one lock that no holder has been charged with yet. Only a lock that has made a thread wait
// has one, so all others cost their holders a single comparison.
class alignas(64) Debt {
 public:
  static Debt& of(const void* lock);

  bool is_of(const void* lock) const { return lock_.load(std::memory_order_relaxed) == lock; }
  bool has_waiters() const { return state_.load(std::memory_order_relaxed) % kOneNanosecond != 0; }
  // False if threads wait for another lock that has the same place in the table.
  bool begin_wait(const void* lock, uint64_t time);
  void end_wait(uint64_t time) { state_ += time * kOneNanosecond - 1; }
  uint64_t take();

 private:
  static constexpr uint64_t kOneNanosecond = 1 << 16;

  std::atomic<const void*> lock_;
  // The low bits count the waiters. The others hold the times at which waits ended, less those at which they
  // began. So one addition begins or ends a wait, and all the waiting up to now follows from one load.
  std::atomic<uint64_t> state_;
  std::atomic<uint64_t> taken_;  // In the same unit.
};

inline constexpr unsigned kTableBits = 10;
inline constinit Debt debts[1 << kTableBits];

inline size_t place_of(const void* lock) {
  return reinterpret_cast<uintptr_t>(lock) * 0x9E3779B97F4A7C15 >> (64 - kTableBits);
}

inline Debt& Debt::of(const void* lock) { return debts[place_of(lock)]; }

// Where this thread last asked for a lock.
struct Acquisition {
  const void* lock;
  const void* return_address;
  const void* stack;
};
[[gnu::tls_model("initial-exec")]] inline constinit thread_local Acquisition last_acquisition{};

[[gnu::always_inline]] inline void note_acquisition(const void* lock) {
  last_acquisition = {lock, __builtin_return_address(0), arch::stack_at_entry()};
}

// Around a call that waits for a lock.
class Wait : Uncopyable {
 public:
  Wait(const void* lock, const Cursor& caller, Label& label);
  ~Wait();

 private:
  uint64_t start_time_ = 0;  // 0 if it is not counted.
  Debt* debt_ = nullptr;
  NodeRef node_{};
  OpenCall outer_;
};

// Around a call that releases a lock. The stack is walked afterwards, so that nobody waits for that.
class Release : Uncopyable {
 public:
  Release(const void* lock, const Cursor& caller, Label& label)
      : lock_(lock), caller_(caller), label_(label), blame_(Debt::of(lock).take()) {}
  ~Release();

 private:
  const void* lock_;
  const Cursor& caller_;
  Label& label_;
  uint64_t blame_;
};

// These keep the rare work out of the wrappers' frames.
template <typename Around, typename Real, typename... Arguments>
[[gnu::noinline]] auto call_within(const void* lock, Cursor caller, Label& label, Real real,
                                   Arguments... arguments) {
  const Around around(lock, caller, label);
  return real(arguments...);
}

}  // namespace plumbline::run::locks

// Each ends a wrapper of `name`, and returns what `real(...)` does.
#define WAIT_FOR(lock, name, real, ...)                               \
  static constinit Label label(#name, plumbline::ContextRole::kWait); \
  return locks::call_within<locks::Wait>(lock, Cursor::caller(), label, real __VA_OPT__(, ) __VA_ARGS__);

#define RELEASE(lock, name, real, ...)                                   \
  if (!locks::Debt::of(lock).is_of(lock)) [[likely]]                     \
    return real(__VA_ARGS__);                                            \
  static constinit Label label(#name, plumbline::ContextRole::kRuntime); \
  return locks::call_within<locks::Release>(lock, Cursor::caller(), label, real __VA_OPT__(, ) __VA_ARGS__);
