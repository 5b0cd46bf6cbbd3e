// One process image that is sampled from outside, and its measurement file.
#pragma once

#include "hpcrun/outside/perf_stream.hpp"
#include "hpcrun/outside/unwinder.hpp"
#include "hpcrun/settings/rank.hpp"
#include "hpcrun/store/profile.hpp"

namespace plumbline::run::outside {

class Image : Uncopyable {
 public:
  // What the images of one launch share.
  struct Launch {
    const Settings& settings;
    std::string folder;
    Modules& modules;
    Placement placement;  // Of the first process.
    bool sees_kernel = false;
    uint64_t cpu_time = 0;  // All that has been charged.
  };

  // `parent` is the image that it was forked from, or that it replaces; or null.
  Image(Launch& launch, long pid, uint64_t time, const Image* parent, bool is_forked);
  ~Image();

  // With `is_attached`, it ran before we came, and has events of its own.
  void start_thread(long tid, uint64_t time, bool is_attached);
  // For a thread that has come through exec, and had this account before.
  void go_on_from(long tid, const Schedule& schedule);
  // What the kernel's account of a thread must have been at its last sample, or later.
  Schedule schedule_of(long tid) const;
  void end_thread(long tid, uint64_t time);
  bool has_thread(long tid) const { return threads_.contains(tid); }
  bool has_threads() const { return !threads_.empty(); }

  void take(long tid, uint64_t time, const News::Sample& sample);
  void note_loss(uint64_t records);
  // Asks the kernel for each thread's times, and for the peak of memory.
  void update_accounts();
  // CPU time that is known only for the launch as a whole.
  void add_unplaced(uint64_t time);

  void end(measurement::Ending ending, int code, uint64_t time);
  // For one in which the sampler turns out to be loaded.
  void discard();

  Unwinder unwinder;
  const uint64_t start_time;

 private:
  struct Thread {
    Profile profile;
    long source = 0;  // A thread that starts while we attach may have two events. Only one counts.
    uint64_t start_time = 0;
    Schedule at_start;
    ~Thread() { profile.close(); }
  };

  bool open_file();
  Profile* profile_of(long tid);
  void charge(Profile& profile, const NodeRef& node, MetricId metric, uint64_t amount, uint32_t samples,
              bool is_system_time);
  void charge_unplaced(Profile& profile, uint64_t time, bool is_system_time);

  Launch& launch_;
  Store store_;
  Placement placement_;
  std::vector<std::string> command_;
  std::string name_;  // What its threads are called until the program names them.
  const bool is_forked_;
  Path path_;  // Of the file, once there is one.
  MetricId cpu_time_{};
  MetricId system_time_{};
  uint32_t thread_count_ = 0;
  std::map<long, Thread> threads_;
  std::vector<measurement::ThreadRecord*> lately_ended_;
  std::map<long, Thread>::node_type main_thread_;  // Once it has ended.
};

}  // namespace plumbline::run::outside
