// Starting plumbline-companion, which looks at a program from outside, and talking to it. It is no child of
// the program's, and holds none of its descriptors. All of this is usable in a signal handler, and after
// vfork.
#pragma once

#include "hpcrun/settings/settings.hpp"

namespace plumbline::run {

// Its arguments are one of these tasks, a process and a thread. The rest is in the sampler's two variables.
inline constexpr char kWatch[] = "watch";       // Note where threads sleep. One does so for a host's ranks.
inline constexpr char kAtExec[] = "at-exec";    // Sample, from the thread's next exec.
inline constexpr char kAtOnce[] = "at-once";    // Sample a process that has just begun.
inline constexpr char kInFront[] = "in-front";  // The same for `prof-run -p`, which has become the companion.
inline constexpr int kChannel = 0;              // A socket: one to listen on, or to say that it is ready.
inline constexpr int kRefused = 125;

// A request to the watcher, about the process that sends it. All zeros ask it to watch that.
struct DyingThread {
  long tid;
  uintptr_t pc;  // These are 0 if its samples tell where it is.
  uintptr_t sp;
  uintptr_t fp;
};

class Companion {
 public:
  // `library_folder` ends with a slash.
  Companion(std::string_view library_folder, std::string_view output, const Settings& settings);

  // Has the calling process watched, if that can be done unseen. Returns the watcher's pid, or 0.
  long watch() const;
  // Returns why the process cannot be sampled, as a clause; or nothing once it is.
  Text<256> sample(const char* task, long pid, long tid) const;
  // Returns only if exec fails.
  void become(const char* task, long pid, long tid) const;

 private:
  long start(const char* task, long pid, long tid, long channel) const;

  const Settings& settings_;
  Path program_;
  Text<kMaxPath + sizeof kOutputVariable> output_;
  Text<sizeof(EncodedSettings) + sizeof kSettingsVariable> encoded_;
};

// The same for all the ranks of a job that one watcher can see.
uint64_t find_watcher_key(const Settings& settings, std::string_view output);

// Where Yama lets only ancestors read a process's memory, names the companion as one more who may.
void let_companion_read(long pid);

// Waits, for a moment at most, until the watcher has noted where the other threads of this process sleep.
void ask_for_last_look(const Settings& settings, const DyingThread& caller);

}  // namespace plumbline::run
