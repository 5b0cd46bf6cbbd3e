// plumbline-companion: the process that looks at others. settings/companion.hpp says how it is started.
#include <poll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "hpcrun/base/small_file.hpp"
#include "hpcrun/outside/sampler.hpp"
#include "libcommon/support/process_files.hpp"

namespace plumbline::run::outside {
namespace {

// Whoever reads the program's pipes must see them close with it, and no folder may stay busy.
void let_go_of_inheritance() {
  std::vector<int> inherited;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    inherited.push_back(std::stoi(entry.path().filename()));
  for (const int descriptor : inherited) {
    if (descriptor != kChannel) close(descriptor);
  }
  for (int left = 2; left > 0; --left) open_path("/dev/null", O_WRONLY);
  std::filesystem::current_path("/");
}

void answer_request(Watcher& watcher) {
  const int peer = accept(kChannel, nullptr, nullptr);
  ucred sender{};
  socklen_t size = sizeof sender;
  DyingThread dying{};
  pollfd question{peer, POLLIN};
  if (getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &sender, &size) == 0 && sender.uid == geteuid() &&
      poll(&question, 1, 100) > 0 && recv(peer, &dying, sizeof dying, 0) == sizeof dying) {
    dying.tid != 0 ? watcher.take_last_look(sender.pid, dying) : watcher.watch(sender.pid);
    const long self = getpid();
    send(peer, &self, sizeof self, MSG_NOSIGNAL);
  }
  close(peer);
}

void watch(Watcher& watcher) {
  for (std::vector<int> living; !(living = watcher.living()).empty();) {
    std::vector<pollfd> questions = {{kChannel, POLLIN}};
    for (const int descriptor : living) questions.push_back({descriptor, POLLIN});
    const uint64_t next = watcher.look_if_due();
    const timespec limit = to_timespec(next - std::min(next, now()));
    ppoll(questions.data(), questions.size(), &limit, nullptr);
    if (questions.front().revents & POLLIN) answer_request(watcher);
  }
  watcher.save();
}

// Tells the analysis that a process's file is not complete, though the process may be gone.
class Marker : Uncopyable {
 public:
  Marker(const std::string& folder, long pid)
      : path_(folder + "/" + measurement::kMarkerPrefix + this_host() + "-" + std::to_string(pid)) {
    long owner = 0;
    std::ifstream(path_) >> owner;
    is_ours_ = owner == 0 || executable_of(owner) != executable_of(getpid());
    if (is_ours_) std::ofstream(path_) << getpid();
  }
  ~Marker() { remove(); }

  // Otherwise the process is sampled already.
  bool is_ours() const { return is_ours_; }
  void remove() {
    if (std::exchange(is_ours_, false)) unlink(path_.c_str());
  }

 private:
  std::string path_;
  bool is_ours_;
};

std::string explain(int error) {
  switch (error) {
    case ESRCH: return "it has ended";
    case ENOBUFS:
      return "the samples need more locked memory than `ulimit -l` and kernel.perf_event_mlock_kb allow";
    case EMFILE:
      return "each of its threads needs a descriptor for each core, which `ulimit -Hn` does not allow";
    case EACCES:
    case EPERM:
      return "the kernel forbids it. It must be a process of your own that has not changed its rights, and "
             "kernel.perf_event_paranoid must be at most 2";
    default: return std::string("the kernel refuses: ") + std::strerror(error);
  }
}

int stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  // Under nohup it is meant to go on.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaddset(&signals, SIGHUP);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return signalfd(-1, &signals, 0);
}

// `report` gets an empty text once the program may go on, or else why it cannot be sampled.
void sample(std::string_view task, long pid, long tid, const Settings& settings, const std::string& folder,
            Modules& modules, const std::function<void(const std::string&)>& report) {
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);

  const int stop = task == kInFront ? stop_signals() : -1;
  const uint64_t launched = now() - (read_clock(CLOCK_REALTIME) - settings.launch_time);
  const uint64_t from = launched + settings.start_after;
  const bool is_delayed = from > now();
  if (is_delayed) {
    report("");
    const ProcessHandle process(pid);
    pollfd questions[] = {{process.descriptor(), POLLIN}, {stop, POLLIN}};
    const timespec delay = to_timespec(from - std::min(from, now()));
    if (ppoll(questions, std::size(questions), &delay, nullptr) != 0) return;
  }
  Marker marker(folder, pid);
  if (!marker.is_ours()) return report("it is being sampled already");
  const auto sampler = std::make_unique<Sampler>(settings, folder, modules, pid);
  try {
    task == kAtExec && !is_delayed ? sampler->await_exec(tid) : sampler->attach(task != kInFront);
  } catch (const std::system_error& refusal) {
    return report(explain(refusal.code().value()));
  }
  if (!is_delayed) report("");
  const uint64_t until =
      settings.duration == 0 ? UINT64_MAX : (task == kInFront ? now() : from) + settings.duration;
  sampler->run(until, stop, [&] { marker.remove(); });
}

int obey(std::string_view task, long pid, long tid) {
  const char* folder = std::getenv(kOutputVariable);
  const char* encoded = std::getenv(kSettingsVariable);
  Settings settings;
  if (!folder || !encoded || !decode(encoded, settings)) return kRefused;
  use_fast_clock();
  std::signal(SIGXFSZ, SIG_IGN);
  if (task != kInFront) let_go_of_inheritance();
  // Most of it is never touched.
  auto& modules = *new (allocate_forever(sizeof(Modules))) Modules(settings.vdso_name);

  if (task == kWatch) {
    const auto watcher = std::make_unique<Watcher>(settings, folder, modules);
    watcher->watch(pid);
    watch(*watcher);
    return 0;
  }
  int status = 0;
  sample(task, pid, tid, settings, folder, modules, [&](const std::string& obstacle) {
    status = obstacle.empty() ? 0 : kRefused;
    if (task != kInFront) {
      send(kChannel, obstacle.c_str(), obstacle.size() + 1, MSG_NOSIGNAL);
    } else if (status != 0) {
      std::fprintf(stderr, "prof-run: Process %ld cannot be sampled: %s.\n", pid, obstacle.c_str());
    }
  });
  return status;
}

}  // namespace
}  // namespace plumbline::run::outside

int main(int argc, char** argv) try {
  return argc == 4 ? plumbline::run::outside::obey(argv[1], std::stol(argv[2]), std::stol(argv[3])) : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "prof-run: %s\n", error.what());
  return plumbline::run::kRefused;
}
