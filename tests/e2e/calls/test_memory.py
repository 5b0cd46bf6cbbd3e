"""-e MEMORY, on a program that says what it allocates."""

from pathlib import Path

import pytest
from kit.commands import PROGRAMS, analyze, cost, measure, run
from kit.facts import notes, table

CALLS = PROGRAMS / "calls"
COMPILE = ["g++", "-O1", "-g", "-w", "-pthread", "-fno-builtin", CALLS / "heap.cpp"]
QUIET_SITES = {"whole_family", "operators", "fails_to_grow", "peaks", "keeps_over_a_fork"}


def check_against_claims(printed, folder):
    database = analyze(folder)
    allocated, leaked = database.paths("Bytes allocated"), database.paths("Bytes leaked")
    claims = {name: (int(total), int(left)) for name, total, left in map(str.split, printed.splitlines())}
    assert len(claims) == 9
    for name, claim in claims.items():
        # For the worst of them, 2% is five standard deviations.
        expected = claim if name in QUIET_SITES else pytest.approx(claim, rel=0.02)
        assert (cost(allocated, name), cost(leaked, name)) == expected, name
    assert {path[-1] for path in allocated if cost({path: 1}, "operators")} == {"operator new"}
    peak = max(process[-1] for row in table(database.folder, "processes") for process in row)
    assert peak == pytest.approx(500_000_000 + sum(left for _, left in claims.values()), rel=0.002)
    assert "allocator" not in notes(database.folder)


@pytest.mark.quick
def test_bytes_allocated_and_leaked_and_the_peak_are_right(tmp_path):
    run([*COMPILE, "-o", "program"], tmp_path)
    check_against_claims(measure(["./program"], tmp_path, "-e", "MEMORY").out, tmp_path)


def test_they_are_right_over_jemalloc(tmp_path):
    jemalloc = next(Path("/usr/lib").glob("*/libjemalloc.so.2"), None)
    if not jemalloc:
        pytest.skip("jemalloc is not installed")
    run([*COMPILE, "-no-pie", jemalloc, "-o", "program"], tmp_path)
    check_against_claims(measure(["./program"], tmp_path, "-e", "MEMORY").out, tmp_path)


def test_they_are_right_when_the_cpp_library_is_loaded_privately(tmp_path):
    run([*COMPILE, "-shared", "-fPIC", "-o", "library.so"], tmp_path)
    run(["gcc", CALLS / "host.c", "-o", "host"], tmp_path)
    check_against_claims(measure(["./host", "./library.so"], tmp_path, "-e", "MEMLEAK").out, tmp_path)


def test_an_allocator_in_the_executable_is_noted(tmp_path):
    (tmp_path / "own.c").write_text("""
        void *__libc_malloc(unsigned long);
        void *malloc(unsigned long size) { return __libc_malloc(size); }
        int main(void) { return !malloc(1000); }""")
    run(["gcc", "-fno-builtin", "own.c", "-o", "program"], tmp_path)
    measure(["./program"], tmp_path, "-e", "MEMORY")

    assert "allocator is built into the executable" in notes(analyze(tmp_path).folder)


ALLOCATORS = {"JEMALLOC": ["libjemalloc.so.2"], "TCMALLOC": ["libtcmalloc_minimal.so.4"],
              "MIMALLOC": ["libmimalloc.so.2"], "TBB": ["libtbbmalloc.so.2", "libtbbmalloc_proxy.so.2"]}
OWN_INTERFACE = {"frees": (1_000_000, 0), "leaks": (1_000_000, 1_000_000), "grows": (1_000_000, 900_000)}


def installed(allocator):
    paths = [next(Path("/usr/lib").glob(f"*/{name}"), None) for name in ALLOCATORS[allocator]]
    if not all(paths):
        pytest.skip(f"{ALLOCATORS[allocator][0]} is not installed")
    return paths


def build_user(allocator, libraries, folder, *flags):
    run(["gcc", "-g", "-fno-builtin", f"-D{allocator}", f'-DLIBRARY="{libraries[0]}"', CALLS / "allocators.c",
         "-Wl,--no-as-needed", *libraries, *flags], folder)


def assert_bytes(folder, expected):
    database = analyze(folder)
    allocated, leaked = database.paths("Bytes allocated"), database.paths("Bytes leaked")
    assert {name: (cost(allocated, name), cost(leaked, name)) for name in expected} == expected
    return notes(database.folder)


@pytest.mark.parametrize("allocator", ALLOCATORS)
def test_an_allocators_own_interface_counts_once_and_mixes_with_malloc(allocator, tmp_path):
    build_user(allocator, installed(allocator), tmp_path)
    measure(["./a.out"], tmp_path, "-e", "MEMORY")
    freed = ["by_handle", "mixes", *(["destroys"] if allocator == "MIMALLOC" else [])]
    assert "MEMORY" not in assert_bytes(tmp_path, OWN_INTERFACE | dict.fromkeys(freed, (1_000_000, 0)))


def test_a_private_allocator_is_counted_and_a_second_copy_keeps_its_own_callers(tmp_path):
    (tmp_path / "copy.c").write_text("""
        #include <stdio.h>
        void *scalable_malloc(unsigned long size) { static int calls; if (++calls == 1100) puts("copy"); return 0; }
        void *scalable_realloc(void *block, unsigned long size) { return 0; }
        int scalable_posix_memalign(void **block, unsigned long alignment, unsigned long size) { return 12; }
        void scalable_free(void *block) {}""")
    run(["gcc", "-shared", "-fPIC", "copy.c", "-o", "copy.so"], tmp_path)
    build_user("TBB", installed("TBB")[:1], tmp_path, "-shared", "-fPIC", "-o", "first.so")
    build_user("TBB", ["./copy.so"], tmp_path, "-shared", "-fPIC", "-o", "second.so")
    run(["gcc", PROGRAMS / "unharmed/loader.c", "-ldl"], tmp_path)
    story = "./a.out lazy ./first.so lazy ./second.so call uses_own_interface use 0 call uses_own_interface".split()
    assert measure(story, tmp_path, "-e", "MEMORY").out == "copy\n" + 2 * "uses_own_interface 0\n"
    assert "More than one library defines scalable_" in assert_bytes(tmp_path, {"leaks": OWN_INTERFACE["leaks"]})
