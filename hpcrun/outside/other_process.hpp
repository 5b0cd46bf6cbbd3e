// The AddressSpace of another process: its modules as we know them, and a copy of one of its stacks.
#pragma once

#include <map>

#include "hpcrun/outside/binary.hpp"
#include "hpcrun/store/dictionary.hpp"
#include "hpcrun/unwind/walker.hpp"

namespace plumbline::run::outside {

struct Module : Mapping {
  const Binary* binary;
  std::string path;
};

// What all the processes that we look at share. A module is read when a frame first lands in it.
class Modules {
 public:
  explicit Modules(std::string vdso_name) : vdso_name_(std::move(vdso_name)) {}

  // Null for code that belongs to no ELF file.
  const Module* find(long pid, const Region& region, bool is_executable);

  Dictionary dictionary;
  RuleCache rules;

 private:
  struct File {
    std::unique_ptr<Binary> binary;
    ModuleId id{};
  };

  const std::string vdso_name_;
  // By path, inode, its generation, and when it was written. A new file may get the inode of one just
  // deleted.
  std::map<std::tuple<std::string, uint64_t, uint64_t, uint64_t>, File> files_;
  std::map<std::pair<const File*, uintptr_t>, Module> placed_;  // By bias.
};

// The code of one process image.
class CodeMap {
 public:
  struct Code {
    Region region;
    std::optional<const Module*> module;  // Once it is looked up.
  };

  CodeMap(long its_pid, Modules& all) : pid(its_pid), modules(&all) {}

  void read_anew();
  // It replaces whatever it overlaps.
  void add(const Region& region);
  Code* code_at(uintptr_t address);
  const Module* module_at(uintptr_t address);
  // Among those that a frame has landed in.
  const Module* module_with(ModuleId id) const;
  const Module* executable();
  bool has_library(std::string_view start_of_name) const;

  long pid;
  Modules* modules;

 private:
  std::map<uintptr_t, Code> by_start_;
  std::string executable_;
};

// A thread's registers and the inner part of its stack, as they were at one moment.
struct StackCopy {
  Range range() const { return {innermost.sp, innermost.sp + bytes.size()}; }

  long tid = 0;
  Cursor innermost;
  const ucontext_t* registers = nullptr;  // All of them, if they are known.
  std::span<const std::byte> bytes;
};

// For one walk. What is not in the copy or in a file is read from the process, as it is now.
class CopiedMemory final : public MemoryReader {
 public:
  // No process has this address, so it can stand for that of the copied registers.
  static constexpr uintptr_t kRegisters = -uintptr_t{1 << 16};

  CopiedMemory(CodeMap& its_code, const StackCopy& copy) : code(its_code), copy_(copy) {}

  const void* find(uintptr_t address, size_t size) override;

  CodeMap& code;

 private:
  const void* find_live(uintptr_t address, size_t size);

  const StackCopy& copy_;
  std::map<std::pair<uintptr_t, size_t>, std::vector<std::byte>> pages_;  // Empty where they cannot be read.
};

class OtherProcess {
 public:
  class Memory final : public MemoryReader {
   public:
    explicit Memory(CopiedMemory& memory) : memory_(memory) {}
    const void* find(uintptr_t address, size_t size) override { return memory_.find(address, size); }
    void trust(Range) {}
    uintptr_t word_at(uintptr_t address) const {
      uintptr_t word = 0;
      memory_.read(address, word);
      return word;
    }

   private:
    CopiedMemory& memory_;
  };

  // We read our own copies of modules, which nobody unloads.
  struct Pin {
    static bool holds() { return true; }
  };

  explicit OtherProcess(CopiedMemory& memory) : memory_(&memory) {}

  Memory memory() const { return Memory(*memory_); }
  const Mapping* find_mapping(uintptr_t address, Memory&) const { return memory_->code.module_at(address); }
  bool is_current(const Mapping& mapping, uintptr_t address, Memory&) const {
    return memory_->code.module_at(address) == &mapping;
  }
  RuleCache& rules() const { return memory_->code.modules->rules; }
  static uintptr_t coroutine_return_address() { return 1; }
  static uintptr_t initial_stack_pointer() { return 0; }

 private:
  CopiedMemory* memory_;
};

}  // namespace plumbline::run::outside

extern template class plumbline::run::Walker<plumbline::run::outside::OtherProcess>;
