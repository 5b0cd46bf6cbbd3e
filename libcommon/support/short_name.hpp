#pragma once

#include <string>
#include <string_view>

namespace plumbline {

// A demangled C++ or Rust name as one line of a report wants it: without return type, parameters, ABI tags
// and inline namespaces, and with long template arguments as "<...>". What follows the parameters in brackets
// stays, and so does any other name.
//
//   void ns::Grid<double>::fill<std::vector<int, std::allocator<int> > >(int) const
//   ns::Grid<double>::fill<...>
std::string short_name(std::string_view name);

}  // namespace plumbline
