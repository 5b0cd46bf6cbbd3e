"""Each sample source is true to the kernel's own account of what happened."""

import re
import signal

import pytest
from kit.commands import BIN, analyze, cost, measure, report, run
from kit.machine import cannot
from kit.sampling import build, obstacle_to
from pytest import approx


def require(event):
    if obstacle_to(event):
        cannot(obstacle_to(event))


def spend(tmp_path, flags, *causes, **options):
    """The database, and for each cause its CPU time, wall time and context switches."""
    result = measure([build("causes", tmp_path), *causes], tmp_path, *flags, **options)
    assert result.err == ""
    truth = {name: [float(value) for value in values] for name, *values in map(str.split, result.out.splitlines())}
    return analyze(tmp_path), truth


@pytest.mark.parametrize("rate", [200, 1000, 10000])
def test_cpu_time_comes_at_the_rate_asked_for_and_lands_on_its_cause(rate, tmp_path):
    if rate > 200:
        require("task-clock")
    database, truth = spend(tmp_path, ["-e", f"cputime@f{rate}"], "user", "asleep")
    paths = database.paths("CPUTIME")
    assert 0.85 <= report("summary", tmp_path)["samples"] / (rate * truth["user"][0]) <= 1.10
    assert cost(paths, "user") == approx(truth["user"][0], rel=0.08)
    assert cost(paths, "asleep") < 0.02


@pytest.mark.parametrize("rate, tolerance", [(200, 0.08), (5000, 0.15)])
def test_system_time_lands_on_the_call_that_caused_it(rate, tolerance, tmp_path):
    if rate > 200:
        require("task-clock")
    database, truth = spend(tmp_path, ["-e", f"CPUTIME@f{rate}"], "kernel", "user")
    paths = database.paths("CPUTIME")
    assert cost(paths, "kernel", "read") == approx(truth["kernel"][0], rel=tolerance)
    assert cost(paths, "user") == approx(truth["user"][0], rel=0.08)


def test_a_long_thread_is_sampled_less_often_and_its_time_is_still_in_place(tmp_path):
    require("task-clock")
    program = [build("causes", tmp_path), *["user"] * 9, "halves", "kernel"]
    used = measure(program, tmp_path).cpu
    paths = analyze(tmp_path).paths("CPUTIME")
    assert report("summary", tmp_path)["samples"] == approx(1000 + 100 * (used - 5), rel=0.05)
    assert sum(paths.values()) == approx(used, rel=0.015)
    assert cost(paths, "user") == approx(9, abs=0.15)
    assert cost(paths, "kernel", "read") == approx(1, abs=0.15)
    # 200 samples that fall on either half by chance have a deviation of 0.07 s.
    assert cost(paths, "user_half") == approx(1, abs=0.32)


def test_system_time_keeps_its_place_when_few_ticks_are_watched(tmp_path):
    require("task-clock")
    used = measure([build("causes", tmp_path), *["user"] * 15, *["kernel", "user"] * 2], tmp_path).cpu
    paths = analyze(tmp_path).paths("CPUTIME")
    # Ticks share out an exact sum, and may owe up to twelve periods of 20 ms.
    assert sum(paths.values()) == approx(used, abs=0.3)
    assert [cost(paths, "kernel", "read"), cost(paths, "user")] == approx([2, 17], abs=0.5)


@pytest.mark.parametrize("flags", [["-t"], ["-e", "CPUTIME@f200"]], ids=" ".join)
def test_a_trace_or_a_given_rate_keeps_its_rate(flags, tmp_path):
    used = measure([build("causes", tmp_path), *["user"] * 6], tmp_path, *flags).cpu
    analyze(tmp_path)
    assert report("summary", tmp_path)["samples"] == approx(200 * used, rel=0.05)


def test_walks_that_take_longer_than_the_period_leave_the_program_time_to_run(tmp_path):
    require("task-clock")
    measure([build("slow_walks", tmp_path)], tmp_path, "-e", "CPUTIME@f20000", limit=60)
    paths = analyze(tmp_path).paths("CPUTIME")
    # At this rate, the interruptions themselves are much system time. On a shared core no tick can place that.
    paths.pop(("main thread", "<not sampled>", "<system time>"), None)
    assert cost(paths, "main", "descend", "churn") > 0.9 * sum(paths.values())


def test_a_program_with_the_samplers_own_rhythm_does_not_alias(tmp_path):
    require("task-clock")
    database, truth = spend(tmp_path, ["-e", "CPUTIME@1000"], "rhythm")
    paths = database.paths("CPUTIME")
    # 2,000 samples of a quarter have a standard deviation of 0.01, or 0.016 on a shared core. In step, it is 0 or 1.
    assert cost(paths, "on_beat") / cost(paths, "rhythm") == approx(truth["on_beat"][0], abs=0.07)


