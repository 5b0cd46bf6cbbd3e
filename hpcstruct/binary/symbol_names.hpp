// From the names that compilers make to those that programmers wrote.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace plumbline::hpcstruct {

// Demangles C++, Rust and Fortran, and drops what marks a part or a clone. Anything else stays as it is.
std::string source_name(std::string_view symbol);

// If `symbol` is of code that was moved away from its function, the symbol of that. Otherwise it is empty.
std::string_view hot_symbol(std::string_view symbol);

// If `symbol` is the body of an OpenMP region or task, or a helper of one, the symbol of the function that
// has the directive. That is empty where the compiler does not say.
std::optional<std::string_view> openmp_host(std::string_view symbol);

// Whether it starts as a symbol of C++ or Rust does.
inline bool is_mangled(std::string_view name) { return name.starts_with("_Z") || name.starts_with("_R"); }

// Each gives nothing for a symbol that is not of its language. Only Rust's may have a suffix.
std::optional<std::string> demangle_cpp(std::string_view symbol);
std::optional<std::string> demangle_rust(std::string_view symbol);
std::optional<std::string> demangle_fortran(std::string_view symbol);

}  // namespace plumbline::hpcstruct
