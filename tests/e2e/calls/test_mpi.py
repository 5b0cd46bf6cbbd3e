"""-e MPI, against the ledgers that the programs keep of their own calls and messages."""

import re
import shutil
import sys
from collections import Counter
from signal import SIGKILL, SIGTERM

import pytest
from kit.commands import BIN, PROGRAMS, analyze, cost, lammps_melt, measure, report, run
from kit.facts import run_facts, table
from kit.machine import cannot
from kit.mpis import FAMILIES, MPICH_LIBRARIES, by_leaf, mpich, open_mpi

CALLS = PROGRAMS / "calls"
PRIVATE = BIN.parent / "lib/plumbline"
ARCHIVE = [f"-Wl,@{PRIVATE}/static-mpi.options", PRIVATE / "libplumbline-static-mpi.a"]
ALL_EVENTS = ["-e", "MPI", "-e", "IO", "-e", "MEMORY"]


@pytest.fixture(params=FAMILIES)
def mpi(request):
    return FAMILIES[request.param]()


def ranks_of(database):
    return [profile.ids["RANK"] for profile in database.profiles]


def received(database):
    """[(sender's rank, receiver's rank, record)] of the trace, in which all must be paired."""
    facts = run_facts(database.folder)
    assert (facts["unpaired_sends"], facts["unpaired_receives"]) == (0, 0)
    ranks = ranks_of(database)
    return [(ranks[record[4]], rank, record) for rank, row in zip(ranks, table(database.folder, "messages"))
            for record in row]


def check_against_ledger(folder, is_traced=True):
    calls, sent, messages, matrix = Counter(), Counter(), Counter(), Counter()
    for rank in range(3):
        for kind, *words in map(str.split, (folder / f"ledger.{rank}").read_text().splitlines()):
            if kind == "call":
                calls[words[0].removesuffix("_c")] += 1
                sent[words[0].removesuffix("_c")] += int(words[1])
                continue
            sender, receiver, size = map(int, words)
            matrix[sender, receiver] += size
            messages[sender, receiver, size] += kind == "message"

    database = analyze(folder)
    assert by_leaf(database, "MPI calls") == calls
    assert by_leaf(database, "MPI bytes sent") == +sent
    assert by_leaf(database, "MPI time").keys() <= calls.keys()
    measured = Counter()
    for rank, row in zip(ranks_of(database), table(database.folder, "peers")):
        measured.update({(rank, peer): size for peer, _, size in row})
    assert measured == matrix
    if is_traced:
        pairs = received(database)
        assert Counter((sender, receiver, record[3]) for sender, receiver, record in pairs) == +messages
        assert all(record[0] <= record[1] for _, _, record in pairs)
    return database


@pytest.mark.quick
def test_calls_bytes_and_messages_from_c_are_exact(mpi, tmp_path):
    mpi.build(tmp_path, CALLS / "ledger.c")
    mpi.launch(tmp_path, "-t", "-e", "MPI", "./program")

    database = check_against_ledger(tmp_path)
    assert database.paths("MPI calls")["main thread", "main", "collectives", "MPI_Bcast"] == 3
    polls = by_leaf(database, "MPI calls")["MPI_Test"] - 3
    assert sum(map(len, table(database.folder, "calls"))) == sum(database.paths("MPI calls").values()) - polls
    # Messages that differ only in their communicators.
    assert len({record[2] for _, _, record in received(database) if record[3] in (40, 124, 128, 132, 136)}) == 5


@pytest.mark.parametrize("binding", ["mpif.h", "mpi", "mpi_f08"])
def test_calls_from_fortran_are_exact_and_have_their_c_names(mpi, binding, tmp_path):
    mpi.build(tmp_path, CALLS / "ledger.F90", f"-DBINDING={['mpif.h', 'mpi', 'mpi_f08'].index(binding) + 1}")
    mpi.launch(tmp_path, "-t", "-e", "MPI", "./program")

    database = check_against_ledger(tmp_path)
    assert {path[-2] for path in database.paths("MPI calls") if path[-1] == "MPI_Bcast"} <= {"ledger", "MAIN__"}


