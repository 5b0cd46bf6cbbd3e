#include "hpcprof/analyze/unify/program.hpp"

#include <boost/container_hash/hash.hpp>
#include <numeric>

#include "libcommon/support/aliases.hpp"
#include "libcommon/support/parallel.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {
namespace {

using database::FileId;
using database::FunctionId;
using database::ModuleId;
using structure::ScopeId;

class ProgramBuilder {
 public:
  explicit ProgramBuilder(const Catalog& catalog) : catalog_(catalog) {}

  // add_module() takes the frames of code.
  void add_frame(const FrameKey& frame) {
    switch (frame.kind()) {
      case FrameKey::Kind::kCode: return;
      case FrameKey::Kind::kEntry:
        return expand_to(elements_.number({.entry = static_cast<uint16_t>(frame.value)}));
      case FrameKey::Kind::kGenerated:
        return expand_to(add_call({"<generated code>", ContextRole::kRuntime}));
      case FrameKey::Kind::kRegion:
        return expand_to(add_call({catalog_.regions.at(RegionKey{frame.value}).name, ContextRole::kRegion}));
      case FrameKey::Kind::kSource: return add_source_line(catalog_.sources.at(frame.source()), frame.value);
      case FrameKey::Kind::kLabel:
        const auto& [role, name] = catalog_.labels.at(LabelKey{frame.value});
        expand_to(add_call({name, role}));
        labels_[without_alias(name)].push_back(program_.expansions.innermost.back());
    }
  }

  // The parts of a module come one after another.
  void add_module(const ModuleStructure& part, std::span<const FrameCost> frames) {
    const Catalog::ModuleEntry& module = catalog_.modules.at(frames.front().frame.module());
    const std::string name = module.name();
    if (std::exchange(module_entry_, &module) != &module)
      module_ = program_.symbols.modules.add({name, module.role});
    if (!part.problem.empty()) program_.problems[name] = part.problem;
    const structure::Structure& structure = *(structure_ = &part.structure);
    known_scopes_.assign(structure.scopes.size(), kNo<ElementId>);
    known_files_.clear();
    IdVector<ScopeId, uint64_t> loop_costs(structure.scopes.size());
    std::ranges::copy(structure.inputs, std::back_inserter(program_.binaries));
    for (const auto& [frame, cost] : frames) {
      const structure::Span* span = structure.find(frame.value);
      if (!span) {
        expand_to(add_call({structure::address_name(name, frame.value), ContextRole::kUnnamed, module_,
                            kNo<FileId>, 0, frame.value}));
        continue;
      }
      const std::vector<ScopeId> chain = structure.chain(*span);
      for (const ScopeId id : chain) {
        if (known_scopes_[id] == kNo<ElementId>) known_scopes_[id] = add_scope(structure.scopes[id]);
      }
      expand_to(line_in(known_scopes_[span->scope], span->source));
      weigh_loops(chain, cost);
      const auto loop = std::find_if(chain.rbegin(), chain.rend(), [&](ScopeId id) {
        return structure.scopes[id].kind == structure::ScopeKind::kLoop;
      });
      if (loop != chain.rend()) keep_if_costliest(*loop, loop_costs[*loop] += cost);
      const structure::Scope& function = structure.scopes[chain.front()];
      if (function.is_folded && cost > 0 && span->source.line != 0)
        program_.folded.emplace(structure.text(function.name));
    }
  }

  Program finish() {
    database::Elements& elements = program_.expansions.elements = elements_.take();
    for (const auto& [loop, address] : loop_addresses_) elements[loop].address = address;
    for (const auto& [loop, mix] : mixes_) {
      const double sum = std::accumulate(mix.begin(), mix.end(), 0.0);
      const auto share = [&, &mix = mix](size_t i) { return static_cast<float>(mix[i] / sum); };
      program_.loops[loop] = {0, share(0), share(1), share(2), share(3), share(4)};
    }
    for (const std::string_view compiler : compilers_.items())
      program_.compilers.push_back(to_utf8(compiler));
    for (const auto& [function, build] : builds_) program_.builds.push_back(build);
    for (const CompiledFile& file : program_.sources) program_.symbols.files.add({to_utf8(file.path)});
    for (const Element& element : elements) {
      if (element.file != kNo<FileId> && element.line != 0)
        program_.sources[element.file].lines.insert(element.line);
    }
    return std::move(program_);
  }

