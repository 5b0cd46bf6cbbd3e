"""Several metrics side by side, --define, flat --by, and the view `table`."""

import csv
import io

import pytest
from kit.commands import BIN, report, run
from kit.forge import COUNT, CPUTIME, SECOND, Forge, code
from kit.planted import build, profile, text

RATIO = ["--define", "cpi={cycles}/{instructions}"]
# Seconds, cycles and instructions.
COSTS = {("main", "fast"): (3, 300, 600), ("main", "slow"): (1, 200, 50), ("main", "slow", "fast"): (2, 100, 100),
         ("main", '=a,"b"'): (0.5, 10, 0)}


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("metrics")
    forge = Forge(folder / "measurements")
    for rank in range(2):
        forge.process(rank, 2, job=1, metrics=[CPUTIME, ("cycles", COUNT, True), ("instructions", COUNT, True)])
        for path, (seconds, cycles, instructions) in COSTS.items():
            forge.path(*path).charge(int(seconds * SECOND / 2)).charge(cycles // 2, 2).charge(instructions // 2, 3)
    forge.write()
    run([BIN / "prof-analyze", "measurements"], folder)
    return folder


def columns(folder, view, flags, *keys):
    return [tuple(row[key] for key in keys) for row in report(view, folder, *flags, "database")["rows"]]


def test_each_metric_has_a_column_and_the_first_orders_the_rows(counted):
    flags = ["--metric", "instr", "--metric", "cputime"]
    assert columns(counted, "flat", flags, "name", "exclusive", "CPUTIME (sec)")[:2] == [
        ("fast", 700, 5), ("slow", 50, 1)]
    assert columns(counted, "top-down", flags, "name", "inclusive", "CPUTIME (sec)")[1:4] == [
        ("main", 750, 6.5), ("fast", 600, 3), ("slow", 150, 3)]
    assert ("slow", 1, 100, 2) in columns(counted, "bottom-up", flags, "name", "depth", "exclusive", "CPUTIME (sec)")
    assert "shows one metric" in run([BIN / "prof-report", "ranks", *flags, "database"], counted, status=2).err


def test_a_ratio_is_worked_out_for_each_row_and_a_division_by_zero_is_unknown(counted):
    assert columns(counted, "flat", RATIO, "name", "cpi") == [
        ("fast", pytest.approx(4 / 7)), ("slow", 4), ('=a,"b"', None), ("main", None)]
    first = [*RATIO, "--metric", "cpi"]
    assert columns(counted, "flat", first, "name", "exclusive", "inclusive")[0] == ("slow", 4, 2)
    assert report("flat", counted, *first, "database")["total"] == pytest.approx(610 / 750)
    assert columns(counted, "top-down", first, "name", "depth")[2:5] == [("slow", 2), ("fast", 3), ("fast", 2)]
    assert columns(counted, "flat", [*RATIO, "--define", "x=0*(1/{cpi})+1", "--define", "y=1/(1/{instr})"],
                   "x", "y")[2] == (None, None)
    assert "cannot be added up" in run([BIN / "prof-report", "ranks", *first, "database"], counted, status=2).err


def test_a_sum_of_metrics_is_a_metric_in_every_view_and_export(counted):
    flags = ["--define", "twice = -(1 - 3) * {CPUTIME}", "--metric", "twice"]
    assert columns(counted, "flat", [*flags, "--rank", 1], "name", "exclusive")[0] == ("fast", 5)
    assert columns(counted, "ranks", flags, "sum", "max")[0] == (13, 6.5)
    assert "main;fast 6000000\n" in text(counted, "export", "--to", "folded", "-o", "-", *flags, "database")
    assert report("diff", counted, *flags, "database", "database")["total_after"] == 13
    negative = ["--define", "gap={cycles}-{instructions}", "--metric", "gap"]
    assert columns(counted, "flat", negative, "name", "exclusive")[::3] == [("slow", 150), ("fast", -300)]


@pytest.mark.parametrize("definition, status, words", [
    ("2*{cycles}", 2, "a name and ="), ("x=2*", 2, "should come at its end"), ("x=({cycles}", 2, "closing bracket"),
    ("x=2*cycles", 2, "before `cycles`"), ("x={cycles", 2, "not closed"), ("x={cycles} 2", 2, "one of + - * /"),
    ("x=1", 2, "no metric"), ("x=" + "(" * 5000, 2, "100 deep"), ("cycles={cycles}", 2, "already"),
    ("line={cycles}", 2, "column `line`"), ("x={cycels}", 1, "CPUTIME (sec), cycles, instructions"),
], ids=lambda value: str(value)[:20])
def test_a_bad_formula_gets_its_cause(counted, definition, status, words):
    assert words in run([BIN / "prof-report", "flat", "--define", definition, "database"], counted, status=status).err


def test_table_has_each_context_of_each_thread_in_each_metric_alike_in_csv_and_json(counted):
    rows = report("table", counted)["rows"]
    by_context = {row["context"]: row for row in rows}

    def path(row):
        return () if row["parent"] is None else (*path(by_context[row["parent"]]), row["name"])

    for metric, name in enumerate(["CPUTIME (sec)", "cycles", "instructions"]):
        own = {path(row): 2 * row["exclusive"] for row in rows if (row["rank"], row["metric"]) == (1, name)}
        assert own == {(): 0, ("main",): 0, **{key: costs[metric] for key, costs in COSTS.items() if costs[metric]}}
    as_csv = list(csv.DictReader(io.StringIO(text(counted, "table", "--format", "csv", "database"))))
    assert [(row["name"].lstrip("'"), float(row["inclusive"])) for row in as_csv] == [
        (row["name"], row["inclusive"]) for row in rows]
    assert {row["metric"] for row in report("table", counted, *RATIO, "--metric", "cpi", "database")["rows"]} == {"cpi"}
    assert len(report("table", counted, "--top", 3, "database")["rows"]) == 3


def test_flat_by_module_counts_a_module_that_calls_back_into_itself_once(tmp_path):
    ours, theirs = (lambda at, name=name: code(f"/gone/{name}", name.encode().hex(), at) for name in ("app", "lib.so"))
    forge = Forge(tmp_path / "measurements").process()
    forge.path(ours(1), theirs(2)).charge(2 * SECOND).path(ours(1), theirs(3), ours(4)).charge(SECOND).write()
    run([BIN / "prof-analyze", "measurements"], tmp_path)
    assert columns(tmp_path, "flat", ["--by", "module"], "name", "exclusive", "inclusive") == [
        ("/gone/lib.so", 2, 3), ("/gone/app", 1, 3)]


def test_flat_by_file_has_inlined_code_in_its_own_file(tmp_path):
    profile([build("slowdown", tmp_path)], tmp_path)
    result = report("flat", tmp_path, "--by", "FILE", "database")
    rows = {row["name"].rpartition("/")[2]: row for row in result["rows"]}
    assert rows["burn.h"]["exclusive"] > 0.8 * result["total"] < rows["slowdown.c"]["inclusive"]
    assert sum(row["exclusive"] for row in result["rows"]) == pytest.approx(result["total"])
