"""System time, placement and the build, and advice that follows from what was measured."""

import os
import platform
import re
from pathlib import Path

import pytest
from kit.commands import BIN, analyze, report, run
from kit.machine import cannot_if
from kit.planted import PLANTED, build, line_of, profile, text

CORES = sorted(os.sched_getaffinity(0))
needs_two_cores = cannot_if(len(CORES) < 2, "it needs two cores")


def findings(folder, *kinds):
    return [found for found in report("summary", folder)["findings"] if not kinds or found["kind"] in kinds]


@pytest.mark.alone
@pytest.mark.parametrize("mode, function, cause", [
    ("faults", "fill", "freed and taken again"), ("writes", "scribble", "of 8 B on average"),
    ("yields", "poll_politely", "sched_yield")])
def test_system_time_has_its_place_and_its_cause(tmp_path, mode, function, cause):
    system = float(profile([build("kernel", tmp_path), mode], tmp_path))
    first = findings(tmp_path)[0]
    assert (first["kind"], first["path"][-1], first["seconds"]) == ("system", function, pytest.approx(system, rel=0.2))
    assert cause in first["text"]
    rows = {row["name"]: row["inclusive"] for row in report("flat", tmp_path, "--metric", "System", "database")["rows"]}
    assert rows[function] == pytest.approx(system, rel=0.2)
    if mode == "faults":
        job = {row["name"]: row["mean"] for row in report("summary", tmp_path)["job"]}
        assert job["system"] == pytest.approx(system, rel=0.2)
        assert job["system"] + job["compute"] == pytest.approx(2, rel=0.05)


def test_a_buffer_that_is_kept_costs_no_system_time(tmp_path):
    profile([build("kernel", tmp_path), "healthy"], tmp_path)
    assert findings(tmp_path, "system") == []


@needs_two_cores
@pytest.mark.alone
def test_threads_that_are_bound_to_one_core_are_found(tmp_path):
    profile([build("turns", tmp_path, "-fopenmp"), "healthy"], tmp_path,
            env={"OMP_PLACES": f"{{{CORES[0]}}}", "OMP_PROC_BIND": "true"})
    first = findings(tmp_path)[0]
    assert (first["kind"], first["seconds"]) == ("placement", pytest.approx(30 * 0.06, rel=0.2))
    assert f"core {CORES[0]}," in first["text"] and "OMP_PLACES=cores" in first["text"]
    cores = report("ranks", tmp_path)["cores"]
    assert [(row["allowed"], row["seen_on"]) for row in cores] == [(CORES[:1], CORES[:1])] * 2


@needs_two_cores
@pytest.mark.alone
def test_the_launchers_flag_mends_ranks_that_share_a_core(tmp_path):
    program = build("waits", tmp_path)
    run(["mpiexec", "-n", 2, "taskset", "-c", CORES[0], BIN / "prof-run", "-e", "MPI", program, "barrier"], tmp_path)
    analyze(tmp_path)
    first, *rest = findings(tmp_path)
    assert first["kind"] == "placement"
    explained = [other for other in rest if other["kind"] in ("mpi", "late")]
    assert explained and all("sharing of cores" in other["text"] for other in explained)

    command = re.search("`(.*)`", first["text"])[1].split()
    run([*command, "-n", 2, BIN / "prof-run", "-o", "mended", program, "barrier"], tmp_path)
    analyze(tmp_path, "mended", "mended.database")
    assert "placement" not in [found["kind"] for found in report("summary", tmp_path, "mended.database")["findings"]]


def test_more_threads_than_cores_are_no_fault_of_placement(tmp_path):
    profile([build("openmp", tmp_path, "-fopenmp"), "balanced"], tmp_path)
    assert findings(tmp_path, "placement") == []


