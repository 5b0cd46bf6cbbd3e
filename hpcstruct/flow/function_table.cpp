#include "hpcstruct/flow/function_table.hpp"

#include <algorithm>

#include "hpcstruct/flow/pieces.hpp"

namespace plumbline::hpcstruct {
namespace {

constexpr Address kFunctionAlignment = 16;

// Later pieces win over earlier ones.
RangeMap map_pieces(std::span<const Piece> pieces) {
  std::vector<Claim> claims;
  claims.reserve(pieces.size());
  for (const Piece& piece : pieces) claims.push_back({piece.range, static_cast<uint32_t>(claims.size())});
  return RangeMap(std::move(claims));
}

std::vector<Piece> stated_pieces(const Binary& binary) {
  std::vector<Piece> pieces;
  for (const UnwindEntry& entry : binary.unwind_entries) {
    const Symbol* symbol = binary.symbol_at(entry.range.begin);
    if (symbol && symbol->size >= entry.range.size()) continue;
    pieces.push_back({entry.range, symbol && symbol->size == 0 ? symbol->name : std::string_view()});
  }
  const Symbol* previous = nullptr;
  for (const Symbol& symbol : binary.symbols) {
    if (previous && previous->address == symbol.address) continue;
    previous = &symbol;
    if (symbol.size > 0) pieces.push_back({{symbol.address, symbol.address + symbol.size}, symbol.name});
  }
  return pieces;
}

void add_stubs(const Binary& binary, Decoder& decoder, std::vector<Piece>& pieces) {
  for (const std::string_view name : {".plt", ".plt.sec", ".plt.got", ".iplt"}) {
    const Section* section = binary.file.section(name);
    if (!section || section->bytes.empty() || !(section->header.sh_flags & SHF_EXECINSTR)) continue;
    for (const Piece& stub : find_stubs(binary, decoder, section->range())) pieces.push_back(stub);
  }
}

// Symbols without a size divide the range, but a local label does so only where the code before it ends.
void add_guessed_pieces(const Binary& binary, Decoder& decoder, Range range, std::vector<Piece>& pieces) {
  const auto guess_until = [&](Address end) {
    if (end == range.begin) return;
    const size_t first = pieces.size();
    for (const Range& function : guess_functions(binary.file, decoder, {range.begin, end})) {
      const Symbol* symbol = binary.symbol_at(function.begin);
      pieces.push_back({function, symbol ? symbol->name : std::string_view()});
    }
    // Its first instructions may have been taken for padding.
    if (const Symbol* symbol = binary.symbol_at(range.begin); symbol && pieces.size() > first) {
      pieces[first] = {{range.begin, pieces[first].range.end}, symbol->name};
    }
    range.begin = end;
  };
  auto symbol = std::ranges::lower_bound(binary.symbols, range.begin, {}, &Symbol::address);
  for (; symbol != binary.symbols.end() && symbol->address < range.end; ++symbol) {
    if (symbol->is_typed || !symbol->is_local) guess_until(symbol->address);
  }
  guess_until(range.end);
}

void fill_gaps(const Binary& binary, Decoder& decoder, std::vector<Piece>& pieces) {
  const RangeMap known = map_pieces(pieces);
  const auto fill = [&](Range gap) {
    // Skipping alignment padding leaves most pages of a large binary unread.
    const bool is_alignment = gap.size() < kFunctionAlignment && gap.begin % kFunctionAlignment != 0 &&
                              gap.end % kFunctionAlignment == 0 && !binary.symbol_at(gap.begin);
    if (gap.begin < gap.end && !is_alignment) add_guessed_pieces(binary, decoder, gap, pieces);
  };
  for (const Claim& section : binary.file.code().runs()) {
    Address covered = section.range.begin;
    for (const Claim& run : known.runs_from(covered)) {
      if (run.range.begin >= section.range.end) break;
      fill({covered, run.range.begin});
      covered = run.range.end;
    }
    fill({covered, section.range.end});
  }
}

}  // namespace

FunctionTable::FunctionTable(const Binary& binary, Decoder* decoder) {
  std::vector<Piece> pieces = stated_pieces(binary);
  if (decoder) {
    add_stubs(binary, *decoder, pieces);
    fill_gaps(binary, *decoder, pieces);
  }
  const RangeMap piece_map = map_pieces(pieces);
  const std::vector<uint32_t> hot = join_cold_parts(binary, decoder, pieces, piece_map);

  constexpr uint32_t kUnnumbered = UINT32_MAX;
  std::vector<uint32_t> numbers(pieces.size(), kUnnumbered);
  functions_.reserve(pieces.size());
  for (const auto& [range, piece] : piece_map.runs()) {
    if (hot[piece] != piece || numbers[piece] != kUnnumbered) continue;
    numbers[piece] = functions_.size();
    functions_.push_back(
        {.entry = range.begin, .symbol = pieces[piece].symbol, .import = pieces[piece].import});
  }
  std::vector<Claim> claims;
  for (const auto& [range, piece] : piece_map.runs()) claims.push_back({range, numbers[hot[piece]]});
  map_ = RangeMap(std::move(claims));
  for (const auto& [range, function] : map_.runs()) functions_[function].parts.push_back(range);
}

}  // namespace plumbline::hpcstruct
