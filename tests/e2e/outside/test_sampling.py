"""Static programs, --outside and -p, all as an ordinary user."""

import json
import shutil
import signal
from collections import Counter

import pytest
from kit import pythons
from kit.commands import BIN, PROGRAMS, analyze, cost, lammps_melt, measure, partial_share, report, run, share
from kit.jobs import AS_USER, eventually, running, users_folder

SOURCES = PROGRAMS / "outside"
FAST = ["-e", "CPUTIME@f1000"]
PROF_RUN = [*AS_USER, "bin/prof-run"]
PLANTED = {("main", "light"): 0.2, ("main", "heavy"): 0.4, ("in_thread",): 0.3, ("team",): 0.2}


@pytest.fixture
def work():
    with users_folder() as folder:
        yield folder


def build(folder, *flags, compiler="gcc", output="app"):
    run([compiler, "-O2", "-g", "-fopenmp", "-fno-optimize-sibling-calls", *flags, SOURCES / "shares.c", "-o", output],
        folder)
    return f"./{output}"


def paths_of(folder, *words, **options):
    run([*PROF_RUN, *FAST, *words], folder, {"OMP_WAIT_POLICY": "passive"}, **options)
    return analyze(folder).paths("CPUTIME")


def planted_in(paths):
    return {names: cost(paths, *names) for names in PLANTED}


@pytest.mark.parametrize("compiler, flags", [
    ("gcc", ["-static"]), ("gcc", ["-static-pie"]), ("g++", ["-static", "-Wl,--eh-frame-hdr", "-x", "c++"]),
    ("gcc", ["-static", "-O0", "-Wl,--build-id=none"])])
def test_a_static_program_has_its_planted_times_on_whole_stacks(work, compiler, flags):
    paths = paths_of(work, build(work, *flags, compiler=compiler), "shares")
    assert planted_in(paths) == pytest.approx(PLANTED, abs=0.03) and partial_share(paths) < 0.005
    assert {path[1].split("(")[0] for path in paths if "heavy" in " ".join(path)} == {"main"}


def test_a_static_fortran_program_with_a_large_frame_has_whole_stacks(work):
    run(["gfortran", "-O1", "-g", "-fno-inline", "-static", SOURCES / "shares.f90"], work)
    paths = paths_of(work, "./a.out")
    assert (cost(paths, "main", "light"), cost(paths, "main", "heavy")) == pytest.approx((0.2, 0.4), abs=0.03)
    assert partial_share(paths) < 0.005


def test_a_stack_that_is_deeper_than_the_copy_is_completed_and_never_cut(work):
    paths = paths_of(work, build(work, "-static"), "deep", "light")
    found = [cost(paths, "main", name) for name in ("first_caller", "second_caller", "descend")]
    assert found == pytest.approx([0.3, 0.6, 0.4], abs=0.05)
    assert not [path for path in paths if path[0] != "unknown entry" and "descend" in path and "main" not in path]


def test_callers_beyond_the_copy_that_take_quick_turns_are_unknown_and_not_swapped(work):
    paths = paths_of(work, build(work, "-static"), "turns")
    assert cost(paths, "beyond_copy") > 1
    # Before it is seen that they change, the samples of the first 50 ms are read together.
    assert cost(paths, "left_caller", "right_callee") + cost(paths, "right_caller", "left_callee") < 0.05


def test_a_static_program_keeps_its_pid_streams_status_and_signals(work):
    program = build(work, "-static")
    with running([*PROF_RUN, program, "pid", "echo", "light", "wait", "fail"], work) as job:
        assert job.communicate("x")[0] == f"{job.pid}\nx\n0\n" and job.returncode == 7
    run([*PROF_RUN, program, "light", "die"], work, status=128 + signal.SIGUSR1)
    assert cost(analyze(work).paths("CPUTIME"), "light") == pytest.approx(0.2, abs=0.03)
    assert not list(work.glob("measurements/.*"))


@pytest.mark.parametrize("word", ["kernel", "brief"])
def test_time_that_no_sample_can_have_is_kept_as_unplaced(work, word):
    used = run([*PROF_RUN, build(work, "-static"), word], work).cpu
    assert sum(analyze(work).paths("CPUTIME").values()) == pytest.approx(used, rel=0.1)


