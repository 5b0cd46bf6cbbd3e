"""OpenMP work lies under the path that created it. The programs burn known CPU times."""

import pytest
from kit.commands import PROGRAMS, analyze, cost, measure, partial_share, run
from kit.machine import cannot

OPENMP = PROGRAMS / "openmp"
FLAGS = ["-O1", "-g", "-fopenmp", "-fno-optimize-sibling-calls"]
RATE = ["-e", "CPUTIME@f2000"]
TEAM = {"OMP_NUM_THREADS": "4", "OMP_WAIT_POLICY": "passive"}
# Samples of user time lie on a grid, so a call of `work` is off by less than a period (0.5 ms) at either end,
# with a standard deviation of 0.2 ms. No case has more than 12 calls, so 10% is over ten deviations.
CASE = 0.1
WAIT, IDLE = "<omp barrier wait>", "<omp idle>"

CASES = ["first_caller", "second_caller", "nested", "loops", "sections", "teams", "region_reduction", "many_shared",
         "deferred", "undeferred", "recursive", "objects", "dependences", "detached", "task_loops", "loose_task_loop",
         "group_reduction"]


def profile(program, folder, environment=None):
    """Returns what the program printed, and its user time by path. System time comes in whole ticks, of which
    one can weigh a tenth of a case."""
    result = measure(program, folder, *RATE, env=TEAM | (environment or {}), limit=60)
    if "kernel's tick" in result.err:
        cannot("perf events are forbidden, so there would be too few samples")
    database = analyze(folder)
    paths = database.paths("CPUTIME")
    for path, seconds in database.paths("System time").items():
        paths[path] -= seconds
    return result.out, paths


@pytest.mark.parametrize("compiler, linking", [
    (["g++"], ["-lgomp"]),
    (["clang++"], ["-l:libomp.so.5"]),
    (["g++", "-DWITHOUT_DETACH"], ["-l:libomp.so.5"]),
], ids=["gcc", "clang", "gcc-with-libomp"])
def test_each_construct_has_its_true_cost_under_its_creator(compiler, linking, tmp_path):
    run([*compiler, *FLAGS, "-c", OPENMP / "costs.cpp"], tmp_path)
    run(["gcc", "-O1", "costs.o", OPENMP / "work.c", "-lstdc++", *linking], tmp_path)
    printed, paths = profile(["./a.out"], tmp_path)

    truth = dict.fromkeys(CASES, 0)
    for name, seconds in map(str.split, printed.splitlines()):
        truth[name] += float(seconds)
    assert min(truth.values()) >= CASE
    # What a case took beyond its plan was a stall of the machine. That runs nothing, and may get no samples.
    planned = dict.fromkeys(CASES, CASE) | {"second_caller": 2 * CASE}
    for name in CASES:
        assert 0.9 * planned[name] <= cost(paths, "main", name, "work") <= 1.1 * truth[name], name
    assert 0.9 * CASE <= cost(paths, "nested", "shared_region", "work") <= 1.1 * truth["nested"]
    # Six of the eight leaves of fibonacci(5) are at least four calls deep.
    assert cost(paths, *["fibonacci"] * 4, "work") >= 0.9 * CASE * 6 / 8
    assert partial_share(paths) < 0.01
    openers = {tuple(frame for frame in path[:path.index("shared_region") + 2] if not frame.startswith("loop@"))
               for path in paths if "first_caller" in path and "work" in path}
    entry = "__kmpc_fork_call" if compiler == ["clang++"] else "GOMP_parallel"
    assert openers == {("main thread", "main", "first_caller", "shared_region", entry)}


def test_a_flood_of_recursive_tasks_leaves_later_tasks_their_paths(tmp_path):
    run(["gcc", *FLAGS, OPENMP / "flood.c", OPENMP / "work.c"], tmp_path)
    printed, paths = profile(["./a.out"], tmp_path)

    assert printed == f"{2 ** 18 - 1 + 5000} tasks\n"
    later, chained = cost(paths, "main", "later", "work"), cost(paths, "main", "chain", "<frames omitted>", "work")
    assert (later, chained) == pytest.approx((CASE, CASE), rel=0.1)
    assert later + chained == pytest.approx(cost(paths, "work"))


