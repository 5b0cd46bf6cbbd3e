"""prof-run as a command: its errors, and its being invisible when there are none."""

import os
import platform
import shutil
import struct

import pytest
from kit.commands import BIN, PROGRAMS, analyze, cost, measure, report, run
from kit.machine import cannot, cannot_if
from kit.sampling import build
from pytest import approx


def refusal(tmp_path, *words, status=125):
    result = measure(words, tmp_path, status=status)
    assert result.out == "" and result.err.startswith("prof-run: ") and result.err.count("\n") == 2
    assert not (tmp_path / "measurements").exists()
    return result.err


def test_the_program_keeps_the_pid_streams_arguments_and_status(tmp_path):
    inner = 'echo $$ "$0" "$1"; cat; exit 42'
    result = run(["sh", "-c", f"echo $$; exec '{BIN}/prof-run' -- sh -c '{inner}' -t 'a b' <<END\nin\nEND"], tmp_path,
                 status=42)
    pid = result.out.split()[0]
    assert (result.out, result.err) == (f"{pid}\n{pid} -t a b\nin\n", "")


def test_a_program_that_is_missing_or_cannot_run_fails_as_under_env(tmp_path):
    (tmp_path / "text").write_text("no program")
    assert "absent was not found" in refusal(tmp_path, "absent", status=127)
    assert "write ./text" in refusal(tmp_path, "text", status=127)
    assert "./text cannot be run" in refusal(tmp_path, "./text", status=126)
    assert "directory" in refusal(tmp_path, "/tmp", status=126)


@pytest.mark.parametrize("words, cause", [
    ([], "No program"),
    (["--fast", "true"], "--fast is not an option"),
    (["-o"], "-o needs a value"),
    (["-o", "/proc/none", "true"], "/proc/none cannot be written"),
    (["-e", "CPUTIMES", "true"], "nearest names are CPUTIME,"),
    (["-e", "pagefaults", "true"], "nearest names are page-faults,"),
    (["-e", "CPUTIME@f0", "true"], "no valid period"),
    (["-e", "CPUTIME@1", "true"], "no time to run"),
    (["-e", "IO@5", "true"], "no period"),
    (["-f", "3/2", "true"], "not a share"),
    (["--unwinder", "guess", "true"], "own, libunwind, check"),
])
def test_bad_usage_is_refused_before_the_program_starts(words, cause, tmp_path):
    assert cause in refusal(tmp_path, *words)


def test_what_cannot_be_measured_is_refused_with_its_cause(tmp_path):
    assert "statically" in refusal(tmp_path, "-e", "IO", build("causes", tmp_path, "-static", output="static"))
    (tmp_path / "script").write_text(f"#!{tmp_path}/static\n")
    (tmp_path / "script").chmod(0o755)
    assert "statically" in refusal(tmp_path, "-e", "IO", "./script")
    shutil.copy("/bin/true", tmp_path / "privileged")
    (tmp_path / "privileged").chmod(0o4755)
    assert "set-uid" in refusal(tmp_path, "./privileged")
    (tmp_path / "narrow").write_bytes(b"\x7fELF\1\1\1" + bytes(9) + struct.pack("<HH", 2, 3) + bytes(100))
    (tmp_path / "narrow").chmod(0o755)
    assert "32-bit" in refusal(tmp_path, "./narrow")


def test_a_static_child_just_runs(tmp_path):
    result = measure(["sh", "-c", build("causes", tmp_path, "-static") + " closing; echo $?"], tmp_path)
    assert result.out.endswith("\n0\n") and result.err == ""


@cannot_if(platform.machine() != "x86_64", "it runs a 32-bit x86 program")
def test_a_32_bit_child_is_not_asked_to_load_the_sampler(tmp_path):
    # It exits with the number of its variables that begin with LD_PRELOAD=/.
    source = PROGRAMS / "sources/count_preloads.s"
    run(["sh", "-c", f"as --32 -o narrow.o '{source}' && ld -m elf_i386 -o narrow narrow.o"], tmp_path)
    if run(["env", "LD_PRELOAD=/x", "./narrow"], tmp_path, status=None).status != 1:
        cannot("this kernel runs no 32-bit programs")
    assert measure(["sh", "-c", "./narrow; echo $?"], tmp_path).out == "0\n"


