#include "hpcrun/intercept/libc/preload.hpp"

#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/system.hpp"
#include "hpcrun/settings/executable.hpp"
#include "hpcrun/settings/preload_list.hpp"
#include "hpcrun/settings/settings.hpp"

namespace plumbline::run::preload {
namespace {

// Our own file and our libc, as they were when we started.
struct Library {
  const char* path = nullptr;
  ino_t inode = 0;
} sampler, libc;

ino_t inode_of(const char* path) {
  struct stat status {};
  sys(SYS_newfstatat, AT_FDCWD, path, &status, 0);
  return status.st_ino;
}

// After chroot or setuid, or in a container, our file may be gone, or libc another that is too old for it.
bool is_within_reach() {
  const long descriptor = sys(SYS_openat, AT_FDCWD, sampler.path, O_RDONLY | O_CLOEXEC);
  sys(SYS_close, descriptor);
  if (failed(descriptor) && descriptor != -EMFILE) return false;
  return !libc.path || libc.path[0] != '/' || inode_of(libc.path) == libc.inode;
}

size_t count_of(char* const* environment) {
  size_t count = 0;
  while (environment[count]) ++count;
  return count;
}

}  // namespace

void remember_libraries() {
  for (const link_map* map = _r_debug.r_map; map; map = map->l_next) {
    if (map->l_ld == _DYNAMIC) sampler.path = map->l_name;
    if (!libc.path && base_name(map->l_name) == "libc.so.6") libc = {map->l_name, inode_of(map->l_name)};
  }
}

[[gnu::noinline]] bool can_load(const Program& program) {
  // exec answers a bad pointer with EFAULT.
  if (!is_readable(reinterpret_cast<uintptr_t>(program.name))) return true;
  Path path = find_program(program.name, program.is_searched ? find_variable(environ, "PATH") : "", X_OK);
  if (program.folder != AT_FDCWD && program.name[0] != '/') {
    path.resize(0) << "/proc/self/fd/" << static_cast<uint64_t>(program.folder) << (*program.name ? "/" : "")
                   << program.name;
  }
  // A static or privileged program ignores the variable, and may hand it on to children that can use it.
  const Obstacle obstacle = find_obstacle(path);
  return (obstacle == Obstacle::kNone || obstacle == Obstacle::kStatic ||
          obstacle == Obstacle::kPrivileged) &&
         is_within_reach();
}

size_t size_of_copy(char* const* environment) {
  const char* list = find_variable(environment, kPreloadVariable);
  if (!list || !std::strstr(list, kLibraryPrefix)) return 0;
  return (count_of(environment) + 1) * sizeof(char*) + sizeof kPreloadVariable + std::strlen(list) + 1;
}

char* const* copy_without_us(char* const* environment, void* place) {
  const size_t count = count_of(environment);
  const char* original = find_variable(environment, kPreloadVariable) - sizeof kPreloadVariable;
  auto** copy = static_cast<char**>(place);
  auto* entry = static_cast<char*>(std::memcpy(copy + count + 1, original, std::strlen(original) + 1));
  remove_our_libraries(entry + sizeof kPreloadVariable);
  std::replace_copy(environment, environment + count + 1, copy, const_cast<char*>(original), entry);
  return copy;
}

void leave_environment_if_out_of_reach() {
  if (size_of_copy(environ) != 0 && !is_within_reach())
    remove_our_libraries(const_cast<char*>(find_variable(environ, kPreloadVariable)));
}

}  // namespace plumbline::run::preload
