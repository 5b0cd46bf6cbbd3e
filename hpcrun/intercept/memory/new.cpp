// The operators new and delete, which in allocators such as jemalloc do not go through malloc and free.
// They are known by their mangled names, so that the C++ library is not needed.
#include "hpcrun/intercept/memory/heap.hpp"
#include "hpcrun/intercept/next.hpp"

using namespace plumbline::run;

// For single objects and for arrays: plain, without exceptions, aligned, and for delete also with a size.
#define NEW_FORMS(FORM, stem) \
  FORM(stem) FORM(stem##RKSt9nothrow_t) FORM(stem##St11align_val_t) FORM(stem##St11align_val_tRKSt9nothrow_t)
#define DELETE_FORMS(FORM, stem) NEW_FORMS(FORM, stem) FORM(stem##m) FORM(stem##mSt11align_val_t)
#define OPERATORS(NEW, DELETE) \
  NEW_FORMS(NEW, _Znwm) NEW_FORMS(NEW, _Znam) DELETE_FORMS(DELETE, _ZdlPv) DELETE_FORMS(DELETE, _ZdaPv)

namespace {

using New = void* (*)(size_t, uintptr_t, uintptr_t);
using Delete = void (*)(void*, uintptr_t, uintptr_t);

struct Operator {
  const char* symbol;
  std::atomic<void*> next = nullptr;
};

#define DECLARE(symbol) constinit Operator operator_##symbol{#symbol};
OPERATORS(DECLARE, DECLARE)

constinit Label label_new("operator new");

bool find_operator(Operator& wanted) {
  // What the loader allocates for us is not the program's.
  const bool was_in_profiler = std::exchange(heap::of_thread.is_in_profiler, true);
  if (!wanted.next) wanted.next = find_anywhere(wanted.symbol);
  heap::of_thread.is_in_profiler = was_in_profiler;
  return wanted.next != nullptr;
}

// All at once, so that no library that is loaded in between can come to delete what another's new gave out.
// And at the start if they are there by then, since a thread that needs the loader's lock can deadlock.
[[gnu::constructor]] void find_operators() {
  if (!find_operator(operator__Znwm)) return;
#define LOOK_UP(symbol) find_operator(operator_##symbol);
  OPERATORS(LOOK_UP, LOOK_UP)
}

template <typename Function>
Function next_of(Operator& wanted) {
  if (!wanted.next.load(std::memory_order_relaxed)) [[unlikely]] {
    find_operators();
    if (!find_operator(wanted)) die_of_undefined(wanted.symbol);
  }
  return reinterpret_cast<Function>(wanted.next.load(std::memory_order_relaxed));
}

}  // namespace

#define WRAP_NEW(symbol)                                                                \
  PLUMBLINE_WRAPPER(symbol, void*, (size_t size, uintptr_t second, uintptr_t third)) {  \
    const New next = next_of<New>(operator_##symbol);                                   \
    return heap::allocated(label_new, size, [&] { return next(size, second, third); }); \
  }
#define WRAP_DELETE(symbol)                                                             \
  PLUMBLINE_WRAPPER(symbol, void, (void* address, uintptr_t second, uintptr_t third)) { \
    heap::freed(address);                                                               \
    next_of<Delete>(operator_##symbol)(address, second, third);                         \
  }
OPERATORS(WRAP_NEW, WRAP_DELETE)