def loop_findings(folder, mode, *flags, compiler="gcc"):
    run([compiler, "-g", *flags, PLANTED / "loops.c", "-lm"], folder)
    profile(["./a.out", mode], folder)
    return findings(folder)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_hot_code_without_optimisation_is_found(tmp_path, compiler, level):
    first = loop_findings(tmp_path, "axpy", level, compiler=compiler)[0]
    assert (first["kind"], "axpy" in first["path"]) == ("build" if level == "-O0" else "hot-loop", True)
    assert first["seconds"] == pytest.approx(1, rel=0.2)
    [named] = report("summary", tmp_path)["compilers"]
    assert level in named if compiler == "gcc" else "clang" in named


@cannot_if(platform.machine() != "x86_64" or " avx2 " not in Path("/proc/cpuinfo").read_text(), "it needs AVX2")
@pytest.mark.parametrize("flags, is_narrow", [(["-O3"], True), (["-O3", "-march=native"], False)])
def test_vectors_that_are_narrower_than_the_processors_are_found(tmp_path, flags, is_narrow):
    found = loop_findings(tmp_path, "axpy", *flags)
    assert (found[0]["kind"] == "build" and "axpy" in found[0]["path"]) == is_narrow
    assert any("-march=native" in each["text"] for each in found) == is_narrow


@pytest.mark.parametrize("mode, level, said, unsaid", [
    ("axpy", "-O2", "try -O3", "-fopt-info"), ("sweeps", "-O3", "-fopt-info-vec-missed", "-O3"),
    ("roots", "-O3", "-fno-math-errno", "-O3"), ("divide", "-O2", "1 division", "square root")])
def test_advice_on_a_loop_follows_from_its_flags_and_its_instructions(tmp_path, mode, level, said, unsaid):
    texts = [found["text"] for found in loop_findings(tmp_path, mode, level) if found["path"][-1].startswith("loop")]
    assert texts and all(said in each and unsaid not in each for each in texts)


def test_a_function_of_many_small_loops_is_a_finding_and_heads_the_table(tmp_path):
    first = loop_findings(tmp_path, "sweeps", "-O2")[0]
    assert (first["path"][-1], first["seconds"]) == ("sweeps", pytest.approx(1, rel=0.1)) and "8 loops" in first["text"]
    assert report("summary", tmp_path)["functions"][0]["name"] == "sweeps"


def test_a_reference_blas_is_found(tmp_path):
    first = loop_findings(tmp_path, "dgemm", "-O2")[0]
    assert (first["kind"], first["path"][-1]) == ("build", "dgemm_") and "OpenBLAS" in first["text"]


def test_a_stripped_program_is_told_how_to_get_its_names(tmp_path):
    first = loop_findings(tmp_path, "divide", "-O2", "-s")[0]
    assert first["kind"] == "build" and "a.out is stripped" in first["text"] and "without -s" in first["text"]


def test_nobody_is_told_to_rebuild_an_interpreter(tmp_path):
    profile(["/usr/bin/python3", "-c", "import time\nwhile time.process_time() < 1: sum(i * 0.5 for i in range(9999))"],
            tmp_path)
    assert findings(tmp_path, "build") == []
    assert not re.search(r"[Bb]uild|-O3|-march", text(tmp_path, "database"))


def test_a_loop_in_a_librarys_header_leads_to_the_users_line(tmp_path):
    run(["g++", "-O2", "-g", PLANTED / "library_loop.cpp"], tmp_path)
    profile(["./a.out"], tmp_path)
    first = findings(tmp_path)[0]
    assert (Path(first["file"]).name, first["line"]) == ("library_loop.cpp", line_of("library_loop.cpp", "user's line"))


def test_the_summary_says_when_and_where_it_ran(tmp_path):
    profile(["/bin/true"], tmp_path, env={"OMP_NUM_THREADS": "3", "OMP_API_TOKEN": "hidden", "OTHER": "hidden"})
    summary = report("summary", tmp_path)
    assert summary["hosts"] == [platform.node()] and re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", summary["date"])
    assert summary["processors"][0] in Path("/proc/cpuinfo").read_text() or platform.machine() != "x86_64"
    assert summary["settings"] == ["OMP_API_TOKEN=***", "OMP_NUM_THREADS=3"]
