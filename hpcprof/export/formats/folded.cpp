// "main;solve;flux 1250": a stack, and a whole number that is its own cost.
#include <algorithm>
#include <cmath>
#include <utility>

#include "hpcprof/export/export.hpp"
#include "hpcprof/export/output.hpp"
#include "hpcprof/export/stacks.hpp"

namespace plumbline::report::exports {

void write_folded(const Request& request) {
  const Stacks stacks(request.run.tree());
  IdVector<FunctionId, std::string> names;
  for (const Stacks::Function& function : stacks.functions())
    std::ranges::replace(names.emplace_back(one_line(function.name)), ';', ':');  // The format cannot escape.
  const Metric::Unit unit = request.metric.unit;
  const double scale = unit == Metric::Unit::kSeconds || unit == Metric::Unit::kNumber ? 1e6 : 1;
  const auto costs = stacks.exclusive(request.run.costs(request.metric));

  Output out(request.path);
  for (const StackId stack : stacks.ids()) {
    const int64_t cost = std::llround(costs[stack] * scale);
    if (cost == 0) continue;
    const char* separator = "";
    for (const FunctionId function : stacks.path(stack))
      out << std::exchange(separator, ";") << names[function];
    out << ' ' << cost << '\n';
  }
}

}  // namespace plumbline::report::exports
