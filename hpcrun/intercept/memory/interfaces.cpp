// Allocators' own functions. Their blocks share one table with malloc's, since programs mix the two.
#include "hpcrun/base/memory.hpp"
#include "hpcrun/intercept/memory/allocators.hpp"
#include "hpcrun/intercept/memory/heap.hpp"
#include "hpcrun/intercept/next.hpp"

using namespace plumbline::run;

namespace {

void* block(size_t address) { return reinterpret_cast<void*>(address); }

size_t size_of_text(size_t text, size_t most = PTRDIFF_MAX) {
  return text ? strnlen(static_cast<const char*>(block(text)), most) + 1 : 0;
}

// xallocx resizes in place, and returns the size that the block then has.
[[gnu::always_inline]] inline void* stretched(Label& label, void* address, size_t size, void* result) {
  if (reinterpret_cast<size_t>(result) >= size) heap::resized(label, address, size, [&] { return address; });
  return result;
}

// mi_heap_destroy frees all the blocks of a heap without naming them.
void free_blocks_of(size_t mimalloc_heap) {
  using Visitor = bool (*)(void* heap, void* area, void* block, size_t size, void* argument);
  const auto visit =
      reinterpret_cast<bool (*)(size_t, bool, Visitor, void*)>(first_definition("mi_heap_visit_blocks"));
  const Visitor free_block = [](void*, void*, void* place, size_t size, void*) {
    // An aligned block may begin further in.
    const auto start = reinterpret_cast<uintptr_t>(place);
    for (size_t alignment = 8; place && alignment <= size; alignment *= 2)
      heap::freed(block(round_up(start, alignment)));
    return true;
  };
  if (visit && mimalloc_heap) visit(mimalloc_heap, true, free_block, nullptr);
}

}  // namespace

#define WRAPPER(name)                                       \
  static constinit heap::Interface interface_##name(#name); \
  PLUMBLINE_WRAPPER(name, void*, (size_t a, size_t b, size_t c, size_t d, size_t e, size_t f))
#define CALL(name) interface_##name.real()(a, b, c, d, e, f)

#define REPLACE(name, old, size)                                                      \
  WRAPPER(name) {                                                                     \
    if (old) heap::freed(block(old));                                                 \
    return heap::allocated(interface_##name.label, size, [&] { return CALL(name); }); \
  }
#define ALLOCATE(name, size) REPLACE(name, 0, size)
#define RESIZE(name, old, size)                                                                 \
  WRAPPER(name) {                                                                               \
    return heap::resized(interface_##name.label, block(old), size, [&] { return CALL(name); }); \
  }
#define ALLOCATE_INTO(name, size)                                                                      \
  WRAPPER(name) {                                                                                      \
    void* error = nullptr;                                                                             \
    heap::allocated(interface_##name.label, size, [&] {                                                \
      error = CALL(name);                                                                              \
      return static_cast<int>(reinterpret_cast<intptr_t>(error)) == 0 ? *static_cast<void**>(block(a)) \
                                                                      : nullptr;                       \
    });                                                                                                \
    return error;                                                                                      \
  }
#define FREE(name)         \
  WRAPPER(name) {          \
    heap::freed(block(a)); \
    return CALL(name);     \
  }
#define SPECIAL(name)
#include "hpcrun/intercept/memory/interfaces.def"

WRAPPER(xallocx) { return stretched(interface_xallocx.label, block(a), b, CALL(xallocx)); }
WRAPPER(je_xallocx) { return stretched(interface_je_xallocx.label, block(a), b, CALL(je_xallocx)); }

WRAPPER(mi_heap_destroy) {
  free_blocks_of(a);
  return CALL(mi_heap_destroy);
}

#undef ALLOCATE
#undef ALLOCATE_INTO
#undef FREE
#undef REPLACE
#undef RESIZE
#undef SPECIAL
#define SPECIAL(name) &interface_##name,
#define ALLOCATE(name, ...) SPECIAL(name)
#define ALLOCATE_INTO(name, ...) SPECIAL(name)
#define FREE(name) SPECIAL(name)
#define REPLACE(name, ...) SPECIAL(name)
#define RESIZE(name, ...) SPECIAL(name)

std::span<heap::Interface* const> heap::all_interfaces() {
  static constexpr Interface* kAll[] = {
#include "hpcrun/intercept/memory/interfaces.def"
  };
  return kAll;
}
