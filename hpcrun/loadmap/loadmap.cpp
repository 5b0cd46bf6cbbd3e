#include "hpcrun/loadmap/loadmap.hpp"

#include <link.h>

#include <atomic>
#include <new>

#include "hpcrun/loadmap/identity.hpp"
#include "hpcrun/loadmap/loader.hpp"
#include "hpcrun/settings/preload_list.hpp"

namespace plumbline::run::loadmap {
namespace {

struct KnownMapping : Mapping {
  // Addresses and link maps are used again after dlclose, so only the module's own bytes tell whether it is
  // still there.
  Range fingerprint;
  uint64_t fingerprint_hash;
  const KnownMapping* next;  // In its bucket.
};

Dictionary* modules = nullptr;
std::string_view vdso_name;
std::string_view own_folder;
std::atomic<const KnownMapping*> by_start[512];
std::atomic<ModuleId> libc_module, libpthread_module, loader_module, vdso_module;
std::atomic<int> pins, unloads;

uint64_t hash_of(Range range) {
  return content_hash(reinterpret_cast<const void*>(range.start), range.end - range.start);
}

// Our libraries are preloaded, and so are permanent objects, whose names can be trusted.
bool is_ours(const loader::Object& object) {
  if (!object.is_permanent || !object.name) return false;
  const std::string_view name = reinterpret_cast<const char*>(object.name);
  return folder_of(name) == own_folder && base_name(name).starts_with(kLibraryPrefix);
}

// Where the id of this part of the system is kept; null for any other module.
std::atomic<ModuleId>* system_module(const loader::Object& object, const Identity& identity) {
  const std::string_view name = object.is_permanent ? base_name(identity.path.view()) : "";
  if (name.starts_with("libc.so") || name.starts_with("libc-2.")) return &libc_module;
  if (name.starts_with("libpthread")) return &libpthread_module;
  if (object.image.bias == _r_debug.r_ldbase) return &loader_module;
  return identity.module.flags & measurement::kVdso ? &vdso_module : nullptr;
}

// Not inlined, because its path takes 4 KiB of stack.
[[gnu::noinline]] ModuleId define_module(const loader::Object& object, ModuleRole role,
                                         CheckedMemory& memory) {
  const Identity identity(object, vdso_name, memory);
  std::atomic<ModuleId>* system = system_module(object, identity);
  const ModuleId module =
      modules->module(identity.module, identity.path.view(), system ? ModuleRole::kRuntime : role);
  if (system) *system = module;
  return module;
}

const Mapping* find_or_add(uintptr_t address, ModuleRole role, CheckedMemory& memory) {
  const std::optional<loader::Object> object = loader::find(address, memory);
  if (!object) return nullptr;
  const Image& image = object->image;
  std::atomic<const KnownMapping*>& bucket = by_start[hash_combine(0, image.start) % std::size(by_start)];
  for (const KnownMapping* known = bucket; known; known = known->next) {
    if (known->start == image.start && is_current(*known, address, memory)) return known;
  }

  const Range fingerprint = image.fingerprint(memory);
  if (!memory.can_read(fingerprint.start, fingerprint.end - fingerprint.start)) return nullptr;
  const ModuleId module = is_ours(*object) ? Mapping::kOwnModule : define_module(*object, role, memory);
  void* place = module != kNoModule ? allocate_forever(sizeof(KnownMapping)) : nullptr;
  if (!place) return nullptr;
  auto* fresh =
      new (place) KnownMapping{{image.bias, module, object->is_permanent, image.start, image.tables},
                               fingerprint,
                               hash_of(fingerprint),
                               bucket};
  while (!bucket.compare_exchange_weak(fresh->next, fresh)) continue;
  return fresh;
}

}  // namespace

void start(Dictionary& dictionary, std::string_view name_of_vdso, bool is_first, bool use_find_object) {
  modules = &dictionary;
  vdso_name = name_of_vdso;
  loader::start(is_first, use_find_object);
  CheckedMemory memory;
  const std::optional<loader::Object> self = loader::find(reinterpret_cast<uintptr_t>(&start), memory);
  if (self && self->name) own_folder = folder_of(reinterpret_cast<const char*>(self->name));
}

const Mapping* find(uintptr_t address, CheckedMemory& memory) { return find_or_add(address, {}, memory); }

void tell_role(const void* address, ModuleRole role) {
  CheckedMemory memory;
  find_or_add(reinterpret_cast<uintptr_t>(address), role, memory);
}

bool is_current(const Mapping& mapping, uintptr_t address, CheckedMemory& memory) {
  if (mapping.is_permanent) return true;
  const auto& known = static_cast<const KnownMapping&>(mapping);
  const Range fingerprint = known.fingerprint;
  const bool is_mapped =
      fingerprint.end <= mapping.start + kSmallPage && loader::confirms(address, mapping.start);
  if (!is_mapped && !memory.can_read(fingerprint.start, fingerprint.end - fingerprint.start)) return false;
  return hash_of(fingerprint) == known.fingerprint_hash;
}

bool is_libc(ModuleId module) {
  return module != kNoModule && (module == libc_module || module == libpthread_module);
}

bool is_system(ModuleId module) {
  return is_libc(module) || (module != kNoModule && (module == loader_module || module == vdso_module));
}

Pin::Pin() {
  ++pins;
  holds_ = unloads == 0;
}

Pin::~Pin() { --pins; }

void begin_unload() {
  ++unloads;
  // A pin lasts for one walk. The limit is for a walk that a handler of the program's jumped out of.
  const uint64_t give_up = now() + kSecond / 4;
  while (pins > 0 && now() < give_up) sys(SYS_sched_yield);
}

void end_unload() { --unloads; }

void after_fork_in_child() { pins = unloads = 0; }

}  // namespace plumbline::run::loadmap
