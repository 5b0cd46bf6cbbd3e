// What the wrappers of both runtimes tell the sampler. Each object must live in the frame of a function
// of ours, since the sampler finds that frame by the object's address.
#pragma once

#include <utility>

#include "hpcrun/intercept/openmp/runtimes.hpp"
#include "hpcrun/python/interpreter.hpp"
#include "hpcrun/runtime/call_path.hpp"
#include "hpcrun/runtime/label.hpp"

namespace plumbline::run::openmp {

// What workers read of a region has a cache line to itself, since fetching it is most of what we cost them.
// Cursor::caller() fails in a frame with such a variable, so it is taken in the frame before.
constexpr size_t kCacheLine = 64;

// What a region's threads take along from its opener.
struct RegionSource {
  Thread* opener;
  Team* team;  // Null if the region cannot be followed.
  uint64_t serial;
  RegionId named_region;
};

// On the opening thread, around the runtime's call. Workers get a copy of its source: if they read this
// object, the opener would have to fetch it back from their caches.
class ParallelRegion : Uncopyable {
 public:
  ParallelRegion(const Cursor& opener, LabelId label) {
    Thread* thread = Thread::current();
    if (!thread || thread->openmp.open_teams == Team::kMostNested) return;
    Team& team = thread->teams[thread->openmp.open_teams++];
    source_ = {thread, &team, team.serial.load(std::memory_order_relaxed) + 1, thread->regions.innermost};
    team.serial.store(source_.serial, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_release);
    team.opener = opener;
    team.enclosing = thread->openmp.body;
    team.label = label;
    team.entry = thread->entry;
    team.python_state = python::thread_state();
    team.state.store(Team::not_walked(source_.serial), std::memory_order_release);
    outer_call_ = std::exchange(thread->call, {reinterpret_cast<uintptr_t>(this), label});
  }

  ~ParallelRegion() {
    if (!source_.team) return;
    source_.team->state.store(Team::kClosed, std::memory_order_release);
    source_.opener->call = outer_call_;
    --source_.opener->openmp.open_teams;
  }

  const RegionSource& source() const { return source_; }

 private:
  RegionSource source_{};
  OpenCall outer_call_;
};

// What a task takes along from its creator.
struct TaskSource {
  // The origin is null if the task cannot be followed.
  static TaskSource of(const Cursor& creator, LabelId label) {
    TaskSource source{};
    if (const InProfiler thread; thread) {
      with_room_on_stack(*thread, [&] {
        source = {capture_path(*thread, creator, label), thread->regions.innermost};
      });
    }
    return source;
  }

  const SharedPath* origin;
  RegionId named_region;
};

// On whichever thread runs the body of a region or a task, around it.
class Body : Uncopyable {
 protected:
  Body(RunningBody work, const void* code)
      : thread_(Thread::current()), outer_body_(std::exchange(running_body, code)) {
    if (!thread_) return;
    outer_work_ = thread_->openmp.body;
    work.stack_address = reinterpret_cast<uintptr_t>(this);
    set_work(work);
  }

  ~Body() {
    running_body = outer_body_;
    if (thread_) set_work(outer_work_);
  }

  Thread* const thread_;

 private:
  // A sample may come between any two stores.
  void set_work(const RunningBody& work) {
    RunningBody& current = thread_->openmp.body;
    current.stack_address = 0;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    current.team = work.team;
    current.origin = work.origin;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    current.stack_address = work.stack_address;
  }

  const void* outer_body_;
  RunningBody outer_work_;
};

class RegionBody : Body {
 public:
  RegionBody(const RegionSource& region, const void* code)
      : Body({0, region.team}, code), is_opener_(thread_ == region.opener) {
    if (!thread_ || is_opener_) return;
    if (!thread_->openmp.last_team) thread_->become_worker();
    thread_->openmp.last_team_serial = region.serial;
    thread_->openmp.last_team = region.team;
    thread_->regions.inherit(region.named_region);
  }

  // All that is left for the opener, within the runtime's call, is to wait for the others.
  ~RegionBody() {
    if (is_opener_) thread_->call.waiting_label = labels::barrier.id();
  }

 private:
  bool is_opener_;
};

// A task has its creator's named regions, and cannot end those of the thread that happens to run it.
class TaskBody : Body {
 public:
  TaskBody(const TaskSource& task, const void* code) : Body({0, nullptr, task.origin}, code) {
    if (!thread_) return;
    outer_named_region_ = std::exchange(thread_->regions.innermost, task.named_region);
    outer_depth_ = std::exchange(thread_->regions.depth, 0);
  }

  ~TaskBody() {
    if (!thread_) return;
    thread_->regions.note_if_open();
    thread_->regions.innermost = outer_named_region_;
    thread_->regions.depth = outer_depth_;
  }

 private:
  RegionId outer_named_region_{};
  uint32_t outer_depth_ = 0;
};

}  // namespace plumbline::run::openmp
