// The basic blocks of one function, and the ways between them.
#pragma once

#include <vector>

#include "hpcstruct/flow/listing.hpp"
#include "hpcstruct/flow/no_return.hpp"

namespace plumbline::hpcstruct {

struct Block {
  Range range;              // With the padding that follows, if nothing runs it.
  Address last = 0;         // Its last instruction that is no padding,
  Flow flow = Flow::kNext;  // and how that goes on.
  structure::FloatCounts floats;
  structure::SlowCounts slow;
};

struct FlowGraph {
  std::vector<Block> blocks;  // Sorted.
  // The blocks are its first nodes. After them comes one for each jump table that several jumps share,
  // which keeps the edges as few as the jumps and targets together.
  Digraph edges;
  std::vector<uint32_t> entries;
};

FlowGraph build_flow_graph(const Binary& binary, const Function& function, const NoReturn& no_return,
                           Decoder& decoder);

}  // namespace plumbline::hpcstruct
