#include "hpcrun/runtime/path_rewriters.hpp"

#include <catch2/catch.hpp>
#include <memory>
#include <vector>

namespace plumbline::run {
namespace {

using Frames = std::vector<Frame>;
using End = Backtrace::End;

constexpr auto kMain = measurement::Entry::kMainThread;
constexpr Frame kOurs = Frame::code(Mapping::kOwnModule, 0);
constexpr Frame code_at(uint64_t address) { return Frame::code(ModuleId{60'000}, address); }

// The frame at index i has the stack from 100 * i on.
Frames rewritten(const Frames& frames, End end, const SharedPath* outer = nullptr, OpenCall call = {}) {
  static Backtrace stack;
  stack.clear();
  for (const Frame& frame : frames) stack.push(frame, 100 * stack.size);
  stack.end = end;
  PathDraft path{stack, kMain, outer, call};
  rewrite(path);
  const CallPath whole = path.finish();
  return {whole.begin(), whole.end()};
}

}  // namespace

TEST_CASE("the frame of the open call becomes its label, and our other frames and the root go") {
  const LabelId label{7};
  CHECK(rewritten({code_at(1), kOurs, kOurs, code_at(2), code_at(3)}, End::kRoot, nullptr, {250, label}) ==
        Frames{code_at(1), Frame::label(label), code_at(2), Frame::entry(kMain)});
}

TEST_CASE("frames go under a shared path only if their walk stopped there") {
  const Frames creator{code_at(8), Frame::entry(kMain)};
  const SharedPath* origin = SharedPath::of(creator, nullptr);
  CHECK(SharedPath::of(creator, nullptr) == origin);
  CHECK(rewritten({code_at(1), kOurs}, End::kStop, origin) ==
        Frames{code_at(1), code_at(8), Frame::entry(kMain)});
  CHECK(rewritten({code_at(1)}, End::kLost, origin) ==
        Frames{code_at(1), Frame::entry(measurement::Entry::kUnknown)});
}

TEST_CASE("an open call further out, or an OpenMP body, vetoes the cache of known paths") {
  const auto thread = std::make_unique<Thread>();
  const Cursor caller{.sp = 1000};
  thread->call.stack_address = 900;
  CHECK(may_cache_path(*thread, caller));
  (GENERATE(true, false) ? thread->call.stack_address : thread->openmp.body.stack_address) = 1100;
  CHECK_FALSE(may_cache_path(*thread, caller));
}

}  // namespace plumbline::run
