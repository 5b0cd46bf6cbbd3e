#include <sys/mman.h>

#include <catch2/catch.hpp>
#include <memory>
#include <random>

#include "hpcrun/base/checked_memory.hpp"
#include "hpcrun/python/names.hpp"

namespace plumbline::run::python {
namespace {

// A heap of words that are mostly pointers into it, types and small numbers. No access is allowed beside it.
class Garbage {
 public:
  static constexpr size_t kWords = kSmallPage / sizeof(uintptr_t);

  Garbage() { mprotect(words_, kSmallPage, PROT_READ | PROT_WRITE); }
  ~Garbage() { munmap(words_ - kWords, 3 * kSmallPage); }

  uintptr_t pointer() { return reinterpret_cast<uintptr_t>(words_ + random_() % kWords); }

  void stir() {
    for (uintptr_t& word : std::span(words_, kWords)) {
      const uintptr_t choices[] = {pointer(),         pointer(),       pointer(),
                                   1 + random_() % 3, random_() % 256, random_()};
      word = choices[random_() % std::size(choices)];
    }
  }

 private:
  std::mt19937_64 random_{1};
  uintptr_t* words_ =
      static_cast<uintptr_t*>(mmap(nullptr, 3 * kSmallPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
      kWords;
};

TEST_CASE("Python's frames can be read from any garbage, and each has a host in the native stack") {
  const auto dictionary = std::make_unique<Dictionary>();
  const auto native = std::make_unique<Backtrace>();
  Garbage garbage;
  size_t read = 0, named = 0, misplaced = 0;
  for (const Layout& layout : kLayouts) {
    const Interpreter python{layout, nullptr, 1, 2, 3, ModuleId{1}, true, {0, 100}};
    const auto names = std::make_unique<Names>();
    for (int round = 0; round < 300; ++round) {
      garbage.stir();
      forget_all_code();
      native->clear();
      for (uintptr_t at = 0; at < 8; ++at) native->push(Frame::code(ModuleId{1}, 20 * at), garbage.pointer());
      native->end = static_cast<Backtrace::End>(round % 3);
      CheckedMemory memory;
      Activation room[64];
      uint32_t last_host = 0;
      for (const Activation& running :
           read_chain(python, garbage.pointer(), *native, round % 2, memory, room)) {
        ++read;
        named += names->frame_of(python, running, *dictionary, memory).has_value();
        misplaced += running.host < std::exchange(last_host, running.host) || running.host > native->size;
      }
    }
  }
  CHECK(read > 300);
  CHECK(named > 5);
  CHECK(misplaced == 0);
}

}  // namespace
}  // namespace plumbline::run::python
