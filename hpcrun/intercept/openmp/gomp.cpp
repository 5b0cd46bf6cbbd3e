// Regions and tasks as gcc and gfortran compile them, for libgomp or for libomp's imitation of it. The
// runtime is given a body of ours, and data of ours that leads to the program's.
#include <alloca.h>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/openmp/constructs.hpp"

using namespace plumbline::run;
using namespace plumbline::run::openmp;

namespace {

using Function = void (*)(void* data);
using Copy = void (*)(void* to, void* from);

struct alignas(kCacheLine) RegionData {
  void* reductions;  // GOMP_parallel_reductions reads the first word of the data.
  Function function;
  void* data;
  RegionSource region;
};

void run_region(void* opaque) {
  const RegionData& data = *static_cast<RegionData*>(opaque);
  const RegionBody body(data.region, reinterpret_cast<void*>(data.function));
  data.function(data.data);
}

// After the function and its data, these calls differ only in how many integers they take.
[[gnu::noinline]] long open_region(const Cursor& opener, EntryPoint& entry, bool has_reductions,
                                   Function function, void* data, long a, long b, long c, long d, long e,
                                   long f) {
  const auto real = entry.real<long (*)(Function, void*, long, long, long, long, long, long)>(
      reinterpret_cast<void*>(function));
  const ParallelRegion region(opener, entry.label);
  if (!region.source().team) return real(function, data, a, b, c, d, e, f);
  RegionData ours{has_reductions ? *static_cast<void**>(data) : nullptr, function, data, region.source()};
  return real(run_region, &ours, a, b, c, d, e, f);
}

// A task's data is copied by the runtime, so ours goes in front of the program's, in the same block.
struct TaskHead {
  // The runtime writes a loop's bounds or a detached task's handle into the first words of the block, and
  // reads a loop's reductions from the third.
  uintptr_t words[3];
  Function function;
  Copy copy;
  void* original;  // Good only while the task is being created.
  size_t size;
  size_t offset;          // Of the program's data in a whole block.
  uint8_t words_to_pass;  // How many of `words` the program has to see.
  bool is_whole;
  TaskSource source;
};

void run_task(void* opaque) {
  TaskHead& head = *static_cast<TaskHead*>(opaque);
  void* data = head.is_whole ? static_cast<char*>(opaque) + head.offset : head.original;
  if (head.words_to_pass > 0) std::memcpy(data, head.words, head.words_to_pass * sizeof(uintptr_t));
  const TaskBody body(head.source, reinterpret_cast<void*>(head.function));
  head.function(data);
}

void copy_task(void* to, void* from) {
  TaskHead head = *static_cast<TaskHead*>(from);
  if (head.words_to_pass == 1) *static_cast<uintptr_t*>(head.original) = head.words[0];
  void* data = static_cast<char*>(to) + head.offset;
  head.copy ? head.copy(data, head.original) : static_cast<void>(std::memcpy(data, head.original, head.size));
  // A loop's bounds may be there already, and a handle has just been passed on.
  std::memcpy(head.words, to, sizeof head.words);
  if (head.words_to_pass == 1) head.words_to_pass = 0;
  head.is_whole = true;
  *static_cast<TaskHead*>(to) = head;
}

[[gnu::always_inline]] inline void create_task(EntryPoint& entry, bool is_loop, Function function, void* data,
                                               Copy copy, long size, long alignment, long a, long b, long c,
                                               long d, long e, long f) {
  constexpr long kReduces = 1 << 12, kDetaches = 1 << 13;
  constexpr long kMostOnStack = 4096;
  const auto real =
      entry.real<void (*)(Function, void*, Copy, long, long, long, long, long, long, long, long)>(
          reinterpret_cast<void*>(function));
  const long flags = is_loop ? a : b;
  const bool is_copied_by_call = copy || size > kMostOnStack;
  const TaskSource source = TaskSource::of(Cursor::caller(), entry.label);
  if (!source.origin) return real(function, data, copy, size, alignment, a, b, c, d, e, f);

  alignment = std::max<long>(alignment, alignof(TaskHead));
  const size_t offset = round_up(sizeof(TaskHead), alignment);
  const uint8_t words_to_pass = is_loop ? 2 : (flags & kDetaches) && data ? 1 : 0;
  const auto room = reinterpret_cast<uintptr_t>(alloca(alignment + offset + (is_copied_by_call ? 0 : size)));
  auto* head = reinterpret_cast<TaskHead*>(round_up(room, alignment));
  *head = {{},    function, copy, data, static_cast<size_t>(size), offset, words_to_pass, !is_copied_by_call,
           source};
  if (is_loop && (flags & kReduces)) head->words[2] = static_cast<uintptr_t*>(data)[2];
  if (head->is_whole && size > 0) std::memcpy(reinterpret_cast<char*>(head) + offset, data, size);
  real(run_task, head, is_copied_by_call ? copy_task : nullptr, offset + size, alignment, a, b, c, d, e, f);
}

}  // namespace

#define PLUMBLINE_REGION(name, has_reductions)                                                            \
  PLUMBLINE_OPENMP_ENTRY(name, kOpenMpRegion)                                                             \
  PLUMBLINE_EXPORT long name(Function function, void* data, long a, long b, long c, long d, long e,       \
                             long f) {                                                                    \
    return open_region(Cursor::caller(), entry_##name, has_reductions, function, data, a, b, c, d, e, f); \
  }

PLUMBLINE_REGION(GOMP_parallel, false)
PLUMBLINE_REGION(GOMP_parallel_reductions, true)
PLUMBLINE_REGION(GOMP_parallel_sections, false)
PLUMBLINE_REGION(GOMP_parallel_loop_static, false)
PLUMBLINE_REGION(GOMP_parallel_loop_dynamic, false)
PLUMBLINE_REGION(GOMP_parallel_loop_guided, false)
PLUMBLINE_REGION(GOMP_parallel_loop_runtime, false)
PLUMBLINE_REGION(GOMP_parallel_loop_nonmonotonic_dynamic, false)
PLUMBLINE_REGION(GOMP_parallel_loop_nonmonotonic_guided, false)
PLUMBLINE_REGION(GOMP_parallel_loop_nonmonotonic_runtime, false)
PLUMBLINE_REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime, false)
PLUMBLINE_REGION(GOMP_teams_reg, false)

#define PLUMBLINE_TASK(name, is_loop)                                                                     \
  PLUMBLINE_OPENMP_ENTRY(name, kRuntime)                                                                  \
  PLUMBLINE_EXPORT void name(Function function, void* data, Copy copy, long size, long alignment, long a, \
                             long b, long c, long d, long e, long f) {                                    \
    create_task(entry_##name, is_loop, function, data, copy, size, alignment, a, b, c, d, e, f);          \
  }

PLUMBLINE_TASK(GOMP_task, false)
PLUMBLINE_TASK(GOMP_taskloop, true)
PLUMBLINE_TASK(GOMP_taskloop_ull, true)
