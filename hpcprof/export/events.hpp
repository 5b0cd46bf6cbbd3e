// The timeline as trace formats want it: functions are entered and left. Times count from origin().
#pragma once

#include "hpcprof/export/changes.hpp"
#include "hpcprof/query/timeline.hpp"

namespace plumbline::report::exports {

class Events : public Timeline {
 public:
  struct Message : Timeline::Message {
    uint64_t number;  // From 0, by receiver and time.
  };

  // Hears of each track's events in turn, in order of time. Every function that is entered is left.
  struct Listener {
    virtual ~Listener() = default;
    virtual void begin_track(uint32_t track) = 0;
    virtual void enter(uint64_t time, FunctionId function) = 0;
    virtual void leave(uint64_t time, FunctionId function) = 0;
    virtual void send(const Message& message) = 0;
    virtual void receive(const Message& message) = 0;
    virtual void end_track() {}
  };

  explicit Events(const Run& run);

  const Stacks& stacks() const { return stacks_; }
  uint64_t origin() const { return origin_; }  // Since the epoch.

  Sequence<Message> messages() const;  // By number.
  void for_each_change(uint32_t track, const std::function<void(const Change&)>& use) const;
  void replay(Listener& listener) const;

 private:
  void replay(uint32_t track, Sequence<Message>& sent, Sequence<Message>& arrived, Listener& listener) const;
  uint64_t since_origin(uint64_t time) const { return time - std::min(time, origin_); }
  StackId stack_of(NodeId node) const {
    return node == kNo<NodeId> ? Stacks::kUnknown : node == kRoot ? Stacks::kEmpty : stacks_.of(node);
  }

  Stacks stacks_;
  uint64_t origin_;
};

}  // namespace plumbline::report::exports
