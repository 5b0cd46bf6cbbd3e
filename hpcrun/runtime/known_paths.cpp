#include "hpcrun/runtime/known_paths.hpp"

#include <algorithm>

#include "hpcrun/loadmap/loadmap.hpp"
#include "hpcrun/unwind/row.hpp"

namespace plumbline::run {
namespace {

Rule rule_at(const Cursor& cursor, CheckedMemory& memory) {
  if (arch::is_signal_return(cursor.pc, memory)) return {};
  const Mapping* mapping = loadmap::find(cursor.site(), memory);
  if (!mapping || !mapping->is_permanent) return {};
  const std::optional<Row> row = find_row(mapping->tables, cursor.site());
  return row ? reduce(*row) : Rule{};
}

}  // namespace

bool KnownPaths::is_worth_remembering(const Key& key) {
  constexpr uint32_t kFirstWait = 16, kMostDoublings = 8;
  Set& set = sets_[set_of(key)];
  return ++set.misses >= kFirstWait << std::min(set.attempts, kMostDoublings);
}

void KnownPaths::remember(const Key& key, const Cursor& caller, Range stack, const NodeRef& node) {
  Set& set = sets_[set_of(key)];
  set.misses = 0;
  Path& path = set.paths[set.attempts++ % kPathsInSet];
  path.key = {};
  path.node = node;
  if (path.read(caller, stack)) path.key = key;
}

bool KnownPaths::Path::read(Cursor cursor, Range stack) {
  const Range in_use{cursor.sp, stack.end};
  if (!stack.contains(cursor.sp)) return false;
  first_fp = cursor.fp;
  needs_fp = false;
  size = 0;
  const auto take = [&](uintptr_t address, uintptr_t& value) {
    if (size == kMostWords || !in_use.contains(address, sizeof value) || address % sizeof value != 0)
      return false;
    const auto* place = reinterpret_cast<const uintptr_t*>(address);
    words[size++] = {place, value = *place};
    return true;
  };

  // Most functions use the frame pointer's register for other things, so it counts only where a rule needs
  // it.
  uintptr_t fp_place = 0;
  for (CheckedMemory memory;;) {
    const Rule rule = rule_at(cursor, memory);
    if (rule.kind > Rule::Kind::kRealigned) return rule.kind == Rule::Kind::kRoot;
    const bool uses_fp = rule.kind != Rule::Kind::kFromSp;
    needs_fp |= uses_fp && fp_place == 0;
    if (uses_fp && fp_place != 0 && !take(fp_place, cursor.fp)) return false;

    uintptr_t cfa = (uses_fp ? cursor.fp : cursor.sp) + rule.cfa_offset;
    if (rule.kind == Rule::Kind::kRealigned) {
      if (!take(cfa, cfa)) return false;
      fp_place = cursor.fp;
    }
    if (rule.fp_offset != 0) fp_place = cfa + rule.fp_offset;
    if (rule.return_offset == 0 || !take(cfa + rule.return_offset, cursor.pc)) return false;
    cursor.pc = arch::without_signature(cursor.pc);
    cursor.sp = cfa;
  }
}

}  // namespace plumbline::run
