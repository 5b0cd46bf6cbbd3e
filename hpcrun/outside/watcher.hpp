// Notes where threads sleep. They get no samples, and a signal to ask them would cut their calls short.
#pragma once

#include "hpcrun/outside/unwinder.hpp"
#include "hpcrun/settings/companion.hpp"
#include "hpcrun/store/profile.hpp"

namespace plumbline::run::outside {

// For some processes and their descendants, which share one file.
class Watcher {
 public:
  Watcher(const Settings& settings, std::string folder, Modules& modules)
      : settings_(settings), folder_(std::move(folder)), modules_(modules), store_{modules.dictionary} {}

  void watch(long pid) { processes_.try_emplace(pid, pid, modules_); }
  // Looks at all threads, if it is time to. Returns when it next is.
  uint64_t look_if_due();
  // At a process that a signal is about to end.
  void take_last_look(long pid, const DyingThread& dying);
  // Forgets the processes that have ended. Returns the descriptors that will tell of the others' ends.
  std::vector<int> living();
  void save() {
    if (is_open_) store_.file.save();
  }

 private:
  struct Thread {
    Schedule schedule;
    uintptr_t sp = 0;        // Of the sleep that it was in at the last look; 0 if it ran.
    uint64_t last_stay = 0;  // The length of the last sleep that it came out of.
    Profile profile;
    ~Thread() { profile.close(); }
  };

  struct Process {
    Process(long pid, Modules& modules) : handle(pid), unwinder(pid, modules) {}

    ProcessHandle handle;
    Unwinder unwinder;
    std::map<long, Thread> threads;
  };

  void look_at_threads(Process& process, long except = 0);
  void look_at(Process& process, long tid, Thread& thread);
  CallPath walk(Process& process, long tid, const Cursor& innermost);
  measurement::Whereabouts* note(Process& process, long tid, CallPath path);
  bool open_file();

  const Settings& settings_;
  const std::string folder_;
  Modules& modules_;
  Store store_;
  bool is_open_ = false;
  uint32_t profile_count_ = 0;
  std::map<long, Process> processes_;
  const uint64_t start_time_ = now();
  uint64_t next_look_ = start_time_ + 200 * kMillisecond;
};

}  // namespace plumbline::run::outside
