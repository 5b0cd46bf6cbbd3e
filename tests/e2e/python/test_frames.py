"""Python's frames among the native ones, under each interpreter."""

import json
import shutil
from collections import Counter

import pytest
from kit import pythons
from kit.commands import BIN, PROGRAMS, ROOT, analyze, cost, measure, partial_share, report, run
from kit.planted import profile, text

SOURCES = PROGRAMS / "python"
FAST = ["-e", "CPUTIME@f1000"]


@pytest.fixture(params=pythons.VERSIONS)
def python(request):
    return pythons.find(request.param)


@pytest.fixture
def work(tmp_path):
    run(["gcc", "-O2", "-g", "-fopenmp", "-shared", "-fPIC", SOURCES / "extension.c", "-o", "extension.so"], tmp_path)
    shutil.copy2(SOURCES / "mixed.py", tmp_path / "mixéd.py")
    return tmp_path


def line_of(script, mark):
    [number] = [i for i, line in enumerate((SOURCES / script).read_text().splitlines(), 1) if mark in line]
    return number


def lines(folder, *flags, kind="inclusive"):
    return Counter({row["line"]: row[kind] for row in report("source", folder, *flags, "database")["rows"]
                    if row["file"].endswith(("mixéd.py", "ranks.py"))})


def test_planted_times_lie_on_their_mixed_paths_and_lines(python, work):
    measure([python, "mixéd.py", "paths"], work, *FAST, env={"OMP_WAIT_POLICY": "passive"})
    paths = analyze(work).paths("CPUTIME")
    planted = {("<module>", "paths", "through_c", "call_back", "called_back", "compute"): 0.3,
               ("<module>", "paths", "through_c", "call_back", "called_back", "spin"): 0.2,
               ("paths", "generator", "spin"): 0.2, ("paths", "run", "coroutine", "spin"): 0.2,
               ("<module>", "paths", "team", "in_team", "compute"): 0.4}
    assert {path: cost(paths, *path) for path in planted} == pytest.approx(planted, abs=0.04)
    in_thread = {path: value for path, value in paths.items() if path[0] == "application thread"}
    assert cost(in_thread, "spin") == pytest.approx(0.2, abs=0.03)
    assert partial_share(paths) < 0.005
    assert not [path for path in paths if "spin" in path and any("PyEval" in name for name in path)]
    found = lines(work)
    assert found[line_of("mixed.py", "opens a team")] == pytest.approx(0.4, abs=0.04)
    assert found[line_of("mixed.py", "# spins")] > 0.9 * 0.8
    assert "for i in range(20000)" in text(work, "source", "database")


def bytes_by_place(folder):
    """As lines.py has them: the Python functions above `write`, and the line of the last."""
    rows = report("top-down", folder, "--metric", "IO bytes written", "database")["rows"]
    by_path, above = Counter(), []
    for row in rows:
        above[row["depth"]:] = [row]
        if (row["name"], row["module"]) == ("write", "<Python>"):
            by_path[tuple(each["name"] for each in above[:-1] if each["module"] == "<Python>")] += row["inclusive"]
    source = report("source", folder, "--metric", "IO bytes written", "--focus", "^write$", "--hide", "^write$",
                    "database")["rows"]
    expected = [(*json.loads(key), count) for key, count in json.loads((folder / "written.json").read_text()).items()]
    return by_path, sum((Counter({row["line"]: row["exclusive"]}) for row in source), Counter()), expected


def test_each_counted_call_has_the_functions_and_line_that_python_itself_gives(python, tmp_path):
    profile([python, SOURCES / "lines.py"], tmp_path, "-e", "IO")
    by_path, by_line, expected = bytes_by_place(tmp_path)
    paths, numbers = Counter(), Counter()
    for path, line, count in expected:
        paths[tuple(path)] += count
        numbers[line] += count
    assert by_path == paths
    assert {line: by_line[line] for line in numbers} == numbers


