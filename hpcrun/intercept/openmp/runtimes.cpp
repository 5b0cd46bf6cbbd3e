#include "hpcrun/intercept/openmp/runtimes.hpp"

#include <new>
#include <utility>

#include "hpcrun/intercept/next.hpp"
#include "hpcrun/loadmap/loader.hpp"
#include "hpcrun/runtime/thread.hpp"

// Where our own library starts.
extern "C" [[gnu::visibility("hidden")]] const Elf64_Ehdr __ehdr_start;

namespace plumbline::run::openmp {
namespace {

// What one library's calls go to. They are never freed, but used again once their library has gone.
struct Bindings {
  static constexpr uintptr_t kUnused = 1, kChanging = 2;

  bool claim(uintptr_t expected) { return library.compare_exchange_strong(expected, kChanging); }

  std::atomic<uintptr_t> library = kChanging;  // Where it starts.
  const void* code = nullptr;                  // Some of its code.
  void* functions[EntryPoint::kMost] = {};
  // The loader keeps a runtime loaded for as long as a library is bound to it. These handles do the same.
  void* holds[EntryPoint::kMost] = {};
  Bindings* next = nullptr;
};

EntryPoint* entry_points[EntryPoint::kMost];
size_t entry_point_count = 0;
std::atomic<Bindings*> all_bindings;

loader::Object object_at(const void* code) {
  CheckedMemory memory;
  return loader::find(reinterpret_cast<uintptr_t>(code), memory).value_or(loader::Object{});
}

uintptr_t library_of(const void* code) { return object_at(code).image.start; }

void* known_definition(uintptr_t library, size_t index) {
  for (const Bindings* known = all_bindings; known; known = known->next) {
    if (known->library == library && known->functions[index]) return known->functions[index];
  }
  return nullptr;
}

int count_runtimes() {
  int count = 0;
  Library::find([&](const Library& library) {
    for (const char* name : {"/libgomp", "/libomp.", "/libomp-", "/libiomp"}) {
      if (std::strstr(library.path(), name)) ++count;
    }
    return false;
  });
  return count;
}

// Whether the loader has bound any of the calls that we do not wrap to the runtime that has `function`.
bool is_bound_to(const Library& library, const void* function) {
  const std::optional<Library> runtime = Library::at(function);
  bool is_bound = runtime && runtime->place() == library.place();
  library.for_each_import(
      true, [&](const Library::Import& import) { is_bound |= runtime && runtime->holds(*import.slot); });
  return is_bound;
}

// A runtime that all libraries can see comes first, unless this library was bound before that was loaded.
void* choose(const std::optional<Library>& library, const char* name) {
  void* global = find_next(name);
  if (!library || (global && object_at(global).is_permanent)) return global;
  void* own = find_in_group(*library, name);
  return !global || (own && own != global && is_bound_to(*library, own)) ? own : global;
}

Bindings* acquire_bindings() {
  for (Bindings* known = all_bindings; known; known = known->next) {
    if (known->claim(Bindings::kUnused)) return known;
  }
  void* place = allocate_forever(sizeof(Bindings));
  if (!place) return nullptr;
  auto* bindings = new (place) Bindings{.next = all_bindings};
  while (!all_bindings.compare_exchange_weak(bindings->next, bindings)) continue;
  return bindings;
}

// All at once, on the thread that opens the first region. A worker could not ask the loader while its
// opener, running a constructor, held the loader's lock.
void bind(const void* code, const EntryPoint& called) {
  Bindings* bindings = acquire_bindings();
  if (!bindings) return;
  const std::optional<Library> library = Library::at(code);
  const uintptr_t start = library_of(code);
  uintptr_t held = 0;
  for (EntryPoint* entry : std::span(entry_points, entry_point_count)) {
    void* function = choose(library, entry->name);
    // After a tail call, `code` is not the true caller's.
    if (!function && entry == &called) function = find_or_die(entry->name);
    const loader::Object runtime = object_at(function);
    if (runtime.is_permanent) entry->only_definition = function;
    const bool must_hold = function && !runtime.is_permanent && runtime.image.start != start &&
                           runtime.image.start != std::exchange(held, runtime.image.start);
    bindings->functions[entry->index] = function;
    bindings->holds[entry->index] = must_hold ? hold_library_at(function) : nullptr;
  }
  bindings->code = code;
  bindings->library = start;
}

// libgomp leaves its workers asleep in its code when it is unloaded. A sample that woke one would kill it.
bool would_strand_workers(void* runtime) {
  bool has_workers = false;
  Thread::for_each([&](const Thread& thread) { has_workers |= thread.openmp.last_team != nullptr; });
  if (!has_workers || !process.settings.can_wake_threads()) return false;
  const bool is_llvms = libc_dlsym()(runtime, "__kmpc_fork_call") != nullptr;
  dlerror();
  return !is_llvms;
}

}  // namespace

void EntryPoint::add_to_table() {
  if (entry_points[index] == this) return;
  label = process.dictionary.label(name, role);
  index = entry_point_count++;
  entry_points[index] = this;
}

void* EntryPoint::find(const void* code) {
  // Before glibc 2.34, other libraries' constructors can run before ours.
  add_to_table();
  uintptr_t library = library_of(code);
  if (running_body && library == reinterpret_cast<uintptr_t>(&__ehdr_start))
    library = library_of(code = running_body);
  void* function = known_definition(library, index);
  // A body has called into another library. See `bind` for why a worker should not ask the loader.
  if (!function && running_body && count_runtimes() == 1)
    function = known_definition(library_of(running_body), index);
  if (function) return function;

  bind(code, *this);
  function = known_definition(library, index);
  return function ? function : find_or_die(name);
}

void forget_unloaded_libraries() {
  for (Bindings* known = all_bindings; known; known = known->next) {
    const uintptr_t library = known->library;
    if (library <= Bindings::kChanging || library_of(known->code) == library || !known->claim(library))
      continue;
    for (size_t index = 0; index < entry_point_count; ++index) {
      // If a destructor took the hold, the runtime has been unloaded all the same.
      void* runtime = known->holds[index];
      if (runtime && library_of(known->functions[index]) != 0 && !would_strand_workers(runtime))
        dlclose(runtime);
    }
    known->library = Bindings::kUnused;
  }
}

}  // namespace plumbline::run::openmp
