#include "hpcrun/intercept/libc/probes.hpp"

#include <link.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "hpcrun/intercept/labels/tools.hpp"
#include "hpcrun/intercept/mpi/redirect.hpp"
#include "hpcrun/intercept/next.hpp"
#include "hpcrun/intercept/python.hpp"
#include "hpcrun/loadmap/loadmap.hpp"

namespace plumbline::run {
namespace {

uint64_t libraries_checked = 0;
void (*library_watcher)(const Library&) = nullptr;

// These exports wrap nothing, so the program may find them.
bool stands_alone(std::string_view name) {
  return name.starts_with("plumbline_") || name.starts_with("hpctoolkit_") || name == "__gmon_start__" ||
         name == "__asan_default_options";
}

void clear_weak_references(const Library& library, bool came_with_program) {
  library.for_each_import(false, [&](const Library::Import& import) {
    if (!import.is_weak || !*import.slot || stands_alone(import.name) || !is_our_code(*import.slot)) return;
    if (!(came_with_program ? find_next(import.name) : find_for(library, import.name)))
      library.rebind(import, nullptr);
  });
}

// By what it defines, whatever its file is called. LLVM's OpenMP runtime has GNU's entry points too.
void tell_role(const Library& library) {
  if (const void* mpi = library.definition(mpi::kSignOfMpi)) {
    loadmap::tell_role(mpi, ModuleRole::kMpi);
  } else if (const void* openmp = library.definition("GOMP_parallel");
             openmp && library.definition("omp_get_wtick")) {
    loadmap::tell_role(openmp, ModuleRole::kRuntime);
  }
}

// Whether dlsym would find our wrapper where, but for us, it would find nothing.
[[gnu::noinline]] bool is_only_ours(void* handle, const char* name, const void* caller) {
  if (!is_our_export(name) || stands_alone(name) || libc_dlsym()(RTLD_NEXT, name)) return false;
  const std::optional<Library> library = Library::at(caller);
  if (handle == RTLD_NEXT) {
    const std::optional<Library> next = Library::find([&](const Library& each) {
      return library && each.place() > library->place() && each.definition(name);
    });
    return next && is_our_code(next->definition(name));
  }
  if (!is_our_code(libc_dlsym()(handle, name))) return false;
  // A GPU's driver opens our plug-in by name.
  if (handle != RTLD_DEFAULT)
    return !is_our_code(reinterpret_cast<void*>(static_cast<link_map*>(handle)->l_addr));
  return !library || !find_in_group(*library, name);
}

// It leaves a message for dlerror, as any failure does.
[[gnu::noinline]] void* fail_to_find(const char* name) {
  void* volatile nothing = libc_dlsym()(RTLD_NEXT, name);  // No tail call: the search must start after us.
  return nothing;
}

}  // namespace

void check_new_libraries() {
  struct Counts {
    size_t loaded_now = 0;
    uint64_t loaded_ever = 0;
  } counts;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* opaque) {
        Counts& sum = *static_cast<Counts*>(opaque);
        sum = {sum.loaded_now + 1, info->dlpi_adds};
        return info->dlpi_adds == libraries_checked ? 1 : 0;
      },
      &counts);
  const uint64_t before = std::exchange(libraries_checked, counts.loaded_ever);
  const size_t first = counts.loaded_now - std::min<size_t>(counts.loaded_now, counts.loaded_ever - before);
  for (size_t place = first; place < counts.loaded_now; ++place) {
    const std::optional<Library> library = Library::at_place(place);
    if (!library) break;
    clear_weak_references(*library, before == 0);
    if (place > 0) tell_role(*library);
    mpi::redirect(*library);
    python::look_at(*library);
    if (library_watcher) library_watcher(*library);
  }
}

void plumbline_watch_libraries(void (*watcher)(const Library&)) { library_watcher = watcher; }

}  // namespace plumbline::run

// dlsym searches by who its caller is, which the tail call preserves.
PLUMBLINE_EXPORT void* dlsym(void* handle, const char* name) noexcept {
  using namespace plumbline::run;
  const void* caller = __builtin_return_address(0);
  if (void* wrapper = mpi::wrapper_for_dlsym(handle, name, caller)) return wrapper;
  if (void* callback = tools::callback_for_dlsym(handle, name)) return callback;
  return is_only_ours(handle, name, caller) ? fail_to_find(name) : next_dlsym()(handle, name);
}
