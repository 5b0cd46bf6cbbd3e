#include "hpcprof/findings/loop_advice.hpp"

#include "libcommon/support/wording.hpp"

namespace plumbline::report {
namespace {

std::string describe_vectors(const std::optional<VectorMix>& mix) {
  if (!mix) return ".";
  if (!mix->has_arithmetic()) return " and has no floating point to be vectorised.";
  if (mix->is_vectorised()) return " and is vectorised (" + mix->text() + ").";
  return mix->packed() < 0.05 ? " and is not vectorised."
                              : " and is only partly vectorised (" + mix->text() + ").";
}

std::string describe_instructions(const LoopEvidence& loop) {
  if (!loop.callee.empty())
    return " Of that, " + percent_text(loop.callee_share) + " is in its calls of " + loop.callee + ".";
  const auto [context, arithmetic, divisions, square_roots, gathers, calls] = loop.instructions;
  std::vector<std::string> slow;
  for (const auto& [count, noun] : {std::pair(divisions, "division"),
                                    {square_roots, "square root"},
                                    {gathers, "gather"},
                                    {calls, "call"}}) {
    if (count > 0) slow.push_back(counted(count, noun));
  }
  if (slow.empty()) return {};
  return " It has " + list_of(slow) +
         (arithmetic > 0 ? ", and " + counted(arithmetic, "floating-point instruction") + " in all." : ".");
}

std::string advice_on_flags(const LoopEvidence& loop) {
  const structure::Compiler* compiler = loop.build.compiler;
  const bool is_scalar = loop.mix && loop.mix->has_arithmetic() && !loop.mix->is_vectorised();
  if (!is_scalar || !compiler || !loop.callee.empty()) return {};
  if (loop.instructions.square_roots > 0 && loop.instructions.calls > 0 && compiler->sets_errno) {
    return std::string("A square root that may set errno keeps it scalar: build with -fno-math-errno") +
           (compiler->lists_flags && !compiler->vectorises ? " -O3." : ".");
  }
  if (loop.instructions.calls > 0) return {};
  if (compiler->lists_flags && !compiler->vectorises && compiler->level < 3)
    return "At -O" + std::to_string(compiler->level) +
           " the compiler vectorises little. If the loop's passes are independent, try -O3.";
  if (compiler->family == structure::Compiler::Family::kOther) return {};
  return std::string("The compiler says why, with ") + (compiler->family == structure::Compiler::Family::kGcc
                                                            ? "-fopt-info-vec-missed."
                                                            : "-Rpass-analysis=loop-vectorize.");
}

std::string advise(const LoopEvidence& loop) {
  if (!loop.build.is_users_to_change || loop.build.is_unoptimised || !loop.callee.empty()) return {};
  const database::InstructionRecord& has = loop.instructions;
  const bool is_bound_by_divisions =
      has.divisions > 0 && has.square_roots == 0 && 3U * has.divisions >= has.arithmetic;
  if (is_bound_by_divisions)
    return "Divisions are slow. If a divisor stays the same, work out its inverse once and multiply.";
  if (has.gathers > 0) return "Gathers are slow. Store what the loop reads in the order in which it does so.";
  return advice_on_flags(loop);
}

}  // namespace

std::pair<std::string, std::string> judge_loop(const LoopEvidence& loop) {
  return {describe_vectors(loop.mix) + describe_instructions(loop), advise(loop)};
}

}  // namespace plumbline::report
