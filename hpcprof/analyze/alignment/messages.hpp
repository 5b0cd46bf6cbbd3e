// Pairs each receive with its send. Both lie in scratch files in the same order, so little is in memory.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "hpcprof/analyze/read/measurements.hpp"

namespace plumbline::analyze {

class MessageMatcher {
 public:
  using Rank = std::pair<uint64_t, int32_t>;  // With its job.

  // A thread that sent or received.
  struct Endpoint {
    uint32_t profile = 0;
    uint32_t image = 0;
    unsigned reader = 0;  // The worker that read it.
    ScratchEntry scratch;
  };

  struct Match {
    const Endpoint* receiver = nullptr;
    MessageEnd receive;
    const Endpoint* sender = nullptr;  // Null if it is unpaired.
    MessageEnd send;
  };

  // All workers construct it together.
  MessageMatcher(const Measurements& measured, Workers& workers);

  // Calls `use(rank, thread)` with this worker's share of the receivers.
  void for_each_receiver(const std::function<void(const Rank&, unsigned)>& use) const;
  // Calls `use` with all that one rank received.
  void match(const Rank& receiver, const std::function<void(const Match&)>& use) const;

  uint64_t sends() const { return sends_; }
  uint64_t receives() const { return receives_; }

 private:
  std::filesystem::path scratch_folder_;
  const Workers& workers_;
  std::map<Rank, std::vector<Endpoint>> endpoints_;
  uint64_t sends_ = 0;
  uint64_t receives_ = 0;
};

}  // namespace plumbline::analyze
