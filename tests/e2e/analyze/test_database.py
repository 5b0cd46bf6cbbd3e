"""What prof-analyze makes of measurements whose every number is known."""

import struct

import pytest
from kit.commands import BIN, analyze, run
from kit.facts import run_facts, table
from kit.forge import (APPLICATION_THREAD, BYTES, COUNT, CPUTIME, EXITED, MS, NANOSECONDS, SECOND, SIGNALLED,
                       UNFINISHED, UNKNOWN_ENTRY, Forge, code, region, size_class)

MPI_METRICS = (CPUTIME, ("MPI calls", COUNT, False), ("MPI bytes sent", BYTES, False))


@pytest.fixture
def forge(tmp_path):
    return Forge(tmp_path / "measurements")


def context_named(database, *path):
    (found,) = [c for c in database.contexts.values() if c.kind == "function" and c.path()[1:] == path]
    return found.id


def test_each_thread_is_a_profile_with_its_own_costs(forge, tmp_path):
    forge.process(0, 2, job=7).path("main", "solve").charge(2 * SECOND).path("main").charge(SECOND)
    forge.thread().path("work", entry=APPLICATION_THREAD).charge(500 * MS)
    forge.thread()
    forge.process(1, 2, job=7, host="node1").path("lost", entry=UNKNOWN_ENTRY).charge(250 * MS).write()

    database = analyze(tmp_path)
    assert [(profile.ids, database.paths("CPUTIME", profile)) for profile in database.profiles] == [
        ({"NODE": 0, "RANK": 0, "THREAD": 0}, {("main thread", "main"): 1, ("main thread", "main", "solve"): 2}),
        ({"NODE": 0, "RANK": 0, "THREAD": 1}, {("application thread", "work"): 0.5}),
        ({"NODE": 0, "RANK": 0, "THREAD": 2}, {}),
        ({"NODE": 1, "RANK": 1, "THREAD": 0}, {("unknown entry", "lost"): 0.25}),
    ]
    (metric,) = run_facts(database.folder)["metrics"]
    assert (metric["amount"], metric["samples"], metric["partial_samples"]) == (3750 * MS, 4, 1)


def test_the_summary_holds_sum_min_and_max_and_a_thread_without_a_value_counts_as_zero(forge, tmp_path):
    for rank, seconds in enumerate((3, 1, 8)):
        forge.process(rank, 3, job=7).path("main", "everywhere").charge(seconds * SECOND)
    forge.path("main", "once").charge(2 * SECOND).write()

    database = analyze(tmp_path)
    inclusive = database.inclusive_id["CPUTIME (sec)"]
    everywhere, once = (database.summary.values[context_named(database, "main", name)]
                        for name in ("everywhere", "once"))
    assert [everywhere[inclusive + 4 * statistic] for statistic in range(3)] == [12, 1, 8]
    assert [once.get(inclusive + 4 * statistic, 0) for statistic in range(3)] == [2, 0, 2]


def test_metrics_are_matched_by_name_when_ranks_measured_different_events(forge, tmp_path):
    faults = ("page-faults", COUNT, True)
    forge.process(0, 2, job=7, metrics=(CPUTIME, faults)).path("main").charge(SECOND, 1).charge(10, 2)
    forge.process(1, 2, job=7, metrics=(faults,)).path("main").charge(5, 1).write()

    database = analyze(tmp_path)
    assert database.paths("page-faults") == {("main thread", "main"): 15}
    assert database.paths("CPUTIME") == {("main thread", "main"): 1}


def test_an_event_that_delivered_nothing_and_the_samplers_notes_reach_the_summary(forge, tmp_path):
    forge.process(metrics=(CPUTIME, ("cycles", COUNT, True)), dropped=12).say("note", "The tick is slow.")
    forge.path("main").charge(SECOND).write()

    summary = run([BIN / "prof-analyze", "measurements"], tmp_path).out
    assert "cycles delivered no samples" in summary and "The tick is slow." in summary
    assert run_facts(tmp_path / "database")["dropped_samples"] == 12


def test_a_run_without_any_sample_still_gives_a_database(forge, tmp_path):
    forge.process().write()
    database = analyze(tmp_path)
    assert len(database.profiles) == 1 and not database.contexts


def test_a_path_of_a_hundred_thousand_frames_is_analysed_on_a_small_stack(forge, tmp_path):
    forge.process().path(*["recurse"] * 100_000).charge(SECOND).write()
    run(["sh", "-c", 'ulimit -s 512; exec "$0" -o database measurements', BIN / "prof-analyze"], tmp_path)
    (contexts,) = struct.unpack_from("<I", (tmp_path / "database/cct.db").read_bytes(), 40)
    assert contexts == 100_002


def test_generated_code_is_one_function_and_paths_without_cost_are_left_out(forge, tmp_path):
    forge.process().path("main", code("", "", 0x1000), code("", "", 0x2000)).charge(SECOND)
    forge.path("main", code("", "", 0x3000)).charge(SECOND).path("main", "torn").write()

    database = analyze(tmp_path)
    assert database.paths("CPUTIME") == {("main thread", "main", "<generated code>"): 2}
    assert len(database.contexts) == 3


