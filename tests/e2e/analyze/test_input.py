"""Measurements as users really have them: untidy, mixed, incomplete and damaged."""

import random
import shutil
import struct

import pytest
from kit.commands import BIN, analyze, report, run
from kit.facts import contents, notes, run_facts, table
from kit.forge import EPOCH, EXECED, FORKED, HAS_MPI, MS, SECOND, SIGNALLED, UNFINISHED, Forge
from kit.hpcdb import Database


@pytest.fixture
def forge(tmp_path):
    return Forge(tmp_path / "measurements")


def add_run(forge, name, ranks, size=None, **options):
    """Each rank spends a second in `name`. Returns their files."""
    files = []
    for rank in ranks:
        forge.process(rank, size or len(ranks), **options).path(name).charge(SECOND)
        files.append(forge.latest)
    return files


def seconds_by_rank(database):
    found = {}
    for profile in database.profiles:
        for path, seconds in database.paths("CPUTIME", profile).items():
            found.setdefault(profile.ids.get("RANK"), {})[path[-1]] = seconds
    return found


def analyze_run(folder, number):
    run([BIN / "prof-analyze", "--run", number, "-o", f"run{number}", "measurements"], folder)
    return seconds_by_rank(Database(folder / f"run{number}"))


def test_a_folder_that_was_archived_moved_littered_and_made_read_only_gives_the_same_bytes(forge, tmp_path):
    files = add_run(forge, "solve", range(3), job=7)
    forge.write()
    clean = contents(analyze(tmp_path).folder)

    moved = tmp_path / "mes données (2)"
    shutil.unpack_archive(shutil.make_archive(tmp_path / "saved", "gztar", forge.folder), moved)
    shutil.rmtree(forge.folder)
    for stray in (".DS_Store", "notes.txt", "old.prof", "broken.struct", f"._{files[0].name}"):
        (moved / stray).write_text("stray")
    (moved / "folder-1-1.prof").mkdir()
    shutil.copy(moved / files[0].name, moved / f"{files[0].stem} copy.prof")
    (moved / files[1].name).rename(moved / files[1].name.upper())
    run(["chmod", "-R", "a-w", moved], tmp_path)
    result = run([BIN / "prof-analyze", "-o", "résultat final", moved, f"{moved}/"], tmp_path)
    run(["chmod", "-R", "u+w", moved], tmp_path)
    assert result.err == "" and contents(tmp_path / "résultat final") == clean


@pytest.mark.parametrize("jobs", [(11, 12), (11, 11), (0, 0)], ids=["job ids", "a repeated id", "no id"])
def test_the_newest_of_several_runs_is_taken_and_another_can_be_picked(forge, tmp_path, jobs):
    add_run(forge, "first", range(3), job=jobs[0])
    add_run(forge, "second", range(3), job=jobs[1], started=EPOCH + 20 * MS)
    forge.write()

    assert "2 runs" in run([BIN / "prof-analyze", "measurements"], tmp_path).err
    assert seconds_by_rank(Database(tmp_path / "database")) == {rank: {"second": 1} for rank in range(3)}
    assert analyze_run(tmp_path, 1) == {rank: {"first": 1} for rank in range(3)}
    refusal = run([BIN / "prof-analyze", "--run", "3", "measurements"], tmp_path, status=1).err
    assert "no run `3`" in refusal and "2 (2023-11-14 22:13:20 UTC, 3 ranks)" in refusal


def test_runs_without_a_launcher_stay_apart_and_keep_their_children(forge, tmp_path):
    for launch, name in ((1, "first"), (2, "second")):
        forge.process(launch=launch, started=EPOCH + launch).path(name).charge(SECOND)
        forge.process(launch=launch, started=EPOCH + launch, flags=FORKED).path(f"child of {name}").charge(SECOND)
    forge.write()
    assert analyze_run(tmp_path, 1) == {None: {"first": 1, "child of first": 1}}
    assert len({profile.ids["THREAD"] for profile in analyze(tmp_path).profiles}) == 2


def test_a_run_is_not_split_by_late_ranks_or_wrong_clocks(forge, tmp_path):
    for rank in range(4):
        forge.process(rank, 4, host=f"node{rank}", started=EPOCH + rank * 3600 * SECOND).path("solve").charge(SECOND)
    forge.write()
    assert seconds_by_rank(analyze(tmp_path)) == {rank: {"solve": 1} for rank in range(4)}


