// clang does not always say which function an OpenMP body is from. The code tells: that function hands the
// body's address to the runtime.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

#include "hpcstruct/flow/function_table.hpp"
#include "hpcstruct/flow/listing.hpp"

namespace plumbline::hpcstruct {

// For use by one thread.
class BodyUsers {
 public:
  // `decoder` may be null.
  BodyUsers(const Binary& binary, const FunctionTable& table, Decoder* decoder)
      : binary_(binary), table_(table), decoder_(decoder) {}

  // The function that calls `body` or takes its address, or null. `body` is in the table.
  // The user comes from the same object file, so the search goes outwards from the body.
  const Function* user_of(const Function& body) {
    constexpr ptrdiff_t kFarthest = 500;
    const std::span<const Function> all = table_.functions();
    const ptrdiff_t own = &body - all.data();
    for (ptrdiff_t distance = 1; distance <= kFarthest && decoder_; ++distance) {
      for (const ptrdiff_t other : {own - distance, own + distance}) {
        if (other < 0 || other >= std::ssize(all)) continue;
        if (std::ranges::binary_search(addresses_in(all[other]), body.entry)) return &all[other];
      }
    }
    return nullptr;
  }

 private:
  // The code that a function calls or takes the address of, sorted. Arm makes an address in two steps.
  const std::vector<Address>& addresses_in(const Function& function) {
    const auto [found, is_new] = addresses_.try_emplace(function.entry);
    std::vector<Address>& addresses = found->second;
    if (!is_new) return addresses;

    const Listing listing(binary_.file, *decoder_, function.ranges(), {&function.entry, 1});
    std::array<Address, 64> registers{};
    for (uint32_t index = 0; index < listing.size(); ++index) {
      if (listing[index].flow == Flow::kCall || listing[index].flow == Flow::kJump)
        addresses.push_back(listing[index].target);
      const Effect effect = listing.describe(index);
      if (!effect.result || effect.result->load_size != 0 || effect.result->index != kNoRegister) continue;
      const Register base = effect.result->base;
      const Address value = (base != kNoRegister ? registers[base] : 0) + effect.result->constant;
      if (std::has_single_bit(effect.written)) registers[std::countr_zero(effect.written)] = value;
      if (binary_.file.code().find(value)) addresses.push_back(value);
    }
    std::ranges::sort(addresses);
    return addresses;
  }

  const Binary& binary_;
  const FunctionTable& table_;
  Decoder* decoder_;
  boost::unordered_flat_map<Address, std::vector<Address>> addresses_;  // By a function's entry.
};

}  // namespace plumbline::hpcstruct
