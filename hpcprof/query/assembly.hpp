// The instructions of the costliest code, from the copy of it in the database.
#pragma once

#include "hpcprof/query/run.hpp"

namespace plumbline::report {

// Visits the selected costs that were sampled at each place in that copy.
using CodeCostVisitor = std::function<void(uint32_t code, ProfileId, ContextIndex, double cost)>;
void for_each_code_cost(const Run& run, const Metric& metric, const CodeCostVisitor& visit);

class Assembly {
 public:
  struct Instruction {
    uint64_t address = 0;  // Within the binary, as objdump shows it.
    uint32_t size = 0;
    std::string text;
    Place place;
    double cost = 0;
    uint32_t code = 0;  // Where it starts in the database's copy.
  };

  // One machine loop without the loops inside it; or a function, whole or without its loops.
  struct Listing {
    enum class Extent { kLoop, kOutsideLoops, kFunction };

    Extent extent = Extent::kLoop;
    std::string_view function;
    std::string_view module;
    Place place;  // Of the loop or the function.
    double cost = 0;
    std::vector<uint32_t> records;
  };

  // Only a sampled metric has costs here.
  Assembly(const Run& run, const Metric& metric);
  Assembly(const Assembly&) = delete;

  bool has_code() const { return !records_.empty(); }
  // These have a cost, and the greatest comes first.
  std::vector<Listing> loops() const { return group(false); }
  std::vector<Listing> functions() const { return group(true); }

  std::vector<Instruction> instructions(const Listing& listing) const;

 private:
  std::vector<Listing> group(bool by_function) const;
  double cost_between(uint32_t first, uint32_t end) const;
  std::string_view name_at(uint32_t place) const { return names_.c_str() + place; }

  std::vector<database::CodeRecord> records_;
  std::string code_;
  std::string names_;
  std::vector<std::pair<uint32_t, double>> costs_;  // Sorted by place in `code_`.
};

}  // namespace plumbline::report
