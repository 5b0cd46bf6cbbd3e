// OpenMP's locks and critical sections, in GNU's runtime and in LLVM's.
#include "hpcrun/intercept/locks/contention.hpp"
#include "hpcrun/intercept/openmp/runtimes.hpp"
#include "hpcrun/intercept/versions.hpp"

using namespace plumbline::run;

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type.
#define REAL(name, Result, parameters) entry_##name.real<Result(*) parameters>(__builtin_return_address(0))

#define SET(name, attempt)                               \
  locks::note_acquisition(lock);                         \
  if (REAL(attempt, int, (void*))(lock) != 0) [[likely]] \
    return;                                              \
  WAIT_FOR(lock, name, REAL(name, void, (void*)), lock)

#define UNSET(name) RELEASE(lock, name, REAL(name, void, (void*)), lock)

PLUMBLINE_OPENMP_ENTRY(omp_set_lock, kWait)
PLUMBLINE_OPENMP_ENTRY(omp_test_lock, kRuntime)
PLUMBLINE_OPENMP_ENTRY(omp_unset_lock, kRuntime)

PLUMBLINE_EXPORT void omp_set_lock(void* lock) { SET(omp_set_lock, omp_test_lock); }
PLUMBLINE_EXPORT void omp_unset_lock(void* lock) { UNSET(omp_unset_lock); }

// The other locks had another layout in GNU's first version, whose callers are passed through. VERSION is
// LLVM's.
// clang-format off
#define VERSIONS(name, body)                                                                 \
  PLUMBLINE_VERSION_OF(name, old, "@", "OMP_1.0", "OMP_3.0", void, (void* lock), real(lock)) \
  PLUMBLINE_EXPORT_AS(versioned_gnu_##name, #name "@@OMP_3.0")                               \
  void versioned_gnu_##name(void* lock) { body }                                             \
  PLUMBLINE_EXPORT_AS(versioned_llvm_##name, #name "@VERSION")                               \
  void versioned_llvm_##name(void* lock) { body }
// clang-format on

#define VERSIONED_LOCK(set, test, unset)  \
  PLUMBLINE_OPENMP_ENTRY(set, kWait)      \
  PLUMBLINE_OPENMP_ENTRY(test, kRuntime)  \
  PLUMBLINE_OPENMP_ENTRY(unset, kRuntime) \
  VERSIONS(set, SET(set, test))           \
  VERSIONS(unset, UNSET(unset))

VERSIONED_LOCK(omp_set_lock_, omp_test_lock_, omp_unset_lock_)
VERSIONED_LOCK(omp_set_nest_lock, omp_test_nest_lock, omp_unset_nest_lock)
VERSIONED_LOCK(omp_set_nest_lock_, omp_test_nest_lock_, omp_unset_nest_lock_)

namespace {

// A critical section cannot be tried, so we keep track of who is in one. If two share an entry here, the
// worst that happens is that a call is timed although it need not wait.
struct alignas(64) Occupancy {
  std::atomic<bool> is_taken;
};
constinit Occupancy occupancies[1 << locks::kTableBits];
constinit char unnamed_section = 0;

std::atomic<bool>& is_taken(const void* section) { return occupancies[locks::place_of(section)].is_taken; }

// The thread before us has marked the section as free, on its way out.
struct Entering : Uncopyable {
  explicit Entering(const void* its_section) : section(its_section) {}
  ~Entering() { is_taken(section).store(true, std::memory_order_relaxed); }

  const void* section;
};

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): a list of parameters cannot have more of them.
#define ENTER(name, section, parameters, ...)                                                    \
  PLUMBLINE_OPENMP_ENTRY(name, kWait)                                                            \
  PLUMBLINE_EXPORT void name parameters {                                                        \
    locks::note_acquisition(section);                                                            \
    if (!is_taken(section).exchange(true) && !locks::Debt::of(section).has_waiters()) [[likely]] \
      return REAL(name, void, parameters)(__VA_ARGS__);                                          \
    const Entering entering(section);                                                            \
    WAIT_FOR(section, name, REAL(name, void, parameters) __VA_OPT__(, ) __VA_ARGS__)             \
  }

#define LEAVE(name, section, parameters, ...)                                       \
  PLUMBLINE_OPENMP_ENTRY(name, kRuntime)                                            \
  PLUMBLINE_EXPORT void name parameters {                                           \
    is_taken(section).store(false, std::memory_order_relaxed);                      \
    RELEASE(section, name, REAL(name, void, parameters) __VA_OPT__(, ) __VA_ARGS__) \
  }
// NOLINTEND(bugprone-macro-parentheses)

ENTER(GOMP_critical_start, &unnamed_section, ())
LEAVE(GOMP_critical_end, &unnamed_section, ())
ENTER(GOMP_critical_name_start, section, (void* section), section)
LEAVE(GOMP_critical_name_end, section, (void* section), section)
ENTER(__kmpc_critical, section, (void* place, int thread, void* section), place, thread, section)
ENTER(__kmpc_critical_with_hint, section, (void* place, int thread, void* section, unsigned hint), place,
      thread, section, hint)
LEAVE(__kmpc_end_critical, section, (void* place, int thread, void* section), place, thread, section)
