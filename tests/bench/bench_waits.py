"""How the analysis of waits grows with the number of messages, and that its bytes do not depend on its width."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from bench.bench_analyze import ANALYZE, analysis, fastest, ratio
from bench.figure import Figure
from kit.commands import PROGRAMS, measure as profile, mpiexec, run
from kit.facts import contents


def measure(work: Path, large: bool) -> Iterator[Figure]:
    messages = 4_000_000 if large else 1_000_000
    run(["mpicc", "-O2", "-pthread", "-DWITH_MPI", PROGRAMS / "calls/costs.c", "-o", "program"], work)
    for name, count in ("few", messages // 10), ("many", messages):
        profile(["./program", "pingpong", count // 2, 1], work, "-t", "-e", "MPI", "-o", name, ranks=2)
    few, many = fastest([analysis("few", 1), analysis("many", 1)], work, 3)
    yield ratio(f"{messages:,} messages against {messages // 10:,}: time", many, few, at_most=12)

    run([ANALYZE, "-j1", "-o", "one", "few"], work)
    run([*mpiexec(2), ANALYZE, "-j2", "-o", "two", "few"], work)
    yield Figure("  the same bytes with two ranks of two threads", contents(work / "one") == contents(work / "two"),
                 at_least=1)
