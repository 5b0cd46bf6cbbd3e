// How the code was compiled, and what its loops consist of.
#pragma once

#include "hpcprof/query/run.hpp"
#include "libcommon/structure/compiler.hpp"

namespace plumbline::report {

struct Build {
  const structure::Compiler* compiler = nullptr;  // Null if it is unknown.
  bool is_unoptimised = false;
  bool is_users_to_change = false;  // The code did not come ready built.
};

class Builds {
 public:
  explicit Builds(const Run& run);

  Build of(NodeId node) const;
  // Of the loop's copy that costs most in `metric`. All zero if it is unknown.
  database::InstructionRecord instructions(NodeId loop, const Metric& metric) const;
  // Each with its flags, for those that built a fair part of the user's cost. The costliest comes first.
  std::vector<std::string> main_compilers(const Metric& metric) const;

 private:
  const Run& run_;
  std::vector<structure::Compiler> compilers_;
  std::vector<database::BuildRecord> builds_;
};

}  // namespace plumbline::report
