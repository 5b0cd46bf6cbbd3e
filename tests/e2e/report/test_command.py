"""The views, on real programs whose costs are known."""

import os
import pty
import subprocess
from pathlib import Path

import pytest
from kit.commands import BIN, report
from kit.planted import build, line_of, profile, text

ODD_NAME = '=SUM(1,"<b>")'


def by_name(rows):
    return {row["name"]: row for row in rows}


def test_loops_functions_and_lines_have_their_costs_and_vector_shares(tmp_path):
    profile([build("kernels", tmp_path, "-O3")], tmp_path)
    packed, scalar = line_of("kernels", "// packed"), line_of("kernels", "// scalar")

    rows = [row for row in report("loops", tmp_path)["rows"] if Path(row["file"]).name == "kernels.c"]
    loops = {row["line"]: row for row in rows}
    assert len(loops) == len(rows)
    assert (loops[packed]["function"], loops[scalar]["function"]) == ("scale", "chain")
    assert loops[packed]["vector_share"] > 0.8 and loops[scalar]["vector_share"] == 0
    assert loops[scalar]["inclusive"] == pytest.approx(0.3, rel=0.15)

    flat = report("flat", tmp_path)["rows"]
    assert flat[0]["name"] == "scale" and flat[0]["exclusive"] == pytest.approx(0.6, rel=0.15)
    assert by_name(flat)["descend"]["inclusive"] == pytest.approx(0.2, rel=0.15)
    assert [row["name"] for row in report("bottom-up", tmp_path)["rows"][:3]] == ["scale", "repeat", "main"]

    hottest = report("source", tmp_path)["rows"][0]
    assert hottest["line"] == packed and hottest["text"].endswith("// packed")
    assert "y[i] = 0.5f * y[i - 1] + 1;" in text(tmp_path, "source", "database")

    summary = report("summary", tmp_path)
    assert [step["name"] for step in summary["hot_path"]][-2:] == ["scale", f"loop at kernels.c:{packed}"]
    verdicts = {finding["line"]: finding["text"] for finding in summary["findings"]}
    assert "is vectorised" in verdicts[packed] and "is not vectorised" in verdicts[scalar]

    assert "\033[" not in text(tmp_path, "database")
    assert b"\033[1m" in on_terminal(tmp_path, NO_COLOR="") and b"\033[" not in on_terminal(tmp_path, NO_COLOR="1")


def on_terminal(folder, **variables):
    ours, theirs = pty.openpty()
    with subprocess.Popen([BIN / "prof-report", "database"], cwd=folder, stdout=theirs,
                          env={**os.environ, **variables}):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as terminal, pytest.raises(OSError):  # how a terminal ends
            while True:
                shown += terminal.read(4096)
    return shown


def test_regions_calls_sizes_and_peers_of_an_mpi_program(tmp_path):
    profile([build("annotated", tmp_path)], tmp_path, "-e", "MPI", ranks=3)
    regions = by_name(report("regions", tmp_path)["rows"])
    assert regions["step"]["inclusive"] == pytest.approx(0.9, rel=0.15)
    assert regions[ODD_NAME]["inclusive"] == pytest.approx(0.6, rel=0.15)
    assert '''\n"'=SUM(1,""<b>"")",''' in text(tmp_path, "regions", "--format", "csv", "database")

    mpi = report("mpi", tmp_path)
    send = by_name(mpi["rows"])["MPI_Send"]
    assert (send["calls"], send["bytes"], send["caller"]) == (21, 21000, "pass_on")
    assert send["line"] == line_of("annotated", "// sends")
    size = by_name(mpi["sizes"])["MPI_Send"]
    assert (size["least_bytes"], size["most_bytes"], size["calls"]) == (512, 1023, 21)
    assert mpi["peers"] == [{"from": rank, "to": (rank + 1) % 3, "messages": 7, "bytes": 7000} for rank in range(3)]


def test_ranks_that_fault_alike_are_one_entry_and_the_summary_leads_with_it(tmp_path):
    profile([build("annotated", tmp_path), "crash"], tmp_path, ranks=3, status=None)
    crashes = report("crash", tmp_path)["crashes"]
    stacks = [(crash["signal"], crash["ranks"], [frame["name"] for frame in crash["frames"][:3]]) for crash in crashes]
    assert stacks == [("SIGSEGV", [1, 2], ["store", "fail_elsewhere", "main"]),
                      ("SIGSEGV", [0], ["store", "fail_on_root", "main"])]
    assert [frame["line"] for frame in crashes[0]["frames"][:2]] == [
        line_of("annotated", "// faults"), line_of("annotated", "store(2)")]
    assert "SIGSEGV on ranks 1-2 in store" in text(tmp_path, "database").splitlines()[1]
