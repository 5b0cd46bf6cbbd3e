#include "hpcrun/intercept/libc/preload.hpp"

#include <link.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include <unistd.h>
#include <functional>

#include <cerrno>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/system.hpp"
#include "hpcrun/runtime/notice.hpp"
#include "hpcrun/runtime/process.hpp"
#include "hpcrun/settings/companion.hpp"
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
  const long descriptor = open_path(sampler.path);
  sys(SYS_close, descriptor);
  if (failed(descriptor) && descriptor != -EMFILE) return false;
  return !libc.path || libc.path[0] != '/' || inode_of(libc.path) == libc.inode;
}

size_t count_of(char* const* environment) {
  size_t count = 0;
  while (environment[count]) ++count;
  return count;
}

// Returns the list of libraries within the copy.
char* copy_with_prefix(char* const* environment, std::string_view sanitizer, void* place) {
  const size_t count = count_of(environment);
  const char* old_list = find_variable(environment, kPreloadVariable);
  const char* old_entry = old_list - sizeof kPreloadVariable;
  auto** copy = static_cast<char**>(place);
  auto* entry = reinterpret_cast<char*>(copy + count + 1);
  char* list = std::copy(old_entry, old_list, entry);
  char* rest = sanitizer.empty()
                   ? list
                   : std::ranges::copy(kAfterSanitizer, std::ranges::copy(sanitizer, list).out).out;
  old_list += std::strspn(old_list, ":");
  std::memcpy(rest, old_list, std::strlen(old_list) + 1);
  std::replace_copy(environment, environment + count + 1, copy, const_cast<char*>(old_entry), entry);
  return list;
}

}  // namespace

void remember_libraries() {
  for (const link_map* map = _r_debug.r_map; map; map = map->l_next) {
    if (map->l_ld == _DYNAMIC) sampler.path = map->l_name;
    if (!libc.path && base_name(map->l_name) == "libc.so.6") libc = {map->l_name, inode_of(map->l_name)};
  }
}

void tidy_environment(char** environment) {
  if (const char* list = find_variable(environment, kPreloadVariable))
    blank_out_sanitizer(const_cast<char*>(list));
}

size_t size_of_copy(char* const* environment) {
  const char* list = find_variable(environment, kPreloadVariable);
  if (!list || !std::strstr(list, kLibraryPrefix)) return 0;
  // A sanitizer's name comes from the list or from the program.
  const size_t length = std::strlen(list);
  return (count_of(environment) + 1) * sizeof(char*) + sizeof kPreloadVariable +
         std::max(length, sizeof(Text<256>)) + kAfterSanitizer.size() + length + 1;
}

[[gnu::noinline]] char* const* environment_for(const Program& program, char* const* environment, void* place,
                                               bool& is_static) {
  // exec answers a bad pointer with EFAULT.
  if (!is_readable(reinterpret_cast<uintptr_t>(program.name))) return environment;
  Path path = find_program(program.name, program.is_searched ? find_variable(environ, "PATH") : "", X_OK);
  if (program.folder != AT_FDCWD && program.name[0] != '/') {
    path.resize(0) << "/proc/self/fd/" << static_cast<uint64_t>(program.folder) << (*program.name ? "/" : "")
                   << program.name;
  }
  const Obstacle obstacle = find_obstacle(path);
  // A static or privileged program ignores the variable, and may hand it on to children that can use it.
  const bool ignores_it = obstacle == Obstacle::kStatic || obstacle == Obstacle::kPrivileged;
  if ((obstacle != Obstacle::kNone && !ignores_it) || !is_within_reach()) {
    remove_our_libraries(copy_with_prefix(environment, "", place));
    return static_cast<char**>(place);
  }
  is_static = obstacle == Obstacle::kStatic;
  if (ignores_it) return environment;
  const Text<256> needed = first_needed_library(path);
  const std::string_view sanitizer =
      sanitizer_to_put_first(find_variable(environment, kPreloadVariable), needed.view());
  if (sanitizer.empty()) return environment;
  copy_with_prefix(environment, sanitizer, place);
  return static_cast<char**>(place);
}

[[gnu::noinline]] void sample_from_outside(long child) {
  if (!process.is_measured()) return;
  // It gets those of our events that can be had there.
  Settings settings = process.settings;
  settings.event_count = std::remove_if(settings.events, settings.events + settings.event_count,
                                        std::not_fn(&Event::can_be_sampled_outside)) -
                         settings.events;
  const bool is_safe =
      !settings.forbids_perf && (settings.has_seccomp || sys(SYS_prctl, PR_GET_SECCOMP) <= 0);
  const Companion companion(folder_of(sampler.path), process.folder.view(), settings);
  const bool is_sampled = is_safe && settings.event_count > 0 &&
                          (child ? companion.sample(kAtOnce, child, 0)
                                 : companion.sample(kAtExec, sys(SYS_getpid), sys(SYS_gettid)))
                                  .size() == 0;
  static constinit std::atomic_flag is_noted;
  if (!is_sampled) {
    notice::note_once(is_noted,
                      "A statically linked child was not measured: it ended at once, or needs perf "
                      "events and an event such as CPUTIME.");
  }
}

void leave_environment_if_out_of_reach() {
  if (size_of_copy(environ) != 0 && !is_within_reach())
    remove_our_libraries(const_cast<char*>(find_variable(environ, kPreloadVariable)));
}

}  // namespace plumbline::run::preload
