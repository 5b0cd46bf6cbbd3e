#include "hpcrun/runtime/device_idleness.hpp"

#include "hpcrun/runtime/path_rewriters.hpp"

namespace plumbline::run {
namespace {

constinit std::atomic<IdleSamples*> all = nullptr;

}  // namespace

IdleSamples* IdleSamples::acquire() {
  for (IdleSamples* each = all; each; each = each->next_) {
    if (each->is_in_use_.exchange(true)) continue;
    each->first_ = each->end_.load();
    return each;
  }
  auto* fresh = static_cast<IdleSamples*>(map_pages(sizeof(IdleSamples)));
  if (!fresh) return nullptr;
  fresh->is_in_use_ = true;
  fresh->next_ = all;
  while (!all.compare_exchange_weak(fresh->next_, fresh)) continue;
  return fresh;
}

void IdleSamples::add(Profile& profile, const NodeRef& node, uint64_t time, uint64_t amount,
                      uint32_t samples) {
  if (end_ - first_ == kCapacity) ++first_;
  // A call that blocked is charged when it returns, after the work that ran meanwhile may have been reported.
  const uint64_t reported = device_news.last_time;
  const uint64_t from = samples > 1 ? time - amount : time;
  samples_[end_ % kCapacity] = {from, time, amount, std::clamp(reported, from, time) - from, node};
  ++end_;
  charge_settled(profile, false);
}

void IdleSamples::charge_settled(Profile& profile, bool is_last) {
  const uint64_t time = now();
  const uint64_t until = std::min(device_news.unsettled_since.load(std::memory_order_acquire),
                                  time - (is_last ? 0 : device_news.lag));
  for (; first_ < end_ && samples_[first_ % kCapacity].time <= until; ++first_) {
    Sample& sample = samples_[first_ % kCapacity];
    if (const uint64_t busy = std::atomic_ref(sample.busy).load(); busy < sample.amount)
      profile.charge(sample.node, process.gpu_idle_metric, sample.amount - busy);
  }
}

void IdleSamples::note_busy(uint64_t start, uint64_t end) {
  for (IdleSamples* each = all; each; each = each->next_) {
    const uint64_t last = each->end_;
    uint64_t low = each->first_;
    for (uint64_t high = last; low < high;) {
      const uint64_t middle = low + (high - low) / 2;
      each->samples_[middle % kCapacity].time < start ? low = middle + 1 : high = middle;
    }
    for (; low < last && each->samples_[low % kCapacity].from < end; ++low) {
      Sample& sample = each->samples_[low % kCapacity];
      const uint64_t overlap = std::min(end, sample.time) - std::max(start, sample.from);
      std::atomic_ref(sample.busy) += sample.from == sample.time ? sample.amount : overlap;
    }
  }
}

void IdleSamples::await_reports() {
  constexpr uint64_t kPatience = 20 * kMillisecond;
  const timespec pause = to_timespec(kMillisecond / 10);
  const uint64_t give_up = now() + 10 * kPatience;
  uint64_t oldest = 0;
  for (uint64_t quiet_until = give_up; now() < std::min(quiet_until, give_up);
       sys(SYS_nanosleep, &pause, nullptr)) {
    if (std::exchange(oldest, device_news.unsettled_since) != oldest) quiet_until = now() + kPatience;
    if (oldest == UINT64_MAX) return;
  }
}

void drop_device_tool_frames(PathDraft& path) {
  Backtrace& stack = path.stack;
  const ModuleId tool = device_news.tool;
  if (tool == kNoModule || stack.size == 0 || stack.frames[0].module != tool) [[likely]]
    return;
  const Frame* first = std::find_if(stack.frames, stack.frames + stack.size, [&](const Frame& frame) {
    return frame.kind != Frame::Kind::kCode || (frame.module != tool && frame.module != device_news.driver);
  });
  stack.size = std::copy<const Frame*>(first, stack.frames + stack.size, stack.frames) - stack.frames;
}

}  // namespace plumbline::run
