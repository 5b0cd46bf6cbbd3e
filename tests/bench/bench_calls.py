"""What -e MPI, -e IO, -e MEMORY and -e LOCKS add to a call, and what prof-run adds without them."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from kit.commands import BIN, PROGRAMS, mpiexec, run

from bench.figure import Figure, paired_ratio

# What is timed, the ranks and command, the flags that count it, and the most that prof-run may multiply its time by, without
# the event and with it. A ping-pong varies by several percent from launch to launch, with where its shared
# memory lies, so it is a message to oneself that shows the cost without the event.
WORKS = [
    ("8-byte ping-pong at depth 10", 2, ["./with-mpi", "pingpong", "5000", "20"], "-e MPI", None, 1.15),
    ("8-byte ping-pong at depth 10", 2, ["./with-mpi", "pingpong", "5000", "20"], "-t -e MPI", None, 1.3),
    ("8-byte message to oneself", 1, ["./with-mpi", "self", "5000", "40"], "-e MPI", 1.02, None),
    ("malloc and free", 0, ["./alone", "malloc", "1000000", "10"], "-e MEMORY", 1.02, 3),
    ("write", 0, ["./alone", "write", "20000", "10"], "-e IO", 1.02, None),
    ("an uncontended mutex", 0, ["./alone", "lock", "1000000", "10"], "-e LOCKS", 1.02, 1.3),
]


def measure(work: Path, large: bool) -> Iterator[Figure]:
    source = PROGRAMS / "calls/costs.c"
    run(["gcc", "-O2", "-pthread", source, "-o", "alone"], work)
    run(["mpicc", "-O2", "-pthread", "-DWITH_MPI", source, "-o", "with-mpi"], work)
    for what, ranks, command, flags, most_off, most_on in WORKS:
        launcher = [*mpiexec(ranks), "--bind-to", "core"] if ranks else []
        prefixes: list[list[object]] = [[], [BIN / "prof-run"], [BIN / "prof-run", *flags.split()]]
        # In turns, so that a change in the machine's speed touches all alike.
        turns = [[float(run([*launcher, *prefix, *command], work).out) for prefix in prefixes]
                 for _ in range(45 if large else 15)]
        shutil.rmtree(work / "measurements")
        alone, off, on = zip(*turns)
        for way, times, at_most in (("prof-run against the program alone", off, most_off),
                                    (f"with {flags}", on, most_on)):
            yield Figure(f"{what}: {way}", paired_ratio(times, alone), at_most,
                         detail=f"{median(times):.1f} ns against {median(alone):.1f} ns")
