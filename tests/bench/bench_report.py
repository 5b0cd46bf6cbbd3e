"""prof-report on a large database: its cost should follow what it shows, not the number of profiles."""

from __future__ import annotations

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from kit.commands import BIN, Result, lammps_melt, mpiexec, run
from kit.forge import MS, TOOLS, Forge

from bench.figure import Figure

THREADS = 4


def make_database(work: Path, profiles: int) -> str:
    library = next(Path("/usr/lib").glob("*/liblammps.so.0"))
    run([TOOLS / "forge-large-run", "measurements", library, profiles // THREADS, THREADS], work)
    run([BIN / "prof-analyze", "-o", profiles, "measurements"], work)
    shutil.rmtree(work / "measurements")
    return str(profiles)


def fastest(work: Path, *words: str, tries: int = 3) -> Result:
    return min((run([BIN / "prof-report", *words], work) for _ in range(tries)), key=lambda result: result.wall)


def selected_views(work: Path) -> Iterator[Figure]:
    run([*mpiexec(2), BIN / "prof-run", "-t", "-e", "MPI", "-o", "melt", *lammps_melt(work)], work)
    run([BIN / "prof-analyze", "-o", "lammps", "melt"], work)
    for view in ("summary", "top-down"):
        plain = fastest(work, view, "lammps", tries=15).wall
        selections = (["--rank", "1"], ["--focus", "Verlet::run"], ["--hide", "MPI_|opal|ompi"], ["--from", "1"],
                      ["--from", "1", "--focus", "Verlet::run", "--hide", "MPI_|opal|ompi"])
        slowest = max(fastest(work, view, *flags, "lammps", tries=15).wall for flags in selections)
        yield Figure(f"{view} of LAMMPS: the slowest selection against none", slowest / plain, at_most=2,
                     detail=f"{slowest * 1000:.0f} ms against {plain * 1000:.0f} ms")


def memory_of_table(work: Path, database: str) -> Figure:
    script = 'command time -f %M "$0" table --format csv "$1" | wc -l'
    result = run(["sh", "-c", script, BIN / "prof-report", database], work, limit=600)
    return Figure(f"table for {int(database):,} profiles: memory, MiB", int(result.err) / 1024, at_most=200,
                  detail=f"{int(result.out) - 1:,} rows in {result.wall:.1f} s")


def memory_to_say_nothing(work: Path) -> Figure:
    forge, chance = Forge(work / "wide"), random.Random(1)
    for rank in range(8):
        forge.process(rank, 8, job=1)
        for _ in range(4000):
            forge.path("main", *(f"f{chance.randrange(2000)}" for _ in range(20))).charge(5 * MS)
    forge.write()
    run([BIN / "prof-analyze", "-o", "contexts", "wide"], work)
    commands = (["crash", "contexts"], ["--version"], ["flat", "contexts"])
    crash, floor, flat = (int(run(["time", "-f", "%M", BIN / "prof-report", *words], work).err) / 1024
                          for words in commands)
    return Figure("crash, with none among 640,000 contexts: memory against --version", crash / floor, at_most=2,
                  detail=f"{crash:.1f} MiB; flat takes {flat:.0f} MiB")


def measure(work: Path, large: bool) -> Iterator[Figure]:
    yield memory_to_say_nothing(work)
    yield from selected_views(work)
    profiles = 100_000 if large else 10_000
    few, many = make_database(work, profiles // 10), make_database(work, profiles)
    yield memory_of_table(work, few if large else many)
    for view, at_most in (("flat", 2), ("summary", 5), ("ranks", 5)):
        before, after = fastest(work, view, few), fastest(work, view, many)
        yield Figure(f"{view}: time for {profiles:,} profiles against a tenth of them", after.wall / before.wall,
                     at_most, detail=f"{after.wall:.2f} s and {after.peak_mib:.0f} MiB against {before.wall:.2f} s")
