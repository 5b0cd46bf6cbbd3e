"""The two families of MPI. Open MPI is the system's; MPICH is unpacked into the build folder, so that it
does not become the system's default."""

from __future__ import annotations

import fcntl
import shutil
import subprocess
import sysconfig
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from kit.commands import BIN, Result, run
from kit.hpcdb import Database

MPICH = BIN.parent / "mpich"
MPICH_PACKAGES = ["mpich", "libmpich12", "libmpich-dev", "libslurm38"]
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


def unpack_mpich() -> None:
    MPICH.mkdir(exist_ok=True)
    with open(MPICH / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (MPICH / "complete").exists():
            return
        subprocess.run(["apt-get", "download", *MPICH_PACKAGES], cwd=MPICH, check=True, capture_output=True,
                       timeout=120)
        for package in MPICH.glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, MPICH], check=True)
            package.unlink()
        (MPICH / "complete").touch()


def mpich() -> Mpi:
    """Skips the test if the packages cannot be had."""
    if not shutil.which("apt-get"):
        pytest.skip("MPICH is unpacked from Debian's packages, and there is no apt-get")
    try:
        unpack_mpich()
    except (OSError, subprocess.SubprocessError) as error:
        pytest.skip(f"MPICH's packages cannot be downloaded: {error}")
    include = f"-I{MPICH}/usr/include/{ARCHITECTURE}/mpich"
    return Mpi(["gcc", include], ["gfortran", include], [str(MPICH / "usr/bin/mpiexec.hydra")],
               [f"-L{MPICH_LIBRARIES}", "-lmpichfort", "-lmpich"], {"LD_LIBRARY_PATH": str(MPICH_LIBRARIES)})


FAMILIES: dict[str, Callable[[], Mpi]] = {"openmpi": open_mpi, "mpich": mpich}


def by_leaf(database: Database, metric: str) -> Counter[str]:
    totals: Counter[str] = Counter()
    for path, value in database.paths(metric).items():
        totals[path[-1]] += round(value)
    return +totals
