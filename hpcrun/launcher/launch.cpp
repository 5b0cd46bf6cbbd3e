#include "hpcrun/launcher/launch.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>

#include "hpcrun/launcher/events.hpp"
#include "hpcrun/launcher/from_outside.hpp"
#include "hpcrun/launcher/gpu_plugins.hpp"
#include "hpcrun/launcher/host.hpp"
#include "hpcrun/launcher/installation.hpp"
#include "hpcrun/launcher/program.hpp"
#include "hpcrun/settings/companion.hpp"
#include "hpcrun/settings/executable.hpp"
#include "hpcrun/settings/new_file.hpp"
#include "hpcrun/settings/preload_list.hpp"
#include "libcommon/support/draft.hpp"
#include "libcommon/support/hash.hpp"
#include "libcommon/support/slurm_shell.hpp"

namespace plumbline::run {
namespace {

namespace fs = std::filesystem;

// Makes the folder, and returns its absolute path. None if there is no room even for that: a job that has
// waited for its turn is better run unmeasured than not at all.
std::optional<std::string> prepare_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error.value() == ENOSPC || error.value() == EDQUOT) return std::nullopt;
  if (!error && access(path.c_str(), W_OK | X_OK) != 0) error.assign(errno, std::generic_category());
  // The program may change its directory.
  const std::string absolute = error ? "" : fs::canonical(path, error).string();
  constexpr size_t kLongestFileName = 128;
  if (absolute.size() + kLongestFileName > kMaxPath) error.assign(ENAMETOOLONG, std::generic_category());
  if (error) {
    throw Failure("The measurement folder " + path + " cannot be written: " + error.message() + ".",
                  "Choose another with -o.");
  }
  return absolute;
}

// The vDSO has no file, so its image is kept with the measurements. Returns the copy's name.
std::string store_vdso(const std::string& folder) {
  const auto* image = reinterpret_cast<const Elf64_Ehdr*>(getauxval(AT_SYSINFO_EHDR));
  if (!image) return {};
  const size_t size = image->e_shoff + size_t{image->e_shnum} * image->e_shentsize;
  std::string name = Text<32>("vdso-", Hex{content_hash(image, size)}, ".so").c_str();
  const std::string path = folder + "/" + name;
  if (access(path.c_str(), F_OK) == 0 || size > resource_limit(RLIMIT_FSIZE)) return name;

  // Many ranks get here together, and any may be killed. If none succeeds, the vDSO's frames have no names.
  try {
    const Draft draft(path);
    const int file = open(draft.path().c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    const bool is_written = write(file, image, size) == static_cast<ssize_t>(size);
    if (close(file) == 0 && is_written) draft.commit({});
  } catch (const std::system_error&) {
    // The program is measured all the same.
  }
  return name;
}

// Hydra gives a job no id. But on every node, the proxy that started the ranks was told the address of the
// one mpiexec. Empty if we have no such ancestor.
std::string find_hydra_address() {
  using namespace std::string_view_literals;
  constexpr std::string_view kFlag = "\0--control-port\0"sv;
  for (long pid = getppid(); pid > 1; pid = ProcessStatus(pid).parent) {
    const std::string command = read_process_file(pid, "cmdline");
    if (const size_t at = command.find(kFlag); at != std::string::npos)
      return command.c_str() + at + kFlag.size();
  }
  return {};
}

// Fills in what tells this run from others in the same folder.
void identify_launch(const Placement& placement, Settings& settings) {
  constexpr size_t kRandomBytes = 16;
  settings.launch = content_hash(reinterpret_cast<const void*>(getauxval(AT_RANDOM)), kRandomBytes);
  settings.launch_time = read_clock(CLOCK_REALTIME);
  settings.launch_pid = getpid();
  settings.job = placement.job;
  const std::optional<LaunchedRank> launched = find_launched_rank(std::getenv);
  settings.shell_job = launched && is_inherited_from_slurm_shell(*launched) ? placement.job : 0;
  if (settings.job != 0 && std::getenv("PMI_RANK")) {
    const std::string address = find_hydra_address();
    settings.job = hash_combine(settings.job, content_hash(address.data(), address.size()));
  }
}

// Returns the folder, or none if there is no room.
std::optional<std::string> prepare_run(Options& options, const Placement& placement, const Path& program) {
  Settings& settings = options.settings;
  identify_launch(placement, settings);
  settings.host = describe_host();
  std::optional<std::string> folder = prepare_folder(options.output);
  if (!folder) return folder;
  store_vdso(*folder).copy(settings.vdso_name, sizeof settings.vdso_name - 1);
  // Only those who can read the program may read its measurements.
  Audience audience(*folder);
  audience.narrow(program.c_str());
  settings.file_mode = audience.creation_mode();
  return folder;
}

}  // namespace

