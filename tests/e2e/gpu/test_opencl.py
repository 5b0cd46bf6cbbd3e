"""-e GPU on a real OpenCL device."""

import json
import signal

import pytest
from kit.commands import BIN, analyze, cost, measure, report, run
from kit.gpu import build_opencl, pocl
from kit.planted import profile
from pytest import approx

GPU = ["-e", "GPU"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_opencl(tmp_path_factory.mktemp("opencl"))


def profiled(program, folder, *words, flags=GPU, **options):
    return profile([program, *words], folder, *flags, env=pocl(program.parent), **options)


def work_in(folder, *flags):
    return {row["name"]: row for row in report("gpu", folder, *flags, "database")["rows"]}


def findings(folder, kind):
    return [finding for finding in report("summary", folder)["findings"] if finding["kind"] == kind]


def test_kernels_have_the_times_of_the_programs_own_events_and_idleness_its_cause(program, tmp_path):
    smoothing, reducing = map(float, profiled(program, tmp_path, "steps").split())
    database = analyze(tmp_path, "database.measurements", "again")
    kernels = database.paths("GKER (sec)")
    assert cost(kernels, "solver", "main", "steps", "relax", "clEnqueueNDRangeKernel", "smooth") == approx(
        smoothing, rel=0.001)
    assert cost(kernels, "sum_up", "reduce") == approx(reducing, rel=0.001)
    work = work_in(tmp_path)
    assert [(name, row["calls"]) for name, row in work.items()] == [("smooth", 10), ("reduce", 10)]
    assert list(work_in(tmp_path, "--region", "solver")) == ["smooth"]
    assert cost(database.paths("GSYNC"), "relax", "clWaitForEvents") >= work["smooth"]["awaited"] > 0.7 * smoothing
    [idle] = findings(tmp_path, "gpu-idle")
    assert (idle["path"][-2:], idle["seconds"]) == (["prepare", "burn"], approx(0.6, rel=0.1))
    assert "waits" in findings(tmp_path, "gpu")[0]["text"] and findings(tmp_path, "gpu")[0]["path"][-1] == "smooth"


def test_work_that_overlaps_the_device_is_not_blamed(program, tmp_path):
    pauses = profiled(program, tmp_path, "overlapped", flags=[*GPU, "-e", "CPUTIME@f2000"]).split()
    database = analyze(tmp_path, "database.measurements", "again")
    assert cost(database.paths("CPUTIME"), "overlap") > 0.04
    # The samples in one of the device's own pauses can outweigh it by one of them, which is below two periods.
    assert cost(database.paths("GPU idle"), "overlap") <= sum(float(pause) + 2 / 2000 for pause in pauses)
    assert not findings(tmp_path, "gpu-idle")


def test_bytes_are_exact_and_copies_that_outweigh_kernels_are_found(program, tmp_path):
    profiled(program, tmp_path, "move", 60)
    assert {name: (row["calls"], row["bytes"]) for name, row in work_in(tmp_path).items()} == {
        "<gpu copyin>": (60, 60 << 24), "<gpu copyout>": (120, 60 * ((1 << 24) + 6000)),
        "<gpu copy>": (60, 60 * 3000), "<gpu memset>": (60, 60 * 4000)}
    assert "Keep data on the GPU" in findings(tmp_path, "gpu")[0]["text"]


def test_short_kernels_are_found_and_memory_and_files_do_not_grow_with_launches(program, tmp_path):
    before, after = map(int, profiled(program, tmp_path, "trickle", 20_000, "memory", "trickle", 200_000,
                                      "memory").split())
    assert after - before < 2048 and sum(path.stat().st_size for path in tmp_path.glob("*/*.prof")) < 1 << 20
    assert work_in(tmp_path)["reduce"]["calls"] == 220_000
    assert any("Give each launch more work" in finding["text"] for finding in findings(tmp_path, "gpu"))


def test_the_program_sees_no_difference(program, tmp_path):
    assert profiled(program, tmp_path, "look") == run([program, "look"], tmp_path, pocl(program.parent)).out
    assert work_in(tmp_path)["<gpu copyin>"]["calls"] == 4 and "<gpu copyout>" not in work_in(tmp_path)


def test_streams_are_profiles_and_lanes_on_the_hosts_clock(program, tmp_path):
    profiled(program, tmp_path, "threads", "steps", flags=[*GPU, "-t"], ranks=2)
    assert work_in(tmp_path, "--rank", 1)["smooth"]["calls"] == 3010
    run([BIN / "prof-report", "export", "--to", "perfetto", "--rank", 0, "-o", "trace.json", "database"], tmp_path)
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    lanes = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    streams = {tid for tid, name in lanes.items() if "gpustream" in name}
    assert len(streams) == 4 and report("summary", tmp_path)["threads"] == 2 * (len(lanes) - 4)

    def starts(name, on_stream):
        return [event["ts"] for event in events
                if (event["ph"], event.get("name"), event.get("tid") in streams) == ("B", name, on_stream)]
    kernels, preparations = starts("reduce", True), starts("prepare", False)
    assert len(kernels) == 10
    assert all(any(earlier < start < later for start in preparations) for earlier, later in zip(kernels, kernels[1:]))
    for kind in ("otf2", "paraver", "speedscope", "html"):
        run([BIN / "prof-report", "export", "--to", kind, "-o", f"out.{kind}", "database"], tmp_path)


@pytest.mark.parametrize("words, status", [(["stuck", "fork"], 0), (["stuck", "kill"], 128 + signal.SIGKILL)])
def test_a_fork_a_kill_or_an_exit_with_work_in_flight_keeps_what_was_done(program, tmp_path, words, status):
    profiled(program, tmp_path, "trickle", 100, *words, status=status, limit=30)
    assert {name: row["calls"] for name, row in work_in(tmp_path).items()} == {"reduce": 100}


def test_a_run_without_the_event_says_how_to_see_the_gpu(program, tmp_path):
    profiled(program, tmp_path, "steps", flags=[])
    assert any("-e GPU" in note for note in report("summary", tmp_path)["notes"])


def test_clpeak_runs_unchanged(program, tmp_path):
    printed = measure(["clpeak", "--kernel-latency"], tmp_path, *GPU, env=pocl(program.parent)).out
    analyze(tmp_path)
    [row] = work_in(tmp_path).values()
    assert "Kernel launch latency" in printed and row["name"].startswith("global_bandwidth") and row["calls"] > 20_000
