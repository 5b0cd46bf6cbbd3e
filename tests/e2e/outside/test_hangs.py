"""`prof-report stacks`, and the finding of a job that makes no progress."""

import json
import signal
import time
from contextlib import contextmanager

import pytest
from kit import pythons
from kit.commands import BIN, PROGRAMS, analyze, measure, mpiexec, report, run
from kit.forge import SECOND, SIGNALLED, Forge
from kit.jobs import eventually, running
from kit.planted import text

SOURCES = PROGRAMS / "outside"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hangs")
    run(["mpicc", "-O2", "-g", "-fno-optimize-sibling-calls", SOURCES / "ranks.c", "-o", "ranks"], folder)
    for name, flags in {"threads": ["-O2"], "unoptimised": ["-O0"], "static": ["-O2", "-static"]}.items():
        run(["gcc", "-g", "-pthread", *flags, SOURCES / "threads.c", "-o", name], folder)
    return folder


@contextmanager
def started(folder, *words, ranks=0, env=None):
    with running([*mpiexec(ranks), BIN / "prof-run", *words], folder, env) as job:
        assert job.stdout.readline() == "ready\n"
        # A static program runs on while another process makes its file.
        assert eventually(lambda: [path for path in folder.glob("measurements/*.prof") if path.stat().st_size])
        yield job


def stacks(folder):
    return report("stacks", folder, "measurements")


def until_hung(folder):
    return eventually(lambda: stacks(folder), lambda answer: answer["hung"])


def line_of(source, mark):
    [number] = [i for i, line in enumerate((SOURCES / source).read_text().splitlines(), 1) if f"/* {mark} */" in line]
    return number


def own_frame(group):
    return next((frame["name"], frame["line"]) for frame in group["frames"] if "/outside/" in frame["file"])


def first_finding(folder):
    analyze(folder)
    return report("summary", folder)["findings"][0]


@pytest.mark.parametrize("store", ["mapped", "checkpoint"])
def test_a_rank_asleep_on_a_semaphore_comes_first_while_the_job_runs_and_after(built, tmp_path, store):
    with started(tmp_path, built / "ranks", "semaphore", ranks=3, env={"PROF_STORE": store}):
        live = until_hung(tmp_path)
    finding = first_finding(tmp_path)
    for answer in (live, stacks(tmp_path), report("stacks", tmp_path)):
        assert [(group["ranks"], group["state"], own_frame(group)) for group in answer["groups"]] == [
            ([1], "asleep", ("take_semaphore", line_of("ranks.c", "takes"))),
            ([0, 2], "in MPI", ("main", line_of("ranks.c", "meets")))]
        assert answer["hung"] and all(2 <= group["seconds"] < 60 and group["age"] < 6 for group in answer["groups"])
    assert (finding["kind"], finding["line"]) == ("hang", line_of("ranks.c", "takes"))
    assert "Rank 1 sleeps in" in finding["text"] and "MPI_Barrier" in finding["text"]
    assert text(tmp_path, "database").startswith("Findings") and "longer run" not in text(tmp_path, "database")


@pytest.mark.parametrize("mode, call, tag", [("receives", "MPI_Recv", 7), ("requests", "MPI_Wait", 8)])
def test_receives_that_wait_for_each_other_are_a_cycle(built, tmp_path, mode, call, tag):
    with started(tmp_path, "-e", "MPI", built / "ranks", mode, ranks=3):
        answer = until_hung(tmp_path)
    assert [(wait["ranks"], wait["call"], wait["peers"], wait["tag"], wait["communicator"]) for wait in answer["waits"]
            ] == [([rank], call, [(rank + 1) % 3], tag, "MPI_COMM_WORLD") for rank in range(3)]
    assert answer["cycle"] == [0, 1, 2] and [group["ranks"] for group in answer["groups"]] == [[0, 1, 2]]
    assert "a cycle: rank 0 > 1 > 2 > 0" in first_finding(tmp_path)["text"]


