// Samples a process and its descendants from outside. It changes nothing in them, so they run on unharmed
// however it ends.
#pragma once

#include "hpcrun/outside/image.hpp"
#include "hpcrun/outside/watcher.hpp"

namespace plumbline::run::outside {

class Sampler {
 public:
  Sampler(const Settings& settings, const std::string& folder, Modules& modules, long pid);

  // These throw a std::system_error if the kernel refuses.
  // From the exec that the thread is about to make.
  void await_exec(long tid);
  // All threads of the process, now.
  void attach(bool with_descendants);

  // Until all have ended, `until`, or `stop` can be read. It calls `on_first_end` when the first process's
  // file is complete.
  void run(uint64_t until, int stop, const std::function<void()>& on_first_end);

 private:
  struct Process {
    explicit Process(long pid) : handle(pid) {}

    ProcessHandle handle;
    std::unique_ptr<Image> image;  // Null before the first exec.
  };

  void attach_to(long pid, bool with_descendants);
  void drain();
  void take(const News& news);
  void start_image(const News& news, Process& process);
  void end_process(long pid, uint64_t time);
  void place_the_rest(Image& image);

  const long first_pid_;
  Image::Launch launch_;
  PerfStream stream_;
  Watcher watcher_;
  std::map<long, Process> processes_;
  Schedule before_exec_;
  bool is_total_ours_ = true;  // Otherwise the events count some time twice, or time that we do not sample.
  uint64_t hurry_until_ = 0;
};

}  // namespace plumbline::run::outside
