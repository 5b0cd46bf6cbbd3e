"""Stored samples of the formats, which every later release must open. Never write them again."""

import pytest
from kit.commands import ROOT, analyze, report
from kit.facts import table

DATA = ROOT / "tests/data"


@pytest.fixture(params=["measurements-v1", "database-v1"])
def database(request, tmp_path):
    sample = DATA / request.param
    return sample if (sample / "meta.db").exists() else analyze(tmp_path, sample).folder


@pytest.mark.quick
def test_a_stored_sample_gives_the_costs_regions_and_crash_that_went_into_it(database, tmp_path):
    summary = report("summary", tmp_path, database)
    assert (summary["ranks"], summary["threads"], summary["samples"]) == (2, 3, 62)
    flat = {row["name"]: row["inclusive"] for row in report("flat", tmp_path, database)["rows"]}
    assert (flat["libkernel.so+0x1234"], flat["work"]) == pytest.approx((0.3, 0.01))
    regions = {row["name"]: row["inclusive"] for row in report("regions", tmp_path, database)["rows"]}
    assert regions["step"] == pytest.approx(0.3)
    (crash,) = report("crash", tmp_path, database)["crashes"]
    assert (crash["signal"], crash["ranks"], crash["frames"][0]["name"]) == ("SIGSEGV", [1], "finish")
    ((sent, received, _, size, sender, _),) = table(database, "messages")[2]
    assert (received - sent, size, sender) == (2_000_000, 1024, 0)


@pytest.mark.parametrize("database", ["measurements-v2", "database-v1-roles"], indirect=True)
def test_a_stored_sample_with_roles_gives_its_crash_and_the_call_that_never_returned(database, tmp_path):
    assert report("regions", tmp_path, database)["rows"][0]["inclusive"] == pytest.approx(0.3)
    (crash,) = report("crash", tmp_path, database)["crashes"]
    assert (crash["signal"], crash["frames"][0]["name"]) == ("SIGSEGV", "finish")
    first = report("flat", tmp_path, database, "--metric", "IO time")["rows"][0]
    assert (first["name"], first["exclusive"]) == ("fetch", pytest.approx(1.25))


@pytest.mark.parametrize("database", ["measurements-v2-full", "database-v1-full"], indirect=True)
def test_a_stored_sample_with_every_kind_of_record_gives_what_its_program_did(database, tmp_path):
    """Two ranks, of which one was traced. Each visited a region three times, and held and wrote some bytes."""
    assert [(row["name"], row["visits"]) for row in report("regions", tmp_path, database)["rows"]] == [("step", 6)]
    assert [row["name"] for row in report("processes", tmp_path, database)["threads"]] == ["solver", "solver"]
    assert [(row["path"], row["bytes_written"]) for row in report("files", tmp_path, database)["rows"]] == [
        ("/dev/null", 200)]
    memory = report("memory", tmp_path, database)
    assert memory["rows"][0]["bytes"] == 2 * max(step["most_bytes"] for step in memory["steps"]) == 2 << 20
    assert report("flat", tmp_path, "--from", 0.4, database)["total"] == pytest.approx(0.213904)
    assert report("summary", tmp_path, database)["processors"] and report("ranks", tmp_path, database)["cores"]


@pytest.mark.parametrize("database", ["measurements-v2-gpu", "database-v1-gpu"], indirect=True)
def test_a_stored_sample_of_a_gpu_has_its_kernels(database, tmp_path):
    assert {row["name"]: row["calls"] for row in report("gpu", tmp_path, database)["rows"]}["reduce"] == 100


@pytest.mark.parametrize("database", ["measurements-v2-hung", "database-v1-hung"], indirect=True)
def test_a_stored_sample_of_a_hung_job_says_who_waits_for_whom(database, tmp_path):
    stacks = report("stacks", tmp_path, database)
    assert [(group["ranks"], group["state"], group["frames"][-1]["line"]) for group in stacks["groups"]] == [
        ([1], "asleep", 11), ([0], "in MPI", 9)]
    assert [(wait["call"], wait["peers"], wait["tag"]) for wait in stacks["waits"]] == [("MPI_Mprobe", [1], 5)]


def test_a_stored_database_has_its_machine_code(tmp_path):
    rows = report("assembly", tmp_path, DATA / "database-v1-full")["rows"]
    assert [(row["function"], row["line"]) for row in rows if "divsd" in row["text"]] == [("work", 13)]
