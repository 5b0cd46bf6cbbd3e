#include "hpcstruct/dwarf/split_object.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include "hpcstruct/dwarf/dies.hpp"

namespace plumbline::hpcstruct {
namespace {

// Changes to it stay in this process, and it holds no descriptor.
Elf* map_privately(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return nullptr;
  Elf* const elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, nullptr);
  elf_cntl(elf, ELF_C_FDREAD);
  close(descriptor);
  return elf;
}

// Calls visit(section, header, name) for each section that has a name.
void for_each_section(Elf* elf, auto visit) {
  size_t names = 0;
  if (elf_getshdrstrndx(elf, &names) != 0) return;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    char* const name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : nullptr;
    if (name) visit(section, header, name);
  }
}

// The object's addresses are not yet relocated. The unit's part of the linked section replaces them.
void use_linked(Elf_Scn* section, std::string_view name, Dwarf_Die& skeleton, uint64_t offset) {
  elf_compress(section, 0, 0);
  Elf_Data* const own = elf_getdata(section, nullptr);
  Elf* const binary = dwarf_getelf(dwarf_cu_getdwarf(skeleton.cu));
  for_each_section(binary, [&](Elf_Scn* linked, const GElf_Shdr&, const char* linked_name) {
    const Elf_Data* data = linked_name == name ? elf_getdata(linked, nullptr) : nullptr;
    if (!own || !data || !data->d_buf || offset > data->d_size) return;
    own->d_buf = static_cast<char*>(data->d_buf) + offset;
    own->d_size = data->d_size - offset;
  });
}

void show_split_sections(Elf* elf, Dwarf_Die& skeleton) {
  const auto offset = [&](unsigned attribute) { return number_attribute(skeleton, attribute).value_or(0); };
  std::vector<char*> suffixes;  // Sections can share a name, so none is cut until all are seen.
  for_each_section(elf, [&](Elf_Scn* section, GElf_Shdr header, char* text) {
    const std::string_view name = text;
    if (name.ends_with(".dwo")) {
      suffixes.push_back(text + name.rfind('.'));
    } else if (name == ".debug_addr") {
      use_linked(section, name, skeleton, offset(DW_AT_addr_base) + offset(DW_AT_GNU_addr_base));
    } else if (name == ".debug_ranges") {
      use_linked(section, name, skeleton, offset(DW_AT_GNU_ranges_base));
    } else if (name.starts_with(".debug_")) {
      header.sh_type = SHT_NOBITS;
      gelf_update_shdr(section, &header);
    }
  });
  for (char* const suffix : suffixes) *suffix = '\0';
}

uint64_t unit_id(Dwarf_CU* unit) {
  uint64_t id = 0;
  dwarf_cu_info(unit, nullptr, nullptr, nullptr, nullptr, &id, nullptr, nullptr);
  return id;
}

}  // namespace

std::unique_ptr<SplitObject> SplitObject::open(const std::filesystem::path& path, Dwarf_Die skeleton) {
  auto object = std::make_unique<SplitObject>();
  object->elf_.reset(map_privately(path));
  if (!object->elf_) return nullptr;
  show_split_sections(object->elf_.get(), skeleton);
  object->dwarf_.reset(dwarf_begin_elf(object->elf_.get(), DWARF_C_READ, nullptr));
  dwarf_lowpc(&skeleton, &object->base_);

  Dwarf_CU* unit = nullptr;
  uint8_t type = 0;
  while (dwarf_get_units(object->dwarf_.get(), unit, &unit, nullptr, &type, &object->root_, nullptr) == 0) {
    if (type == DW_UT_split_compile && unit_id(unit) == unit_id(skeleton.cu)) return object;
  }
  return nullptr;
}

}  // namespace plumbline::hpcstruct
