// What stays of a function's name from one build to the next.
#pragma once

#include <string>
#include <string_view>

namespace plumbline::report {

struct StableName {
  explicit StableName(std::string_view name);

  // Without the numbers of lambdas, which change when one is added.
  std::string whole;
  // Also without parameters, and with one spelling of types. A symbol has the parameters of a static
  // function, but gcc's record of an inlined call does not.
  std::string stem;
  bool has_parameters = false;
  // Of a lambda or an OpenMP body, which only their places tell apart: the stem of the function around it.
  std::string host;
};

}  // namespace plumbline::report
