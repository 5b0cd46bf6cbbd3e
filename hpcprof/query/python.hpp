// Where a Python program's work goes: to the interpreter, to extensions or to imports, and from which lines.
#pragma once

#include <map>

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

struct PythonCosts {
  double interpreter = 0;  // With what it calls of the C library.
  double extensions = 0;
  double imports = 0;

  double sum() const { return interpreter + extensions + imports; }
};

// A line of the user's own, with all that it calls but other code of the user's.
struct PythonLine : PythonCosts {
  NodeId node = kRoot;  // Of its function, on the costliest path.
  Place place;
  std::map<std::string_view, double> by_extension;  // By the module that has the cost itself.
};

struct PythonProfile {
  PythonCosts total;
  std::vector<PythonLine> lines;  // By file and line.
};

// Nothing if the run has no Python frame.
std::optional<PythonProfile> profile_python(const Run& run, const Metric& metric);

}  // namespace plumbline::report
