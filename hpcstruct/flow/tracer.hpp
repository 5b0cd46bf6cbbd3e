// Works out where a computed jump goes, by following its operands back through the function.
#pragma once

#include <optional>
#include <vector>

#include "hpcstruct/flow/listing.hpp"

namespace plumbline::hpcstruct {

// The jump goes to `origin + (entry << shift)`, for some entry of the array at `address`.
struct Table {
  Address address = 0;
  uint8_t entry_size = 0;
  bool is_signed = false;
  uint8_t shift = 0;
  Address origin = 0;
};

class Tracer {
 public:
  Tracer(const ElfFile& file, const Listing& listing);

  // Adds an edge that the instructions do not show, such as one through a jump table.
  void add_edge(uint32_t from, uint32_t to);

  std::optional<Table> table_of(uint32_t jump);
  // How many entries the range check before the jump lets through, if there is one.
  std::optional<uint64_t> checked_entries(uint32_t jump) const;

 private:
  // An address, to which an unknown index may have been added, or one computed from a table's entry.
  struct Value {
    Address address = 0;
    std::optional<Table> table;
  };
  enum class Goal { kAddress, kAddressOrEntry };

  std::optional<Value> evaluate(Register name, uint32_t before, Goal goal, int depth);
  std::optional<Value> evaluate(const Formula& formula, uint32_t at, Goal goal, int depth);
  std::optional<Value> evaluate_sum(const Formula& formula, uint32_t at, Goal goal, int depth);
  std::vector<uint32_t> definitions(Register name, uint32_t before);
  uint32_t only_predecessor(uint32_t index) const;

  struct Way {
    uint32_t from;
    uint32_t next;  // Into the same instruction.
  };

  const ElfFile& file_;
  const Listing& listing_;
  std::vector<Way> edges_;
  std::vector<uint32_t> first_edge_;              // For each instruction.
  std::vector<std::optional<uint64_t>> written_;  // For each instruction, once it has been described.
  std::vector<uint32_t> visited_;                 // For each instruction, the last search that saw it.
  uint32_t searches_ = 0;
  uint64_t steps_left_;  // For all searches together, which keeps their time linear in the function's size.
};

}  // namespace plumbline::hpcstruct
