// The ways in which compilers mangle names.
#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "hpcstruct/binary/symbol_names.hpp"

#ifdef PLUMBLINE_HAS_LIBIBERTY
#define HAVE_DECL_BASENAME 1  // Or it declares its own, which clashes with glibc's.
#include <libiberty/demangle.h>
#endif

namespace plumbline::hpcstruct {
namespace {

constexpr std::string_view kCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

// Rust's older scheme looks like C++, but has escapes of its own and ends with a hash.
bool is_legacy_rust(std::string_view symbol) {
  constexpr size_t kHashDigits = 16;
  if (!symbol.starts_with("_ZN")) return false;
  const size_t mark = symbol.rfind("17h");
  return mark != symbol.npos &&
         symbol.find_first_not_of("0123456789abcdef", mark + 3) == mark + 3 + kHashDigits &&
         symbol[mark + 3 + kHashDigits] == 'E';
}

bool is_fortran_name(std::string_view name) {
  return !name.empty() && !name.starts_with('_') && name.find_first_of(kCapitals) == name.npos;
}

std::optional<std::string> module_procedure(std::string_view symbol, std::string_view prefix,
                                            std::string_view separator, std::string_view suffix) {
  if (!symbol.starts_with(prefix) || !symbol.ends_with(suffix)) return std::nullopt;
  const size_t at = symbol.find(separator, prefix.size());
  if (at == symbol.npos || at + separator.size() + suffix.size() >= symbol.size()) return std::nullopt;
  const std::string_view module = symbol.substr(prefix.size(), at - prefix.size());
  std::string_view procedure = symbol.substr(at + separator.size());
  procedure.remove_suffix(suffix.size());
  if (!is_fortran_name(module)) return std::nullopt;
  return std::string(module).append("::").append(procedure);
}

// flang puts a capital before each name: M for a module, S a submodule, F a host, B a block's number and P
// the procedure. The main program is a host without a name.
std::optional<std::string> flang_procedure(std::string_view symbol) {
  if (symbol == "_QQmain") return "MAIN__";  // As the other compilers call it.
  if (!symbol.starts_with("_Q")) return std::nullopt;
  std::string name;
  for (symbol.remove_prefix(2); !symbol.empty();) {
    const char kind = symbol.front();
    const std::string_view word = symbol.substr(1, symbol.find_first_of(kCapitals, 1) - 1);
    symbol.remove_prefix(1 + word.size());
    if (kind == 'B' || (kind == 'F' && word.empty())) continue;
    if (!is_fortran_name(word)) break;
    if (kind == 'P' && symbol.empty()) return name.append(word);
    if (kind != 'M' && kind != 'S' && kind != 'F') break;
    name.append(word).append("::");
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> demangle_cpp(std::string_view symbol) {
  if (!symbol.starts_with("_Z") || is_legacy_rust(symbol)) return std::nullopt;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(std::string(symbol).c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? std::optional<std::string>(name.get()) : std::nullopt;
}

std::optional<std::string> demangle_rust([[maybe_unused]] std::string_view symbol) {
#ifdef PLUMBLINE_HAS_LIBIBERTY
  if (!symbol.starts_with("_R") && !is_legacy_rust(symbol)) return std::nullopt;
  // A short symbol that is damaged can stand for a name without end.
  const auto append = [](const char* text, size_t size, void* name) {
    constexpr size_t kLongestName = 1 << 20;
    if (static_cast<std::string*>(name)->append(text, size).size() > kLongestName)
      throw std::length_error("a Rust name");
  };
  try {
    if (std::string name; rust_demangle_callback(std::string(symbol).c_str(), 0, append, &name)) return name;
  } catch (const std::length_error&) {
    // It stays mangled.
  }
#endif
  return std::nullopt;
}

std::optional<std::string> demangle_fortran(std::string_view symbol) {
  if (auto flang = flang_procedure(symbol)) return flang;
  if (auto gfortran = module_procedure(symbol, "__", "_MOD_", "")) return gfortran;
  return module_procedure(symbol, "", "_mp_", "_");  // Intel.
}

}  // namespace plumbline::hpcstruct
