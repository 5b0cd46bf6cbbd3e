#include "hpcrun/sources/counter_source.hpp"

#include <utility>

#include "hpcrun/arch/arch.hpp"
#include "hpcrun/base/checked_memory.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run {

CounterSource::CounterSource(const Event& event, ThrottleGuard::RateLimit rate_limit)
    : event_(event), rate_limit_(rate_limit), older_(newest_) {
  for (size_t index = 0; index < event_.counter_count; ++index) {
    Term& term = terms_[index];
    term.counter = &event_.counters[index];
    const bool is_twin = index > 0 && are_twins(event_.counters[index - 1], *term.counter);
    term.first_twin = is_twin ? terms_[index - 1].first_twin : &term;
  }
  const CounterSource* same = older_;
  while (same && &same->event_ != &event_) same = same->older_;
  if (same) pool_ = same->pool_;
  while (!newest_.compare_exchange_weak(older_, this)) continue;
}

bool CounterSource::start() {
  balance_ = advance_ = 0;
  is_held_ = false;
  if (!is_running_.exchange(true)) is_first_thread_ = pool_->threads++ == 0;
  // Switches are counted exactly at each call that blocks.
  starts_at_random_ = !is_first_thread_ && event_.period != 0 && !event_.happens_in_kernel;
  for (Term& term : terms()) {
    const int32_t weight = term.counter->weight;
    term.period.reset(weight > 0 && event_.period ? std::max<uint64_t>(event_.period / weight, 1) : 0);
    const uint64_t chance = hash_combine(hash_combine(now(), reinterpret_cast<uintptr_t>(&term)), 0);
    term.first_period = starts_at_random_ && term.period.value() > 1 ? 1 + chance % term.period.value() : 0;
    term.scale = {};
    term.guard = {};
    if (!open(term)) {
      stop();
      return false;
    }
  }
  return true;
}

bool CounterSource::open(Term& term) {
  return term.event.open(perf_attributes(*term.counter, event_.happens_in_kernel,
                                         term.first_period ? term.first_period : term.period.value(),
                                         term.counter->weight > 0 ? event_.rate : 0));
}

void CounterSource::stop() {
  if (is_running_.exchange(false)) --pool_->threads;
  for (Term& term : terms()) term.event.close();
}

void CounterSource::abandon() {
  is_running_ = false;
  pool_->threads = pool_->uncharged = 0;
  for (Term& term : terms()) term.event.abandon();
}

Weight CounterSource::on_signal(const siginfo_t& info, const ucontext_t& registers) {
  for (Term& term : terms()) {
    if (!term.event.on_signal(info) || is_held_) continue;
    const uint64_t counted = count(term, term.first_period ? term.first_period : term.period.value());
    Weight weight = settle();
    term.first_period ? end_first_period(term, counted, weight) : adjust_period(term, weight);
    // We woke the thread, and it will go back to sleep. That switch is ours.
    if (CheckedMemory memory; event_.happens_in_kernel && arch::will_restart_system_call(registers, memory))
      balance_ -= term.counter->weight;
    return weight;
  }
  return {};
}

void CounterSource::hold() {
  if (!event_.happens_in_kernel) return;
  is_held_ = true;
  for (Term& term : terms()) term.event.mute();
}

Weight CounterSource::release() {
  if (!event_.happens_in_kernel) return {};
  for (Term& term : terms()) term.event.unmute(count(term, 0) > 0);
  const Weight weight = settle();
  is_held_ = false;
  return weight;
}

Weight CounterSource::take_unsampled() {
  if (!is_running_) return {};
  Weight weight;
  for (Term& term : terms()) {
    if (term.first_twin != &term) continue;
    count(term, 0);
    balance_ += static_cast<int64_t>(term.scale.take_rest()) * term.counter->weight;
    weight.is_scaled |= term.scale.is_estimate();
    if (term.scale.has_never_run()) weight.loss = Weight::Loss::kNeverRan;
  }
  const int64_t rest = std::exchange(balance_, 0) - advance_.exchange(0);
  const bool is_foreseen = starts_at_random_ && rest < 2 * static_cast<int64_t>(event_.period);
  if (is_foreseen || rest < 0) {
    pool_->uncharged += rest;
  } else {
    weight.amount = rest;
  }
  if (!is_first_thread_ && pool_->threads > 1) return weight;

  pool_other_threads();
  const int64_t all = pool_->uncharged.exchange(0) + static_cast<int64_t>(weight.amount);
  weight.amount = std::max<int64_t>(all, 0);
  pool_->uncharged += std::min<int64_t>(all, 0);
  return weight;
}

// Returns how far the counter itself has come.
uint64_t CounterSource::count(Term& term, uint64_t if_lost) {
  PerfEvent::Reading sum{.time_enabled = UINT64_MAX};
  for (Term& twin : terms()) {
    if (twin.first_twin != term.first_twin) continue;
    const auto reading = twin.event.take().value_or(PerfEvent::Reading{&twin == &term ? if_lost : 0});
    sum = {sum.count + reading.count, std::min(sum.time_enabled, reading.time_enabled),
           sum.time_running + reading.time_running};
  }
  const uint64_t amount = term.first_twin->scale.add(sum.count, sum.time_enabled, sum.time_running);
  balance_ += static_cast<int64_t>(amount) * term.counter->weight;
  return sum.count;
}

Weight CounterSource::settle() {
  Weight weight;
  for (Term& term : terms()) {
    if (term.counter->weight < 0 && term.first_twin == &term) count(term, 0);
    weight.is_scaled |= term.scale.is_estimate();
  }
  if (balance_ > 0) weight.amount = std::exchange(balance_, 0);
  return weight;
}

void CounterSource::end_first_period(Term& term, uint64_t counted, Weight& weight) {
  using Wide = __int128;
  const Wide amount = weight.amount;
  const Wide whole = amount * term.period.value() / std::max(counted, term.first_period);
  term.first_period = 0;
  // With a period that is too long for the whole program, one sample would outweigh all that happened.
  const Wide likely = amount * pool_->threads + pool_->uncharged;
  const auto advance = static_cast<int64_t>(std::max<Wide>(std::min(whole, likely) - amount, 0));
  weight.amount += advance;
  advance_ += advance;
  // After a change of period, a software event overflows at once, and then uses the old period once more.
  term.event.close();
  open(term);
}

void CounterSource::adjust_period(Term& term, Weight& weight) {
  const uint64_t growth = term.counter->type == PERF_TYPE_SOFTWARE ? 1 : term.guard.count(rate_limit_);
  if (term.guard.has_lost_counts()) weight.loss = Weight::Loss::kThrottled;
  // At a given rate, the kernel keeps changing the period itself.
  // A change makes the next event overflow, which for a switch would wake a thread that we have just woken.
  const uint64_t before = term.period.value();
  if (before == 0 || event_.happens_in_kernel) return;
  term.period.count();
  if (growth > 1) term.period.reset(growth * term.period.mean());
  if (term.period.value() != before) term.event.set_period(term.period.value());
}

// Threads that are still alive at the process's end, as OpenMP's are, never call `take_unsampled`.
void CounterSource::pool_other_threads() {
  for (CounterSource* other = newest_; other; other = other->older_) {
    if (other == this || other->pool_ != pool_ || !other->is_running_) continue;
    int64_t untaken = 0;
    for (const Term& term : other->terms())
      untaken += static_cast<int64_t>(term.event.peek()) * term.counter->weight;
    pool_->uncharged += untaken - other->advance_.exchange(untaken);
  }
}

}  // namespace plumbline::run