def test_a_storm_of_exec_misnames_nothing(python, tmp_path):
    profile([python, SOURCES / "lines.py", 3000], tmp_path, "-e", "IO", "-e", "CPUTIME@f5000")
    by_path, _, expected = bytes_by_place(tmp_path)
    assert by_path == {tuple(path): 1 for path, _, _ in expected}


def test_a_table_of_functions_that_fills_up_says_so(tmp_path):
    profile([pythons.DEBIANS, SOURCES / "lines.py", 41_000], tmp_path, "-e", "IO")
    assert any("40,000" in note for note in report("summary", tmp_path)["notes"])
    rows = report("flat", tmp_path, "--metric", "IO bytes written", "database")["rows"]
    named = [row["inclusive"] for row in rows if row["file"] == "<storm>" and row["name"].startswith("f")]
    unnamed = next(row["inclusive"] for row in rows if row["name"] == "<Python function>")
    assert set(named) == {1} and len(named) > 39_000 and unnamed >= 41_000 - len(named)


def test_a_stack_of_any_depth_keeps_its_inner_end(python, tmp_path):
    script = ("import sys, threading, time\nsys.setrecursionlimit(99999); threading.stack_size(1 << 28)\n"
              "def leaf():\n end = time.thread_time() + 0.3\n while time.thread_time() < end: sum(range(9999))\n"
              "def down(n): return down(n - 1) if n else leaf()\n"
              "threading.Thread(target=down, args=[20000]).start()")
    measure([python, "-c", script], tmp_path)
    assert cost(analyze(tmp_path).paths("CPUTIME"), "down", "leaf") == pytest.approx(0.3, abs=0.05)


@pytest.mark.alone
def test_the_gil_is_charged_to_its_holder_and_threads_that_need_none_are_left_alone(python, work):
    profile([python, "mixéd.py", "gil"], work)
    findings = report("summary", work)["findings"]
    if "t" in python.parents[1].name:
        assert "gil" not in [finding["kind"] for finding in findings]
        return
    first = findings[0]
    # The victim sleeps for 1 ms, and then waits for the 5 ms after which the holder must give way.
    assert (first["kind"], first["line"], first["seconds"]) == (
        "gil", line_of("mixed.py", "# spins"), pytest.approx(0.5, rel=0.2))
    assert "hog" in first["path"] and "victim" in report("waits", work)["rows"][0]["path"]
    profile([python, "mixéd.py", "without_gil"], work, output="healthy")
    assert "gil" not in [finding["kind"] for finding in report("summary", work, "healthy")["findings"]]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_pools_workers_have_their_frames_and_its_shutdown_is_no_kill(python, work, method):
    profile([python, "mixéd.py", "pool", method], work)
    summary = report("summary", work)
    assert not [note for note in summary["notes"] if "killed" in note]
    assert lines(work)[line_of("mixed.py", "# spins")] == pytest.approx(1.2, rel=0.1)
    first = summary["findings"][0]
    assert (first["kind"], first["path"][-1], first["seconds"]) == ("imbalance", "spin", pytest.approx(0.3, rel=0.25))


def test_findings_tell_the_interpreter_from_extensions_and_imports(work):
    (work / "slow_module.py").write_text("import ctypes\nctypes.CDLL('./extension.so').compute(ctypes.c_double(0.3))")
    library = work / "site-packages"
    library.mkdir()
    (work / "slow_module.py").rename(library / "slow_module.py")
    run(["strip", "-g", "extension.so"], work)
    profile([pythons.DEBIANS, "mixéd.py", "advice"], work, env={"PYTHONPATH": str(library)})
    summary = report("summary", work)
    found = [(finding["kind"], finding["line"], finding["seconds"]) for finding in summary["findings"]]
    costs = {row["name"]: row["cost"] for row in summary["python"]}
    assert costs["imports"] >= 0.29
    assert (costs["interpreter"], costs["extensions"]) == pytest.approx((0.6, 0.4), abs=0.05)
    assert sorted(found) == [("import", line_of("mixed.py", "import slow_module"), pytest.approx(costs["imports"])),
                             ("python", line_of("mixed.py", "# spins"), pytest.approx(0.6, abs=0.05)),
                             ("python", line_of("mixed.py", "calls the extension"), pytest.approx(0.4, abs=0.05))]
    assert summary["hot_path"][-1]["name"] == "spin"


