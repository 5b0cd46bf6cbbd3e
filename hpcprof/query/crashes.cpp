#include "hpcprof/query/crashes.hpp"

#include <algorithm>
#include <csignal>
#include <map>

#include "libcommon/support/sorting.hpp"
#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

using database::CrashFacts;

// sigabbrev_np needs glibc 2.32.
std::string signal_name(int signal) {
  switch (signal) {
    case SIGSEGV: return "SIGSEGV";
    case SIGBUS: return "SIGBUS";
    case SIGFPE: return "SIGFPE";
    case SIGILL: return "SIGILL";
    case SIGABRT: return "SIGABRT";
    case SIGTRAP: return "SIGTRAP";
    case SIGSYS: return "SIGSYS";
    case CrashFacts::kMpiAbort: return "MPI_Abort";
    default: return "signal " + std::to_string(signal);
  }
}

}  // namespace

std::string Crash::headline() const {
  const std::string cause = signal + (error_code ? " with error code " + std::to_string(*error_code) : "");
  if (!ranks.empty()) return cause + " on " + ranks_text(ranks);
  return cause + (threads > 1 ? " in " + counted(threads, "thread") : "");
}

std::vector<Crash> group_crashes(const Run& run) {
  const Job& job = run.job();
  std::vector<Crash> crashes;
  std::map<std::tuple<int, uint64_t, std::vector<Crash::Frame>>, size_t> by_stack;
  for (const CrashFacts& fact : run.facts().crashes) {
    if (!std::ranges::binary_search(job.selected, ProfileId{fact.profile})) continue;
    auto frames = stack_at(run, run.contexts().find(fact.context).value_or(database::kRootContext));
    const bool is_abort = fact.signal == CrashFacts::kMpiAbort;
    // An error handler is the user's code, though MPI called it.
    if (is_abort && frames.size() > 1) frames[1].is_users |= frames[1].place.line != 0;
    const auto [entry, is_new] =
        by_stack.try_emplace({fact.signal, is_abort ? fact.address : 0, frames}, crashes.size());
    if (is_new) {
      crashes.push_back({.signal = signal_name(fact.signal),
                         .frames = frames,
                         .address = is_abort ? 0 : fact.address,
                         .is_bad_access = fact.signal == SIGSEGV || fact.signal == SIGBUS});
      if (is_abort) crashes.back().error_code = static_cast<int32_t>(fact.address);
    }
    Crash& crash = crashes[entry->second];
    ++crash.threads;
    if (const auto rank = job.profiles[ProfileId{fact.profile}].rank) crash.ranks.push_back(*rank);
  }
  for (Crash& crash : crashes) sort_uniquely(crash.ranks);
  std::ranges::stable_sort(crashes, std::greater(), &Crash::threads);
  return crashes;
}

}  // namespace plumbline::report
