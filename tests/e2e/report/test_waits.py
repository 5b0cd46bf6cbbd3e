"""Ranks and threads that take turns at being late, locks, and the efficiency that follows."""

import os
import struct

import pytest
from kit.commands import BIN, PROGRAMS, analyze, cost, report, run
from kit.machine import cannot, cannot_if
from kit.mpis import mpich
from kit.planted import PLANTED, build, profile, text

pytestmark = cannot_if(len(os.sched_getaffinity(0)) < 2, "it needs two cores")
TRACED = ["-t", "-e", "MPI"]
# In 30 steps, one of the two waits for 0.04 s.
WAITING = 30 * 0.04


def findings(folder, *kinds):
    return [found for found in report("summary", folder)["findings"] if not kinds or found["kind"] in kinds]


def assert_guilty_is_found(folder):
    first, *rest = findings(folder)
    assert (first["kind"], first["seconds"]) == ("late", pytest.approx(WAITING / 2, rel=0.2))
    assert "guilty" in first["path"] and "guilty" in first["text"]
    assert {other["kind"] for other in rest} <= {"hot-loop"}
    waits = report("waits", folder)
    assert "guilty" in waits["causes"][0]["path"]
    assert (waits["rows"][0]["seconds"], waits["causes"][0]["seconds"]) == pytest.approx((WAITING, WAITING), rel=0.2)
    return waits["rows"][0]


@pytest.mark.alone
@pytest.mark.parametrize("mode, call, kind", [
    ("sender", "MPI_Recv", "late_sender"), ("receiver", "MPI_Wait", "late_receiver"),
    ("requests", "MPI_Waitall", "late_sender"), ("iallreduce", "MPI_Wait", "collective"),
    ("barrier", "MPI_Barrier", "collective")])
def test_a_trace_tells_how_ranks_wait_and_for_what(tmp_path, mode, call, kind):
    profile([build("waits", tmp_path), mode], tmp_path, *TRACED, ranks=2)
    row = assert_guilty_is_found(tmp_path)
    assert (row["path"][-2:], row[kind]) == (["meet", call], pytest.approx(WAITING, rel=0.2))
    assert report("summary", tmp_path)["efficiency"] == pytest.approx(
        {"parallel": 2 / 3, "load_balance": 1, "communication": 2 / 3, "serialisation": 2 / 3, "transfer": 1}, abs=0.05)
    rows = report("flat", tmp_path, "--metric", "Critical", "database")["rows"]
    path = {row["name"]: row["inclusive"] for row in rows}
    assert (path["guilty"], path["innocent"]) == pytest.approx((30 * 0.04, 30 * 0.02), rel=0.2)


@pytest.mark.alone
def test_so_it_does_under_mpich(tmp_path):
    mpi = mpich()
    mpi.build(tmp_path, PLANTED / "waits.c", "-O2")
    mpi.launch(tmp_path, *TRACED, "./program", "iallreduce", ranks=2)
    analyze(tmp_path)
    assert assert_guilty_is_found(tmp_path)["collective"] == pytest.approx(WAITING, rel=0.2)


@pytest.mark.alone
@pytest.mark.parametrize("mode", ["barrier", "sender"])
def test_samples_alone_find_ranks_that_take_turns(tmp_path, mode):
    profile([build("waits", tmp_path), mode], tmp_path, ranks=2)
    assert_guilty_is_found(tmp_path)
    efficiency = report("summary", tmp_path)["efficiency"]
    assert (efficiency["parallel"], efficiency["load_balance"]) == pytest.approx((2 / 3, 1), abs=0.05)
    assert efficiency["serialisation"] is efficiency["transfer"] is None
    assert text(tmp_path, "database").startswith("Efficiency\n")


@pytest.mark.parametrize("flags", [[], TRACED], ids=["sampled", "traced"])
def test_ranks_in_step_are_not_late_however_busy_the_machine(tmp_path, flags):
    profile([build("waits", tmp_path), "healthy"], tmp_path, *flags, ranks=2)
    assert findings(tmp_path, "late", "imbalance") == []


@pytest.mark.alone
@pytest.mark.parametrize("mode", ["small", "in-step"])
def test_waits_that_are_too_short_for_samples_accuse_nobody(tmp_path, mode):
    profile([build("waits", tmp_path), mode], tmp_path, ranks=2)
    assert findings(tmp_path, "late") == []
    assert "-t -e MPI" in findings(tmp_path, "mpi")[0]["text"]


