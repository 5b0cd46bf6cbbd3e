"""What one sample costs, against the bare interruption, gperftools and perf."""

from __future__ import annotations

import shutil
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path

from bench.figure import Figure, medians, paired_ratio
from kit.commands import BIN, run

ROUNDS = 5
RATE = 5000
BOUNDS = {32: 1.25, 256: 1.6}


class Background:
    """The gaps that ticks and the host leave with no profiler. They can outnumber the samples."""

    def __init__(self, program: list[str], work: Path) -> None:
        self.time, *gaps = map(int, run(program, work).out.split())
        self.gaps = sorted(gaps)

    def samples_in(self, output: str) -> tuple[float, float]:
        """The median length, in nanoseconds, and the number of the gaps that a run has beyond these."""
        time, *gaps = map(int, output.split())
        scale = time / self.time
        samples = len(gaps) - scale * len(self.gaps)
        return next(gap for count, gap in enumerate(sorted(gaps), 1)
                    if count - scale * bisect_right(self.gaps, gap) >= samples / 2), samples


def cost_under_perf(program: list[str], work: Path, background: Background) -> tuple[float, float]:
    """The gap, and the CPU time for each sample of perf's own process, which has to write the stack out."""
    record = ["perf", "record", "-q", "-N", "-B", "--no-bpf-event", "-e", "task-clock:u", "-F", str(RATE),
              "--call-graph", "dwarf", "-o", "perf.data"]
    idle = run([*record, "true"], work)
    result = run([*record, "time", "-f", "%U %S", *program], work)
    gap, samples = background.samples_in(result.out)
    recorder = result.cpu - sum(map(float, result.err.split()[-2:])) - idle.cpu
    return gap, max(recorder, 0) * 1e9 / samples


def whole_costs(depth: int, work: Path) -> tuple[float, float]:
    """Ours and perf's, from the interruption to the report, in CPU time for each sample."""
    program = ["./sample_cost", str(depth)]
    background = Background(program, work)
    gap, samples = background.samples_in(run([BIN / "prof-run", "-e", f"CPUTIME@f{RATE}", "-o", "whole", *program],
                                             work).out)
    ours = gap + run([BIN / "prof-analyze", "--force", "whole"], work).cpu * 1e9 / samples
    shutil.rmtree(work / "whole")
    theirs = sum(cost_under_perf(program, work, background))
    return ours, theirs + run(["perf", "report", "--stdio"], work, limit=900).cpu * 1e9 / samples


def one_round(depth: int, work: Path) -> tuple[float, ...]:
    """A sample of an empty handler, of ours and of gperftools, then perf's two parts."""
    program = ["./sample_cost", str(depth)]
    background = Background(program, work)
    # By CPU time it would run only at the tick, and the tick's own work would count. At a higher rate its deep
    # samples leave the program no time.
    gperftools = {"LD_PRELOAD": "libprofiler.so.0", "CPUPROFILE": "gperftools.out", "CPUPROFILE_REALTIME": "1",
                  "CPUPROFILE_FREQUENCY": "1000"}
    results = [run([*program, RATE], work), run([BIN / "prof-run", "-e", f"CPUTIME@f{RATE}", *program], work),
               run(program, work, env=gperftools)]
    return *(background.samples_in(result.out)[0] for result in results), *cost_under_perf(program, work, background)


def measure(work: Path, large: bool) -> Iterator[Figure]:
    run(["gcc", "-O2", "-g", "-o", "sample_cost", Path(__file__).with_name("sample_cost.c")], work)
    for depth, bound in BOUNDS.items():
        rounds = [one_round(depth, work) for _ in range(ROUNDS)]
        floor, ours, theirs, perf_gap, _ = zip(*rounds)
        usual = medians(rounds)
        yield Figure(f"a sample at depth {depth} / an empty handler", paired_ratio(ours, floor), at_most=bound,
                     detail=f"{usual[1]:.0f} ns, {usual[0]:.0f} ns")
        yield Figure(f"a sample at depth {depth} / gperftools", paired_ratio(ours, theirs), at_most=1,
                     detail=f"{usual[2]:.0f} ns")
        yield Figure(f"a sample at depth {depth} / perf, with its recorder's time",
                     paired_ratio(ours, (gap + recorder for *_, gap, recorder in rounds)), at_most=1,
                     detail=f"{usual[3]:.0f} ns in the program, {usual[4]:.0f} ns in the recorder")
        yield Figure(f"a sample at depth {depth} / perf, in the program alone", paired_ratio(ours, perf_gap))
        wholes = [whole_costs(depth, work) for _ in range(ROUNDS)]
        yield Figure(f"a sample at depth {depth}, analysed / perf's, with perf report", paired_ratio(*zip(*wholes)),
                     at_most=0.5, detail="{:.0f} ns against {:.0f} ns".format(*medians(wholes)))