@pytest.mark.parametrize("flags", [[], ["-e", "MPI"]])
def test_a_rank_whose_first_call_is_a_probe_is_found_hung(tmp_path, flags):
    """So begins every receive of an object in mpi4py."""
    pytest.importorskip("mpi4py")
    script = ("import time\nfrom mpi4py.MPI import COMM_WORLD as world\n"
              "if world.rank == 1:\n    print('ready', flush=True)\n    time.sleep(1000)\nworld.recv(source=1)\n")
    with started(tmp_path, *flags, pythons.DEBIANS, "-c", script, ranks=2):
        answer = until_hung(tmp_path)
    assert {group["frames"][0]["name"]: group["ranks"] for group in answer["groups"]}["MPI_Mprobe"] == [0]


def test_ranks_that_give_up_when_their_launcher_has_gone_are_still_found_hung(built, tmp_path):
    """So they do under `timeout mpiexec`, whose second signal ends the launcher at once."""
    with started(tmp_path, built / "ranks", "semaphore", ranks=2) as job:
        until_hung(tmp_path)
        job.kill()
        eventually(lambda: run([BIN / "prof-analyze", "--force", "measurements"], tmp_path).err,
                   lambda said: "running" not in said)
    finding = report("summary", tmp_path)["findings"][0]
    assert finding["kind"] == "hang" and "in its last" in finding["text"] and "Rank 1 sleeps in" in finding["text"]


def test_a_rank_that_skips_a_collective_is_named(built, tmp_path):
    with started(tmp_path, "-e", "MPI", built / "ranks", "skip", ranks=3):
        answer = until_hung(tmp_path)
    [wait] = answer["waits"]
    assert (wait["ranks"], wait["call"], wait["collective"], wait["peers"]) == ([0, 2], "MPI_Allreduce", 2, [1])
    assert answer["awaited"] == [1] and answer["groups"][0]["frames"][0]["name"] == "MPI_Finalize"
    assert "rank 1 has not entered" in first_finding(tmp_path)["text"]


def test_an_endless_loop_that_other_ranks_wait_for_is_named(built, tmp_path):
    with started(tmp_path, built / "ranks", "loop", ranks=2):
        until_hung(tmp_path)
    finding = first_finding(tmp_path)
    assert (finding["kind"], finding["line"]) == ("hang", line_of("ranks.c", "never ends"))
    assert "Rank 1 runs in the loop at ranks.c" in finding["text"]


@pytest.mark.parametrize("program, store, end", [
    ("threads", "mapped", signal.SIGKILL), ("unoptimised", "checkpoint", signal.SIGTERM),
    ("static", "mapped", signal.SIGTERM)])
def test_mutexes_that_are_taken_in_opposite_orders_are_a_deadlock(built, tmp_path, program, store, end):
    with started(tmp_path, built / program, "mutexes", env={"PROF_STORE": store}) as job:
        until_hung(tmp_path)
        job.send_signal(end)
        assert job.wait() == -end
    groups = stacks(tmp_path)["groups"]
    assert {own_frame(group) for group in groups[:2]} == {
        ("forwards", line_of("threads.c", "wants the second")), ("backwards", line_of("threads.c", "wants the first"))}
    assert len(groups) == 3 and own_frame(groups[2])[0] == "main"
    finding = first_finding(tmp_path)
    assert finding["kind"] == "hang" and "deadlocked" in finding["text"] and "same order" in finding["text"]


def test_a_signal_keeps_the_stacks_of_threads_that_have_only_just_gone_to_sleep(built, tmp_path):
    with started(tmp_path, built / "threads", "mutexes") as job:
        states = f"/proc/{job.pid}/task/*/stat"
        eventually(lambda: run(["sh", "-c", f"cat {states}"], tmp_path).out.count(") S ") == 3)
    assert {own_frame(group)[0] for group in stacks(tmp_path)["groups"]} == {"forwards", "backwards", "main"}


def test_a_lone_loop_leads_the_summary_but_is_not_called_a_hang(built, tmp_path):
    with started(tmp_path, built / "threads", "spin"):
        answer = eventually(lambda: stacks(tmp_path), lambda answer: answer["verdict"])
    assert not answer["hung"] and own_frame(answer["groups"][0]) == ("spin", line_of("threads.c", "spins"))
    assert "endless or only long" in first_finding(tmp_path)["text"]


