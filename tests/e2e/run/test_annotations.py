"""prof.h, its Fortran module, and the same calls under other tools' names."""

import pytest
from kit.commands import BIN, PROGRAMS, ROOT, analyze, cost, measure, report, run
from kit.facts import notes
from kit.machine import cannot

SOURCES = PROGRAMS / "annotations"
INCLUDE = ROOT / "hpcrun/include"
FLAGS = ["-O1", "-g", "-fno-optimize-sibling-calls", "-pthread", "-I", INCLUDE]
WORK = PROGRAMS / "openmp/work.c"
QUIET_WAITS = {"OMP_WAIT_POLICY": "passive"}
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


def profile(program, folder, *flags, **options):
    result = measure(program, folder, "-e", "CPUTIME@f2000", *flags, env=QUIET_WAITS, **options)
    if "kernel's tick" in result.err:
        cannot("perf events are forbidden, so there would be too few samples")
    return result.out, analyze(folder).paths("CPUTIME")


def assert_regions(folder, **truth):
    found = {row["name"]: row["inclusive"] for row in report("regions", folder)["rows"]}
    assert found == pytest.approx(truth, rel=0.1)


def build_other_tools(folder):
    run(["gcc", "-shared", "-fPIC", SOURCES / "other_tools.c", "-o", "other.so"], folder)
    return folder / "other.so"


@pytest.mark.parametrize("compiler", [
    "gcc -std=c89 -fno-pie -no-pie", "clang -std=c89", "g++ -std=c++98 -Wold-style-cast", "clang++ -x c++ -std=c++20",
])
def test_regions_nest_in_each_thread_and_do_nothing_without_prof_run(compiler, tmp_path):
    run(["gcc", *FLAGS, "-c", WORK], tmp_path)
    run([*compiler.split(), *FLAGS, *STRICT, SOURCES / "regions.c", "-x", "none", "work.o"], tmp_path)
    assert run(["./a.out"], tmp_path).err == ""

    profile(["./a.out"], tmp_path)
    assert_regions(tmp_path, outer=0.2, inner=0.1, thread=0.1)
    assert [(row["name"], row["depth"]) for row in report("regions", tmp_path)["nested"]] == [
        ("outer", 0), ("inner", 1), ("thread", 0)]
    assert "region" not in notes(tmp_path / "database")


def test_fortran_has_the_same_calls(tmp_path):
    run(["gfortran", *STRICT, "-std=f2008", "-c", INCLUDE / "prof.f90"], tmp_path)
    run(["gfortran", *FLAGS, SOURCES / "regions.f90", "prof.o", WORK], tmp_path)
    run(["./a.out"], tmp_path)
    profile(["./a.out"], tmp_path, "-ds")
    assert_regions(tmp_path, outer=0.2, inner=0.1)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_openmp_workers_and_tasks_inherit_regions_and_have_their_own(compiler, tmp_path):
    run([compiler, *FLAGS, "-fopenmp", SOURCES / "workers.c", WORK], tmp_path)
    _, paths = profile(["./a.out"], tmp_path)
    rows = {row["name"]: row["inclusive"] for row in report("regions", tmp_path)["rows"]}
    # A runtime that spins adds to the regions that it waits in.
    waited = cost(paths, "<omp barrier wait>")
    assert rows.pop("waiting", 0) < 0.01 + waited
    for name, truth in {"inherited": 0.2, "own": 0.1, "spanning": 0.1, "creating": 0.1}.items():
        assert 0.9 * truth < rows[name] < 1.1 * truth + waited, name
    assert "region" not in notes(tmp_path / "database")


def test_stray_and_missing_ends_are_reported_once_and_stop_nothing(tmp_path):
    run(["gcc", *FLAGS, "-fopenmp", SOURCES / "unbalanced.c", WORK], tmp_path)
    profile(["./a.out"], tmp_path, ranks=2)
    said = run([BIN / "prof-report", "database"], tmp_path).out
    assert [" ".join(said.split()).count(words) for words in (
        "ended when none was open", '"never ended" was never ended', "nested too deeply")] == [1, 1, 1]
    [row] = [row for row in report("regions", tmp_path)["nested"] if row["name"] == "never ended"]
    assert (row["depth"], row["inclusive"]) == (0, pytest.approx(0.2, rel=0.1))


def test_a_region_that_only_a_worker_leaves_open_is_reported(tmp_path):
    run(["gcc", *FLAGS, "-fopenmp", "-DIN_WORKER", SOURCES / "unbalanced.c", WORK], tmp_path)
    profile(["./a.out"], tmp_path)
    assert notes(tmp_path / "database").count('"never ended" was never ended') == 1


@pytest.mark.parametrize("prefix, flags, before", [
    ("prof", ["-ds"], 0), ("prof", [], 0.1), ("hpctoolkit_sampling", ["-ds"], 0),
])
def test_measuring_pauses_and_resumes_in_all_threads(prefix, flags, before, tmp_path):
    run(["gcc", *FLAGS, "-fopenmp", f"-DSTART={prefix}_start", f"-DSTOP={prefix}_stop", SOURCES / "paused.c", WORK,
         build_other_tools(tmp_path)], tmp_path)
    _, paths = profile(["./a.out"], tmp_path, *flags)
    truth = {"before": before, "first": 0.1, "between": 0, "second": 0.1}
    assert {name: cost(paths, "main", name) for name in truth} == pytest.approx(truth, rel=0.1)
    assert sum(paths.values()) == pytest.approx(sum(truth.values()), rel=0.1)


@pytest.mark.parametrize("is_linked", [False, True], ids=["dlopen", "linked"])
def test_calipers_regions_are_ours_too_and_caliper_still_gets_them(is_linked, tmp_path):
    user = tmp_path / "user.so"
    run(["gcc", *FLAGS, "-shared", "-fPIC", SOURCES / "caliper_user.c", WORK, build_other_tools(tmp_path), "-o", user],
        tmp_path)
    run(["gcc", PROGRAMS / "openmp/host.c", *(["-Wl,--no-as-needed", user] if is_linked else [])], tmp_path)
    printed, _ = profile(["./a.out", user], tmp_path)
    assert printed == "begin outer\nbegin inner\nend inner\nend outer\n0\n"
    assert_regions(tmp_path, outer=0.2, inner=0.1)