def test_over_ucx_calls_are_exact_and_what_mpi_reads_and_allocates_is_left_out(tmp_path):
    if "pml: ucx" not in run(["ompi_info"], tmp_path).out:
        cannot("this Open MPI has no UCX")
    mpi = open_mpi("--mca", "pml", "ucx", "--mca", "pml_ucx_tls", "any", "--mca", "pml_ucx_devices", "any")
    mpi.build(tmp_path, CALLS / "ledger.c")
    mpi.launch(tmp_path, *ALL_EVENTS, "./program")

    database = check_against_ledger(tmp_path, is_traced=False)
    written, read = database.paths("IO bytes written"), database.paths("IO bytes read")
    ledgers = sum(path.stat().st_size for path in tmp_path.glob("ledger.?"))
    assert cost(written, "files", "MPI_File_write_at") == 48000
    assert sum(written.values()) == 48000 + ledgers
    assert cost(read, "main") == cost(read, "files", "MPI_File_read_at") == 12000
    allocated = database.paths("Bytes allocated")
    assert cost(allocated, "MPI_Init") == cost(allocated, "collectives") == 0
    assert {path[0] for path in [*read, *allocated]} == {"main thread"}


def test_an_mpi_that_is_loaded_privately_is_counted(mpi, tmp_path):
    mpi.build(tmp_path, CALLS / "ledger.c", "-shared", "-fPIC", output="library.so")
    run(["gcc", CALLS / "host.c", "-o", "host"], tmp_path)
    mpi.launch(tmp_path, "-t", "-e", "MPI", "./host", "./library.so")
    check_against_ledger(tmp_path)


@pytest.mark.parametrize("place", ["preloaded", "executable"])
def test_another_pmpi_tool_keeps_working_and_its_own_calls_are_not_counted(place, tmp_path):
    mpi = open_mpi()
    mpi.build(tmp_path, CALLS / "tool.c", "-shared", "-fPIC", output="tool.so")
    mpi.build(tmp_path, CALLS / "ledger.c", *([CALLS / "tool.c"] if place == "executable" else []))
    preload = ["env", f"LD_PRELOAD={tmp_path}/tool.so"] if place == "preloaded" else []
    result = run([*mpi.launcher, "-n", 3, *preload, BIN / "prof-run", "-t", "-e", "MPI", "./program"], tmp_path)

    assert result.err.count("the tool saw 40 sends") == 3
    check_against_ledger(tmp_path)


@pytest.mark.parametrize("source", ["ledger.c", "ledger.F90"])
def test_an_mpi_that_is_linked_statically_is_counted_through_the_archive(source, tmp_path):
    mpi = mpich()
    headers = run(["objdump", "-p", MPICH_LIBRARIES / "libmpich.so"], tmp_path).out
    needs = [f"-l:{name}" for name in re.findall(r"NEEDED +(lib\S+)", headers)]
    mpi.libraries = [*ARCHIVE, MPICH_LIBRARIES / "libmpichfort.a", MPICH_LIBRARIES / "libmpich.a", *needs]
    mpi.build(tmp_path, CALLS / source, "-DBINDING=2")
    run([*mpi.launcher, "-n", 3, "./program"], tmp_path, env=mpi.environment)
    mpi.launch(tmp_path, "-t", "-e", "MPI", "./program")
    check_against_ledger(tmp_path)


def test_the_archive_does_no_harm_with_a_shared_mpi(tmp_path):
    mpi = open_mpi()
    mpi.build(tmp_path, CALLS / "ledger.c", *ARCHIVE)
    mpi.launch(tmp_path, "-t", "-e", "MPI", "./program")
    check_against_ledger(tmp_path)


