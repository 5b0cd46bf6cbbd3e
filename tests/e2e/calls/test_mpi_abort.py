"""MPI_Abort names the rank and the place that called it."""

import pytest
from kit.commands import BIN, PROGRAMS, analyze, report, run
from kit.mpis import FAMILIES


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("name, defines, flags, arguments", [
    ("abort.c", [], [], [3]),
    ("abort.c", [], [], [0]),
    ("abort.c", [], ["-e", "MPI"], [3, "in a handler"]),
    ("abort.F90", ["-DMODULE=mpi"], [], [3]),
    ("abort.F90", ["-DMODULE=mpi_f08"], [], [3]),
], ids=["c", "code-0", "handler", "mpi", "mpi_f08"])
def test_the_rank_the_code_and_the_line_are_named(family, name, defines, flags, arguments, tmp_path):
    mpi, source = FAMILIES[family](), PROGRAMS / "mpi" / name
    line = next(number for number, text in enumerate(source.read_text().splitlines(), 1) if " here" in text)
    mpi.build(tmp_path, source, *defines)
    mpi.launch(tmp_path, *flags, "./program", *arguments, ranks=2, status=None)

    analyze(tmp_path)
    (crash,) = report("crash", tmp_path)["crashes"]
    assert (crash["signal"], crash["ranks"], crash["error_code"]) == ("MPI_Abort", [1], arguments[0])
    assert crash["frames"][0]["name"] == "MPI_Abort" and crash["frames"][1]["line"] == line
    summary = " ".join(run([BIN / "prof-report", "database"], tmp_path).out.split())
    assert f"MPI_Abort with error code {arguments[0]} on rank 1 in give_up" in summary
    assert f"{name}:{line}" in summary