def test_the_hot_path_passes_over_imports_that_are_a_small_part(tmp_path):
    spin = "import time\nend = time.thread_time() + {}\nwhile time.thread_time() < end: sum(range(9999))\n"
    (tmp_path / "module.py").write_text(spin.format(0.3))
    (tmp_path / "script.py").write_text("import module\n" + spin.format(0.6))
    profile([pythons.DEBIANS, "script.py"], tmp_path)
    assert report("summary", tmp_path)["hot_path"][-1]["file"] == str(tmp_path / "script.py")


def test_a_script_that_was_edited_after_its_run_is_not_shown(work):
    measure([pythons.DEBIANS, "mixéd.py", "hog"], work)
    (work / "mixéd.py").write_text("\n" + (work / "mixéd.py").read_text())
    analyze(work)
    assert "range(20000)" not in text(work, "source", "database")
    assert any("mixéd.py" in note for note in report("summary", work)["notes"])


def test_numpy_and_mpi4py_are_on_the_scripts_own_lines(tmp_path):
    profile([pythons.DEBIANS, SOURCES / "ranks.py"], tmp_path, "-e", "MPI", ranks=2)
    sent = lines(tmp_path, "--metric", "MPI bytes")
    assert [sent[line_of("ranks.py", mark)] for mark in ("# small", "# large")] == [2 * 100 * 8, 2 * 100 * 72]
    findings = report("summary", tmp_path)["findings"]
    imbalance = next(finding for finding in findings if finding["kind"] == "imbalance")
    assert "parse" in imbalance["path"] and imbalance["seconds"] == pytest.approx(0.3, rel=0.2)
    assert any(finding["line"] == line_of("ranks.py", "# smooths") and "_multiarray_umath" in finding["text"]
               for finding in findings)


@pytest.mark.parametrize("how", ["linked", "static", "opened"])
def test_an_embedded_python_has_its_frames_under_those_of_its_host(tmp_path, how):
    flags = {"linked": ["-Wl,--no-as-needed", "-lpython3.11"], "opened": [],
             "static": ["-no-pie", "-rdynamic", "-Wl,-u,Py_BytesMain,-Bstatic", "-lpython3.11", "-Wl,-Bdynamic", "-lm",
                        "-lz", "-lexpat"]}[how]
    run(["gcc", "-O2", "-g", SOURCES / "embedder.c", *flags], tmp_path)
    measure(["./a.out", *(["libpython3.11.so.1.0"] if how == "opened" else [])], tmp_path)
    paths = analyze(tmp_path).paths("CPUTIME")
    assert (cost(paths, "host", "<module>", "embedded"), cost(paths, "main", "own_work")) == pytest.approx(
        (0.3, 0.6), abs=0.04)


def test_an_unknown_version_has_native_frames_and_a_note(tmp_path):
    run(["gcc", "-O2", "-rdynamic", SOURCES / "unknown.c"], tmp_path)
    measure(["./a.out"], tmp_path)
    assert cost(analyze(tmp_path).paths("CPUTIME"), "_PyEval_EvalFrameDefault") == pytest.approx(0.2, abs=0.03)
    assert any("Python is not known" in note for note in report("summary", tmp_path)["notes"])


def test_the_module_names_regions_and_pauses_and_does_nothing_without_prof_run(python, tmp_path):
    command = [python, "-B", SOURCES / "annotated.py"]
    env = {"PYTHONPATH": str(ROOT / "hpcrun/include/python")}
    assert run(command, tmp_path, env).out == profile(command, tmp_path, *FAST, env=env) == "done\n"
    assert {row["name"]: (row["visits"], row["inclusive"]) for row in report("regions", tmp_path)["rows"]} == {
        "block": (1, pytest.approx(0.2, abs=0.03)), "décoré": (2, pytest.approx(0.2, abs=0.03))}
    assert "unseen" not in run([BIN / "prof-report", "flat", "--top", 0, "database"], tmp_path).out
