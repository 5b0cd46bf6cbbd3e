#include <catch2/catch.hpp>

#include "hpcprof/analyze/unify/context_tree.hpp"

namespace plumbline::analyze {
namespace {

// The labels fread and fread_unlocked, and a library with one function, at [0x100, 0x110).
Program program_with(const std::string& function, ContextRole role = {}) {
  Catalog catalog;
  std::vector<FrameCost> frames;
  for (const char* label : {"fread", "fread_unlocked"})
    frames.push_back({{FrameKey::Kind::kLabel, index_of(catalog.add_label({ContextRole::kFileIo, label}))}});
  frames.push_back({{FrameKey::Kind::kCode, 0x108, catalog.add_module({{}, {}, "/lib/a.so"})}});
  const ModuleStructure library{
      .frames = {2, 3},
      .structure = {.texts = '\0' + function + '\0',
                    .scopes = {{.address = 0x100, .role = role, .name = structure::TextId{1}}},
                    .spans = {{0x100, 0x10, structure::ScopeId{0}}}}};
  return build_program(frames, {&library, 1}, catalog, 1);
}

// Whether the function gets a context of its own below one of the labels.
bool is_shown_below(size_t label, const std::string& function) {
  const Expansions expansions = program_with(function).expansions;
  ContextTree tree;
  const uint32_t call = tree.add_frame(0, expansions.innermost[label], expansions);
  return tree.add_frame(call, expansions.innermost.back(), expansions) != call;
}

}  // namespace

TEST_CASE("A measured call is not shown again under an alias") {
  const size_t label = GENERATE(0, 1);
  CHECK(!is_shown_below(label, GENERATE("_IO_fread", "__GI___fread_unlocked")));
  CHECK(is_shown_below(label, "read"));
}

TEST_CASE("Functions keep the roles that the sampler and prof-struct told") {
  const auto functions = program_with("solve", ContextRole::kOpenMpBody).symbols.functions;
  CHECK(functions.front().role == ContextRole::kFileIo);
  CHECK(functions.back().role == ContextRole::kOpenMpBody);
}

}  // namespace plumbline::analyze
