// The timeline as trace formats want it: functions are entered and left. Times count from origin().
#pragma once

#include "hpcprof/export/changes.hpp"
#include "hpcprof/query/timeline.hpp"

namespace plumbline::report::exports {

class Events : public Timeline {
 public:
  // Hears of one track's events, in order of time. Every function that is entered is left.
  struct Listener {
    virtual ~Listener() = default;
    virtual void enter(uint64_t time, FunctionId function) = 0;
    virtual void leave(uint64_t time, FunctionId function) = 0;
    virtual void send(size_t message) = 0;
    virtual void receive(size_t message) = 0;
  };

  explicit Events(const Run& run);

  const Stacks& stacks() const { return stacks_; }
  const std::vector<Message>& messages() const { return messages_; }
  uint64_t origin() const { return origin_; }  // Since the epoch.

  std::vector<Change> changes(uint32_t track) const;
  void replay(uint32_t track, Listener& listener) const;

 private:
  uint64_t since_origin(uint64_t time) const { return time - std::min(time, origin_); }
  StackId stack_of(NodeId node) const {
    return node == kNo<NodeId> ? Stacks::kUnknown : node == kRoot ? Stacks::kEmpty : stacks_.of(node);
  }

  Stacks stacks_;
  uint64_t origin_;
  std::vector<Message> messages_;
  std::vector<std::vector<size_t>> sent_;  // By track: places in `messages_`, in order of time.
  std::vector<std::vector<size_t>> received_;
};

}  // namespace plumbline::report::exports
