"""The views, on made-up runs whose every number is known; and databases that are foreign or damaged."""

import csv
import io
import random
import shutil
import struct

import pytest
from kit.commands import BIN, report, run
from kit.forge import APPLICATION_THREAD, COUNT, CPUTIME, SECOND, UNKNOWN_ENTRY, Forge, region
from kit.planted import text

VIEWS = "summary top-down bottom-up flat loops source ranks regions mpi crash".split()
METRICS = (CPUTIME, ("cycles", COUNT, True), ("instructions", COUNT, True), ("MPI calls", COUNT, False),
           ("PAPI_FP_OPS", COUNT, True), ("cache-misses", COUNT, True), ("cache-references", COUNT, True))


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """Ranks 0 to 2 of four. Rank r spends r + 1 seconds in `solve` on its main thread, and one on another."""
    folder = tmp_path_factory.mktemp("a jöb")
    forge = Forge(folder / "measurements")
    for rank in range(3):
        forge.process(rank, 4, job=1, metrics=METRICS, dropped=5)
        forge.path("main", "solve", region("outer"), region("inner"), region("outer")).charge((rank + 1) * SECOND)
        forge.path("main", "solve").charge(1000, 2).charge(2500, 3).charge(4000, 5).charge(1, 6).charge(8, 7)
        forge.path("main", "MPI_Wait").charge(2 * SECOND)
        forge.path("lost", entry=UNKNOWN_ENTRY).charge(SECOND)
        forge.thread().path("worker", "solve", entry=APPLICATION_THREAD).charge(SECOND)
    forge.write()
    run([BIN / "prof-analyze", "measurements"], folder)
    return folder


def row_of(rows, name):
    return next(row for row in rows if row["name"] == name)


def refusal(folder, *arguments, status=1):
    result = run([BIN / "prof-report", *arguments], folder, status=status)
    assert result.out == ""
    return result.err


def test_the_summary_says_what_is_absent(job):
    summary = report("summary", job)
    assert [summary[key] for key in ("ranks", "threads", "missing_ranks", "dropped_samples", "partial_samples")] \
        == [3, 6, [3], 15, 3]
    assert "unwinder_disagreements" not in summary
    words = " ".join(text(job, "database").split())
    for phrase in ("3 of 4 ranks", "15 samples had to be dropped", "`unknown entry`", "no MPI call was counted"):
        assert phrase in words


def test_the_job_summary_is_the_summarys_csv(job):
    rows = list(csv.DictReader(io.StringIO(text(job, "--format", "csv", "database"))))
    compute, mpi = row_of(rows, "compute"), row_of(rows, "mpi")
    assert [compute[key] for key in ("min", "mean", "max", "max_rank")] == ["3", "4", "5", "2"]
    # Each rank has two threads that live for 10 s.
    assert (mpi["mean"], float(mpi["share"])) == ("2", pytest.approx(2 / 20))
    assert row_of(rows, "wall")["max"] == "10"


def test_each_context_has_its_statistics_over_ranks_and_threads(job):
    solve = row_of(report("ranks", job)["rows"], "solve")
    assert [solve[key] for key in ("sum", "min", "mean", "max", "max_rank")] == [6, 1, 2, 3, 2]
    assert [solve[key] for key in ("thread_min", "thread_mean", "max_thread")] == [0, 1, "rank 2 thread 0"]


def test_rank_selects(job):
    assert row_of(report("flat", job, "--rank", "0,2", "database")["rows"], "solve")["inclusive"] == 6
    assert row_of(report("regions", job, "--rank", "1-9", "database")["rows"], "inner")["inclusive"] == 5
    assert report("summary", job, "--rank", "1", "database")["partial_samples"] == 1
    assert "ranks 0-2" in refusal(job, "flat", "--rank", "3", "database")


