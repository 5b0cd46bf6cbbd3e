#include "hpcprof/export/events.hpp"

#include <algorithm>

namespace plumbline::report::exports {

Events::Events(const Run& run)
    : Timeline(run), stacks_(run.tree()), origin_(first_time()), sent_(tracks().size()), received_(sent_) {
  if (tracks().empty())
    throw Error("The trace in " + run.facts().folder.string() + " has no thread.",
                "Measure the program again.");
  if (run.facts().is_timed) origin_ = std::min(origin_, run.facts().start_time);
  for (uint32_t track = 0; track < tracks().size(); ++track) {
    for (Message message : received(track)) {
      sent_[message.sender].push_back(messages_.size());
      received_[track].push_back(messages_.size());
      message.send_time = since_origin(message.send_time);
      message.receive_time = since_origin(message.receive_time);
      messages_.push_back(message);
    }
  }
  for (std::vector<size_t>& sent : sent_)
    std::ranges::stable_sort(sent, {}, [&](size_t message) { return messages_[message].send_time; });
}

std::vector<Change> Events::changes(uint32_t track) const {
  std::vector<Change> samples(tracks()[track].points.count);
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto [time, node, context] = sample(track, i);
    samples[i] = {since_origin(time), stack_of(node)};
  }
  finish(track);
  std::vector<exports::Call> timed;
  for (const auto [start, end, node, context] : calls(track))
    timed.push_back({since_origin(start), since_origin(end), stack_of(node)});
  return merge_changes(samples, timed, stacks_);
}

void Events::replay(uint32_t track, Listener& listener) const {
  auto sent = sent_[track].begin();
  auto received = received_[track].begin();
  // At equal times a send follows the change and a receive precedes it, so that each lies within its call.
  const auto pass_messages = [&](uint64_t time) {
    while (true) {
      const bool has_send = sent != sent_[track].end() && messages_[*sent].send_time < time;
      const bool has_receive =
          received != received_[track].end() && messages_[*received].receive_time <= time;
      if (has_send && (!has_receive || messages_[*sent].send_time <= messages_[*received].receive_time)) {
        listener.send(*sent++);
      } else if (has_receive) {
        listener.receive(*received++);
      } else {
        return;
      }
    }
  };
  StackId now = Stacks::kEmpty;
  std::vector<FunctionId> entered;
  for (const auto& [time, next] : changes(track)) {
    pass_messages(time);
    const StackId common = stacks_.common_caller(now, next);
    for (; now != common; now = stacks_[now].caller) listener.leave(time, stacks_[now].function);
    for (StackId step = next; step != common; step = stacks_[step].caller)
      entered.push_back(stacks_[step].function);
    for (; !entered.empty(); entered.pop_back()) listener.enter(time, entered.back());
    now = next;
  }
  pass_messages(UINT64_MAX);
}

}  // namespace plumbline::report::exports
