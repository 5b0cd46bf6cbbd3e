#include "hpcstruct/flow/tracer.hpp"

#include <utility>

namespace plumbline::hpcstruct {

constexpr int kLongestFormula = 8;  // In instructions.
constexpr size_t kDefinitionsToTry = 3;
constexpr int kFarthestRangeCheck = 24;  // In instructions before the jump.
constexpr uint64_t kStepsPerInstruction = 256;
constexpr Address kLowestAbsoluteAddress = 0x10000;  // Linux maps nothing below it.

Tracer::Tracer(const ElfFile& file, const Listing& listing)
    : file_(file),
      listing_(listing),
      first_edge_(listing.size(), kNone),
      written_(listing.size()),
      visited_(listing.size()),
      steps_left_(kStepsPerInstruction * listing.size()) {
  for (uint32_t index = 0; index < listing.size(); ++index) {
    const uint32_t target = listing[index].is_direct_jump() ? listing.index_of(listing[index].target) : kNone;
    if (target != kNone) add_edge(index, target);
  }
  for (uint32_t index = 0; index < listing.size(); ++index) {
    const bool is_reached = first_edge_[index] != kNone;
    const bool is_dead_padding = listing[index].flow == Flow::kPadding && index > 0 && !is_reached;
    if (listing[index].goes_on() && listing.has_next(index) && !is_dead_padding) add_edge(index, index + 1);
  }
}

void Tracer::add_edge(uint32_t from, uint32_t to) {
  edges_.push_back({from, first_edge_[to]});
  first_edge_[to] = edges_.size() - 1;
}

std::optional<Table> Tracer::table_of(uint32_t jump) {
  const std::optional<Formula> target = listing_.describe(jump).result;
  const std::optional<Value> value =
      target ? evaluate(*target, jump, Goal::kAddressOrEntry, 0) : std::nullopt;
  if (!value || !value->table) return std::nullopt;
  Table table = *value->table;
  table.origin = value->address;
  return table;
}

// Compilers keep a table's address the same on every way to the jump, so any definition that makes sense
// will do. The others lie on ways that are never taken, such as those past a call that does not return.
std::optional<Tracer::Value> Tracer::evaluate(Register name, uint32_t before, Goal goal, int depth) {
  if (name == kNoRegister || depth >= kLongestFormula) return std::nullopt;
  for (const uint32_t definition : definitions(name, before)) {
    const std::optional<Formula> formula = listing_.describe(definition).result;
    if (!formula) continue;
    if (const std::optional<Value> value = evaluate(*formula, definition, goal, depth + 1)) return value;
  }
  return std::nullopt;
}

std::optional<Tracer::Value> Tracer::evaluate(const Formula& formula, uint32_t at, Goal goal, int depth) {
  if (formula.load_size == 0) return evaluate_sum(formula, at, goal, depth);
  if (goal == Goal::kAddress || formula.load_size > sizeof(Address)) return std::nullopt;

  const std::optional<Value> source = evaluate_sum(formula, at, Goal::kAddress, depth);
  if (!source) return std::nullopt;
  const std::optional<Value> addend = evaluate(formula.addend, at, Goal::kAddress, depth);
  return Value{addend ? addend->address : 0, Table{source->address, formula.load_size, formula.is_signed}};
}

std::optional<Tracer::Value> Tracer::evaluate_sum(const Formula& formula, uint32_t at, Goal goal, int depth) {
  const bool is_absolute = file_.header().e_type == ET_EXEC && formula.constant >= kLowestAbsoluteAddress &&
                           !file_.bytes_at(formula.constant).empty();
  if (formula.is_relative || is_absolute) return Value{formula.constant};

  std::optional<Value> base = evaluate(formula.base, at, goal, depth);
  // What is added to a table's address is the index, and its value is of no interest.
  const bool is_index = goal == Goal::kAddress && (base || formula.shift != 0);
  std::optional<Value> index = is_index ? std::nullopt : evaluate(formula.index, at, goal, depth);
  if (!base && !index) return std::nullopt;

  Value sum{formula.constant};
  if (index && index->table) index->table->shift += formula.shift;
  for (const std::optional<Value>& term : {base, index}) {
    if (!term) continue;
    sum.address += term->address;
    if (term->table) sum.table = term->table;
  }
  if (sum.table) sum.table->is_signed |= formula.is_signed;
  return sum;
}

// The nearest instructions that write the register on a way to `before`.
std::vector<uint32_t> Tracer::definitions(Register name, uint32_t before) {
  std::vector<uint32_t> found;
  std::vector<uint32_t> queue = {before};
  ++searches_;
  for (size_t next = 0; next < queue.size() && found.size() < kDefinitionsToTry; ++next) {
    for (uint32_t edge = first_edge_[queue[next]]; edge != kNone && steps_left_ > 0;
         edge = edges_[edge].next) {
      --steps_left_;
      const uint32_t from = edges_[edge].from;
      if (std::exchange(visited_[from], searches_) == searches_) continue;
      if (!written_[from]) written_[from] = listing_.describe(from).written;
      (*written_[from] >> name & 1 ? found : queue).push_back(from);
    }
  }
  return found;
}

uint32_t Tracer::only_predecessor(uint32_t index) const {
  const uint32_t edge = first_edge_[index];
  return edge != kNone && edges_[edge].next == kNone ? edges_[edge].from : kNone;
}

std::optional<uint64_t> Tracer::checked_entries(uint32_t jump) const {
  std::optional<bool> includes_limit;
  uint32_t index = only_predecessor(jump);
  for (int steps = 0; index != kNone && steps < kFarthestRangeCheck;
       ++steps, index = only_predecessor(index)) {
    const Effect effect = listing_.describe(index);
    if (includes_limit && effect.compared) return *effect.compared + *includes_limit;
    if (listing_[index].is_call()) break;
    if (listing_[index].flow != Flow::kBranch) continue;
    if (includes_limit || !effect.includes_limit) break;
    includes_limit = effect.includes_limit;
  }
  return std::nullopt;
}

}  // namespace plumbline::hpcstruct
