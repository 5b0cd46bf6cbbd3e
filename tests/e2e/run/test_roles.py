"""The roles that the sampler itself writes. The numbers are those of libcommon/roles.hpp."""

import struct
from pathlib import Path

from kit.commands import BIN, run

METRIC, MODULE, LABEL = 2, 3, 4
NAME_AT = {METRIC: 32, MODULE: 64, LABEL: 16}

LIBRARY = """
#include <stdio.h>
int PMPI_Init(void) { return 0; }
void say(void) { puts("hello"); }
"""
PROGRAM = """
#include <unistd.h>
void say(void);
int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp critical  // One thread waits in the runtime.
  { say(); usleep(100000); }
}
"""


def roles_in(file):
    data, at, roles = file.read_bytes(), 320, {}
    while at < len(data):
        kind, units, role = struct.unpack_from("<HH8xI", data, at)
        if kind in NAME_AT:
            roles[Path(data[at + NAME_AT[kind]:].split(b"\0")[0].decode()).name.split(".so")[0]] = role
        at += 64 * max(units, 1)
    return roles


def test_metrics_and_labels_have_roles_and_a_library_is_mpi_by_what_it_defines(tmp_path):
    (tmp_path / "library.c").write_text(LIBRARY)
    (tmp_path / "program.c").write_text(PROGRAM)
    run(["gcc", "-shared", "-fPIC", "-o", "libvendor.so", "library.c"], tmp_path)
    run(["gcc", "-fopenmp", "-o", "program", "program.c", tmp_path / "libvendor.so"], tmp_path)
    run([BIN / "prof-run", "-e", "REALTIME", "-e", "IO", "./program"], tmp_path)
    roles = roles_in(*(tmp_path / "measurements").glob("*.prof"))
    expected = {"REALTIME (sec)": 3, "IO time (sec)": 7, "puts": 32, "usleep": 25, "GOMP_parallel": 16,
                "libvendor": 4, "libgomp": 2, "program": 0}
    assert {name: roles.get(name) for name in expected} == expected
