"""Each folder of tests/programs/hazards is a program that profilers get wrong. Its case.json says why."""

import json
import platform
import re

import pytest
from kit.commands import BIN, PROGRAMS, analyze, mpiexec, run, share
from kit.machine import cannot
from kit.sampling import PROCESS_START, THREAD_START

HAZARDS = sorted(path.parent.name for path in (PROGRAMS / "hazards").glob("*/case.json"))

# The flags and variables of each way to measure. One build and one unmeasured run serve them all.
WAYS = {
    "default": ([], {}),
    "checkpoints, and an old glibc's loadmap": ([], {"PROF_STORE": "checkpoint", "PROF_LOADMAP": "link-map"}),
    "above the tick, beside wall time": (["-e", "CPUTIME@f5000", "-e", "REALTIME"], {}),
}


def said(result):
    """Standard error, without what differs between any two runs, and the line that a rate is out of reach."""
    text = re.sub(r"prof-run: CPUTIME is sampled at the kernel's tick.*\n", "", result.err)
    return re.sub(r"0x[0-9a-f]+|\d{3,}", "N", text)


def noise(processes, threads):
    """A thread's samples miss its CPU time by less than a period or a tick, and it may leave 4 unplaced in silence."""
    return 0.02 * processes ** 0.5 + 4.5 * 0.005 * (threads / 6) ** 0.5


@pytest.mark.parametrize("name", HAZARDS)
def test_the_program_is_undisturbed_and_its_time_is_on_its_paths(name, tmp_path):
    folder = PROGRAMS / "hazards" / name
    case = json.loads((folder / "case.json").read_text())
    if case.get("machine", platform.machine()) != platform.machine():
        cannot(f"it is written for {case['machine']}")
    ranks, status, environment = case.get("mpi_ranks", 0), case.get("exit", 0), case.get("env", {})
    for command in case["build"]:
        run(["sh", "-c", command], tmp_path, env={"SRC": str(folder)})
    alone = run([*mpiexec(ranks), *case["run"]], tmp_path, env=environment, status=status)

    for number, (way, (flags, variables)) in enumerate(WAYS.items()):
        # The launcher's own CPU time is no part of the truth.
        timed = ["time", "-a", "-o", f"cpu{number}", "-f", "%U %S"] if ranks else []
        measured = run([*mpiexec(ranks), *timed, BIN / "prof-run", "-o", f"m{number}", *flags, *case["run"]], tmp_path,
                       env=environment | variables, status=status)
        assert (measured.out, said(measured)) == (alone.out, said(alone)), way
        database = analyze(tmp_path, f"m{number}", f"d{number}")
        paths = database.paths("CPUTIME")
        cpu = sum(map(float, (tmp_path / f"cpu{number}").read_text().split())) if ranks else measured.cpu
        processes, threads = len(list((tmp_path / f"m{number}").glob("*.prof"))), len(database.profiles)
        unseen = processes * PROCESS_START + threads * THREAD_START
        slack = noise(processes, threads) + 0.01 * cpu + 0.02 * ranks
        cpu *= case.get("measured_share", 1)
        assert cpu - unseen - slack < sum(paths.values()) < cpu + slack, way
        for hot in case["hot"]:
            assert share(paths, *hot["path"]) >= hot["min_share"], f"{way}: {' > '.join(hot['path'])}"
