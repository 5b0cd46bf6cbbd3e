#pragma once

#include "hpcprof/query/job.hpp"

namespace plumbline::report {

// Ranks, or threads, that begin a stretch of the program together and end it together.
class Balance {
 public:
  // `work` is what each does in the whole stretch, and `waiting` the least that any was seen to wait.
  Balance(std::vector<double> work, double waiting, double sample_seconds);

  // What evening out a part of that work would save: its maximum less its mean. That is 0 if chance could
  // have made the difference, or if the others spend the time on other work.
  double saving(const std::vector<double>& part) const;

 private:
  double excess_beyond_noise(const std::vector<double>& seconds) const;

  std::vector<double> work_;
  double waiting_;
  double sample_seconds_;
};

// The end of a sentence: ", against a mean of 1 s over 4 ranks."
std::string against_mean(const Statistics& seconds, std::string_view noun);

}  // namespace plumbline::report
