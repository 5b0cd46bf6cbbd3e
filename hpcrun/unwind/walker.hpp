#pragma once

#include <concepts>
#include <optional>

#include "hpcrun/arch/cursor.hpp"
#include "hpcrun/unwind/backtrace.hpp"
#include "hpcrun/unwind/registers.hpp"
#include "hpcrun/unwind/rule_cache.hpp"

namespace plumbline::run {

// Where a stack is: in this process (loadmap/this_process.hpp), or in a copy. It is a handle, passed by
// value.
template <typename Space>
concept AddressSpace = requires(Space space, typename Space::Memory memory, uintptr_t address,
                                const Mapping& mapping) {
  // A MemoryReader for one walk. What it is told to `trust` is mapped, and `word_at` checks nothing.
  { space.memory() } -> std::derived_from<MemoryReader>;
  memory.trust(Range{});
  { memory.word_at(address) } -> std::same_as<uintptr_t>;

  // The module that has code at an address, or null; and whether one that had it still does.
  { space.find_mapping(address, memory) } -> std::same_as<const Mapping*>;
  { space.is_current(mapping, address, memory) } -> std::same_as<bool>;
  // No module is unloaded while a Pin holds.
  { typename Space::Pin().holds() } -> std::same_as<bool>;

  { space.rules() } -> std::same_as<RuleCache&>;

  // Two roots have no CFI to say so: where coroutines return to, and the loader's entry point, which runs
  // right at the first stack pointer of the process.
  { space.coroutine_return_address() } -> std::same_as<uintptr_t>;
  { space.initial_stack_pointer() } -> std::same_as<uintptr_t>;
};

// One walk of one stack. It is usable in a signal handler, and safe on any registers at all.
// To instantiate it for a space, include steps.hpp and recovery.hpp.
template <AddressSpace Space>
class Walker {
 public:
  // Beyond this, the rest of a stack is left unknown.
  static constexpr size_t kMostFrames = 4'000'000;

  // `stack` is the thread's, which is mapped from any stack pointer in it up to its end.
  // If `stop` is not 0, the walk ends at the frame of ours that holds that address.
  Walker(Space space, Backtrace& backtrace, Range stack, uintptr_t stop = 0)
      : space_(space), backtrace_(backtrace), stack_(stack), stop_(stop) {}

  void walk(const Cursor& innermost);

  // For a stack that may change during the walk, and so hold anything.
  void distrust() {
    if (!pin_) pin_.emplace();
  }

 private:
  using End = Backtrace::End;
  using Kind = Rule::Kind;

  // A frame that is in the backtrace, from which another way out can be tried.
  struct Mark {
    Cursor cursor;
    size_t size;
    size_t omitted;
  };

  // steps.hpp: by the tables.
  End follow(Cursor cursor);
  void take_quick_steps(Cursor& cursor);
  CodeRule learn(const Cursor& cursor, uint64_t key);
  Rule find_rule(const Cursor& cursor, const Mapping* mapping);
  Rule read_code(uintptr_t pc, int most_instructions);
  bool may_enter(const Mapping& mapping, uintptr_t address);
  bool apply(const Rule& rule, Cursor& cursor);
  bool apply_guess(const Rule& rule, Cursor& cursor);
  bool step_rarely(const Rule& rule, Cursor& cursor);
  bool is_return_address(uintptr_t pc);
  bool apply_row(Cursor& cursor);
  std::optional<Registers> step_all_registers(const Registers& registers, bool is_exact);
  bool leave_signal_handler(Cursor& cursor);
  void enter_stack(const Cursor& cursor);
  bool may_go_down(bool is_frameless_leaf);
  Registers registers_of(const Cursor& cursor) const;
  uintptr_t saved_register(uintptr_t saved, unsigned number) const {
    return memory_.word_at(saved + arch::place_of_register(number));
  }
  const Mapping* mapping_at(uintptr_t address) { return space_.find_mapping(address, memory_); }
  Mark mark(const Cursor& cursor) const { return {cursor, backtrace_.size, backtrace_.omitted}; }

  // recovery.hpp: where they are missing or wrong.
  bool apply_link_register(Cursor& cursor);
  bool apply_frame_pointer(Cursor& cursor);
  void settle_stack_pointer(Cursor& caller);
  End recover(const Cursor& innermost);
  End retry_from(const Mark& mark);
  End search_stack(const Mark& mark);
  End try_caller(const Mark& mark, const Cursor& caller);
  bool could_have_called(uintptr_t return_address, const Cursor& callee);

  [[no_unique_address]] Space space_;
  Backtrace& backtrace_;
  const Range stack_;
  const uintptr_t stop_;
  typename Space::Memory memory_ = space_.memory();
  Range in_use_;   // The part of `stack_` that is known to be mapped.
  Cursor anchor_;  // The latest frame of which we have the most registers.
  const Mapping* last_checked_ = nullptr;
  std::optional<typename Space::Pin> pin_;
  std::optional<Mark> first_guess_;
  std::optional<Mark> last_frame_;
  int stack_switches_ = 0;
  int instructions_left_ = 20'000;
  size_t most_effort_ = kMostFrames;
};

}  // namespace plumbline::run
