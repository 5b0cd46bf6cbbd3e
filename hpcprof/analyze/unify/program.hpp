// Puts each sampled site into the program's text: its function, inlined calls, loops and line.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "hpcprof/analyze/provenance.hpp"
#include "hpcprof/analyze/unify/structures.hpp"
#include "hpcprof/database/facts/records.hpp"
#include "hpcprof/database/write/tree.hpp"

namespace plumbline::analyze {

// What every rank needs in order to turn call paths into contexts. Scopes are numbered in the order of the
// sites, which is the same however the work was shared.
struct Outline {
  std::vector<database::Scope> scopes;
  std::vector<uint32_t> innermost;  // The scope of each site.
  // For functions that are a measured call under another name, as PMPI_Send is, the scope of that call's
  // label.
  std::map<uint32_t, uint32_t> labels;
};

// What is known of a source file from the binaries.
struct CompiledFile {
  std::string path;  // In the bytes that the compiler gave.
  std::set<structure::SourceVersion> versions;
  std::set<uint32_t> lines;  // Those that were sampled.
};

struct Program {
  Outline outline;
  database::Symbols symbols;
  std::vector<CompiledFile> sources;               // For each of `symbols.files`.
  std::map<uint32_t, database::LoopRecord> loops;  // By scope.
  std::set<std::string>
      folded;  // The names of the folded functions that have a cost of their own, and lines.
  Provenance provenance;
};

// `sites` are sorted, and `weights` has the cost of each.
Program build_program(std::span<const Site> sites, std::span<const uint64_t> weights,
                      std::span<const ModuleStructure> structures, const Catalog& catalog);

}  // namespace plumbline::analyze