def test_messages_of_concurrent_threads_are_paired(mpi, tmp_path):
    mpi.build(tmp_path, CALLS / "threads.c", "-pthread")
    mpi.launch(tmp_path, "-t", "-e", "MPI", "./program", ranks=2)

    database = analyze(tmp_path)
    pairs = received(database)
    assert sorted((sender, record[5], record[3]) for sender, _, record in pairs) == [
        (sender, size // 300, size) for sender in range(2) for size in range(1200)]
    assert all(record[0] <= record[1] for _, _, record in pairs)
    assert cost(database.paths("MPI bytes sent"), "exchange", "MPI_Isend") == 2 * sum(range(1200))


def test_an_unrecognised_mpi_is_passed_through_and_the_summary_says_so(tmp_path):
    run(["gcc", "-DLIBRARY", "-shared", "-fPIC", CALLS / "strange_mpi.c", "-o", "libmpi.so"], tmp_path)
    run(["gcc", CALLS / "strange_mpi.c", "./libmpi.so", "-o", "program"], tmp_path)
    measure(["./program"], tmp_path, "-t", "-e", "MPI")

    assert not analyze(tmp_path).paths("MPI calls")
    assert "no MPI call was counted" in " ".join(run([BIN / "prof-report", "database"], tmp_path).out.split())


@pytest.mark.parametrize("flags", [[], ["-t"]], ids=["counter", "clock"])
def test_a_call_is_timed_between_what_it_waits_for_and_what_the_program_sees(mpi, flags, tmp_path):
    mpi.build(tmp_path, CALLS / "timed.c")
    at_most = float(mpi.launch(tmp_path, "-e", "MPI", *flags, "./program", ranks=2).out)

    # The counter is calibrated to 0.01%, and a time server may bend the clock by 0.05%.
    assert 0.3 * 0.999 <= cost(analyze(tmp_path).paths("MPI time"), "MPI_Sendrecv") <= at_most * 1.001


@pytest.mark.parametrize("call, ending", [("MPI_Recv", SIGTERM), ("MPI_Ssend", SIGKILL), ("MPI_Ssend", SIGTERM),
                                          ("MPI_Allreduce", SIGKILL)])
def test_a_call_that_is_still_running_at_a_kill_has_its_time(call, ending, tmp_path):
    open_mpi().build(tmp_path, CALLS / "deadlock.c", "-pthread")
    result = measure(["./program", call, int(ending)], tmp_path, "-e", "MPI", ranks=2, status=None)

    # Under SIGKILL, the end is known only from the last sample.
    assert float(result.out.split()[0]) / 2 < cost(analyze(tmp_path).paths("MPI time"), "main", call) < result.wall


def test_failed_calls_send_nothing_and_exceptions_pass_through(tmp_path):
    run(["mpicxx", CALLS / "errors.cpp", "-o", "program"], tmp_path)
    measure(["./program"], tmp_path, "-e", "MPI", ranks=1)

    database = analyze(tmp_path)
    assert by_leaf(database, "MPI calls")["MPI_Barrier"] == 5
    assert not database.paths("MPI bytes sent")


def test_a_trace_alone_counts_nothing_but_knows_when_mpi_started(tmp_path):
    open_mpi().build(tmp_path, CALLS / "threads.c", "-pthread")
    measure(["./program"], tmp_path, "-t", ranks=2)

    assert "MPI calls" not in analyze(tmp_path).inclusive_id
    ready_time = slice(96, 104)
    assert [any(path.read_bytes()[ready_time]) for path in tmp_path.glob("measurements/*.prof")] == [True, True]


def test_lammps_computes_the_same_with_every_call_counted(tmp_path):
    if not shutil.which("lmp"):
        pytest.skip("LAMMPS is not installed")
    command = lammps_melt(tmp_path, 100)

    def steps(printed):
        return printed[printed.index("Step"):printed.index("Loop time")]

    alone = steps(run(["mpiexec", "-n", 2, *command], tmp_path).out)
    assert steps(measure(command, tmp_path, "-t", *ALL_EVENTS, ranks=2).out) == alone
    database = analyze(tmp_path)
    assert len(received(database)) > 400
    assert report("summary", tmp_path)["dropped_samples"] == 0


def test_elk_computes_the_same_with_every_call_counted(tmp_path):
    if not shutil.which("elk-lapw"):
        pytest.skip("Elk is not installed")
    blocks = {"tasks": "0", "maxscl": "2", "sppath": "'/usr/share/elk-lapw/species/'", "scale": "3.8267",
              "avec": "1 1 0\n1 0 1\n0 1 1", "atoms": "1\n'Al.in'\n1\n0 0 0 0 0 0", "ngridk": "4 4 4"}
    (tmp_path / "elk.in").write_text("".join(f"{name}\n{lines}\n\n" for name, lines in blocks.items()))
    energies, threads = tmp_path / "TOTENERGY.OUT", {"OMP_NUM_THREADS": "1"}
    run(["mpiexec", "-n", 2, "elk-lapw"], tmp_path, env=threads)
    alone = energies.read_text()
    energies.unlink()
    measure(["elk-lapw"], tmp_path, *ALL_EVENTS, ranks=2, env=threads)

    assert energies.read_text() == alone != ""
    assert by_leaf(analyze(tmp_path), "MPI bytes sent")["MPI_Allreduce"] > 0


def test_calls_from_mpi4py_are_counted(tmp_path):
    pytest.importorskip("mpi4py")
    script = """from mpi4py.MPI import COMM_WORLD as world
for _ in range(100): world.Sendrecv(bytearray(1000), 1 - world.rank, 0, bytearray(1000))"""
    measure([sys.executable, "-c", script], tmp_path, "-t", *ALL_EVENTS, ranks=2)

    database = analyze(tmp_path)
    assert by_leaf(database, "MPI bytes sent") == {"MPI_Sendrecv": 200_000}
    assert len(received(database)) == 200