 private:
  void expand_to(ElementId innermost) { program_.expansions.innermost.push_back(innermost); }

  FileId add_path(std::string_view path) {
    const FileId file = files_.number(path);
    if (file == program_.sources.next_id()) program_.sources.add({std::string(path)});
    return file;
  }

  void add_source_line(const Catalog::SourceEntry& function, uint32_t line) {
    if (python_ == kNo<ModuleId>)
      python_ = program_.symbols.modules.add({"<Python>", ModuleRole::kInterpreter});
    const FileId file = function.file.empty() ? kNo<FileId> : add_path(function.file);
    const ElementId call = add_call({function.name, ContextRole::kInterpreted, python_, file, function.line});
    if (file == kNo<FileId>) return expand_to(call);
    // A file that was written after the run began may not be what ran.
    program_.sources[file].versions.insert({.time = static_cast<structure::FileTime>(function.first_run)});
    expand_to(line == 0 ? call
                        : elements_.number(
                              {.kind = Element::Kind::kLine, .parent = call, .file = file, .line = line}));
  }

  FileId add_file(structure::TextId path) {
    if (path == structure::TextId::kEmpty) return kNo<FileId>;
    const auto [known, is_new] = known_files_.try_emplace(path);
    if (!is_new) return known->second;
    const FileId file = known->second = add_path(structure_->text(path));
    auto source = std::ranges::lower_bound(structure_->sources, path, {}, &structure::CompiledSource::file);
    for (; source != structure_->sources.end() && source->file == path; ++source)
      program_.sources[file].versions.insert(source->version);
    return file;
  }

  // A call that is inlined has a `parent`. The clones of a function become one function.
  ElementId add_call(database::Symbols::Function function, ElementId parent = kNo<ElementId>) {
    auto& functions = program_.symbols.functions;
    const auto [known, is_new] = functions_.try_emplace(
        {function.name, function.module, function.file, function.line, function.role == ContextRole::kRegion},
        functions.next_id());
    if (is_new) {
      function.name = to_utf8(function.name);
      functions.add(std::move(function));
    }
    const auto kind = parent == kNo<ElementId> ? Element::Kind::kFunction : Element::Kind::kInline;
    return elements_.number({.kind = kind, .parent = parent, .function = known->second});
  }

  ElementId line_in(ElementId parent, const structure::SourceLine& source) {
    if (source.file == structure::TextId::kEmpty || source.line == 0) return parent;
    return elements_.number(
        {.kind = Element::Kind::kLine, .parent = parent, .file = add_file(source.file), .line = source.line});
  }

  ElementId add_scope(const structure::Scope& scope) {
    const FileId file = add_file(scope.source.file);
    const uint32_t line = scope.source.line;
    if (scope.kind == structure::ScopeKind::kLoop) {
      // The machine copies of a source loop become one. Without a line, only its address tells a loop apart.
      const ElementId loop = elements_.number({.kind = Element::Kind::kLoop,
                                               .parent = known_scopes_[scope.parent],
                                               .file = file,
                                               .line = line,
                                               .module = module_,
                                               .address = line == 0 ? scope.address : 0});
      loop_addresses_.try_emplace(loop, scope.address);
      return loop;
    }
    const std::string_view name = structure_->text(scope.name);
    const bool is_inlined = scope.kind == structure::ScopeKind::kInline;
    const ElementId call =
        add_call({std::string(name), scope.role, module_, file, line, scope.address},
                 is_inlined ? line_in(known_scopes_[scope.parent], scope.call) : kNo<ElementId>);
    if (const auto labels = labels_.find(without_alias(name)); !is_inlined && labels != labels_.end())
      program_.expansions.labels[call] = labels->second;
    if (scope.compiler != structure::TextId::kEmpty) {
      const uint32_t function = index_of(elements_.items()[call].function);
      builds_.insert(
          {function, {function, compilers_.number(structure_->text(scope.compiler)), scope.is_unoptimised}});
    }
    return call;
  }

