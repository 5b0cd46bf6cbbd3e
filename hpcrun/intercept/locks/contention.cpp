#include "hpcrun/intercept/locks/contention.hpp"

#include <pthread.h>

namespace plumbline::run::locks {
namespace {

MetricId lock_wait, lock_blame;

// The threads that waited do not live on in a child.
void forget_waiters() {
  for (Debt& debt : debts) {
    if (debt.has_waiters()) std::construct_at(&debt);
  }
}

[[gnu::constructor]] void start() {
  use_fast_clock();
  pthread_atfork(nullptr, nullptr, forget_waiters);
}

}  // namespace

PLUMBLINE_EXPORT void plumbline_define_metrics(DefineMetric define) {
  using measurement::Unit;
  lock_wait = define({"Lock wait (sec)", MetricRole::kLockWait, {Unit::kNanoseconds}});
  lock_blame = define({"Lock blame (sec)", MetricRole::kLockBlame, {Unit::kNanoseconds}});
}

bool Debt::begin_wait(const void* lock, uint64_t time) {
  if (const void* other = lock_; other != lock) {
    if (!has_waiters() && lock_.compare_exchange_strong(other, lock)) take();
    if (!is_of(lock)) return false;
  }
  state_ += 1 - time * kOneNanosecond;
  return true;
}

uint64_t Debt::take() {
  const uint64_t state = state_;
  const uint64_t waiters = state % kOneNanosecond;
  const uint64_t waited = state - waiters + (waiters > 0 ? waiters * now() * kOneNanosecond : 0);
  uint64_t taken = taken_;
  // Another holder may have taken a later sum meanwhile.
  if (static_cast<int64_t>(waited - taken) <= 0 || !taken_.compare_exchange_strong(taken, waited)) return 0;
  return (waited - taken) / kOneNanosecond;
}

Wait::Wait(const void* lock, const Cursor& caller, Label& label) {
  if (!plumbline_services.is_counting() || plumbline_mpi_activity.is_at_work()) return;
  start_time_ = now();
  if (Debt::of(lock).begin_wait(lock, start_time_)) debt_ = &Debt::of(lock);
  node_ = plumbline_services.locate(caller, label.id());
  outer_ = plumbline_services.exchange_open_call({reinterpret_cast<uintptr_t>(this), label.id()});
  plumbline_services.begin_timed_call(caller, label.id(), node_, lock_wait);
}

Wait::~Wait() {
  if (start_time_ == 0) return;
  const uint64_t end_time = now();
  if (debt_) debt_->end_wait(end_time);
  plumbline_services.end_timed_call(lock_wait);
  plumbline_services.exchange_open_call(outer_);
  plumbline_services.charge(node_, lock_wait, end_time - start_time_);
}

// A function that ends by releasing a lock has left the stack by now. It is known from where it took the
// lock.
Release::~Release() {
  if (blame_ == 0 || !plumbline_services.is_counting()) return;
  const auto [lock, return_address, stack] = last_acquisition;
  const bool has_left = lock == lock_ && reinterpret_cast<uintptr_t>(stack) < caller_.sp;
  const uintptr_t site = arch::without_signature(reinterpret_cast<uintptr_t>(return_address)) - 1;
  const NodeRef node = has_left ? plumbline_services.locate_tail_call(caller_, site, label_.id())
                                : plumbline_services.locate(caller_, label_.id());
  plumbline_services.charge(node, lock_blame, blame_);
}

}  // namespace plumbline::run::locks
