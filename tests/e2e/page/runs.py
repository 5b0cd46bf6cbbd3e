"""Made-up runs for the page, beside that of kit/duet.py."""

import random

from kit.commands import BIN, analyze, run
from kit.duet import METRICS, run_in
from kit.forge import COUNT, CPUTIME, HAS_MPI, MS, PERIOD, SECOND, TRACED, Forge, region

EARLY = [("main", "setup", "read_mesh", region("setup")), ("main", "setup", "wrap", "kernel", region("setup"))]
LATE = [("main", "solve", "kernel", region("step")), ("main", "solve", "wrap", "kernel", region("step")),
        ("main", "solve", "wrap", region("step")), ("main", "solve", "cycle", "wrap", "cycle", "kernel"),
        ("main", "solve", "ns::Grid<int>::fill(double, int)", region("step"), region("inner"))]


def make_phases(folder):
    """Four ranks of two threads over two seconds. Each sample has one of its phase's paths, by chance."""
    forge, chance = Forge(folder / "measurements"), random.Random(18)
    for rank in range(4):
        forge.process(rank, 4, job=7, flags=TRACED | HAS_MPI, lifetime=2010 * MS, metrics=METRICS)
        for thread in range(2):
            if thread:
                forge.thread()
            for time in range(0, 2 * SECOND, PERIOD):
                if thread == 0 and time % (200 * MS) >= (120 + 20 * rank) * MS:
                    forge.path("main", "solve", "wrap", "MPI_Barrier").sample(time)
                    if time % (200 * MS) == 195 * MS:
                        start = time - (75 - 20 * rank) * MS
                        forge.call(start, time + 4 * MS).charge(1, 2).charge(time + 4 * MS - start, 3)
                else:
                    forge.path(*chance.choice(EARLY if time < 600 * MS else LATE)).sample(time)
            forge.path("main", "setup", "never_traced").charge((30 + rank) * MS)
    forge.write()
    return analyze(folder).folder


def make_counted(folder):
    """`fast` runs 3 instructions in a cycle on rank 0 and 1 on rank 1. `slow` runs 0.5 on both. Rank 2 is missing."""
    forge = Forge(folder / "measurements")
    for rank in (0, 1, 3):
        forge.process(rank, 4, job=7, flags=HAS_MPI,
                      metrics=[CPUTIME, ("cycles", COUNT, True), ("instructions", COUNT, True)])
        for name, instructions in (("fast", 1000 if rank else 3000), ("slow", 500)):
            forge.path("main", name).charge(SECOND * (1 + rank)).charge(1000, 2).charge(instructions, 3)
    forge.write()
    return analyze(folder).folder


def make_large(folder):
    """1,100 ranks with 22,000 small functions between them. Rank 777 solves for three times as long."""
    forge = Forge(folder / "measurements")
    for rank in range(1100):
        forge.process(rank, 1100, job=7, flags=TRACED | HAS_MPI)
        for leaf in range(20):
            forge.path("main", "many", f"small_{rank}_{leaf}").charge(MS)
        run_in(forge, 0, 3000 if rank == 777 else 10, "main", "solve").charge(0 if rank == 777 else SECOND - 10 * MS)
    forge.write()
    return analyze(folder).folder


def make_plain(folder, name, ranks, **seconds):
    """Each rank runs `main > step > NAME` for so many seconds."""
    forge = Forge(folder / f"{name}.measurements")
    for rank in range(ranks):
        forge.process(rank, ranks, job=7, flags=HAS_MPI, lifetime=int(sum(seconds.values()) * SECOND))
        for function, cost in seconds.items():
            forge.path("main", "step", function)
            for _ in range(round(cost * SECOND / PERIOD)):
                forge.charge(PERIOD)
    forge.write()
    return analyze(folder, f"{name}.measurements", name).folder


def make_wide(folder):
    """12,100 ranks, which a page holds in pairs. Each solves for 10 ms, but rank 777 for 50."""
    forge = Forge(folder / "measurements")
    for rank in range(12_100):
        forge.process(rank, 12_100, job=7, flags=HAS_MPI).path("main", "solve").charge((50 if rank == 777 else 10) * MS)
    forge.write()
    run([BIN / "prof-analyze", "measurements"], folder)
    return folder / "database"
