// The ways in which compilers mangle names.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace plumbline::hpcstruct {

// Whether it starts as a symbol of C++ or Rust does.
inline bool is_mangled(std::string_view name) { return name.starts_with("_Z") || name.starts_with("_R"); }

// Each gives nothing for a symbol that is not of its language. Only Rust's may have a suffix.
std::optional<std::string> demangle_cpp(std::string_view symbol);
std::optional<std::string> demangle_rust(std::string_view symbol);
std::optional<std::string> demangle_fortran(std::string_view symbol);

}  // namespace plumbline::hpcstruct
