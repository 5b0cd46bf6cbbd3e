"""Traces, the clock that they share, and messages."""

import functools
import random

import pytest
from kit.commands import analyze
from kit.facts import notes, run_facts, table
from kit.forge import EPOCH, HAS_MPI, MS, PERIOD, SECOND, TRACED, Forge

RANK = {"job": 7, "flags": TRACED | HAS_MPI}
UNPAIRED = 2**32 - 1


@pytest.fixture
def forge(tmp_path):
    return Forge(tmp_path / "measurements")


def first_times(database):
    return [points[0][0] - EPOCH for points in database.traces().values()]


def test_a_trace_has_each_sample_and_is_idle_in_long_gaps_and_at_the_end(forge, tmp_path):
    forge.process(flags=TRACED).path("a").sample(5 * MS).sample(12 * MS).path("b").sample(900 * MS).thread().write()

    database = analyze(tmp_path)
    named = [(time - EPOCH, database.contexts[id].name if id else "idle") for time, id in database.traces()[1]]
    assert named == [(5 * MS, "a"), (12 * MS, "a"), (12 * MS + PERIOD, "idle"), (900 * MS, "b"),
                     (900 * MS + PERIOD, "idle")]
    assert database.traces()[2] == []


def test_there_is_no_trace_unless_one_was_asked_for(forge, tmp_path):
    forge.process().path("a").charge(SECOND).write()
    assert not (analyze(tmp_path).folder / "trace.db").exists()


def test_hosts_that_booted_at_different_times_are_aligned_by_their_wall_clocks(forge, tmp_path):
    forge.process(0, 2, **RANK, booted=100 * SECOND).path("a").sample(SECOND)
    forge.process(1, 2, **RANK, booted=90_000 * SECOND, host="node1", started=EPOCH + 3 * MS)
    forge.path("a").sample(SECOND).write()

    database = analyze(tmp_path)
    assert first_times(database) == [SECOND, SECOND + 3 * MS] and notes(database.folder) == ""


def test_on_one_host_a_step_of_the_wall_clock_moves_nothing(forge, tmp_path):
    forge.process(0, 2, **RANK).path("a").sample(SECOND)
    forge.process(1, 2, **RANK, started=EPOCH + 2 * SECOND).path("a").sample(SECOND).write()
    assert first_times(analyze(tmp_path)) == [SECOND, SECOND]


@pytest.mark.parametrize("skew, ready", [(2 * SECOND, 300 * MS), (-2 * SECOND, 300 * MS), (3600 * SECOND, 0)])
def test_a_wrong_wall_clock_is_corrected_by_the_start_of_mpi(forge, tmp_path, skew, ready):
    for rank in range(3):
        forge.process(rank, 3, **RANK, host=f"node{rank}", started=EPOCH + skew * (rank == 0), mpi_ready=ready)
        forge.path("a").sample(SECOND)
    forge.write()

    database = analyze(tmp_path)
    assert first_times(database) == [SECOND] * 3 and "wall clocks disagree" in notes(database.folder)


def test_no_message_arrives_before_it_is_sent(forge, tmp_path):
    forge.process(0, 3, **RANK).message(True, 1, 100 * MS)
    forge.process(1, 3, **RANK, host="node1", started=EPOCH - 20 * MS)
    forge.message(False, 0, 101 * MS).message(True, 2, 102 * MS)
    forge.process(2, 3, **RANK, host="node2", started=EPOCH - 20 * MS).message(False, 1, 103 * MS).write()

    _, (first,), (second,) = table(analyze(tmp_path).folder, "messages")
    assert [first[1] - first[0], second[1] - second[0]] == pytest.approx([0, 0], abs=100)
    assert second[0] - first[1] == MS


def ring_of_hosts(forge, hosts, clock, link):
    """For ten minutes. `clock(rank, time)` is what a host's clock shows, and each has a sample at the same instants."""
    steps, step = 40, 15 * SECOND
    for rank in range(hosts):
        forge.process(rank, hosts, **RANK, host=f"node{rank}", mpi_ready=300 * MS, lifetime=(steps + 1) * step)
        for time in range(step, steps * step + 1, step):
            forge.path("a").sample(clock(rank, time))
            if link == "barriers":
                forge.collective(time, clock(rank, time - (rank % 7) * MS), clock(rank, time + 5000), True)
                continue
            now = clock(rank, time)
            for sent, when in (True, now), (False, now + 5000):
                forge.message(sent, (rank - 1) % hosts, when).message(sent, (rank + 1) % hosts, when)
    forge.write()


def widest_spread(database):
    instants = zip(*([time for time, context in points if context] for points in database.traces().values()))
    return max(max(times) - min(times) for times in instants)


@pytest.mark.parametrize("link", ["messages", "barriers"])
@pytest.mark.parametrize("hosts", [4, 256])
def test_offset_and_drift_are_corrected_however_many_hosts_there_are(forge, tmp_path, hosts, link):
    chance = random.Random(1)
    errors = [(chance.randint(-10 * MS, 10 * MS), chance.uniform(-50e-6, 50e-6)) for _ in range(hosts)]
    ring_of_hosts(forge, hosts, lambda rank, time: time + errors[rank][0] + round(errors[rank][1] * time), link)
    database = analyze(tmp_path)
    assert widest_spread(database) < (20_000 if link == "messages" else 200_000)
    assert "wall clocks disagree" in notes(database.folder)


@pytest.mark.parametrize("hosts", [4, 256])
def test_clocks_that_wander_are_made_no_worse(forge, tmp_path, hosts):
    chance = random.Random(1)
    wander = functools.cache(lambda rank, time: time + chance.randint(-50_000, 50_000))
    ring_of_hosts(forge, hosts, wander, "messages")
    database = analyze(tmp_path)
    assert widest_spread(database) < 150_000 and "wall clocks disagree" not in notes(database.folder)


def test_messages_pair_in_posting_order_within_a_tag_whichever_threads_handle_them(forge, tmp_path):
    forge.process(0, 2, **RANK).message(True, 1, 3 * MS, tag=1, order=3).message(True, 1, 4 * MS, tag=9, order=4)
    forge.thread().message(True, 1, 1 * MS, tag=1, order=1).message(True, 1, 2 * MS, tag=2, order=2)
    forge.process(1, 2, **RANK).message(False, 0, 10 * MS, tag=2, order=1).message(False, 0, 11 * MS, tag=1, order=3)
    forge.thread().message(False, 0, 12 * MS, tag=1, order=2).message(False, 0, 13 * MS, tag=1, order=4).write()

    database = analyze(tmp_path)
    received = [[(sent and (sent - EPOCH) // MS, (arrived - EPOCH) // MS, sender)
                 for sent, arrived, _, _, sender, _ in row] for row in table(database.folder, "messages")]
    assert received == [[], [], [(2, 10, 1), (3, 11, 0)], [(1, 12, 1), (0, 13, UNPAIRED)]]
    facts = run_facts(database.folder)
    assert (facts["unpaired_sends"], facts["unpaired_receives"]) == (1, 1)


def test_calls_keep_their_context_and_are_on_the_clock_of_the_trace(forge, tmp_path):
    forge.process(0, 1, **RANK).path("main", "MPI_Barrier").call(MS, 7 * MS).write()

    database = analyze(tmp_path)
    ((start, end, context),), = table(database.folder, "calls")
    assert (start - EPOCH, end - EPOCH, database.contexts[context].name) == (MS, 7 * MS, "MPI_Barrier")
