// What the wrappers of both runtimes tell the sampler. Each object must live in the frame of a function
// of ours, since the sampler finds that frame by the object's address.
#pragma once

#include <utility>

#include "hpcrun/intercept/openmp/runtimes.hpp"
#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/notice.hpp"

namespace plumbline::run::openmp {

// What workers read of a region lies in one line of its own. Fetching that is most of what we cost them.
// Cursor::caller() is therefore taken in the frame before.
constexpr size_t kCacheLine = 64;

inline uint32_t barrier_label() {
  static constinit std::atomic<uint32_t> label = 0;
  if (label == 0) label = dictionary.label(measurement::kBarrierLabel);
  return label;
}

// What a region's threads take along from its opener.
struct RegionSource {
  Thread* opener;
  Team* team;  // Null if the region cannot be followed.
  uint64_t serial;
  uint32_t annotation;
};

// On the opening thread, around the runtime's call. Workers get a copy of its source: if they read this
// object, the opener would have to fetch it back from their caches.
class Region {
 public:
  Region(const Cursor& opener, uint32_t label) {
    Thread* thread = Thread::current();
    if (!thread || thread->state.open_teams == Thread::kMostNestedTeams) return;
    Thread::State& state = thread->state;
    Team& team = thread->teams[state.open_teams++];
    source_ = {thread, &team, team.serial.load(std::memory_order_relaxed) + 1, state.region};
    team.serial.store(source_.serial, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_release);
    team.opener = opener;
    team.enclosing = state.work;
    team.label = label;
    team.entry = state.entry;
    team.state.store(Team::not_walked(source_.serial), std::memory_order_release);
    outer_call_ = std::exchange(state.call, {reinterpret_cast<uintptr_t>(this), label});
  }

  ~Region() {
    if (!source_.team) return;
    source_.team->state.store(Team::kClosed, std::memory_order_release);
    source_.opener->state.call = outer_call_;
    --source_.opener->state.open_teams;
  }

  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  const RegionSource& source() const { return source_; }

 private:
  RegionSource source_{};
  OpenCall outer_call_;
};

// What a task takes along from its creator.
struct TaskSource {
  // The origin is null if the task cannot be followed.
  static TaskSource of(const Cursor& creator, uint32_t label) {
    TaskSource source{};
    if (const Inside thread; thread) {
      with_room_on_stack(*thread, [&] {
        source = {origin_of_call(*thread, creator, label), thread->state.region};
      });
    }
    return source;
  }

  const Origin* origin;
  uint32_t annotation;
};

// On whichever thread runs the body of a region or a task, around it.
class Body {
 public:
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;

 protected:
  Body(Work work, const void* code)
      : thread_(Thread::current()), outer_body_(std::exchange(running_body, code)) {
    if (!thread_) return;
    outer_work_ = thread_->state.work;
    work.address = reinterpret_cast<uintptr_t>(this);
    set_work(work);
  }

  ~Body() {
    running_body = outer_body_;
    if (thread_) set_work(outer_work_);
  }

  Thread* const thread_;

 private:
  // A sample may come between any two stores.
  void set_work(const Work& work) {
    Work& current = thread_->state.work;
    current.address = 0;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    current.team = work.team;
    current.origin = work.origin;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    current.address = work.address;
  }

  const void* outer_body_;
  Work outer_work_;
};

class RegionBody : Body {
 public:
  RegionBody(const RegionSource& region, const void* code)
      : Body({0, region.team}, code), is_opener_(thread_ == region.opener) {
    if (!thread_ || is_opener_) return;
    Thread::State& state = thread_->state;
    if (!state.last_team) thread_->become_worker();
    state.last_team_serial = region.serial;
    state.last_team = region.team;
    // A worker may have begun a named region in an earlier parallel one, to end it in a later one.
    if (state.region_depth == 0) state.region = region.annotation;
  }

  // All that is left for the opener, within the runtime's call, is to wait for the others.
  ~RegionBody() {
    if (is_opener_) thread_->state.call.waiting_label = barrier_label();
  }

 private:
  bool is_opener_;
};

// A task has its creator's named regions, and cannot end those of the thread that happens to run it.
class TaskBody : Body {
 public:
  TaskBody(const TaskSource& task, const void* code) : Body({0, nullptr, task.origin}, code) {
    if (!thread_) return;
    outer_annotation_ = std::exchange(thread_->state.region, task.annotation);
    outer_depth_ = std::exchange(thread_->state.region_depth, 0);
  }

  ~TaskBody() {
    if (!thread_) return;
    Thread::State& state = thread_->state;
    if (state.region_depth > 0) notice::region_left_open(dictionary.text(state.region));
    state.region = outer_annotation_;
    state.region_depth = outer_depth_;
  }

 private:
  uint32_t outer_annotation_ = 0;
  uint32_t outer_depth_ = 0;
};

}  // namespace plumbline::run::openmp
