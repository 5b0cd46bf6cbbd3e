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

  // A part of the program, on whatever call path.
  struct Element {
    // The first four are as in v4::LexicalType.
    enum class Kind : uint8_t { kFunction, kLoop, kLine, kInstruction, kEntry, kRoot };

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

  struct Context : Element {
    uint32_t id = 0;
    ContextIndex parent{};
    ContextIndex end{};    // Its descendants follow it, up to here.
    uint32_t element = 0;  // Its place in Contexts::elements.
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

// The calling-context tree, which is most of meta.db. Millions of contexts share a few elements, so each is
// put together when it is asked for.
class Contexts {
 public:
  Contexts() = default;
  explicit Contexts(const CheckedFile& file);

  size_t size() const { return links_.size(); }
  ContextIndex next_id() const { return links_.next_id(); }
  IdRange<ContextIndex> ids(size_t skipped = 0) const { return links_.ids(skipped); }
  Meta::Context operator[](ContextIndex index) const {
    const auto [parent, end, element] = links_[index];
    return {elements[element], ids_.empty() ? index_of(index) : ids_[index], parent, end, element};
  }

  // To build it: a context is added after its parent, and closed after its descendants.
  ContextIndex add(ContextIndex parent, uint32_t element, uint32_t id);
  void close(ContextIndex context) { links_[context].end = next_id(); }

  bool are_ids_in_preorder() const { return ids_.empty(); }
  // HPCToolkit also stores values and trace samples for ids that its tree leaves out.
  std::optional<ContextIndex> find(uint32_t id) const {
    return !ids_.empty() ? search(id) : id < size() ? std::optional(ContextIndex{id}) : std::nullopt;
  }

  Place place(const Meta::Element& context) const { return {files[context.file].path, context.line}; }

  // The first of each list is empty, and stands for none.
  std::vector<Meta::Function> functions{1};
  std::vector<Meta::Module> modules{1};
  std::vector<Meta::File> files{1};
  std::vector<Meta::Element> elements{1};

 private:
  std::optional<ContextIndex> search(uint32_t id) const;

  struct Link {
    ContextIndex parent;
    ContextIndex end;
    uint32_t element;
  };

  IdVector<ContextIndex, Link> links_{Link{}};
  IdVector<ContextIndex, uint32_t> ids_;  // These two are empty if each id is the index, as ours are.
  std::vector<std::pair<uint32_t, ContextIndex>> by_id_;
};

}  // namespace plumbline::database
