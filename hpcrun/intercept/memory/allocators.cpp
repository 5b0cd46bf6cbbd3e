#include "hpcrun/intercept/memory/allocators.hpp"

#include <algorithm>

#include "hpcrun/intercept/memory/heap.hpp"
#include "hpcrun/intercept/next.hpp"

namespace plumbline::run::heap {
namespace {

// It is looked up anew, since its library may have gone.
Interface* refreshed_interface(const char* name) {
  if (name[0] == '_') return nullptr;  // As most of a large library's are.
  const std::span interfaces = all_interfaces();
  const auto found = std::ranges::find(interfaces, std::string_view(name), &Interface::name);
  if (found == interfaces.end()) return nullptr;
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
  for (const Interface* interface : all_interfaces()) {
    if (!program.definition(interface->name.data())) continue;
    return plumbline_services.note(
        Text<256>(interface->name,
                  " is built into the executable, where MEMORY cannot see it. Link "
                  "the allocator as a shared library.")
            .c_str());
  }
}

}  // namespace

void* Interface::find_at_first_call() {
  void* address = first_definition(name.data());
  if (!address) die_of_undefined(name.data());
  return next = address;
}

}  // namespace plumbline::run::heap

// TBB and Python's ctypes take an allocator's functions from its handle. The tail call preserves the caller.
PLUMBLINE_EXPORT void* dlsym(void* handle, const char* name) noexcept {
  void* wrapper = plumbline::run::heap::wrapper_in_place_of(handle, name);
  return wrapper ? wrapper : plumbline::run::next_dlsym()(handle, name);
}
