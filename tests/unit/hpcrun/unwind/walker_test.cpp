#include <execinfo.h>
#include <pthread.h>
#include <sys/mman.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <random>

#include "hpcrun/loadmap/this_process.hpp"
#include "hpcrun/unwind/recovery.hpp"
#include "hpcrun/unwind/steps.hpp"

namespace plumbline::run {
namespace {

Backtrace walked;

void start_loadmap() {
  static Dictionary modules;
  static const bool started =
      (loadmap::start(modules, "vdso", false, true), ThisProcess::learn_roots(), true);
  REQUIRE(started);
}

// Returns glibc's view of the same stack.
std::vector<void*> walk_at_depth(int depth) {
  if (depth > 0) return walk_at_depth(depth - 1);
  Walker(ThisProcess{}, walked, {}).walk(Cursor::caller());
  std::vector<void*> addresses(10'000);
  addresses.resize(backtrace(addresses.data(), static_cast<int>(addresses.size())));
  return addresses;
}

// The words of a stack that is gone, which were at `range`.
struct StackCopy {
  Range range;
  std::vector<uintptr_t> words;
  Cursor innermost;
};

// That stack, with the modules of this process and a cache of its own.
struct CopiedSpace {
  class Memory final : public MemoryReader {
   public:
    explicit Memory(const StackCopy& stack) : stack_(stack) {}
    void trust(Range) {}
    const void* find(uintptr_t address, size_t size) override {
      return stack_.range.contains(address, size) ? in_copy(address) : code.find(address, size);
    }
    uintptr_t word_at(uintptr_t address) const { return *static_cast<const uintptr_t*>(in_copy(address)); }

    CheckedMemory code;

   private:
    const void* in_copy(uintptr_t address) const {
      return reinterpret_cast<const char*>(stack_.words.data()) + (address - stack_.range.start);
    }
    const StackCopy& stack_;
  };
  struct Pin {
    bool holds() const { return true; }
  };

  Memory memory() const { return Memory(*stack); }
  const Mapping* find_mapping(uintptr_t address, Memory& from) const {
    return loadmap::find(address, from.code);
  }
  bool is_current(const Mapping&, uintptr_t, Memory&) const { return true; }
  RuleCache& rules() const { return *cache; }
  uintptr_t coroutine_return_address() const { return 0; }
  uintptr_t initial_stack_pointer() const { return 0; }

  const StackCopy* stack;
  RuleCache* cache;
};

StackCopy copied;

[[gnu::noinline, gnu::no_sanitize_address]] void walk_and_copy() {
  copied.innermost = Cursor::caller();
  copied.range.start = copied.innermost.sp;
  Walker(ThisProcess{}, walked, copied.range).walk(copied.innermost);
  size_t size = 0;
  for (uintptr_t at = copied.range.start; at < copied.range.end; at += sizeof at)
    copied.words[size++] = *reinterpret_cast<const volatile uintptr_t*>(at);
}

[[gnu::noinline]] void* raise_at_depth(void* depth) {
  if (!depth) return raise(SIGUSR1), nullptr;
  void* volatile result = raise_at_depth(static_cast<char*>(depth) - 1);
  return result;
}

}  // namespace

TEST_CASE("a copy of a stack with a signal handler on it gives the same frames, once the stack is gone") {
  constexpr size_t kSize = 4 << 20, kDepth = 40;
  start_loadmap();
  void* stack = mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  copied = {{0, reinterpret_cast<uintptr_t>(stack) + kSize},
            std::vector<uintptr_t>(kSize / sizeof(uintptr_t))};
  const sighandler_t before = signal(SIGUSR1, [](int) { walk_and_copy(); });
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack, kSize);
  pthread_t thread;
  REQUIRE(pthread_create(&thread, &attributes, raise_at_depth, reinterpret_cast<void*>(kDepth)) == 0);
  pthread_join(thread, nullptr);
  signal(SIGUSR1, before);
  REQUIRE(mprotect(stack, kSize, PROT_NONE) == 0);

  static Backtrace of_copy;
  static RuleCache cache;
  // The second walk finds its rules in the cache, and takes the quick steps.
  for (int walk = 0; walk < 2; ++walk) {
    Walker(CopiedSpace{&copied, &cache}, of_copy, copied.range).walk(copied.innermost);
    CHECK(of_copy.end == Backtrace::End::kRoot);
    CHECK(of_copy.size > kDepth);
    CHECK(of_copy.interruptions == 1);
    CHECK(std::ranges::equal(std::span(of_copy.frames, of_copy.size), std::span(walked.frames, walked.size)));
  }
  munmap(stack, kSize);
}

TEST_CASE("a walk finds the frames that glibc finds, and keeps both ends of a deep stack") {
  start_loadmap();
  const std::vector<void*> expected = walk_at_depth(GENERATE(5, 3000));
  REQUIRE(walked.end == Backtrace::End::kRoot);
  REQUIRE(walked.size <= 2 * Backtrace::kKeptAtEachEnd);
  // A sanitizer's wrapper may add a frame at the inner end of glibc's, so they are matched from the root.
  const size_t count = walked.size + walked.omitted;
  REQUIRE(expected.size() - count <= 2);
  CheckedMemory memory;
  size_t differing = 0;
  for (size_t at = 0; at < walked.size; ++at) {
    const size_t depth = at + (at < Backtrace::kKeptAtEachEnd ? 0 : walked.omitted);
    const uintptr_t site = reinterpret_cast<uintptr_t>(expected[expected.size() - count + depth]) - 1;
    differing += walked.frames[at] != frame_at(site, loadmap::find(site, memory));
  }
  CHECK(differing == 0);
}

TEST_CASE("a walk from garbage ends, and keeps the frame that it began in") {
  start_loadmap();
  const std::vector<void*> code = walk_at_depth(3);
  std::mt19937_64 random(7);
  std::vector<uintptr_t> stack(512);
  const auto garbage = [&]() -> uintptr_t {
    const uintptr_t kinds[] = {
        random(), random() % 64, reinterpret_cast<uintptr_t>(&stack[random() % stack.size()]),
        reinterpret_cast<uintptr_t>(code[random() % code.size()]) + random() % 2 * (random() % 99)};
    return kinds[random() % std::size(kinds)];
  };
  for (int round = 0; round < 300; ++round) {
    std::ranges::generate(stack, garbage);
    Walker(ThisProcess{}, walked, {}).walk({garbage(), garbage(), garbage(), true});
    REQUIRE(walked.size > 0);
    REQUIRE(walked.effort < Walker<ThisProcess>::kMostFrames);
  }
}

}  // namespace plumbline::run