def test_fortran_constructs_have_their_true_cost_under_their_creators(tmp_path):
    run(["gfortran", *FLAGS, "-fno-inline", OPENMP / "costs.f90", OPENMP / "work.c"], tmp_path)
    _, paths = profile(["./a.out"], tmp_path)
    for name in ("loops", "deferred", "task_loops"):
        assert cost(paths, "main", name, "work") == pytest.approx(CASE, rel=0.1), name


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.quick
def test_waiting_and_idling_are_told_apart_from_work(compiler, tmp_path):
    run([compiler, *FLAGS, OPENMP / "waiting.c"], tmp_path)
    measure(["./a.out"], tmp_path, "-e", "REALTIME", env=TEAM)
    paths = analyze(tmp_path).paths("REALTIME")

    # A loaded machine can only lengthen a sleep, or start a wait late.
    for name in ("explicit_barrier", "opener_waits", "worker_waits"):
        assert cost(paths, "main", name, WAIT) > 0.15, name
        assert cost(paths, "main", name, "usleep") > 0.27, name
    assert paths[("application thread", IDLE)] > 0.15
    assert cost(paths, "main", IDLE) == cost(paths, "usleep", WAIT) == 0


def build_plugin(compiler, name, folder, runtime):
    for source, needs in (("orphan", []), ("plugin", [folder / f"orphan-{name}.so", "work.o"])):
        run([compiler, *FLAGS, "-fPIC", "-c", OPENMP / f"{source}.c", OPENMP / "work.c"], folder)
        # A runtime cannot be unloaded under its idle workers, so the second library holds on to it.
        keep = [] if needs else ["-Wl,-z,nodelete"]
        run(["gcc", "-shared", f"{source}.o", *needs, runtime, *keep, "-o", f"{source}-{name}.so"], folder)
    return folder / f"plugin-{name}.so"


@pytest.mark.parametrize("compiler, runtime", [("gcc", "-lgomp"), ("clang", "-l:libomp.so.5")])
@pytest.mark.parametrize("is_linked", [False, True], ids=["dlopen", "linked"])
def test_a_library_brings_its_own_runtime_and_uses_it_in_its_constructor(compiler, runtime, is_linked, tmp_path):
    plugin = build_plugin(compiler, "one", tmp_path, runtime)
    run(["gcc", "-g", OPENMP / "host.c", *(["-Wl,--no-as-needed", plugin] if is_linked else [])], tmp_path)
    printed, paths = profile(["./a.out", plugin], tmp_path)

    assert printed == "200\n"
    assert cost(paths, "plugin_constructor", "work") == pytest.approx(CASE, rel=0.1)
    assert cost(paths, "main", "plugin_main", "work") == pytest.approx(CASE, rel=0.1)


@pytest.mark.parametrize("compiler, tool, environment", [
    ("clang", ["tool.o", "-rdynamic"], {}),
    ("clang", [], {"LD_PRELOAD": "./tool.so"}),
    ("clang", [], {"OMP_TOOL_LIBRARIES": "./tool.so"}),
    ("gcc", [], {"OMP_TOOL_LIBRARIES": "./tool.so"}),
], ids=["executable", "preloaded", "listed", "listed-with-gcc"])
def test_the_users_ompt_tool_still_runs(compiler, tool, environment, tmp_path):
    run(["clang", "-fPIC", "-c", OPENMP / "tool.c"], tmp_path)
    run(["gcc", "-shared", "tool.o", "-o", "tool.so"], tmp_path)
    run([compiler, *FLAGS, "-c", OPENMP / "two_regions.c", OPENMP / "work.c"], tmp_path)
    run(["gcc", "two_regions.o", "work.o", *tool, "-l:libomp.so.5"], tmp_path)
    printed, paths = profile(["./a.out"], tmp_path, environment)

    assert printed == "the tool saw 2 regions\n"
    assert cost(paths, "main", "work") == pytest.approx(CASE, rel=0.1)
