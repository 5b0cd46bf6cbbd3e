"""The labels of Kokkos and NVTX are regions, and MPI_Pcontrol pauses."""

from pathlib import Path

import pytest
from kit.commands import PROGRAMS, ROOT, analyze, cost, measure, report, run
from kit.planted import profile

SOURCES = PROGRAMS / "labels"
FAST = ["-e", "CPUTIME@f1000"]


def regions(folder):
    return {(row["name"], row["depth"]): (row["visits"], row["inclusive"])
            for row in report("regions", folder)["nested"]}


def about(seconds):
    return pytest.approx(seconds, abs=0.03)


@pytest.fixture(scope="module")
def kokkos(tmp_path_factory):
    if not Path("/usr/include/trilinos/Kokkos_Core.hpp").exists():
        pytest.skip("needs libtrilinos-kokkos-dev")
    folder = tmp_path_factory.mktemp("kokkos")
    run(["g++", "-O2", "-g", "-I/usr/include/trilinos", SOURCES / "kokkos.cpp", "-ltrilinos_kokkoscore"], folder)
    run(["gcc", "-shared", "-fPIC", SOURCES / "kokkos_tool.c", "-o", "tool.so"], folder)
    return folder


@pytest.mark.parametrize("tool", ["none", "variable", "flag"])
def test_kernels_regions_and_deep_copies_are_regions_and_the_users_tool_still_runs(kokkos, tmp_path, tool):
    command = [kokkos / "a.out", *([f"--kokkos-tools-library={kokkos}/tool.so"] if tool == "flag" else [])]
    env = {"KOKKOS_PROFILE_LIBRARY": f"{kokkos}/tool.so"} if tool == "variable" else {}
    alone, measured = run(command, tmp_path, env), measure(command, tmp_path, *FAST, env=env)
    assert (measured.out, measured.err) == (alone.out, alone.err)
    assert ("the tool saw 4 kernels" in alone.out) == (tool != "none")
    analyze(tmp_path)
    found = regions(tmp_path)
    assert [found["solver", 0], found["cheap", 1], found["costly", 1]] == [
        (1, about(0.6)), (4, about(0.2)), (4, about(0.4))]
    assert found["deep copy from x to y", 0][0] == 1


def test_each_kernel_has_its_own_loop_and_finding(kokkos, tmp_path):
    profile([kokkos / "a.out", "flat"], tmp_path, *FAST)
    lines = (SOURCES / "kokkos.cpp").read_text().splitlines()
    loops = [finding for finding in report("summary", tmp_path)["findings"] if finding["kind"] == "hot-loop"]
    assert [finding["seconds"] for finding in loops] == [about(0.4), about(0.2)]
    for finding, label in zip(loops, ("root", "shift")):
        assert f"kernel `{label}`" in finding["text"] and f'"{label}"' in lines[finding["line"] - 1]
    assert [row["name"].split()[-1] for row in report("loops", tmp_path)["rows"][1:3]] == ["root", "shift"]


@pytest.mark.parametrize("version, said", [(33, "no tool\n"), (34, "no fences\n"), (46, "no fences\n")])
def test_no_version_of_kokkos_gets_a_fence_or_a_warning(tmp_path, version, said):
    run(["gcc", f"-DVERSION={version}", SOURCES / "like_kokkos.c"], tmp_path)
    assert measure(["./a.out"], tmp_path).out == said


def test_nvtx_ranges_are_regions(tmp_path):
    headers = next(ROOT.glob("build/nvtx/**/include/nvtx3"), None) or pytest.skip("needs NVTX's headers")
    run(["gcc", "-O2", "-g", "-I", headers.parent, SOURCES / "nvtx.c"], tmp_path)
    assert profile(["./a.out"], tmp_path, *FAST) == run(["./a.out"], tmp_path).out
    assert regions(tmp_path) == {("outer", 0): (1, about(0.2)), ("aten::mm", 1): (2, about(0.1)),
                                 ("wíde", 0): (1, about(0.1)), ("registered", 0): (1, about(0.1))}
    assert not report("summary", tmp_path)["notes"]


@pytest.mark.parametrize("compiler, source", [("mpicc", "pcontrol.c"), ("mpif90", "pcontrol.f90")])
@pytest.mark.parametrize("events", [[], ["-e", "MPI"]], ids=["sampled", "counted"])
def test_mpi_pcontrol_pauses_and_resumes(tmp_path, compiler, source, events):
    run([compiler, "-g", SOURCES / source], tmp_path)
    measure(["./a.out"], tmp_path, *events, ranks=2)
    paths = analyze(tmp_path).paths("CPUTIME")
    assert (cost(paths, "seen"), cost(paths, "unseen")) == (pytest.approx(0.4, abs=0.05), 0)
    assert "MPI_Barrier" not in [row["name"] for row in report("mpi", tmp_path)["rows"]]
