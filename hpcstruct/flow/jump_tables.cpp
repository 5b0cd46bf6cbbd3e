#include "hpcstruct/flow/jump_tables.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "hpcstruct/flow/tracer.hpp"

namespace plumbline::hpcstruct {
namespace {

// An inner switch can be traced only once the outer one is known, so each round can find more.
constexpr int kRounds = 6;
constexpr uint64_t kMostDoubtedEntries = 256;  // As in a switch over every value of a byte.

struct FoundTable {
  Table table;
  uint64_t entries = 0;  // UINT64_MAX if a jump has no range check.
  bool is_read = false;
  JumpTable edges;
};

// A table ends after `entries`, at the next table, or where it stops pointing at instructions.
std::vector<uint32_t> read_targets(const ElfFile& file, const Listing& listing, Address function_entry,
                                   const Table& table, uint64_t entries, Address next_table) {
  // Without a range check, almost any small value looks like an entry.
  if (table.entry_size < 4 && entries == UINT64_MAX) return {};

  Cursor cursor(file.bytes_at(table.address));
  const uint64_t room = std::min(cursor.remaining(), next_table - table.address) / table.entry_size;
  std::vector<uint32_t> targets;
  for (uint64_t left = std::min(entries, room); left > 0; --left) {
    const uint64_t entry =
        table.is_signed ? cursor.signed_fixed(table.entry_size) : cursor.fixed(table.entry_size);
    const Address target = table.origin + (entry << (table.shift & 63));
    if (listing.ends_part(target)) continue;  // The empty block of a case that cannot happen.
    const uint32_t index = listing.index_of(target);
    if (index == kNone || listing[index].address != target || target == function_entry) break;
    targets.push_back(index);
  }
  std::ranges::sort(targets);
  targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
  return targets;
}

}  // namespace

ComputedJumps resolve_computed_jumps(const ElfFile& file, const Listing& listing, Address entry) {
  ComputedJumps result;
  for (uint32_t index = 0; index < listing.size(); ++index) {
    if (listing[index].is_computed_jump()) result.unresolved.push_back(index);
  }
  if (result.unresolved.empty()) return result;

  Tracer tracer(file, listing);
  std::map<Address, FoundTable> tables;
  const auto find_table = [&](uint32_t jump) {
    const std::optional<Table> table = tracer.table_of(jump);
    if (!table) return false;
    FoundTable& found = tables.try_emplace(table->address, FoundTable{*table}).first->second;
    found.entries = std::max(found.entries, tracer.checked_entries(jump).value_or(UINT64_MAX));
    found.edges.jumps.push_back(jump);
    return true;
  };
  for (int round = 0; round < kRounds && std::erase_if(result.unresolved, find_table) > 0; ++round) {
    for (auto next = tables.begin(); next != tables.end();) {
      FoundTable& found = next++->second;
      if (std::exchange(found.is_read, true)) continue;
      const auto read = [&](uint64_t entries) {
        return read_targets(file, listing, entry, found.table, entries,
                            next == tables.end() ? UINT64_MAX : next->first);
      };
      found.edges.targets = read(found.entries);
      if (found.entries < kMostDoubtedEntries) {
        std::ranges::set_difference(read(kMostDoubtedEntries), found.edges.targets,
                                    std::back_inserter(found.edges.doubted_targets));
      }
      for (const uint32_t target : found.edges.targets) tracer.add_edge(found.edges.jumps.front(), target);
    }
  }

  for (auto& [address, found] : tables) {
    if (found.edges.targets.empty()) {
      result.unresolved.insert(result.unresolved.end(), found.edges.jumps.begin(), found.edges.jumps.end());
    } else {
      result.tables.push_back(std::move(found.edges));
    }
  }
  std::ranges::sort(result.unresolved);
  return result;
}

}  // namespace plumbline::hpcstruct