def test_runs_of_one_job_id_are_not_mixed_when_each_lacks_a_rank(forge, tmp_path):
    for number, ranks in enumerate(([0, 1, 2], [0, 2, 3], [0, 1, 3])):
        for rank in ranks:
            skew = 1000 * SECOND * (rank // 2)
            add_run(forge, f"run {number}", [rank], 4, job=7, host=f"node{rank // 2}",
                    started=EPOCH + (0, 30, 100)[number] * SECOND + rank * MS + skew)
    forge.write()
    assert analyze_run(tmp_path, 1) == {rank: {"run 0": 1} for rank in (0, 1, 2)}
    assert analyze_run(tmp_path, 2) == {rank: {"run 1": 1} for rank in (0, 2, 3)}
    assert analyze_run(tmp_path, 3) == {rank: {"run 2": 1} for rank in (0, 1, 3)}


def test_the_folders_of_several_nodes_are_one_run_and_one_alone_brings_a_hint(tmp_path):
    for node in range(2):
        forge = Forge(tmp_path / f"nodes/{node}")
        add_run(forge, "solve", [2 * node, 2 * node + 1], 4, job=7, host=f"node{node}")
        forge.write()

    assert run([BIN / "prof-analyze", "-o", "both", "nodes/1", "nodes/0"], tmp_path).err == ""
    assert len(seconds_by_rank(Database(tmp_path / "both"))) == 4
    assert contents(analyze(tmp_path, "nodes", "parent").folder) == contents(tmp_path / "both")
    half = run([BIN / "prof-analyze", "nodes/0"], tmp_path).err
    assert "Ranks 2-3 of 4 are missing" in half and "own disk" in half
    assert report("summary", tmp_path)["missing_ranks"] == [2, 3]


def test_one_missing_rank_is_named_without_blaming_a_node(forge, tmp_path):
    add_run(forge, "solve", [0, 1, 3], 4, job=7)
    forge.write()
    assert notes(analyze(tmp_path).folder) == "Rank 2 of 4 is missing from the measurements."


def test_ranks_that_were_left_out_on_purpose_are_not_missing(forge, tmp_path):
    add_run(forge, "solve", [1], 4, job=7, fraction=0.25)
    forge.write()
    assert run_facts(analyze(tmp_path).folder)["missing_ranks"] == []


def test_shells_helpers_and_forked_children_are_shown_but_are_no_ranks(forge, tmp_path):
    for rank in range(2):
        inherited = {"rank": rank, "ranks": 2, "job": 7, "launch": 1 + rank}
        forge.process(**inherited, pid=100 + rank, ending=EXECED, command="sh").path(f"shell {rank}").charge(9 * SECOND)
        forge.process(**inherited, pid=100 + rank, flags=HAS_MPI, booted=600 * SECOND).path("solve").charge(SECOND)
        forge.process(**inherited, flags=HAS_MPI | FORKED).path(f"child {rank}").charge(5 * SECOND)
    forge.write()

    database = analyze(tmp_path)
    assert seconds_by_rank(database) == {
        0: {"solve": 1}, 1: {"solve": 1}, None: {"shell 0": 9, "shell 1": 9, "child 0": 5, "child 1": 5}}
    assert len({tuple(profile.ids.items()) for profile in database.profiles}) == 6
    assert run_facts(database.folder)["command"] == "app"


def test_without_mpi_the_costliest_process_is_the_rank(forge, tmp_path):
    forge.process(0, 1, launch=1).path("wrapper").charge(SECOND)
    forge.process(0, 1, launch=1).path("solve").charge(2 * SECOND).write()
    assert seconds_by_rank(analyze(tmp_path)) == {0: {"solve": 2}, None: {"wrapper": 1}}


def test_a_wrapper_does_not_stand_in_for_a_rank_whose_file_is_lost(forge, tmp_path):
    add_run(forge, "solve", [0], 2, job=7, flags=HAS_MPI)
    add_run(forge, "wrapper", [1], 2, job=7)
    forge.write()
    assert run_facts(analyze(tmp_path).folder)["missing_ranks"] == [1]


def test_a_singletons_daemon_and_a_measured_launcher_are_helpers(forge, tmp_path):
    forge.process(launch=1, flags=HAS_MPI).path("solve").charge(SECOND)
    forge.process(launch=1).path("orted").charge(2 * SECOND)
    forge.process(launch=2, started=EPOCH + 1).path("mpiexec").charge(SECOND)
    add_run(forge, "solve", range(2), job=7, launch=2, started=EPOCH + 1, flags=HAS_MPI)
    forge.write()

    assert analyze_run(tmp_path, 2) == {0: {"solve": 1}, 1: {"solve": 1}, None: {"mpiexec": 1}}
    analyze_run(tmp_path, 1)
    assert [process[4] for process in table(tmp_path / "run1", "processes")[0]] == [0, 1]


def test_killed_ranks_are_named_and_their_costs_kept(forge, tmp_path):
    add_run(forge, "solve", [0], 4, job=7)
    add_run(forge, "solve", [1, 2], 4, job=7, ending=SIGNALLED, end_code=15)
    add_run(forge, "solve", [3], 4, job=7, ending=UNFINISHED)
    forge.write()

    database = analyze(tmp_path)
    assert len(seconds_by_rank(database)) == 4 and run_facts(database.folder)["killed_ranks"] == [1, 2, 3]
    assert "Ranks 1-2 were killed by signal 15" in notes(database.folder)
    assert "Rank 3 was killed, or still running on another host" in notes(database.folder)


def busy_ranks(forge):
    """Two ranks, each with a second in each of 40 functions. Returns the file of the second."""
    for rank in range(2):
        forge.process(rank, 2, job=7)
        for number in range(40):
            forge.path("main", f"f{number}").charge(SECOND)
    forge.write()
    return forge.latest


@pytest.mark.parametrize("length", [0, 100, 3000])
def test_a_truncated_file_is_named_and_the_rest_analysed(forge, tmp_path, length):
    victim = busy_ranks(forge)
    victim.write_bytes(victim.read_bytes()[:length])

    database = analyze(tmp_path)
    found = seconds_by_rank(database)
    assert len(found[0]) == 40 and (0 < len(found[1]) < 40 if length == 3000 else 1 not in found)
    assert run_facts(database.folder)["damaged_files"] == [victim.name]
    assert victim.name in notes(database.folder) and "truncated" in notes(database.folder).lower()


def test_a_file_that_lost_all_but_its_header_to_zeros_is_named(forge, tmp_path):
    victim = busy_ranks(forge)
    victim.write_bytes(victim.read_bytes()[:320].ljust(victim.stat().st_size, b"\0"))
    assert run_facts(analyze(tmp_path).folder)["damaged_ranks"] == [1]


@pytest.mark.parametrize("wrong, kept", [(1 << 62, 39), (41 * SECOND, 39), (2 * SECOND, 41), (0, 39)])
def test_a_damaged_cost_never_passes_in_silence(forge, tmp_path, wrong, kept):
    victim = busy_ranks(forge)
    victim.write_bytes(victim.read_bytes().replace(struct.pack("<IQ", 1, SECOND), struct.pack("<IQ", 1, wrong), 1))

    database = analyze(tmp_path)
    assert sum(seconds_by_rank(database)[1].values()) == kept
    assert f"do not add up: {victim.name} (rank 1)" in notes(database.folder)


def test_random_damage_gives_a_valid_database_whose_total_is_right_or_said_to_be_wrong(forge, tmp_path):
    victim = busy_ranks(forge)
    sound = victim.read_bytes()
    generator = random.Random(1)
    for attempt in range(60):
        start, length = generator.randrange(len(sound) - 64), generator.choice((1, 8, 64))
        garbage = generator.choice((generator.randbytes(length), b"\xff" * length, bytes(length)))
        victim.write_bytes(sound[:start] + garbage + sound[start + length:])
        database = analyze(tmp_path, output=f"attempt{attempt}")
        total = sum(database.paths("CPUTIME").values())
        assert total == 80 or (total <= 120 and notes(database.folder)), f"{garbage!r} at {start}"


def test_a_newer_format_is_refused(forge, tmp_path):
    victim = busy_ranks(forge)
    with victim.open("r+b") as file:
        file.seek(8)
        file.write(struct.pack("<I", 3))
    refusal = run([BIN / "prof-analyze", "measurements"], tmp_path, status=1).err
    assert victim.name in refusal and "version 3" in refusal
    assert [path.name for path in tmp_path.iterdir()] == ["measurements"]


@pytest.mark.parametrize("arguments, status, words", [
    (["absent"], 1, "absent cannot be read"), (["empty"], 1, "no measurements in empty"),
    (["file.tar"], 1, "file.tar is a file"), ([], 2, "Name the folder"), (["-j", "0", "empty"], 2, "-j takes"),
    (["-R", "old", "empty"], 2, "OLD=NEW"), (["--fast", "empty"], 2, "--fast"),
])
def test_a_mistake_gets_one_message_and_leaves_nothing(tmp_path, arguments, status, words):
    (tmp_path / "empty").mkdir()
    (tmp_path / "file.tar").touch()
    result = run([BIN / "prof-analyze", *arguments], tmp_path, status=status)
    assert words in result.err and result.err.count("prof-analyze: ") == 1 and result.out == ""
    assert sorted(path.name for path in tmp_path.iterdir()) == ["empty", "file.tar"]
