#include "hpcprof/database/write/meta_writer.hpp"

#include <boost/container/static_vector.hpp>
#include <numeric>

#include "hpcprof/database/write/cells.hpp"
#include "hpcprof/database/write/image.hpp"
#include "libcommon/support/parallel.hpp"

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

  // The contexts come last, and are too many for the image. So they go straight to the file, and this returns
  // where they end. The children of each lie together, and these groups in the order of their parents.
  Pointer write_contexts(const OpenFile& file, const Elements& elements,
                         std::span<const ContextLink> contexts, unsigned threads) {
    static_assert(sizeof(v4::EntryPoint) == sizeof(v4::ContextRecord));
    const Pointer section = reserve<v4::ContextsSection>();
    IdVector<ElementId, Words> words;
    for (const Element& element : elements) words.add(words_of(element));
    std::vector<Pointer> starts(contexts.size() + 1);  // Of each context's group.
    std::vector<uint32_t> descendants(contexts.size());
    for (size_t id = contexts.size(); --id > 0;) {
      const auto [parent, element] = contexts[id];
      starts[parent] += sizeof(v4::ContextRecord) + words[element].size() * sizeof(uint64_t);
      descendants[parent] += descendants[id] + 1;
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), end());
    const auto children_of = [&](size_t id) {
      const uint64_t size = starts[id + 1] - starts[id];
      return v4::Section{size, size ? starts[id] : 0};
    };
    set(section, v4::ContextsSection{children_of(0).start,
                                     static_cast<uint16_t>(children_of(0).size / sizeof(v4::EntryPoint)),
                                     sizeof(v4::EntryPoint)});
    end_section(kContexts, section, starts.back());

    constexpr size_t kParentsAtATime = 32 << 10;
    std::vector<std::vector<char>> buffers(threads);
    parallel_for((contexts.size() - 1) / kParentsAtATime + 1, threads, [&](size_t batch, unsigned thread) {
      const size_t first = batch * kParentsAtATime, last = std::min(first + kParentsAtATime, contexts.size());
      buffers[thread].resize(starts[last] - starts[first]);
      char* cursor = buffers[thread].data();
      for (size_t parent = first; parent < last; ++parent) {
        for (size_t id = parent + 1; id <= parent + descendants[parent]; id += descendants[id] + 1) {
          const ElementId element = contexts[id].element;
          put_context(cursor, id, elements[element], words[element], children_of(id));
        }
      }
      file.write(starts[first], buffers[thread]);
    });
    return starts.back();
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

  void put_context(char*& cursor, uint32_t id, const Element& element, const Words& words,
                   v4::Section children) const {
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
      put(cursor, v4::EntryPoint{children, id, element.entry, entry_names_[element.entry]});
    } else {
      put(cursor, context);
    }
    for (const uint64_t word : words) put(cursor, word);
  }

  std::array<Pointer, v4::kEntryNames.size()> entry_names_{};
  Pointer modules_ = 0;
  Pointer files_ = 0;
  Pointer functions_ = 0;
};

}  // namespace

void write_meta(const std::filesystem::path& database, const RunFacts& run, const Symbols& symbols,
                const Elements& elements, std::span<const ContextLink> contexts, unsigned threads) {
  MetaImage image;
  image.add_general(run);
  image.add_identifier_names();
  image.add_metrics(run.metrics);
  image.add_symbols(symbols);

  OpenFile file(database / v4::kMetaFile.name, OpenFile::Mode::kWrite);
  write_footer(file, v4::kMetaFile, image.write_contexts(file, elements, contexts, threads));
  file.write(0, image.bytes());
  file.close();
}

}  // namespace plumbline::database
