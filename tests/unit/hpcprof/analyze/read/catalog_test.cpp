#include "hpcprof/analyze/read/catalog.hpp"

#include <catch2/catch.hpp>

namespace plumbline::analyze {

TEST_CASE("A role that one file tells holds for the run, whichever was read first") {
  std::array<Catalog, 2> catalogs;
  const size_t telling = GENERATE(0, 1);
  const LabelKey label = catalogs[telling].add_label({ContextRole::kMpiSend, "post"});
  const ModuleKey module = catalogs[telling].add_module({{}, ModuleRole::kMpi, "/lib/a.so"});
  const MetricKey metric = catalogs[telling].add_metric({}, {{}, MetricRole::kCycles, "r3c"});
  catalogs[1 - telling].add_label({.name = "post"});
  catalogs[1 - telling].add_module({{}, {}, "/lib/a.so"});
  catalogs[1 - telling].add_metric({}, {{}, {}, "r3c"});

  catalogs[0].merge(catalogs[1]);
  CHECK(catalogs[0].labels.at(label).role == ContextRole::kMpiSend);
  CHECK(catalogs[0].modules.at(module).role == ModuleRole::kMpi);
  CHECK(catalogs[0].metrics.at(metric).role == MetricRole::kCycles);
}

TEST_CASE("Regions are numbered by depth and then by name") {
  Catalog catalog;
  const RegionKey solve = catalog.add_region(RegionKey::kNone, "solve");
  const RegionKey inner = catalog.add_region(solve, "assemble");
  const RegionKey mesh = catalog.add_region(RegionKey::kNone, "mesh");
  CHECK(catalog.number_regions().take() == std::vector{mesh, solve, inner});
}

}  // namespace plumbline::analyze
