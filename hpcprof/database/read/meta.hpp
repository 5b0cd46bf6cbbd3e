// What meta.db holds. Texts point into the file, and are empty when unknown.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "hpcprof/database/read/file.hpp"
#include "libcommon/roles.hpp"
#include "libcommon/support/id.hpp"

namespace plumbline::database {

// A context's place in preorder. The files name a context by its `id` instead.
enum class ContextIndex : uint32_t {};
inline constexpr ContextIndex kRootContext{};  // Above the entry points.

struct Meta {
  struct MetricRecord {
    std::string_view name;
    uint16_t inclusive_id = 0;       // Of its inclusive values in a thread's profile,
    std::optional<uint16_t> sum_id;  // and of their sum in the summary profile.
    MetricRole role = MetricRole::kUntold;
    bool is_preferred = false;  // As the default, over those before it.
  };

  // Or an entry point.
  struct Function {
    std::string_view name;
    ContextRole role = ContextRole::kUntold;
  };

  struct Module {
    std::string_view path;
    ModuleRole role = ModuleRole::kUntold;
  };

  struct File {
    std::string_view path;
    std::string_view copy;  // Relative to the database; empty if it has none.
    FileRole role = FileRole::kUntold;
  };

  struct Context {
    // The first four are as in v4::LexicalType.
    enum class Kind : uint8_t { kFunction, kLoop, kLine, kInstruction, kEntry, kRoot };

    uint32_t id = 0;
    ContextIndex parent{};
    ContextIndex end{};  // Its descendants follow it, up to here.
    Kind kind = Kind::kRoot;
    v4::Relation relation = v4::Relation::kLexical;
    uint32_t function = 0;  // These three are places in the lists of Contexts.
    uint32_t module = 0;
    uint32_t file = 0;  // A function's file and line are where it is defined.
    uint32_t line = 0;
    uint64_t offset = 0;  // Within the module.

    bool is_lexical() const { return relation == v4::Relation::kLexical; }
    bool is_inlined() const { return relation == v4::Relation::kInlinedCall; }
  };

  explicit Meta(const CheckedFile& file);

  std::string_view title;
  std::vector<std::string_view> identifier_kinds;
  std::vector<MetricRecord> metrics;
};

struct Place {
  std::string_view file;
  uint32_t line = 0;

  auto operator<=>(const Place&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

// The calling-context tree, which is most of meta.db.
class Contexts : public IdVector<ContextIndex, Meta::Context> {
 public:
  Contexts() = default;
  explicit Contexts(const CheckedFile& file);

  // HPCToolkit also stores values and trace samples for ids that its tree leaves out.
  std::optional<ContextIndex> find(uint32_t id) const;

  Place place(const Meta::Context& context) const { return {files[context.file].path, context.line}; }

  // The first of each list is empty, and stands for none.
  std::vector<Meta::Function> functions{1};
  std::vector<Meta::Module> modules{1};
  std::vector<Meta::File> files{1};

 private:
  std::vector<std::pair<uint32_t, ContextIndex>> by_id_;
};

}  // namespace plumbline::database
