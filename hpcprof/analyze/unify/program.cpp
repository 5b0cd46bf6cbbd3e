#include "hpcprof/analyze/unify/program.hpp"

#include <boost/container_hash/hash.hpp>
#include <numeric>

#include "hpcprof/analyze/numbering.hpp"
#include "libcommon/support/user_text.hpp"

namespace plumbline::analyze {
namespace {

using database::kNone;
using database::Scope;

constexpr std::string_view kGeneratedName = "<generated code>";

// The name of a library function without what its aliases add: MPI_Send for PMPI_Send, write for
// __libc_write.
std::string_view stem(std::string_view name) {
  if (name.starts_with("PMPI_")) return name.substr(1);
  for (const std::string_view prefix : {"__GI_", "__libc_", "_IO_new_", "_IO_", "__"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return name;
}

class ProgramBuilder {
 public:
  void add_frameless(const Site& site, const Catalog& catalog) {
    if (site.module == Site::kEntry)
      return add_site(scopes_.number({.subject = static_cast<uint32_t>(site.value)}));
    const std::string_view name = site.module == Site::kLabel ? catalog.texts.at(site.value) : kGeneratedName;
    add_site(function_scope(Scope::Kind::kFunction, kNone, add_function(name, kNone, kNone, 0, 0)));
    if (site.module == Site::kLabel) labels_[stem(name)] = program_.outline.innermost.back();
  }

  void add_module(const std::string& name, const structure::Structure& structure, std::span<const Site> sites,
                  std::span<const uint64_t> weights) {
    std::vector<std::string>& modules = program_.symbols.modules;
    if (std::exchange(module_key_, sites.front().module) != sites.front().module) modules.push_back(name);
    module_ = modules.size() - 1;
    structure_ = &structure;
    known_scopes_.assign(structure.scopes.size(), kNone);
    known_files_.clear();
    std::ranges::copy(structure.inputs, std::back_inserter(program_.provenance.binaries));
    for (size_t i = 0; i < sites.size(); ++i) {
      if (const structure::Span* span = structure.find(sites[i].value)) {
        const std::vector<structure::ScopeId> chain = structure.chain(*span);
        for (const structure::ScopeId id : chain) {
          if (known_scopes_[id] == kNone) known_scopes_[id] = add_scope(structure.scopes[id]);
        }
        add_site(line_in(known_scopes_[span->scope], span->source));
        weigh_loops(chain, weights[i]);
        const structure::Scope& function = structure.scopes[chain.front()];
        if (weights[i] > 0 && span->source.line != 0 && function.is_folded)
          program_.folded.emplace(structure.text(function.name));
      } else {
        const uint32_t function =
            add_function(structure::address_name(name, sites[i].value), module_, kNone, 0, sites[i].value);
        add_site(function_scope(Scope::Kind::kFunction, kNone, function));
      }
    }
  }

  Program finish() {
    program_.outline.scopes = scopes_.take();
    for (const auto& [scope, address] : loop_addresses_) program_.outline.scopes[scope].address = address;
    for (const auto& [scope, mix] : mixes_) {
      const double sum = std::accumulate(mix.begin(), mix.end(), 0.0);
      const auto share = [&, &mix = mix](size_t i) { return static_cast<float>(mix[i] / sum); };
      program_.loops[scope] = {0, share(0), share(1), share(2), share(3), share(4)};
    }
    for (const CompiledFile& file : program_.sources) program_.symbols.files.push_back({to_utf8(file.path)});
    for (const Scope& scope : program_.outline.scopes) {
      if (scope.file != kNone && scope.line != 0) program_.sources[scope.file].lines.insert(scope.line);
    }
    return std::move(program_);
  }

 private:
  using FunctionKey = std::tuple<std::string, uint32_t, uint32_t, uint32_t>;

  void add_site(uint32_t scope) { program_.outline.innermost.push_back(scope); }

  uint32_t add_file(structure::TextId path) {
    if (path == structure::TextId::kEmpty) return kNone;
    const auto [known, is_new] = known_files_.try_emplace(path);
    if (!is_new) return known->second;
    known->second = files_.number(structure_->text(path));
    if (known->second == program_.sources.size())
      program_.sources.push_back({std::string(structure_->text(path))});
    for (const auto& source :
         std::ranges::equal_range(structure_->sources, path, {}, &structure::CompiledSource::file))
      program_.sources[known->second].versions.insert(source.version);
    return known->second;
  }

  // The clones of a function are one.
  uint32_t add_function(std::string_view name, uint32_t module, uint32_t file, uint32_t line,
                        uint64_t address) {
    std::vector<database::Function>& functions = program_.symbols.functions;
    const auto [known, is_new] =
        functions_.try_emplace({std::string(name), module, file, line}, functions.size());
    if (is_new) functions.push_back({to_utf8(name), module, file, line, address});
    return known->second;
  }

  uint32_t function_scope(Scope::Kind kind, uint32_t parent, uint32_t function) {
    return scopes_.number({kind, parent, function});
  }

  uint32_t line_in(uint32_t parent, const structure::SourceLine& source) {
    if (source.file == structure::TextId::kEmpty || source.line == 0) return parent;
    return scopes_.number({Scope::Kind::kLine, parent, kNone, add_file(source.file), source.line});
  }

  uint32_t add_scope(const structure::Scope& scope) {
    const uint32_t file = add_file(scope.source.file);
    if (scope.kind == structure::ScopeKind::kLoop) {
      // The machine copies of a source loop are one. Without a line, only its address tells a loop apart.
      const uint32_t loop = scopes_.number({Scope::Kind::kLoop, known_scopes_[scope.parent], module_, file,
                                            scope.source.line, scope.source.line == 0 ? scope.address : 0});
      loop_addresses_.try_emplace(loop, scope.address);
      return loop;
    }
    const std::string_view name = structure_->text(scope.name);
    const uint32_t function = add_function(name, module_, file, scope.source.line, scope.address);
    if (scope.kind == structure::ScopeKind::kInline) {
      return function_scope(Scope::Kind::kInline, line_in(known_scopes_[scope.parent], scope.call), function);
    }
    const uint32_t added = function_scope(Scope::Kind::kFunction, kNone, function);
    if (const auto label = labels_.find(stem(name)); label != labels_.end())
      program_.outline.labels[added] = label->second;
    return added;
  }

  // A site's cost goes to the arithmetic of its innermost machine loop, in that and all loops around it. So a
  // hot vector body outweighs its scalar remainder. A loop that has no cost of its own counts as written.
  void weigh_loops(std::span<const structure::ScopeId> chain, uint64_t weight) {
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

  Program program_;
  Numbering<Scope> scopes_;
  Numbering<std::string_view, std::hash<std::string_view>> files_;
  boost::unordered_flat_map<FunctionKey, uint32_t> functions_;
  std::map<std::string_view, uint32_t> labels_;
  boost::unordered_flat_map<uint32_t, uint64_t> loop_addresses_;
  boost::unordered_flat_map<uint32_t, std::array<double, 5>> mixes_;

  // Of the module being added.
  Key module_key_ = Site::kGenerated;
  uint32_t module_ = kNone;
  const structure::Structure* structure_ = nullptr;
  IdVector<structure::ScopeId, uint32_t> known_scopes_;
  boost::unordered_flat_map<structure::TextId, uint32_t> known_files_;
};

}  // namespace

Program build_program(std::span<const Site> sites, std::span<const uint64_t> weights,
                      std::span<const ModuleStructure> structures, const Catalog& catalog) {
  ProgramBuilder builder;
  for (size_t i = 0; i < sites.size() && sites[i].module <= Site::kLabel; ++i)
    builder.add_frameless(sites[i], catalog);
  for (const auto& [share, structure, problem] : structures) {
    builder.add_module(module_name(catalog.modules.at(sites[share.first].module)), structure,
                       sites.subspan(share.first, share.size()), weights.subspan(share.first, share.size()));
  }
  return builder.finish();
}

}  // namespace plumbline::analyze
