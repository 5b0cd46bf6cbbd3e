#include <algorithm>

#include "hpcprof/analyze/output/writers.hpp"
#include "hpcprof/database/write/row_writer.hpp"
#include "hpcprof/roles/rules.hpp"

namespace plumbline::analyze {

void write_roles(const std::filesystem::path& database, const Results& results) {
  const auto& [measured, unified, clocks, processes, profiles] = results;
  const database::Symbols& symbols = unified.program.symbols;
  std::vector<database::RoleRecord> functions, modules, files, metrics;
  for (const auto& [path, told] : symbols.modules)
    modules.push_back({index_of(told != ModuleRole::kUntold ? told : roles::of_module(path))});

  const bool has_ranks = std::ranges::any_of(processes.records, &database::ProcessRecord::is_rank);
  for (const auto& [name, told, module, file, line, address] : symbols.functions) {
    const ModuleRole in{module == kNo<database::ModuleId> ? uint8_t{} : modules[index_of(module)].role};
    const roles::FunctionClues clues{name, in, file != kNo<database::FileId>, has_ranks};
    functions.push_back({index_of(told != ContextRole::kUntold ? told : roles::of_function(clues))});
  }
  for (const auto& file : symbols.files) files.push_back({index_of(roles::of_file(file.path))});
  for (size_t i = 0; i < measured.metrics.size(); ++i) {
    const MetricRole told = measured.metric_roles[i];
    metrics.push_back(
        {index_of(told != MetricRole::kUntold ? told : roles::of_metric(measured.metrics[i].name))});
  }
  database::write_table(database, functions, modules, files, metrics);
}

}  // namespace plumbline::analyze
