// Has the workers of MPI_Comm_spawn and MPI_Comm_spawn_multiple measured. See spawn_file.hpp.
#include <link.h>
#include <sys/resource.h>
#include <unistd.h>

#include "hpcrun/intercept/mpi/arguments.hpp"
#include "hpcrun/intercept/mpi/intercept.hpp"
#include "hpcrun/intercept/mpi/omissions.hpp"
#include "hpcrun/intercept/mpi/spawn_file.hpp"
#include "hpcrun/intercept/pool.hpp"
#include "hpcrun/runtime/process.hpp"
#include "hpcrun/settings/executable.hpp"
#include "hpcrun/settings/preload_list.hpp"
#include "libcommon/support/hash.hpp"

namespace plumbline::run::mpi {
namespace {

// A tool's MPI_Comm_spawn calls PMPI_Comm_spawn.
constinit thread_local MpiActivity spawning;

// One of the programs that a call starts.
struct Command {
  const char* program;
  std::span<const char* const> arguments;
  Handle info;
};

bool is_multiple(const Arguments& call) { return call.has(kCommandCount); }

size_t count_commands(const Arguments& call) {
  if (!call.array<void>(kText) || (is_multiple(call) && !call.array<void>(kInfo))) return 0;
  return is_multiple(call) ? std::max(call.integer(kCommandCount), 0) : 1;
}

Command command_at(const Arguments& call, size_t index) {
  const auto up_to_null = [](const char* const* list) {
    size_t size = 0;
    while (list && list[size]) ++size;
    return std::span(list, size);
  };
  if (!is_multiple(call)) {
    return {call.array<char>(kText), up_to_null(call.array<const char*>(kTexts)), call.c_handle(kInfo)};
  }
  const auto* lists = call.array<const char* const*>(kTexts);
  return {call.array<const char*>(kText)[index], up_to_null(lists ? lists[index] : nullptr),
          call.c_handle_at(kInfo, index)};
}

// Empty if it is not set.
Path value_in(Handle info, const char* key) {
  Path value;
  int is_set = 0;
  if (info != 0 && info != library.abi.null_info && library.info_get)
    library.info_get(info, key, kMaxPath - 1, value.data(), &is_set);
  return value.resize(is_set ? std::strlen(value.c_str()) : 0);
}

// A program that cannot be found must fail as it does without us: in MPI, and not after our worker has
// started.
bool can_be_found(const Command& command) {
  const auto is_executable = [](const char* path) { return sys(SYS_faccessat, AT_FDCWD, path, X_OK) == 0; };
  if (!command.program || !*command.program) return false;
  if (command.program[0] == '/') return is_executable(command.program);
  if (!std::strchr(command.program, '/')) {
    if (value_in(command.info, "path").size() != 0) return false;
    if (find_program(command.program, find_variable(environ, "PATH"), X_OK).size() != 0) return true;
    if (library.abi.family != Abi::Family::kOpenMpi) return false;
  }
  Path path = value_in(command.info, "wdir");
  return is_executable((path << (path.size() ? "/" : "") << command.program).c_str());
}

// MPICH sends each command to its launcher in a line of 1,024 bytes, and fails if it does not fit.
bool has_room(const Command& command, size_t added) {
  constexpr size_t kRoomForWords = 700, kAroundEach = 8;
  size_t size = added + std::strlen(command.program) + 3 * kAroundEach;
  for (const char* argument : command.arguments) size += std::strlen(argument) + kAroundEach;
  return library.abi.family == Abi::Family::kOpenMpi || size <= kRoomForWords;
}

// The file, for as long as this lives. The call returns only once the workers have started MPI.
class SpawnFile : Uncopyable {
 public:
  SpawnFile() {
    Settings settings = process.settings;
    settings.spawn = hash_combine(hash_combine(settings.launch, process.pid), now()) | 1;
    Text<kLargestSpawnFile> text(encode(settings).view(), std::string_view("\0", 1));
    for (const link_map* map = _r_debug.r_map; map && worker.size() == 0; map = map->l_next) {
      if (!base_name(map->l_name).starts_with(kLibraryPrefix)) continue;
      // The sampler itself is the last of ours.
      if (map->l_ld == _DYNAMIC) worker << folder_of(map->l_name) << kWorkerProgram;
      text << map->l_name << (worker.size() == 0 ? ":" : "");
    }
    path << process.folder.view() << "/.spawn-" << Hex{settings.spawn};
    const long file = open_path(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
    // A write past `ulimit -f` would raise a signal.
    is_valid = resource_limit(RLIMIT_FSIZE) >= text.size() &&
               sys(SYS_write, file, text.c_str(), text.size()) == static_cast<long>(text.size()) &&
               sys(SYS_faccessat, AT_FDCWD, worker.c_str(), X_OK) == 0;
    sys(SYS_close, file);
  }
  ~SpawnFile() { sys(SYS_unlinkat, AT_FDCWD, path.c_str(), 0); }

  Path path;
  Path worker;
  bool is_valid = false;
};

// The commands of a call, each behind our worker. It must outlive the call.
class WrappedCommands {
 public:
  WrappedCommands(Arguments& call, const SpawnFile& file) {
    const size_t count = count_commands(call);
    size_t words = 0;
    for (size_t index = 0; index < count; ++index) words += command_at(call, index).arguments.size() + 3;
    if (!file.is_valid || count == 0 || !programs_.resize(count) || !lists_.resize(count) ||
        !words_.resize(words)) {
      return;
    }
    const char** next = &words_[0];
    for (size_t index = 0; index < count; ++index) {
      const Command command = command_at(call, index);
      if (!can_be_found(command) || !has_room(command, file.worker.size() + file.path.size())) return;
      programs_[index] = file.worker.c_str();
      lists_[index] = next;
      *next++ = file.path.c_str();
      *next++ = command.program;
      next = std::ranges::copy(command.arguments, next).out + 1;
    }
    call.replace(kText, is_multiple(call) ? static_cast<const void*>(&programs_[0]) : programs_[0]);
    call.replace(kTexts, is_multiple(call) ? static_cast<const void*>(&lists_[0]) : lists_[0]);
  }

