"""Real programs, measured by prof-run."""

import os
import signal
import subprocess

import pytest
from kit.commands import BIN, analyze, cost, measure, run
from kit.facts import notes, run_facts
from kit.hpcdb import Database
from kit.mpis import mpich

SPIN = """\
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif
volatile double sink;
__attribute__((noinline)) void spin(double seconds) {
  for (const clock_t end = clock() + seconds * CLOCKS_PER_SEC; clock() < end;)
    for (int i = 0; i < 100000; ++i) sink += i;
}
int main(int argc, char** argv) {
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
  spin(atof(argv[1]));
  return MPI_Finalize();
#endif
  spin(atof(argv[1]));
  puts("done");
  fflush(stdout);
  if (argc > 2) pause();
  return 0;
}
"""


def build(folder, *compiler):
    (folder / "spin.c").write_text(SPIN)
    run([*compiler, "-O1", "-g", "-o", "spin", "spin.c"], folder)


def spin_by_rank(database):
    found = {}
    for profile in database.profiles:
        if seconds := cost(database.paths("CPUTIME", profile), "main", "spin"):
            found[profile.ids.get("RANK")] = pytest.approx(seconds, abs=0.05)
    return found


def test_two_runs_under_open_mpi_stay_apart_and_a_wrapper_is_no_rank(tmp_path):
    build(tmp_path, "mpicc", "-DWITH_MPI")
    measure(["./spin", 0.1], tmp_path, ranks=2)
    measure(["sh", "-c", "./spin 0.3; true"], tmp_path, "-t", ranks=2)

    newest = analyze(tmp_path)
    assert spin_by_rank(newest) == {0: 0.3, 1: 0.3} and run_facts(newest.folder)["command"] == "./spin 0.3"
    assert any("RANK" not in profile.ids for profile in newest.profiles)
    assert len(newest.traces()) == len(newest.profiles)
    run([BIN / "prof-analyze", "--run", 1, "-o", "first", "measurements"], tmp_path)
    assert spin_by_rank(Database(tmp_path / "first")) == {0: 0.1, 1: 0.1}


def test_two_runs_under_hydra_which_has_no_job_id_are_neither_mixed_nor_split(tmp_path):
    hydra = mpich()
    build(tmp_path, "cc")
    for seconds in (0.1, 0.3):
        run([*hydra.launcher, "-n", 2, BIN / "prof-run", "./spin", seconds], tmp_path, hydra.environment)
    database = analyze(tmp_path)
    assert spin_by_rank(database) == {0: 0.3, 1: 0.3} and "2 runs" in notes(database.folder)


@pytest.mark.parametrize("variables", [
    {"PMI_RANK": "{rank}", "PMI_SIZE": "2"},
    {"SLURM_PROCID": "{rank}", "SLURM_STEP_NUM_TASKS": "2", "SLURM_JOB_ID": "9", "SLURM_STEP_ID": "{run}"},
], ids=["Hydra", "Slurm"])
def test_two_runs_whose_ranks_start_one_after_another_are_neither_mixed_nor_split(tmp_path, variables):
    build(tmp_path, "cc")
    for number, seconds in enumerate((0.1, 0.3)):
        for rank in range(2):
            env = {name: value.format(rank=rank, run=number) for name, value in variables.items()}
            measure(["./spin", seconds], tmp_path, env=env)
    database = analyze(tmp_path)
    assert spin_by_rank(database) == {0: 0.3, 1: 0.3} and "2 runs" in notes(database.folder)


def test_a_job_can_be_analysed_while_it_runs_and_after_it_is_killed(tmp_path):
    build(tmp_path, "cc")
    with subprocess.Popen([BIN / "prof-run", "./spin", "0.3", "wait"], cwd=tmp_path, stdout=subprocess.PIPE,
                          env={**os.environ, "PROF_STORE": "mapped"}) as job:
        try:
            job.stdout.readline()
            running = analyze(tmp_path, output="running")
        finally:
            job.send_signal(signal.SIGKILL)
    killed = analyze(tmp_path, output="killed")
    assert spin_by_rank(running) == {None: 0.3} and f"Process {job.pid} was still running" in notes(running.folder)
    assert spin_by_rank(killed) == {None: 0.3} and f"Process {job.pid} was killed;" in notes(killed.folder)
