#include "hpcrun/outside/other_process.hpp"

#include <sys/stat.h>

#include "hpcrun/settings/preload_list.hpp"
#include "hpcrun/unwind/recovery.hpp"
#include "hpcrun/unwind/steps.hpp"

template class plumbline::run::Walker<plumbline::run::outside::OtherProcess>;

namespace plumbline::run::outside {
namespace {

std::string without_deleted(std::string path) {
  constexpr std::string_view kDeleted = " (deleted)";
  if (path.ends_with(kDeleted)) path.resize(path.size() - kDeleted.size());
  return path;
}

}  // namespace

const Module* Modules::find(long pid, const Region& region, bool is_executable) {
  struct stat status {};
  const bool is_in_place = stat(region.path.c_str(), &status) == 0 && status.st_ino == region.inode;
  File& file =
      files_[{region.path, region.inode, region.generation, is_in_place ? nanoseconds(status.st_mtim) : 0}];
  if (!file.binary) {
    if (!(file.binary = Binary::load(pid, region))) return nullptr;
    const bool is_vdso = region.inode == 0;
    measurement::Module identity = file.binary->identity();
    identity.flags = is_vdso ? measurement::kVdso : is_executable ? measurement::kExecutable : 0;
    file.id = base_name(region.path).starts_with(kLibraryPrefix) ? Mapping::kOwnModule
              : is_vdso ? dictionary.module(identity, vdso_name_, ModuleRole::kRuntime)
                        : dictionary.module(identity, region.path);
  }
  const uintptr_t bias = file.binary->bias_of(region);
  const Module fresh{
      {bias, file.id, false, region.range.start, file.binary->tables(bias)}, file.binary.get(), region.path};
  return file.id == kNoModule ? nullptr : &placed_.try_emplace({&file, bias}, fresh).first->second;
}

void CodeMap::read_anew() {
  const std::vector<Region> regions = regions_of(pid);
  if (regions.empty()) return;
  by_start_.clear();
  executable_ = without_deleted(executable_of(pid));
  for (const Region& region : regions) {
    if (region.is_code) add(region);
  }
}

void CodeMap::add(const Region& region) {
  const auto [start, end] = region.range;
  for (const uintptr_t cut : {start, end}) {
    Code* whole = code_at(cut);
    if (!whole || whole->region.range.start == cut) continue;
    Region& upper = (by_start_[cut] = *whole).region;
    upper.offset += cut - upper.range.start;
    whole->region.range.end = upper.range.start = cut;
  }
  by_start_.erase(by_start_.lower_bound(start), by_start_.lower_bound(end));
  Region& added = (by_start_[start] = {region}).region;
  added.path = without_deleted(added.path);
  // It is the first that exec maps.
  if (executable_.empty()) executable_ = added.path;
}

CodeMap::Code* CodeMap::code_at(uintptr_t address) {
  auto next = by_start_.upper_bound(address);
  return next != by_start_.begin() && (--next)->second.region.range.contains(address) ? &next->second
                                                                                      : nullptr;
}

const Module* CodeMap::module_at(uintptr_t address) {
  Code* code = code_at(address);
  if (code && !code->module)
    code->module = modules->find(pid, code->region, code->region.path == executable_);
  return code ? *code->module : nullptr;
}

const Module* CodeMap::module_with(ModuleId id) const {
  for (const auto& [start, code] : by_start_) {
    if (const Module* module = code.module.value_or(nullptr); module && module->module == id) return module;
  }
  return nullptr;
}

const Module* CodeMap::executable() {
  for (const auto& [start, code] : by_start_) {
    if (code.region.path == executable_) return module_at(start);
  }
  return nullptr;
}

bool CodeMap::has_library(std::string_view start_of_name) const {
  return std::ranges::any_of(by_start_, [&](const auto& each) {
    return base_name(each.second.region.path).starts_with(start_of_name);
  });
}

const void* CopiedMemory::find(uintptr_t address, size_t size) {
  if (copy_.range().contains(address, size)) [[likely]]
    return copy_.bytes.data() + (address - copy_.innermost.sp);
  if (copy_.registers && Range{kRegisters, kRegisters + sizeof(ucontext_t)}.contains(address, size))
    return reinterpret_cast<const char*>(copy_.registers) + (address - kRegisters);
  if (const Module* module = code.module_at(address)) {
    const Region& region = code.code_at(address)->region;
    if (const void* bytes = module->binary->at(region.offset + address - region.range.start, size))
      return bytes;
  }
  return find_live(address, size);
}

const void* CopiedMemory::find_live(uintptr_t address, size_t size) {
  if (address < kSmallPage || address >= kRegisters || size > kRegisters - address) return nullptr;
  const uintptr_t first = round_down(address, kSmallPage);
  const size_t length = round_up(address + std::max<size_t>(size, 1), kSmallPage) - first;
  const auto [entry, is_new] = pages_.try_emplace({first, length});
  std::vector<std::byte>& bytes = entry->second;
  if (is_new) {
    bytes.resize(length);
    if (read_memory(copy_.tid, first, bytes) != length) bytes.clear();
  }
  return bytes.empty() ? nullptr : bytes.data() + (address - first);
}

}  // namespace plumbline::run::outside
