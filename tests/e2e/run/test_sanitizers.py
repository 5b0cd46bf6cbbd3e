"""A program with a sanitizer behaves and reports as it does alone, and is measured."""

import re
from pathlib import Path

import pytest
from kit.commands import PROGRAMS, analyze, cost, measure, run
from kit.facts import notes
from kit.machine import cannot
from kit.sampling import obstacle_to

SHARED = "-shared-libsan"
BUILDS = [
    ("gcc", "address", ""), ("gcc", "address", "-static-libasan"), ("gcc", "thread", ""),
    ("gcc", "thread", "-static-libtsan"), ("gcc", "leak", ""),
    ("gcc", "undefined", ""), ("clang", "address", ""), ("clang", "address", SHARED), ("clang", "thread", ""),
    ("clang", "memory", ""), ("clang", "leak", ""), ("clang", "undefined", ""),
]
# Older sanitizers cannot cope with the widest randomisation of addresses.
FIXED = ["setarch", "-R"]
SHELL = ["sh", "-c", '"$@"; exit $?', "sh"]


def every_event():
    counter = [] if obstacle_to("page-faults") else ["-e", "page-faults"]
    return ["-t", "-e", "CPUTIME", "-e", "REALTIME", "-e", "IO", "-e", "MEMORY", "-e", "MPI", *counter]


def build(compiler, sanitizer, linking, folder, *sources):
    flags = [linking] if linking else []
    if linking == SHARED:
        flags.append("-Wl,-rpath," + run([compiler, "-print-runtime-dir"], folder).out.strip())
    run([compiler, "-O1", "-g", "-pthread", "-fno-optimize-sibling-calls", f"-fsanitize={sanitizer}", *flags,
         PROGRAMS / "unharmed/sanitized.c", *sources], folder)
    if run([*FIXED, "./a.out", "again"], folder, status=None).status != 0:
        cannot("the sanitizer does not work on this machine")


def findings(result):
    """The status, the verdicts, and the program's own frames in each stack."""
    own_frames = re.findall(r"sanitized\.c:\d+", result.err)
    verdicts = re.findall(r"(?:Sanitizer|runtime error): [a-z -]+", result.err)
    return result.status, result.out, verdicts, own_frames


@pytest.mark.parametrize("compiler, sanitizer, linking", BUILDS)
def test_it_runs_and_reports_as_alone_and_has_a_right_profile(compiler, sanitizer, linking, tmp_path):
    build(compiler, sanitizer, linking, tmp_path)
    alone = run([*FIXED, "./a.out"], tmp_path)
    for name, flags, starter in (("default", [], []), ("all", every_event(), SHELL)):
        measured = measure([*FIXED, *starter, "./a.out"], tmp_path, "-o", name, *flags)
        assert (measured.out, measured.err) == (alone.out, alone.err), name

    database = analyze(tmp_path, "all")
    assert cost(database.paths("CPUTIME"), "work") == pytest.approx(0.12, abs=0.04)
    assert cost(database.paths("IO bytes written"), "main", "writes") == 5000
    if linking.startswith("-static"):
        assert "allocator is built into the executable" in notes(database.folder)
    else:
        assert [cost(database.paths(f"Bytes {kind}"), "main", "allocates") for kind in ("allocated", "leaked")] == [
            500_000, 200_000]

    bug = [*FIXED, "./a.out", "bug", sanitizer]
    caught = run(bug, tmp_path, status=None)
    assert findings(caught)[2]
    assert findings(measure(bug, tmp_path, "-o", "bug", *every_event(), status=None)) == findings(caught)


@pytest.mark.parametrize("starter", [[], SHELL], ids=["directly", "by-a-shell"])
def test_address_sanitizer_starts_when_the_program_has_its_own_default_options(starter, tmp_path):
    (tmp_path / "options.c").write_text('const char *__asan_default_options(void) { return "detect_leaks=0"; }')
    build("gcc", "address", "", tmp_path, "options.c")
    assert measure([*starter, "./a.out", "bug", "leak"], tmp_path).err == ""


def test_a_preloaded_sanitizer_stays_preloaded_for_children(tmp_path):
    runtime = Path(run(["gcc", "-print-file-name=liblsan.so"], tmp_path).out.strip()).resolve()
    command = ["sh", "-c", "grep -c liblsan /proc/self/maps"]
    environment = {"LD_PRELOAD": str(runtime), "LSAN_OPTIONS": "detect_leaks=0"}
    assert measure(command, tmp_path, env=environment).out == run(command, tmp_path, env=environment).out


def test_the_summary_says_that_a_sanitizer_ended_the_process(tmp_path):
    build("gcc", "address", "", tmp_path)
    measure([*FIXED, "./a.out", "bug", "address"], tmp_path, env={"ASAN_OPTIONS": "symbolize=0"}, status=1)
    assert "A sanitizer ended a process" in notes(analyze(tmp_path).folder)
