"""diff as a gate, several runs on a side, two selections of one run, and the view `scaling`."""

import itertools
import random

import pytest
from kit.commands import BIN, PROGRAMS, report, run
from kit.forge import MS, PERIOD, SECOND, Forge
from kit.planted import build, profile, text


def gate(folder, limit, *words):
    return run([BIN / "prof-report", "diff", "--fail-above", limit, *words], folder, status=None)


@pytest.fixture(scope="module")
def spread(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    run(["gcc", "-O2", "-g", "-fno-optimize-sibling-calls", PROGRAMS / "diff/spread.c", "-o", "spread"], folder)
    for name, milliseconds in [*((f"old{i}", 1000) for i in range(5)), *((f"new{i}", 1050) for i in range(5)),
                               ("slow", 1150)]:
        profile(["./spread", milliseconds], folder, output=name)
    return folder


def test_twenty_comparisons_of_a_program_with_itself_pass(spread):
    for before, after in itertools.permutations(range(5), 2):
        assert gate(spread, "10%", f"old{before}", f"old{after}").status == 0


def test_a_slowdown_of_15_percent_over_16_functions_fails_and_a_speed_up_does_not(spread):
    result = gate(spread, "10%", "old0", "slow")
    assert result.status == 3 and "The gate fails" in result.err and "The gate fails" in result.out
    assert gate(spread, "20", "old0", "slow").status == gate(spread, "10%", "slow", "old0").status == 0


def test_five_runs_a_side_show_5_percent_which_one_does_not(spread):
    old, new = ([f"{side}{i}" for i in range(5)] for side in ("old", "new"))
    assert gate(spread, "3%", "old0", "new0").status == 0
    assert gate(spread, "3%", *old, "--against", *new).status == 3
    assert gate(spread, "0%", *old[:2], "--against", *old[2:]).status == 0
    result = report("diff", spread, *old, "--against", *new)
    assert result["total_significant"] and result["total_after"] == pytest.approx(1.05, abs=0.02)


def forge_run(folder, name, costs, ranks=1, lifetime=10 * SECOND):
    """`costs` has the seconds of each call path in each rank."""
    forge = Forge(folder / f"{name}.m")
    for rank in range(ranks):
        forge.process(rank, ranks, job=1, lifetime=lifetime)
        for path, seconds in costs.items():
            forge.path(*path.split())
            for _ in range(round(seconds * SECOND / PERIOD)):
                forge.charge(5 * MS)
    forge.write()
    run([BIN / "prof-analyze", "-o", name, f"{name}.m"], folder)
    return name


def test_runs_that_differ_widely_show_nothing_even_above_10_percent(tmp_path):
    old, new = ([forge_run(tmp_path, f"run{seconds}", {"main work": seconds}) for seconds in side]
                for side in ((4, 5, 6), (4.5, 6.5, 7)))
    assert gate(tmp_path, "10%", *old, "--against", *new).status == 0
    assert gate(tmp_path, "10%", "run5", "run7").status == 3


def test_a_path_that_grew_fails_though_the_total_stays_and_a_path_of_one_run_only_is_not_lost(tmp_path):
    chance = random.Random(1)
    old = [forge_run(tmp_path, f"old{i}", {"main a": 5 + chance.random() / 10, "main b": 1}) for i in range(3)]
    new = [forge_run(tmp_path, f"new{i}", {"main a": 3, "main b": 3, f"main b rare{i}": 0.1}) for i in range(3)]
    result = gate(tmp_path, "10%", "--format", "json", *old, "--against", *new)
    assert result.status == 3 and "b grew by 2.10 s" in result.err
    assert gate(tmp_path, "10%", "--focus", "^a$", *old, "--against", *new).status == 0


def test_a_row_leads_to_the_users_function_and_one_selection_is_set_against_another(tmp_path):
    profile([build("phases", tmp_path)], tmp_path, ranks=2)
    result = report("diff", tmp_path, "--focus", "wrapper", "--rank", 0, "--against-rank", 1, "database")
    assert (result["total_before"], result["total_after"]) == pytest.approx((0.4, 0.8), abs=0.06)
    before, after = result["selection"].split("After")
    assert "rank 0" in before and "rank 1" in after
    rows = report("diff", tmp_path, "--region", "set-up", "--against-region", "solve", "database")["rows"]
    assert "set_up" in rows[0]["path"] and rows[0]["after"] == 0
    in_mpi = next(row for row in rows if "solve" in row["path"] and "MPI_Barrier" in " ".join(row["path"]))
    assert in_mpi["function"] == "solve" and in_mpi["file"].endswith("phases.c")


def test_scaling_has_each_runs_speed_up_and_the_paths_that_lose(tmp_path):
    for ranks in (1, 2, 8):
        forge_run(tmp_path, f"on{ranks}", {"main divided": 8 / ranks, "main replicated": 1}, ranks,
                  (8 // ranks + 1) * SECOND)
    result = report("scaling", tmp_path, "on8", "on1", "on2")
    assert [(row["ranks"], row["threads"], row["wall_seconds"]) for row in result["runs"]] == [
        (1, 1, 9), (2, 2, 5), (8, 8, 2)]
    assert [(row["speed_up"], row["efficiency"], row["computation"]) for row in result["runs"]] == [
        (1, 1, 1), pytest.approx((1.8, 0.9, 0.9)), pytest.approx((4.5, 4.5 / 8, 9 / 16))]
    assert [(row["path"], row["costs"], row["loss"]) for row in result["rows"]] == [
        (["main", "replicated"], [1, 2, 8], pytest.approx(7 / 16)), (["main", "divided"], [8, 8, 8], 0)]
    weak = report("scaling", tmp_path, "--scaling", "weak", "--focus", "replicated", "on1", "on8")
    assert (weak["runs"][1]["efficiency"], weak["rows"][0]["loss"]) == pytest.approx((1, 0))
    assert "two or more" in run([BIN / "prof-report", "scaling", "on1"], tmp_path, status=2).err


def test_scaling_finds_the_replicated_work_of_a_real_program(tmp_path):
    program = build("scaling", tmp_path)
    for ranks in (1, 2, 3):
        profile([program, "strong"], tmp_path, output=f"on{ranks}", ranks=ranks)
    first = report("scaling", tmp_path, "--hide", "burn|seconds_on|clock_gettime", "on1", "on2", "on3")["rows"][0]
    assert (first["function"], first["costs"]) == ("replicated", pytest.approx([0.4, 0.8, 1.2], rel=0.15))
    assert "replicated" in text(tmp_path, "scaling", "on1", "on2", "on3")
