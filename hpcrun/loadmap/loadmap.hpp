// Which module owns an address, now. A module is learnt when a frame first lands in it, so loading a
// library costs nothing and no load can be missed. All is usable in a signal handler.
#pragma once

#include <string_view>

#include "hpcrun/base/system.hpp"
#include "hpcrun/loadmap/image.hpp"
#include "hpcrun/store/dictionary.hpp"

namespace plumbline::run::loadmap {

// The last two are those of `loader::start`.
void start(Dictionary& dictionary, std::string_view name_of_vdso, bool is_first, bool use_find_object);

// Null for an address that is not code of a loaded file.
const Mapping* find(uintptr_t address, CheckedMemory& memory);

// Tells the role of a library that has just been loaded, and has code at `address`.
void tell_role(const void* address, ModuleRole role);

// Whether `mapping`, which once held `address`, still does.
bool is_current(const Mapping& mapping, uintptr_t address, CheckedMemory& memory);

// Whether this is the library that starts `main` and threads.
bool is_libc(ModuleId module);
// That, the loader or the vDSO.
bool is_system(ModuleId module);

// A library with a true frame on the stack cannot be unloaded, but one that a guess leads into can.
// While a Pin holds, dlclose waits. It does not hold if a dlclose is already under way.
class Pin : Uncopyable {
 public:
  Pin();
  ~Pin();

  bool holds() const { return holds_; }

 private:
  bool holds_;
};

void begin_unload();
void end_unload();
void after_fork_in_child();

}  // namespace plumbline::run::loadmap
