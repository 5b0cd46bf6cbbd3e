"""What -e GPU adds to a launch, on PoCL."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.figure import Figure, paired_ratio
from kit.commands import BIN, run
from kit.gpu import build_opencl, pocl

ROUNDS = 21


def measure(work: Path, large: bool) -> Iterator[Figure]:
    program = build_opencl(work)

    def microseconds(is_measured: bool, queue: str, launches: int, steps: int) -> float:
        prefix = [BIN / "prof-run", "-e", "GPU"] if is_measured else []
        return float(run([*prefix, program, "time", queue, launches, steps], work, pocl(work)).out)

    pairs = [(microseconds(True, "plain", 30_000, 1), microseconds(False, "timed", 30_000, 1)) for _ in range(ROUNDS)]
    yield Figure("a launch, beyond one that the device times: added us", median(ours - alone for ours, alone in pairs),
                 at_most=2, detail=f"{median(alone for _, alone in pairs):.1f} us alone")
    steps = round(100 * 100_000 / microseconds(False, "plain", 1000, 100_000))
    pairs = [(microseconds(True, "plain", 4000, steps), microseconds(False, "plain", 4000, steps))
             for _ in range(ROUNDS)]
    yield Figure("a program of 100 us kernels: slowdown, %", 100 * (paired_ratio(*zip(*pairs)) - 1), at_most=3,
                 detail=f"{median(alone for _, alone in pairs):.0f} us alone")
