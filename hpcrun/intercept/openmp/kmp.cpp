// Regions and tasks as clang and Intel's compilers compile them. They are followed just as gcc's are, and not
// through OMPT, which serves only one tool: so the user's own keeps that place, however it is loaded.
#include <alloca.h>

#include <cstdarg>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/openmp/constructs.hpp"

using namespace plumbline::run;
using namespace plumbline::run::openmp;

namespace {

// It takes two thread numbers, and then one argument for each shared variable.
using Microtask = void (*)();

struct alignas(kCacheLine) ForkData {
  Microtask microtask;
  std::span<void*> shared;
  RegionSource region;
};

void run_microtask(int32_t* global_number, int32_t* number, const ForkData* data) {
  auto** arguments = static_cast<void**>(alloca((2 + data->shared.size()) * sizeof(void*)));
  arguments[0] = global_number;
  arguments[1] = number;
  std::ranges::copy(data->shared, arguments + 2);
  std::optional<RegionBody> body;
  if (data->region.team) body.emplace(data->region, reinterpret_cast<void*>(data->microtask));
  arch::plumbline_call_with(data->microtask, arguments, 2 + data->shared.size());
}

[[gnu::noinline]] void fork_team(const Cursor& opener, EntryPoint& entry, void* place, Microtask microtask,
                                 std::span<void*> shared) {
  const auto real = entry.real<void (*)(void*, int32_t, Microtask, ...)>(reinterpret_cast<void*>(microtask));
  const ParallelRegion region(opener, entry.label);
  const ForkData data{microtask, shared, region.source()};
  real(place, 1, reinterpret_cast<Microtask>(run_microtask), &data);
}

// The start of the runtime's kmp_task_t. The compiler's private data follows it, and then the shared data.
struct Task {
  void* shared;
};

using TaskEntry = int32_t (*)(int32_t global_number, Task* task);

// We lengthen the private data by this, so it lies right before the shared data, also in a task's copies.
struct TaskTail {
  static TaskTail& of(Task* task) { return static_cast<TaskTail*>(task->shared)[-1]; }

  TaskEntry entry;
  TaskSource source;
};

int32_t run_task_entry(int32_t global_number, Task* task) {
  const TaskTail tail = TaskTail::of(task);
  const TaskBody body(tail.source, reinterpret_cast<void*>(tail.entry));
  return tail.entry(global_number, task);
}

}  // namespace

#define PLUMBLINE_FORK(name)                                                           \
  PLUMBLINE_OPENMP_ENTRY(name, kOpenMpRegion)                                          \
  PLUMBLINE_EXPORT void name(void* place, int32_t count, Microtask microtask, ...) {   \
    const std::span shared(static_cast<void**>(alloca(count * sizeof(void*))), count); \
    va_list rest;                                                                      \
    va_start(rest, microtask);                                                         \
    for (void*& variable : shared) variable = va_arg(rest, void*);                     \
    va_end(rest);                                                                      \
    fork_team(Cursor::caller(), entry_##name, place, microtask, shared);               \
  }

PLUMBLINE_FORK(__kmpc_fork_call)
PLUMBLINE_FORK(__kmpc_fork_teams)

PLUMBLINE_OPENMP_ENTRY(__kmpc_omp_task_alloc, kRuntime)

PLUMBLINE_EXPORT Task* __kmpc_omp_task_alloc(void* place, int32_t global_number, int32_t flags, size_t size,
                                             size_t shared_size, TaskEntry entry) {
  static constinit Label label("__kmpc_omp_task", plumbline::ContextRole::kRuntime);
  const auto real =
      entry___kmpc_omp_task_alloc.real<decltype(&__kmpc_omp_task_alloc)>(__builtin_return_address(0));
  const TaskSource source = entry ? TaskSource::of(Cursor::caller(), label.id()) : TaskSource{};
  if (!source.origin) return real(place, global_number, flags, size, shared_size, entry);

  // The runtime sets `shared` only if there is something to share.
  Task* task =
      real(place, global_number, flags, round_up(size, sizeof(void*)) + round_up(sizeof(TaskTail), 64),
           std::max(shared_size, sizeof(void*)), run_task_entry);
  TaskTail::of(task) = {entry, source};
  return task;
}
