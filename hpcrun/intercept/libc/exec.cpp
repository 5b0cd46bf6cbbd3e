// Exec and spawn. A child that cannot load the sampler must not be asked to, or the loader would complain
// on its standard error. All of this can run after vfork, and so leaves no memory allocated.
#include <alloca.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "hpcrun/intercept/libc/preload.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/versions.hpp"
#include "hpcrun/runtime/lifecycle.hpp"
#include "hpcrun/runtime/stack_room.hpp"

using namespace plumbline::run;

PLUMBLINE_NEXT(execve)
PLUMBLINE_NEXT(execvpe)
PLUMBLINE_NEXT(fexecve)
PLUMBLINE_NEXT(system)
PLUMBLINE_NEXT(popen)

namespace {

using Arguments = char* const*;

// Calls `start(environment, is_static)`, with the libraries that `program` should preload.
template <typename Start>
int with_environment_for(const preload::Program& program, Arguments environment, const Start& start) {
  const size_t size = preload::size_of_copy(environment);
  if (size == 0) return start(environment, false);
  void* place = alloca(size);
  bool is_static = false;
  with_room_on_stack([&] { environment = preload::environment_for(program, environment, place, is_static); });
  return start(environment, is_static);
}

template <typename Start>
int replace_image(const preload::Program& program, Arguments environment, const Start& start) {
  return with_environment_for(program, environment, [&](Arguments chosen, bool is_static) {
    if (is_static) with_room_on_stack([] { preload::sample_from_outside(); });
    const Exec exec;
    return start(chosen);
  });
}

// `spawn(child, environment)` starts it.
template <typename Spawn>
int spawn_image(const preload::Program& program, pid_t* child, Arguments environment, const Spawn& spawn) {
  return with_environment_for(program, environment, [&](Arguments chosen, bool is_static) {
    pid_t own = 0;
    pid_t* place = child ? child : &own;
    const int error = spawn(place, chosen);
    if (is_static && error == 0) with_room_on_stack([&] { preload::sample_from_outside(*place); });
    return error;
  });
}

// Calls `run(arguments, rest)` with the list that begins at `first` and ends with a null.
template <typename Run>
int with_argument_list(const char* first, va_list rest, const Run& run) {
  va_list counting;
  va_copy(counting, rest);
  size_t count = 1;
  for (const char* argument = first; argument; argument = va_arg(counting, const char*)) ++count;
  va_end(counting);

  auto** arguments = static_cast<const char**>(alloca(count * sizeof(char*)));
  arguments[0] = first;
  for (size_t index = 1; index < count; ++index) arguments[index] = va_arg(rest, const char*);
  return run(const_cast<Arguments>(arguments), rest);
}

}  // namespace

PLUMBLINE_EXPORT int execve(const char* path, Arguments arguments, Arguments environment) noexcept {
  return replace_image({path}, environment,
                       [&](Arguments chosen) { return real_execve()(path, arguments, chosen); });
}

PLUMBLINE_EXPORT int execvpe(const char* name, Arguments arguments, Arguments environment) noexcept {
  return replace_image({name, true}, environment,
                       [&](Arguments chosen) { return real_execvpe()(name, arguments, chosen); });
}

PLUMBLINE_EXPORT int fexecve(int descriptor, Arguments arguments, Arguments environment) noexcept {
  return replace_image({"", false, descriptor}, environment,
                       [&](Arguments chosen) { return real_fexecve()(descriptor, arguments, chosen); });
}

PLUMBLINE_WRAP_NEXT(execveat, int,
                    (int folder, const char* path, Arguments arguments, Arguments environment, int flags)) {
  return replace_image({path, false, folder}, environment, [&](Arguments chosen) {
    return real_execveat()(folder, path, arguments, chosen, flags);
  });
}

// Within libc, these reach execve without passing us.
PLUMBLINE_EXPORT int execv(const char* path, Arguments arguments) noexcept {
  return execve(path, arguments, environ);
}

PLUMBLINE_EXPORT int execvp(const char* name, Arguments arguments) noexcept {
  return execvpe(name, arguments, environ);
}

#define PLUMBLINE_EXEC_WITH_LIST(name, call)                                                    \
  PLUMBLINE_EXPORT int name(const char* path, const char* first, ...) noexcept {                \
    va_list list;                                                                               \
    va_start(list, first);                                                                      \
    const int result = with_argument_list(                                                      \
        first, list, [&](Arguments arguments, [[maybe_unused]] va_list rest) { return call; }); \
    va_end(list);                                                                               \
    return result;                                                                              \
  }

PLUMBLINE_EXEC_WITH_LIST(execl, execve(path, arguments, environ))
PLUMBLINE_EXEC_WITH_LIST(execlp, execvpe(path, arguments, environ))
PLUMBLINE_EXEC_WITH_LIST(execle, execve(path, arguments, va_arg(rest, Arguments)))

// The old versions hand a script that has no #! line to the shell.
#define PLUMBLINE_SPAWN(name, is_searched)                                                       \
  PLUMBLINE_CHANGED_ON_X86(                                                                      \
      name, "GLIBC_2.15", int,                                                                   \
      (pid_t * child, const char* path, const posix_spawn_file_actions_t* actions,               \
       const posix_spawnattr_t* attributes, Arguments arguments, Arguments environment),         \
      spawn_image({path, is_searched}, child, environment, [&](pid_t* place, Arguments chosen) { \
        return real(place, path, actions, attributes, arguments, chosen);                        \
      }))

PLUMBLINE_SPAWN(posix_spawn, false)
PLUMBLINE_SPAWN(posix_spawnp, true)

// These two take no environment but the process's own.
PLUMBLINE_EXPORT int system(const char* command) {
  preload::leave_environment_if_out_of_reach();
  return real_system()(command);
}

PLUMBLINE_EXPORT FILE* popen(const char* command, const char* mode) {
  preload::leave_environment_if_out_of_reach();
  return real_popen()(command, mode);
}
