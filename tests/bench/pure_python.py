"""Writes to the file `lost` the time that a loop loses in gaps, as a share of the rest."""

import time
from pathlib import Path

SHORTEST_GAP_NS = 4000


def step(value: int) -> int:
    return (value * 31 + 7) % 1009


def loop(depth: int) -> float:
    if depth > 0:
        return loop(depth - 1)
    value = lost = 0
    start = last = time.perf_counter_ns()
    while last < start + 2_000_000_000:
        value = step(step(value))
        now = time.perf_counter_ns()
        lost += now - last if now - last > SHORTEST_GAP_NS else 0
        last = now
    return lost / (last - start - lost)


Path("lost").write_text(str(loop(10)))
