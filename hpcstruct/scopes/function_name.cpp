#include "hpcstruct/scopes/function_name.hpp"

#include "hpcstruct/binary/symbol_names.hpp"

namespace plumbline::hpcstruct {
namespace {

std::string name_by_address(const Binary& binary, Address address) {
  return structure::address_name(binary.file.path().native(), address);
}

std::string stub_name(const Binary& binary, const Import& import) {
  const Symbol* indirect = import.name.empty() ? binary.symbol_at(import.definition) : nullptr;
  const std::string_view target = indirect != nullptr ? indirect->name : import.name;
  return (target.empty() ? name_by_address(binary, import.definition) : source_name(target)) + "@plt";
}

// The symbol knows the public alias and the parameters of a static function. DWARF knows the module or
// program of any Fortran procedure, and its name without the underscore.
std::string best_name(std::string_view symbol, const std::optional<Declaration>& declaration,
                      const TextPool& texts) {
  std::string name = source_name(symbol);
  const bool is_declared = declaration && declaration->name != TextId::kEmpty;
  if (is_declared && (declaration->is_fortran || name.empty() || is_mangled(name)))
    name = texts[declaration->name];
  return name;
}

}  // namespace

std::string function_name(const Binary& binary, const Function& function, std::string_view symbol,
                          const FunctionSource& source, const TextPool& texts) {
  if (function.import != nullptr) return stub_name(binary, *function.import);
  // Go mangles nothing, and its names have dots.
  if (binary.is_go && !symbol.empty()) return std::string(symbol);

  const std::optional<Declaration>& declaration = source.declaration;
  const std::optional<std::string_view> host =
      openmp_host(symbol.empty() && declaration ? texts[declaration->name] : symbol);
  std::string name =
      host ? best_name(*host, source.openmp_host, texts) : best_name(symbol, declaration, texts);
  if (name.empty()) return name_by_address(binary, function.entry) + (host ? " [omp region]" : "");
  if (!host) return name;

  const uint32_t line = declaration ? declaration->source.line : 0;
  const std::string place =
      line != 0 ? "line " + std::to_string(line) : name_by_address(binary, function.entry);
  return name + " [omp region at " + place + "]";
}

}  // namespace plumbline::hpcstruct