def test_names_that_are_not_utf8_become_utf8(forge, tmp_path):
    forge.process(command="caf\udce9").path("caf\udce9", "naïve").charge(SECOND).write()
    assert analyze(tmp_path).paths("CPUTIME") == {("main thread", "café", "naïve"): 1}


def test_regions_stand_between_the_entry_and_its_frames(forge, tmp_path):
    forge.process().path("main", "a", region("step")).charge(SECOND).path("main", "b", region("step")).charge(SECOND)
    forge.path("main", "a", region("step"), region("halo")).charge(3 * SECOND).path("main").charge(SECOND).write()

    database = analyze(tmp_path)
    assert database.paths("CPUTIME") == {
        ("main thread", "main"): 1, ("main thread", "step", "main", "a"): 1, ("main thread", "step", "main", "b"): 1,
        ("main thread", "step", "halo", "main", "a"): 3}
    assert run_facts(database.folder)["regions"] == [{"name": "step", "parent": None}, {"name": "halo", "parent": 0}]


def test_message_sizes_stay_with_their_call_and_peers_with_their_sender(forge, tmp_path):
    forge.process(0, 2, job=7, metrics=MPI_METRICS)
    forge.path("main", "MPI_Send", size_class(4)).charge(3, 2).path("main", "MPI_Send", size_class(11)).charge(1, 2)
    forge.message(True, 1, MS, size=8).message(True, 1, MS, size=1024)
    forge.process(1, 2, job=7, metrics=MPI_METRICS).write()

    database = analyze(tmp_path)
    send = context_named(database, "main", "MPI_Send")
    assert database.paths("MPI calls") == {("main thread", "main", "MPI_Send"): 4}
    assert table(database.folder, "sizes") == [[(send, 4, 1, 3), (send, 11, 1, 1)], []]
    assert table(database.folder, "peers") == [[(1, 2, 1032)], []]


def test_a_crash_keeps_its_stack_unless_the_program_went_on_to_succeed(forge, tmp_path):
    forge.process(0, 2, job=7, ending=EXITED).path("main", "probe").say("crash", 11)
    forge.process(1, 2, job=7, ending=SIGNALLED, end_code=11).path("main", "broken").say("crash", 11).write()

    database = analyze(tmp_path)
    assert run_facts(database.folder)["crashes"] == [
        {"signal": 11, "address": 0, "context": context_named(database, "main", "broken"), "profile": 1}]


def test_a_call_that_never_returned_is_owed_the_time_until_the_end(forge, tmp_path):
    wall = (("REALTIME (sec)", NANOSECONDS, True),)
    forge.process(0, 2, job=7, metrics=wall, lifetime=10 * SECOND).path("main", "read").wait(since=4 * SECOND)
    forge.process(1, 2, job=7, metrics=wall, ending=UNFINISHED).path("main", "poll").wait(since=SECOND).write()

    database = analyze(tmp_path)
    assert database.paths("REALTIME") == {("main thread", "main", "read"): 6, ("main thread", "main", "poll"): 9}
    assert table(database.folder, "totals") == [[(0, 6 * SECOND, 0, 0)], [(0, 9 * SECOND, 0, 0)]]
    assert run_facts(database.folder)["metrics"][0]["amount"] == 15 * SECOND


def test_each_input_of_the_taxonomy_is_one_summary_of_the_database(forge, tmp_path):
    yaml = pytest.importorskip("yaml")
    forge.process(metrics=(CPUTIME, ('odd: "name" #1', COUNT, True))).path("main").charge(SECOND).write()

    meta = analyze(tmp_path).meta
    first, count, size, _, summary_size = meta.at("QIBBB", meta.section(2))
    summaries = []
    for name, _, at, _, how_many in (meta.at("QQQHH", first + i * size) for i in range(count)):
        for scope, formula, combine in (meta.at("QQB", at + k * summary_size) for k in range(how_many)):
            summaries.append({"metric": meta.text(name), "scope": meta.text(meta.at("Q", scope)[0]),
                              "formula": meta.text(formula), "combine": ("sum", "min", "max")[combine]})
    taxonomy = yaml.safe_load((tmp_path / "database/metrics/default.yaml").read_text())
    assert [root["name"] for root in taxonomy["roots"]] == ["CPUTIME (sec)", 'odd: "name" #1']
    assert [summaries.count(entry) for entry in taxonomy["inputs"]] == [1] * 18


def test_more_metrics_than_a_database_holds_are_refused(forge, tmp_path):
    for rank in range(3):
        forge.process(rank, 3, job=7, metrics=[(f"event {rank}.{i}", COUNT, True) for i in range(30)])
    forge.write()
    assert "90 metrics" in run([BIN / "prof-analyze", "measurements"], tmp_path, status=1).err
    assert [path.name for path in tmp_path.iterdir()] == ["measurements"]
