"""Each export, read by a reader that is not ours wherever there is one. kit/duet.py has the run."""

import json
import re
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from kit.commands import BIN, ROOT, run
from kit.duet import MARKUP, MESSAGE_BYTES, REGION, TAG, export, make_duet
from kit.forge import MS
from kit.planted import build, line_of, profile

SPEEDSCOPE = ROOT / "tests/node_modules/speedscope/dist/release"
# Seconds in each leaf, by rank, where MPI calls have their exact time.
TRACED_SECONDS = {(0, "solve"): 1.5, (0, MARKUP): 0.5, (0, "MPI_Send"): 0.001,
                  (1, "solve"): 0.5, (1, MARKUP): 0.5, (1, "MPI_Recv"): 1.001}


@pytest.fixture(scope="module")
def duet(tmp_path_factory):
    return make_duet(tmp_path_factory.mktemp("duet"))


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    """A real MPI program, in which each of three ranks sends seven messages of 1000 bytes to the next."""
    folder = tmp_path_factory.mktemp("ring")
    profile([build("annotated", folder)], folder, "-t", "-e", "MPI", ranks=3)
    return folder / "database"


def pprof(path, *flags):
    go = shutil.which("go") or next(Path("/usr/lib").glob("go-*/bin/go"), None) or pytest.skip("Go is not installed")
    result = run([go, "tool", "pprof", *flags, path], path.parent, env={"HOME": str(path.parent)})
    assert result.err == ""
    return result.out


def otf2_print(database, folder, *flags):
    if not shutil.which("otf2-print"):
        pytest.skip("otf2-print is not installed")
    written = run([BIN / "prof-report", "export", "--to", "otf2", "-o", folder, database], folder.parent, status=None)
    if "built without OTF2" in written.err:
        pytest.skip("this build has no OTF2")
    result = run(["otf2-print", "-Werror", *flags, folder / "traces.otf2"], folder)
    assert (written.status, result.err) == (0, "")
    return result.out


def leaf_seconds(events):
    """Of (thread, seconds, name, whether it is entered). Checks the order and the nesting."""
    stacks, now, seconds = defaultdict(list), Counter(), Counter()
    for thread, time, name, is_entered in events:
        assert time >= now[thread]
        if stacks[thread]:
            seconds[thread, stacks[thread][-1]] += time - now[thread]
        now[thread] = time
        if is_entered:
            stacks[thread].append(name)
        else:
            assert stacks[thread].pop() == name
    assert not any(stacks.values())
    return +seconds


@pytest.mark.quick
def test_folded_has_a_line_of_bare_names_for_each_stack(duet, tmp_path):
    assert sorted(export(duet, "folded", tmp_path / "out").read_text().splitlines()) == [
        f"{REGION};main;{MARKUP.replace(';', ':')} 1000000", "main;MPI_Recv 1000000", "main;solve 2000000"]


def test_an_export_takes_a_metric_and_ranks(duet, tmp_path):
    assert export(duet, "folded", tmp_path / "out", "--metric", "mpi bytes").read_text() == "main;MPI_Send 4096\n"
    assert "main;solve 500000\n" in export(duet, "folded", tmp_path / "out", "--rank", "1").read_text()
    events = json.loads(export(duet, "perfetto", tmp_path / "out", "--rank", "1").read_text())["traceEvents"]
    assert {event["ph"] for event in events} == {"M", "B", "E"} and len({event["pid"] for event in events}) == 1


def test_pprof_reads_every_metric(duet, tmp_path):
    path = export(duet, "pprof", tmp_path / "out.pb.gz")
    rows = [line.split(None, 5) for line in pprof(path, "-top", "-unit=ms").split("cum%\n")[1].splitlines()]
    assert {row[5]: (row[0], row[3]) for row in rows} == {
        "solve": ("2000ms", "2000ms"), MARKUP: ("1000ms", "1000ms"), "MPI_Recv": ("1000ms", "1000ms"),
        "main": ("0", "4000ms"), REGION: ("0", "1000ms")}
    assert re.search(r"4kB .* MPI_Send", pprof(path, "-top", "-sample_index=MPI bytes sent"))


def test_pprof_has_the_line_of_each_call(ring, tmp_path):
    listing = pprof(export(ring, "pprof", tmp_path / "out", "--metric", "MPI bytes"), "-top", "-lines", "-unit=B")
    assert re.search(rf"21000B +100%  pass_on \S+annotated.c:{line_of('annotated', '// sends')}\n", listing)


@pytest.mark.skipif(not SPEEDSCOPE.exists(), reason="run `npm ci` in tests/")
def test_the_speedscope_file_fits_its_schema(duet, tmp_path):
    document = json.loads(export(duet, "speedscope", tmp_path / "out.json").read_text())
    schema = json.loads((SPEEDSCOPE / "file-format-schema.json").read_text())
    pytest.importorskip("jsonschema").validate(document, schema)


