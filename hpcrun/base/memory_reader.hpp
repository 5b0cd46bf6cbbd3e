#pragma once

#include <cstdint>
#include <cstring>

namespace plumbline::run {

// Half open.
struct Range {
  bool contains(uintptr_t address) const { return address - start < end - start; }
  bool contains(uintptr_t address, size_t size) const { return contains(address) && size <= end - address; }

  uintptr_t start = 0;
  uintptr_t end = 0;
};

// Reads an address space, which need not be ours, at addresses that may be garbage.
class MemoryReader {
 public:
  // Where we can read these bytes, or null.
  virtual const void* find(uintptr_t address, size_t size) = 0;

  bool can_read(uintptr_t address, size_t size) { return find(address, size) != nullptr; }

  template <typename Value>
  bool read(uintptr_t address, Value& value, size_t size = sizeof(Value)) {
    const void* bytes = find(address, size);
    if (bytes) std::memcpy(&value, bytes, size);
    return bytes != nullptr;
  }

 protected:
  ~MemoryReader() = default;
};

}  // namespace plumbline::run
