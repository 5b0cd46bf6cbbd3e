"""What prof-run costs a whole job: start-up, time, memory and disk."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from bench.figure import Figure, medians
from kit.commands import BIN, lammps_melt, mpiexec, run

PROF_RUN = str(BIN / "prof-run")


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def start_up(work: Path) -> Figure:
    def seconds(command: list[str]) -> float:
        start = time.perf_counter()
        os.waitpid(os.posix_spawn(command[0], command, os.environ), 0)
        return time.perf_counter() - start

    pairs = [(seconds([PROF_RUN, "-o", str(work / "true"), "/bin/true"]), seconds(["/bin/true"])) for _ in range(200)]
    ours, alone = medians(pairs)
    return Figure("prof-run /bin/true / /bin/true", ours / alone, at_most=8,
                  detail=f"{ours * 1e3:.2f} ms, {alone * 1e3:.2f} ms")


def idle_threads(work: Path) -> Iterator[Figure]:
    threads = 200
    run(["gcc", "-O2", "-pthread", "-o", "idle", Path(__file__).with_name("idle_threads.c")], work)

    def growth(prefix: list[str]) -> float:
        few, many = (int(run([*prefix, *(["-o", f"idle{count}"] if prefix else []), "./idle", count], work).out)
                     for count in (10, 10 + threads))
        return (many - few) / threads

    yield Figure("memory for an idle thread, KiB", growth([PROF_RUN]) - growth([]), at_most=64)
    on_disk = size_of(work / f"idle{10 + threads}") - size_of(work / "idle10")
    yield Figure("file for an idle thread, KiB", on_disk / threads / 1024, at_most=8)


def slowdown(work: Path, pairs: int) -> Iterator[Figure]:
    lammps_melt(work, steps=200)
    run(["mpicc", "-O2", "-o", "turns", Path(__file__).with_name("lammps_turns.c"), "-l:liblammps.so.0"], work)
    # The last two show that the method finds nothing where there is nothing, and finds what there is.
    ways: list[tuple[str, list[str], int, int, float | None]] = [
        ("by default, from 35 s on", [PROF_RUN, "-o", "sampled"], pairs, 37, 0.3),
        ("at 200 Hz, as in its first 5 s", [PROF_RUN, "-o", "sampled", "-e", "CPUTIME@f200"], pairs // 2, 0, None),
        ("without prof-run", [], pairs // 2, 0, None),
        ("at 5 kHz", [PROF_RUN, "-o", "sampled", "-e", "CPUTIME@f5000"], pairs // 10, 0, None),
    ]
    for what, prefix, count, warm_up, at_most in ways:
        command = [*mpiexec(2), "--bind-to", "core", *prefix, "./turns", "in.melt", count, warm_up]
        out = run(command, work, limit=900).out
        percents = sorted(100 * (float(ratio) - 1) for ratio in out.split())
        low, high = (percents[round(count / 2 + sign * count ** 0.5)] for sign in (-1, 1))
        yield Figure(f"LAMMPS {what}, % slower", median(percents), at_most,
                     detail=f"median of {count} pairs; {low:.2f} to {high:.2f} with 95% confidence")


def footprint(work: Path) -> Iterator[Figure]:
    def job(prefix: list[str], steps: int = 2000) -> float:
        """The larger rank's peak memory in MiB."""
        shutil.rmtree(work / "measurements", ignore_errors=True)
        (work / "peaks").write_text("")
        run([*mpiexec(2), "time", "-a", "-o", "peaks", "-f", "%M", *prefix, *lammps_melt(work, steps)], work)
        return max(map(int, (work / "peaks").read_text().split())) / 1024

    alone, measured = medians((job([]), job([PROF_RUN])) for _ in range(3))
    yield Figure("LAMMPS, extra memory for a rank, MiB", measured - alone, at_most=4)

    short = size_of(work / "measurements")
    job([PROF_RUN], 20000)
    long = size_of(work / "measurements")
    yield Figure("measurements of a run ten times as long", long / short, at_most=3,
                 detail=f"{long // 1024} KiB, {short // 1024} KiB")


def measure(work: Path, large: bool) -> Iterator[Figure]:
    yield start_up(work)
    yield from idle_threads(work)
    yield from slowdown(work, pairs=4000 if large else 1000)
    yield from footprint(work)
