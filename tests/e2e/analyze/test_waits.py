"""Waits, their causes and the critical path, in made-up traces whose every time is known, in steps of 0.1 s."""

import pytest
from kit.commands import BIN, analyze, cost, mpiexec, report, run
from kit.facts import contents
from kit.forge import COUNT, CPUTIME, HAS_MPI, MS, NANOSECONDS, PERIOD, TRACED, Forge, told

STEP = 100 * MS
METRICS = (CPUTIME, ("MPI calls", COUNT, False), ("MPI time (sec)", NANOSECONDS, False))
PROBE = 71


class Rank:
    """Each call goes on from where the last one ended."""

    def __init__(self, forge, rank, ranks, steps):
        self.forge, self.time = forge, STEP
        forge.process(rank, ranks, job=7, flags=TRACED | HAS_MPI, metrics=METRICS, mpi_ready=STEP,
                      mpi_end=(1 + steps) * STEP + MS, lifetime=(2 + steps) * STEP)

    def spend(self, steps, *path):
        start, self.time = self.time, self.time + max(round(steps * STEP), 1000)
        self.forge.path("main", *path)
        for time in range(start + PERIOD // 2, self.time, PERIOD):
            self.forge.sample(time)
        return start, self.time

    def work(self, name, steps):
        self.spend(steps, name)
        return self

    def sleep(self, steps):
        self.time += steps * STEP
        return self

    def call(self, name, steps):
        """One that waits ends a little after what it waits for has begun."""
        start, end = self.spend(steps + 0.001 * (steps > 0), name)
        self.forge.call(start, end).charge(1, metric=2).charge(end - start, metric=3)
        return start, end

    def send(self, peer, steps=0):
        self.forge.message(True, peer, self.call("MPI_Send", steps)[0])
        return self

    def receive(self, peer, steps=0):
        self.forge.message(False, peer, self.call("MPI_Recv", steps)[1])
        return self

    def collective(self, operation, steps=0):
        self.forge.collective(operation, *self.call("MPI_Allreduce", steps))
        return self


@pytest.fixture
def forge(tmp_path):
    return Forge(tmp_path / "measurements")


def steps_in(database, metric):
    """By the function that main calls."""
    paths = database.paths(metric)
    names = {path[2] if len(path) > 2 else path[1] for path in paths}
    steps = {name: round(sum(value for path, value in paths.items() if path[1:3][-1] == name) * 10, 1)
             for name in names}
    return {name: value for name, value in steps.items() if value}


def analysed(forge):
    forge.write()
    return analyze(forge.folder.parent)


def test_a_late_sender_is_charged_its_excess_and_not_what_it_ran_last(forge):
    Rank(forge, 0, 2, 9).work("uneven", 6).work("even", 3).send(1)
    Rank(forge, 1, 2, 9).work("uneven", 2).work("even", 3).receive(0, 4)
    database = analysed(forge)
    assert steps_in(database, "Late sender") == {"MPI_Recv": 4}
    assert steps_in(database, "Delay cost") == {"uneven": 4}
    assert steps_in(database, "Critical path") == {"uneven": 6, "even": 3}
    assert steps_in(database, "Late receiver") == steps_in(database, "Collective wait") == {}


def test_a_send_that_outlasts_the_start_of_its_receive_has_a_late_receiver(forge):
    Rank(forge, 0, 2, 5).send(1).send(1, 5)
    Rank(forge, 1, 2, 5).work("early", 2).receive(0).work("late", 3).receive(0)
    database = analysed(forge)
    assert steps_in(database, "Late receiver") == {"MPI_Send": 5}
    assert steps_in(database, "Delay cost") == {"early": 2, "late": 3}


def test_requests_wait_in_the_call_that_completes_them_and_the_longest_counts(forge):
    waiter = Rank(forge, 0, 3, 7)
    posted, _ = waiter.call("MPI_Irecv", 0)
    sent, _ = waiter.call("MPI_Isend", 0)
    _, end = waiter.work("overlap", 1).call("MPI_Waitall", 6)
    forge.message(False, 1, end, other_time=posted).message(True, 2, sent, other_time=end)
    Rank(forge, 1, 3, 7).work("overlap", 1).work("a", 2).send(0)
    Rank(forge, 2, 3, 7).work("overlap", 1).work("b", 6).receive(0)
    database = analysed(forge)
    assert (steps_in(database, "Late sender"), steps_in(database, "Late receiver")) == ({}, {"MPI_Waitall": 6})
    assert steps_in(database, "Delay cost") == {"b": 6}


def test_waiting_in_a_probe_counts(forge):
    Rank(forge, 0, 2, 3).work("a", 3).send(1)
    waiter = Rank(forge, 1, 2, 3)
    waiter.call(told("MPI_Probe", PROBE), 3)
    waiter.receive(0)
    assert steps_in(analysed(forge), "Late sender") == {"MPI_Probe": 3}


def test_a_wait_is_passed_along_a_chain_to_its_first_cause(forge):
    Rank(forge, 0, 3, 4).work("first", 4).send(1)
    Rank(forge, 1, 3, 6).receive(0, 4).work("second", 2).send(2)
    Rank(forge, 2, 3, 6).receive(1, 6.001)
    database = analysed(forge)
    assert steps_in(database, "Delay cost") == {"first": 8, "second": 2}
    assert steps_in(database, "Critical path") == {"first": 4, "second": 2}


def test_each_communicator_waits_for_its_own_latest_member(forge):
    for rank, (operation, steps, wait) in enumerate([(1, 1, 2), (1, 3, 0), (2, 8, 0), (2, 2, 6)]):
        Rank(forge, rank, 4, 8).work(f"solve{operation}", steps).collective(operation, wait)
    database = analysed(forge)
    assert steps_in(database, "Collective wait") == {"MPI_Allreduce": 8}
    assert steps_in(database, "Delay cost") == {"solve1": 2, "solve2": 6}


def test_lateness_that_no_sample_explains_accuses_no_function(forge, tmp_path):
    Rank(forge, 0, 2, 8).work("even", 3).sleep(5).send(1)
    Rank(forge, 1, 2, 8).work("even", 3).receive(0, 5)
    database = analysed(forge)
    assert steps_in(database, "Delay cost") == {"MPI_Send": 5}
    assert cost(database.paths("Critical path"), "even") == pytest.approx(0.3, abs=0.01)
    [finding] = report("summary", tmp_path)["findings"]
    assert finding["kind"] == "mpi" and "REALTIME" in finding["text"]


def turns_and_a_transfer(forge):
    Rank(forge, 0, 2, 10).work("a", 4).collective(1).work("b", 2).collective(2, 2).collective(3, 2)
    Rank(forge, 1, 2, 10).work("a", 2).collective(1, 2).work("b", 4).collective(2).collective(3, 2)


def test_the_factors_multiply_to_the_parallel_efficiency(forge, tmp_path):
    turns_and_a_transfer(forge)
    analysed(forge)
    assert report("summary", tmp_path)["efficiency"] == pytest.approx(
        {"parallel": 0.6, "load_balance": 1, "communication": 0.6, "serialisation": 0.75, "transfer": 0.8}, abs=0.01)
    waits = report("waits", tmp_path)
    assert [(row["path"], row["seconds"]) for row in waits["rows"]] == [
        (["main", "MPI_Allreduce"], pytest.approx(0.4, abs=0.01))]
    assert sorted((row["path"][-1], round(row["seconds"], 2)) for row in waits["causes"]) == [("a", 0.2), ("b", 0.2)]


def test_without_all_ranks_serialisation_is_unknown(forge, tmp_path):
    Rank(forge, 0, 3, 4).work("a", 4).collective(1)
    Rank(forge, 1, 3, 4).work("a", 2).collective(1, 2)
    analysed(forge)
    efficiency = report("summary", tmp_path)["efficiency"]
    assert (efficiency["load_balance"], efficiency["serialisation"]) == (pytest.approx(0.75, abs=0.01), None)


def test_the_database_has_the_same_bytes_at_any_width(forge, tmp_path):
    for rank in range(6):
        each = Rank(forge, rank, 6, 30)
        for step in range(5):
            is_late = rank == step
            each.work("a", 3 if is_late else 1).collective(step + 1, 0 if is_late else 2)
            each.send((rank + 1) % 6).receive((rank - 1) % 6, 0.1)
    forge.write()
    for name, launcher, threads in ("one", [], 1), ("threads", [], 3), ("ranks", mpiexec(3), 2):
        run([*launcher, BIN / "prof-analyze", "-j", threads, "-o", name, "measurements"], tmp_path)
    assert contents(tmp_path / "one") == contents(tmp_path / "threads") == contents(tmp_path / "ranks")
    assert report("waits", tmp_path, "one")["causes"][0]["path"] == ["main", "a"]
