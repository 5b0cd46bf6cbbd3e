"""The ways in which a program finds MPI's functions, and the binary interfaces behind them."""

import pytest
from kit.commands import PROGRAMS, analyze, measure, run
from kit.facts import notes, run_facts, table
from kit.mpis import by_leaf, mpich, open_mpi

SOURCES = PROGRAMS / "mpi"
HOST = PROGRAMS / "calls/host.c"
LIBRARY = ["-shared", "-fPIC"]
EVENTS = ["-t", "-e", "MPI", "-e", "IO", "-e", "MEMORY"]
ISOLATED = {"OMPI_MCA_ess_singleton_isolated": "1"}


def gcc(folder, source, *flags, output="program"):
    run(["gcc", "-g", "-w", source, *flags, "-o", output], folder)


@pytest.mark.parametrize("has_mpi", [False, True], ids=["no-mpi", "mpi"])
@pytest.mark.parametrize("form", ["executable", "sealed", "plug-in", "plug-in-of-gprof"])
def test_a_probe_finds_what_it_finds_alone_and_its_calls_are_counted(form, has_mpi, tmp_path):
    flags = {"executable": [], "sealed": ["-fno-plt", "-Wl,-z,now"]}.get(form, LIBRARY)
    gcc(tmp_path, SOURCES / "probes.c", *flags, *["-Wl,--no-as-needed", "-lmpi"] * has_mpi)
    gcc(tmp_path, HOST, *["-pg", "-rdynamic"] * form.endswith("gprof"), output="host")
    command = ["./host", "./program"] if flags == LIBRARY else ["./program"]
    alone = run(command, tmp_path, ISOLATED, status=None)

    measured = measure(command, tmp_path, *EVENTS, env=ISOLATED, status=alone.status)
    assert (measured.out, measured.err) == (alone.out, alone.err)
    assert f"MPI_Barrier {has_mpi:d} {has_mpi:d}" in alone.out and "MPI_Bcast_c 0 0 0" in alone.out
    assert by_leaf(analyze(tmp_path), "MPI calls")["MPI_Barrier"] == 3 * has_mpi


def test_a_library_that_lacks_an_mpi_function_still_fails_to_load(tmp_path):
    (tmp_path / "library.c").write_text("int main() { return MPI_Bcast_c(); }")
    (tmp_path / "opener.c").write_text('#include <dlfcn.h>\nint main() { return !!dlopen("./library.so", RTLD_NOW); }')
    gcc(tmp_path, "library.c", *LIBRARY, output="library.so")
    gcc(tmp_path, "opener.c")
    measure(["./program"], tmp_path, "-e", "MPI")


@pytest.mark.parametrize("binding", ["0", "RTLD_DEEPBIND"])
def test_functions_that_are_taken_from_the_handle_are_counted(binding, tmp_path):
    gcc(tmp_path, SOURCES / "from_handle.c", *LIBRARY, output="library.so")
    (tmp_path / "opener.c").write_text(f"""#include <dlfcn.h>
int main() {{ return ((int (*)())dlsym(dlopen("./library.so", RTLD_LAZY | {binding}), "main"))(); }}""")
    gcc(tmp_path, "opener.c")
    measure(["./program"], tmp_path, "-e", "MPI", ranks=2)
    assert by_leaf(analyze(tmp_path), "MPI calls") == {"MPI_Init": 2, "MPI_Barrier": 200, "MPI_Finalize": 2}


def test_an_mpi_in_another_namespace_is_named_as_not_counted(tmp_path):
    gcc(tmp_path, SOURCES / "mock_mpi.c", *LIBRARY, output="libmpi.so")
    (tmp_path / "opener.c").write_text("""#include <dlfcn.h>
int main() { return ((int (*)())dlsym(dlmopen(LM_ID_NEWLM, "./libmpi.so", RTLD_NOW), "MPI_Init"))(); }""")
    gcc(tmp_path, "opener.c", "-D_GNU_SOURCE")
    measure(["./program"], tmp_path, "-e", "MPI")
    assert "dlmopen" in notes(analyze(tmp_path).folder)


def test_a_program_at_a_fixed_address_may_take_the_address_of_a_function(tmp_path):
    (tmp_path / "fixed.c").write_text("""#include <mpi.h>\n#include <dlfcn.h>
int main() {
  int (*volatile own)(MPI_Comm) = MPI_Barrier, (*found)(MPI_Comm) = dlsym(0, "MPI_Barrier");
  return MPI_Init(0, 0) + own(MPI_COMM_WORLD) + found(MPI_COMM_WORLD) + MPI_Finalize() + (own != found);
}""")
    open_mpi().build(tmp_path, tmp_path / "fixed.c", "-fno-pie", "-no-pie")
    measure(["./program"], tmp_path, "-e", "MPI", env=ISOLATED)
    assert by_leaf(analyze(tmp_path), "MPI calls")["MPI_Barrier"] == 2


def measure_standard_user(folder, version):
    gcc(folder, SOURCES / "mock_mpi.c", *LIBRARY, f"-DSTANDARD={version}", output="libmpi_abi.so")
    gcc(folder, SOURCES / "standard_user.c", "./libmpi_abi.so")
    measure(["./program"], folder, "-t", "-e", "MPI")
    return analyze(folder)


def test_the_standard_interface_is_counted_and_traced(tmp_path):
    database = measure_standard_user(tmp_path, 1)

    assert by_leaf(database, "MPI bytes sent") == {"MPI_Send": 64}
    assert [(record[3], record[5]) for record in table(database.folder, "messages")[0]] == [(24, 0), (40, 1)]
    assert run_facts(database.folder)["unpaired_sends"] == 0


@pytest.mark.parametrize("version", [-1, 2], ids=["draft", "later"])
def test_another_version_of_the_standard_interface_is_passed_through(version, tmp_path):
    database = measure_standard_user(tmp_path, version)

    assert not database.paths("MPI calls")
    assert "none of the binary interfaces" in notes(database.folder)


@pytest.mark.parametrize("name, sent", [("MPIR_F08_MPI_IN_PLACE", 80), ("under_another_name", 0)])
def test_the_send_type_of_a_gather_in_place_from_mpi_f08_is_left_alone(name, sent, tmp_path):
    gcc(tmp_path, SOURCES / "mock_mpi.c", *LIBRARY, output="libmpi.so")
    gcc(tmp_path, SOURCES / "in_place.c", *LIBRARY, "-DBINDINGS", f"-DIN_PLACE={name}", output="libmpifort.so")
    gcc(tmp_path, SOURCES / "in_place.c", f"-DIN_PLACE={name}", "./libmpifort.so", "./libmpi.so")
    measure(["./program"], tmp_path, "-e", "MPI")

    database = analyze(tmp_path)
    assert by_leaf(database, "MPI calls")["MPI_Allgather"] == 1
    assert by_leaf(database, "MPI bytes sent")["MPI_Allgather"] == sent
    assert ("MPI_IN_PLACE" in notes(database.folder)) == (sent == 0)


def test_partitioned_sends_are_counted_and_sessions_are_named(tmp_path):
    mpi = mpich()
    mpi.build(tmp_path, SOURCES / "partitions.c")
    mpi.launch(tmp_path, "-t", "-e", "MPI", "./program", ranks=2)

    database = analyze(tmp_path)
    assert by_leaf(database, "MPI bytes sent") == {"MPI_Start": 3 * 4 * 10 * 8}
    assert by_leaf(database, "MPI calls")["MPI_Pready_range"] == 3
    assert "sessions" in notes(database.folder) and "unpaired" not in notes(database.folder)
