"""One crash report, and none for a fault that the program recovers from."""

import platform
import re

import pytest
from kit.commands import BIN, PROGRAMS, analyze, measure, passes_through, report, run
from kit.machine import cannot

CRASH = PROGRAMS / "crash"
FLAGS = ["-O1", "-g", "-fno-optimize-sibling-calls", "-pthread"]
LINES = {mark[1]: number for number, line in enumerate((CRASH / "faults.c").read_text().splitlines(), 1)
         if (mark := re.search(r"@(\S+)", line))}

in_any_thread = pytest.mark.parametrize("thread", ["main", "thread"])
in_both_stores = pytest.mark.parametrize("store", ["mapped", "checkpoint"])


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    run(["gcc", *FLAGS, CRASH / "faults.c", "-o", "faults"], folder)
    return folder / "faults"


def crashes(folder):
    analyze(folder)
    return report("crash", folder)["crashes"]


def crashes_of(command, folder, store="mapped"):
    """Also requires that the program prints and ends as it does alone."""
    alone = run(command, folder, status=None)
    assert measure(command, folder, env={"PROF_STORE": store}, status=alone.status).out == alone.out
    return crashes(folder)


def names(crash):
    return [frame["name"] for frame in reversed(crash["frames"])]


@in_any_thread
@pytest.mark.parametrize("fault, handler, signal", [
    ("segv", "none", "SIGSEGV"), ("fpe", "none", "SIGFPE"), ("null-call", "none", "SIGSEGV"),
    ("abort", "none", "SIGABRT"), ("abort", "returns", "SIGABRT"), ("abort", "raises", "SIGABRT"),
])
def test_a_fault_is_reported_with_its_line(faults, fault, handler, signal, thread, tmp_path):
    if fault == "fpe" and platform.machine() != "x86_64":
        cannot("division by zero does not trap here")
    [crash] = crashes_of([faults, fault, handler, thread, 0], tmp_path)
    assert crash["signal"] == signal
    assert passes_through(names(crash), ["victim", "fault"]) and "handle" not in names(crash)
    assert [frame["line"] for frame in crash["frames"] if frame["name"] == "fault"] == [LINES[fault]]


@in_any_thread
@in_both_stores
@pytest.mark.parametrize("handler, ending", [
    ("exits", 0), ("aborts", 0), ("resets", 0), ("raises", 0), ("hangs", "kill"), ("hangs", "term"),
])
def test_the_programs_handler_runs_and_the_first_fault_is_the_crash(faults, handler, ending, store, thread, tmp_path):
    [crash] = crashes_of([faults, "segv", handler, thread, ending], tmp_path, store)
    assert (crash["signal"], crash["address"]) == ("SIGSEGV", "0x10")
    assert [(frame["name"], frame["line"], frame["inlined"]) for frame in crash["frames"][:2]] == [
        ("store", LINES["store"], True), ("fault", LINES["segv"], False)]


@in_any_thread
@pytest.mark.parametrize("handler", ["none", "raises"])
def test_a_stack_overflow_shows_both_ends_of_the_stack(faults, handler, thread, tmp_path):
    [crash] = crashes_of([faults, "overflow", handler, thread, 0], tmp_path)
    assert passes_through(names(crash), ["victim", "fault", "recurse"]) and names(crash)[-1] == "recurse"


@in_any_thread
@pytest.mark.parametrize("ending, store", [
    (0, "mapped"), (3, "checkpoint"), ("term", "mapped"), ("kill", "mapped"), ("kill", "checkpoint"),
])
@pytest.mark.parametrize("fault, handler", [("protected", "mends"), ("segv", "jumps")])
def test_a_fault_that_the_program_recovers_from_is_no_crash(faults, fault, handler, ending, store, thread, tmp_path):
    assert crashes_of([faults, fault, handler, thread, ending], tmp_path, store) == []


@in_any_thread
@pytest.mark.parametrize("handler", ["jumps", "switches"])
def test_only_the_fatal_fault_after_a_recovery_is_a_crash(faults, handler, thread, tmp_path):
    [crash] = crashes_of([faults, "segv", handler, thread, "crash"], tmp_path)
    assert names(crash) == ["main", "store"]


@in_both_stores
@pytest.mark.quick
def test_ranks_are_grouped_by_stack_and_the_summary_leads_with_them(store, tmp_path):
    run(["mpicc", *FLAGS, CRASH / "ranks.c"], tmp_path)
    result = measure(["./a.out"], tmp_path, ranks=4, env={"PROF_STORE": store}, status=139)

    assert "*** Process received signal ***" in result.err
    assert sorted((crash["ranks"], names(crash)) for crash in crashes(tmp_path)) == [
        ([0, 2], ["main", "even"]), ([1, 3], ["main", "odd"])]
    assert run([BIN / "prof-report", "database"], tmp_path).out.startswith("The program crashed")


def test_gfortran_prints_its_backtrace_and_a_workers_crash_has_the_openers_path(tmp_path):
    run(["gfortran", "-g", "-fopenmp", CRASH / "worker.f90"], tmp_path)
    assert "worker.f90:5" in measure(["./a.out"], tmp_path, status=139).err

    [crash] = crashes(tmp_path)
    assert passes_through(names(crash), ["main", "solve", "GOMP_parallel"])
    assert crash["frames"][0]["line"] == 5
