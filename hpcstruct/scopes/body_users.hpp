// clang does not always say which function an OpenMP body is from. The code tells: that function hands the
// body's address to the runtime.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "hpcstruct/flow/function_table.hpp"

namespace plumbline::hpcstruct {

// For use by one thread.
class BodyUsers {
 public:
  // `decoder` may be null.
  BodyUsers(const Binary& binary, const FunctionTable& table, Decoder* decoder)
      : binary_(binary), table_(table), decoder_(decoder) {}

  // The function that calls `body` or takes its address, or null. `body` is in the table.
  const Function* user_of(const Function& body);

 private:
  const std::vector<Address>& addresses_in(const Function& function);

  const Binary& binary_;
  const FunctionTable& table_;
  Decoder* decoder_;
  boost::unordered_flat_map<Address, std::vector<Address>> addresses_;  // By a function's entry.
};

}  // namespace plumbline::hpcstruct
