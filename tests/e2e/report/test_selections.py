"""Selections by rank, thread, process, time, region and function, in views, findings and exports."""

import json
import random
from collections import Counter

import pytest
from kit.commands import BIN, ROOT, report, run
from kit.forge import APPLICATION_THREAD, BYTES, CPUTIME, MS, PERIOD, SECOND, TRACED, Forge, region
from kit.planted import build, line_of, profile, text

# Each end of a stretch is known to within a sample or two, and a function here has up to eight stretches a rank.
NOISE = 0.05


def flat(folder, *flags, kind="exclusive", database="database"):
    return {row["name"]: row[kind] for row in report("flat", folder, *flags, database)["rows"]}


def refusal(folder, *words, status=1):
    return " ".join(run([BIN / "prof-report", *words], folder, status=status).err.split())


@pytest.fixture(scope="module")
def phases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("phases")
    program = build("phases", folder)
    profile([program], folder, "-t", "-e", "CPUTIME@f1000", "-e", "MPI", ranks=2)
    profile([program], folder, output="plain", ranks=2)
    return folder


@pytest.mark.parametrize("flags, expected", [
    ([], dict(set_up=0.8, solve=None, wrapper=1.2, kernel=1.4, write_out=0.2)),
    (["--region", "solve"], dict(solve=None, wrapper=1.2, kernel=0.6)),
    (["--region", "SET-UP", "--rank", 1], dict(set_up=0.4, kernel=0.4)),
    (["--focus", "^wrap"], dict(solve=1.2, wrapper=1.2, kernel=0.6)),
    (["--focus", "kernel", "--region", "solve", "--rank", 0], dict(solve=0.2, wrapper=0.2, kernel=0.2)),
    (["--hide", "kernel|wrapper"], dict(set_up=0.8, solve=None, write_out=0.2)),
])
def test_each_selection_has_the_planted_costs(phases, flags, expected):
    found = flat(phases, *flags, kind="inclusive")
    assert {"set_up", "solve", "wrapper", "kernel", "write_out"} & set(found) == set(expected)
    for name, seconds in expected.items():
        assert seconds is None or found[name] == pytest.approx(seconds, abs=NOISE), name


def test_a_thread_is_chosen_by_its_number_and_shows_its_name_and_a_process_by_its_id(phases):
    result = report("processes", phases)
    writer = next(row for row in result["threads"] if row["rank"] == 1)
    assert writer["name"] == "wrïter" and f"thread {writer['thread']} (wrïter)" in text(phases, "ranks", "database")
    assert report("flat", phases, "--rank", 1, "--thread", writer["thread"], "database")["total"] == pytest.approx(
        0.1, abs=0.02)
    assert flat(phases, "--process", writer["pid"]) == flat(phases, "--rank", 1)


def test_a_hidden_function_is_its_callers_in_every_view_and_hidden_mpi_is_still_mpi(phases):
    hide = ["--hide", "wrapper|burn|^P?MPI_", "database"]
    rows = report("top-down", phases, *hide)["rows"]
    assert not [row for row in rows if "wrapper" in row["name"] or "MPI_" in row["name"]]
    at = next(i for i, row in enumerate(rows) if (row["name"], row["kind"]) == ("solve", "function"))
    below = [row["inclusive"] for row in rows[at + 1:next(i for i in range(at + 1, len(rows))
                                                          if rows[i]["depth"] <= rows[at]["depth"])]
             if row["depth"] == rows[at]["depth"] + 1]
    assert rows[at]["exclusive"] + sum(below) == pytest.approx(rows[at]["inclusive"])
    lines = {row["line"]: row["exclusive"] for row in report("source", phases, *hide)["rows"]
             if row["file"].endswith("phases.c")}
    assert lines[line_of("phases", "calls the wrapper")] > 0.6 - NOISE
    hidden, whole = report("summary", phases, *hide), report("summary", phases)
    assert hidden["efficiency"] == pytest.approx(whole["efficiency"])
    assert {row["name"]: row["mean"] for row in hidden["job"]} == pytest.approx(
        {row["name"]: row["mean"] for row in whole["job"]})


