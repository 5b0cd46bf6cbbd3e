// HPCToolkit's database, version 4.0, as doc/FORMATS.md in its repository specifies it. A pointer is an
// offset from the start of its file. Padding is spelt out, so that every byte written is defined.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace plumbline::database::v4 {

using Pointer = uint64_t;

inline constexpr std::string_view kMagic = "HPCTOOLKIT";
inline constexpr uint8_t kMajorVersion = 4;

// A file is kMagic, its tag, two bytes of version, its Sections, the rest, and its footer.
struct FileKind {
  std::string_view name;
  std::string_view tag;
  std::string_view footer;
};
inline constexpr FileKind kMetaFile{"meta.db", "meta", "_meta.db"};
inline constexpr FileKind kProfileFile{"profile.db", "prof", "_prof.db"};
inline constexpr FileKind kContextFile{"cct.db", "ctxt", "__ctx.db"};
inline constexpr FileKind kTraceFile{"trace.db", "trce", "trace.db"};

inline constexpr uint64_t kFirstSection = 16;

struct Section {
  uint64_t size = 0;
  Pointer start = 0;
};

// How most sections start.
struct Array {
  Pointer first = 0;
  uint32_t count = 0;
  uint32_t stride = 0;
};

// meta.db

struct MetricsSection {
  Pointer metrics = 0;
  uint32_t metric_count = 0;
  uint8_t metric_stride = 0;
  uint8_t instance_stride = 0;
  uint16_t summary_stride = 0;
  Pointer scopes = 0;
  uint16_t scope_count = 0;
  uint16_t scope_stride = 0;
  uint32_t padding = 0;
};

struct MetricDescription {
  Pointer name = 0;
  Pointer instances = 0;
  Pointer summaries = 0;
  uint16_t instance_count = 0;
  uint16_t summary_count = 0;
  uint32_t padding = 0;
};

enum class ScopeType : uint8_t { kCustom = 0, kPoint = 1, kExecution = 2, kTransitive = 3 };

struct PropagationScope {
  Pointer name = 0;
  ScopeType type = ScopeType::kCustom;
  uint8_t propagation_index = 0;
  std::array<uint8_t, 6> padding{};
};

struct ScopeInstance {
  Pointer scope = 0;
  uint16_t metric_id = 0;
  std::array<uint8_t, 6> padding{};
};

enum class Combine : uint16_t { kSum = 0, kMin = 1, kMax = 2 };

struct Summary {
  Pointer scope = 0;
  Pointer formula = 0;
  Combine combine = Combine::kSum;
  uint16_t metric_id = 0;
  uint32_t padding = 0;
};

// A load module or a source file.
struct Path {
  static constexpr uint64_t kCopied = 1;
  uint64_t flags = 0;
  Pointer path = 0;
};

struct Function {
  Pointer name = 0;
  Pointer module = 0;
  uint64_t offset = 0;
  Pointer file = 0;
  uint32_t line = 0;
  uint32_t flags = 0;
};

struct ContextsSection {
  Pointer entry_points = 0;
  uint16_t count = 0;
  uint16_t stride = 0;
  uint32_t padding = 0;
};

inline constexpr std::array<std::string_view, 3> kEntryNames{"unknown entry", "main thread",
                                                             "application thread"};

struct EntryPoint {
  Section children;
  uint32_t id = 0;
  uint32_t type = 0;  // An index into kEntryNames.
  Pointer name = 0;
};

enum class Relation : uint8_t { kLexical = 0, kCall = 1, kInlinedCall = 2 };
enum class LexicalType : uint8_t { kFunction = 0, kLoop = 1, kLine = 2, kInstruction = 3 };

// Followed by `words` words: a Function pointer; a file and a line; a module and an offset, as flags say.
struct ContextRecord {
  static constexpr uint8_t kHasFunction = 1;
  static constexpr uint8_t kHasSource = 2;
  static constexpr uint8_t kHasPoint = 4;

  Section children;
  uint32_t id = 0;
  uint8_t flags = 0;
  Relation relation = Relation::kLexical;
  LexicalType type = LexicalType::kFunction;
  uint8_t words = 0;
  uint64_t propagation = 0;
};

// profile.db and cct.db

// Values by context and then metric in profile.db, by metric and then profile in cct.db.
struct SparseBlock {
  uint64_t value_count = 0;
  Pointer values = 0;
  uint64_t index_count = 0;
  Pointer index = 0;
};

struct ProfileInfo {
  static constexpr uint64_t kIsSummary = 1;
  SparseBlock block;
  Pointer identifiers = 0;  // To a 64-bit count, and then the Identifiers.
  uint64_t flags = 0;
};

// Readers rely on this order.
inline constexpr std::array<std::string_view, 8> kIdentifierNames{
    "SUMMARY", "NODE", "RANK", "THREAD", "GPUDEVICE", "GPUCONTEXT", "GPUSTREAM", "CORE"};
enum class IdentifierKind : uint16_t { kNode = 1, kRank = 2, kThread = 3, kGpuContext = 5, kGpuStream = 6 };

struct Identifier {
  IdentifierKind kind = IdentifierKind::kNode;
  uint16_t is_physical = 0;
  uint32_t logical = 0;
  uint64_t physical = 0;
};

template <class Key, class Value>
struct [[gnu::packed]] Pair {
  Key key;
  Value value;
};
using ValueOfMetric = Pair<uint16_t, double>;
using StartOfContext = Pair<uint32_t, uint64_t>;
using ValueOfProfile = Pair<uint32_t, double>;
using StartOfMetric = Pair<uint16_t, uint64_t>;

// trace.db

struct TracesSection {
  Array traces;
  uint64_t first_time = 0;
  uint64_t last_time = 0;
};

struct Trace {
  uint64_t profile = 0;
  Pointer begin = 0;
  Pointer end = 0;
};

struct [[gnu::packed]] TracePoint {
  uint64_t time;     // Nanoseconds since the epoch.
  uint32_t context;  // 0 while the thread is idle.
};

}  // namespace plumbline::database::v4
