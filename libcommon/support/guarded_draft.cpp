#include "libcommon/support/guarded_draft.hpp"

#include <fcntl.h>
#include <semaphore.h>
#include <sys/file.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "libcommon/support/process_files.hpp"

namespace plumbline {
namespace {

namespace fs = std::filesystem;

sem_t signalled;
std::atomic<int> received_signal;
std::mutex signal_mutex;

void pass_on(int number) {
  received_signal = number;
  sem_post(&signalled);
}

// A cluster file system's locks may not reach other hosts, so each host cleans up only after itself.
std::string prefix_for(const std::string& name) { return ".prof-" + name + "-" + this_host() + "-"; }

}  // namespace

GuardedDraft::GuardedDraft(const fs::path& target, const std::string& name)
    : Draft(target, prefix_for(name)) {
  remove_on_signals();
  // The lock is taken before it has its name, or another process could find it free.
  lock_ = open((hidden_folder() / "new").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600);
  if (std::error_code ignored; flock(lock_, LOCK_EX) == 0)
    fs::rename(hidden_folder() / "new", hidden_folder() / "lock", ignored);
  remove_abandoned(prefix_for(name));
}

// A signal removes the files while we write them. Waiting here keeps the resulting error from being printed.
GuardedDraft::~GuardedDraft() {
  const auto deferred = defer_signals();
  close(lock_);
}

std::unique_lock<std::mutex> GuardedDraft::defer_signals() { return std::unique_lock(signal_mutex); }

// Removing a folder is more than a signal handler may do, so a thread does it.
void GuardedDraft::remove_on_signals() const try {
  sem_init(&signalled, 0, 0);
  std::thread([folder = hidden_folder()] {
    while (sem_wait(&signalled) != 0) continue;
    const auto forever = defer_signals();
    remove_folder(folder);
    std::signal(received_signal, SIG_DFL);
    std::raise(received_signal);
  }).detach();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // What `nohup` or a shell has switched off stays off.
    if (std::signal(number, pass_on) == SIG_IGN) std::signal(number, SIG_IGN);
  }
} catch (const std::system_error&) {
  // There is no room for a thread. The next draft cleans up then.
}

void GuardedDraft::remove_abandoned(const std::string& prefix) const {
  std::error_code error;
  for (const fs::path& other : fs::directory_iterator(hidden_folder().parent_path(), error)) {
    if (!other.filename().native().starts_with(prefix) || other == hidden_folder()) continue;
    const int lock = open((other / "lock").c_str(), O_RDWR | O_CLOEXEC);
    if (lock < 0) continue;
    const bool is_abandoned = flock(lock, LOCK_EX | LOCK_NB) == 0;
    close(lock);
    if (is_abandoned) remove_folder(other);
  }
}

}  // namespace plumbline