@pytest.mark.alone
def test_regions_have_their_visits_wall_time_and_mpi_share_and_findings_are_of_the_selection(tmp_path):
    profile([build("phases", tmp_path)], tmp_path, "-e", "CPUTIME@f1000", "-e", "MPI", ranks=2)
    solve, set_up = report("regions", tmp_path)["rows"]
    assert (solve["name"], solve["visits"], set_up["visits"]) == ("solve", 8, 2)
    assert (solve["wall_seconds"], set_up["wall_seconds"]) == pytest.approx((0.8, 0.4), rel=0.1)
    assert (solve["mpi_share"], set_up["mpi_share"]) == pytest.approx((0.25, 0), abs=0.05)

    uneven, even = (report("summary", tmp_path, "--region", name, "database") for name in ("solve", "set-up"))
    assert (uneven["efficiency"]["parallel"], even["efficiency"]["parallel"]) == pytest.approx((0.75, 1), abs=0.05)
    assert uneven["wall_seconds"] == solve["wall_seconds"]
    assert (uneven["findings"][0]["kind"], uneven["findings"][0]["seconds"]) == (
        "imbalance", pytest.approx(0.2, rel=0.2))
    assert {finding["kind"] for finding in even["findings"]} <= {"hot-loop"}
    focused = report("summary", tmp_path, "--focus", "^solve", "database")
    assert focused["efficiency"]["load_balance"] == pytest.approx(0.75, abs=0.05) and focused["wall_seconds"] is None


def test_regions_and_the_selection_show_in_trees_and_exports(phases):
    rows = report("top-down", phases)["rows"]
    assert [(row["name"], row["kind"]) for row in rows[:3]] == [
        ("main thread", "entry"), ("solve", "region"), ("main", "function")]
    assert "set-up;main;set_up;kernel;burn " in text(phases, "export", "--to", "folded", "-o", "-", "database")

    chosen = ["--region", "solve", "--hide", "wrapper", "database"]
    folded = run([BIN / "prof-report", "export", "--to", "folded", "-o", "-", *chosen], phases)
    assert "solve;main;solve;kernel;burn " in folded.out and "set_up" not in folded.out
    assert "region `solve`" in folded.err
    trace = json.loads(text(phases, "export", "--to", "perfetto", "-o", "-", *chosen))
    names = Counter(event["name"] for event in trace["traceEvents"] if event["ph"] == "B")
    assert names["MPI_Barrier"] == 8 and not {"set-up", "set_up", "wrapper"} & set(names)
    for said in (trace["otherData"]["selection"], report("flat", phases, *chosen)["selection"],
                 text(phases, "loops", *chosen)):
        assert "region `solve`" in said and "`wrapper` hidden" in said
    assert report("flat", phases)["selection"] is None


@pytest.mark.parametrize("database", ["database", "plain"])
def test_a_window_has_its_phase_with_or_without_a_full_trace(phases, database):
    trace = json.loads(text(phases, "export", "--to", "perfetto", "-o", "-", "--rank", 1, database))["traceEvents"]
    start = min(event["ts"] for event in trace if event["name"] == "wrapper") / 1e6
    before, after = (flat(phases, flag, start, "--rank", 1, kind="inclusive", database=database)
                     for flag in ("--until", "--from"))
    assert (before["set_up"], after["wrapper"]) == pytest.approx((0.4, 0.8), abs=NOISE)
    assert before.get("wrapper", 0) + after.get("set_up", 0) < 0.02
    said = report("summary", phases, "--from", start, database)["selection"]
    assert "a sample stands for up to" in said and ("-t would" in said) == (database == "plain")


def test_a_window_has_mpis_timed_calls_exactly_and_other_counts_not_at_all(tmp_path):
    metrics = [CPUTIME, ("MPI time (sec)", 1, False), ("MPI calls", 0, False), ("MPI bytes sent", BYTES, False)]
    forge = Forge(tmp_path / "measurements").process(0, 1, job=1, flags=TRACED, metrics=metrics)
    for second in range(4):
        forge.path("main", "work").sample(second * SECOND)
        forge.path("main", "MPI_Send").call(second * SECOND + 100 * MS, second * SECOND + 500 * MS)
        forge.charge(400 * MS, 2).charge(1, 3).charge(8, 4)
    forge.write()
    run([BIN / "prof-analyze", "measurements"], tmp_path)
    window = ["--from", 0.4, "--until", "2.2s", "database"]
    [site] = report("mpi", tmp_path, *window)["rows"]
    assert (site["seconds"], site["calls"], site["bytes"]) == (pytest.approx(0.1 + 0.4 + 0.1), 2, None)
    assert "unknown in a window" in refusal(tmp_path, "flat", "--metric", "MPI bytes", *window)


def forge_at_random(folder, seed):
    """Returns every sample. Some costs have none."""
    chance, forge, samples = random.Random(seed), Forge(folder / "measurements"), []
    for rank in range(3):
        forge.process(rank, 3, job=1, pid=100 + rank, flags=TRACED)
        for thread in range(2):
            for step in range(150):
                path = ["main", *(f"f{chance.randrange(5)}" for _ in range(chance.randrange(4)))]
                regions = [chance.choice("ab"), *chance.sample("abc", chance.randrange(2))]
                forge.path(*path, *map(region, regions), entry=APPLICATION_THREAD if thread else 1)
                if chance.random() < 0.9:
                    forge.sample(step * PERIOD)
                    samples.append((step * PERIOD / SECOND, regions, path))
                else:
                    forge.path("main", "unseen", region("a")).charge(PERIOD)
            forge.thread()
    forge.write()
    run([BIN / "prof-analyze", "measurements"], folder)
    return samples


