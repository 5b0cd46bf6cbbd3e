#pragma once

#include "hpcrun/base/memory.hpp"
#include "hpcrun/base/memory_reader.hpp"

namespace plumbline::run {

// Reads this process. It remembers what the kernel said of a few pages, so it must not outlive one sample.
class CheckedMemory final : public MemoryReader {
 public:
  // `range` is known to be readable, and costs no system call.
  void trust(Range range) { trusted_ = range; }

  const void* find(uintptr_t address, size_t size) override {
    return trusted_.contains(address, size) || probe(address, size) ? reinterpret_cast<void*>(address)
                                                                    : nullptr;
  }

  // For an address that is known to be readable.
  static uintptr_t word_at(uintptr_t address) { return *reinterpret_cast<const uintptr_t*>(address); }

 private:
  static constexpr size_t kRemembered = 16;

  bool probe(uintptr_t address, size_t size);

  Range trusted_;
  uintptr_t readable_pages_[kRemembered] = {};
};

}  // namespace plumbline::run