@pytest.mark.parametrize("rate", [200, 2000])
def test_user_and_system_time_by_turns_keep_their_halves(rate, tmp_path):
    require("task-clock")
    database, truth = spend(tmp_path, ["-e", f"CPUTIME@f{rate}"], "halves")
    paths = database.paths("CPUTIME")
    # Each of 143 turns is off by less than a period, with a deviation of 2.4 ms. Five of their sum's are 0.15 s.
    half = approx(truth["halves"][0] / 2, abs=0.15)
    assert cost(paths, "user_half") == half
    assert cost(paths, "kernel_half") + cost(paths, "<not sampled>") == half


@pytest.mark.parametrize("one_in", [1, 40, 1000])
def test_short_threads_add_up_however_often_they_meet_a_tick(one_in, tmp_path):
    require("task-clock")
    used = float(measure([build("after_ticks", tmp_path), one_in], tmp_path).out)
    # Of 64 samples, the tenth that falls on starting and ending a thread has a deviation of 0.012 s.
    assert cost(analyze(tmp_path).paths("CPUTIME"), "brief") == approx(used, abs=0.06)


def test_time_with_the_sample_signal_blocked_is_unplaced_and_not_where_it_is_unblocked(tmp_path):
    paths = spend(tmp_path, [], "deaf", "user")[0].paths("CPUTIME")
    assert cost(paths, "deaf") < 0.03
    assert (cost(paths, "<not sampled>"), cost(paths, "user")) == approx((0.5, 1), abs=0.06)


@pytest.mark.parametrize("hindrance", ["closing", "disabling"])
def test_the_task_clock_comes_back_after_the_program_has_stopped_it(hindrance, tmp_path):
    assert cost(spend(tmp_path, [], hindrance, "user")[0].paths("CPUTIME"), "user") == approx(1, rel=0.08)


def test_the_time_of_threads_that_cannot_be_followed_is_shown_as_not_sampled(tmp_path):
    measure([build("lost_threads", tmp_path, "-lrt")], tmp_path, "-t")
    assert analyze(tmp_path).paths("CPUTIME")[("application thread", "<not sampled>")] == approx(0.5, rel=0.1)
    assert "cannot follow" in run([BIN / "prof-report", "database"], tmp_path).out


def test_the_executable_is_found_after_the_main_thread_has_ended(tmp_path):
    measure([build("main_leaves", tmp_path)], tmp_path)
    assert cost(analyze(tmp_path).paths("CPUTIME"), "survivor") > 0.15


def test_wall_time_lands_on_the_call_that_blocks(tmp_path):
    database, truth = spend(tmp_path, ["-e", "REALTIME"], "asleep", "user")
    paths = database.paths("REALTIME")
    assert cost(paths, "asleep", "sleep") == approx(truth["asleep"][1], rel=0.08)
    assert cost(paths, "user") == approx(truth["user"][1], rel=0.08)


@pytest.mark.parametrize("event", ["REALTIME@f2000", "CPUTIME@f10000", "context-switches@1", "page-faults@1"])
def test_no_source_cuts_a_blocking_call_short(event, tmp_path):
    require(event)
    measure([build("blocking", tmp_path, "-D_FORTIFY_SOURCE=2")], tmp_path, "-e", event)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_call_that_never_returns_keeps_its_wall_time(ending, tmp_path):
    result = measure([build("blocking", tmp_path), int(ending)], tmp_path, "-e", "REALTIME", status=128 + ending)
    assert 0.8 < cost(analyze(tmp_path).paths("REALTIME"), "never_returns", "poll") < result.wall + 0.01


def test_page_faults_land_on_their_cause_in_threads_and_children_even_after_descriptors_are_closed(tmp_path):
    require("page-faults")
    database, _ = spend(tmp_path, ["-e", "Page-Faults", "-e", "CPUTIME@f1000"], "closing", "faults", "elsewhere")
    paths = database.paths("page-faults")
    assert cost(paths, "in_thread", "faults") == approx(20000, rel=0.03)
    assert cost(paths, "in_child", "faults") == approx(20000, rel=0.03)
    assert cost(paths, "faults") == approx(60000, rel=0.03)


def test_counters_work_with_no_lockable_memory(tmp_path):
    require("page-faults")
    command = f"ulimit -l 0 && exec '{BIN}/prof-run' -e page-faults@100 {build('causes', tmp_path)} faults"
    assert run(["sh", "-c", command], tmp_path).err == ""
    assert cost(analyze(tmp_path).paths("page-faults"), "faults") == approx(20000, rel=0.03)


def test_context_switches_land_on_the_call_that_blocks(tmp_path):
    require("context-switches")
    database, truth = spend(tmp_path, ["-e", "context-switches"], "naps")
    assert cost(database.paths("context-switches"), "naps") == approx(truth["naps"][2], rel=0.08)


def test_an_event_that_never_happens_is_named_in_the_summary(tmp_path):
    require("emulation-faults")
    spend(tmp_path, ["-e", "emulation-faults", "-e", "CPUTIME"], "closing")
    assert re.search(r"emulation-faults.*(no |noth)", run([BIN / "prof-report", "database"], tmp_path).out)