def test_a_child_that_cannot_see_the_sampler_just_runs(tmp_path):
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    if run([*private, "mount -t tmpfs none /tmp"], tmp_path, status=None).status != 0:
        cannot("a private mount needs user namespaces")
    script = f"mount -t tmpfs none '{BIN.parent}/lib' && /bin/echo hidden"
    result = measure([*private, script], tmp_path)
    assert (result.out, result.err) == ("hidden\n", "")


def test_the_users_own_preload_stays_and_works(tmp_path):
    script = f"grep -c jemalloc /proc/self/maps; {build('causes', tmp_path)} user"
    result = measure(["sh", "-c", script], tmp_path, env={"LD_PRELOAD": "libjemalloc.so.2"})
    assert int(result.out.split()[0]) > 0 and result.err == ""
    assert cost(analyze(tmp_path).paths("CPUTIME"), "user") == approx(1, rel=0.08)


def test_a_program_built_with_address_sanitizer_runs_and_is_measured(tmp_path):
    program = build("causes", tmp_path, "-fsanitize=address")
    assert measure([program, "user"], tmp_path, env={"ASAN_OPTIONS": "detect_leaks=0"}).err == ""
    assert cost(analyze(tmp_path).paths("CPUTIME"), "user") == approx(1, rel=0.08)


@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_samples_may_come_while_a_sanitizer_starts(sanitizer, tmp_path):
    (tmp_path / "empty.c").write_text("int main(void) { return 0; }")
    run(["gcc", f"-fsanitize={sanitizer}", "empty.c"], tmp_path)
    for _ in range(5):
        measure(["./a.out"], tmp_path, "-e", "REALTIME@f10000", env={"ASAN_OPTIONS": "detect_leaks=0"})


def test_paths_with_spaces_and_accents_work_for_the_installation_and_the_output(tmp_path):
    home = tmp_path / "my tools: été"
    shutil.copytree(BIN.parent / "lib/plumbline", home / "lib/plumbline")
    (home / "bin").mkdir()
    shutil.copy(BIN / "prof-run", home / "bin")
    result = run([home / "bin/prof-run", "-e", "REALTIME", "-o", "mes mesures/é", build("causes", tmp_path), "asleep"],
                 tmp_path)
    paths = analyze(tmp_path, "mes mesures/é").paths("REALTIME")
    assert result.err == "" and max(paths, key=paths.get)[-2:] == ("asleep", "sleep")
    for link in os.scandir(f"/tmp/plumbline-{os.getuid()}"):
        if os.readlink(link).startswith(str(home)):
            os.unlink(link)


def test_a_fraction_of_the_ranks_is_measured_and_none_is_missed(tmp_path):
    measure([build("causes", tmp_path), "closing"], tmp_path, "-f", "1/2", ranks=4)
    assert {profile.ids["RANK"] for profile in analyze(tmp_path).profiles} == {0, 2}
    assert report("summary", tmp_path)["missing_ranks"] == []


def test_a_wrapper_script_and_a_singletons_daemon_do_not_pass_for_ranks(tmp_path):
    run(["mpicc", "-O2", "-g", "-o", "prog", PROGRAMS / "hazards/mpi-singleton/main.c"], tmp_path)
    measure(["./prog"], tmp_path, "-o", "alone")
    analyze(tmp_path, "alone", "singleton")
    assert report("summary", tmp_path, "singleton")["ranks"] == 1
    run(["mpicc", "-O2", "-g", "-o", "prog", PROGRAMS / "hazards/mpi-after-finalize/main.c"], tmp_path)
    measure(["sh", "-c", "uname; ./prog; uname"], tmp_path, ranks=2)
    analyze(tmp_path)
    assert report("summary", tmp_path)["ranks"] == 2


@pytest.mark.parametrize("unwinder", ["libunwind", "check"])
def test_libunwind_agrees_with_ours_and_leaves_exceptions_and_descriptors_alone(unwinder, tmp_path):
    run(["g++", "-O2", "-g", "-pthread", "-o", "prog", PROGRAMS / "hazards/exception-storm/main.cpp"], tmp_path)
    command = ["sh", "-c", "./prog; find /proc/self/fd/ -type l ! -lname '*perf_event*'"]
    assert measure(command, tmp_path, "--unwinder", unwinder).out == run(command, tmp_path).out
    paths = analyze(tmp_path).paths("CPUTIME")
    assert cost(paths, "worker") > 0.8 * sum(paths.values())
    if unwinder == "check":
        summary = report("summary", tmp_path)
        # They part where the C++ runtime overwrites its own frame, just before it jumps to a handler.
        assert summary["unwinder_disagreements"] < 0.05 * summary["samples"]
