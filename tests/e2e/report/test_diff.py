"""prof-report diff, with and without --scaling."""

import pytest
from kit.commands import BIN, PROGRAMS, measure, report, run
from kit.planted import build, profile, text


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    program = build("slowdown", folder)
    profile([program], folder, output="before")
    profile([program], folder, output="again")
    profile([build("slowdown", folder, "-DSLOW")], folder, output="after")
    return folder


@pytest.mark.quick
def test_a_slowdown_tops_the_diff_after_a_rebuild_and_equal_runs_have_no_significant_row(runs):
    first, *rest = report("diff", runs, "before", "after")["rows"]
    assert "assemble" in first["path"] and first["significant"]
    assert first["after"] - first["before"] == pytest.approx(0.6, rel=0.25)
    assert not any(row["significant"] for row in rest)
    assert "assemble" in report("diff", runs, "after", "before")["rows"][0]["path"]

    rows = report("diff", runs, "before", "again")["rows"]
    assert rows and not any(row["significant"] for row in rows)
    assert not report("diff", runs, "before", "again")["total_significant"]
    assert "No call path changed by more than noise" in text(runs, "diff", "before", "again")


@pytest.mark.parametrize("kind, guilty, excess", [("strong", "replicated", 2 * 0.4), ("weak", "all_pairs", 3 * 0.4)])
def test_lost_scaling_is_charged_to_its_call_path(tmp_path, kind, guilty, excess):
    program = build("scaling", tmp_path)
    profile([program, kind], tmp_path, output="one", ranks=1)
    profile([program, kind], tmp_path, output="three", ranks=3)
    result = report("diff", tmp_path, "--scaling", kind, "one", "three")
    first, *rest = result["rows"]
    assert result["growth"] == 3
    assert guilty in first["path"] and first["excess"] == pytest.approx(excess, rel=0.25)
    assert not any(row["significant"] for row in rest if {"divided", "replicated"} & set(row["path"]))


def count_bytes(folder, name, compiler, source, *flags, arguments=(), analysis=()):
    """Makes a database in which each function's cost is exact."""
    run([compiler, "-O2", "-fopenmp", "-I", PROGRAMS / "diff", *flags, source, "-o", f"{name}.exe"], folder)
    measure([f"./{name}.exe", *arguments], folder, "-e", "IO", "-o", f"{name}.m", env={"OMP_NUM_THREADS": "1"})
    run([BIN / "prof-analyze", *analysis, "-o", name, f"{name}.m"], folder)


def changes(folder):
    rows = report("diff", folder, "--metric", "IO bytes written", "before", "after")["rows"]
    assert rows
    return sorted((row["before"], row["after"]) for row in rows if row["change"] != 0)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("analysis, added_lines, before, after", [
    ([], 0, (10, 90, 50), (90, 10, 50)),
    ([], 2, (10, 90, 50), (90, 10, 50)),  # Each region is now on the line of the next.
    (["--no-source"], 2, (10, 90, 50), (90, 10, 50)),
    (["--no-source"], 0, (10, 90, 50), (10, 0, 60)),
    ([], 0, (0, 90, 0), (90, 0, 0)),
    ([], 2, (0, 90, 50), (70, 90, 0)),
])
def test_a_functions_parallel_regions_stay_apart(tmp_path, compiler, analysis, added_lines, before, after):
    source = (PROGRAMS / "diff/regions.c").read_text()
    for name, costs, edit in (("before", before, ""), ("after", after, "\n" * added_lines)):
        (tmp_path / "regions.c").write_text(source.replace("  // An edit", edit + "  // An edit"))
        count_bytes(tmp_path, name, compiler, "regions.c", "-g", arguments=costs, analysis=analysis)
    assert changes(tmp_path) == sorted((old, new) for old, new in zip(before, after) if old != new)


@pytest.mark.parametrize("compiler, debug", [("g++", "-g"), ("clang++", "-g"), ("g++", "-g0")])
def test_a_function_that_became_inlined_is_no_change(tmp_path, compiler, debug):
    source = PROGRAMS / "diff/inlined.cpp"
    count_bytes(tmp_path, "before", compiler, source, debug, "-DHOW=noinline")
    count_bytes(tmp_path, "after", compiler, source, debug, "-DHOW=always_inline", "-DANOTHER_LAMBDA")
    assert changes(tmp_path) == []
    (tmp_path / "before").rename(tmp_path / "earlier")
    (tmp_path / "after").rename(tmp_path / "before")
    (tmp_path / "earlier").rename(tmp_path / "after")
    assert changes(tmp_path) == []


def test_a_slowdown_that_is_spread_over_callees_is_their_callers(tmp_path):
    run(["gcc", "-O2", "-g", "-fno-optimize-sibling-calls", PROGRAMS / "diff/spread.c", "-o", "spread"], tmp_path)
    profile(["./spread", 1000], tmp_path, output="before")
    profile(["./spread", 1320], tmp_path, output="after")
    result = report("diff", tmp_path, "before", "after")
    [row] = result["inclusive"]
    assert result["total_significant"] and row["path"][-1] == "solve"
    assert row["change"] == pytest.approx(0.32, rel=0.25)
    assert sum(row["after"] for row in result["rows"]) == pytest.approx(result["total_after"])
    said = text(tmp_path, "diff", "before", "after")
    assert "main > solve  " in said and "No call path changed" not in said


def test_diff_needs_two_databases(tmp_path):
    assert "two databases" in run([BIN / "prof-report", "diff", "one"], tmp_path, status=2).err
