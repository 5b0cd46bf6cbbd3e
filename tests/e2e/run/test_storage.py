"""What was sampled outlives the process, and a lack of room never harms it."""

import os
import subprocess

import pytest
from kit.commands import BIN, analyze, cost, measure, report, run
from kit.machine import cannot, cannot_if
from kit.sampling import build

STORES = pytest.mark.parametrize("store", ["mapped", "checkpoint"])


def time_of_each_thread(tmp_path):
    paths = analyze(tmp_path).paths("CPUTIME")
    return cost(paths, "main"), cost(paths, "second_thread")


@STORES
@pytest.mark.parametrize("ending, status", [("term", 143), ("segv", 139), ("abort", 134)])
def test_each_thread_keeps_its_time_after_a_fatal_signal(store, ending, status, tmp_path):
    measure([build("endings", tmp_path), ending, 0.5], tmp_path, env={"PROF_STORE": store}, status=status)
    assert min(time_of_each_thread(tmp_path)) >= 0.95 * 0.5


@pytest.mark.parametrize("store, seconds, kept", [("mapped", 0.5, 0.95 * 0.5), ("checkpoint", 2, 1)])
def test_each_thread_keeps_its_time_after_kill_9(store, seconds, kept, tmp_path):
    measure([build("endings", tmp_path), "kill", seconds], tmp_path, env={"PROF_STORE": store}, status=137)
    assert min(time_of_each_thread(tmp_path)) >= kept


@STORES
def test_each_rank_keeps_its_time_after_mpi_abort(store, tmp_path):
    program = build("endings", tmp_path, "-DWITH_MPI", compiler="mpicc")
    measure([program, "-", 0.5], tmp_path, ranks=2, env={"PROF_STORE": store}, status=9)
    assert time_of_each_thread(tmp_path)[1] >= 0.95 * 2 * 0.5


@pytest.mark.parametrize("store, seconds, kept", [("mapped", 0.5, 0.95 * 0.5), ("checkpoint", 2, 1)])
def test_a_job_that_is_still_running_can_be_analysed(store, seconds, kept, tmp_path):
    command = [BIN / "prof-run", build("endings", tmp_path), "stay", str(seconds)]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"PROF_STORE": store}, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as job:
        assert job.stdout.readline() == b"computed\n"
        assert min(time_of_each_thread(tmp_path)) >= kept
    assert job.returncode == 0


def test_where_the_mapping_is_refused_checkpoints_take_over(tmp_path):
    command = [build("forbid", tmp_path, output="forbid"), BIN / "prof-run", build("endings", tmp_path), "term", 0.5]
    assert run(command, tmp_path, status=143).err == ""
    assert min(time_of_each_thread(tmp_path)) >= 0.95 * 0.5


def check_told_once_and_counted(result, tmp_path):
    assert result.out == "computed\ncomputed\n"
    assert result.err.count("\n") == 1 and "dropped" in result.err
    analyze(tmp_path)
    summary = report("summary", tmp_path)
    assert summary["samples"] > 0 and summary["dropped_samples"] > 0
    assert summary["samples"] + summary["dropped_samples"] >= 0.85 * 200 * 4 * 0.3


@STORES
def test_past_the_file_size_limit_the_program_runs_on_and_drops_are_counted(store, tmp_path):
    script = f"ulimit -f 32; exec '{BIN}/prof-run' sh -c '{build('endings', tmp_path)} - 0.3; ./prog - 0.3'"
    check_told_once_and_counted(run(["sh", "-c", script], tmp_path, env={"PROF_STORE": store}), tmp_path)


@STORES
def test_on_a_full_disk_the_program_runs_on_and_drops_are_counted(store, tmp_path):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    (tmp_path / "disk").mkdir()
    if run([*private, "mount -t tmpfs none disk"], tmp_path, status=None).status != 0:
        cannot("a private tmpfs needs user namespaces")
    build("endings", tmp_path)
    script = (f"mount -t tmpfs -o size=96k none disk && '{BIN}/prof-run' -o disk "
              "sh -c './prog - 0.3 & ./prog - 0.3; wait' && cp -r disk measurements")
    check_told_once_and_counted(run([*private, script], tmp_path, env={"PROF_STORE": store}), tmp_path)


@STORES
def test_with_no_room_at_all_the_program_still_runs(store, tmp_path):
    script = f"(ulimit -f 0; exec '{BIN}/prof-run' sh -c 'echo one; /bin/echo two') 2>&1 | cat"
    lines = run(["sh", "-c", script], tmp_path, env={"PROF_STORE": store}).out.splitlines()
    assert lines[1:] == ["one", "two"] and "ulimit -f" in lines[0]


@STORES
@cannot_if(os.getuid() != 0, "only root can become another user")
def test_a_process_that_gives_up_root_is_still_measured(store, tmp_path):
    result = measure([build("endings", tmp_path), "setuid", 0.5], tmp_path, env={"PROF_STORE": store})
    assert result.err == "" and min(time_of_each_thread(tmp_path)) >= 0.95 * 0.5