def table(folder, *flags):
    rows = report("table", folder, *flags, "database")["rows"]
    return Counter({(row["context"], row["rank"], row["thread"]): row["inclusive"] for row in rows})


@pytest.mark.parametrize("seed", range(3))
def test_complementary_selections_add_up_to_the_whole_and_hiding_keeps_the_total(tmp_path, seed):
    samples = forge_at_random(tmp_path, seed)
    first, second = sorted(random.Random(seed).sample(range(1, 74), 2))
    partitions = [[["--rank", "0,2"], ["--rank", 1]], [["--thread", 0], ["--thread", "1-2"]],
                  [["--process", pid] for pid in (100, 101, 102)],
                  [["--until", first / 100], ["--from", first / 100, "--until", second / 100],
                   ["--from", second / 100]]]
    for common in ([], ["--focus", "f[12]"], ["--region", "c", "--hide", "f3"]):
        for parts in partitions:
            assert sum((table(tmp_path, *common, *part) for part in parts), Counter()) == pytest.approx(
                table(tmp_path, *common))
            assert sum((Counter(flat(tmp_path, *common, *part, kind="inclusive")) for part in parts),
                       Counter()) == pytest.approx(flat(tmp_path, *common, kind="inclusive"))

    whole = flat(tmp_path)
    for pattern in ("f0", "f[1-3]", "main", "."):
        assert sum(flat(tmp_path, "--hide", pattern).values()) == pytest.approx(sum(whole.values()))
    expected = Counter(next(name for name in reversed(path) if name not in ("f1", "f2"))
                       for time, regions, path in samples if "c" in regions and "f4" in path and time >= 0.2025)
    found = flat(tmp_path, "--region", "c", "--focus", "f4", "--hide", "f[12]", "--from", 0.2025)
    assert +Counter(found) == pytest.approx({name: count * PERIOD / SECOND for name, count in expected.items()})


@pytest.mark.parametrize("flags, status, cause, choice", [
    (["--focus", "solve("], 2, "`solve(` is no regular expression", "backslash"),
    (["--hide", "[a"], 2, "--hide `[a` is no regular expression", "backslash"),
    (["--focus", "nothing"], 1, "matches `nothing`", "prof-report flat"),
    (["--region", "slove"], 1, "no region `slove`", "set-up, solve"),
    (["--from", 100], 1, "no sample from 100", "samples lie between"),
    (["--from", 2, "--until", 1], 2, "window of time is empty", "later time"),
    (["--from", "noon"], 2, "not `noon`", "seconds"),
    (["--thread", 99], 1, "no thread 99", "numbers 0"),
    (["--process", 1], 1, "no process 1", "prof-report processes"),
])
def test_a_bad_selection_gets_its_cause_and_what_there_is_to_choose_from(phases, flags, status, cause, choice):
    said = refusal(phases, "flat", *flags, "database", status=status)
    assert cause in said and choice in said


def test_an_old_database_is_selected_from_as_far_as_it_has_the_data(tmp_path):
    stored = ROOT / "tests/data/database-v1"
    assert flat(tmp_path, "--focus", "work", database=stored)["work"] == pytest.approx(0.01)
    assert "only the totals of its regions" in refusal(tmp_path, "flat", "--region", "step", stored)
    assert "has no trace" in refusal(tmp_path, "flat", "--from", 0.1, ROOT / "tests/data/database-v1-roles")


@pytest.mark.alone
@pytest.mark.parametrize("flags, expected", [
    (["--start-after", "0.55", "--duration", "0.4"], (0, 0.4, 0)),
    (["--start-after", "1.1s"], (0, 0, 0.4)),
    (["--duration", "0.4"], (0.4, 0, 0)),
])
def test_prof_run_measures_only_the_stretch_that_it_is_given(tmp_path, flags, expected):
    profile([build("stretches", tmp_path)], tmp_path, "-e", "CPUTIME", "-e", "REALTIME", *flags)
    cpu, wall = (flat(tmp_path, "--metric", metric, kind="inclusive") for metric in ("CPUTIME", "REALTIME"))
    for name, seconds in zip(("early", "middle", "late", "sleeper"), (*expected, 0.4)):
        assert wall.get(name, 0) == pytest.approx(seconds, abs=NOISE), name
    assert [name in cpu for name in ("early", "middle", "late")] == [seconds > 0 for seconds in expected]
    paused = next(row for row in report("summary", tmp_path)["job"] if row["name"] == "paused")
    assert paused["mean"] == pytest.approx(2 * 1.1, abs=2 * NOISE)
    assert "cannot be" in run([BIN / "prof-run", "--duration", "0", "true"], tmp_path, status=125).err
