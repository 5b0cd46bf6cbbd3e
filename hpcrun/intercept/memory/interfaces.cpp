// Wraps allocators' own functions. Their blocks share one table with malloc's, since programs mix the two.
//
// An allocator may be loaded late or privately, and more than once. A block must never go to the wrong copy,
// so the wrappers serve only the first, and the callers of any other are bound straight to it.
#include <algorithm>

#include "hpcrun/base/memory.hpp"
#include "hpcrun/intercept/memory/heap.hpp"
#include "hpcrun/intercept/next.hpp"

namespace plumbline::run::heap {
namespace {

struct Interface {
  // None takes more than six arguments, or any that is not an integer or a pointer.
  using Function = void* (*)(size_t, size_t, size_t, size_t, size_t, size_t);

  explicit constexpr Interface(const char* symbol) : name(symbol), label(symbol) {}

  Function real() {
    void* address = next.load(std::memory_order_relaxed);
    return reinterpret_cast<Function>(address ? address : find_at_first_call());
  }

  [[gnu::cold, gnu::noinline]] void* find_at_first_call() {
    void* address = first_definition(name.data());
    if (!address) die_of_undefined(name.data());
    return next = address;
  }

  std::string_view name;
  Label label;
  std::atomic<void*> next = nullptr;
};

void* block(size_t address) { return reinterpret_cast<void*>(address); }

size_t size_of_text(size_t text, size_t most = PTRDIFF_MAX) {
  return text ? strnlen(static_cast<const char*>(block(text)), most) + 1 : 0;
}

// xallocx resizes in place, and returns the size that the block then has.
[[gnu::always_inline]] inline void* stretched(Label& label, void* address, size_t size, void* result) {
  if (reinterpret_cast<size_t>(result) >= size) resized(label, address, size, [&] { return address; });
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
      freed(block(round_up(start, alignment)));
    return true;
  };
  if (visit && mimalloc_heap) visit(mimalloc_heap, true, free_block, nullptr);
}

}  // namespace

#define WRAPPER(name)                                 \
  static constinit Interface interface_##name(#name); \
  PLUMBLINE_WRAPPER(name, void*, (size_t a, size_t b, size_t c, size_t d, size_t e, size_t f))
#define CALL(name) interface_##name.real()(a, b, c, d, e, f)

#define REPLACE(name, old, size)                                                \
  WRAPPER(name) {                                                               \
    if (old) freed(block(old));                                                 \
    return allocated(interface_##name.label, size, [&] { return CALL(name); }); \
  }
#define ALLOCATE(name, size) REPLACE(name, 0, size)
#define RESIZE(name, old, size)                                                           \
  WRAPPER(name) {                                                                         \
    return resized(interface_##name.label, block(old), size, [&] { return CALL(name); }); \
  }
#define ALLOCATE_INTO(name, size)                                                                      \
  WRAPPER(name) {                                                                                      \
    void* error = nullptr;                                                                             \
    allocated(interface_##name.label, size, [&] {                                                      \
      error = CALL(name);                                                                              \
      return static_cast<int>(reinterpret_cast<intptr_t>(error)) == 0 ? *static_cast<void**>(block(a)) \
                                                                      : nullptr;                       \
    });                                                                                                \
    return error;                                                                                      \
  }
#define FREE(name)     \
  WRAPPER(name) {      \
    freed(block(a));   \
    return CALL(name); \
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

namespace {

constexpr Interface* kInterfaces[] = {
#include "hpcrun/intercept/memory/interfaces.def"
};

// It is looked up anew, since its library may have gone.
Interface* refreshed_interface(const char* name) {
  if (name[0] == '_') return nullptr;  // As most of a large library's are.
  const auto* found = std::ranges::find(kInterfaces, std::string_view(name), &Interface::name);
  if (found == std::end(kInterfaces)) return nullptr;
  (*found)->next = first_definition(name);
  return *found;
}

void note_other_copy(const char* name) {
  static std::atomic_flag is_noted;
  if (is_noted.test_and_set()) return;
  plumbline_services.note(Text<256>("More than one library defines ", name,
                                    ". MEMORY counts only the calls that go to the first.")
                              .c_str());
}

void bind_allocator_calls(const Library& library) {
  // What the loader allocates for us is not the program's.
  const bool was_in_profiler = std::exchange(of_thread.is_in_profiler, true);
  library.for_each_import(true, [&](const Library::Import& import) {
    const Interface* interface = refreshed_interface(import.name);
    if (!interface || !interface->next) return;
    const bool may_reach_us = is_our_code(*import.slot) || (import.is_call && library.holds(*import.slot));
    if (!may_reach_us) return;
    void* its_own = find_after_ours(import.name);
    if (!its_own) its_own = find_in_group(library, import.name);
    if (!its_own || its_own == interface->next) return;
    library.rebind(import, its_own);
    note_other_copy(import.name);
  });
  of_thread.is_in_profiler = was_in_profiler;
}

// Our wrapper, if the library with this handle has the function that it serves.
[[gnu::noinline]] void* wrapper_in_place_of(void* handle, const char* name) {
  const Interface* interface = refreshed_interface(name);
  if (!interface || !interface->next || handle == RTLD_DEFAULT || handle == RTLD_NEXT) return nullptr;
  void* found = libc_dlsym()(handle, name);
  if (found && found != interface->next && !is_our_code(found)) note_other_copy(name);
  void* wrapper = found == interface->next ? libc_dlsym()(RTLD_DEFAULT, name) : nullptr;
  return is_our_code(wrapper) ? wrapper : nullptr;
}

[[gnu::constructor]] void watch_allocators() {
  plumbline_watch_libraries(bind_allocator_calls);
  const Library program(*_r_debug.r_map);
  // An allocator that has malloc too gets a note of its own.
  if (program.definition("malloc")) return;
  for (const Interface* interface : kInterfaces) {
    if (!program.definition(interface->name.data())) continue;
    return plumbline_services.note(
        Text<256>(interface->name,
                  " is built into the executable, where MEMORY cannot see it. Link "
                  "the allocator as a shared library.")
            .c_str());
  }
}

}  // namespace

}  // namespace plumbline::run::heap

// TBB and Python's ctypes take an allocator's functions from its handle. The tail call preserves the caller.
PLUMBLINE_EXPORT void* dlsym(void* handle, const char* name) noexcept {
  void* wrapper = plumbline::run::heap::wrapper_in_place_of(handle, name);
  return wrapper ? wrapper : plumbline::run::next_dlsym()(handle, name);
}
