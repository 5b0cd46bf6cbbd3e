#include "hpcprof/export/changes.hpp"

#include <algorithm>

namespace plumbline::report::exports {

std::vector<Change> merge_changes(std::span<const Change> samples, std::span<const Call> calls,
                                  const Stacks& stacks) {
  std::vector<Change> changes;
  const auto change = [&](uint64_t time, StackId stack) {
    if (changes.empty() ? stack != Stacks::kEmpty : stack != changes.back().stack)
      changes.push_back({changes.empty() ? time : std::max(time, changes.back().time), stack});
  };
  auto sample = samples.begin();
  for (auto call = calls.begin(); call != calls.end(); ++call) {
    for (; sample != samples.end() && sample->time < call->start; ++sample)
      change(sample->time, sample->stack);
    change(call->start, call->stack);
    while (sample != samples.end() && sample->time <= call->end) ++sample;

    const auto next = call + 1;
    const bool is_last = next == calls.end();
    const bool has_sample = sample != samples.end() && (is_last || sample->time < next->start);
    const StackId caller = stacks[call->stack].caller;
    if (has_sample && sample->stack != Stacks::kEmpty && sample->stack != call->stack) {
      change(call->end, sample->stack);
    } else if (!is_last) {
      change(call->end, stacks.common_caller(caller, stacks[next->stack].caller));
    } else {
      change(call->end, has_sample ? caller : Stacks::kEmpty);
    }
  }
  for (; sample != samples.end(); ++sample) change(sample->time, sample->stack);
  if (!samples.empty()) change(samples.back().time, Stacks::kEmpty);  // HPCToolkit's traces just stop.
  return changes;
}

}  // namespace plumbline::report::exports
