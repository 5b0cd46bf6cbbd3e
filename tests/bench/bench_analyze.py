"""prof-analyze against perf report and cp, and how it scales with profiles, threads and ranks."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.figure import Figure
from kit.commands import BIN, Result, lammps_melt, measure as profile, mpiexec, run
from kit.forge import TOOLS

ANALYZE = BIN / "prof-analyze"
DISK_PER_PROFILE = 96 << 10  # bytes of measurement, scratch and two databases


def fastest(commands: Sequence[Sequence[object]], work: Path, rounds: int) -> list[Result]:
    """The commands take turns, so that a busy spell hits all alike. Each may write the folder `out`."""
    results: list[list[Result]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, so_far in zip(commands, results):
            so_far.append(run(command, work, limit=1800))
            shutil.rmtree(work / "out", ignore_errors=True)
    return [min(each, key=lambda result: result.wall) for each in results]


def analysis(measurements: str, threads: int, ranks: int = 0) -> list[object]:
    return [*mpiexec(ranks), ANALYZE, "-j", threads, "-o", "out", measurements]


def side_by_side(measurements: str) -> list[object]:
    """Two analyses that share nothing but the machine, which shows the most that a second core can give."""
    return ["sh", "-c", '"$0" -j1 -o out/a "$1" & "$0" -j1 -o out/b "$1" && wait $!', ANALYZE, measurements]


def forge(work: Path, profiles: int) -> str:
    """One file for each profile, as from a job without threads, which is the most work."""
    if shutil.disk_usage(work).free < profiles * DISK_PER_PROFILE * 1.2:
        raise SystemExit(f"{profiles} profiles need {profiles * DISK_PER_PROFILE * 1.2 / 2**30:.1f} GiB in {work}. "
                         "Set TMPDIR to a larger disk.")
    library = re.findall(r"liblammps\S* => (\S+)", run(["ldd", shutil.which("lmp")], work).out)[0]
    run([TOOLS / "forge-large-run", f"run{profiles}", library, profiles, 1], work, limit=1800)
    return f"run{profiles}"


def ratio(what: str, above: Result, below: Result, at_most: float | None = None,
          at_least: float | None = None) -> Figure:
    return Figure(what, above.wall / below.wall, at_most, at_least, f"{above.wall:.2f} s / {below.wall:.2f} s")


def against_perf(work: Path) -> Figure:
    program = lammps_melt(work)
    profile(program, work, ranks=2)
    run(["perf", "record", "-e", "cpu-clock:u", "-F", 200, "--call-graph", "dwarf", *mpiexec(2), *program], work)
    ours, perf = fastest([[ANALYZE, "-o", "out", "measurements"], ["perf", "report", "--stdio"]], work, 3)
    return ratio("LAMMPS on two ranks, against perf report --stdio", ours, perf, at_most=1)


def against_copy(work: Path, measurements: str) -> Figure:
    run([ANALYZE, "-o", "database", measurements], work)
    copy = ["sh", "-c", f"mkdir out && cp -r --reflink=never {measurements} database out"]
    ours, floor = fastest([analysis(measurements, 1), copy], work, 3)
    shutil.rmtree(work / "database")
    return ratio("10,000 profiles on one thread, against cp -r", ours, floor, at_most=10)


def scaling(work: Path, fewer: str, more: str, profiles: int, rounds: int) -> Iterator[Figure]:
    small, one, threads, ranks, pair = fastest(
        [analysis(fewer, 1), analysis(more, 1), analysis(more, 2), analysis(more, 1, ranks=2), side_by_side(more)],
        work, rounds)
    step = f"{profiles:,} profiles against {profiles // 10:,}"
    yield ratio(f"{step}: time", one, small, at_most=11)
    yield Figure(f"{step}: memory", one.peak_mib / small.peak_mib, at_most=3,
                 detail=f"{one.peak_mib:.0f} MiB / {small.peak_mib:.0f} MiB")
    possible = 2 * one.wall / pair.wall
    # Starting and ending MPI takes a third of a second, so only a longer analysis can gain that much.
    for way, result, at_least in (("threads", threads, 0.9), ("ranks", ranks, 0.9 if profiles > 10_000 else None)):
        yield Figure(f"{profiles:,} profiles: gain of two {way} / of two analyses at once",
                     one.wall / result.wall / possible, at_least=at_least,
                     detail=f"{one.wall / result.wall:.2f} / {possible:.2f}; {result.wall:.2f} s")
    if profiles > 10_000:
        yield Figure(f"{profiles:,} profiles on two threads: seconds", threads.wall, at_most=8)
    yield Figure(f"{profiles:,} profiles on two threads: MiB of memory", threads.peak_mib, at_most=140)


def measure(work: Path, large: bool) -> Iterator[Figure]:
    yield against_perf(work)
    medium = forge(work, 10_000)
    yield against_copy(work, medium)
    yield from scaling(work, forge(work, 1_000), medium, 10_000, rounds=7)
    if large:
        yield from scaling(work, medium, forge(work, 100_000), 100_000, rounds=3)
