#include "hpcrun/outside/watcher.hpp"

#include <linux/futex.h>
#include <pthread.h>

#include "hpcrun/settings/new_file.hpp"

namespace plumbline::run::outside {
namespace {

// The thread that holds the mutex that a sleep is for, or 0. libc keeps it beside the word that is slept on.
uint32_t holder_of_mutex(const Sleep& sleep, long tid) {
  constexpr int kContended = 2;
  const auto command = static_cast<int>(sleep.arguments[1]) & FUTEX_CMD_MASK;
  pthread_mutex_t mutex{};
  if (sleep.call != SYS_futex || (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) ||
      static_cast<int>(sleep.arguments[2]) != kContended)
    return 0;
  read_memory(tid, sleep.arguments[0], std::as_writable_bytes(std::span(&mutex, 1)));
  return mutex.__data.__lock == kContended && mutex.__data.__nusers > 0 ? mutex.__data.__owner : 0;
}

// As when it waits for our last look.
bool is_in_sampler(CodeMap& code, uintptr_t pc) {
  if (!code.code_at(pc)) code.read_anew();
  const Module* module = code.module_at(pc);
  return module && module->module == Mapping::kOwnModule;
}

}  // namespace

uint64_t Watcher::look_if_due() {
  if (now() < next_look_) return next_look_;
  const uint64_t cpu_before = read_clock(CLOCK_THREAD_CPUTIME_ID);
  const uint32_t profiles_before = profile_count_;
  for (auto& [pid, process] : processes_) {
    look_at_threads(process);
    for (const auto& [tid, thread] : process.threads) {
      for (const long child : children_of(pid, tid)) watch(child);
    }
  }
  if (is_open_) store_.file.save_if_due(now());
  // Often at first, for short runs, and never for more than a thousandth of one core. A first look costs
  // more.
  const uint64_t cost =
      profile_count_ > profiles_before ? 0 : read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
  const uint64_t usual = std::clamp((now() - start_time_) / 20, 200 * kMillisecond, 2 * kSecond);
  return next_look_ = now() + std::max(usual, 1000 * cost);
}

void Watcher::take_last_look(long pid, const DyingThread& dying) {
  watch(pid);
  Process& process = processes_.at(pid);
  look_at_threads(process, dying.tid);
  // The signal has woken it, so it tells us where it was.
  if (const auto found = process.threads.find(dying.tid); found != process.threads.end() && dying.sp != 0) {
    if (Thread& thread = found->second; thread.sp == dying.sp) {
      thread.profile.whereabouts()->seen = now();
    } else {
      note(process, dying.tid, walk(process, dying.tid, {dying.pc, dying.sp, dying.fp, true}));
    }
  }
  save();
}

std::vector<int> Watcher::living() {
  std::erase_if(processes_, [](const auto& each) { return each.second.handle.has_ended(); });
  std::vector<int> descriptors;
  descriptors.reserve(processes_.size());
  for (const auto& [pid, process] : processes_) descriptors.push_back(process.handle.descriptor());
  return descriptors;
}

void Watcher::look_at_threads(Process& process, long except) {
  std::vector<long> tids = threads_of(process.unwinder.code.pid);
  std::ranges::sort(tids);
  std::erase_if(process.threads, [&](auto& each) {
    const bool has_ended = !std::ranges::binary_search(tids, each.first);
    if (has_ended && each.second.profile.is_open()) each.second.profile.thread().end_time = now();
    return has_ended;
  });
  for (const long tid : tids) process.threads.try_emplace(tid);
  for (auto& [tid, thread] : process.threads) {
    if (tid != except) look_at(process, tid, thread);
  }
}

void Watcher::look_at(Process& process, long tid, Thread& thread) {
  const long pid = process.unwinder.code.pid;
  const std::optional<Schedule> schedule = Schedule::of(pid, tid);
  if (!schedule) return;
  // A kernel that keeps no such account gives zeros.
  if (thread.sp != 0 && thread.schedule == *schedule && schedule->turns != 0) {
    thread.profile.whereabouts()->seen = now();
    return;
  }

  const std::optional<Sleep> sleep = Sleep::of(pid, tid);
  if (sleep && is_in_sampler(process.unwinder.code, sleep->pc)) return;
  thread.schedule = *schedule;
  if (std::exchange(thread.sp, 0) != 0) thread.last_stay = now() - thread.profile.whereabouts()->still_since;
  if (!sleep) return;
  const CallPath path = walk(process, tid, {sleep->pc, sleep->sp, 0, true});
  const uint32_t holder = holder_of_mutex(*sleep, tid);
  if (Schedule::of(pid, tid) != schedule) return;  // It woke meanwhile.
  measurement::Whereabouts* place = note(process, tid, path);
  if (!place) return;
  // A stay counts as an earlier one only now: the signal that ends a hung job wakes its threads too.
  place->longest_stay = std::max(place->longest_stay, thread.last_stay);
  place->still_since = place->seen;
  place->holder = process.threads.contains(holder) ? holder : 0;
  thread.sp = sleep->sp;
}

CallPath Watcher::walk(Process& process, long tid, const Cursor& innermost) {
  const StackCopy copy{tid, innermost};
  const CallPath path = process.unwinder.path_of(copy, false);
  const auto is_unknown = [](const Frame& frame) {
    return frame == Frame::entry(measurement::Entry::kUnknown) ||
           (frame.kind == Frame::Kind::kCode && frame.module == kNoModule);
  };
  if (std::ranges::none_of(path, is_unknown)) return path;
  // Nobody tells us of new libraries, or of an exec.
  process.unwinder = Unwinder(process.unwinder.code.pid, modules_);
  process.unwinder.code.read_anew();
  return process.unwinder.path_of(copy, false);
}

measurement::Whereabouts* Watcher::note(Process& process, long tid, CallPath path) {
  const auto pid = static_cast<uint32_t>(process.unwinder.code.pid);
  const uint64_t time = now();
  Profile& profile = process.threads[tid].profile;
  if (!profile.is_open() &&
      !(open_file() &&
        profile.open(store_, ++profile_count_, {static_cast<uint32_t>(tid), {}, tid == pid, time})))
    return nullptr;
  measurement::Whereabouts* place = profile.whereabouts();
  const NodeRef node = profile.insert(path);
  if (!place || !node) return nullptr;
  if (place->node != node.id) {
    const uint64_t longest = std::max(place->longest_stay, place->seen - place->still_since);
    *place = {.node = node.id, .since = time, .still_since = time, .longest_stay = longest, .pid = pid};
  }
  place->seen = time;
  return place;
}

bool Watcher::open_file() {
  if (is_open_) return true;
  measurement::Header header = new_header(settings_, {}, sys(SYS_getpid));
  header.start_time = start_time_;
  return is_open_ = create_file(store_.file, folder_, settings_, header, measurement::kSleepersSuffix) == 0;
}

}  // namespace plumbline::run::outside
