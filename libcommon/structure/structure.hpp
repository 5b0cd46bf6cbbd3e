// The scope tree of one binary: its functions, their loops and inlined calls, and the line of each address.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "libcommon/roles.hpp"
#include "libcommon/structure/identity.hpp"
#include "libcommon/structure/source_version.hpp"
#include "libcommon/support/id.hpp"

namespace plumbline::structure {

using Address = uint64_t;  // An ELF virtual address.

// Where a text starts in Structure::texts.
enum class TextId : uint32_t { kEmpty = 0 };

enum class ScopeId : uint32_t {};

// An unknown file is empty, and an unknown line is 0.
struct SourceLine {
  TextId file = TextId::kEmpty;
  uint32_t line = 0;

  bool operator==(const SourceLine&) const = default;
};

// Floating-point arithmetic instructions, by the width of what they work on.
struct FloatCounts {
  uint32_t scalar = 0;
  uint32_t packed128 = 0;  // NEON's 64-bit vectors too.
  uint32_t packed256 = 0;
  uint32_t packed512 = 0;
  uint32_t scalable = 0;  // SVE, whose width depends on the processor.

  FloatCounts& operator+=(const FloatCounts& other);
  bool operator==(const FloatCounts&) const = default;
};

// The instructions that take many cycles. Each count stops at 255.
struct SlowCounts {
  uint8_t divisions = 0;  // Of integers too.
  uint8_t square_roots = 0;
  uint8_t gathers = 0;  // And scatters.
  uint8_t calls = 0;

  SlowCounts& operator+=(const SlowCounts& other);
  bool operator==(const SlowCounts&) const = default;
};

enum class ScopeKind : uint8_t { kFunction = 1, kLoop = 2, kInline = 3 };

// A function's `.cold` part belongs to the function. Each clone of a function (`.isra`, `.constprop`,
// `.part`) and each machine copy of a loop (vector body, remainder) is a scope of its own, with the same
// name, file and line. A loop whose line is 0 differs from its siblings only by `address`.
struct Scope {
  Address address = 0;  // A function's entry, a loop's header, an inlined call's lowest address.
  ScopeKind kind = ScopeKind::kFunction;
  // These three are of functions, and are zero in files of version 1.
  ContextRole role = ContextRole::kUntold;  // Told for OpenMP bodies and for code without a name.
  uint8_t is_folded = 0;                    // Several functions of the source share this code.
  uint8_t is_unoptimised = 0;               // Only if the debug information shows that.
  ScopeId parent = kNo<ScopeId>;            // Only functions have none.
  TextId name = TextId::kEmpty;             // Demangled in full. Only loops have none.
  SourceLine source;                        // Where the function is defined, or the loop's statement stands.
  SourceLine call;                          // Where an inlined call is made.
  FloatCounts floats;  // Of a loop and the calls inlined into it, without the loops inside.
  // These two are not in files of versions 1 and 2.
  SlowCounts slow;                   // Of the same instructions.
  TextId compiler = TextId::kEmpty;  // Of a function: DW_AT_producer, in which gcc lists its flags.

  bool operator==(const Scope&) const = default;
};

// A run of addresses with the same innermost scope and line.
struct Span {
  Address begin = 0;
  uint32_t size = 0;
  ScopeId scope = kNo<ScopeId>;
  SourceLine source;

  Address end() const { return begin + size; }
  bool operator==(const Span&) const = default;
};

// A file has several of these if units were compiled from different versions of it.
struct CompiledSource {
  TextId file = TextId::kEmpty;
  uint32_t padding = 0;
  SourceVersion version;

  auto operator<=>(const CompiledSource&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

struct Structure {
  Identity identity;
  std::string binary;                   // The path that it was recovered from.
  std::string texts{'\0'};              // Back to back, each ending with a zero byte.
  IdVector<ScopeId, Scope> scopes;      // In preorder, so a scope's descendants follow it.
  std::vector<Span> spans;              // Sorted and disjoint.
  std::vector<CompiledSource> sources;  // Sorted.
  // The files that it was read from. They decide who may read the results, and are not stored.
  std::vector<std::string> inputs;

  std::string_view text(TextId id) const { return texts.c_str() + index_of(id); }

  // Null if no known function holds the address.
  const Span* find(Address address) const;

  // The scopes around a span, from its function inwards.
  std::vector<ScopeId> chain(const Span& span) const;

  // Whether all is sorted and every reference is valid. That holds for what was read or recovered.
  bool is_consistent() const;

  bool operator==(const Structure&) const = default;
};

// The name of code that has none, such as "libm.so.6+0x2a4f0".
std::string address_name(std::string_view binary_path, Address address);

}  // namespace plumbline::structure
