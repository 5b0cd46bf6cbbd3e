"""The views `processes`, `memory`, `files` and `assembly`."""

import re
import shutil

import pytest
from kit.commands import BIN, report, run
from kit.forge import SECOND, Forge, code
from kit.planted import PLANTED, build, line_of, profile, text

MIB = 1 << 20


@pytest.mark.parametrize("how", ["fork", "exec"])
def test_a_pools_workers_are_processes_and_their_imbalance_is_found(tmp_path, how):
    profile([build("pool", tmp_path), how, 300, 900, 300], tmp_path)
    slow, *others, parent = rows = report("processes", tmp_path)["rows"]
    assert [row["seconds"] for row in rows] == pytest.approx([0.9, 0.3, 0.3, 0], abs=0.03)
    assert slow["command"].endswith("worker 900" if how == "exec" else "fork 300 900 300")
    assert len({row["pid"] for row in rows}) == 4 and parent["rank"] is None and parent["host"]
    finding = report("summary", tmp_path)["findings"][0]
    assert (finding["kind"], finding["seconds"]) == ("imbalance", pytest.approx(0.9 - 0.5, rel=0.2))
    assert "work" in finding["path"] and finding["text"].startswith(f"Process {slow['pid']} ")


@pytest.mark.parametrize("arguments", [["fork", 400, 400, 400], ["turns", 300, 900]], ids=["even", "in-turns"])
def test_even_workers_and_processes_that_take_turns_have_no_imbalance(tmp_path, arguments):
    profile([build("pool", tmp_path), *arguments], tmp_path)
    assert "imbalance" not in [finding["kind"] for finding in report("summary", tmp_path)["findings"]]


@pytest.mark.parametrize("ending, status", [([], 0), (["killed"], 137)])
def test_the_heap_has_its_holders_at_the_peak_its_allocations_and_its_history(tmp_path, ending, status):
    profile([build("heap", tmp_path), *ending], tmp_path, "-e", "MEMORY", status=status)
    rows = report("flat", tmp_path, "--metric", "Allocations", "database")["rows"]
    counts = {row["name"]: row["inclusive"] for row in rows}
    assert (counts["cycle"], counts["table"], counts["small"]) == (500, 1, pytest.approx(1e6, rel=0.01))

    result = report("memory", tmp_path)
    assert [(row["function"], row["bytes"]) for row in result["rows"]] == [("table", 64 * MIB), ("keep", 8 * MIB)]
    assert [row["mean"] for row in report("summary", tmp_path)["job"] if row["name"] == "peak_heap"] == [72 * MIB]
    for mebibytes in (8, 72):
        seconds = sum(step["until"] - step["from"] for step in result["steps"] if step["bytes"] == mebibytes * MIB)
        assert seconds > 0.25
    assert status or result["steps"][-1]["bytes"] == 0


def files(folder, *flags):
    return {row["path"].removeprefix(f"{folder}/"): (row["calls"], row["bytes_read"], row["bytes_written"])
            for row in report("files", folder, *flags, "database")["rows"]}


def test_each_file_has_its_calls_and_bytes_though_they_share_a_descriptor(tmp_path):
    profile([build("files", tmp_path)], tmp_path, "-e", "IO")
    assert files(tmp_path) == {"résultat 1.dat": (13, 4000, 10_000), "<pipes>": (4, 7, 7), "copy": (5, 0, 4005),
                               "log": (3, 0, 12), "<no file>": (1, 0, 0)}
    assert files(tmp_path, "--focus", "save") == {"résultat 1.dat": (12, 0, 10_000)}
    seconds = sum(row["seconds"] for row in report("files", tmp_path)["rows"])
    assert seconds == pytest.approx(report("flat", tmp_path, "--metric", "IO time", "database")["total"])


def test_files_past_the_limit_are_counted_together(tmp_path):
    profile([build("files", tmp_path), 9000], tmp_path, "-e", "IO")
    found = files(tmp_path)
    assert found["part8191"] == (3, 0, 1) and found["<other files>"][2] == 9000 - 8192 + 10_000 + 4005 + 12


def objdump(program, function, tool="objdump"):
    listing = run([tool, "-d", "--no-show-raw-insn", f"--disassemble={function}", program], program.parent).out
    return {int(address, 16): name for address, name in re.findall(r"(?m)^ +(\w+):\t(\S+)", listing)}


def test_assembly_has_the_hot_loops_instructions_and_lines_without_the_binary(tmp_path):
    program = build("divides", tmp_path, "-fno-ipa-cp")
    profile([program], tmp_path)
    run([BIN / "prof-analyze", "--no-source", "-o", "bare", "database.measurements"], tmp_path)
    known = {name: objdump(program, name) for name in ("divide", "multiply")}
    program.unlink()

    loop = [row for row in report("assembly", tmp_path)["rows"] if row["listing"] == 0]
    assert {row["function"] for row in loop} == {"divide"} and len(loop) < len(known["divide"])
    [division] = [row for row in loop if "div" in row["text"]]
    assert "div" in known["divide"][division["address"]] and division["line"] == line_of("divides", "// divides")
    assert sum(row["exclusive"] for row in loop) == pytest.approx(report("loops", tmp_path)["rows"][0]["exclusive"])
    assert "value = 1 + 1 / value;" in text(tmp_path, "assembly", "database")

    focused = report("assembly", tmp_path, "--focus", "multiply", "database")
    assert [row["address"] for row in focused["rows"]] == list(known["multiply"])
    assert sum(row["exclusive"] for row in focused["rows"]) == pytest.approx(focused["total"])
    assert "no machine code" in text(tmp_path, "assembly", "bare")


@pytest.mark.skipif(not shutil.which("aarch64-linux-gnu-gcc"), reason="needs g++-aarch64-linux-gnu")
def test_assembly_reads_aarch64_and_follows_the_selected_ranks(tmp_path):
    library, build_id = tmp_path / "arm.so", "ab" * 20
    run(["aarch64-linux-gnu-gcc", "-O2", "-g", "-DSHARED", "-shared", "-nostdlib", f"-Wl,--build-id=0x{build_id}",
         PLANTED / "divides.c", "-o", library], tmp_path)
    known = objdump(library, "divide", "aarch64-linux-gnu-objdump")
    [address] = [address for address, name in known.items() if name == "fdiv"]
    forge = Forge(tmp_path / "measurements")
    for rank in range(2):
        forge.process(rank, 2, job=1).path(code(library, build_id, address)).charge((rank + 1) * SECOND)
    forge.write()
    run([BIN / "prof-analyze", "measurements"], tmp_path)
    rows = report("assembly", tmp_path, "--rank", 1, "database")["rows"]
    assert [(row["address"], row["exclusive"]) for row in rows if row["exclusive"]] == [(address, 2)]
    assert all(row["text"].split()[0] == known[row["address"]] for row in rows)
