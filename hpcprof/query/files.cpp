#include "hpcprof/query/files.hpp"

#include <map>

#include "hpcprof/query/metrics.hpp"

namespace plumbline::report {

std::optional<std::vector<FileCosts>> costs_by_file(const Run& run, const FileVisitor& visit) {
  constexpr std::pair<MetricRole, double FileCosts::*> kFields[] = {
      {MetricRole::kIoCalls, &FileCosts::calls},
      {MetricRole::kBytesRead, &FileCosts::bytes_read},
      {MetricRole::kBytesWritten, &FileCosts::bytes_written},
      {MetricRole::kIoTime, &FileCosts::seconds}};
  const database::Facts& facts = run.facts();
  std::vector<double FileCosts::*> field_of(facts.metrics.size());
  FileCosts rest{"<no file>"};  // Such as an open that failed.
  for (const auto& [role, field] : kFields) {
    const Metric* metric = find_metric(run, role);
    if (!metric) return std::nullopt;
    field_of[metric->index] = field;
    rest.*field = run.values().total(*metric);
  }

  const std::string paths = facts.read_texts(database::TextRecord::kFiles);
  std::map<uint64_t, std::pair<FileCosts, double>> by_file;  // With the time of its costliest call.
  run.values().for_each<database::FileRecord>([&](ProfileId profile, const database::FileRecord& record) {
    const std::optional<ContextIndex> context = run.contexts().find(record.context);
    facts.require(context && record.metric < field_of.size(), record.kTable);
    const auto field = field_of[record.metric];
    if (!field || record.file >= paths.size() || !run.values().filter().keeps(*context)) return;
    const double amount = facts.metrics[record.metric].value(record.amount);
    auto& [costs, most] = by_file[record.file];
    if (visit) visit(paths.c_str() + record.file, profile, *context, field, amount);
    costs.*field += amount;
    rest.*field -= amount;
    if (field != &FileCosts::seconds || amount <= most) return;
    most = amount;
    costs.node = run.tree().node_of(*context);
  });

  std::vector<FileCosts> files;
  for (auto& [place, entry] : by_file)
    files.emplace_back(std::move(entry.first)).path = paths.c_str() + place;
  if (rest.calls > 0 || rest.seconds > 1e-6) files.push_back(rest);
  std::ranges::stable_sort(files, std::greater(), &FileCosts::seconds);
  return files;
}

}  // namespace plumbline::report
