#include "hpcrun/runtime/call_path.hpp"

#include "hpcrun/loadmap/this_process.hpp"
#include "hpcrun/runtime/unwinder_check.hpp"

namespace plumbline::run {
namespace {

using measurement::Entry;
using End = Backtrace::End;

Frame omitted_frames, idle, barrier_wait;

bool is_own(const Frame& frame) { return frame.module == Mapping::kOwnModule; }

// The root, and what libc puts between it and `main` or a thread's function, say nothing.
void drop_start_up_frames(Backtrace& stack, Entry entry) {
  if (stack.size > 1) --stack.size;
  for (int left = entry == Entry::kMainThread ? 2 : 1; left > 0 && stack.size > 1; --left) {
    if (loadmap::is_libc(stack.frames[stack.size - 1].module)) --stack.size;
  }
}

void mark_omission(Backtrace& stack) {
  stack.omit_middle();
  if (stack.omitted > 0 && stack.size > Backtrace::kKeptAtEachEnd)
    stack.frames[Backtrace::kKeptAtEachEnd] = omitted_frames;
  stack.omitted = 0;
}

// Whether the frames before `end` are all those of an OpenMP runtime, which has the outermost of them, and
// of what it calls in libc. Anything else is the program's code, and so is not waiting.
bool is_within_runtime(const Frame* first, const Frame* end) {
  return first != end && std::all_of(first, end, [&](const Frame& frame) {
           return frame.kind != Frame::Kind::kFrame || frame.module == end[-1].module ||
                  loadmap::is_system(frame.module);
         });
}

void replace_own_frames(Backtrace& stack, const OpenCall& call) {
  size_t kept = std::find_if(stack.frames, stack.frames + stack.size, is_own) - stack.frames;
  for (size_t at = kept; at < stack.size; ++at) {
    if (!is_own(stack.frames[at])) {
      stack.frames[kept++] = stack.frames[at];
    } else if (stack.holds(at, call.address)) {
      if (call.waiting_label != 0 && is_within_runtime(stack.frames, stack.frames + kept)) {
        stack.frames[0] = Frame::label(call.waiting_label);
        kept = 1;
      }
      if (call.label != 0) stack.frames[kept++] = Frame::label(call.label);
    }
  }
  stack.size = kept;
}

// Leaves the frames that go under `origin`, which it returns; or else a whole path, and returns null.
const Origin* tidy(Backtrace& stack, const OpenCall& call, Entry entry, const Origin* origin) {
  mark_omission(stack);
  if (stack.end == End::kRoot) drop_start_up_frames(stack, entry);
  replace_own_frames(stack, call);
  if (stack.end == End::kStop) return origin;
  stack.push(Frame::entry(stack.end == End::kRoot ? entry : Entry::kUnknown), 0);
  return nullptr;
}

CallPath put_under(Backtrace& stack, const Origin* origin) {
  for (; origin; origin = origin->outer) {
    for (const Frame& frame : origin->frames()) stack.push(frame, 0);
  }
  if (stack.size > 2 * Backtrace::kKeptAtEachEnd + 1 || stack.omitted > 0) mark_omission(stack);
  return {stack.frames, stack.size};
}

void prepend(Backtrace& stack, const Frame& frame) {
  std::copy_backward(stack.frames, stack.frames + stack.size, stack.frames + stack.size + 1);
  stack.frames[0] = frame;
  ++stack.size;
}

const Origin* origin_of(const Work& work, Backtrace& scratch);

// Null once the region has ended. That can happen at any moment, if the caller has finished its part.
const Origin* origin_of(Team& team, uint64_t serial, Backtrace& scratch) {
  uintptr_t state = team.state;
  const Cursor opener = team.opener;
  const Work enclosing = team.enclosing;
  if (state == Team::kClosed || team.serial != serial) return nullptr;
  if (state != Team::not_walked(serial)) return reinterpret_cast<const Origin*>(state);

  const Origin* outer = origin_of(enclosing, scratch);
  Walker walker(ThisProcess{}, scratch, {}, outer ? enclosing.address : 0);
  walker.distrust();
  walker.walk(opener);
  outer = tidy(scratch, {}, team.entry, outer);
  prepend(scratch, Frame::label(team.label));
  if (team.serial != serial || team.state == Team::kClosed) return nullptr;
  const Origin* origin = Origin::of({scratch.frames, scratch.size}, outer);
  if (origin) team.state.compare_exchange_strong(state, reinterpret_cast<uintptr_t>(origin));
  return origin;
}

const Origin* origin_of(const Work& work, Backtrace& scratch) {
  return work.team ? origin_of(*work.team, work.team->serial, scratch) : work.origin;
}

const Origin* walk(Thread& thread, const Cursor& innermost) {
  const Thread::State& state = thread.state;
  const Origin* origin = origin_of(state.work, thread.backtrace);
  const uintptr_t stop = origin ? state.work.address : 0;
  if (innermost.saved_registers && process.other_unwinder) [[unlikely]] {
    walk_with_other_unwinder(thread, *reinterpret_cast<const ucontext_t*>(innermost.saved_registers), stop);
  } else {
    Walker(ThisProcess{}, thread.backtrace, state.stack, stop).walk(innermost);
  }
  return tidy(thread.backtrace, state.call, state.entry, origin);
}

CallPath path_of_waiting_worker(Thread& thread) {
  Backtrace& stack = thread.backtrace;
  const Origin* region = origin_of(*thread.state.last_team, thread.state.last_team_serial, stack);
  stack.clear();
  stack.push(region ? barrier_wait : idle, 0);
  if (!region) stack.push(Frame::entry(Entry::kApplicationThread), 0);
  // The named region that it inherited lasts through the wait at the end, but no longer.
  if (!region && thread.state.region_depth == 0) thread.state.region = 0;
  return put_under(stack, region);
}

}  // namespace

void define_path_labels() {
  omitted_frames = Frame::label(dictionary.label(measurement::kOmittedLabel));
  idle = Frame::label(dictionary.label(measurement::kIdleLabel));
  barrier_wait = Frame::label(dictionary.label(measurement::kBarrierLabel));
}

CallPath path_of_interruption(Thread& thread, const ucontext_t& context) {
  const Origin* origin = walk(thread, Cursor::from(context));
  const bool is_between_bodies = thread.state.last_team && thread.state.work.address == 0;
  const Backtrace& stack = thread.backtrace;
  if (is_between_bodies && is_within_runtime(stack.frames, stack.frames + stack.size - 1))
    return path_of_waiting_worker(thread);
  return put_under(thread.backtrace, origin);
}

CallPath path_of_call(Thread& thread, const Cursor& caller, uint32_t label) {
  const Origin* origin = walk(thread, caller);
  // Two of our libraries may wrap the same call.
  Backtrace& stack = thread.backtrace;
  if (label != 0 && (stack.size == 0 || stack.frames[0] != Frame::label(label)))
    prepend(stack, Frame::label(label));
  return put_under(thread.backtrace, origin);
}

bool is_within_call(Thread& thread, const Cursor& innermost, const Cursor& caller) {
  Backtrace& stack = thread.backtrace;
  Walker(ThisProcess{}, stack, thread.state.stack).walk(innermost);
  for (size_t at = 1; at < stack.size; ++at) {
    if (stack.stack_pointers[at] == caller.sp && is_own(stack.frames[at - 1])) return true;
  }
  return stack.end == End::kLost;
}

const Origin* origin_of_call(Thread& thread, const Cursor& caller, uint32_t label) {
  const Origin* outer = walk(thread, caller);
  prepend(thread.backtrace, Frame::label(label));
  return Origin::of({thread.backtrace.frames, thread.backtrace.size}, outer);
}

}  // namespace plumbline::run
