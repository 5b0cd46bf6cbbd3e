"""A library gets its names however it was linked, and whenever and by whatever path it was opened."""

import shutil
import struct

import pytest

from kit.commands import BIN, PROGRAMS, analyze, measure, run, share

SOURCES = PROGRAMS / "libraries"
LOADMAPS = ["find-object", "link-map"]


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host")
    run(["gcc", "-O2", "-pthread", "-Wl,-rpath,by_runpath", "-o", "host", SOURCES / "host.c", "-ldl"], folder)
    return folder / "host"


def build_library(path, flags=""):
    path.parent.mkdir(exist_ok=True)
    run(["gcc", "-O2", "-g", "-fPIC", "-shared", "-nostdlib", "-Wl,-Bsymbolic", *flags.split(), "-o", path,
         SOURCES / "kernel.c"], SOURCES)
    return path


def check_time_is_in_the_library(work):
    # The rest is start-up, which can get a sample or two of the thirty.
    assert share(analyze(work).paths("CPUTIME"), "work", "kernel", "inner") > 0.7


def drop_section_headers(elf):
    struct.pack_into("<Q", elf, 40, 0)
    struct.pack_into("<HH", elf, 60, 0, 0)


def move_program_headers_to_the_end(elf):
    [start], [count] = struct.unpack_from("<Q", elf, 32), struct.unpack_from("<H", elf, 56)
    elf += bytes(-len(elf) % 8)
    struct.pack_into("<Q", elf, 32, len(elf))
    elf += elf[start:start + 56 * count]
    elf[start:start + 56 * count] = bytes(56 * count)


@pytest.mark.parametrize("flags, change", [
    ("-T bare.ld", None), ("-Wl,-Ttext-segment=0x7000000", None), ("-Wl,-z,max-page-size=0x400000", None),
    ("-Wl,--section-start=far_code=0x900000", None), ("-Wl,-z,noseparate-code", None),
    ("-fuse-ld=lld -Wl,-N,--build-id=none", None), ("-fuse-ld=gold", None), ("-fuse-ld=mold", None),
    ("-Wl,--hash-style=gnu", drop_section_headers), ("-Wl,--hash-style=sysv,--build-id=none", drop_section_headers),
    ("", move_program_headers_to_the_end)])
@pytest.mark.parametrize("loadmap", LOADMAPS)
def test_a_library_of_any_layout_is_unwound_and_named(tmp_path, host, flags, change, loadmap):
    library = build_library(tmp_path / "libkernel.so", flags)
    if change:
        elf = bytearray(library.read_bytes())
        change(elf)
        library.write_bytes(elf)
    measure([host, "main", "./libkernel.so"], tmp_path, env={"PROF_LOADMAP": loadmap})
    check_time_is_in_the_library(tmp_path)


def test_stored_structure_matches_a_library_whose_build_id_the_sampler_cannot_see(tmp_path, host):
    library = build_library(tmp_path / "libkernel.so", "-T bare.ld -Wl,--build-id")
    measure([host, "main", library], tmp_path)
    run([BIN / "prof-struct", library], tmp_path)
    library.unlink()
    check_time_is_in_the_library(tmp_path)


@pytest.mark.parametrize("when, name", [
    *((when, "lib/libkernel.so") for when in ("constructor", "fork", "alone", "exit")),
    ("chdir", "./libkernel.so"), ("main", "libkernel.so"), ("alone", "libother.so")])
def test_a_library_opened_by_a_relative_path_is_found_after_the_program_has_left_the_folder(tmp_path, host, when, name):
    library = build_library(tmp_path / "lib/libkernel.so")
    (tmp_path / "by_runpath").mkdir()
    shutil.copy(library, tmp_path / "by_runpath/libother.so")
    measure([host, when, name], tmp_path, env={"LD_LIBRARY_PATH": "lib"})
    check_time_is_in_the_library(tmp_path)
