// The calling contexts of a database, and the program that they refer to.
#pragma once

#include <cstdint>
#include <string>

#include "libcommon/roles.hpp"
#include "libcommon/support/id.hpp"

namespace plumbline::database {

inline constexpr uint32_t kMaxContexts = 1 << 30;

enum class ModuleId : uint32_t {};
enum class FileId : uint32_t {};
enum class FunctionId : uint32_t {};
enum class ElementId : uint32_t {};

// A role here is kUntold unless the sampler or prof-struct gave it.
struct Symbols {
  struct Module {
    std::string path;
    ModuleRole role{};
  };
  struct File {
    std::string path;
    bool is_copied = false;
  };
  struct Function {
    std::string name;
    ContextRole role{};
    ModuleId module = kNo<ModuleId>;
    FileId file = kNo<FileId>;
    uint32_t line = 0;
    uint64_t address = 0;
  };

  IdVector<ModuleId, Module> modules;
  IdVector<FileId, File> files;
  IdVector<FunctionId, Function> functions;
};

// An element of the program. A context is an element, as reached by one call path.
struct Element {
  enum class Kind : uint16_t { kEntry, kFunction, kInline, kLoop, kLine };

  Kind kind = Kind::kEntry;
  uint16_t entry = 0;                     // Of an entry: an index into v4::kEntryNames.
  ElementId parent = kNo<ElementId>;      // The element around it. Entries and functions have none.
  FunctionId function = kNo<FunctionId>;  // Of a function or an inlined call.
  FileId file = kNo<FileId>;              // Of a loop or a line, as is the next.
  uint32_t line = 0;
  ModuleId module = kNo<ModuleId>;  // Of a loop, as is the next.
  uint64_t address = 0;

  bool is_lexical() const { return kind == Kind::kLoop || kind == Kind::kLine; }
  bool operator==(const Element&) const = default;
};
using Elements = IdVector<ElementId, Element>;

// Contexts are numbered in preorder. Context 0 is the root above the entries, and has no element.
struct ContextLink {
  uint32_t parent = 0;
  ElementId element = kNo<ElementId>;

  bool operator==(const ContextLink&) const = default;
};

}  // namespace plumbline::database
