#include "hpcrun/settings/rank.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace plumbline::run {
namespace {

Placement placement_in(std::vector<const char*> environment) {
  environment.push_back(nullptr);
  return find_placement(environment.data());
}

}  // namespace

TEST_CASE("each launcher's variables give the rank and the size") {
  for (const Placement& placement :
       {placement_in({"OMPI_COMM_WORLD_RANK=3", "OMPI_COMM_WORLD_SIZE=8"}),
        placement_in({"PMI_RANK=3", "PMI_SIZE=8"}),
        placement_in({"SLURM_PROCID=3", "SLURM_STEP_NUM_TASKS=8", "SLURM_STEP_ID=0"}),
        placement_in({"FLUX_TASK_RANK=3", "FLUX_JOB_SIZE=8"}),
        placement_in({"PALS_RANKID=3", "PMI_SIZE=8"})}) {
    CHECK(placement.rank == 3);
    CHECK(placement.ranks == 8);
  }
}

TEST_CASE("a batch script, or a variable that is no number, makes no rank") {
  CHECK(placement_in({"SLURM_PROCID=0", "SLURM_JOB_ID=7"}).rank == measurement::kNoRank);
  CHECK(placement_in({"PMI_RANK=3rd"}).rank == measurement::kNoRank);
}

TEST_CASE("Hydra's ranks on a Cray are one job, whatever their proxies inherited") {
  const Placement there = placement_in({"PALS_RANKID=1", "PALS_APID=5.0", "PMI_RANK=6", "PMI_SIZE=8"});
  CHECK(there.rank == 6);
  CHECK(placement_in({"PALS_RANKID=0", "PALS_APID=5.0", "PMI_RANK=0", "PMI_SIZE=8"}).job == there.job);
  CHECK(placement_in({"PALS_RANKID=0", "PALS_APID=5.1", "PMI_RANK=0", "PMI_SIZE=8"}).job != there.job);
}

TEST_CASE("an mpiexec within a batch job is one job on all nodes, and two steps are two") {
  const Placement here = placement_in({"SLURM_PROCID=0", "OMPI_COMM_WORLD_RANK=1", "PMIX_NAMESPACE=a"});
  const Placement there =
      placement_in({"SLURM_PROCID=1", "SLURM_STEP_ID=0", "OMPI_COMM_WORLD_RANK=5", "PMIX_NAMESPACE=a"});
  CHECK(there.rank == 5);
  CHECK(here.job == there.job);
  CHECK(placement_in({"SLURM_PROCID=0", "SLURM_STEP_ID=0"}).job !=
        placement_in({"SLURM_PROCID=0", "SLURM_STEP_ID=1"}).job);
}

}  // namespace plumbline::run
