"""The two families of MPI. Open MPI is the system's, and MPICH lies in the build folder."""

from __future__ import annotations

import sysconfig
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from kit.commands import BIN, Result, run
from kit.hpcdb import Database

MPICH = BIN.parent / "mpich"
ARCHITECTURE = sysconfig.get_config_var("MULTIARCH")
MPICH_LIBRARIES = MPICH / "usr/lib" / ARCHITECTURE


@dataclass
class Mpi:
    c: list[str]
    fortran: list[str]
    launcher: list[str]
    libraries: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)

    def build(self, folder: Path, source: Path, *flags: object, output: str = "program") -> None:
        compiler = [*self.fortran, "-fallow-argument-mismatch"] if source.suffix.endswith("90") else self.c
        run([*compiler, "-g", "-w", source, *flags, *self.libraries, "-o", output], folder)

    def launch(self, folder: Path, *words: object, ranks: int = 3, status: int | None = 0) -> Result:
        """`words` are for prof-run."""
        return run([*self.launcher, "-n", ranks, BIN / "prof-run", *words], folder, self.environment, status=status)


def open_mpi(*options: str) -> Mpi:
    return Mpi(["mpicc"], ["mpif90"], ["mpiexec", *options])


def mpich() -> Mpi:
    if not MPICH.exists():
        pytest.skip("scripts/fetch-test-tools has not unpacked MPICH")
    include = f"-I{MPICH}/usr/include/{ARCHITECTURE}/mpich"
    return Mpi(["gcc", include], ["gfortran", include], [str(MPICH / "usr/bin/mpiexec.hydra")],
               [f"-L{MPICH_LIBRARIES}", "-lmpichfort", "-lmpich"], {"LD_LIBRARY_PATH": str(MPICH_LIBRARIES)})


FAMILIES: dict[str, Callable[[], Mpi]] = {"openmpi": open_mpi, "mpich": mpich}


def by_leaf(database: Database, metric: str) -> Counter[str]:
    totals: Counter[str] = Counter()
    for path, value in database.paths(metric).items():
        totals[path[-1]] += round(value)
    return +totals
