"""What -e MPI, -e IO, -e MEMORY and -e LOCKS add to a call, and what prof-run adds without them."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from kit.commands import BIN, PROGRAMS, mpiexec, run

from bench.figure import Figure, paired_ratio

Way = tuple[str, list[object], float | None]  # its name, what precedes the command, and its target
FLOOR: Way = ("with a wrapper that only reads the counter", ["env", "LD_PRELOAD=./bare_timer.so"], None)


def way(flags: str, at_most: float | None = None) -> Way:
    return f"prof-run {flags}".strip(), [BIN / "prof-run", *flags.split()], at_most


# What is timed, and its ranks and command. A ping-pong varies by several percent from launch to launch, with where
# its shared memory lies, so it is a message to oneself that shows the cost without the event.
WORKS = [
    ("8-byte ping-pong", 2, "./with-mpi pingpong 5000 20",
     [way(""), FLOOR, way("-e MPI", 1.15), way("-t -e MPI", 1.3)]),
    ("8-byte message to oneself", 1, "./with-mpi self 5000 40", [way("", 1.02), way("-e MPI")]),
    ("malloc and free", 0, "./alone malloc 1000000 10", [way("", 1.02), way("-e MEMORY", 3)]),
    ("write", 0, "./alone write 20000 10", [way("", 1.02), way("-e IO")]),
    ("an uncontended mutex", 0, "./alone lock 1000000 10", [way("", 1.02), way("-e LOCKS", 1.3)]),
]


def measure(work: Path, large: bool) -> Iterator[Figure]:
    source = PROGRAMS / "calls/costs.c"
    run(["gcc", "-O2", "-pthread", source, "-o", "alone"], work)
    run(["mpicc", "-O2", "-pthread", "-DWITH_MPI", source, "-o", "with-mpi"], work)
    run(["mpicc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("bare_timer.c"), "-o", "bare_timer.so"], work)
    for what, ranks, command, ways in WORKS:
        launcher = [*mpiexec(ranks), "--bind-to", "core"] if ranks else []
        prefixes: list[list[object]] = [[], *(prefix for _, prefix, _ in ways)]
        # In turns, so that a change in the machine's speed touches all alike.
        turns = [[float(run([*launcher, *prefix, *command.split()], work).out) for prefix in prefixes]
                 for _ in range(45 if large else 15)]
        shutil.rmtree(work / "measurements")
        alone, *others = zip(*turns)
        for (name, _, at_most), times in zip(ways, others):
            yield Figure(f"{what}: {name}", paired_ratio(times, alone), at_most,
                         detail=f"{median(times):.1f} ns against {median(alone):.1f} ns")
