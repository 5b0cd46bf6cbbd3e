// In ELF, folded functions and aliases look alike: both are symbols at one address. But each folded function
// has a definition of its own in DWARF. Without DWARF, we guess from the names and the linker.
#include "hpcstruct/scopes/folded.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <cstring>
#include <set>

#include "hpcstruct/binary/symbol_names.hpp"
#include "hpcstruct/dwarf/dies.hpp"
#include "hpcstruct/flow/listing.hpp"
#include "libcommon/support/aliases.hpp"

namespace plumbline::hpcstruct {
namespace {

// GNU ld cannot fold. Every other linker leaves its name in the binary.
bool is_from_folding_linker(const ElfFile& file) {
  const Section* comment = file.section(".comment");
  const auto says = [&](std::string_view words) {
    return memmem(comment->bytes.data(), comment->bytes.size(), words.data(), words.size()) != nullptr;
  };
  return file.section(".note.gnu.gold-version") ||
         (comment && !comment->bytes.empty() && (says("Linker: ") || says("mold ")));
}

std::string_view defined_symbol(Dwarf_Die function) {
  const std::string_view symbol = linkage_name(function);
  return symbol.empty() ? text_attribute(function, DW_AT_name) : symbol;
}

std::string_view without_suffix(std::string_view symbol) { return symbol.substr(0, symbol.find('.', 1)); }

void add_definitions(Unit& unit, auto& definitions) {
  for (Unit::Member member : unit.members()) {
    if (dwarf_tag(&member.die) != DW_TAG_subprogram || dwarf_hasattr(&member.die, DW_AT_declaration))
      continue;
    definitions[without_suffix(defined_symbol(member.die))] |=
        dwarf_hasattr_integrate(&member.die, DW_AT_external) != 0;
  }
}

// Equal for the symbols of one function: its clones, and the variants of a constructor.
std::string function_of(std::string_view symbol) {
  return openmp_host(symbol) ? std::string(symbol) : source_name(symbol);
}

bool are_of_one_function(std::span<const Symbol> symbols) {
  const auto differ = [](const Symbol& a, const Symbol& b) {
    return a.name != b.name && function_of(a.name) != function_of(b.name);
  };
  return std::ranges::adjacent_find(symbols, differ) == symbols.end();
}

// Equal for PMPI_Send, mpi_send_ and MPI_SEND.
std::string common_spelling(std::string_view symbol) {
  const std::string capitals = boost::to_upper_copy(std::string(symbol));
  const std::string_view name = without_alias(capitals);
  return std::string(name.substr(0, name.find_last_not_of('_') + 1));
}

// Libraries make their aliases weak, reserve their names, or spell them like the function's.
bool seems_alias(const Symbol& symbol, std::span<const Symbol> all) {
  if (symbol.is_weak_or_indirect || source_name(symbol.name).starts_with('_')) return true;
  const std::string own = common_spelling(symbol.name);
  return std::ranges::any_of(all.begin(), all.begin() + (&symbol - all.data()), [&](const Symbol& better) {
    const std::string other = common_spelling(better.name);
    const bool is_internal_name = symbol.is_local && !better.is_local && boost::contains(own, other);
    return !better.is_weak_or_indirect && (own == other || is_internal_name);
  });
}

// gcc gives a static function of C++ no symbol in DWARF.
void put_described_first(std::vector<std::string_view>& symbols, Dwarf_Die described) {
  const std::string own = function_of(defined_symbol(described));
  auto found = std::ranges::find(symbols, own, function_of);
  if (found == symbols.end()) {
    const std::string mangled = std::to_string(own.size()) + own;
    found = std::ranges::find_if(symbols,
                                 [&](std::string_view symbol) { return boost::contains(symbol, mangled); });
  }
  if (found != symbols.end()) std::rotate(symbols.begin(), found, found + 1);
}

}  // namespace

FoldedFunctions::FoldedFunctions(const DebugInfo& info, Units& units, Decoder* decoder)
    : info_(info),
      units_(units),
      decoder_(decoder),
      may_linker_fold_(is_from_folding_linker(info.binary().file)) {}

std::vector<std::string_view> FoldedFunctions::of(const Function& function, const FunctionSource& source) {
  // An assembler gives each symbol a definition, even an alias.
  if (function.symbol.empty() || (source.unit && source.unit->is_assembly())) return {};
  if (source.unit && std::exchange(unit_, source.unit) != source.unit) {
    definitions_.reset();
    find_forwarders(*source.unit);
  }
  const auto [first_forwarder, last_forwarder] = forwarders_.equal_range(function.entry);
  const std::span<const Symbol> all = info_.binary().symbols_at(function.entry);
  if (first_forwarder == last_forwarder && are_of_one_function(all)) return {};

  std::vector<std::string_view> symbols;
  std::set<std::string> seen;
  const auto add = [&](std::string_view symbol) {
    if (seen.insert(function_of(symbol)).second) symbols.push_back(symbol);
  };
  for (const Symbol& symbol : all) {
    if (is_function(symbol, all, source)) add(symbol.name);
  }
  std::for_each(first_forwarder, last_forwarder, [&](const auto& forwarder) { add(forwarder.second); });
  if (symbols.size() < 2) return {};
  if (source.entry) put_described_first(symbols, *source.entry);
  return symbols;
}

// Whether the symbol is that of a function in the source, and no alias. `all` are those at its address.
bool FoldedFunctions::is_function(const Symbol& symbol, std::span<const Symbol> all,
                                  const FunctionSource& source) {
  const bool is_transaction_clone = symbol.name.starts_with("_ZGT");
  if (!symbol.is_typed || symbol.size == 0 || is_transaction_clone) return false;
  if (openmp_host(symbol.name)) return true;
  // gcc itself puts a function at another's address only if it is local, or a member that has no address.
  const bool may_be_folded = may_linker_fold_ || symbol.is_local;
  if (is_mangled(symbol.name)) return may_be_folded || !source.entry || is_defined(symbol, source);
  if (source.entry) return is_defined(symbol, source);
  return (may_be_folded || &symbol == all.data()) && !seems_alias(symbol, all);
}

bool FoldedFunctions::is_defined(const Symbol& symbol, const FunctionSource& source) {
  // A static function from a header can have the name of a global alias.
  const auto is_in = [&](const Definitions& definitions) {
    const auto found = definitions.find(without_suffix(symbol.name));
    return found != definitions.end() && (found->second || symbol.is_local);
  };
  if (!definitions_) add_definitions(*source.unit, definitions_.emplace());
  if (is_in(*definitions_)) return true;

  // After optimisation at link time, the code and the definitions are in different units.
  Dwarf_Die entry = *source.entry;
  const std::optional<Dwarf_Die> origin = referenced_entry(entry, DW_AT_abstract_origin);
  if (!may_linker_fold_ && (!origin || origin->cu == entry.cu)) return false;
  if (!all_definitions_) {
    all_definitions_.emplace();
    for (const Dwarf_Off offset : info_.units()) {
      if (Unit* unit = units_.at_offset(offset)) add_definitions(*unit, *all_definitions_);
    }
  }
  return is_in(*all_definitions_);
}

// If a folded function must keep its own address, gcc leaves a jump there. Its definition then has no code.
void FoldedFunctions::find_forwarders(Unit& unit) {
  constexpr uint64_t kLongestJump = 9;  // With the mark of a branch target.
  forwarders_.clear();
  if (!decoder_ || unit.functions_without_code().empty()) return;
  if (!tiny_functions_) {
    tiny_functions_.emplace();
    for (const Symbol& symbol : info_.binary().symbols) {
      if (symbol.size > 0 && symbol.size <= kLongestJump) tiny_functions_->emplace(symbol.name, &symbol);
    }
  }
  for (const Dwarf_Die& definition : unit.functions_without_code()) {
    for (auto [tiny, end] = tiny_functions_->equal_range(defined_symbol(definition)); tiny != end; ++tiny) {
      const Symbol& symbol = *tiny->second;
      const Range code{symbol.address, symbol.address + symbol.size};
      for (const Instruction& jump : Listing(info_.binary().file, *decoder_, {&code, 1}, {})) {
        if (jump.flow == Flow::kJump && unit.function_at(jump.target) && !unit.function_at(symbol.address))
          forwarders_.emplace(jump.target, symbol.name);
      }
    }
  }
}

}  // namespace plumbline::hpcstruct
