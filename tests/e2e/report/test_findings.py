"""Each planted fault is the first finding, names its function and states its cost; sound programs have none."""

import pytest
from kit.commands import BIN, report, run
from kit.forge import APPLICATION_THREAD, COUNT, CPUTIME, MS, NANOSECONDS, SECOND, Forge, told
from kit.planted import build, line_of, profile, text

MPI_METRICS = (CPUTIME, ("MPI calls", COUNT, False), ("MPI time (sec)", NANOSECONDS, False))


def findings(folder, *kinds):
    return [found for found in report("summary", folder)["findings"] if not kinds or found["kind"] in kinds]


def forged_findings(forge, folder, *kinds):
    forge.write()
    run([BIN / "prof-analyze", "measurements"], folder)
    return findings(folder, *kinds)


def assert_is(finding, kind, function, seconds):
    assert (finding["kind"], function in finding["path"]) == (kind, True), finding
    assert function in finding["text"]
    assert finding["seconds"] == pytest.approx(seconds, rel=0.25)


@pytest.mark.quick
def test_imbalance_between_ranks_blames_the_work_and_not_the_wait(tmp_path):
    profile([build("ranks", tmp_path), "imbalance"], tmp_path, ranks=4)
    first, *rest = findings(tmp_path)
    assert_is(first, "imbalance", "uneven_work", 1.0 - 0.4)
    assert first["text"].startswith("Rank 1 ")
    assert not [other for other in rest if other["kind"] == "imbalance"]
    assert text(tmp_path, "database").split("at stake\n")[1].split()[0] == "imbalance"


@pytest.mark.parametrize("mode", ["balanced", "roles"])
def test_ranks_with_equal_work_have_no_imbalance(tmp_path, mode):
    profile([build("ranks", tmp_path), mode], tmp_path, ranks=3)
    assert findings(tmp_path, "imbalance", "serial") == []


@pytest.mark.parametrize("policy", ["passive", "active"])
def test_imbalance_between_openmp_threads_is_found_however_they_wait(tmp_path, policy):
    profile([build("openmp", tmp_path, "-fopenmp"), "imbalance"], tmp_path, env={"OMP_WAIT_POLICY": policy})
    [only] = findings(tmp_path, "imbalance", "serial")
    assert_is(only, "imbalance", "uneven_work", 1.0 - 0.4)


@pytest.mark.parametrize("policy", ["passive", "active"])
def test_serial_time_states_what_the_idle_threads_could_save(tmp_path, policy):
    profile([build("openmp", tmp_path, "-fopenmp"), "serial"], tmp_path, env={"OMP_WAIT_POLICY": policy})
    [only] = findings(tmp_path, "imbalance", "serial")
    assert_is(only, "serial", "prepare", 0.8 * 3 / 4)


def test_serial_time_is_found_in_a_stripped_program(tmp_path):
    profile([build("openmp", tmp_path, "-fopenmp", "-s"), "serial"], tmp_path)
    [only] = findings(tmp_path, "imbalance", "serial")
    assert (only["kind"], only["seconds"]) == ("serial", pytest.approx(0.8 * 3 / 4, rel=0.25))


@pytest.mark.parametrize("mode", ["balanced", "roles"])
def test_openmp_threads_with_equal_work_have_no_finding(tmp_path, mode):
    profile([build("openmp", tmp_path, "-fopenmp"), mode], tmp_path)
    assert findings(tmp_path, "imbalance", "serial") == []


@pytest.mark.parametrize("mode, function", [("imbalance", "uneven_work"), ("serial", "prepare")])
def test_faults_among_plain_threads_are_found(tmp_path, mode, function):
    profile([build("pthreads", tmp_path), mode], tmp_path)
    [only] = findings(tmp_path, "imbalance", "serial")
    assert_is(only, mode, function, 0.6)


def test_a_main_thread_that_works_beside_its_threads_is_not_serial(tmp_path):
    profile([build("pthreads", tmp_path), "balanced"], tmp_path)
    assert findings(tmp_path, "imbalance", "serial") == []


@pytest.mark.parametrize("event", ["CPUTIME", "REALTIME", "IO"])
def test_io_is_found_with_each_clock(tmp_path, event):
    cpu, wall = map(float, profile([build("output", tmp_path)], tmp_path, "-e", event).split())
    summary = report("summary", tmp_path)
    seconds = {row["name"]: row["mean"] for row in summary["job"]}
    if event == "CPUTIME" and seconds["core_wait"] > cpu / 4 and "no sample could place" in summary["limitation"]:
        # Only ticks can place system time, and on a shared core this thread leaves before they come.
        assert seconds["io"] + seconds["unplaced"] == pytest.approx(cpu, rel=0.25)
    else:
        assert_is(findings(tmp_path)[0], "io", "write_checkpoint", cpu if event == "CPUTIME" else wall)