 private:
  Scratch<const char*> programs_;
  Scratch<const char**> lists_;
  Scratch<const char*> words_;
};

// MPI ignores the commands of the other ranks, and so must we.
bool is_root(const Arguments& call) {
  const Handle communicator = call.c_handle(kCommunicator);
  int rank = 0;
  return communicator != 0 && communicator != library.abi.null_communicator &&
         library.comm_rank(communicator, &rank) == 0 && rank == call.integer(kRoot);
}

void count_workers(Handle intercommunicator) {
  Handle group = 0;
  int size = 0;
  if (intercommunicator == library.abi.null_communicator ||
      library.comm_remote_group(intercommunicator, &group))
    return;
  library.group_size(group, &size);
  library.group_free(&group);
  std::atomic_ref(process.header().spawned) += size;
}

// Apart, since its paths take much of the stack.
[[gnu::noinline]] int spawn_as_root(Entry& entry, const Cursor& caller, const void* frame, Words& words) {
  Arguments call(entry.signature, words);
  const SpawnFile file;
  const WrappedCommands commands(call, file);
  spawning.enter(frame, false);
  const int result = intercept(entry, caller, frame, words);
  spawning.leave();
  if (result == 0) count_workers(call.c_handle_at(kCommunicatorPlace, 0));
  return result;
}

}  // namespace

int intercept_spawn(Entry& entry, const Cursor& caller, const void* frame, Words& words) {
  if (!process.is_measured() || process.header().world_size == 0) {
    note_omission(workers_of_unknown_library);
  } else if (!entry.signature.is_fortran() && !spawning.is_within_call() &&
             is_root(Arguments(entry.signature, words))) {
    // The Fortran bindings come here too, once they have made C's strings.
    return spawn_as_root(entry, caller, frame, words);
  }
  return intercept(entry, caller, frame, words);
}

}  // namespace plumbline::run::mpi
