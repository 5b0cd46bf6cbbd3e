// Finds the elements of the program that each sampled frame lies in: function, inlined calls, loops and line.
#pragma once

#include <map>
#include <set>

#include "hpcprof/analyze/unify/code.hpp"
#include "hpcprof/database/write/tree.hpp"

namespace plumbline::analyze {

using database::Element;
using database::ElementId;

// What every worker needs to turn call paths into contexts. Elements are numbered in the order of the sorted
// frames, so their numbers do not depend on how the work was shared.
struct Expansions {
  database::Elements elements;
  std::vector<ElementId> innermost;  // For each frame,
  std::vector<uint32_t> code;        // as is this: see KeptCode::places.
  // For a function that is a measured call under another name, such as PMPI_Send, the labels of that call.
  std::map<ElementId, std::vector<ElementId>> labels;
};

// What is known of a source file from the binaries.
struct CompiledFile {
  std::string path;  // In the bytes that the compiler gave.
  std::set<structure::SourceVersion> versions;
  std::set<uint32_t> lines;  // Those that were sampled.
};

struct Program {
  Expansions expansions;
  database::Symbols symbols;
  KeptCode code;
  IdVector<database::FileId, CompiledFile> sources;
  std::map<ElementId, database::LoopRecord> loops;
  std::map<ElementId, database::InstructionRecord> instructions;  // Of loops.
  std::vector<database::BuildRecord> builds;
  std::vector<std::string> compilers;
  std::set<std::string> folded;  // The folded functions that have lines and a cost of their own.
  std::map<std::string, std::string> problems;  // By binary: why its frames are shown as addresses.
  std::vector<std::filesystem::path> binaries;  // All that were read, with debug files and structure files.
};

// `frames` are sorted.
Program build_program(std::span<const FrameCost> frames, std::span<const ModuleStructure> structures,
                      const Catalog& catalog, unsigned threads);

}  // namespace plumbline::analyze
