"""Which process is which rank: by MPI, by launchers, in Slurm's shells, and among spawned workers."""

import shutil

import pytest
from kit.commands import BIN, PROGRAMS, analyze, cost, measure, mpiexec, report, run
from kit.facts import notes, run_facts, table
from kit.mpis import FAMILIES, mpich, open_mpi

SOURCES = PROGRAMS / "mpi"
PROGRAM, HELPER = 0, 1
SLURM_SHELL = {"SLURM_JOB_ID": "5", "SLURM_STEP_ID": "0", "SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "4",
               "SLURM_PTY_PORT": "1"}
CRAY_PLUGIN = {"PALS_RANKID": "0", "PALS_APID": "5.0", "PMI_RANK": "0", "PMI_SIZE": "4"}


def processes(folder, role):
    """{pid: rank}"""
    return {record[1]: record[0] for record in table(folder / "database", "processes")[0] if record[4] == role}


def check_ring(folder, printed, ranks):
    """Returns {pid of a rank's parent: its rank}."""
    lines = [list(map(int, line.split())) for line in printed.splitlines()]
    facts = run_facts(analyze(folder).folder)
    assert processes(folder, PROGRAM) == {pid: rank for rank, pid, _ in lines}
    assert (facts["ranks"], facts["missing_ranks"]) == (ranks, []) and "--run" not in notes(folder / "database")
    return {parent: rank for rank, _, parent in lines}


def peers(folder):
    return sorted((row["from"], row["to"]) for row in report("mpi", folder)["peers"])


@pytest.mark.parametrize("flags", [[], ["-t", "-e", "MPI"]], ids=["default", "traced"])
def test_reordered_ranks_are_mpis_and_their_shells_follow_them(flags, tmp_path):
    open_mpi().build(tmp_path, SOURCES / "ring.c")
    # Open MPI itself does not read this variable.
    reorder = ["sh", "-c", 'OMPI_COMM_WORLD_RANK=$((2 - OMPI_COMM_WORLD_RANK)) exec "$@"', "sh"]
    result = run([*mpiexec(3), *reorder, BIN / "prof-run", *flags, "sh", "-c", "./program; :"], tmp_path)

    shells = check_ring(tmp_path, result.out, 3)
    assert shells.items() <= processes(tmp_path, HELPER).items()
    if flags:
        assert peers(tmp_path) == [(0, 1), (1, 2), (2, 0)]
        assert run_facts(tmp_path / "database")["unpaired_sends"] == 0


def test_ranks_are_one_run_though_the_launcher_gives_no_size(tmp_path):
    open_mpi().build(tmp_path, SOURCES / "ring.c")
    command = [*mpiexec(3), "env", "-u", "OMPI_COMM_WORLD_SIZE", BIN / "prof-run", "./program"]
    check_ring(tmp_path, run(command, tmp_path).out, 3)


@pytest.mark.parametrize("options, inherited", [
    ([], {"PALS_RANKID": "0", "PALS_APID": "5.0"}), (["-pmi-port"], {}), (["-pmi-port"], {"PALS_RANKID": "0"}),
], ids=["on-a-cray", "no-variables", "only-the-proxys-variables"])
def test_hydras_ranks_are_one_run(options, inherited, tmp_path):
    mpi = mpich()
    mpi.build(tmp_path, SOURCES / "ring.c")
    mpi.launcher += options
    mpi.environment |= inherited
    check_ring(tmp_path, mpi.launch(tmp_path, "./program").out, 3)


@pytest.mark.parametrize("method, is_noted", [("1", False), ("3", True)])
def test_reordering_is_noted_where_mpi_cannot_be_asked(method, is_noted, tmp_path):
    measure(["true"], tmp_path, env={"PMI_RANK": "0", "PMI_SIZE": "1", "MPICH_RANK_REORDER_METHOD": method})
    assert ("task numbers" in notes(analyze(tmp_path).folder)) == is_noted


def in_slurm_shell(folder, steps, variables=SLURM_SHELL):
    if not shutil.which("script"):
        pytest.skip("there is no `script` to give a shell a terminal")
    return run(["script", "-qec", f"PATH={BIN}:$PATH; {steps}", "/dev/null"], folder, {**variables, "SHELL": "/bin/sh"})


@pytest.mark.parametrize("plugin", [{}, CRAY_PLUGIN], ids=["slurm", "cray"])
def test_in_slurms_shell_a_serial_program_is_a_whole_run_and_is_analysed_without_mpi(plugin, tmp_path):
    steps = "prof-run sh -c 'true | cat' < /dev/null && prof-analyze measurements < /dev/null > summary"
    assert "copies" not in in_slurm_shell(tmp_path, steps, SLURM_SHELL | plugin).out
    assert run_facts(tmp_path / "database")["ranks"] == 0 and not processes(tmp_path, HELPER)


@pytest.mark.parametrize("detach", ["", "setsid -w"], ids=["new-step", "no-terminal"])
def test_the_tasks_of_a_later_srun_from_that_shell_are_ranks(detach, tmp_path):
    in_slurm_shell(tmp_path, f"for task in 0 1; do {detach} env SLURM_STEP_ID=1 SLURM_PROCID=$task "
                             "SLURM_STEP_NUM_TASKS=2 prof-run true; done")
    analyze(tmp_path)
    assert sorted(processes(tmp_path, PROGRAM).values()) == [0, 1]


def test_a_task_that_srun_gave_the_terminal_is_a_rank(tmp_path):
    in_slurm_shell(tmp_path, "SLURM_TASK_PID=$$ exec prof-run true")
    assert run_facts(analyze(tmp_path).folder)["missing_ranks"] == [1, 2, 3]


