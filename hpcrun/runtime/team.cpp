#include "hpcrun/runtime/team.hpp"

#include "hpcrun/loadmap/this_process.hpp"
#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/path_rewriters.hpp"

namespace plumbline::run {
namespace {

// The region can end at any moment, if the caller has finished its part.
const SharedPath* origin_of_team(Team& team, uint64_t serial, Thread& thread) {
  Backtrace& scratch = thread.backtrace;
  uintptr_t state = team.state;
  const Cursor opener = team.opener;
  const RunningBody enclosing = team.enclosing;
  if (state == Team::kClosed || team.serial != serial) return nullptr;
  if (state != Team::not_walked(serial)) return reinterpret_cast<const SharedPath*>(state);

  PathDraft path{.stack = scratch,
                 .entry = team.entry,
                 .outer = origin_of(enclosing, thread),
                 .walker = &thread,
                 .python_state = team.python_state};
  Walker walker(ThisProcess{}, scratch, {}, path.outer ? enclosing.stack_address : 0);
  walker.distrust();
  walker.walk(opener);
  rewrite(path);
  scratch.prepend(Frame::label(team.label));
  if (team.serial != serial || team.state == Team::kClosed) return nullptr;
  const SharedPath* origin = path.share();
  if (origin) team.state.compare_exchange_strong(state, reinterpret_cast<uintptr_t>(origin));
  return origin;
}

}  // namespace

const SharedPath* origin_of(const RunningBody& body, Thread& walker) {
  return body.team ? origin_of_team(*body.team, body.team->serial, walker) : body.origin;
}

void show_waiting_worker(PathDraft& path) {
  Backtrace& stack = path.stack;
  if (!path.sampled || !path.sampled->openmp.is_waiting_worker() ||
      !is_within_runtime({stack.frames, stack.size - 1}))
    return;
  Thread& thread = *path.sampled;
  path.outer = origin_of_team(*thread.openmp.last_team, thread.openmp.last_team_serial, thread);
  stack.clear();
  stack.push((path.outer ? labels::barrier : labels::idle).frame(), 0);
  if (path.outer) return;
  stack.push(Frame::entry(measurement::Entry::kApplicationThread), 0);
  // The named region that it inherited lasts through the final barrier, but no longer.
  thread.regions.inherit(kNoRegion);
}

}  // namespace plumbline::run
