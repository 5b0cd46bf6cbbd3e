"""The database appears whole or not at all, and is the same however the work is shared."""

import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from kit.commands import BIN, analyze, mpiexec, run
from kit.facts import contents
from kit.forge import BYTES, CPUTIME, EPOCH, HAS_MPI, MS, SECOND, TOOLS, TRACED, Forge, region, size_class

ANALYZE = BIN / "prof-analyze"
needs_mpi = pytest.mark.skipif(not (BIN / "../lib/plumbline/libplumbline-analyze-mpi.so").exists(),
                               reason="built without MPI")


@pytest.fixture(scope="module")
def large_run(tmp_path_factory):
    """Enough for several batches and ranges, and for ranks to share one binary and one file."""
    folder = tmp_path_factory.mktemp("large") / "measurements"
    run([TOOLS / "forge-large-run", folder, BIN / "prof-struct", 1, 400], folder.parent)
    return folder


@pytest.fixture(scope="module")
def varied_run(tmp_path_factory):
    """Has something of everything that a database holds."""
    forge = Forge(tmp_path_factory.mktemp("varied") / "measurements")
    generator = random.Random(1)
    for rank in range(7):
        metrics = [CPUTIME, ("MPI bytes sent", BYTES, False)]
        forge.process(rank, 8, job=7, host=f"node{rank // 3}", flags=TRACED | HAS_MPI, metrics=metrics,
                      started=EPOCH + rank // 3 * 7 * MS, end_code=1)
        for step in range(1, 200):
            frames = [f"f{generator.randrange(4)}" for _ in range(generator.randrange(1, 6))]
            forge.path(*frames, region(f"r{generator.randrange(9)}")).sample(step * 5 * MS)
            forge.path(*frames, "MPI_Send", size_class(step % 9)).charge(step, 2).call(step * MS, step * MS + 9)
            forge.message(True, (rank + 1) % 7, step * MS).message(False, (rank - 1) % 7, step * MS + 5)
            if step % 70 == 0:
                forge.say("crash", 6).thread()
    forge.write()
    return forge.folder


def small_run(folder, name="solve"):
    shutil.rmtree(folder / "measurements", ignore_errors=True)
    Forge(folder / "measurements").process().path(name).charge(SECOND).write()


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("ranks, threads", [(0, 3), pytest.param(3, 2, marks=needs_mpi)])
@pytest.mark.parametrize("fixture", ["large_run", "varied_run"])
def test_the_bytes_do_not_depend_on_threads_or_ranks(request, tmp_path, fixture, ranks, threads):
    measurements = request.getfixturevalue(fixture)
    alone = run([ANALYZE, "-j1", "-o", "alone", measurements], tmp_path)
    shared = run([*mpiexec(ranks), ANALYZE, "-j", threads, "-o", "shared", measurements], tmp_path)
    assert contents(tmp_path / "shared") == contents(tmp_path / "alone")
    assert shared.out.count("Hot path") == alone.out.count("Hot path") == 1


def test_a_run_that_needs_several_batches_is_transposed_exactly(large_run, tmp_path):
    assert len(analyze(tmp_path, large_run).profiles) == 400


@needs_mpi
def test_more_ranks_than_files_is_fine(tmp_path):
    small_run(tmp_path)
    run([*mpiexec(3), ANALYZE, "-o", "shared", "measurements"], tmp_path)
    assert contents(tmp_path / "shared") == contents(analyze(tmp_path).folder)


@needs_mpi
def test_an_error_on_one_rank_ends_all_with_one_message(varied_run, tmp_path):
    shutil.copytree(varied_run, tmp_path / "measurements")
    (tmp_path / "measurements/z-1-1.prof").write_bytes(b"PLUMPROF\x09".ljust(320, b"\0"))
    result = run([*mpiexec(3), ANALYZE, "measurements"], tmp_path, status=1)
    assert result.err.count("prof-analyze: ") == 1 and "version 9" in result.err
    assert names_in(tmp_path) == ["measurements"]
    assert run([*mpiexec(2), ANALYZE, "--fast"], tmp_path, status=2).err.count("prof-analyze: ") == 1


def test_alone_it_loads_no_mpi_even_in_a_batch_shell(tmp_path):
    small_run(tmp_path)
    batch_shell = {"SLURM_PROCID": "0", "SLURM_NTASKS": "8"}
    result = run([ANALYZE, "measurements"], tmp_path, env={"LD_DEBUG": "libs", **batch_shell})
    assert "libc.so" in result.err and "libmpi" not in result.err


def test_without_the_mpi_plug_in_the_first_copy_works_alone_and_says_so(tmp_path):
    small_run(tmp_path)
    (tmp_path / "bin").mkdir()
    bare = shutil.copy(ANALYZE, tmp_path / "bin")
    second = run([bare, "measurements"], tmp_path, env={"PMI_RANK": "1", "PMI_SIZE": "2"})
    assert second.out + second.err == "" and names_in(tmp_path) == ["bin", "measurements"]
    first = run([bare, "measurements"], tmp_path, env={"PMI_RANK": "0", "PMI_SIZE": "2"})
    assert "built without MPI" in first.err and (tmp_path / "database/meta.db").exists()


def test_an_earlier_database_is_replaced_only_by_force(tmp_path):
    small_run(tmp_path, "before")
    before = contents(analyze(tmp_path).folder)
    small_run(tmp_path, "after")

    assert "--force" in run([ANALYZE, "-o", "database", "measurements"], tmp_path, status=1).err
    assert "database-2" in run([ANALYZE, "measurements"], tmp_path).err
    assert contents(tmp_path / "database") == before
    run([ANALYZE, "--force", "-o", "database/", "measurements"], tmp_path)
    assert contents(tmp_path / "database") == contents(tmp_path / "database-2") != before
    assert names_in(tmp_path) == ["database", "database-2", "measurements"]


def test_the_summary_names_the_page_where_it_is_in_the_end(tmp_path):
    small_run(tmp_path)
    for database in ("database", "database-2"):
        assert f"open {database}/report.html " in run([ANALYZE, "measurements"], tmp_path).out


@pytest.mark.parametrize("target", ["thesis", "thesis/meta.db", "measurements", ".", "link"])
def test_force_never_removes_what_is_not_a_database(tmp_path, target):
    small_run(tmp_path)
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/meta.db").write_text("years of work")
    (tmp_path / "link").symlink_to("thesis")
    before = contents(tmp_path)
    assert "not a database" in run([ANALYZE, "--force", "-o", target, "measurements"], tmp_path, status=1).err
    assert contents(tmp_path) == before


def test_force_spares_a_database_that_holds_the_measurements(tmp_path):
    small_run(tmp_path)
    shutil.move(tmp_path / "measurements", analyze(tmp_path).folder)
    run([ANALYZE, "--force", "database/measurements"], tmp_path, status=1)
    assert (tmp_path / "database/measurements").exists()


def test_an_output_folder_that_cannot_be_made_is_named(tmp_path):
    small_run(tmp_path)
    assert "/dev/null/db cannot be made" in run([ANALYZE, "-o", "/dev/null/db", "measurements"], tmp_path, status=1).err


def test_a_full_disk_leaves_the_earlier_database_and_nothing_else(large_run, tmp_path):
    small_run(tmp_path)
    before = contents(analyze(tmp_path).folder)
    result = run(["prlimit", "--fsize=3000000", ANALYZE, "--force", large_run], tmp_path, status=1)
    assert result.err.count("prof-analyze: ") == 1 and "Make room" in result.err
    assert contents(tmp_path / "database") == before and names_in(tmp_path) == ["database", "measurements"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interruption_leaves_the_earlier_database_and_in_the_end_nothing_else(large_run, tmp_path, number):
    small_run(tmp_path)
    before = contents(analyze(tmp_path).folder)
    child = subprocess.Popen([ANALYZE, "-j1", "--force", large_run], cwd=tmp_path, stderr=subprocess.PIPE,
                             preexec_fn=lambda: (signal.signal(signal.SIGINT, signal.SIG_DFL), os.nice(19)))
    while not list(tmp_path.glob(".prof-analyze-*/scratch")):
        assert child.poll() is None
        time.sleep(0.001)
    child.send_signal(number)
    assert child.communicate()[1] == b"" and child.returncode == -number
    assert contents(tmp_path / "database") == before

    if number == signal.SIGKILL:
        run([ANALYZE, "--force", "measurements"], tmp_path)
    assert names_in(tmp_path) == ["database", "measurements"]
