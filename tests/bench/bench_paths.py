"""Analysing and showing a run in which nearly every sample has a deep call path of its own."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from bench.bench_analyze import ANALYZE, fastest
from bench.figure import Figure
from kit.commands import BIN, measure as profile, report, run


def measure(work: Path, large: bool) -> Iterator[Figure]:
    run(["gcc", "-O2", "-g", "-o", "many_paths", Path(__file__).with_name("many_paths.c")], work)
    profile(["./many_paths", 10, 20], work, "-e", "CPUTIME@f10000")
    run([ANALYZE, "measurements"], work)
    samples = report("summary", work)["samples"]
    analysis, summary, tree, copy = fastest(
        [[ANALYZE, "-o", "out", "measurements"], [BIN / "prof-report", "database"],
         ["sh", "-c", 'exec "$0" top-down --format json database >/dev/null', BIN / "prof-report"],
         ["cp", "-r", "--reflink=never", "database", "out"]], work, 3)
    size = sum(path.stat().st_size for path in (work / "database").glob("*.db"))
    yield Figure(f"analysing {samples:,} deep paths: MiB", analysis.peak_mib, at_most=300)
    yield Figure("the same: seconds", analysis.wall, at_most=3,
                 detail=f"{analysis.wall / copy.wall:.1f} times cp -r of its {size / 1e6:.0f} MB")
    yield Figure("their summary: MiB", summary.peak_mib, at_most=150)
    yield Figure("the same: seconds", summary.wall, at_most=0.5, detail=f"{summary.wall / copy.wall:.1f} times cp -r")
    yield Figure("top-down as JSON: MiB", tree.peak_mib, at_most=300, detail=f"{tree.wall:.1f} s")
