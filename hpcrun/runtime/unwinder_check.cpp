#include "hpcrun/loadmap/this_process.hpp"
#include "hpcrun/runtime/call_path.hpp"

namespace plumbline::run {
namespace {

constexpr uint64_t kMostDescribed = 8;

Text<160> describe(const Backtrace& stack, size_t at) {
  if (at >= stack.size) return Text<160>(stack.end == Backtrace::End::kLost ? "no way on" : "the root");
  const Frame& frame = stack.frames[at];
  if (is_own(frame)) return Text<160>("the profiler");
  return Text<160>(base_name(process.dictionary.path(frame.module)), "+0x", Hex{frame.value});
}

void compare(const Backtrace& ours, const Backtrace& theirs) {
  measurement::Header& header = process.header();
  ++std::atomic_ref(header.unwinder_checks);
  const size_t at =
      std::mismatch(ours.frames, ours.frames + ours.size, theirs.frames, theirs.frames + theirs.size).first -
      ours.frames;
  if (at == ours.size && at == theirs.size) return;
  if (++std::atomic_ref(header.unwinder_disagreements) > kMostDescribed || at == 0) return;
  notice::note(Text<600>("Unwinders disagree on the caller of ", describe(ours, at - 1).view(),
                         ": ours finds ", describe(ours, at).view(), ", libunwind ",
                         describe(theirs, at).view(), ".")
                   .view());
}

void cut_at(Backtrace& stack, uintptr_t stop) {
  for (size_t at = 0; at < stack.size; ++at) {
    if (!is_own(stack.frames[at]) || !stack.holds(at, stop)) continue;
    stack.size = at + 1;
    stack.end = Backtrace::End::kStop;
  }
}

}  // namespace

void walk_with_other_unwinder(Thread& thread, const ucontext_t& registers, uintptr_t stop) {
  const OtherUnwinder other = process.other_unwinder;
  const Range stack = thread.stack;
  if (process.settings.unwinder == UnwinderChoice::kCheck) {
    if (!thread.second_backtrace)
      thread.second_backtrace = static_cast<Backtrace*>(map_pages(sizeof(Backtrace)));
    Walker(ThisProcess{}, thread.backtrace, stack).walk(Cursor::from(registers));
    if (thread.second_backtrace) {
      other(registers, stack, *thread.second_backtrace);
      compare(thread.backtrace, *thread.second_backtrace);
    }
  } else {
    other(registers, stack, thread.backtrace);
  }
  cut_at(thread.backtrace, stop);
}

}  // namespace plumbline::run
