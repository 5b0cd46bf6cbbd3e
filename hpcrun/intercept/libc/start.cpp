// How the sampler starts, and the ways to exit that run no exit handlers.
#include <unistd.h>

#include <cstdlib>
#include <utility>

#include "hpcrun/intercept/gpu/streams.hpp"
#include "hpcrun/intercept/labels/tools.hpp"
#include "hpcrun/intercept/libc/preload.hpp"
#include "hpcrun/intercept/libc/probes.hpp"
#include "hpcrun/intercept/mpi/intercept.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/python.hpp"
#include "hpcrun/intercept/versions.hpp"
#include "hpcrun/runtime/lifecycle.hpp"

extern "C" void* __libc_stack_end;
extern "C" [[gnu::weak, gnu::visibility("default")]] void __sanitizer_set_death_callback(void (*callback)());

using namespace plumbline::run;
using plumbline::measurement::Ending;

PLUMBLINE_NEXT(_exit)
PLUMBLINE_NEXT(daemon)

namespace {

bool is_started = false;
int quick_exit_status = 0;

// It leaves by a system call of its own, with a status that it does not tell.
void on_sanitizer_exit() {
  if (process.is_measured_and_ours()) notice::note("A sanitizer ended a process, after its report.");
}

void define_counted_metrics(DefineMetric define) {
  if (Library::find(python::is_interpreter)) process.define_gil_metrics();
  if (process.settings.counts_mpi) mpi::define_metrics(define);
  if (process.settings.counts_gpu) gpu::define_metrics(define);
  any_of_ours([&](const link_map& plugin) {
    void* function = Library(plugin).definition("plumbline_define_metrics");
    if (function) reinterpret_cast<decltype(&plumbline_define_metrics)>(function)(define);
    return false;
  });
}

// We are linked with -z initfirst, so that the constructors of the program's libraries are measured too.
[[gnu::constructor]] void start(int argc, char** argv, char** environment) {
  if (std::exchange(is_started, true)) return;
  preload::remember_libraries();
  preload::tidy_environment(environment);
  tools::look_at_arguments({argv, argv + argc});
  start_process(argc, argv, environment, define_counted_metrics);
  at_quick_exit([] { end_process(Ending::kExited, quick_exit_status, Cursor::caller()); });
  if (__sanitizer_set_death_callback) __sanitizer_set_death_callback(on_sanitizer_exit);
  check_new_libraries();
}

}  // namespace

// Only one library can be first, and before glibc 2.34 libpthread is. But each library calls this hook of
// gprof's just before its constructors. A program that is built with -pg has its own, which is found instead.
PLUMBLINE_EXPORT void __gmon_start__() {
  if (is_started) return check_new_libraries();
  // The kernel's stack begins with the count, the arguments and the environment. libc must have found them.
  const size_t argc = *static_cast<size_t*>(__libc_stack_end);
  char** argv = static_cast<char**>(__libc_stack_end) + 1;
  if (environ == argv + argc + 1) start(static_cast<int>(argc), argv, environ);
}

PLUMBLINE_EXPORT void _exit(int status) {
  end_process(Ending::kExited, status & 0xFF, Cursor::caller());
  real__exit()(status);
  __builtin_unreachable();
}

PLUMBLINE_EXPORT void _Exit(int status) noexcept { _exit(status); }

// The old version runs the destructors of thread-local objects.
PLUMBLINE_CHANGED(quick_exit, "GLIBC_2.10", "GLIBC_2.24", void, (int status),
                  (quick_exit_status = status & 0xFF, real(status)))

// The parent ends within libc.
PLUMBLINE_EXPORT int daemon(int keep_directory, int keep_streams) noexcept {
  end_process(Ending::kExited, 0, Cursor::caller());
  const int result = real_daemon()(keep_directory, keep_streams);
  revoke_end();
  return result;
}

// AddressSanitizer refuses to start behind a preloaded library, unless its defaults say otherwise. It is
// behind us only if its program was started in a way that we did not see.
PLUMBLINE_EXPORT const char* __asan_default_options() { return "verify_asan_link_order=0"; }