@pytest.mark.parametrize("task, ranks", [("sh steps", 4), ("sh < steps", 0)], ids=["script", "shell"])
def test_a_script_that_srun_gave_the_terminal_runs_as_a_rank_and_a_shell_does_not(task, ranks, tmp_path):
    (tmp_path / "steps").write_text("prof-run true; :")
    in_slurm_shell(tmp_path, f"""bash -c 'exec -a slurmstepd sh -c "{task}; :"'""")
    assert run_facts(analyze(tmp_path).folder)["ranks"] == ranks


def test_alone_analyses_in_one_process_whatever_the_launcher_says(tmp_path):
    measure(["true"], tmp_path)
    task = {"SLURM_STEP_ID": "0", "SLURM_PROCID": "2", "SLURM_STEP_NUM_TASKS": "4"}
    result = run([BIN / "prof-analyze", "--alone", "measurements"], tmp_path, task)
    assert result.out and "copies" not in result.err and (tmp_path / "database/meta.db").exists()


@pytest.mark.parametrize("ranks", [0, 2], ids=["singleton", "launched"])
def test_spawned_workers_are_measured_and_numbered_after_their_parents(ranks, tmp_path):
    open_mpi().build(tmp_path, SOURCES / "spawn.c", "-O1")
    result = measure(["./program"], tmp_path, "-t", "-e", "MPI", ranks=ranks)

    assert sorted(result.out.splitlines()) == ["./program a b", "./program alone", "./program alone", "./program c"]
    database = analyze(tmp_path)
    first = max(ranks, 1)
    assert sorted(processes(tmp_path, PROGRAM).values()) == list(range(first + 4))
    assert peers(tmp_path) == [(first + rank, first + (rank ^ 1)) for rank in range(4)]
    facts = run_facts(database.folder)
    assert (facts["missing_ranks"], facts["unpaired_sends"], facts["unpaired_receives"]) == ([], 0, 0)
    assert cost(database.paths("CPUTIME"), "crunch") > 0.2
    assert f"started ranks {first}-{first + 3}" in notes(database.folder)
    assert not list(tmp_path.glob("measurements/.spawn*"))


def test_workers_that_fortran_spawns_are_measured_with_default_flags(tmp_path):
    open_mpi().build(tmp_path, SOURCES / "spawn.c", "-O1", output="worker")
    open_mpi().build(tmp_path, SOURCES / "spawn.f90")
    measure(["./program", "worker"], tmp_path, ranks=1)

    assert cost(analyze(tmp_path).paths("CPUTIME"), "crunch") > 0.1
    assert sorted(processes(tmp_path, PROGRAM).values()) == [0, 1, 2]


def test_workers_that_cannot_be_measured_are_counted_in_a_note(tmp_path):
    open_mpi().build(tmp_path, SOURCES / "spawn.c", "-O1")
    (tmp_path / "worker.c").write_text('int main(int argc, char** argv) { return execv("./program", argv); }')
    run(["gcc", "-w", "-static", "worker.c", "-o", "worker"], tmp_path)
    measure(["./program", "./worker"], tmp_path, ranks=1)
    assert "4 workers that could not be measured" in notes(analyze(tmp_path).folder)


def test_spawning_a_program_that_is_not_there_fails_as_it_does_alone(tmp_path):
    open_mpi().build(tmp_path, SOURCES / "spawn.c")
    alone = run([*mpiexec(1), "./program", "./absent"], tmp_path, status=None)
    measured = measure(["./program", "./absent"], tmp_path, ranks=1, status=alone.status)
    assert "./absent" in measured.err and "plumbline-worker" not in measured.err


def test_a_singletons_daemon_is_a_helper(tmp_path):
    open_mpi().build(tmp_path, SOURCES / "ring.c")
    pid = int(measure(["./program"], tmp_path).out.split()[1])
    analyze(tmp_path)
    assert processes(tmp_path, PROGRAM) == {pid: -1}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_launcher_under_prof_run_is_a_helper(family, tmp_path):
    mpi = FAMILIES[family]()
    mpi.build(tmp_path, SOURCES / "ring.c")
    result = measure([*mpi.launcher, "-n", 2, "./program"], tmp_path, env=mpi.environment)
    assert check_ring(tmp_path, result.out, 2).keys() <= processes(tmp_path, HELPER).keys()


def test_a_daemon_is_a_helper_though_nothing_was_seen_to_start_mpi(tmp_path):
    shutil.copy(shutil.which("sleep"), tmp_path / "prted")
    printed = measure(["sh", "-c", "echo $$; ./prted 0 & echo $!; wait"], tmp_path).out
    shell, daemon = map(int, printed.split())
    analyze(tmp_path)
    assert (list(processes(tmp_path, PROGRAM)), list(processes(tmp_path, HELPER))) == ([shell], [daemon])


def test_mpi_programs_that_a_script_runs_in_turn_are_all_the_program(tmp_path):
    open_mpi().build(tmp_path, SOURCES / "ring.c")
    printed = measure(["sh", "-c", "./program; ./program; :"], tmp_path).out
    analyze(tmp_path)
    assert set(processes(tmp_path, PROGRAM)) == {int(line.split()[1]) for line in printed.splitlines()}


def test_a_forked_child_that_starts_mpi_is_the_rank(tmp_path):
    (tmp_path / "forks.c").write_text("""int main() {
  if (fork()) return wait(0) < 0;
  return MPI_Init(0, 0) + !printf("%d", getpid()) + MPI_Finalize();
}""")
    open_mpi().build(tmp_path, tmp_path / "forks.c")
    pid = int(measure(["./program"], tmp_path, ranks=1).out)
    analyze(tmp_path)
    assert processes(tmp_path, PROGRAM) == {pid: 0}