  void keep_if_costliest(ScopeId loop, uint64_t cost) {
    uint64_t& most = costliest_copies_[known_scopes_[loop]];
    if (cost <= most) return;
    most = cost;
    const structure::Scope& scope = structure_->scopes[loop];
    const auto [scalar, packed128, packed256, packed512, scalable] = scope.floats;
    const auto [divisions, square_roots, gathers, calls] = scope.slow;
    program_.instructions[known_scopes_[loop]] = {
        0, scalar + packed128 + packed256 + packed512 + scalable, divisions, square_roots, gathers, calls};
  }

  // The arithmetic of a frame's innermost loop counts for it and the loops around it, by the frame's cost.
  // So a hot vector body outweighs its scalar remainder. A loop without cost has a tiny weight.
  void weigh_loops(std::span<const ScopeId> chain, uint64_t weight) {
    std::array<double, 5> mix{};
    for (auto id = chain.rbegin(); id != chain.rend(); ++id) {
      const structure::Scope& scope = structure_->scopes[*id];
      if (scope.kind != structure::ScopeKind::kLoop) continue;
      const structure::FloatCounts& floats = scope.floats;
      const std::array counts{floats.scalar, floats.packed128, floats.packed256, floats.packed512,
                              floats.scalable};
      const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
      const double share = (static_cast<double>(std::exchange(weight, 0)) + 1e-3) / std::max(total, 1.0);
      for (size_t i = 0; i < mix.size(); ++i) mix[i] += share * counts[i];
      if (mix == std::array<double, 5>{}) continue;
      std::array<double, 5>& sum = mixes_[known_scopes_[*id]];
      for (size_t i = 0; i < mix.size(); ++i) sum[i] += mix[i];
    }
  }

  const Catalog& catalog_;
  Program program_;
  Numbering<Element, ElementId> elements_;
  Numbering<std::string_view, FileId, std::hash<std::string_view>> files_;
  boost::unordered_flat_map<std::tuple<std::string, ModuleId, FileId, uint32_t, bool>, FunctionId> functions_;
  std::map<std::string_view, std::vector<ElementId>> labels_;  // By their plain name.
  boost::unordered_flat_map<ElementId, uint64_t> loop_addresses_;
  boost::unordered_flat_map<ElementId, std::array<double, 5>> mixes_;
  boost::unordered_flat_map<ElementId, uint64_t> costliest_copies_;  // What that of each loop costs.
  Numbering<std::string_view, uint32_t, std::hash<std::string_view>> compilers_;
  std::map<uint32_t, database::BuildRecord> builds_;  // By function.

  ModuleId python_ = kNo<ModuleId>;

  // Of the module being added.
  const Catalog::ModuleEntry* module_entry_ = nullptr;
  ModuleId module_ = kNo<ModuleId>;
  const structure::Structure* structure_ = nullptr;
  IdVector<ScopeId, ElementId> known_scopes_;
  boost::unordered_flat_map<structure::TextId, FileId> known_files_;
};

}  // namespace

Program build_program(std::span<const FrameCost> frames, std::span<const ModuleStructure> structures,
                      const Catalog& catalog, unsigned threads) {
  Program program;
  KeptCode code;
  const auto build = [&] {
    ProgramBuilder builder(catalog);
    for (const FrameCost& cost : frames) builder.add_frame(cost.frame);
    for (const ModuleStructure& part : structures)
      builder.add_module(part, frames.subspan(part.frames.first, part.frames.size()));
    program = builder.finish();
  };
  side_by_side(threads, {build, [&] { code = keep_code(frames, structures, catalog); }});
  program.code = std::move(code);
  program.expansions.code = std::move(program.code.places);
  return program;
}

}  // namespace plumbline::analyze
