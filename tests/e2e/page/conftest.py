"""One Chromium and one of each run for all of the page's tests."""

import pytest
import runs
from browser import start_chromium
from kit import planted
from kit.commands import BIN, lammps_melt, run
from kit.duet import MARKUP, make_duet

YIELDING = {"OMPI_MCA_mpi_yield_when_idle": "1"}  # Ranks that spin take many times as long on a busy machine.


@pytest.fixture(scope="session")
def chromium():
    with start_chromium() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    chromium.driver.resize(1400)
    chromium.driver.prefer("light")
    yield chromium
    assert chromium.driver.errors() == []


@pytest.fixture(scope="session")
def duet(tmp_path_factory):
    return make_duet(tmp_path_factory.mktemp("duet"))


@pytest.fixture(scope="session")
def phases(tmp_path_factory):
    return runs.make_phases(tmp_path_factory.mktemp("phases"))


@pytest.fixture(scope="session")
def workbench(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    program = planted.build("workbench", folder)
    planted.profile([program], folder, "-t", "-e", "CPUTIME", "-e", "MPI", "-e", "IO", "-e", "MEMORY", ranks=2,
                    env=YIELDING)
    return folder / "database"


@pytest.fixture(scope="session")
def lammps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lammps")
    planted.profile(lammps_melt(folder, 500), folder, "-t", "-e", "MPI", ranks=2, env=YIELDING)
    return folder / "database"


@pytest.fixture(scope="session")
def comparisons(tmp_path_factory):
    """A folder with diff.html and scaling.html, and the databases that they are of."""
    folder = tmp_path_factory.mktemp("comparisons")
    runs.make_plain(folder, "before", 1, grows=2, shrinks=3, steady=4, gone=1)
    runs.make_plain(folder, "after", 1, grows=4, shrinks=1.5, steady=4.02, **{MARKUP: 2})
    for ranks in (1, 2, 4):
        runs.make_plain(folder, f"on-{ranks}", ranks, shared=8 / ranks, serial=2)
    run([BIN / "prof-report", "diff", "--to", "html", "-o", "diff.html", "before", "after"], folder)
    run([BIN / "prof-report", "scaling", "--to", "html", "-o", "scaling.html", "on-4", "on-1", "on-2"], folder)
    return folder
