#include "hpcrun/intercept/mpi/redirect.hpp"

#include <dlfcn.h>

#include "hpcrun/intercept/lookup.hpp"
#include "hpcrun/intercept/mpi/intercept.hpp"
#include "hpcrun/intercept/mpi/library.hpp"
#include "hpcrun/intercept/mpi/omissions.hpp"
#include "hpcrun/runtime/process.hpp"

namespace plumbline::run::mpi {
namespace {

size_t libraries_at_start = 0;
bool is_told_of_libraries = true;

bool is_defined_at(const char* name, const void* address) {
  return address && Library::find([&](const Library& each) { return each.definition(name) == address; });
}

// What a call that is not bound yet will reach. Null if that depends on how the libraries were opened.
void* foreseen_definition(const char* name) {
  void* first = nullptr;
  bool has_rival = false;
  Library::find([&](const Library& each) {
    void* address = each.definition(name);
    has_rival = address && first;
    if (!first) first = address;
    // Those that came with the program are searched first, in this order.
    return has_rival || (first && each.place() < libraries_at_start);
  });
  if (has_rival) note_omission(second_definition);
  return has_rival ? nullptr : first;
}

// Whether the wrapper now calls `function`.
bool put_in_front(const Wrapper& wrapper, void* function) {
  Entry& entry = *wrapper.entry;
  const Library program(*_r_debug.r_map);
  // A tool in the executable gets most calls directly, so all are counted where it passes them on.
  if (!is_defined_at(entry.symbol, function) || function == program.definition(entry.symbol)) return false;
  const void* known = entry.next;
  if (known == function) return true;
  // An earlier one may have been unloaded.
  if (known && (library.find_linked || is_defined_at(entry.symbol, known))) {
    note_omission(second_definition);
    return false;
  }
  bind(entry, function,
       entry.signature.binding == Binding::kProfiling && program.definition(entry.symbol + 1));
  return true;
}

// Null if it is not known.
void* target_of(const Library& user, const Library::Import& import) {
  const bool is_unbound =
      import.is_call && user.holds(*import.slot) && *import.slot != user.definition(import.name);
  return is_unbound ? foreseen_definition(import.name) : *import.slot;
}

// A library that is opened with RTLD_DEEPBIND finds libc's dlsym before ours.
void redirect_dlsym(const Library& user, const Library::Import& import) {
  void* first = foreseen_definition(import.name);
  const void* target = target_of(user, import);
  if (is_our_code(first) && *import.slot != first &&
      (target == first || target == reinterpret_cast<void*>(libc_dlsym())))
    user.rebind(import, first);
}

void redirect_imports(const Library& user) {
  user.for_each_import(true, [&](const Library::Import& import) {
    if (const Wrapper wrapper = find_wrapper(import.name); wrapper.entry) {
      if (put_in_front(wrapper, target_of(user, import))) user.rebind(import, wrapper.function);
    } else if (import.name[0] == 'd' && std::strcmp(import.name, "dlsym") == 0) {
      redirect_dlsym(user, import);
    }
  });
}

// A program that is built with -pg has its own __gmon_start__, so we are not told of new libraries. We find
// them when it calls dlsym on one.
void catch_up_with(void* handle) {
  static constinit std::atomic<void*> last = nullptr;
  if (last.exchange(handle) == handle) return;
  const std::optional<Library> opened = Library::at(static_cast<const link_map*>(handle)->l_ld);
  for (std::optional<Library> each = opened; each && each->root().place() == opened->place();
       each = Library::at_place(each->place() + 1)) {
    redirect(*each);
  }
}

void* find_as_dlsym_would(void* handle, const char* name, const void* caller) {
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT) return libc_dlsym()(handle, name);
  const std::optional<Library> asker = Library::at(caller);
  if (!asker) return nullptr;
  // From a library, this is a tool that looks for the function behind its own.
  if (handle == RTLD_NEXT) return asker->place() == 0 ? find_next(name) : nullptr;
  void* global = libc_dlsym()(RTLD_DEFAULT, name);
  return global ? global : find_in_group(*asker, name);
}

}  // namespace

void redirect(const Library& newcomer) {
  if (!process.is_measured()) return;
  if (libraries_at_start == 0) {
    for (const link_map* map = _r_debug.r_map; map; map = map->l_next) ++libraries_at_start;
    is_told_of_libraries = !Library(*_r_debug.r_map).definition("__gmon_start__");
  }
  if (newcomer.definition(kSignOfMpi)) {
    process.note_mpi_library();
    Library::find([&](const Library& earlier) {
      if (earlier.place() < newcomer.place()) redirect_imports(earlier);
      return earlier.place() >= newcomer.place();
    });
  }
  if (process.has_mpi) redirect_imports(newcomer);
}

void* wrapper_for_dlsym(void* handle, const char* name, const void* caller) {
  if (!is_told_of_libraries && handle != RTLD_DEFAULT && handle != RTLD_NEXT) catch_up_with(handle);
  const Wrapper wrapper = process.is_measured() ? find_wrapper(name) : Wrapper{};
  void* function = wrapper.entry ? find_as_dlsym_would(handle, name, caller) : nullptr;
  if (!function) return nullptr;
  if (!Library::at(function)) note_omission(other_namespace);
  return process.has_mpi && put_in_front(wrapper, function) ? wrapper.function : nullptr;
}

}  // namespace plumbline::run::mpi
