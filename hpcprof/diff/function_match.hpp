// Decides which functions of two builds are the same.
#pragma once

#include <array>
#include <functional>

#include "hpcprof/query/call_tree.hpp"

namespace plumbline::report {

// One side of a comparison.
struct Side {
  const CallTree& tree;
  const Costs& costs;  // The mean, if there are several runs.
  // The lines of a source file; none if they are unknown.
  std::function<std::vector<std::string>(std::string_view file)> source;
  std::vector<ByNode<double>> runs;  // The exclusive costs of each.
};

using Sides = std::array<Side, 2>;     // Before and after.
enum class FunctionKey : uint32_t {};  // Equal for the same function on both sides.
using FunctionKeys = std::array<ByConstruct<FunctionKey>, 2>;

FunctionKeys match_functions(const Sides& sides);

}  // namespace plumbline::report
