// How a Walker goes on where CFI is missing or wrong. A guess stands only if it follows a call, and the walk
// then reaches a root.
#pragma once

#include "hpcrun/unwind/walker.hpp"

namespace plumbline::run {

inline constexpr size_t kWord = sizeof(uintptr_t);
inline constexpr size_t kSearchedBytes = 256 << 10;

// The link register points into the caller until the function makes a call of its own, and from then on into
// the function itself. It is tried before the frame pointer, which in a leaf is still the caller's.
template <AddressSpace Space>
bool Walker<Space>::apply_link_register(Cursor& cursor) {
  if (!arch::kHasLinkRegister || !cursor.saved_registers) return false;
  const uintptr_t link =
      arch::without_signature(saved_register(cursor.saved_registers, arch::kReturnAddress));
  if (!could_have_called(link, cursor)) return false;
  if (arch::call_before(link, memory_).target == 0) {
    const Mapping* mapping = mapping_at(link - 1);
    const std::optional<UnwindEntry> caller =
        mapping ? find_unwind_entry(mapping->tables, link - 1) : std::nullopt;
    if (!caller || caller->fde.covers(cursor.pc)) return false;
  }
  cursor = {link, cursor.sp, cursor.fp};
  settle_stack_pointer(cursor);
  return true;
}

template <AddressSpace Space>
bool Walker<Space>::apply_frame_pointer(Cursor& cursor) {
  uintptr_t record[2];  // The caller's frame pointer, and the return address.
  if (cursor.fp - cursor.sp > kSearchedBytes || cursor.fp % kWord != 0 || !memory_.read(cursor.fp, record)) {
    return false;
  }
  const uintptr_t return_address = arch::without_signature(record[1]);
  if (!could_have_called(return_address, cursor)) return false;
  cursor = {return_address, cursor.fp + sizeof record, record[0]};
  settle_stack_pointer(cursor);
  return true;
}

// With a link register, a return address is saved anywhere in the callee's frame, so its place tells only
// the least that the caller's stack pointer can be. The true one is where the caller's own rule works.
template <AddressSpace Space>
void Walker<Space>::settle_stack_pointer(Cursor& caller) {
  if (!arch::kHasLinkRegister) return;
  constexpr size_t kAlignment = 16;
  if (arch::is_signal_return(caller.pc, memory_)) return;
  const Rule rule = find_rule(caller, mapping_at(caller.site()));
  if (rule.kind != Rule::Kind::kFromSp || rule.return_offset == 0) return;

  const auto settles_at = [&](uintptr_t sp) {
    uintptr_t word = 0;
    if (!memory_.read(sp + rule.cfa_offset + rule.return_offset, word)) return false;
    if (!could_have_called(arch::without_signature(word), caller)) return false;
    caller.sp = sp;
    return true;
  };
  // A caller that keeps a frame record has its frame pointer on it.
  const uintptr_t by_record = caller.fp - rule.fp_offset - rule.cfa_offset;
  if (rule.fp_offset != 0 && by_record - caller.sp < kSearchedBytes && settles_at(by_record)) return;
  const uintptr_t first = round_up(caller.sp, kAlignment);
  for (uintptr_t sp = first; sp - first < kSearchedBytes && ++backtrace_.effort < most_effort_;
       sp += kAlignment) {
    if (!memory_.can_read(sp, kWord) || settles_at(sp)) return;
  }
}

// A stack holds many return addresses of calls that are over. Most can be ruled out, since their call was to
// another function.
template <AddressSpace Space>
bool Walker<Space>::could_have_called(uintptr_t return_address, const Cursor& callee) {
  constexpr size_t kEffortOfACandidate = 100;
  constexpr uintptr_t kLongestFunction = 1 << 20;
  backtrace_.effort += kEffortOfACandidate;
  const arch::CallSite call = arch::call_before(return_address, memory_);
  if (!call.is_call) return is_return_address(return_address);
  if (call.target == 0) return true;

  const Mapping* mapping = mapping_at(callee.site());
  if (mapping_at(call.target) != mapping) return false;
  if (!mapping) return true;
  if (const std::optional<UnwindEntry> called = find_unwind_entry(mapping->tables, call.target)) {
    return called->fde.covers(callee.site());
  }
  return callee.site() - call.target < kLongestFunction && !find_unwind_entry(mapping->tables, callee.site());
}

template <AddressSpace Space>
Backtrace::End Walker<Space>::recover(const Cursor& innermost) {
  constexpr size_t kEffortOfRecovery = 200'000;
  const size_t effort_so_far = backtrace_.effort;
  distrust();
  most_effort_ = std::min(most_effort_, effort_so_far + kEffortOfRecovery);
  // The fault is most often in the last frame. Failing that, an earlier step took a wrong turn: a guess,
  // or hand-written CFI, which is nearly always that of the innermost frame.
  const std::optional<Mark> suspects[] = {last_frame_, first_guess_, Mark{innermost, 1, 0}};
  const size_t certain = first_guess_ ? first_guess_->size : backtrace_.size;
  size_t tried = SIZE_MAX;
  for (const std::optional<Mark>& suspect : suspects) {
    if (!suspect || suspect->size >= tried) continue;
    tried = suspect->size;
    if (const End end = retry_from(*suspect); end != End::kLost) return end;
  }

  // The frames up to the first guess are kept, and found again if an attempt has overwritten them.
  if (tried < certain) {
    most_effort_ = backtrace_.effort + effort_so_far + 1;
    backtrace_.size = backtrace_.omitted = 0;
    follow(innermost);
  }
  backtrace_.size = std::min(backtrace_.size, certain);
  if (backtrace_.size <= Backtrace::kKeptAtEachEnd) backtrace_.omitted = 0;
  return End::kLost;
}

template <AddressSpace Space>
Backtrace::End Walker<Space>::retry_from(const Mark& mark) {
  End end = End::kLost;
  if (Cursor caller = mark.cursor; apply_guess(read_code(caller.pc, 4000), caller))
    end = try_caller(mark, caller);
  if (Cursor caller = mark.cursor; end == End::kLost && apply_link_register(caller))
    end = try_caller(mark, caller);
  if (Cursor caller = mark.cursor; end == End::kLost && apply_frame_pointer(caller))
    end = try_caller(mark, caller);
  return end == End::kLost ? search_stack(mark) : end;
}

template <AddressSpace Space>
Backtrace::End Walker<Space>::search_stack(const Mark& mark) {
  // A prologue saves up to six registers below the return address, the frame pointer among them.
  constexpr size_t kSavedRegisters = 6;
  const Cursor& callee = mark.cursor;
  const uintptr_t first = round_up(callee.sp, kWord);
  const uintptr_t end =
      stack_.contains(first) ? std::min(stack_.end, first + kSearchedBytes) : first + kSearchedBytes;

  auto words = space_.memory();  // It trusts nothing: after an overflow, the search starts in a guard page.
  uintptr_t word = 0;
  for (uintptr_t slot = first; slot < end && ++backtrace_.effort < most_effort_ && words.read(slot, word);
       slot += kWord) {
    // Generated code has no name, so nothing is lost by passing over its frames.
    const uintptr_t pc = arch::without_signature(word);
    if (pc < kSmallPage || stack_.contains(pc) || !mapping_at(pc - 1) || !could_have_called(pc, callee)) {
      continue;
    }
    for (size_t below = 0; below <= kSavedRegisters; ++below) {
      uintptr_t fp = callee.fp;
      if (below > 0 && !words.read(slot - below * kWord, fp)) break;
      const bool is_plausible = fp > slot && fp - slot < kSearchedBytes;
      if (!is_plausible && below < kSavedRegisters) continue;
      Cursor caller{pc, slot + kWord, fp};
      settle_stack_pointer(caller);
      if (const End found = try_caller(mark, caller); found != End::kLost) return found;
    }
  }
  return End::kLost;
}

template <AddressSpace Space>
Backtrace::End Walker<Space>::try_caller(const Mark& mark, const Cursor& caller) {
  // Once the middle is dropped, the frames up to a mark beyond it are gone.
  if (backtrace_.omitted != mark.omitted && mark.size > Backtrace::kKeptAtEachEnd) return End::kLost;
  backtrace_.size = mark.size;
  backtrace_.omitted = mark.omitted;
  return follow(caller);
}

}  // namespace plumbline::run
