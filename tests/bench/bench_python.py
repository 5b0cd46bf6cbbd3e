"""Python's frames against the bare interruption and py-spy, and a label of Kokkos."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from pathlib import Path

from bench.bench_sample import RATE, ROUNDS, Background
from bench.figure import Figure, medians, paired_ratio
from kit.commands import BIN, ROOT, run

PYTHON = "/usr/bin/python3"
HERE = Path(__file__).parent
DEFAULT_RATE = 200
PROF_RUN = str(BIN / "prof-run")
PY_SPY = shutil.which("py-spy") or ROOT / "build/py-spy/bin/py-spy"


def deep_sample(work: Path) -> Figure:
    program = [PYTHON, str(HERE / "deep_python.py"), "50"]
    rounds = []
    for _ in range(ROUNDS):
        background = Background(program, work)
        results = run([*program, RATE], work), run([PROF_RUN, "-e", f"CPUTIME@f{RATE}", *program], work)
        rounds.append([background.samples_in(result.out)[0] for result in results])
    floor, ours = zip(*rounds)
    return Figure("a sample 50 Python frames deep / an empty handler", paired_ratio(ours, floor), at_most=1.5,
                  detail="{1:.0f} ns, {0:.0f} ns".format(*medians(rounds)))


def slowdown(work: Path) -> Iterator[Figure]:
    """Whole runs vary by more than 1%. So this is the share of its time that a loop loses in gaps."""
    program: list[object] = [PYTHON, HERE / "pure_python.py"]
    spy = [PY_SPY, "record", "--native", "-r", DEFAULT_RATE, "-f", "raw", "-o", "spy.out", "--"]
    commands = [program, [PROF_RUN, *program]]
    if Path(PY_SPY).exists():
        commands.append([*spy, *program])
    rounds: list[list[float]] = []
    for _ in range(ROUNDS):
        rounds.append([])
        for command in commands:
            run(command, work, status=None)
            rounds[-1].append(float((work / "lost").read_text()))
            (work / "lost").unlink()
    alone, ours, *theirs = medians(rounds)
    yield Figure("pure Python at the default rate: slowdown, %", 100 * (ours - alone), at_most=1,
                 detail=f"it loses {alone:.2%} alone")
    for lost in theirs:
        yield Figure("that slowdown / that of py-spy --native", (ours - alone) / (lost - alone), at_most=1,
                     detail=f"py-spy: {lost - alone:.1%}")


def kokkos_label(work: Path) -> Figure:
    run(["g++", "-O2", "-I/usr/include/trilinos", HERE / "kokkos_labels.cpp", "-ltrilinos_kokkoscore"], work)
    commands = [PROF_RUN, "./a.out"], ["./a.out"]
    ours, alone = medians([float(run(command, work).out) for command in commands] for _ in range(ROUNDS))
    return Figure("a label of Kokkos, begun and ended: added ns", ours - alone, at_most=100,
                  detail=f"{ours:.0f} ns against {alone:.0f} ns")


def measure(work: Path, large: bool) -> Iterator[Figure]:
    run(["gcc", "-O2", "-g", "-shared", "-fPIC", "-o", "sample_cost.so", HERE / "sample_cost.c"], work)
    yield deep_sample(work)
    yield from slowdown(work)
    yield kokkos_label(work)
