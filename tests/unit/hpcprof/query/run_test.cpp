// On a copy of tests/data/database-v1. Rank 0 spends 0.1 s under `main` and 0.01 s in a second thread, and
// rank 1 spends 0.2 s under `main`.
#include <unistd.h>

#include <catch2/catch.hpp>
#include <fstream>

#include "hpcprof/query/metrics.hpp"
#include "hpcprof/query/mpi.hpp"
#include "hpcprof/query/timeline.hpp"
#include "libcommon/support/error.hpp"

namespace plumbline::report {
namespace {

namespace fs = std::filesystem;

struct StoredRun {
  StoredRun() { fs::copy(TEST_DATA "/database-v1", folder, fs::copy_options::recursive); }
  ~StoredRun() { fs::remove_all(folder); }

  // Every function gets one role, and the first metric another.
  void store_roles(size_t functions, ContextRole function, MetricRole metric) const {
    std::ofstream file(database::table_path(folder, "roles"));
    const auto put = [&](const auto& item) { file.write(reinterpret_cast<const char*>(&item), sizeof item); };
    put(database::TableHeader{.record_size = 1, .rows = 4});
    put(std::array<uint64_t, 5>{0, functions, functions, functions, functions + 1});
    for (size_t i = 0; i < functions; ++i) put(function);
    put(metric);
  }

  const fs::path folder = fs::temp_directory_path() / ("run-test-" + std::to_string(getpid()));
};

TEST_CASE_METHOD(StoredRun, "a database without roles gets them from its names") {
  const Run run(folder);
  CHECK(find_metric(run, MetricRole::kMpiBytes)->name == "MPI bytes sent");
  CHECK(cost_of(run, *find_metric(run, MetricRole::kMpiTime), Activity::kMpi) == Approx(0.004));
  CHECK(cost_of(run, run.metrics()[0], Activity::kSleep) == 0);
}

TEST_CASE_METHOD(StoredRun, "stored roles go before names") {
  const size_t functions = Run(folder).contexts().functions.size() - 3;  // Less none, and two entry points.
  store_roles(functions, ContextRole::kSleep, MetricRole::kWallTime);
  const Run run(folder);
  CHECK(find_metric(run, MetricRole::kCpuTime) == nullptr);
  CHECK(cost_of(run, *find_metric(run, MetricRole::kWallTime), Activity::kSleep) == Approx(0.31));
}

TEST_CASE_METHOD(StoredRun, "roles of another database are refused") {
  store_roles(1000, ContextRole::kPlain, MetricRole::kPlain);
  CHECK_THROWS_AS(Run(folder).tree(), Error);
}

TEST_CASE_METHOD(StoredRun, "without facts, what only they hold is unknown and the rest is there") {
  fs::remove_all(folder / "facts");
  const Run run(folder);
  CHECK(run.facts().command == "solver");
  CHECK(run.metrics()[0].unit == Metric::Unit::kSeconds);
  CHECK(run.job().ranks.size() == 2);
  CHECK_FALSE(run.job().wall_seconds());
  CHECK_FALSE(run.values().samples());
  CHECK(mpi_peers(run).empty());
  CHECK(Timeline(run).tracks().size() == 3);
}

TEST_CASE_METHOD(StoredRun, "a selection holds for costs, counts, peers and the timeline") {
  const Run whole(folder);
  const Run part(folder, {.ranks = {{1, 1}}});
  CHECK(part.costs(part.metrics()[0]).total() == Approx(0.2));
  CHECK(part.values().samples()->all == 40);
  CHECK(mpi_peers(whole).size() == 1);
  CHECK(mpi_peers(part).empty());
  CHECK(Timeline(whole).received(2).batch().size() == 1);
  const Timeline timeline(part);
  REQUIRE(timeline.tracks().size() == 1);
  CHECK(timeline.processes()[0].rank == 1U);
  CHECK(timeline.received(0).empty());
}

TEST_CASE_METHOD(StoredRun, "the contexts are not read until a question needs them") {
  std::fstream meta(folder / "meta.db");
  const uint64_t outside = UINT32_MAX;
  meta.seekp(16 + 3 * 16 + 8);  // The pointer to their section.
  meta.write(reinterpret_cast<const char*>(&outside), sizeof outside).flush();
  const Run run(folder);
  CHECK(run.choose_metric({}).label == "CPUTIME");
  CHECK_THROWS_AS(run.tree(), Error);
}

}  // namespace
}  // namespace plumbline::report
