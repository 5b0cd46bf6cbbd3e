"""Each library's OpenMP calls reach the runtime that they would have reached without us."""

import pytest
from kit.commands import PROGRAMS, analyze, cost, measure, run

SOURCES = PROGRAMS / "unharmed"
GOMP, OMP = "-lgomp", "-l:libomp.so.5"
PASSIVE = {"OMP_WAIT_POLICY": "passive"}


def link(folder, name, *parts):
    run(["gcc", "-shared", "-o", f"{name}.so", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-L.", *parts], folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """`bare` and its `twin` link no runtime; each of the others links one beside such a library."""
    folder = tmp_path_factory.mktemp("runtimes")
    run(["gcc", "-g", SOURCES / "loader.c", "-ldl"], folder)
    for compiler in ("gcc", "clang"):
        run([compiler, "-O2", "-g", "-fPIC", "-fopenmp", "-c", SOURCES / "region.c", "-o", f"{compiler}.o"], folder)
    link(folder, "bare", "gcc.o")
    link(folder, "twin", "gcc.o")
    link(folder, "bare-clang", "clang.o")
    link(folder, "own", "gcc.o", GOMP)
    link(folder, "between", "-l:bare.so")
    link(folder, "gomp", "-l:bare.so", GOMP)
    link(folder, "omp", "-l:bare.so", OMP)
    link(folder, "twin-omp", "-l:twin.so", OMP)
    link(folder, "clang", "-l:bare-clang.so", OMP)
    link(folder, "distant", "-l:between.so", GOMP)
    link(folder, "overrides", "-l:own.so", OMP)
    return folder


STORIES = {
    "a sibling links it": "now ./gomp.so call region",
    "a sibling links it, for clang's code": "lazy ./clang.so call region",
    "a distant relative links it": "lazy ./distant.so call region",
    "a later dlopen brings it": "lazy ./bare.so lazy ./gomp.so call region",
    "the group's comes before the library's own": "now ./overrides.so call region",
    "two groups have one each": "now ./gomp.so call region now ./twin-omp.so call region use 0 call region",
    "a global one comes too late": "now ./gomp.so global ./twin-omp.so call region use 0 call region",
    "a global one comes in time": "lazy ./gomp.so global ./twin-omp.so use 0 call region",
    "it is loaded again": "now ./gomp.so call region call remembers call end_workers close 0 sleep 20 "
                          "now libm.so.6 now ./gomp.so call remembers call region",
    "another takes its place": "now libgomp.so.1 now ./gomp.so call region close 1 now ./omp.so call region",
}


@pytest.mark.parametrize("story", STORIES)
def test_the_library_works_as_alone_and_its_workers_are_followed(story, folder, tmp_path):
    command = ["./a.out", *STORIES[story].split()]
    alone = run(command, folder, PASSIVE).out
    assert alone.count("region 7") == command.count("region")
    assert measure(command, folder, "-o", tmp_path / "measurements", env=PASSIVE).out == alone

    paths = analyze(tmp_path).paths("CPUTIME")
    assert cost(paths, "main", "region", "work") == cost(paths, "work") > 0.1 * command.count("region")


def test_no_sample_wakes_a_worker_whose_runtime_was_closed(folder, tmp_path):
    command = "./a.out now ./gomp.so call region sleep 50 close 0 sleep 100".split()
    assert measure(command, folder, "-o", tmp_path / "m", "-e", "REALTIME", env=PASSIVE).out == "region 7\n"