def test_forks_and_execs_are_followed_and_none_is_counted_twice(work):
    static, dynamic = build(work, "-static"), build(work, output="dynamic")
    paths = paths_of(work, static, "fork", "wait", "light", "exec", dynamic, "light", "exec", static, "light")
    assert (cost(paths, "main", "heavy"), cost(paths, "main", "light")) == pytest.approx((0.4, 0.6), abs=0.05)
    assert sum(paths.values()) == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("parent", [
    ["sh", "-c", "./app light; ./app light"],
    [pythons.DEBIANS, "-c", "import os, subprocess; subprocess.run(['./app', 'light'])\n"
                            "os.waitpid(os.posix_spawn('./app', ['app', 'light'], os.environ), 0)"]])
def test_static_children_are_measured(work, parent):
    build(work, "-static")
    assert cost(paths_of(work, "-e", "IO", *parent), "main", "light") == pytest.approx(0.4, abs=0.05)


def test_libraries_that_come_and_go_at_one_address_are_followed(work):
    for name, seconds in (("one", 0.2), ("two", 0.3)):
        (work / "library.c").write_text(f'#include "{PROGRAMS}/burn.h"\n__attribute__((noinline)) void {name}(void) '
                                        f"{{ burn({seconds}); }}\nvoid enter(void) {{ {name}(); }}")
        run(["gcc", "-O1", "-g", "-shared", "-fPIC", "library.c", "-o", f"{name}.so"], work)
    paths = paths_of(work, "--outside", build(work, "-DOPENS"), "./one.so", "./two.so", "./one.so")
    assert [cost(paths, "use_library", "enter", name) for name in ("one", "two")] == pytest.approx([0.4, 0.3], abs=0.04)


@pytest.mark.parametrize("name", ["replaced-library", "thread-churn"])
def test_a_library_that_takes_anothers_inode_and_a_thread_among_short_ones_have_their_shares(work, name):
    folder = PROGRAMS / "hazards" / name
    case = json.loads((folder / "case.json").read_text())
    for command in case["build"]:
        run(["sh", "-c", command], work, env={"SRC": str(folder)})
    measure(case["run"], work, "--outside", *FAST)
    paths = analyze(work).paths("CPUTIME")
    assert [hot for hot in case["hot"] if share(paths, *hot["path"]) < hot["min_share"]] == []


def test_a_stretch_of_a_static_program_can_be_measured(work):
    paths = paths_of(work, "--start-after", "0.2", "--duration", "0.3", build(work, "-static"), *["light"] * 5)
    assert 0 < cost(paths, "light") < 0.33 and not report("summary", work)["notes"]


def test_counters_and_traces_work_from_outside(work):
    paths_of(work, "-t", "-e", "page-faults@1", build(work, "-static"), "deep")
    assert cost(analyze(work, output="again").paths("page-faults"), "descend") >= 15
    assert report("summary", work)["samples"] > 1000 and "is_trace_thinned\":false" in "".join(
        (work / "database/facts/run.json").read_text().split())


def test_as_root_system_time_has_its_call_path(tmp_path):
    if not AS_USER:
        pytest.skip("not on this machine: the tests do not run as root")
    measure([build(tmp_path, "-static"), "kernel"], tmp_path)
    assert cost(analyze(tmp_path).paths("System time"), "in_kernel", "fread") > 0.5


def attached(folder, pid, *flags):
    """The sampler has its events once it has a file."""
    sampler = running([*PROF_RUN, *FAST, *flags, "-p", pid], folder)
    return sampler, lambda: eventually(lambda: list(folder.glob("measurements/*.prof")))


