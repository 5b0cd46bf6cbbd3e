"""prof-report on a large database: its cost should follow what it shows, not the number of profiles."""

from __future__ import annotations

import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from kit.commands import BIN, Result, run
from kit.forge import MS, TOOLS, Forge

from bench.figure import Figure

THREADS = 4


def make_database(work: Path, profiles: int) -> str:
    library = next(Path("/usr/lib").glob("*/liblammps.so.0"))
    run([TOOLS / "forge-large-run", "measurements", library, profiles // THREADS, THREADS], work)
    run([BIN / "prof-analyze", "-o", profiles, "measurements"], work)
    shutil.rmtree(work / "measurements")
    return str(profiles)


def fastest(work: Path, view: str, database: str) -> Result:
    return min((run([BIN / "prof-report", view, database], work) for _ in range(3)), key=lambda result: result.wall)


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
    profiles = 100_000 if large else 10_000
    few, many = make_database(work, profiles // 10), make_database(work, profiles)
    for view, at_most in (("flat", 2), ("summary", 5), ("ranks", 5)):
        before, after = fastest(work, view, few), fastest(work, view, many)
        yield Figure(f"{view}: time for {profiles:,} profiles against a tenth of them", after.wall / before.wall,
                     at_most, detail=f"{after.wall:.2f} s and {after.peak_mib:.0f} MiB against {before.wall:.2f} s")
