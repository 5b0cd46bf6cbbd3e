#include "hpcprof/database/write/meta_writer.hpp"

#include <boost/container/static_vector.hpp>

#include "hpcprof/database/write/cells.hpp"
#include "hpcprof/database/write/image.hpp"

namespace plumbline::database {
namespace {

using v4::Pointer;

enum MetaSection { kGeneral, kIdNames, kMetrics, kContexts, kTexts, kModules, kFiles, kFunctions, kSections };

constexpr std::array<v4::ScopeType, kPropagations> kScopeTypes{
    v4::ScopeType::kPoint, v4::ScopeType::kTransitive, v4::ScopeType::kCustom, v4::ScopeType::kExecution};

class MetaImage : public FileImage {
 public:
  MetaImage() : FileImage(v4::kMetaFile, kSections) {}

  void add_general(const RunFacts& run) {
    const Pointer start = reserve<Pointer>(2);
    // Older hpcviewers confuse texts at equal offsets in different sections. The command comes last, so that
    // its length moves no other text.
    const Pointer description = add_text("Measured by Plumbline.");
    set(start, std::array{add_text(run.command), description});
    end_section(kGeneral, start);
  }

  void add_identifier_names() {
    const Pointer start = reserve<uint64_t>(2);
    const Pointer names = reserve<Pointer>(v4::kIdentifierNames.size());
    set(start, std::array<uint64_t, 2>{names, v4::kIdentifierNames.size()});
    for (size_t i = 0; i < v4::kIdentifierNames.size(); ++i) {
      set(names + i * sizeof(Pointer), add_text(v4::kIdentifierNames[i]));
    }
    end_section(kIdNames, start);
  }

  void add_metrics(std::span<const MetricFacts> metrics) {
    const Pointer start = reserve<v4::MetricsSection>();
    const Pointer propagations = reserve<v4::PropagationScope>(kPropagations);
    const Pointer first = reserve<v4::MetricDescription>(metrics.size());
    set(start, v4::MetricsSection{first, static_cast<uint32_t>(metrics.size()), sizeof(v4::MetricDescription),
                                  sizeof(v4::ScopeInstance), sizeof(v4::Summary), propagations, kPropagations,
                                  sizeof(v4::PropagationScope)});
    const auto propagation = [&](uint32_t index) {
      return propagations + index * sizeof(v4::PropagationScope);
    };
    for (uint32_t i = 0; i < kPropagations; ++i) {
      const uint8_t bit = i == kFunction ? 0 : UINT8_MAX;
      set(propagation(i), v4::PropagationScope{add_text(kPropagationNames[i]), kScopeTypes[i], bit});
    }

    const Pointer identity = add_text("$$");
    for (uint32_t metric = 0; metric < metrics.size(); ++metric) {
      std::array<v4::ScopeInstance, kPropagations> instances;
      std::array<v4::Summary, 3 * kPropagations> summaries;
      for (uint32_t i = 0; i < kPropagations; ++i) {
        const uint32_t id = metric_id(metric, static_cast<Propagation>(i));
        instances[i] = {propagation(i), static_cast<uint16_t>(id)};
        for (const v4::Combine combine : kCombines) {
          summaries[static_cast<size_t>(combine) * kPropagations + i] = {
              propagation(i), identity, combine, summary_id(id, combine, metrics.size())};
        }
      }
      set(first + metric * sizeof(v4::MetricDescription),
          v4::MetricDescription{add_text(metrics[metric].name), add(instances), add(summaries),
                                instances.size(), summaries.size()});
    }
    end_section(kMetrics, start);
  }

  void add_symbols(const Symbols& symbols) {
    const Pointer texts = reserve<uint64_t>(0);
    for (size_t i = 0; i < entry_names_.size(); ++i) entry_names_[i] = add_text(v4::kEntryNames[i]);
    std::vector<v4::Path> modules;
    std::vector<v4::Path> files;
    std::vector<Pointer> names;
    for (const auto& module : symbols.modules) modules.push_back({0, add_text(module.path)});
    for (const auto& [path, is_copied] : symbols.files)
      files.push_back({is_copied ? v4::Path::kCopied : 0, add_text(path)});
    for (const auto& function : symbols.functions) names.push_back(add_text(function.name));
    end_section(kTexts, texts);

    modules_ = add_section(kModules, modules);
    files_ = add_section(kFiles, files);
    std::vector<v4::Function> functions;
    for (const auto& function : symbols.functions) {
      functions.push_back({names[functions.size()], path_at(modules_, function.module), function.address,
                           path_at(files_, function.file), function.line});
    }
    functions_ = add_section(kFunctions, functions);
  }