@pytest.mark.parametrize("program, mode, flags", [
    ("ranks", "slow", []), ("ranks", "slow", ["-e", "MPI"]), ("ranks", "slow-sleeper", []), ("threads", "slow", []),
    ("threads", "naps", [])])
def test_a_slow_job_is_not_called_hung(built, tmp_path, program, mode, flags):
    with started(tmp_path, *flags, built / program, mode, ranks=2 * (program == "ranks")):
        time.sleep(3.5)
        assert stacks(tmp_path)["verdict"] is None
    answer = stacks(tmp_path)
    assert answer["verdict"] is None and all(group["frames"] for group in answer["groups"])


@pytest.mark.parametrize("program", ["threads", "static"])
def test_looking_wakes_no_thread_and_the_watcher_is_no_child(built, tmp_path, program):
    assert measure([built / program, "undisturbed"], tmp_path).out == "ready\n0 0 -1 1\n"
    assert list(tmp_path.glob("measurements/*.sleepers"))
    assert [group["state"] for group in stacks(tmp_path)["groups"]] == ["ended"]


def test_the_ranks_of_a_host_share_one_watcher_which_ends_with_them(built, tmp_path):
    with started(tmp_path, built / "ranks", "semaphore", ranks=3):
        [file] = eventually(lambda: list(tmp_path.glob("measurements/*.sleepers")))
        watcher = file.name.split("-")[-2]
        assert "plumbline-companion" in run(["cat", f"/proc/{watcher}/cmdline"], tmp_path).out
    assert eventually(lambda: run(["cat", f"/proc/{watcher}/cmdline"], tmp_path, status=None).out == "")
    assert len(list(tmp_path.glob("measurements/*.sleepers"))) == 1


@pytest.mark.parametrize("version", pythons.VERSIONS)
def test_a_python_thread_sleeps_on_its_own_line(tmp_path, version):
    (tmp_path / "stuck.py").write_text(
        "import queue, threading\ndef consume():\n    queue.Queue().get()\nthreading.Thread(target=consume).start()\n"
        "print('ready', flush=True)\nthreading.Event().wait()\n")
    with started(tmp_path, "sh", "-c", f"'{pythons.find(version)}' stuck.py & trap 'kill $!' TERM; wait"):
        def lines():
            return {(frame["name"], frame["line"]) for group in stacks(tmp_path)["groups"] for frame in group["frames"]
                    if frame["file"].endswith("stuck.py")}
        assert eventually(lines, {("consume", 3), ("<module>", 6)}.__eq__) == {("consume", 3), ("<module>", 6)}


def test_many_ranks_are_a_few_groups_and_old_measurements_say_that_they_do_not_know(tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(300):
        forge.process(rank, 300, job=1, ending=SIGNALLED, end_code=15)
        forge.path("main", *(["read_input", "MPI_Recv"] if rank == 77 else ["step", "MPI_Allreduce"]), f"in{rank % 5}")
        forge.sample(SECOND).sample(9 * SECOND).seen(9 * SECOND, mpi_since=SECOND)
    forge.write()
    answer = stacks(tmp_path)
    assert [(len(group["ranks"]), [frame["name"] for frame in group["frames"]], group["seconds"], group["age"])
            for group in answer["groups"]] == [(1, ["MPI_Recv", "read_input", "main"], 8, 1),
                                               (299, ["MPI_Allreduce", "step", "main"], 8, 1)]
    assert answer["hung"] and "ranks 0-76 and 78-299" in text(tmp_path, "stacks", "measurements").lower()
    old = run([BIN / "prof-report", "stacks", "--format", "json", PROGRAMS.parent / "data/database-v1"], tmp_path)
    assert json.loads(old.out)["groups"] == []


def test_a_folder_that_holds_nothing_is_refused(tmp_path):
    assert "no measurements" in run([BIN / "prof-report", "stacks", tmp_path], tmp_path, status=1).err