def test_a_running_process_is_sampled_with_the_threads_that_it_starts_later(work):
    with running([*AS_USER, build(work), "echo", "echo", "shares"], work, {"OMP_WAIT_POLICY": "passive"}) as job:
        print(end="x", file=job.stdin, flush=True)
        job.stdout.readline()
        (work / "app").rename(work / "moved")
        shutil.copy(work / "moved", work / "app")
        sampler, is_ready = attached(work, job.pid)
        with sampler as process:
            is_ready()
            assert job.communicate("y")[0] == "y\n" and process.wait() == job.returncode == 0
    paths = analyze(work).paths("CPUTIME")
    assert planted_in(paths) == pytest.approx(PLANTED, abs=0.03) and partial_share(paths) < 0.005


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_the_process_runs_on_however_prof_run_ends(work, end):
    with running([*AS_USER, build(work), "echo", "echo", "light", "fail"], work) as job:
        print(end="x", file=job.stdin, flush=True)
        job.stdout.readline()
        show_state = ["grep", "-E", "^(Sig[BIC]|TracerPid|Threads|VmSize)", f"/proc/{job.pid}/status"]
        before = run(show_state, work).out
        sampler, is_ready = attached(work, job.pid)
        with sampler as process:
            is_ready()
            eventually(lambda: list(work.glob("measurements/*.sleepers")))
            process.send_signal(end)
            assert process.wait(60) == (0 if end == signal.SIGINT else -end)
        assert run(show_state, work).out == before
        [group] = report("stacks", work, "measurements")["groups"]
        assert group["frames"][-1]["name"] == "main" and group["state"] == "asleep"
        assert job.communicate("y")[0] == "y\n" and job.returncode == 7


def test_lammps_has_the_same_shares_when_attached_to(tmp_path):
    measure(lammps_melt(tmp_path, 1000), tmp_path, *FAST, "-o", "inside")
    with running(lammps_melt(tmp_path, 100_000), tmp_path) as job:
        next(line for line in job.stdout if "Step" in line)
        run([BIN / "prof-run", *FAST, "--duration", "3", "-p", job.pid], tmp_path)
        assert job.poll() is None
    inside, outside = (analyze(tmp_path, name, f"{name}.db").paths("CPUTIME") for name in ("inside", "measurements"))
    for name in ("PairLJCut::compute", "Neighbor::build"):
        assert share(outside, name) == pytest.approx(cost(inside, name) / cost(inside, "Verlet::run"), abs=0.05)
    assert partial_share(outside) < 0.005


@pytest.mark.parametrize("version", pythons.VERSIONS)
def test_a_running_python_has_its_frames(tmp_path, version):
    (tmp_path / "script.py").write_text(
        "import threading, time\ndef spin(seconds):\n    end = time.thread_time() + seconds\n"
        "    while time.thread_time() < end:\n        for i in range(20000): pass\n"
        "def first(): spin(0.3)\ndef second(): spin(0.5)\nprint(flush=True); input(); first()\n"
        "threading.Thread(target=second).start()\n")
    with running([pythons.find(version), "script.py"], tmp_path) as job:
        job.stdout.readline()
        with running([BIN / "prof-run", "-p", job.pid], tmp_path) as sampler:
            eventually(lambda: list(tmp_path.glob("measurements/*.prof")))
            job.communicate("\n")
            sampler.wait()
    paths = analyze(tmp_path).paths("CPUTIME")
    assert (cost(paths, "<module>", "first", "spin"), cost(paths, "second", "spin")) == pytest.approx(
        (0.3, 0.5), abs=0.06)
    lines = Counter({row["line"]: row["exclusive"] for row in report("source", tmp_path)["rows"]
                     if row["file"] == str(tmp_path / "script.py")})
    assert lines[5] > 0.7


@pytest.mark.parametrize("flags, cause", [
    (["-e", "MPI"], "to see each call"), (["-e", "MEMORY"], "to see each call"), (["-e", "REALTIME"], "blocked"),
    (["-ds"], "prof_start")])
def test_what_needs_to_be_inside_is_refused_with_the_reason(work, flags, cause):
    said = run([*PROF_RUN, *flags, build(work, "-static"), "pid"], work, status=125)
    assert cause in said.err and "statically" in said.err and said.out == ""


def test_a_process_that_is_not_there_or_not_ours_is_refused(work):
    assert "does not exist" in run([*PROF_RUN, "-p", 2 ** 22 + 1], work, status=125).err
    assert "not a process id" in run([*PROF_RUN, "-p", "lmp"], work, status=125).err
    undumpable = "import ctypes; ctypes.CDLL(None).prctl(4, 0, 0, 0, 0); print(flush=True); input()"
    with running([*AS_USER, pythons.DEBIANS, "-c", undumpable], work) as job:
        job.stdout.readline()
        assert "may not be read" in run([*PROF_RUN, "-p", job.pid], work, status=125).err
    assert not (work / "measurements").exists()