def test_a_region_inside_one_of_its_own_name_counts_once(job):
    regions = report("regions", job)
    assert {row["name"]: row["inclusive"] for row in regions["rows"]} == {"outer": 6, "inner": 6}
    assert [(row["depth"], row["exclusive"]) for row in regions["nested"]] == [(0, 0), (1, 0), (2, 6)]


def test_ratios_appear_where_their_inputs_do(job):
    rows = report("flat", job)["rows"]
    solve = row_of(rows, "solve")
    assert (solve["ipc"], solve["cache_miss_rate"], solve["flops"]) == (2.5, 0.125, pytest.approx(12000 / 9))
    assert row_of(rows, "MPI_Wait")["ipc"] is None and "branch_miss_rate" not in solve


def test_a_metric_is_named_by_any_unambiguous_start(job):
    assert report("flat", job, "--metric", "INSTR", "database")["total"] == 7500
    assert "cache-misses, cache-references" in refusal(job, "--metric", "cache", "database")
    assert "CPUTIME (sec)" in refusal(job, "--metric", "joules", "database")


def test_top_keeps_the_costliest_rows_and_says_that_there_are_more(job):
    flat = report("flat", job, "--top", "2", "database")
    assert ([row["name"] for row in flat["rows"]], flat["complete"]) == (["solve", "MPI_Wait"], False)


@pytest.mark.parametrize("arguments", [[], ["flat"], ["flatt", "database"], ["--format", "xml", "database"],
                                       ["--rank", "3-1", "database"], ["--top", "-1", "database"],
                                       ["--scaling", "weak", "database"],
                                       ["flat", "--format", "csv", "--table", "peers", "database"]])
def test_bad_usage_gets_status_2(job, arguments):
    assert "--help" in refusal(job, *arguments, status=2)


def test_what_is_no_database_gets_a_message(job):
    assert "prof-analyze" in refusal(job, "measurements")
    assert "absent" in refusal(job, "absent")


def test_every_view_has_every_format_with_only_the_version_4_files(job, tmp_path):
    shutil.copytree(job / "database", tmp_path / "database", ignore=shutil.ignore_patterns("facts"))
    assert report("summary", tmp_path)["samples"] is None
    for folder in (job, tmp_path):
        for view in VIEWS:
            assert text(folder, view, "database") and report(view, folder)["version"] == 1
            header, *rows = csv.reader(io.StringIO(text(folder, view, "--format", "csv", "database")))
            assert all(len(row) == len(header) for row in rows)


@pytest.mark.parametrize("name", ["meta.db", "profile.db", "cct.db"])
def test_a_damaged_file_is_named_and_never_crashes_a_report(job, tmp_path, name):
    shutil.copytree(job / "database", tmp_path / "database")
    file = tmp_path / "database" / name
    whole = file.read_bytes()
    newer = whole[:14] + b"\5" + whole[15:]
    for damaged, cause in [(whole[:-1], "cut short"), (b"", "cut short"), (newer, "version 5")]:
        file.write_bytes(damaged)
        assert name in (message := refusal(tmp_path, "database")) and cause in message
    chance = random.Random(1)
    for _ in range(100):
        damaged = bytearray(whole)
        word = chance.choice([0, 2**64 - 1, 8 * chance.randrange(len(whole) // 8), chance.getrandbits(64)])
        struct.pack_into("<Q", damaged, 8 * chance.randrange(2, len(whole) // 8 - 1), word)
        file.write_bytes(damaged)
        result = run([BIN / "prof-report", chance.choice(["summary", "ranks"]), "database"], tmp_path, status=None)
        assert result.status == 0 or (result.status == 1 and "database" in result.err), result.err


def test_a_changed_cost_does_not_pass_in_silence(job, tmp_path):
    shutil.copytree(job / "database", tmp_path / "database")
    file = tmp_path / "database/profile.db"
    file.write_bytes(file.read_bytes().replace(struct.pack("<d", 6), struct.pack("<d", 6e9)))
    assert "profile.db is damaged" in refusal(tmp_path, "flat", "database")