  // The children of each context lie together, and these groups in the order of their parents.
  void add_contexts(const Elements& elements, std::span<const ContextLink> contexts) {
    static_assert(sizeof(v4::EntryPoint) == sizeof(v4::ContextRecord));
    std::vector<v4::Section> children(contexts.size());
    for (const ContextLink& context : contexts.subspan(1)) {
      children[context.parent].size +=
          sizeof(v4::ContextRecord) + 8 * words_of(elements[context.element]).size();
    }
    const Pointer start = reserve<v4::ContextsSection>();
    Pointer next = end();
    for (v4::Section& group : children) {
      group.start = group.size ? next : 0;
      next += group.size;
    }
    reserve<char>(next - end());
    set(start, v4::ContextsSection{children[0].start,
                                   static_cast<uint16_t>(children[0].size / sizeof(v4::EntryPoint)),
                                   sizeof(v4::EntryPoint)});
    // Once a context is written, the start of its children's group serves as the cursor for them.
    for (uint32_t id = 1; id < contexts.size(); ++id) {
      set_context(children[contexts[id].parent].start, id, elements[contexts[id].element], children[id]);
    }
    end_section(kContexts, start);
  }

 private:
  using Words = boost::container::static_vector<uint64_t, 4>;

  static Pointer path_at(Pointer first, auto id) {
    return id == kNo<decltype(id)> ? 0 : first + index_of(id) * sizeof(v4::Path);
  }

  template <class T>
  Pointer add_section(MetaSection section, const std::vector<T>& items) {
    const Pointer start = add_array<T>(items.size());
    const Pointer first = start + sizeof(v4::Array);
    for (size_t i = 0; i < items.size(); ++i) set(first + i * sizeof(T), items[i]);
    end_section(section, start);
    return first;
  }

  Words words_of(const Element& element) const {
    if (element.kind == Element::Kind::kEntry) return {};
    if (!element.is_lexical()) return {functions_ + index_of(element.function) * sizeof(v4::Function)};
    Words words;
    if (element.file != kNo<FileId>) words = {path_at(files_, element.file), element.line};
    if (element.kind == Element::Kind::kLoop)
      words.insert(words.end(), {path_at(modules_, element.module), element.address});
    return words;
  }

  void set_context(Pointer& cursor, uint32_t id, const Element& element, v4::Section children) {
    const Words words = words_of(element);
    v4::ContextRecord context{.children = children, .id = id, .words = static_cast<uint8_t>(words.size())};
    if (element.is_lexical()) {
      const bool is_loop = element.kind == Element::Kind::kLoop;
      context.flags = (element.file != kNo<FileId> ? v4::ContextRecord::kHasSource : 0) |
                      (is_loop ? v4::ContextRecord::kHasPoint : 0);
      context.type = is_loop ? v4::LexicalType::kLoop : v4::LexicalType::kLine;
      context.propagation = 1;  // As HPCToolkit writes it. Its specification has the bit backwards.
    } else {
      context.flags = v4::ContextRecord::kHasFunction;
      context.relation =
          element.kind == Element::Kind::kInline ? v4::Relation::kInlinedCall : v4::Relation::kCall;
    }
    if (element.kind == Element::Kind::kEntry) {
      set(cursor, v4::EntryPoint{children, id, element.entry, entry_names_[element.entry]});
    } else {
      set(cursor, context);
    }
    cursor += sizeof context;
    for (const uint64_t word : words) {
      set(cursor, word);
      cursor += sizeof word;
    }
  }

  std::array<Pointer, v4::kEntryNames.size()> entry_names_{};
  Pointer modules_ = 0;
  Pointer files_ = 0;
  Pointer functions_ = 0;
};

}  // namespace

void write_meta(const std::filesystem::path& database, const RunFacts& run, const Symbols& symbols,
                const Elements& elements, std::span<const ContextLink> contexts) {
  MetaImage image;
  image.add_general(run);
  image.add_identifier_names();
  image.add_metrics(run.metrics);
  image.add_symbols(symbols);
  image.add_contexts(elements, contexts);

  OpenFile file(database / v4::kMetaFile.name, OpenFile::Mode::kWrite);
  file.write(0, image.bytes());
  write_footer(file, v4::kMetaFile, image.end());
  file.close();
}

}  // namespace plumbline::database
