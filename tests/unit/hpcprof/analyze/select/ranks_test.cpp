#include "hpcprof/analyze/select/ranks.hpp"

#include <catch2/catch.hpp>

namespace plumbline::analyze {
namespace {

struct Numbered {
  std::vector<int32_t> ranks;
  std::vector<std::string> notes;
};

Numbered numbered(std::vector<RankClaim> claims) {
  std::vector<RankClaim*> all;
  for (RankClaim& claim : claims) {
    claim.pid = all.size() + 1;
    all.push_back(&claim);
  }
  share_answers(all);
  Numbered result{.notes = number_ranks(all)};
  for (const RankClaim& claim : claims) result.ranks.push_back(claim.settled.rank);
  return result;
}

}  // namespace

TEST_CASE("A task that died before MPI told it its rank does not take that of another") {
  CHECK(numbered({{.launch = 1, .by_launcher = {0, 3}},
                  {.launch = 2, .by_launcher = {1, 3}},
                  {.launch = 3, .by_launcher = {2, 3}, .by_mpi = {1, 3}}})
            .ranks == std::vector{0, -1, 1});
}

TEST_CASE("Tasks that are each an MPI job of their own keep the launcher's numbers, with a note") {
  const Numbered result = numbered({{.launch = 1, .by_launcher = {0, 2}, .by_mpi = {0, 1}},
                                    {.launch = 2, .by_launcher = {1, 2}, .by_mpi = {0, 1}}});
  CHECK(result.ranks == std::vector{0, 1});
  CHECK(result.notes.size() == 1);
}

TEST_CASE("The one task that ran an MPI job of its own is rank 0") {
  CHECK(numbered({{.by_launcher = {2, 4}, .by_mpi = {0, 1}}}).ranks == std::vector{0});
}

TEST_CASE("Spawned worlds are numbered in order of their start, and helpers stay with their workers") {
  CHECK(numbered({{.start_realtime = 1, .by_launcher = {0, 1}, .by_mpi = {0, 1}},
                  {.start_realtime = 5, .by_launcher = {0, 1}, .by_mpi = {0, 1}, .spawn = 3},
                  {.start_realtime = 2, .by_launcher = {0, 2}, .by_mpi = {1, 2}, .spawn = 9},
                  {.start_realtime = 6, .by_launcher = {0, 2}, .spawn = 9}})
            .ranks == std::vector{0, 3, 2, 2});
}

}  // namespace plumbline::analyze