def test_communication_is_found_at_its_call(tmp_path):
    profile([build("ranks", tmp_path), "chatter"], tmp_path, ranks=2)
    first = findings(tmp_path)[0]
    assert (first["kind"], first["path"][-2], first["line"]) == ("mpi", "chatter", line_of("ranks", "MPI_Allreduce"))
    assert "MPI_Allreduce" in first["text"]


def test_imbalances_in_two_phases_do_not_cancel(tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(2):
        forge.process(rank, 2, job=1, metrics=MPI_METRICS)
        spend(forge.path("main", "push"), 3 if rank == 0 else 1)
        spend(forge.path("main", "solve"), 1 if rank == 0 else 3)
        forge.path("main", "MPI_Barrier").charge(2, metric=2).charge(2 * SECOND, metric=3)
    found = forged_findings(forge, tmp_path)
    assert sorted((each["kind"], each["path"][-1], each["seconds"]) for each in found) == [
        ("imbalance", "push", pytest.approx(1)), ("imbalance", "solve", pytest.approx(1))]


@pytest.mark.parametrize("is_system_time", [False, True])
def test_unplaced_time_hides_a_finding_that_it_could_have_caused(is_system_time, tmp_path):
    unplaced = [told("<not sampled>", 4), told("<system time>", 6)][:1 + is_system_time]
    forge = Forge(tmp_path / "measurements")
    for rank in range(2):
        forge.process(rank, 2, job=1)
        spend(forge.path("main", "solve"), 6 if rank else 2)
        if rank == 0:
            spend(forge.path("main", "MPI_Barrier"), 2)
            forge.path(*unplaced).charge(2 * SECOND)
    assert len(forged_findings(forge, tmp_path, "imbalance")) == is_system_time
    assert "no sample could place" in report("summary", tmp_path)["limitation"]


def test_only_the_mpi_time_that_no_imbalance_explains_is_a_finding(tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(4):
        forge.process(rank, 4, job=1, metrics=MPI_METRICS)
        spend(forge.path("main", "solve"), 6 if rank == 3 else 2)
        forge.path("main", "MPI_Barrier").charge(1, metric=2).charge(0 if rank == 3 else 4 * SECOND, metric=3)
        forge.path("main", "halo", "MPI_Wait").charge(1, metric=2).charge(2 * SECOND, metric=3)
    assert [(each["kind"], each["path"][-1], each["seconds"]) for each in forged_findings(forge, tmp_path)] == [
        ("imbalance", "solve", pytest.approx(3)), ("mpi", "MPI_Wait", pytest.approx(2))]


def test_a_costly_call_is_found_beside_a_function_that_has_most_of_the_mpi_time(tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(2):
        spend(forge.process(rank, 2, job=1).path("main", "solve"), 2)
        spend(forge.path("main", "halo", "MPI_Wait"), 3)
        spend(forge.path("main", "MPI_Allreduce"), 1)
    assert [(each["path"], each["seconds"]) for each in forged_findings(forge, tmp_path)] == [
        (["main", "halo", "MPI_Wait"], pytest.approx(3)), (["main", "MPI_Allreduce"], pytest.approx(1))]


def test_fortrans_names_for_starting_and_ending_mpi_are_no_finding(tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(2):
        forge.process(rank, 2, job=1)
        for function in ("MPI_INIT", "solve", "MPI_FINALIZE"):
            spend(forge.path("main", function), 1)
    assert forged_findings(forge, tmp_path) == []


def test_waiting_for_one_ranks_output_is_io_and_not_mpi(tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(4):
        spend(forge.process(rank, 4, job=1).path("main", "solve"), 2)
        spend(forge.path("main", "dump", "fwrite") if rank == 0 else forge.path("main", "MPI_Barrier"), 4)
    [only] = forged_findings(forge, tmp_path)
    assert_is(only, "io", "dump", 1)
    assert "Rank 0" in only["text"]


def test_threads_that_run_one_after_the_other_are_no_team(tmp_path):
    forge = Forge(tmp_path / "measurements").process()
    for seconds in (1, 3):
        forge.booted += 4 * SECOND
        forge.end = forge.booted + seconds * SECOND
        spend(forge.thread().path("worker", entry=APPLICATION_THREAD), seconds)
    assert forged_findings(forge, tmp_path) == []


def test_a_run_with_too_few_samples_says_so_and_accuses_nobody(tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(2):
        spend(forge.process(rank, 2, job=1).path("main", "solve"), 0.04 if rank else 0.01)
    assert forged_findings(forge, tmp_path) == []
    assert "too few samples" in text(tmp_path, "database")


def spend(forge, seconds):
    for _ in range(round(seconds * 200)):
        forge.charge(5 * MS)
