"""The disk that traced messages take, and the memory to analyse and export them."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.bench_run import size_of
from bench.figure import Figure
from kit.commands import BIN, PROGRAMS, mpiexec, run

MOST_MIB = 256


def trace_and_analyse(work: Path, messages: int) -> Iterator[Figure]:
    shutil.rmtree(work / "database", ignore_errors=True)
    run([*mpiexec(2), "--bind-to", "core", BIN / "prof-run", "-t", "-e", "MPI", "./costs", "pingpong",
         messages // 2, 1], work, limit=900)
    what = f"{messages // 10**6} million messages"
    yield Figure(f"{what}: bytes for each", size_of(work / "measurements") / messages, at_most=32)
    analysis = run([BIN / "prof-analyze", "measurements"], work, limit=1800)
    shutil.rmtree(work / "measurements")
    yield Figure(f"{what}: MiB to analyse", analysis.peak_mib, at_most=MOST_MIB, detail=f"{analysis.wall:.1f} s")


def measure(work: Path, large: bool) -> Iterator[Figure]:
    run(["mpicc", "-O2", "-pthread", "-DWITH_MPI", PROGRAMS / "calls/costs.c", "-o", "costs"], work)
    yield from trace_and_analyse(work, 5_000_000)
    for name in ("perfetto", "otf2", "paraver"):
        (work / "export").mkdir()
        export = run([BIN / "prof-report", "export", "--to", name, "-o", "export/trace", "database"], work, limit=900)
        shutil.rmtree(work / "export")
        yield Figure(f"5 million messages: MiB to export to {name}", export.peak_mib, at_most=MOST_MIB,
                     detail=f"{export.wall:.1f} s")
    if large:
        yield from trace_and_analyse(work, 50_000_000)
