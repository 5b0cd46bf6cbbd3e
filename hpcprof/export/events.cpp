#include "hpcprof/export/events.hpp"

#include <algorithm>

#include "libcommon/support/sorter.hpp"

namespace plumbline::report::exports {
namespace {

std::pair<uint32_t, uint64_t> order_of_sending(const Events::Message& message) {
  return {message.sender, message.send_time};
}

}  // namespace

Events::Events(const Run& run) : Timeline(run), stacks_(run.tree()), origin_(first_time()) {
  if (tracks().empty())
    throw Error("The trace in " + run.facts().folder.string() + " has no thread.",
                "Measure the program again.");
  if (run.facts().is_timed) origin_ = std::min(origin_, run.facts().start_time);
}

Sequence<Events::Message> Events::messages() const {
  return Sequence<Message>([this, rest = Sequence<Timeline::Message>(), track = 0U,
                            count = uint64_t{0}](std::vector<Message>& batch) mutable {
    while (rest.empty() && track < tracks().size()) rest = received(track++);
    for (const Timeline::Message& each : rest.batch()) {
      Message& message = batch.emplace_back(Message{each, count++});
      message.send_time = since_origin(each.send_time);
      message.receive_time = since_origin(each.receive_time);
    }
    rest.pop_batch();
  });
}

void Events::for_each_change(uint32_t track, const std::function<void(const Change&)>& use) const {
  std::vector<Change> samples(tracks()[track].points.count);
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto [time, node, context] = sample(track, i);
    samples[i] = {since_origin(time), stack_of(node)};
  }
  finish(track);
  const auto convert = [this](const Timeline::Call& call, std::vector<exports::Call>& timed) {
    timed.push_back({since_origin(call.start), since_origin(call.end), stack_of(call.node)});
  };
  merge_changes(samples, calls(track).into<exports::Call>(convert), stacks_, use);
}

void Events::replay(Listener& listener) const {
  Sorter<Message, order_of_sending> by_sender;
  for (const Message& message : messages()) by_sender.add(message);
  Sequence<Message> sent = by_sender.sorted(), arrived = messages();
  for (uint32_t track = 0; track < tracks().size(); ++track) {
    listener.begin_track(track);
    replay(track, sent, arrived, listener);
    listener.end_track();
  }
}

// The two sequences begin with the track's messages.
void Events::replay(uint32_t track, Sequence<Message>& sent, Sequence<Message>& arrived,
                    Listener& listener) const {
  // At equal times a send follows the change and a receive precedes it, so that each lies within its call.
  const auto pass_messages = [&](uint64_t time) {
    while (true) {
      const bool has_send = !sent.empty() && sent.front().sender == track && sent.front().send_time < time;
      const bool has_receive =
          !arrived.empty() && arrived.front().receiver == track && arrived.front().receive_time <= time;
      if (has_send && (!has_receive || sent.front().send_time <= arrived.front().receive_time)) {
        listener.send(sent.take());
      } else if (has_receive) {
        listener.receive(arrived.take());
      } else {
        return;
      }
    }
  };
  StackId now = Stacks::kEmpty;
  std::vector<FunctionId> entered;
  for_each_change(track, [&](const Change& change) {
    const auto [time, next] = change;
    pass_messages(time);
    const StackId common = stacks_.common_caller(now, next);
    for (; now != common; now = stacks_[now].caller) listener.leave(time, stacks_[now].function);
    for (StackId step = next; step != common; step = stacks_[step].caller)
      entered.push_back(stacks_[step].function);
    for (; !entered.empty(); entered.pop_back()) listener.enter(time, entered.back());
    now = next;
  });
  pass_messages(UINT64_MAX);
}

}  // namespace plumbline::report::exports