@pytest.mark.skipif(not SPEEDSCOPE.exists(), reason="run `npm ci` in tests/")
def test_speedscope_shows_the_costs_of_four_formats(duet, tmp_path):
    from browser import start_chromium
    wanted = {"speedscope": r"2\.00s \(50%\) 2\.00s \(50%\) solve", "folded": r"2,000,000 \(50%\) solve",
              "pprof": r"2\.00s \(50%\) solve", "perfetto": r"1\.50s \(75%\) solve"}
    with start_chromium() as browser:
        selenium = browser.driver.selenium
        selenium.implicitly_wait(60)
        for to, row in wanted.items():
            path = export(duet, to, tmp_path / f"{to}.out")
            selenium.get((SPEEDSCOPE / "index.html").as_uri())
            selenium.find_element("id", "file").send_keys(str(path))
            selenium.find_element("xpath", "//*[text()='Sandwich']")
            browser.press("3")
            selenium.find_element("xpath", "//td[contains(., 'solve')]")
            assert re.search(row, " ".join(selenium.find_element("tag name", "body").text.split())), to


def test_perfetto_has_nested_slices_and_a_flow_within_the_calls(duet, tmp_path):
    events = json.loads(export(duet, "perfetto", tmp_path / "out.json").read_text())["traceEvents"]
    ranks = {event["pid"]: int(event["args"]["name"].split()[1]) for event in events if event["name"] == "process_name"}
    slices = [(ranks[e["pid"]], e["ts"] / 1e6, e["name"], e["ph"] == "B") for e in events if e["ph"] in "BE"]
    assert leaf_seconds(slices) == pytest.approx(TRACED_SECONDS)
    sent, received = (next(i for i, event in enumerate(events) if event["ph"] == phase) for phase in "sf")
    assert events[sent]["id"] == events[received]["id"] and events[sent]["args"] == {"bytes": MESSAGE_BYTES, "tag": TAG}
    assert [events[i]["name"] for i in (sent - 1, sent + 1, received - 1, received + 1)] == [
        "MPI_Send", "MPI_Send", "MPI_Recv", "MPI_Recv"]


def test_otf2_print_reads_the_calls_and_the_message(duet, tmp_path):
    listing = otf2_print(duet, tmp_path / "out")
    events = re.findall(r'(?m)^(ENTER|LEAVE) +(\d+) +(\d+) +Region: "(.*)" <\d+>$', listing)
    slices = [(int(thread), int(time) / 1e9, name, kind == "ENTER") for kind, thread, time, name in events]
    assert leaf_seconds(slices) == pytest.approx(TRACED_SECONDS)
    assert re.search(rf'MPI_SEND +0 +{2000 * MS} +Receiver: 1 \("rank 1 thread 0".*Tag: {TAG}, Length: 4096', listing)
    assert re.search(rf'MPI_RECV +1 +{2001 * MS} +Sender: 0 \("rank 0 thread 0"', listing)


@pytest.mark.quick
def test_otf2_of_a_real_run_has_each_message_within_its_call(ring, tmp_path):
    inside, ends = defaultdict(list), Counter()
    for kind, thread, rest in re.findall(r"(?m)^([A-Z_]+) +(\d+) +\d+ +(.*)", otf2_print(ring, tmp_path / "out")):
        if kind == "ENTER":
            inside[thread].append(rest.split('"')[1])
        elif kind == "LEAVE":
            inside[thread].pop()
        else:
            ends[kind, *inside[thread][-2:], rest.split()[-1]] += 1
    assert ends == {("MPI_SEND", "pass_on", "MPI_Send", "1000"): 21, ("MPI_RECV", "pass_on", "MPI_Wait", "1000"): 21}


def test_paraver_has_states_events_and_the_message_in_order_of_time(duet, tmp_path):
    folder = export(duet, "paraver", tmp_path / "out")
    header, *lines = (folder / "trace.prv").read_text().splitlines()
    assert header == f"#Paraver (14/11/2023 at 22:13):{2001 * MS}_ns:1(2):1:2(1:1,1:1),0"
    records = [[int(field) for field in line.split(":")] for line in lines]
    assert [record[5] for record in records] == sorted(record[5] for record in records)

    states, functions, _ = (dict(re.findall(r"(?m)^(\d+) (.*)", part))
                            for part in re.split("STATES|VALUES", (folder / "trace.pcf").read_text())[1:])
    assert [(r[3], r[5] // MS, r[6] // MS, states[str(r[7])]) for r in records if r[0] == 1] == [
        (1, 0, 2000, "Running"), (2, 0, 1000, "Running"), (2, 1000, 2001, "Waiting a message"),
        (1, 2000, 2001, "Blocking Send")]
    events = [(r[5] // MS, dict(zip(r[6::2], r[7::2]))[30000000]) for r in records if r[0] == 2 and r[3] == 2]
    assert [(time, functions[str(value)]) for time, value in events if value] == [
        (0, "solve"), (500, MARKUP), (1000, "MPI_Recv")] and events[-1] == (2001, 0)
    assert [3, 0, 1, 1, 1, 2000 * MS, 2000 * MS, 0, 1, 2, 1, 2001 * MS, 2001 * MS, MESSAGE_BYTES, TAG] in records
    assert "LEVEL THREAD SIZE 2\nrank 0 thread 0\nrank 1 thread 0\n" in (folder / "trace.row").read_text()
