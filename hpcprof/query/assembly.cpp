#include "hpcprof/query/assembly.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>

#include "hpcstruct/machine_code.hpp"

namespace plumbline::report {
namespace {

void visit_costs(const Run& run, const Metric& metric, double factor, const CodeCostVisitor& visit) {
  const Contexts& contexts = run.contexts();
  const CallTree& tree = run.tree();
  const CostFilter& filter = run.values().filter();
  const database::Rows<database::CodeCostRecord> rows(run.facts());
  if (rows.is_empty()) return;
  for (const ProfileId profile : run.job().selected) {
    const auto shares =
        run.selection().is_by_time() ? std::optional(filter.time_shares(profile, metric)) : std::nullopt;
    for (const database::CodeCostRecord& record : rows.sequence(profile)) {
      if (record.metric != metric.index) continue;
      const std::optional<ContextIndex> context = contexts.find(record.context);
      run.facts().require(context.has_value(), record.kTable);
      if (!filter.keeps(*context)) continue;
      // The instructions of a hidden function are left out, unless it is inlined into one that is shown.
      ContextIndex function = *context;
      while (!tree.shows(function) && contexts[function].relation != database::v4::Relation::kCall)
        function = contexts[function].parent;
      if (!tree.shows(function)) continue;
      visit(record.code, profile, *context,
            factor * run.facts().metrics[metric.index].value(record.amount) *
                (shares ? (*shares)(*context) : 1));
    }
  }
}

}  // namespace

void for_each_code_cost(const Run& run, const Metric& metric, const CodeCostVisitor& visit) {
  for (const auto [input, factor] : Formula(metric).as_sum()) visit_costs(run, *input, factor, visit);
}

Assembly::Assembly(const Run& run, const Metric& metric)
    : records_(run.facts().read_optional<database::CodeRecord>()),
      code_(run.facts().read_texts(database::TextRecord::kCode)),
      names_(run.facts().read_texts(database::TextRecord::kCodeNames)) {
  for (const database::CodeRecord& record : records_) {
    run.facts().require(
        uint64_t{record.code} + record.size <= code_.size() &&
            std::max({record.function, record.module, record.file, record.loop_file}) < names_.size(),
        record.kTable);
  }
  boost::unordered_flat_map<uint32_t, double> sums;
  for_each_code_cost(run, metric,
                     [&](uint32_t code, ProfileId, ContextIndex, double cost) { sums[code] += cost; });
  costs_.assign(sums.begin(), sums.end());
  std::ranges::sort(costs_);
}

double Assembly::cost_between(uint32_t first, uint32_t end) const {
  double sum = 0;
  for (auto cost = std::ranges::lower_bound(costs_, std::pair(first, -HUGE_VAL));
       cost != costs_.end() && cost->first < end; ++cost)
    sum += cost->second;
  return sum;
}

std::vector<Assembly::Listing> Assembly::group(bool by_function) const {
  using enum Listing::Extent;
  std::map<std::pair<uint32_t, uint32_t>, Listing> groups;
  for (uint32_t i = 0; i < records_.size(); ++i) {
    const database::CodeRecord& record = records_[i];
    const uint32_t loop = by_function ? 0 : record.loop;
    Listing& listing = groups[{record.function, loop}];
    listing.extent = by_function ? kFunction : loop != 0 ? kLoop : kOutsideLoops;
    listing.function = name_at(record.function);
    listing.module = name_at(record.module);
    if (loop == record.loop) listing.place = {name_at(record.loop_file), record.loop_line};
    listing.cost += cost_between(record.code, record.code + record.size);
    listing.records.push_back(i);
  }
  std::vector<Listing> listings;
  for (auto& [key, listing] : groups) {
    if (listing.cost > 0) listings.push_back(std::move(listing));
  }
  std::ranges::stable_sort(listings, std::greater(), &Listing::cost);
  return listings;
}

std::vector<Assembly::Instruction> Assembly::instructions(const Listing& listing) const {
  std::vector<Instruction> result;
  // Records that follow each other are decoded as one, since a line table may cut an instruction in two.
  for (auto first = listing.records.begin(), last = first; first != listing.records.end(); first = ++last) {
    const auto end_of = [&](uint32_t record) { return records_[record].address + records_[record].size; };
    while (last + 1 != listing.records.end() && last[1] == *last + 1 &&
           records_[last[1]].address == end_of(*last))
      ++last;
    const database::CodeRecord& start = records_[*first];
    const std::string_view bytes = std::string_view(code_).substr(start.code, end_of(*last) - start.address);
    for (auto& [address, size, text] : hpcstruct::disassemble(start.machine, start.address, bytes)) {
      while (address >= end_of(*first)) ++first;
      const uint32_t code = start.code + (address - start.address);
      result.push_back({address,
                        size,
                        std::move(text),
                        {name_at(records_[*first].file), records_[*first].line},
                        cost_between(code, code + size),
                        code});
    }
  }
  return result;
}

}  // namespace plumbline::report
