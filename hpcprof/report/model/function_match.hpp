// Decides which functions of two builds are the same.
#pragma once

#include <array>
#include <functional>

#include "hpcprof/report/model/call_tree.hpp"

namespace plumbline::report {

// One of two runs that are compared.
struct Side {
  const CallTree& tree;
  const Costs& costs;
  // The lines of a source file; none if they are unknown.
  std::function<std::vector<std::string>(std::string_view file)> source;
};

using Sides = std::array<Side, 2>;  // Before and after.
using FunctionId = uint32_t;

// For each side and ScopeId, a number that is equal for the same function.
std::array<std::vector<FunctionId>, 2> match_functions(const Sides& sides);

}  // namespace plumbline::report