void become_program(Options& options) {
  Settings& settings = options.settings;
  const std::string name = options.command[0];
  const std::set<std::string> plugins = add_events(options.events, settings);
  const Program program = check_program(name, options.is_outside);
  const bool is_outside = options.is_outside || program.is_static;
  if (is_outside) {
    check_outside(options, plugins,
                  options.is_outside ? "--outside was given"
                                     : name + " is linked statically, and so is sampled from outside");
  }
  const std::string preload = preload_list(plugins, settings, program.binary);
  const Placement placement = find_placement(environ);
  const bool is_measured = is_chosen(settings, placement, getpid());

  const bool speaks_for_job = placement.rank <= 0;
  if (const auto folder = prepare_run(options, placement, find_program(name, std::getenv("PATH"), X_OK))) {
    settings.watcher_key = find_watcher_key(settings, *folder);
    const Companion companion(library_folder() + "/", *folder, settings);
    if (!is_outside) {
      if (is_measured || placement.rank < 0) let_companion_read(settings.watcher = companion.watch());
    } else if (const Text<256> obstacle =
                   is_measured ? companion.sample(kAtExec, getpid(), getpid()) : Text<256>();
               obstacle.size() > 0) {
      throw Failure(name + " cannot be sampled from outside: " + obstacle.c_str() + ".",
                    "Change that, or start a dynamically linked program without --outside.");
    }
    // A static program may start others, which can have the sampler inside.
    if (!options.is_outside) {
      setenv(kOutputVariable, folder->c_str(), 1);
      setenv(kSettingsVariable, encode(settings).c_str(), 1);
      setenv(kPreloadVariable, preload.c_str(), 1);
      if (const std::string remark = announce_gpu_plugins(preload); !remark.empty() && speaks_for_job)
        say(remark);
    }
  } else if (speaks_for_job) {
    say("There is no room for " + options.output +
        " (a full disk or a quota), so the program runs unmeasured.");
  }
  if (settings.is_limited_to_tick && speaks_for_job) {
    say("CPUTIME is sampled at the kernel's tick, " + std::to_string(kSecond / tick_length()) +
        " Hz: " + obstacle_to_high_rates() + ".");
  }
  execvp(options.command[0], options.command);
  throw cannot_run(name, errno);
}

void become_sampler(Options& options) {
  check_outside(options, add_events(options.events, options.settings),
                "a running process is sampled from outside");
  check_process(options.pid);
  // The ranks of one job, each with a prof-run of its own, are one run.
  const ProcessEnvironment environment(options.pid);
  const std::optional<std::string> folder =
      prepare_run(options, find_placement(environment.entries()), Path("/proc/", options.pid, "/exe"));
  if (!folder)
    throw Failure("There is no room for " + options.output + ".", "Choose another folder with -o.");
  Companion(library_folder() + "/", *folder, options.settings).become(kInFront, options.pid, 0);
  throw Failure(library_folder() + "/plumbline-companion cannot be run.", "Install Plumbline again.");
}

}  // namespace plumbline::run
