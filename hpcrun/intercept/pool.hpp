// Memory that can be given back, for any thread, and not from the program's allocator.
#pragma once

#include "hpcrun/base/system.hpp"

namespace plumbline::run {

// Zeroed, or null.
void* allocate(size_t size);
void deallocate(void* block, size_t size);

// Zeroed elements for the length of one call. It is empty if there is no memory.
template <typename Element>
class Scratch : Uncopyable {
 public:
  ~Scratch() {
    if (elements_) deallocate(elements_, size_ * sizeof(Element));
  }

  // Only once.
  bool resize(size_t size) {
    elements_ = static_cast<Element*>(allocate(size * sizeof(Element)));
    size_ = elements_ ? size : 0;
    return elements_ != nullptr;
  }

  size_t size() const { return size_; }
  Element& operator[](size_t index) const { return elements_[index]; }

 private:
  Element* elements_ = nullptr;
  size_t size_ = 0;
};

}  // namespace plumbline::run
