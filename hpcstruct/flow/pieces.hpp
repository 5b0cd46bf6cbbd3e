// The pieces of code from which the table of functions is made.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "hpcstruct/binary/binary.hpp"
#include "hpcstruct/flow/decoder.hpp"

namespace plumbline::hpcstruct {

// Code that a symbol, an unwind entry or a guess marks off: a function, or a cold part of one.
struct Piece {
  Range range;
  std::string_view symbol;
  const Import* import = nullptr;
};

// Compilers move a function's unlikely paths away from it. This brings them back.
// For each piece, the piece that has its function's entry. `map` leads to the pieces; `decoder` may be null.
std::vector<uint32_t> join_cold_parts(const Binary& binary, Decoder* decoder, std::span<const Piece> pieces,
                                      const RangeMap& map);

// The functions in `range`, which no symbol or unwind entry covers, without the padding between them.
std::vector<Range> guess_functions(const ElfFile& file, Decoder& decoder, Range range);

// The stubs of a procedure linkage table. They cover it. The one that calls the loader has no `import`.
std::vector<Piece> find_stubs(const Binary& binary, Decoder& decoder, Range table);

}  // namespace plumbline::hpcstruct
