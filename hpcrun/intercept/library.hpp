// A library or program that the loader has loaded, read from its dynamic section. None of this needs the lock
// that the loader holds while constructors run.
#pragma once

#include <link.h>

#include <optional>
#include <span>

#include "hpcrun/settings/preload_list.hpp"

namespace plumbline::run {

class Library {
 public:
  // A place where the loader puts the address of a symbol. That may be the library's own.
  struct Import {
    const char* name;
    bool is_weak;  // It may be left null.
    bool is_call;  // It may not have been bound yet.
    void** slot;
  };

  Library(const dl_phdr_info& info, size_t place);
  // Without its segments, so it holds no address.
  explicit Library(const link_map& map);

  // The first in the order of loading that `is_wanted`. That must not call the loader.
  template <typename Test>
  static std::optional<Library> find(const Test& is_wanted);
  static std::optional<Library> at(const void* address);
  static std::optional<Library> at_place(size_t place);

  const char* path() const { return path_; }
  size_t place() const { return place_; }  // In the order of loading.
  bool holds(const void* address) const;
  bool needs(const Library& other) const;
  // The address of its own symbol of this name, in any version, or null.
  void* definition(const char* name) const;

  size_t size_of(const char* name) const;  // 0 without such a symbol.
  // Whether its constant data has this text.
  bool has_text(std::string_view text) const;
  // The one whose dlopen brought this one in, or the program.
  Library root() const;

  // Those that are bound at once and, with `includes_calls`, those that may be bound at their first call.
  template <typename Visit>
  void for_each_import(bool includes_calls, const Visit& visit) const;
  void rebind(const Import& import, void* address) const;

 private:
  uintptr_t number(Elf64_Sxword tag) const;
  template <typename Entry>
  const Entry* table(Elf64_Sxword tag) const {
    // The loader adds the bias to these, unless the section is read-only.
    const uintptr_t address = number(tag);
    return reinterpret_cast<const Entry*>(address != 0 && address < bias_ ? address + bias_ : address);
  }
  const Elf64_Sym* find_symbol(const char* name) const;
  const Elf64_Sym* symbol_at(uint32_t index, const char* name) const;
  const Elf64_Phdr* segment_at(const void* address, Elf64_Word type) const;

  const char* path_;
  uintptr_t bias_;
  const Elf64_Dyn* dynamic_ = nullptr;
  std::span<const Elf64_Phdr> segments_;
  size_t place_ = 0;
};

// The first in any library but ours, in the order of loading, or null. Unlike dlsym, it never allocates.
void* first_definition(const char* name);

// Whether the address is in the code of one of our preloaded libraries, and whether one has this name.
bool is_our_code(const void* address);
bool is_our_export(const char* name);

// Shows each library to `watcher`, before its constructors run. Only one plug-in may call this.
extern "C" [[gnu::visibility("default")]] void plumbline_watch_libraries(void (*watcher)(const Library&));

// Ours are preloaded side by side, so this stops before it comes to any library that could be unloaded.
template <typename Test>
bool any_of_ours(const Test& test) {
  bool has_passed_self = false;
  for (const link_map* map = _r_debug.r_map; map; map = map->l_next) {
    const bool is_ours = base_name(map->l_name).starts_with(kLibraryPrefix);
    if (is_ours && test(*map)) return true;
    if (!is_ours && has_passed_self) break;
    has_passed_self |= map->l_ld == _DYNAMIC;
  }
  return false;
}

template <typename Test>
std::optional<Library> Library::find(const Test& is_wanted) {
  std::optional<Library> found;
  size_t place = 0;
  auto visit = [&](const dl_phdr_info& info) {
    if (const Library library(info, place++); is_wanted(library)) found = library;
    return found ? 1 : 0;
  };
  const auto call = [](dl_phdr_info* info, size_t, void* opaque) {
    return (*static_cast<decltype(visit)*>(opaque))(*info);
  };
  dl_iterate_phdr(call, &visit);
  return found;
}

template <typename Visit>
void Library::for_each_import(bool includes_calls, const Visit& visit) const {
  const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
  const char* names = table<char>(DT_STRTAB);
  const std::span at_once(table<Elf64_Rela>(DT_RELA), number(DT_RELASZ) / sizeof(Elf64_Rela));
  const std::span calls(table<Elf64_Rela>(DT_JMPREL),
                        includes_calls ? number(DT_PLTRELSZ) / sizeof(Elf64_Rela) : 0);
  // Those that name no symbol come first, and are most of them.
  for (const auto relocations : {at_once.subspan(number(DT_RELACOUNT)), calls}) {
    for (const Elf64_Rela& relocation : relocations) {
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (symbol.st_name == 0) continue;
      const bool is_weak = symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_WEAK;
      visit(Import{names + symbol.st_name, is_weak, relocations.data() == calls.data(),
                   reinterpret_cast<void**>(bias_ + relocation.r_offset)});
    }
  }
}

}  // namespace plumbline::run
