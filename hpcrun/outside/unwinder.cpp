#include "hpcrun/outside/unwinder.hpp"

#include "hpcrun/store/remarks.hpp"
#include "hpcrun/unwind/row.hpp"

namespace plumbline::run::outside {

using End = Backtrace::End;
using measurement::Entry;

CallPath Unwinder::path_of(const StackCopy& copy, bool has_moved_on) {
  static Backtrace stack;
  CopiedMemory memory(code, copy);
  Cursor innermost = copy.innermost;
  if (copy.registers) innermost.saved_registers = CopiedMemory::kRegisters;
  Walker(OtherProcess(memory), stack, copy.range()).walk(innermost);
  if (has_moved_on) complete(stack, copy, memory);

  const auto mark_omission = [&] {
    if (stack.needs_mark_of_omission())
      stack.frames[Backtrace::kKeptAtEachEnd] = remarks::kOmitted.frame(code.modules->dictionary);
  };
  mark_omission();
  const bool is_main = copy.tid == code.pid;
  drop_start_up_frames(stack, is_main);
  python_.add_frames(stack, copy, memory);
  mark_omission();
  stack.size = std::remove_if(stack.frames, stack.frames + stack.size, is_own) - stack.frames;
  const Entry entry = is_main ? Entry::kMainThread : Entry::kApplicationThread;
  stack.push(Frame::entry(stack.end == End::kRoot ? entry : Entry::kUnknown), 0);
  return {stack.frames, stack.size};
}

uintptr_t Unwinder::address_of(const Frame& frame) const {
  const Module* module = code.module_with(frame.module);
  return (module ? module->bias : 0) + frame.value;
}

// Its start, or 0.
uintptr_t Unwinder::function_of(const Frame& frame) const {
  const Module* module = code.module_with(frame.module);
  const auto entry = module ? find_unwind_entry(module->tables, module->bias + frame.value) : std::nullopt;
  return entry ? entry->fde.begin : 0;
}

bool Unwinder::OuterPart::see(const Backtrace& stack, size_t first, bool calls_directly) {
  // Frames are read a millisecond or two late. If they last this long on average, that seldom matters.
  constexpr uint64_t kCalm = 50 * kMillisecond;
  const uint64_t time = now();
  const std::span found(stack.frames + first, stack.frames + stack.size);
  const bool is_same = std::ranges::equal(found, frames);
  const bool has_changed = !is_same && !frames.empty();
  if (has_changed) calm_time = std::min(std::max(calm_time, time) + kCalm, time + 20 * kCalm);
  is_ambiguous |= has_changed || stack.omitted > 0;
  // A call through a pointer could have been of any function.
  is_confirmed = calls_directly || is_same;
  frames.assign(found.begin(), found.end());
  stack_pointers.assign(stack.stack_pointers + first, stack.stack_pointers + stack.size);
  return is_confirmed && calm_time <= time + 2 * kCalm;
}

// Frames beyond the copy come from the stack as it is now. They stand only if their first call is of the
// function in which the copy ends, and they seldom change. Failing that, those stand that were seen there
// before, if they were always the same.
void Unwinder::complete(Backtrace& stack, const StackCopy& copy, CopiedMemory& memory) {
  constexpr size_t kMostRemembered = 4096;
  size_t copied = 0;
  while (copied < stack.size && stack.stack_pointers[copied] - copy.innermost.sp <= copy.bytes.size())
    ++copied;
  was_deep_ = copied < stack.size;
  // Where the middle is left out, the seam may lie within it.
  const bool is_seam_omitted = stack.omitted > 0 && copied >= Backtrace::kKeptAtEachEnd;
  if (copied == 0 || (stack.end == End::kRoot && (!was_deep_ || is_seam_omitted))) return;

  const std::pair seam(function_of(stack.frames[copied - 1]), stack.stack_pointers[copied - 1]);
  if (stack.end == End::kRoot) {
    const arch::CallSite call = arch::call_before(address_of(stack.frames[copied]) + 1, memory);
    if (call.is_call && (call.target == 0 || call.target == seam.first)) {
      if (outer_parts_.size() == kMostRemembered) outer_parts_.clear();
      if (outer_parts_[seam].see(stack, copied, call.target != 0)) return;
    }
  }
  stack.size = copied;
  if (copied <= Backtrace::kKeptAtEachEnd) stack.omitted = 0;
  const auto known = outer_parts_.find(seam);
  stack.end = known != outer_parts_.end() && known->second.is_constant() ? End::kRoot : End::kLost;
  for (size_t at = 0; stack.end == End::kRoot && at < known->second.frames.size(); ++at)
    stack.push(known->second.frames[at], known->second.stack_pointers[at]);
}

bool Unwinder::is_start_up(const Frame& frame) {
  const auto [entry, is_new] = start_up_frames_.try_emplace({frame.module, frame.value});
  const Module* module = is_new ? code.module_with(frame.module) : nullptr;
  if (!module) return entry->second;
  const std::string_view file = base_name(module->path);
  const auto is_within = [&](const char* name) { return module->binary->symbol(name).contains(frame.value); };
  return entry->second =
             file.starts_with("libc.so") || file.starts_with("libc-2.") || file.starts_with("libpthread") ||
             std::ranges::any_of(std::array{"__libc_start_main", "__libc_start_call_main", "start_thread"},
                                 is_within);
}

// The root, and what libc puts between it and `main` or a thread's function.
void Unwinder::drop_start_up_frames(Backtrace& stack, bool is_main) {
  if (stack.end != End::kRoot) return;
  if (stack.size > 1) --stack.size;
  for (int left = is_main ? 2 : 1; left > 0 && stack.size > 1; --stack.size) {
    const Frame& outermost = stack.frames[stack.size - 1];
    if (is_own(outermost)) continue;
    if (!is_start_up(outermost)) break;
    --left;
  }
}

}  // namespace plumbline::run::outside
