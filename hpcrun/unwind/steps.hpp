// How a Walker goes from frame to frame by the tables.
#pragma once

#include "hpcrun/unwind/walker.hpp"

namespace plumbline::run {

template <AddressSpace Space>
void Walker<Space>::walk(const Cursor& innermost) {
  backtrace_.clear();
  backtrace_.end = follow(innermost);
  if (backtrace_.end == End::kLost && backtrace_.size > 0) backtrace_.end = recover(innermost);
  backtrace_.omit_middle();
}

template <AddressSpace Space>
[[gnu::always_inline]] inline bool Walker<Space>::apply(const Rule& rule, Cursor& cursor) {
  uintptr_t cfa = (rule.kind == Kind::kFromSp ? cursor.sp : cursor.fp) + rule.cfa_offset;
  uintptr_t fp = cursor.fp;
  if (rule.kind == Kind::kRealigned) [[unlikely]] {
    if (!memory_.read(cfa, cfa) || !memory_.read(fp, fp)) return false;
  }
  if (rule.fp_offset != 0 && !memory_.read(cfa + rule.fp_offset, fp)) return false;

  uintptr_t pc = 0;
  if (rule.return_offset != 0) [[likely]] {
    if (!memory_.read(cfa + rule.return_offset, pc)) return false;
  } else if (arch::kHasLinkRegister && cursor.saved_registers) {
    pc = saved_register(cursor.saved_registers, arch::kReturnAddress);
  }
  if (cfa % sizeof(uintptr_t) != 0) return false;
  if (cfa <= cursor.sp && !may_go_down(cursor.is_exact && cfa == cursor.sp)) [[unlikely]] {
    return false;
  }
  cursor = {arch::without_signature(pc), cfa, fp};
  return true;
}

// The loop that takes nearly every frame of every sample: those with a cached, plain rule, in a module that
// is known to be loaded, within the thread's stack. It leaves any other frame to `follow`, and with it the
// frame before, from which recovery would start.
template <AddressSpace Space>
[[gnu::noinline]] void Walker<Space>::take_quick_steps(Cursor& cursor) {
  const Range stack = in_use_;
  if (cursor.is_exact || !stack.contains(cursor.sp)) return;
  const uintptr_t end = stop_ >= cursor.sp ? std::min(stop_, stack.end) : stack.end;
  const Mapping* const checked = last_checked_;
  const RuleCache& rules = space_.rules();

  Backtrace& trace = backtrace_;
  uintptr_t pc = cursor.pc, sp = cursor.sp, fp = cursor.fp;
  uintptr_t last_pc = pc, last_fp = fp;
  const size_t first = trace.size;
  size_t size = first;
  for (CodeRule code; size < Backtrace::kCapacity && rules.find(pc << 1, code); ++size) {
    const Mapping& mapping = *code.mapping;
    if (code.reach == 0 || !(mapping.is_permanent || &mapping == checked)) break;
    const uintptr_t cfa = (code.rule.kind == Kind::kFromFp ? fp : sp) + code.rule.cfa_offset;
    if (cfa > end || cfa < sp + code.reach || cfa % sizeof(uintptr_t) != 0) break;

    trace.frames[size] = Frame::code(mapping.module, pc - 1 - mapping.bias);
    trace.stack_pointers[size] = sp;
    last_pc = pc, last_fp = fp;
    pc = arch::without_signature(memory_.word_at(cfa + code.rule.return_offset));
    if (code.rule.fp_offset != 0) fp = memory_.word_at(cfa + code.rule.fp_offset);
    sp = cfa;
  }
  if (size == first) return;
  trace.size = size - 1;
  trace.effort += size - 1 - first;
  cursor = {last_pc, trace.stack_pointers[size - 1], last_fp};
}

template <AddressSpace Space>
Backtrace::End Walker<Space>::follow(Cursor cursor) {
  enter_stack(cursor);
  std::optional<Cursor> pushed;
  const auto lost = [&] {
    if (pushed) last_frame_ = mark(*pushed);
    return End::kLost;
  };

  while (++backtrace_.effort < most_effort_) {
    take_quick_steps(cursor);
    const uint64_t key = cursor.pc << 1 | cursor.is_exact;
    CodeRule code;
    if (!space_.rules().find(key, code) ||
        !(code.mapping->is_permanent || may_enter(*code.mapping, cursor.site()))) [[unlikely]] {
      code = learn(Cursor(cursor), key);
    }
    const Rule& rule = code.rule;
    const Mapping* mapping = code.mapping;
    const bool is_plain = rule.kind <= Kind::kRealigned && !rule.is_guess;

    if (!is_plain) [[unlikely]] {
      if (rule.kind == Kind::kNoFrame) return lost();
      if (rule.kind == Kind::kSignal) {
        Cursor interrupted = cursor;
        if (!leave_signal_handler(interrupted)) return lost();
        cursor = interrupted;
        continue;
      }
    }
    backtrace_.push(frame_at(cursor.site(), mapping), cursor.sp);
    pushed = cursor;

    if (is_plain) [[likely]] {
      if (!apply(rule, cursor)) return lost();
    } else {
      const bool is_loaders_entry = space_.initial_stack_pointer() + 32 - cursor.sp <= 64;
      if (rule.kind == Kind::kRoot || is_loaders_entry) return End::kRoot;
      Cursor caller = cursor;
      if (!step_rarely(rule, caller)) return lost();
      cursor = caller;
    }
    if (cursor.sp > stop_ && pushed->sp <= stop_) [[unlikely]] {
      if (mapping && mapping->module == Mapping::kOwnModule) return End::kStop;
    }
  }
  return lost();
}

// A caller's frame lies above its callee's, unless the callee has none or switched stacks. A few
// exceptions are allowed, but only where no step was a guess.
template <AddressSpace Space>
bool Walker<Space>::may_go_down(bool is_frameless_leaf) {
  constexpr int kMostSwitches = 16;
  return (is_frameless_leaf || !pin_) && ++stack_switches_ <= kMostSwitches;
}

template <AddressSpace Space>
bool Walker<Space>::step_rarely(const Rule& rule, Cursor& cursor) {
  if (rule.kind == Kind::kGeneral) return apply_row(cursor);
  if (!first_guess_) first_guess_ = mark(cursor);
  distrust();
  Cursor caller = cursor;
  if (apply_guess(rule, caller)) {
    cursor = caller;
    return true;
  }
  return apply_link_register(cursor) || apply_frame_pointer(cursor);
}

template <AddressSpace Space>
bool Walker<Space>::apply_guess(const Rule& rule, Cursor& cursor) {
  return rule.is_guess && apply(rule, cursor) && is_return_address(cursor.pc);
}

template <AddressSpace Space>
bool Walker<Space>::is_return_address(uintptr_t pc) {
  return arch::call_before(pc, memory_).is_call || arch::is_signal_return(pc, memory_) ||
         pc == space_.coroutine_return_address();
}

template <AddressSpace Space>
bool Walker<Space>::may_enter(const Mapping& mapping, uintptr_t address) {
  if (&mapping == last_checked_) return true;
  if ((pin_ && !pin_->holds()) || !space_.is_current(mapping, address, memory_)) return false;
  last_checked_ = &mapping;
  return true;
}

template <AddressSpace Space>
CodeRule Walker<Space>::learn(const Cursor& cursor, uint64_t key) {
  constexpr size_t kEffortOfAMiss = 100;
  backtrace_.effort += kEffortOfAMiss;
  const Mapping* mapping = mapping_at(cursor.site());
  if (mapping && !mapping->is_permanent && !may_enter(*mapping, cursor.site()))
    return {{Kind::kNoFrame}, nullptr};
  const CodeRule code{find_rule(cursor, mapping), mapping};
  // With no instructions left, the answer says more about this walk than about the code.
  if (mapping && instructions_left_ > 0) space_.rules().insert(key, code, !cursor.is_exact);
  return code;
}

template <AddressSpace Space>
Rule Walker<Space>::find_rule(const Cursor& cursor, const Mapping* mapping) {
  if (cursor.pc == space_.coroutine_return_address()) return {Kind::kRoot};
  if (arch::is_signal_return(cursor.pc, memory_)) return {Kind::kSignal};
  const std::optional<Row> row = mapping ? find_row(mapping->tables, cursor.site()) : std::nullopt;
  const Rule rule = row ? reduce(*row) : Rule{};
  // Coroutine libraries plant return addresses that no call made, in code that says it is a root.
  if (rule.kind == Kind::kRoot) return rule;
  if (!cursor.is_exact && !arch::call_before(cursor.pc, memory_).is_call) return {Kind::kNoFrame};
  // Generated code is not cached, since it may be other code next time, and so gets less time.
  return row ? rule : read_code(cursor.pc, mapping ? 8000 : 400);
}

template <AddressSpace Space>
Rule Walker<Space>::read_code(uintptr_t pc, int most_instructions) {
  const int granted = std::min(most_instructions, instructions_left_);
  int left = granted;
  const Rule rule = arch::rule_from_code(pc, memory_, left);
  instructions_left_ -= granted - left;
  backtrace_.effort += granted - left;
  return rule;
}

template <AddressSpace Space>
Registers Walker<Space>::registers_of(const Cursor& cursor) const {
  Registers registers;
  for (unsigned number = 0; cursor.saved_registers && number < arch::kRegisterCount; ++number) {
    registers.set(number, saved_register(cursor.saved_registers, number));
  }
  registers.pc = cursor.pc;
  registers.set(arch::kSp, cursor.sp);
  registers.set(arch::kFp, cursor.fp);
  return registers;
}

template <AddressSpace Space>
bool Walker<Space>::apply_row(Cursor& cursor) {
  std::optional<Registers> caller = step_all_registers(registers_of(cursor), cursor.is_exact);
  if (!caller && anchor_.sp < cursor.sp) {
    // The row needs a register that the quick steps did not keep, so they are done again in full.
    caller = step_all_registers(registers_of(anchor_), anchor_.is_exact);
    for (size_t steps = 0; caller && caller->get(arch::kSp) <= cursor.sp; ++steps) {
      caller = steps < backtrace_.size ? step_all_registers(*caller, false) : std::nullopt;
    }
  }
  if (!caller) return false;
  const uintptr_t sp = caller->get(arch::kSp).value_or(0);
  if (sp <= cursor.sp && !may_go_down(cursor.is_exact && sp == cursor.sp)) return false;
  cursor = {caller->pc, sp, caller->get(arch::kFp).value_or(0)};
  return true;
}

template <AddressSpace Space>
std::optional<Registers> Walker<Space>::step_all_registers(const Registers& registers, bool is_exact) {
  constexpr size_t kEffortOfARow = 50;
  backtrace_.effort += kEffortOfARow;
  const uintptr_t site = is_exact ? registers.pc : registers.pc - 1;
  const Mapping* mapping = mapping_at(site);
  const std::optional<Row> row = mapping ? find_row(mapping->tables, site) : std::nullopt;
  return row ? caller_of(registers, *row, memory_) : std::nullopt;
}

template <AddressSpace Space>
bool Walker<Space>::leave_signal_handler(Cursor& cursor) {
  constexpr size_t kMostNestedSignals = 1024;
  const uintptr_t saved = cursor.sp + arch::kSignalContextOffset;
  if (backtrace_.interruptions >= kMostNestedSignals || saved % alignof(ucontext_t) != 0 ||
      !memory_.can_read(saved, arch::place_of_register(arch::kPc) + sizeof(uintptr_t))) {
    return false;
  }
  cursor = {saved_register(saved, arch::kPc), saved_register(saved, arch::kSp),
            saved_register(saved, arch::kFp), true, saved};
  backtrace_.note_interruption(cursor.pc);
  enter_stack(cursor);
  return true;
}

template <AddressSpace Space>
void Walker<Space>::enter_stack(const Cursor& cursor) {
  anchor_ = cursor;
  // After an overflow the stack pointer is in a guard page, which a runtime may have put anywhere.
  // Only a search of the stack would read there, and it checks for itself.
  if (stack_.contains(cursor.sp)) memory_.trust(in_use_ = {cursor.sp, stack_.end});
}

}  // namespace plumbline::run
