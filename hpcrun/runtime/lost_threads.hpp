// Threads that libc, the kernel or another namespace's libc starts for itself never pass our wrappers, and
// nor do those of a library loaded with RTLD_DEEPBIND. Only the process's CPU clock tells of them.
#pragma once

#include "hpcrun/runtime/label.hpp"
#include "hpcrun/runtime/thread.hpp"

namespace plumbline::run::lost_threads {

// The CPU time from before this image, and what `account` has charged: it runs again if an exec fails.
inline std::atomic<uint64_t> settled_cpu_time;

inline void charge(uint64_t cpu_time) {
  Profile profile;
  const uint64_t time = now();
  if (!profile.open(process, Thread::take_number(),
                    {0, ProfileRole::kStandIn, false, process.header().start_time, time, time}))
    return;
  const Frame path[] = {labels::unsampled.frame(), Frame::entry(measurement::Entry::kApplicationThread)};
  uint32_t metric = 0;
  for (const Event& event : process.settings.sampled()) {
    ++metric;
    if (event.kind == Event::Kind::kCpuTime)
      profile.charge(profile.insert(path), MetricId{metric}, cpu_time, 0);
  }
  profile.close();
}

// When an image begins, before its first thread is measured.
inline void start_counting() { settled_cpu_time = read_clock(CLOCK_PROCESS_CPUTIME_ID); }

// When it ends. Their time, if it matters, goes to one more thread, as not sampled.
inline void account() {
  uint64_t settled = settled_cpu_time;
  const uint64_t all = read_clock(CLOCK_PROCESS_CPUTIME_ID) - settled;
  const uint64_t lost = all - std::min(all, Thread::measured_cpu_time());
  if (lost < all / 50 + kSecond / 50) return;
  if (!settled_cpu_time.compare_exchange_strong(settled, settled + lost)) return;
  // When that time was used is not known, so it may have been during a pause.
  if (process.pauses.total() == 0) charge(lost);
  // What starting and ending a thread costs is in the process's time alone.
  constexpr uint64_t kPerThread = kMillisecond / 5;
  if (lost < all / 20 + kSecond / 10 + Thread::started_count() * kPerThread) return;
  notice::note(Text<256>(lost / kMillisecond,
                         " ms of CPU time were not sampled: they were used by threads that were started in a "
                         "way that the profiler cannot follow.")
                   .view());
}

}  // namespace plumbline::run::lost_threads
