#include <boost/json/serialize.hpp>
#include <sstream>

#include "hpcprof/database/write/cells.hpp"
#include "hpcprof/database/write/meta_writer.hpp"
#include "libcommon/support/open_file.hpp"

namespace plumbline::database {

void write_taxonomy(const std::filesystem::path& database, std::span<const MetricFacts> metrics) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kVariants{
      {{"Sum", "sum"}, {"Min", "min"}, {"Max", "max"}}};
  std::ostringstream inputs;
  std::ostringstream roots;
  for (size_t metric = 0; metric < metrics.size(); ++metric) {
    // A JSON string is a YAML one.
    const std::string name = boost::json::serialize(boost::json::string_view(metrics[metric].name));
    roots << "\n  - name: " << name << "\n    description: " << name << "\n    variants:";
    for (const auto& [variant, combine] : kVariants) {
      const std::string anchor = "m" + std::to_string(metric) + "-" + std::string(combine) + "-";
      for (const Propagation propagation : {kExecution, kLexicalAware, kFunction}) {
        const std::string_view word = kPropagationNames[propagation];
        inputs << "\n  - &" << anchor << word << "\n    metric: " << name << "\n    scope: " << word
               << "\n    formula: $$\n    combine: " << combine;
      }
      roots << "\n      " << variant << ":\n        render: [number"
            << (combine == "sum" ? ", percent]" : "]")
            << "\n        formula:\n          inclusive:\n            standard: *" << anchor << "execution"
            << "\n          exclusive:\n            custom: *" << anchor << "lex_aware"
            << "\n            standard: *" << anchor << "function";
    }
  }
  std::filesystem::create_directory(database / "metrics");
  write_file(database / "metrics/default.yaml",
             "version: 0\ninputs:" + inputs.str() + "\nroots:" + roots.str() + "\n");
}

}  // namespace plumbline::database
