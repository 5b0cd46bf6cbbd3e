"""Runs whose events or rows do not fit in the memory that is set aside for them, and runs that lack memory."""

import csv
import io
import random
import signal
import subprocess
import time
from collections import Counter

import pytest
from kit.commands import BIN, PROGRAMS, analyze, measure, mpiexec, report, run
from kit.facts import contents, table
from kit.forge import MS, Forge

ROUNDS = 200_000


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    run(["mpicc", "-O2", "-pthread", "-DWITH_MPI", PROGRAMS / "calls/costs.c", "-o", "costs"], folder)
    # Yielding keeps it quick where the ranks have to share a core.
    measure(["./costs", "pingpong", ROUNDS, 1], folder, "-t", "-e", "MPI", ranks=2,
            env={"OMPI_MCA_mpi_yield_when_idle": "1"})
    return analyze(folder)


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wide")
    forge, chance = Forge(folder / "measurements").process(), random.Random(1)
    for _ in range(3000):
        forge.path("main", *(f"f{chance.randrange(500)}" for _ in range(10))).charge(5 * MS)
    forge.write()
    return analyze(folder)


def test_every_message_of_a_long_trace_is_paired_and_every_wait_counted(traced):
    received = [row for row in table(traced.folder, "messages") if row]
    calls = [row for row in table(traced.folder, "calls") if row]
    assert [len(row) for row in received] == [ROUNDS, ROUNDS]
    waiting = 0
    for messages, own, theirs in zip(received, calls, reversed(calls)):
        start_of, sends = {end: start for start, end, _ in own}, {start for start, _, _ in theirs}
        assert len(sends & {sent for sent, *_ in messages}) == ROUNDS
        assert all(sent < arrived for sent, arrived, *_ in messages)
        waiting += sum(max(sent - start_of[arrived], 0) for sent, arrived, *_ in messages)
    # A call has one wait, so a receive has no other.
    assert sum(traced.paths("Late sender").values()) == pytest.approx(waiting / 1e9, rel=1e-6)
    assert sum(traced.paths("Delay cost").values()) == pytest.approx(
        waiting / 1e9 + sum(traced.paths("Late receiver").values()), rel=1e-3)


def test_two_workers_make_the_same_database_of_a_long_trace(traced, tmp_path):
    run([*mpiexec(2), BIN / "prof-analyze", traced.folder.parent / "measurements"], tmp_path)
    ours, theirs = contents(tmp_path / "database"), contents(traced.folder)
    assert [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def test_a_long_export_is_in_order_and_has_every_message(traced, tmp_path):
    run([BIN / "prof-report", "export", "--to", "paraver", "-o", "out", traced.folder], tmp_path)
    with open(tmp_path / "out/trace.prv") as lines:
        records = [(fields[0], int(fields[5])) for line in lines if (fields := line.split(":", 6))[0][0] != "#"]
    assert Counter(kind for kind, _ in records)["3"] == 2 * ROUNDS
    assert all(earlier[1] <= later[1] for earlier, later in zip(records, records[1:]))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_export_leaves_no_litter(traced, tmp_path, number):
    """What SIGKILL leaves, the next export removes."""
    export = [BIN / "prof-report", "export", "-o", "out", traced.folder, "--to"]
    with subprocess.Popen([*export, "perfetto"], cwd=tmp_path, env={"TMPDIR": str(tmp_path)}) as child:
        while child.poll() is None and not any(path.stat().st_size for path in tmp_path.glob(".*/draft")):
            time.sleep(0.002)
        child.send_signal(number)
    assert child.returncode == -number
    if number == signal.SIGKILL:
        run([*export, "folded"], tmp_path)
        (tmp_path / "out").unlink()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("view", ["top-down", "bottom-up"])
def test_a_long_tree_has_the_rows_of_a_short_one_and_all_the_rest(wide, tmp_path, view):
    rows = report(view, tmp_path, "--top", 0, wide.folder)["rows"]
    assert len(rows) > 20_000 and sum(row["exclusive"] for row in rows if view == "top-down" or row["depth"] == 0) == (
        pytest.approx(15))
    assert rows[:1] == report(view, tmp_path, "--top", 1, wide.folder)["rows"]
    printed = run([BIN / "prof-report", view, "--top", 0, "--format", "csv", wide.folder], tmp_path).out
    assert [row["name"] for row in csv.DictReader(io.StringIO(printed))] == [row["name"] for row in rows]


@pytest.mark.parametrize("command", [["prof-analyze", "-j2", "../measurements"], ["prof-report", "../database"],
                                     ["prof-report", "export", "--to", "html", "-o", "page", "../database"],
                                     ["prof-struct", "-j2", "-o", "costs.struct", BIN / "prof-report"]],
                         ids=["analyze", "report", "export", "struct"])
def test_running_out_of_memory_is_reported_as_that(wide, command):
    folder = wide.folder.parent / "limited"
    folder.mkdir(exist_ok=True)
    before, complaints = set(folder.iterdir()), []
    for mib in range(16, 1024, 6):
        result = run(["prlimit", f"--as={mib << 20}", BIN / command[0], *command[1:]], folder, status=None)
        if result.status == 0:
            break
        if result.status != 127:  # The loader's own.
            complaints.append((result.status, result.err.split("\n")[0].removeprefix(f"{command[0]}: ")))
            assert set(folder.iterdir()) == before
    assert result.status == 0 and set(complaints) == {(1, "There is not enough memory.")}
