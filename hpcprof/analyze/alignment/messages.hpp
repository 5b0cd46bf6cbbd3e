// Pairs each receive with its send. One receiving rank's messages are in memory at a time.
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
  // A thread that sent or received.
  struct Endpoint {
    uint32_t profile = 0;
    uint32_t image = 0;
    unsigned reader = 0;  // The worker that read it.
    ScratchEntry scratch;
  };

  struct Match {
    const Endpoint* receiver = nullptr;
    Receive receive;
    const Endpoint* sender = nullptr;  // Null if it is unpaired.
    Send send;
  };

  // All workers construct it together.
  MessageMatcher(const Measurements& measured, Workers& workers);

  // Calls `use(matches, thread)` with all that one rank received, for this worker's share of the receivers.
  void for_each_receiver(const std::function<void(std::span<const Match>, unsigned)>& use) const;

  uint64_t sends() const { return sends_; }
  uint64_t receives() const { return receives_; }

 private:
  using Rank = std::pair<uint64_t, int32_t>;  // With its job.

  std::vector<Match> match(const Rank& receiver) const;
  OpenFile open_scratch(const Endpoint& endpoint) const {
    return OpenFile(scratch_path(scratch_folder_, endpoint.reader, endpoint.scratch.thread));
  }

  std::filesystem::path scratch_folder_;
  const Workers& workers_;
  std::map<Rank, std::vector<Endpoint>> endpoints_;
  uint64_t sends_ = 0;
  uint64_t receives_ = 0;
};

}  // namespace plumbline::analyze