@pytest.mark.alone
@pytest.mark.parametrize("mode, evidence, advice", [("small", "8 B each", "fewer, larger"),
                                                    ("large", "16.0 MiB each", "send less")])
def test_advice_on_messages_follows_from_their_size(tmp_path, mode, evidence, advice):
    profile([build("waits", tmp_path), mode], tmp_path, "-e", "MPI", ranks=2)
    first = findings(tmp_path)[0]
    assert first["kind"] == "mpi" and evidence in first["text"] and advice in first["text"]
    assert ("fewer" in first["text"]) == (mode == "small")


@pytest.mark.alone
@pytest.mark.parametrize("mode, policy", [("barrier", "active"), ("barrier", "passive"), ("single", "active"),
                                          ("single", "passive")])
def test_threads_that_take_turns_are_found_however_they_wait(tmp_path, mode, policy):
    profile([build("turns", tmp_path, "-fopenmp"), mode], tmp_path, env={"OMP_WAIT_POLICY": policy})
    assert_guilty_is_found(tmp_path)
    summary = report("summary", tmp_path)
    assert summary["efficiency"]["parallel"] == pytest.approx(2 / 3, abs=0.05)
    assert f"OMP_WAIT_POLICY={policy}" in summary["settings"]


@pytest.mark.parametrize("policy", ["active", "passive"])
def test_threads_in_step_are_not_late(tmp_path, policy):
    profile([build("turns", tmp_path, "-fopenmp"), "healthy"], tmp_path, env={"OMP_WAIT_POLICY": policy})
    assert findings(tmp_path, "late", "imbalance") == []


def test_a_program_of_one_thread_has_no_efficiency(tmp_path):
    profile([build("output", tmp_path)], tmp_path)
    assert set(report("summary", tmp_path)["efficiency"].values()) == {None}
    assert "Efficiency" not in text(tmp_path, "database")


@pytest.mark.alone
@pytest.mark.parametrize("compiler, kind", [
    *(("gcc", kind) for kind in ["mutex", "rwlock", "spin", "c11", "omp", "nested", "named", "critical"]),
    *(("clang", kind) for kind in ["omp", "nested", "critical"])])
def test_waiting_for_a_lock_is_charged_to_the_waiter_and_to_the_holder(tmp_path, compiler, kind):
    run([compiler, "-O2", "-g", "-fopenmp", "-pthread", PLANTED / "locks.c"], tmp_path)
    waited = float(profile(["./a.out", kind], tmp_path, "-e", "LOCKS"))
    database = analyze(tmp_path, "database.measurements", "checked")
    assert waited > 0.4
    assert cost(database.paths("Lock wait"), "victim") == pytest.approx(waited, rel=0.05)
    assert cost(database.paths("Lock blame"), "hog") == pytest.approx(waited, rel=0.05)
    first = findings(tmp_path)[0]
    assert (first["kind"], first["path"][-1], first["seconds"]) == ("lock", "hog", pytest.approx(waited, rel=0.1))


def test_locks_that_nobody_waits_for_cost_nothing(tmp_path):
    profile([build("locks", tmp_path, "-fopenmp"), "healthy"], tmp_path, "-e", "LOCKS")
    assert findings(tmp_path, "lock") == []
    assert report("flat", tmp_path, "--metric", "Lock wait", "database")["total"] == 0


@pytest.mark.alone
def test_ranks_on_hosts_with_other_clocks_have_their_true_waits(tmp_path):
    private = ["unshare", "--map-root-user", "--net", "--uts"]
    if run([*private, "--time", "ip", "link", "add", "type", "veth"], tmp_path, status=None).status != 0:
        cannot("it cannot make network and time namespaces")
    run([*private, "sh", PROGRAMS / "planted/two_hosts.sh", BIN / "prof-run", *TRACED, build("waits", tmp_path),
         "barrier"], tmp_path)
    # No namespace has a wall clock of its own, so that of one host is put wrong afterwards.
    [file] = (tmp_path / "measurements").glob("second-*.prof")
    data = bytearray(file.read_bytes())
    struct.pack_into("<Q", data, 96, struct.unpack_from("<Q", data, 96)[0] + 20_000_000)
    file.write_bytes(data)

    analyze(tmp_path)
    assert_guilty_is_found(tmp_path)
    summary = report("summary", tmp_path)
    assert summary["hosts"] == ["first", "second"] and "wall clocks disagree" in " ".join(summary["notes"])
    for rank in "01":
        waited = report("flat", tmp_path, "--rank", rank, "--metric", "Collective", "database")["total"]
        assert waited == pytest.approx(WAITING / 2, rel=0.2)
