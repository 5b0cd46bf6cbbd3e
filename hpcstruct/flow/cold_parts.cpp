#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

#include "hpcstruct/binary/symbol_names.hpp"
#include "hpcstruct/flow/listing.hpp"
#include "hpcstruct/flow/pieces.hpp"

namespace plumbline::hpcstruct {
namespace {

// Compilers write the unwind entry of a cold part right after that of its function. That tells apart
// static functions of one name, and reveals the cold parts of a stripped binary.
class ColdParts {
 public:
  ColdParts(const Binary& binary, Decoder* decoder, std::span<const Piece> pieces)
      : binary_(binary), decoder_(decoder) {
    for (const Piece& piece : pieces) {
      if (const std::string_view hot = hot_symbol(piece.symbol); !hot.empty()) entries_[hot];
    }
    if (entries_.empty()) return;
    for (const Symbol& symbol : binary.symbols) {
      if (const auto found = entries_.find(symbol.name); found != entries_.end())
        found->second.push_back(symbol.address);
    }
  }

  // The entry of the function that `piece` is a cold part of, or 0.
  Address function_of(const Piece& piece) const {
    if (piece.import) return 0;
    if (piece.symbol.empty()) return function_of_stripped(piece.range);
    const auto found = entries_.find(hot_symbol(piece.symbol));
    if (found == entries_.end() || found->second.empty()) return 0;
    const std::vector<Address>& candidates = found->second;
    if (candidates.front() == candidates.back()) return candidates.front();
    const UnwindEntry* entry = unwind_entry_at(piece.range.begin);
    return entry && std::ranges::binary_search(candidates, entry->previous) ? entry->previous : 0;
  }

 private:
  // Linkers put cold code first. A part that starts without a stack frame counts only if it jumps back.
  Address function_of_stripped(Range range) const {
    const UnwindEntry* entry = unwind_entry_at(range.begin);
    const UnwindEntry* hot =
        entry && entry->previous > range.begin ? unwind_entry_at(entry->previous) : nullptr;
    if (!hot || binary_.file.code().find(hot->range.begin) != binary_.file.code().find(range.begin)) return 0;
    const auto jumps_back = [&](const Instruction& jump) {
      return jump.is_direct_jump() && hot->range.contains(jump.target) && jump.target != hot->range.begin;
    };
    const bool is_cold =
        entry->starts_in_frame ||
        (decoder_ && std::ranges::any_of(Listing(binary_.file, *decoder_, {&range, 1}, {}), jumps_back));
    return is_cold ? hot->range.begin : 0;
  }

  const UnwindEntry* unwind_entry_at(Address address) const {
    const std::span<const UnwindEntry> entries = binary_.unwind_entries_in({address, address + 1});
    return entries.empty() ? nullptr : &entries.front();
  }

  const Binary& binary_;
  Decoder* decoder_;
  boost::unordered_flat_map<std::string_view, std::vector<Address>> entries_;  // By the name of the function.
};

}  // namespace

std::vector<uint32_t> join_cold_parts(const Binary& binary, Decoder* decoder, std::span<const Piece> pieces,
                                      const RangeMap& map) {
  const ColdParts cold_parts(binary, decoder, pieces);
  std::vector<uint32_t> hot(pieces.size());
  std::iota(hot.begin(), hot.end(), 0);
  for (uint32_t index = 0; index < pieces.size(); ++index) {
    const Address entry = cold_parts.function_of(pieces[index]);
    const Claim* run = entry != 0 ? map.find(entry) : nullptr;
    if (run && cold_parts.function_of(pieces[run->owner]) == 0) hot[index] = run->owner;
  }
  return hot;
}

}  // namespace plumbline::hpcstruct
