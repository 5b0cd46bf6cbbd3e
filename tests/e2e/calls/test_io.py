"""-e IO, on programs whose every function moves 100,000 bytes."""

from signal import SIGKILL, SIGTERM

import pytest
from kit.commands import PROGRAMS, ROOT, analyze, cost, measure, report, run

CALLS = PROGRAMS / "calls"
WRITERS = ["fprintf", "dprintf", "fwrite", "fputs", "fputc", "putc_unlocked", "write", "pwrite", "writev", "printf"]
READERS = ["fscanf", "fread", "fgets", "getline", "getc", "getc_unlocked", "read", "pread", "readv"]


@pytest.mark.parametrize("flags, events", [
    (["-O0"], []),
    (["-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64"], []),
    (["-O2"], ["-e", "REALTIME", "-e", "MEMORY"]),
], ids=["plain", "fortified", "with-other-wrappers"])
@pytest.mark.quick
def test_posix_and_stdio_bytes_are_exact(flags, events, tmp_path):
    run(["gcc", "-g", "-fno-optimize-sibling-calls", *flags, CALLS / "streams.c", "-o", "program"], tmp_path)
    assert len(measure(["./program"], tmp_path, "-e", "IO", *events).out) == 100_000

    database = analyze(tmp_path)
    for metric, names in (("IO bytes written", WRITERS), ("IO bytes read", READERS)):
        paths = database.paths(metric)
        assert {name: cost(paths, "main", f"by_{name}") for name in names} == dict.fromkeys(names, 100_000)
        assert cost(paths, "moves_nothing") == 0
    assert {path[-1] for path in database.paths("IO bytes read") if "by_pread" in path} == {"pread"}
    assert cost(database.paths("IO time"), "waits_for_a_pipe") > 0.1


@pytest.mark.parametrize("compiler, source", [("g++", "streams.cpp"), ("gfortran", "streams.f90")])
def test_streams_of_cpp_and_fortran_are_counted_once(compiler, source, tmp_path):
    run([compiler, "-g", CALLS / source, "-o", "program"], tmp_path)
    measure(["./program"], tmp_path, "-e", "IO")

    database = analyze(tmp_path)
    written, read = database.paths("IO bytes written"), database.paths("IO bytes read")
    assert (cost(written, "save"), cost(written, "print"), cost(read, "load")) == (100_000,) * 3
    assert (sum(written.values()), sum(read.values())) == (200_000, 100_000)


def test_handlers_cancellation_and_children_do_no_harm(tmp_path):
    run(["gcc", "-O2", "-g", "-pthread", CALLS / "interrupted.c", "-o", "program"], tmp_path)
    measure(["./program"], tmp_path, "-e", "IO", "-e", "MEMORY")

    database = analyze(tmp_path)
    written = database.paths("IO bytes written")
    assert cost(written, "in_parent") - cost(written, "in_parent", "on_alarm") == 1_000_000
    assert cost(written, "in_child") == 200
    assert cost(database.paths("Bytes leaked"), "in_child") == 20_000


def test_frequent_calls_from_one_place_keep_their_own_paths_and_regions(tmp_path):
    run(["gcc", "-O2", "-g", "-fno-optimize-sibling-calls", "-I", ROOT / "hpcrun/include", CALLS / "paths.c", "-o",
         "program"], tmp_path)
    measure(["./program"], tmp_path, "-e", "IO")

    written = analyze(tmp_path).paths("IO bytes written")
    assert [cost(written, part) for part in ("first", "second", "shallow", "deep")] == [2000, 4000, 6000, 8000]
    rows = report("regions", tmp_path, "--metric", "IO bytes written", "database")["rows"]
    assert [row["inclusive"] for row in rows if row["name"] == "late"] == [5000]


def test_strings_and_streams_in_memory_are_no_io(tmp_path):
    run(["g++", "-g", "-fno-builtin", CALLS / "in_memory.cpp"], tmp_path)
    measure(["./a.out"], tmp_path, "-e", "IO")

    database = analyze(tmp_path)
    assert cost(database.paths("IO bytes written"), "main") == len("done\n")
    assert cost(database.paths("IO time"), "in_memory") == 0


def test_the_scanf_of_a_newer_glibc_is_counted(tmp_path):
    (tmp_path / "newer.c").write_text("""
        #include <dlfcn.h>
        #include <stdarg.h>
        int __isoc23_vfscanf(void *file, const char *format, va_list list) {
          int (*scan)(void *, const char *, va_list) = dlsym(dlopen("libc.so.6", RTLD_NOW), "__isoc99_vfscanf");
          return scan(file, format, list);
        }
        int __isoc23_fscanf(void *file, const char *format, ...) { return -1; }""")
    (tmp_path / "scan.c").write_text("""
        void *fopen(const char *, const char *);
        int __isoc23_fscanf(void *, const char *, ...);
        int main(void) { int n; for (void *f = fopen("numbers", "r"); __isoc23_fscanf(f, "%d", &n) == 1;); }""")
    (tmp_path / "numbers").write_text(" 1234" * 20_000)
    run(["gcc", "-shared", "-fPIC", "newer.c", "-o", "newer.so"], tmp_path)
    run(["gcc", "-w", "scan.c", "./newer.so"], tmp_path)
    measure(["./a.out"], tmp_path, "-e", "IO")
    assert cost(analyze(tmp_path).paths("IO bytes read"), "main") == 100_000


@pytest.mark.parametrize("ending", [SIGTERM, SIGKILL])
def test_a_read_that_is_still_running_at_a_kill_has_its_time(ending, tmp_path):
    (tmp_path / "stuck.c").write_text("""
        #include <pthread.h>
        #include <signal.h>
        #include <time.h>
        #include <unistd.h>
        void *end(void *unused) { while (clock() < CLOCKS_PER_SEC) continue; kill(getpid(), ENDING); return 0; }
        int main(void) {
          int ends[2] = {0};
          pthread_t thread;
          return pipe(ends) || pthread_create(&thread, 0, end, 0) || read(ends[0], ends, 1);
        }""")
    run(["gcc", f"-DENDING={int(ending)}", "-pthread", "stuck.c"], tmp_path)
    result = measure(["./a.out"], tmp_path, "-e", "IO", status=128 + ending)

    # Under SIGKILL, the end is known only from the other thread's last sample.
    assert 0.9 < cost(analyze(tmp_path).paths("IO time"), "main", "read") < result.wall
