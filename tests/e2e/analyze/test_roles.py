"""Roles come from whoever knows them, and what a later release wrote is not dropped in silence."""

import json
import struct

import pytest
from kit.commands import BIN, ROOT, analyze, run
from kit.facts import notes, roles
from kit.forge import COUNT, CPUTIME, SECOND, Forge, code
from kit.structure import build, symbols

UNNAMED, MAIN, OPENMP_BODY, MPI_BARRIER, MPI_COLLECTIVE = 2, 5, 17, 73, 74
RUNTIME, MPI = 2, 4
CPU_TIME, CYCLES = 2, 32


@pytest.fixture
def forge(tmp_path):
    return Forge(tmp_path / "measurements")


def change_chunk(file, text, payload_offset=0, **fields):
    """Sets the `kind` or `extra` of the chunk whose payload has `text` at that offset."""
    data = bytearray(file.read_bytes())
    at = data.index(text.encode() + b"\0") - payload_offset - 16
    kind, units, _, number, extra = struct.unpack_from("<HHIII", data, at)
    kind, extra = fields.get("kind", kind), fields.get("extra", extra)
    mixed = ((number << 32 | extra) * 0x9E3779B97F4A7C15 + (units << 16 | kind)) % 2**64
    check = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9 % 2**64 >> 32
    struct.pack_into("<HHIII", data, at, kind, units, check, number, extra)
    file.write_bytes(data)


def test_what_the_sampler_told_wins_over_a_name_and_the_rest_comes_from_names(forge, tmp_path):
    forge.process(metrics=(CPUTIME, ("r3c", COUNT, True)))
    forge.path("main", "MPI_Allreduce", code("/gone/libc.so.6", "01", 16)).charge(SECOND)
    forge.path("main", "MPI_Bcast", code("/gone/libvendor.so", "02", 16)).charge(SECOND).write()
    change_chunk(forge.latest, "MPI_Bcast", extra=MPI_BARRIER)
    change_chunk(forge.latest, "/gone/libvendor.so", 48, extra=MPI)
    change_chunk(forge.latest, "r3c", 16, extra=CYCLES)

    assert roles(analyze(tmp_path).folder) == [
        {"main": MAIN, "MPI_Allreduce": MPI_COLLECTIVE, "MPI_Bcast": MPI_BARRIER,
         "libc.so.6+0x10": UNNAMED, "libvendor.so+0x10": UNNAMED},
        {"/gone/libc.so.6": RUNTIME, "/gone/libvendor.so": MPI}, {}, {"CPUTIME (sec)": CPU_TIME, "r3c": CYCLES}]


def test_prof_struct_stores_which_function_is_an_openmp_body(tmp_path):
    program = build(tmp_path, "gcc -O1 -g -fopenmp -DSCHEDULE=static -shared -fPIC", "shared_nest.c")
    run([BIN / "prof-struct", program], tmp_path)
    data = (tmp_path / "program.struct").read_bytes()
    (count,) = struct.unpack_from("<I", data, 16)
    scopes = struct.iter_unpack("<QxB54x", data[88:88 + 64 * count])
    bodies = {address for name, address in symbols(program).items() if "._omp_fn." in name}
    assert {address for address, role in scopes if role == OPENMP_BODY} == bodies != set()


def test_the_stored_structure_of_version_2_tells_its_openmp_body_and_folded_function(forge, tmp_path):
    sample = ROOT / "tests/data/structure-v2/nests.struct"
    tree = json.loads(run([BIN / "prof-struct", "--json", sample], tmp_path).out)
    forge.process()
    for function in tree["functions"]:
        forge.path(code("/gone/nests", tree["identity"], function["address"])).charge(SECOND)
    forge.write()

    run([BIN / "prof-analyze", "-S", sample, "measurements"], tmp_path)
    functions = roles(tmp_path / "database")[0]
    assert [name for name in functions if functions[name] == OPENMP_BODY] == ["scale [omp region at line 3]"]
    assert "folded into one by the compiler or linker: cool or heat" in notes(tmp_path / "database")


def test_records_of_unknown_kinds_are_counted_and_their_cost_stays_with_the_caller(forge, tmp_path):
    address = 0x1122334455667788
    forge.process().say("note", "From the future.").path("main", code("", "", address)).charge(SECOND).write()
    change_chunk(forge.latest, "From the future.", kind=15)
    data = bytearray(forge.latest.read_bytes())
    data[data.index(struct.pack("<Q", address)) - 1] = 99  # the node's kind
    forge.latest.write_bytes(data)

    assert "does not know the kind of 2 records" in run([BIN / "prof-analyze", "measurements"], tmp_path).err
    database = analyze(tmp_path, output="again")
    assert database.paths("CPUTIME") == {("main thread", "main"): 1}
    assert "2 records" in notes(database.folder) and "amaged" not in notes(database.folder)