@pytest.fixture
def papi(tmp_path):
    """Variables under which PAPI's software events work on any processor."""
    require("page-faults")
    if "built without PAPI" in run([BIN / "prof-run", "-L"], tmp_path).out:
        pytest.skip("built without PAPI")
    build("any_processor", tmp_path, "-shared", "-fPIC", "-Wl,--no-as-needed", "-lpfm", output="shim.so")
    return {"LD_PRELOAD": str(tmp_path / "shim.so")}


def test_papi_events_overflow_together_by_period_and_by_rate_beside_a_timer(papi, tmp_path):
    flags = ["-e", "perf::PAGE-FAULTS@100", "-e", "perf::task-clock@f500", "-e", "CPUTIME"]
    database, truth = spend(tmp_path, flags, "user", "elsewhere", env=papi)
    faults = database.paths("perf::PAGE-FAULTS")
    assert cost(faults, "in_thread") == approx(20000, rel=0.03)
    assert cost(faults, "in_child") == approx(20000, rel=0.03)
    assert cost(database.paths("perf::TASK-CLOCK"), "user") / 1e9 == approx(truth["user"][0], rel=0.08)
    assert cost(database.paths("CPUTIME"), "user") == approx(truth["user"][0], rel=0.08)


def test_a_program_that_uses_papi_itself_keeps_its_counts_and_overflows(papi, tmp_path):
    result = measure([build("uses_papi", tmp_path, "-lpapi")], tmp_path, "-e", "perf::PAGE-FAULTS@70", env=papi)
    count, overflows = map(int, result.out.split())
    assert count == approx(20000, rel=0.03) and overflows == approx(200, rel=0.03)
    assert cost(analyze(tmp_path).paths("perf::PAGE-FAULTS"), "faults") == approx(20000, rel=0.03)


@pytest.mark.parametrize("event", ["instructions", "PAPI_TOT_INS"])
def test_hardware_counters_land_on_the_code_that_runs(event, tmp_path):
    require(event)
    paths = spend(tmp_path, ["-e", event], "user", "asleep")[0].paths(event)
    assert cost(paths, "user") > max(1e8, 0.95 * sum(paths.values()))


def test_where_perf_is_forbidden_cpu_time_runs_at_the_tick_and_says_so_once(tmp_path):
    forbid = [build("forbid", tmp_path, output="forbid"), BIN / "prof-run"]
    script = f"{build('causes', tmp_path)} user; ./prog closing"
    result = run([*forbid, "-e", "CPUTIME@f5000", "sh", "-c", script], tmp_path)
    assert result.err.count("\n") == 1 and "tick" in result.err
    paths = analyze(tmp_path).paths("CPUTIME")
    assert cost(paths, "user") + cost(paths, "<not sampled>") == approx(1, rel=0.08)
    assert "perf_event_paranoid" in run([*forbid, "-e", "page-faults", "true"], tmp_path, status=125).err
    assert re.search(r"Not available: .*paranoid.*\n  page-faults", run([*forbid, "-L"], tmp_path).out)


@pytest.mark.parametrize("order", ["outside", "inside"])
def test_a_filter_that_kills_for_perf_events_kills_nobody(order, tmp_path):
    forbid = build("forbid", tmp_path, "-DANSWER=SECCOMP_RET_KILL_PROCESS", output="forbid")
    first, second = (forbid, BIN / "prof-run") if order == "outside" else (BIN / "prof-run", forbid)
    assert run([first, second, build("causes", tmp_path), "user"], tmp_path).err == ""
    assert sum(analyze(tmp_path).paths("CPUTIME").values()) == approx(1, rel=0.08)


@pytest.mark.parametrize("limit", ["-n", "-Sn"])
def test_a_program_that_is_short_of_descriptors_keeps_them_all_and_is_profiled(limit, tmp_path):
    script = ["sh", "-c", f'ulimit {limit} 30 && exec "$@"', "sh"]
    program = build("few_descriptors", tmp_path)
    alone, measured = run([*script, program], tmp_path), run([*script, BIN / "prof-run", program], tmp_path)
    assert (measured.out, measured.err) == (alone.out, "")
    paths = analyze(tmp_path).paths("CPUTIME")
    # Each of 40 threads is off by less than a period or two.
    assert cost(paths, "work") + cost(paths, "<not sampled>") == approx(1, abs=0.15)
    if limit == "-n":
        assert any("tick" in note for note in report("summary", tmp_path)["notes"])


def test_every_listed_event_can_be_measured(tmp_path):
    working = run([BIN / "prof-run", "-L"], tmp_path).out.split("\nNot available")[0]
    names = re.findall(r"(?m)^  (\S+)", working)
    assert {"CPUTIME", "REALTIME", "MPI", "IO", "MEMORY"} <= set(names)
    for name in names[:20]:
        assert measure(["true"], tmp_path, "-e", name).err == "", name
