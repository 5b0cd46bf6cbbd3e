"""What prof-run adds to a context switch and to a short thread."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from bench.figure import Figure, medians, paired_ratio
from kit.commands import BIN, run


def measure(work: Path, large: bool) -> Iterator[Figure]:
    run(["gcc", "-O2", "-pthread", "-o", "costs", Path(__file__).with_name("thread_costs.c")], work)
    for mode, what, at_most in [("switch", "a context switch", 1.15), ("thread", "a short thread", 2.0)]:
        commands = [[str(BIN / "prof-run"), "./costs", mode], ["./costs", mode, "with clocks"], ["./costs", mode]]
        rounds = [[float(run(command, work).out) for command in commands] for _ in range(21 if large else 9)]
        ours, floor, alone = zip(*rounds)
        detail = "{:.1f} us; {:.1f} with a bare task clock; {:.1f} alone".format(*medians(rounds))
        yield Figure(f"{what} / the same with a bare task clock", paired_ratio(ours, floor), at_most, detail=detail)
        yield Figure(f"{what} / the same alone", paired_ratio(ours, alone))
