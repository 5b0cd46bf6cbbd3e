#include "hpcrun/intercept/lookup.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "hpcrun/base/system.hpp"
#include "hpcrun/base/text.hpp"
#include "hpcrun/intercept/versions.hpp"

namespace plumbline::run {
namespace {

constexpr int kIfLoaded = RTLD_NOLOAD | RTLD_LAZY;

// A failed look-up must not become the program's `dlerror` or `errno`.
class KeepErrors : Uncopyable {
 public:
  ~KeepErrors() {
    dlerror();
    errno = error_;
  }

 private:
  int error_ = errno;
};

void* find_in(const char* library, const char* name) {
  void* handle = library && *library ? dlopen(library, kIfLoaded) : nullptr;
  if (!handle) return nullptr;
  void* address = libc_dlsym()(handle, name);
  dlclose(handle);
  return address;
}

void* keep_unless_ours(void* address) {
  if (!address) return nullptr;
  const std::optional<Library> owner = Library::at(address);
  if (!owner || owner->holds(&kIfLoaded)) return nullptr;
  dlopen(owner->path(), kIfLoaded | RTLD_NODELETE);
  return address;
}

[[gnu::noinline]] void* find_in_any_library(const char* name) {
  const KeepErrors kept;
  for (size_t place = 0;; ++place) {
    // The name is copied out, since dlopen within dl_iterate_phdr would take the loader's locks out of order.
    Path library;
    const auto copy_name = [&](const Library& each) {
      if (each.place() == place) library << each.path();
      return each.place() == place;
    };
    if (!Library::find(copy_name)) return nullptr;
    if (void* address = keep_unless_ours(find_in(library.c_str(), name))) return address;
  }
}

}  // namespace

Dlsym libc_dlsym() {
  static constinit std::atomic<void*> known = nullptr;
  if (!known) known = dlvsym(RTLD_NEXT, "dlsym", PLUMBLINE_FIRST_GLIBC);
  return reinterpret_cast<Dlsym>(known.load());
}

Dlsym next_dlsym() {
  static constinit std::atomic<void*> known = nullptr;
  if (!known) known = find_next("dlsym");
  return reinterpret_cast<Dlsym>(known.load());
}

void* find_next(const char* name) {
  // A failure allocates its message. No allocator is ready for that before libc has set `environ`.
  if (!environ && !first_definition(name)) return nullptr;
  void* address = libc_dlsym()(RTLD_NEXT, name);
  if (!address) dlerror();
  return address;
}

void* find_next(const char* name, const char* version, const char* other_version) {
  // Asking by version passes over a tool that defines the name without one, as no caller would have.
  void* any = find_next(name);
  const KeepErrors kept;
  return any == dlvsym(RTLD_NEXT, name, other_version) ? dlvsym(RTLD_NEXT, name, version) : any;
}

[[gnu::noinline]] void* find_in_group(const Library& library, const char* name) {
  const KeepErrors kept;
  // Each dlopen that has asked for the library adds a group, in which all may use what any of them defines.
  for (size_t from = 0;;) {
    Path root;
    const std::optional<Library> user = Library::find([&](const Library& each) {
      const bool is_user = each.place() >= from && (each.place() == library.place() || each.needs(library));
      if (is_user) root << each.root().path();
      return is_user;
    });
    if (!user) return nullptr;
    if (void* address = find_in(root.c_str(), name); address && !is_our_code(address)) return address;
    from = user->place() + 1;
  }
}

void* find_for(const Library& library, const char* name) {
  void* address = find_next(name);
  return address ? address : find_in_group(library, name);
}

void* hold_library_at(const void* address) {
  const KeepErrors kept;
  const std::optional<Library> owner = Library::at(address);
  return owner ? dlopen(owner->path(), kIfLoaded) : nullptr;
}

void* find_after_ours(const char* name) {
  const KeepErrors kept;
  return keep_unless_ours(libc_dlsym()(RTLD_NEXT, name));
}

void* find_anywhere(const char* name) {
  void* address = find_after_ours(name);
  return address ? address : find_in_any_library(name);
}

void* find_or_die(const char* name) {
  void* address = find_anywhere(name);
  if (!address) die_of_undefined(name);
  return address;
}

const char* library_at(const void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return info.dli_fname;
}

void* find_beside(const void* address, const char* name) {
  const KeepErrors kept;
  void* found = find_in(library_at(address), name);
  // A variable that the program refers to has been copied into it, and only the copy is used.
  void* global = found ? libc_dlsym()(RTLD_DEFAULT, name) : nullptr;
  return global ? global : found;
}

void die_of_undefined(const char* name) {
  const Text<512> message(program_invocation_name, ": symbol lookup error: undefined symbol: ", name, "\n");
  sys(SYS_write, STDERR_FILENO, message.c_str(), message.size());
  _exit(127);
}

}  // namespace plumbline::run
