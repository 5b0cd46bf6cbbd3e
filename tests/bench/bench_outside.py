"""Sampling from outside against perf, and `stacks` on a large job."""

from __future__ import annotations

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.bench_sample import RATE, ROUNDS, Background
from bench.figure import Figure, medians, paired_ratio
from kit.commands import BIN, lammps_melt, run
from kit.forge import SECOND, SIGNALLED, Forge

PERF = ["perf", "record", "-q", "-N", "-B", "--no-bpf-event", "--call-graph", "dwarf", "-o", "perf.data"]


def stacks_of_many_ranks(work: Path, ranks: int) -> Figure:
    forge, chance = Forge(work / "hung"), random.Random(1)
    for rank in range(ranks):
        forge.process(rank, ranks, job=1, host=f"node{rank // 128}", ending=SIGNALLED, end_code=15)
        for step in range(50):
            forge.path("main", "step", *(f"f{chance.randrange(12)}" for _ in range(3))).sample(step * SECOND // 50)
        forge.path("main", "step", "MPI_Recv" if rank == 77 else "MPI_Allreduce", f"poll{rank % 7}")
        forge.sample(SECOND).sample(9 * SECOND).seen(9 * SECOND, mpi_since=SECOND)
    forge.write()
    results = [run([BIN / "prof-report", "stacks", "hung"], work) for _ in range(3)]
    assert "Rank 77" in results[0].out
    return Figure(f"stacks on the measurements of {ranks:,} ranks, seconds", min(each.wall for each in results), 5)


def size_against_perf(work: Path) -> Figure:
    command = lammps_melt(work, 6000)
    run([BIN / "prof-run", "--outside", "-e", "CPUTIME@f1000", "-o", "melt", *command], work)
    run([*PERF, "-e", "task-clock", "-F", "1000", *command], work)
    ours, theirs = sum(path.stat().st_size for path in (work / "melt").iterdir()), (work / "perf.data").stat().st_size
    return Figure("LAMMPS at 1,000 Hz: our files / perf's", ours / theirs, at_most=0.01,
                  detail=f"{ours / 1e3:.0f} kB against {theirs / 1e6:.0f} MB")


def gaps_against_perf(work: Path, depth: int) -> Iterator[Figure]:
    program = ["./sample_cost", str(depth)]
    perf = [*PERF, "-e", "task-clock", "-F", str(RATE)]
    commands = ([str(BIN / "prof-run"), "--outside", "-e", f"CPUTIME@f{RATE}", *program], [*perf, *program],
                [*perf, "--call-graph", "dwarf,8", *program], [*perf, "--call-graph", "dwarf,32768", *program])
    rounds = []
    for _ in range(3 * ROUNDS):
        background = Background(program, work)
        rounds.append([background.samples_in(run(command, work).out)[0] for command in commands])
        assert "unknown entry" not in run([BIN / "prof-analyze", "--force", "measurements"], work).out
        shutil.rmtree(work / "measurements")
    ours, theirs, floor, whole = zip(*rounds)
    yield Figure(f"the gap that a sample leaves at depth {depth}: from outside / perf", paired_ratio(ours, theirs),
                 at_most=1, detail="{:.0f} ns against {:.0f} ns".format(*medians(rounds)))
    yield Figure("  the same against perf with a copy as long as ours", paired_ratio(ours, whole))
    yield Figure("  the same for a sample that copies no stack", paired_ratio(floor, theirs))


def measure(work: Path, large: bool) -> Iterator[Figure]:
    yield stacks_of_many_ranks(work, 10_000)
    yield size_against_perf(work)
    run(["gcc", "-O2", "-g", "-o", "sample_cost", Path(__file__).with_name("sample_cost.c")], work)
    for depth in (32, 256):
        yield from gaps_against_perf(work, depth)
