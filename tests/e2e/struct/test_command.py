"""prof-struct as a command: its files, its messages and its exit statuses."""

import json
import os
import random
import shutil
import struct

import pytest

from kit.commands import BIN, ROOT, measure, run
from kit.structure import Tree, build, loop_lines

STRUCT = BIN / "prof-struct"
SPIN = "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 10) {} }"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(tmp_path_factory.mktemp("built"), "g++ -O2 -g -fopenmp", "names.cpp")


def test_the_file_is_named_for_the_binary_and_holds_what_json_prints(tmp_path, program):
    result = run([STRUCT, program], tmp_path)
    assert (result.out, result.err, os.listdir(tmp_path)) == ("", "", ["program.struct"])
    assert Tree(tmp_path / "program.struct").functions == Tree(program).functions


def test_the_bytes_do_not_depend_on_the_number_of_threads(tmp_path):
    library = run(["g++", "-print-file-name=libtsan.so"], tmp_path).out.strip()  # Large, and shipped with its DWARF.
    for threads in (1, 2, 7):
        run([STRUCT, "-j", threads, "-o", threads, library], tmp_path)
    assert (tmp_path / "1").read_bytes() == (tmp_path / "2").read_bytes() == (tmp_path / "7").read_bytes()


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_structure_file_of_each_version_still_opens(version):
    solve = Tree(ROOT / f"tests/data/structure-v{version}/nests.struct").function("solve")
    assert (solve["file"], solve["line"]) == ("/src/nests.c", 17)
    assert (18, 9, 10) in loop_lines(solve)


@pytest.mark.parametrize("make, cause", [
    (lambda path, program: None, "No such file"),
    (lambda path, program: path.write_text("#!/bin/sh\n"), "not an ELF"),
    (lambda path, program: path.touch(), "not an ELF"),
    (lambda path, program: os.mkfifo(path), "not an ELF"),
    (lambda path, program: path.mkdir(), "no measurements"),
    (lambda path, program: path.write_bytes(program.read_bytes()[:5000]), "truncated"),
    (lambda path, program: build(path.parent, "gcc -c", "nests.c", path.name), "link it")])
def test_bad_input_gets_one_message_that_names_it_and_the_cause(tmp_path, program, make, cause):
    make(tmp_path / "the input", program)
    message = run([STRUCT, "the input"], tmp_path, status=1).err
    assert message.startswith("prof-struct: the input ") and message.count("prof-struct:") == 1 and cause in message
    assert not list(tmp_path.glob("*.struct*"))


@pytest.mark.parametrize("arguments", ["", "a b", "-j 0 a", "-j x a", "--jsn a", "--json .", "--json -o b a", "-R x a"])
def test_bad_usage_ends_with_status_2(tmp_path, arguments):
    assert "--help" in run([STRUCT, *arguments.split()], tmp_path, status=2).err


def test_output_never_replaces_the_binary_or_goes_missing_in_silence(tmp_path, program):
    shutil.copy(program, tmp_path)
    run([STRUCT, "-o", "./program", "program"], tmp_path, status=2)
    assert (tmp_path / "program").read_bytes() == program.read_bytes()
    assert "absent/out cannot be written" in run([STRUCT, "-o", "absent/out", "program"], tmp_path, status=1).err
    assert "No space left" in run([STRUCT, "-o", "/dev/full", "program"], tmp_path, status=1).err


def test_a_file_name_in_a_message_cannot_give_orders_to_the_terminal(tmp_path):
    assert run([STRUCT, "é\033[2J\x9b"], tmp_path, status=1).err.startswith("prof-struct: é?[2J? cannot be read")


def test_names_that_are_not_text_still_give_valid_json(tmp_path, program):
    (tmp_path / "odd").write_bytes(program.read_bytes().replace(b"_start\0", b'"\\\n\xff\xc3\xa9\0'))
    assert '"\\\nÿé' in Tree(tmp_path / "odd").names()
    run([STRUCT, "-o", "/dev/null", "odd"], tmp_path)


def test_a_binary_without_section_headers_still_has_its_functions(tmp_path, program):
    image = bytearray(program.read_bytes())
    struct.pack_into("<Q", image, 0x28, 0)  # e_shoff
    struct.pack_into("<HH", image, 0x3C, 0, 0)  # e_shnum, e_shstrndx
    (tmp_path / "bare").write_bytes(image)
    main = Tree(program).function("main")
    assert Tree(tmp_path / "bare").function(f"bare+{main['address']:#x}")["ranges"] == main["ranges"]


def test_a_binary_for_another_machine_keeps_its_names_and_says_that_loops_are_missing(tmp_path, program):
    image = bytearray(program.read_bytes())
    struct.pack_into("<H", image, 0x12, 243)  # e_machine: RISC-V
    (tmp_path / "other").write_bytes(image)
    tree = Tree(tmp_path / "other")
    assert "no loops" in tree.warnings and tree.function("main")["line"] == Tree(program).function("main")["line"]


def test_damage_anywhere_gives_a_sound_tree_or_a_message(tmp_path, program):
    generator = random.Random(1)
    original = program.read_bytes()
    places = [at for at, byte in enumerate(original) if byte]
    for _ in range(150):
        image = bytearray(original)
        for at in generator.sample(places, generator.choice([1, 10, 100])):
            image[at] = generator.choice([0, 0xFF, generator.randrange(256)])
        (tmp_path / "damaged").write_bytes(image)
        result = run([STRUCT, "--json", "damaged"], tmp_path, status=None, limit=60)
        assert result.status in (0, 1) and result.peak_mib < 500
        assert "functions" in json.loads(result.out) if result.status == 0 else "damaged" in result.err


@pytest.fixture(params=["--build-id", "--build-id=none"])
def measured(request, tmp_path):
    (tmp_path / "spin.c").write_text(SPIN)
    build(tmp_path, f"gcc -O1 -g -Wl,{request.param}", tmp_path / "spin.c", "my app")
    measure(["./my app"], tmp_path, "-e", "CPUTIME@f5000")
    return tmp_path


def stored_apps(folder):
    return list(folder.glob("measurements/structure/my app-*.struct"))


def test_a_measurement_folder_gets_the_structure_of_what_was_sampled(measured):
    assert run([STRUCT, "measurements"], measured).err == ""
    [stored] = stored_apps(measured)
    assert Tree(stored).functions == Tree(measured / "my app").functions
    assert list(measured.glob("measurements/structure/libc.so.6-*.struct"))

    before = stored.read_bytes()
    build(measured, "gcc -O0", measured / "spin.c", "my app")
    assert run([STRUCT, "measurements"], measured).err == ""
    assert stored.read_bytes() == before


def test_a_rebuilt_or_deleted_binary_is_named_and_the_measured_one_is_found_elsewhere(measured):
    (measured / "kept").mkdir()
    (measured / "my app").rename(measured / "kept/old")
    assert "my app is gone" in run([STRUCT, "measurements"], measured).err
    build(measured, "gcc -O0", measured / "spin.c", "my app")
    assert "my app was rebuilt" in run([STRUCT, "measurements"], measured).err
    assert not stored_apps(measured)

    assert run([STRUCT, "-I", "kept", "measurements"], measured).err == ""
    assert len(stored_apps(measured)) == 1
