#include "hpcstruct/flow/no_return.hpp"

#include <algorithm>

#include "hpcstruct/flow/jump_tables.hpp"

namespace plumbline::hpcstruct {
namespace {

constexpr int kLongestTailCallChain = 4;

// clang-format off
constexpr std::string_view kNeverReturning[] = {
    "abort", "exit", "_exit", "_Exit", "quick_exit", "pthread_exit", "thrd_exit", "err", "errx", "verr", "verrx",
    "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk", "__pthread_unwind_next",
    "__assert_fail", "__assert_perror_fail", "__stack_chk_fail", "__chk_fail",
    "_Unwind_Resume", "__cxa_throw", "__cxa_rethrow", "__cxa_bad_cast", "__cxa_bad_typeid",
    "__cxa_call_unexpected", "__cxa_throw_bad_array_new_length", "_ZSt9terminatev",
    "_gfortran_stop_numeric", "_gfortran_stop_string", "_gfortran_error_stop_numeric",
    "_gfortran_error_stop_string", "_gfortran_runtime_error", "_gfortran_runtime_error_at",
    "_gfortran_os_error", "_gfortran_os_error_at"};
// clang-format on

bool is_known_not_to_return(std::string_view name) {
  const bool is_standard_throw = (name.starts_with("_ZSt") || name.starts_with("_ZNSt")) &&
                                 name.substr(0, 20).find("__throw_") != std::string_view::npos;
  return is_standard_throw || std::ranges::find(kNeverReturning, name) != std::end(kNeverReturning);
}

}  // namespace

// The code of an import is in another binary, but a compiler ends a function with a call only if it knows
// that the call does not return.
NoReturn::NoReturn(const Binary& binary, const FunctionTable& table, Decoder* decoder)
    : binary_(binary),
      table_(table),
      ends_a_function_(binary.imports.size()),
      verdicts_(table.functions().size()) {
  if (!decoder) return;
  const size_t size = decoder->direct_call_size();
  for (const UnwindEntry& entry : binary.unwind_entries) {
    const Bytes code = binary.file.bytes_at(entry.range.end - size);
    if (entry.range.size() < size || code.size() < size) continue;
    const Instruction last = decoder->decode(entry.range.end - size, code.first(size));
    const Function* callee =
        last.flow == Flow::kCall && last.size == size ? function_at(last.target) : nullptr;
    if (callee && callee->import) ends_a_function_[callee->import - binary.imports.data()] = true;
  }
}

bool NoReturn::never_returns(const Instruction& call, Decoder& decoder) const {
  const Function* callee = call.flow == Flow::kCall ? function_at(call.target) : nullptr;
  if (!callee) return !may_return(call, decoder, 0);

  // Only verdicts from depth 0 are kept, so none depends on the order in which threads ask.
  std::atomic<Verdict>& verdict = verdicts_[callee - table_.functions().data()];
  if (verdict == Verdict::kOpen)
    verdict = may_return(*callee, decoder, 0) ? Verdict::kMayReturn : Verdict::kNeverReturns;
  return verdict == Verdict::kNeverReturns;
}

bool NoReturn::may_return(const Instruction& transfer, Decoder& decoder, int depth) const {
  if (transfer.flow == Flow::kIndirectCall || transfer.flow == Flow::kIndirectJump) {
    const Import* import = binary_.import_at(transfer.target);
    return !import || may_return(*import, decoder, depth);
  }
  const Function* callee = function_at(transfer.target);
  return !callee || may_return(*callee, decoder, depth);
}

bool NoReturn::may_return(const Import& import, Decoder& decoder, int depth) const {
  if (is_known_not_to_return(import.name)) return false;
  const Function* definition = function_at(import.definition);
  if (definition && !definition->import) return may_return(*definition, decoder, depth);
  return !ends_a_function_[&import - binary_.imports.data()];
}

// Compilers drop the code after a call that does not return, so every return that is left is real. The
// functions that this one calls need not be checked.
bool NoReturn::may_return(const Function& function, Decoder& decoder, int depth) const {
  if (function.import) return may_return(*function.import, decoder, depth);
  if (is_known_not_to_return(function.symbol)) return false;
  if (depth == kLongestTailCallChain) return true;

  const auto is_inside = [&](Address address) {
    return std::ranges::any_of(function.parts, [&](const Range& part) { return part.contains(address); });
  };
  bool has_computed_jump = false;
  int tail_calls = 0;
  for (const Range& part : function.parts) {
    const Bytes code = binary_.file.bytes_at(part.begin);
    if (code.size() < part.size()) return true;
    bool runs_off_the_end = false;
    for (size_t offset = 0; offset < part.size();) {
      const Instruction next = decoder.decode(part.begin + offset, code.subspan(offset));
      offset += next.size;
      if (next.flow == Flow::kReturn || next.flow == Flow::kUnknown) return true;
      has_computed_jump |= next.is_computed_jump();
      const bool leaves = next.is_direct_jump() ? !is_inside(next.target) : next.flow == Flow::kIndirectJump;
      if (leaves && !next.is_computed_jump()) {
        if (++tail_calls > kLongestTailCallChain || may_return(next, decoder, depth + 1)) return true;
      }
      if (next.flow != Flow::kPadding) runs_off_the_end = next.goes_on() && !next.is_call();
    }
    if (runs_off_the_end) return true;
  }
  if (!has_computed_jump) return false;
  const Listing listing(binary_.file, decoder, function.ranges(), {&function.entry, 1});
  return !resolve_computed_jumps(binary_.file, listing, function.entry).unresolved.empty();
}

const Function* NoReturn::function_at(Address entry) const {
  const Claim* run = table_.map().find(entry);
  const Function* function = run ? &table_.functions()[run->owner] : nullptr;
  return function && function->entry == entry ? function : nullptr;
}

}  // namespace plumbline::hpcstruct
