// Compilers and linkers fold functions with the same code into one. A sample there may be in any of them.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "hpcstruct/dwarf/source_reader.hpp"
#include "hpcstruct/flow/function_table.hpp"

namespace plumbline::hpcstruct {

// For use by one thread.
class FoldedFunctions {
 public:
  // `decoder` may be null.
  FoldedFunctions(const DebugInfo& info, Units& units, Decoder* decoder);

  // A symbol for each function of the source that has this code, or none if there is only one function. The
  // first is the one that `source` describes.
  std::vector<std::string_view> of(const Function& function, const FunctionSource& source);

 private:
  using Definitions = boost::unordered_flat_map<std::string_view, bool>;  // By name, whether any is external.

  bool is_function(const Symbol& symbol, std::span<const Symbol> all, const FunctionSource& source);
  bool is_defined(const Symbol& symbol, const FunctionSource& source);
  void find_forwarders(Unit& unit);

  const DebugInfo& info_;
  Units& units_;
  Decoder* decoder_;
  bool may_linker_fold_;
  std::optional<Definitions> all_definitions_;
  std::optional<std::multimap<std::string_view, const Symbol*>> tiny_functions_;  // By name.
  const Unit* unit_ = nullptr;
  std::optional<Definitions> definitions_;               // Of `unit_`.
  std::multimap<Address, std::string_view> forwarders_;  // Of `unit_`, by the address that they jump to.
};

}  // namespace plumbline::hpcstruct
