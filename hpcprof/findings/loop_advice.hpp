#pragma once

#include "hpcprof/query/builds.hpp"
#include "hpcprof/query/vectors.hpp"

namespace plumbline::report {

struct LoopEvidence {
  std::optional<VectorMix> mix;
  database::InstructionRecord instructions;
  Build build;
  std::string callee;  // The function that has a large part of the loop's time, if any has.
  double callee_share = 0;
};

// What to observe after "It takes 80% of the time", and the advice that follows from that. There may be none.
std::pair<std::string, std::string> judge_loop(const LoopEvidence& loop);

}  // namespace plumbline::report
