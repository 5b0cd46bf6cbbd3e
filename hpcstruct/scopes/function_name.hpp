#pragma once

#include <string>

#include "hpcstruct/dwarf/source_reader.hpp"
#include "hpcstruct/flow/function_table.hpp"

namespace plumbline::hpcstruct {

// The name that reports show for the function as `symbol`, which may be empty. The name never is.
std::string function_name(const Binary& binary, const Function& function, std::string_view symbol,
                          const FunctionSource& source, const TextPool& texts);

}  // namespace plumbline::hpcstruct
