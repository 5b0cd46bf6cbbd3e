#include "hpcprof/export/changes.hpp"

#include <algorithm>

namespace plumbline::report::exports {

void merge_changes(std::span<const Change> samples, Sequence<Call> calls, const Stacks& stacks,
                   const std::function<void(const Change&)>& use) {
  Change last{0, Stacks::kEmpty};
  const auto change = [&](uint64_t time, StackId stack) {
    if (stack != last.stack) use(last = {std::max(time, last.time), stack});
  };
  auto sample = samples.begin();
  while (!calls.empty()) {
    const Call call = calls.take();
    for (; sample != samples.end() && sample->time < call.start; ++sample)
      change(sample->time, sample->stack);
    change(call.start, call.stack);
    while (sample != samples.end() && sample->time <= call.end) ++sample;

    const bool has_sample = sample != samples.end() && (calls.empty() || sample->time < calls.front().start);
    const StackId caller = stacks[call.stack].caller;
    if (has_sample && sample->stack != Stacks::kEmpty && sample->stack != call.stack) {
      change(call.end, sample->stack);
    } else if (!calls.empty()) {
      change(call.end, stacks.common_caller(caller, stacks[calls.front().stack].caller));
    } else {
      change(call.end, has_sample ? caller : Stacks::kEmpty);
    }
  }
  for (; sample != samples.end(); ++sample) change(sample->time, sample->stack);
  if (!samples.empty()) change(samples.back().time, Stacks::kEmpty);  // HPCToolkit's traces just stop.
}

}  // namespace plumbline::report::exports
