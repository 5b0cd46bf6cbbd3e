"""Every share and note of the summary follows from one account of each thread's wall time."""

import pytest
from kit.commands import BIN, analyze, measure, report, run
from kit.planted import PLANTED, build, profile
from pytest import approx


def summarise(tmp_path, *ways, flags=(), status=0):
    """The rows of the table of time by their names, and the notes."""
    profile([build("ledger", tmp_path), *ways], tmp_path, *flags, status=status)
    return rows_and_notes(tmp_path)


def rows_and_notes(tmp_path, *arguments):
    summary = report("summary", tmp_path, *arguments)
    return {row["name"]: row for row in summary["job"]}, " ".join(summary["notes"])


def test_computing_sleeping_and_a_pause_each_have_their_second(tmp_path):
    rows, notes = summarise(tmp_path, "compute", "asleep", "paused")
    assert rows["compute"]["mean"] == approx(1, abs=0.05)
    # Other load stretches the pause, and then how much of the waiting for a core lay within it is an estimate.
    assert rows["paused"]["mean"] > 0.99 and "paused" in notes
    assert rows["blocked"]["mean"] == approx(1, abs=0.05 + rows["core_wait"]["mean"] / 2)
    assert sum(row["share"] or 0 for row in rows.values()) == approx(1)
    in_seconds = [row["mean"] for name, row in rows.items() if row["unit"] == "seconds" and name != "wall"]
    assert sum(in_seconds) == approx(rows["wall"]["mean"], abs=0.05)


def test_a_pause_is_not_called_blocked(tmp_path):
    rows, notes = summarise(tmp_path, "paused", "paused")
    assert rows["blocked"]["mean"] < 0.05 and "blocked" not in notes


def test_threads_that_share_a_core_wait_for_it_and_are_not_blocked(tmp_path):
    rows, notes = summarise(tmp_path, "crowded")
    assert rows["core_wait"]["mean"] > 1.8 * rows["compute"]["mean"] > 5
    assert "waiting for a core" in notes and "blocked" not in notes


@pytest.mark.parametrize("flags", [[], ["-e", "REALTIME"]], ids=["cpu", "wall"])
@pytest.mark.parametrize("way, status", [("deadlock", 142), ("futex", 0)])
def test_a_thread_that_is_stuck_does_not_compute(way, status, flags, tmp_path):
    rows, _ = summarise(tmp_path, way, flags=flags, status=status)
    # Without one sample, there are no rows for what samples tell.
    shares = {name: row["share"] for name, row in rows.items()}
    assert shares.get("compute", 0) < 0.25
    assert shares["blocked"] + shares.get("other_wait", 0) > 0.75


def test_after_kill_9_what_the_kernel_was_not_asked_is_unknown(tmp_path):
    rows, notes = summarise(tmp_path, "asleep", "asleep", "compute", "killed", status=137)
    assert rows["unknown"]["mean"] > 1.9 and rows["blocked"]["mean"] == 0 and "blocked" not in notes


def test_dropped_samples_keep_their_own_entry(tmp_path):
    run(["sh", "-c", f"ulimit -f 64; exec '{BIN}/prof-run' '{build('ledger', tmp_path)}' paths"], tmp_path)
    analyze(tmp_path)
    rows, notes = rows_and_notes(tmp_path)
    assert rows["dropped"]["mean"] > 0.7 and rows["blocked"]["mean"] < 0.1 and "blocked" not in notes


@pytest.mark.parametrize("store", ["mapped", "checkpoint"])
def test_peak_memory_leaves_out_the_measurement_file_and_its_indexes(store, tmp_path):
    measure([build("ledger", tmp_path), "paths"], tmp_path, "-e", "REALTIME@f4000", env={"PROF_STORE": store})
    analyze(tmp_path)
    file = sum(path.stat().st_size for path in (tmp_path / "measurements").glob("*.prof"))
    assert file > 8 << 20
    assert rows_and_notes(tmp_path)[0]["peak_memory"]["max"] < 6 << 20  # The program holds next to nothing.


def test_the_share_of_timed_mpi_calls_is_of_wall_time(tmp_path):
    printed = profile([build("sleepy_ranks", tmp_path)], tmp_path, "-e", "MPI", ranks=2)
    in_mpi, in_all = (sum(map(float, printed.split()[first::2])) for first in (0, 1))
    assert rows_and_notes(tmp_path)[0]["mpi"]["share"] == approx(in_mpi / in_all, abs=0.03)


@pytest.mark.parametrize("ranks", [0, 2], ids=["singleton", "launched"])
def test_helpers_and_mpis_own_threads_are_left_out_unless_asked_for(ranks, tmp_path):
    helper = f"{build('ledger', tmp_path)} compute"
    profile([build("sleepy_ranks", tmp_path), helper], tmp_path, "-e", "REALTIME", ranks=ranks)
    summary = report("summary", tmp_path)
    assert summary["threads"] == max(ranks, 1)
    assert summary["total"] == approx(max(ranks, 1) * summary["wall_seconds"], rel=0.1)
    assert any("--helpers" in note for note in summary["notes"])
    assert not any("compute" in finding["path"] for finding in summary["findings"])

    def functions(*flags):
        return {row["name"] for row in report("flat", tmp_path, *flags, "database")["rows"]}

    assert "solve" in functions() and "compute" not in functions()
    assert {"solve", "compute"} <= functions("--helpers")
    assert report("summary", tmp_path, "--helpers", "database")["total"] > 2 * summary["total"]


@pytest.mark.parametrize("source, argument, is_io", [
    ("texts.cpp", "string", False), ("texts.cpp", "memory", False), ("texts.cpp", "sprintf", False),
    ("texts.cpp", "ofstream", True), ("texts.cpp", "fprintf", True), ("texts.f90", "", False),
    ("texts.f90", "file", True)])
def test_formatting_is_io_only_for_a_file(source, argument, is_io, tmp_path):
    run(["gfortran" if source.endswith("90") else "g++", "-O2", "-g", PLANTED / source], tmp_path)
    profile(["./a.out", *argument.split()], tmp_path)
    rows, _ = rows_and_notes(tmp_path)
    io, compute = rows["io"]["mean"], rows["compute"]["mean"]
    assert io > 2 * compute if is_io else io < 0.02


def test_a_function_is_not_mpi_for_its_name_alone(tmp_path):
    run(["g++", "-O2", "-g", PLANTED / "texts.cpp"], tmp_path)
    profile(["./a.out", "halo"], tmp_path)
    rows, _ = rows_and_notes(tmp_path)
    assert rows["mpi"]["mean"] == 0 and rows["compute"]["mean"] > 0.25
