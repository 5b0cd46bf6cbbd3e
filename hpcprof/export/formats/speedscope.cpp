// speedscope's own format, as its file-format-schema.json has it: one sampled profile of all threads.
#include <utility>

#include "hpcprof/export/export.hpp"
#include "hpcprof/export/output.hpp"
#include "hpcprof/export/stacks.hpp"

namespace plumbline::report::exports {
namespace {

template <class Range, class Write>
void write_array(Output& out, const Range& items, Write write) {
  out << '[';
  const char* separator = "";
  for (const auto& item : items) {
    out << std::exchange(separator, ",");
    write(item);
  }
  out << ']';
}

}  // namespace

void write_speedscope(const Request& request) {
  const Stacks stacks(request.run.tree());
  const Costs& all = request.run.costs(request.metric);
  const auto costs = stacks.exclusive(all);
  std::vector<StackId> costly;
  for (const StackId stack : stacks.ids()) {
    if (costs[stack] > 0) costly.push_back(stack);
  }

  Output out(request.path);
  out << R"({"$schema":"https://www.speedscope.app/file-format-schema.json",)"
      << R"("exporter":"plumbline@)" PLUMBLINE_VERSION R"(","name":)" << json_string(request.title()) << ",\n"
      << R"("shared":{"frames":)";
  write_array(out, stacks.functions(), [&](const Stacks::Function& function) {
    const Construct& construct = *function.construct;
    out << R"({"name":)" << json_string(function.name) << R"(,"file":)"
        << json_string(construct.place.file.empty() ? construct.module : construct.place.file);
    if (construct.place.line != 0) out << R"(,"line":)" << construct.place.line;
    out << '}';
  });
  const Metric::Unit unit = request.metric.unit;
  out << "},\n"
      << R"("profiles":[{"type":"sampled","name":)" << json_string(request.metric.label) << R"(,"unit":")"
      << (unit == Metric::Unit::kSeconds || unit == Metric::Unit::kBytes ? unit_name(unit) : "none")
      << R"(","startValue":0,"endValue":)" << all.total() << ",\n"
      << R"("samples":)";
  write_array(out, costly, [&](StackId stack) {
    write_array(out, stacks.path(stack), [&](FunctionId function) { out << index_of(function); });
  });
  out << ",\n"
      << R"("weights":)";
  write_array(out, costly, [&](StackId stack) { out << costs[stack]; });
  out << "}]}\n";
}

}  // namespace plumbline::report::exports
