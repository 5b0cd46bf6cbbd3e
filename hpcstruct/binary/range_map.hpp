// Who owns each address. Symbols, compilation units and inlined calls all claim ranges that may overlap.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "libcommon/structure/structure.hpp"

namespace plumbline::hpcstruct {

using structure::Address;

struct Range {
  Address begin = 0;
  Address end = 0;

  uint64_t size() const { return end - begin; }
  bool contains(Address address) const { return begin <= address && address < end; }
  bool operator==(const Range&) const = default;
};

struct Claim {
  Range range;
  uint32_t owner = 0;
};

class RangeMap {
 public:
  RangeMap() = default;
  // Where claims overlap, the highest owner wins. Empty and reversed ranges claim nothing.
  explicit RangeMap(std::vector<Claim> claims);

  // Sorted and disjoint.
  std::span<const Claim> runs() const { return runs_; }
  // Those that end after `address`.
  std::span<const Claim> runs_from(Address address) const;
  const Claim* find(Address address) const;

 private:
  void append(Range range, uint32_t owner);

  std::vector<Claim> runs_;
};

}  // namespace plumbline::hpcstruct
