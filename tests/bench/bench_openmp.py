"""What prof-run adds to an empty parallel region."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from kit.commands import BIN, PROGRAMS, run

from bench.figure import Figure, medians, paired_ratio

ROUNDS = 31


def measure(work: Path, large: bool) -> Iterator[Figure]:
    team = {"OMP_NUM_THREADS": "2", "OMP_PROC_BIND": "true"}
    prefixes: list[list[object]] = [[BIN / "prof-run"], []]
    for compiler, runtime in (("gcc", "libgomp"), ("clang", "libomp")):
        run([compiler, "-O2", "-fopenmp", PROGRAMS / "openmp/empty.c", "-o", "empty"], work)
        # A region takes three times as long while the host has the two cores far apart, so each round has both.
        rounds = [[float(run([*prefix, "./empty"], work, env=team).out) for prefix in prefixes] for _ in range(ROUNDS)]
        measured, alone = medians(rounds)
        yield Figure(f"empty parallel region of 2 threads, {runtime}", paired_ratio(*zip(*rounds)), 1.3,
                     detail=f"{measured:.0f} ns against {alone:.0f} ns")
