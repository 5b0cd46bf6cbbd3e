// The file grows by its path, which a process loses when it gives up root or changes its root folder.
// So room is made first.
#include <unistd.h>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/runtime/process.hpp"

using namespace plumbline::run;

namespace {

void make_room() {
  constexpr size_t kRoom = 4 << 20;
  if (process.is_measured_and_ours()) process.file.reserve_ahead(kRoom);
}

bool is_other_user(uid_t user) { return user != static_cast<uid_t>(-1) && user != geteuid(); }

}  // namespace

#define PLUMBLINE_MAKE_ROOM_IF(name, loses_path) \
  PLUMBLINE_WRAP_ANY(name) {                     \
    if (loses_path) make_room();                 \
    return real_##name()(a, b, c, d, e, f);      \
  }

// Only the effective user matters.
PLUMBLINE_MAKE_ROOM_IF(setuid, is_other_user(a))
PLUMBLINE_MAKE_ROOM_IF(seteuid, is_other_user(a))
PLUMBLINE_MAKE_ROOM_IF(setreuid, is_other_user(b))
PLUMBLINE_MAKE_ROOM_IF(setresuid, is_other_user(b))
PLUMBLINE_MAKE_ROOM_IF(chroot, true)
