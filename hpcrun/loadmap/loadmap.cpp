#include "hpcrun/loadmap/loadmap.hpp"

#include <link.h>

#include <atomic>
#include <new>

#include "hpcrun/base/system.hpp"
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
std::atomic<uint32_t> libc_module, libpthread_module, loader_module, vdso_module;
std::atomic<int> pins, unloads;
std::atomic<bool> has_seen_mpi;

void look_for_mpi(std::string_view path) {
  if (base_name(path).starts_with("libmpi")) has_seen_mpi = true;
}

uint64_t hash_of(Range range) {
  return content_hash(reinterpret_cast<const void*>(range.start), range.end - range.start);
}

// Our libraries are preloaded, and so are permanent objects, whose names can be trusted.
bool is_own(const loader::Object& object) {
  if (!object.is_permanent || !object.name) return false;
  const std::string_view name = reinterpret_cast<const char*>(object.name);
  return folder_of(name) == own_folder && base_name(name).starts_with(kLibraryPrefix);
}

// Kept apart because its path takes 4 KiB of stack.
[[gnu::noinline]] uint32_t define_module(const loader::Object& object, CheckedMemory& memory) {
  const Identity identity(object, vdso_name, memory);
  const uint32_t module = modules->module(identity.module, identity.path.view());
  const std::string_view name = base_name(identity.path.view());
  if (object.is_permanent && (name.starts_with("libc.so") || name.starts_with("libc-2.")))
    libc_module = module;
  if (object.is_permanent && name.starts_with("libpthread")) libpthread_module = module;
  if (object.image.bias == _r_debug.r_ldbase) loader_module = module;
  if (identity.module.flags & measurement::kVdso) vdso_module = module;
  look_for_mpi(name);
  return module;
}

}  // namespace

void start(Dictionary& dictionary, const Options& options) {
  modules = &dictionary;
  vdso_name = options.vdso_name;
  loader::start(options.is_first, options.use_find_object);
  for (const link_map* map = _r_debug.r_map; map; map = map->l_next) look_for_mpi(map->l_name);
  CheckedMemory memory;
  const std::optional<loader::Object> self = loader::find(reinterpret_cast<uintptr_t>(&start), memory);
  if (self && self->name) own_folder = folder_of(reinterpret_cast<const char*>(self->name));
}

const Mapping* find(uintptr_t address, CheckedMemory& memory) {
  const std::optional<loader::Object> object = loader::find(address, memory);
  if (!object) return nullptr;
  const Image& image = object->image;
  std::atomic<const KnownMapping*>& bucket = by_start[hash_combine(0, image.start) % std::size(by_start)];
  for (const KnownMapping* known = bucket; known; known = known->next) {
    if (known->start == image.start && is_current(*known, address, memory)) return known;
  }

  const Range fingerprint = image.fingerprint(memory);
  if (!memory.can_read(fingerprint.start, fingerprint.end - fingerprint.start)) return nullptr;
  const uint32_t module = is_own(*object) ? Mapping::kOwnModule : define_module(*object, memory);
  void* place = module != 0 ? allocate_forever(sizeof(KnownMapping)) : nullptr;
  if (!place) return nullptr;
  auto* fresh =
      new (place) KnownMapping{{image.bias, module, object->is_permanent, image.start, image.tables},
                               fingerprint,
                               hash_of(fingerprint),
                               bucket};
  while (!bucket.compare_exchange_weak(fresh->next, fresh)) continue;
  return fresh;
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

bool is_libc(uint32_t module) {
  return module != 0 && (module == libc_module || module == libpthread_module);
}

bool is_system(uint32_t module) {
  return is_libc(module) || (module != 0 && (module == loader_module || module == vdso_module));
}

bool has_mpi() { return has_seen_mpi; }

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
