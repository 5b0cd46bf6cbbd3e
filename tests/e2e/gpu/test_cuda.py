"""The CUDA plug-in, against a stand-in for the driver. tests/device has the checks that need a device."""

import os
import shutil
from pathlib import Path

import pytest
from kit.commands import BIN, analyze, cost, measure, report, run
from kit.gpu import SOURCES
from kit.machine import cannot
from pytest import approx

TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    real = next(TOOLKIT.glob("**/lib*/libcupti.so.13"), None) or cannot("Debian has no package of CUDA 13")
    folder = tmp_path_factory.mktemp("cuda")
    shutil.copy(real, folder / "real.so")
    flags = ["g++", "-std=c++20", "-O1", "-g", "-I", TOOLKIT / "include", "-I", TOOLKIT / "extras/CUPTI/include"]
    run([*flags, "-shared", "-fPIC", f'-DREAL_CUPTI="{folder}/real.so"', SOURCES / "cupti_stand_in.cpp",
         "-Wl,-soname,libcupti.so.13", "-o", "libcupti.so.13"], folder)
    run([*flags, SOURCES / "like_cuda.cpp", "libcupti.so.13", f"-Wl,-rpath,{folder}"], folder)
    return folder / "a.out"


def profiled(program, folder, *words, **options):
    printed = measure([program, *words], folder, "-e", "GPU", **options)
    assert printed.out.endswith("done\n")
    return analyze(folder), printed


def test_kernels_are_demangled_and_idleness_is_judged_though_records_come_late(program, tmp_path):
    database, _ = profiled(program, tmp_path, "steps")
    [(path, seconds)] = database.paths("GKER (sec)").items()
    assert path[-3:] == ("relax", "cuLaunchKernel", "void smooth<double>(double*, int)") and seconds == approx(0.4)
    idle = database.paths("GPU idle")
    assert cost(idle, "prepare") == approx(0.6, rel=0.1)
    assert cost(idle, "overlap") + cost(idle, "wait_for_device") < 0.06
    [row] = report("gpu", tmp_path)["rows"]
    assert 0.1 < row["awaited"] <= min(0.35, cost(database.paths("GSYNC"), "wait_for_device", "cuCtxSynchronize"))
    assert report("summary", tmp_path)["findings"][0]["kind"] == "gpu-idle"


def test_copies_fills_graphs_streams_and_devices(program, tmp_path):
    database, _ = profiled(program, tmp_path, "kinds", "drop")
    assert {row["name"]: (row["calls"], row["bytes"], row["seconds"], row["function"])
            for row in report("gpu", tmp_path)["rows"]} == {
        "<gpu copyin>": (5, 5000, approx(0.005), "move"), "<gpu copyout>": (5, 1000, approx(0.005), "move"),
        "<gpu copy>": (5, 150, approx(0.005), "move"), "<gpu memset>": (5, 20, approx(0.005), "move"),
        "first": (10, 0, approx(0.01), "replay"), "second": (5, 0, approx(0.01), "replay")}
    rows = report("table", tmp_path, "--metric", "GPUOP", "database")["rows"]
    assert len({row["thread"] for row in rows}) == 3
    assert any("dropped 3 records" in note for note in report("summary", tmp_path)["notes"])


def test_memory_stays_bounded_over_millions_of_launches(program, tmp_path):
    _, printed = profiled(program, tmp_path, "many")
    first, second = map(int, printed.out.split()[:2])
    assert second - first < 4096 and report("gpu", tmp_path)["rows"][0]["calls"] == 2_000_000


def test_a_fork_and_an_exit_with_work_in_flight_hang_nothing(program, tmp_path):
    profiled(program, tmp_path, "kinds", "leave", limit=20)
    assert len(report("gpu", tmp_path)["rows"]) == 6


def test_another_tool_keeps_cupti_and_the_run_says_so(program, tmp_path):
    profiled(program, tmp_path, "held")
    assert any("another tool holds CUPTI" in note for note in report("summary", tmp_path)["notes"])
    said = run([BIN / "prof-run", "-e", "GPU", "printenv", "CUDA_INJECTION64_PATH"], tmp_path,
               {"CUDA_INJECTION64_PATH": "/theirs.so"})
    assert said.out == "/theirs.so\n" and "names another tool" in said.err


def test_the_program_of_the_device_checks_compiles(program, tmp_path):
    run([TOOLKIT / "bin/nvcc", "-O2", "-g", SOURCES / "planted.cu"], tmp_path)
    assert run(["./a.out"], tmp_path, status=None).status in (0, 77)
