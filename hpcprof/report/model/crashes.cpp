#include "hpcprof/report/model/crashes.hpp"

#include <algorithm>
#include <csignal>
#include <map>

#include "libcommon/measurement/layout.hpp"

namespace plumbline::report {
namespace {

using database::Meta;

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
    case measurement::kMpiAbort: return "MPI_Abort";
    default: return "signal " + std::to_string(signal);
  }
}

std::vector<Crash::Frame> stack_at(const Run& run, ContextIndex innermost) {
  const Meta& meta = run.reader().meta();
  std::vector<Crash::Frame> frames;
  Place place;
  for (ContextIndex at = innermost; at != 0; at = meta.contexts[at].parent) {
    const Meta::Context& context = meta.contexts[at];
    if (context.kind == Meta::Kind::kLine && place.line == 0) place = {context.file, context.line};
    if (context.kind != Meta::Kind::kFunction) continue;
    const NodeId node = run.tree().node_of(at);
    const bool inlined = context.relation == Meta::Relation::kInlinedCall;
    frames.push_back({run.tree().scope(node).name, place, inlined, run.tree()[node].is_users});
    place = {};
  }
  return frames;
}

}  // namespace

std::vector<Crash> group_crashes(const Run& run) {
  if (!run.facts()) return {};
  const Job& job = run.job();
  std::vector<Crash> crashes;
  std::map<std::tuple<int, uint64_t, std::vector<Crash::Frame>>, size_t> by_stack;
  for (const database::CrashFacts& fact : run.facts()->crashes) {
    if (!std::binary_search(job.profiles.begin(), job.profiles.end(), fact.profile)) continue;
    auto frames = stack_at(run, run.reader().meta().find(fact.context).value_or(0));
    const bool is_abort = fact.signal == measurement::kMpiAbort;
    // An error handler is the user's code, though MPI called it.
    if (is_abort && frames.size() > 1) frames[1].is_users |= frames[1].place.line != 0;
    const auto [entry, is_new] =
        by_stack.try_emplace({fact.signal, is_abort ? fact.address : 0, frames}, crashes.size());
    if (is_new) {
      crashes.push_back(
          {.signal = signal_name(fact.signal), .frames = frames, .address = is_abort ? 0 : fact.address});
      if (is_abort) crashes.back().error_code = static_cast<int32_t>(fact.address);
    }
    Crash& crash = crashes[entry->second];
    ++crash.threads;
    if (const auto rank = job.threads[fact.profile].rank) crash.ranks.push_back(*rank);
  }
  for (Crash& crash : crashes) {
    std::sort(crash.ranks.begin(), crash.ranks.end());
    crash.ranks.erase(std::unique(crash.ranks.begin(), crash.ranks.end()), crash.ranks.end());
  }
  std::stable_sort(crashes.begin(), crashes.end(),
                   [](const Crash& a, const Crash& b) { return a.threads > b.threads; });
  return crashes;
}

}  // namespace plumbline::report
