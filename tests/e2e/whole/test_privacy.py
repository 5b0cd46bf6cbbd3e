"""Nothing that is written is readable by someone who could not read what went into it, or what it replaces."""

import os
import shutil
import struct

import pytest
from kit.commands import BIN, measure, mpiexec, report, run
from kit.machine import cannot

SOURCE = "int main(void) {\n  for (volatile long i = 0; i < 100000000; i++) {}  // trade secret\n}\n"
EXPORTS = ["html", "pprof", "paraver"]


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("privacy")
    (folder / "main.c").write_text(SOURCE)
    run(["gcc", "-O2", "-g", f"-fdebug-prefix-map={folder}=/built", "main.c", "-o", "app"], folder)
    (folder / "gone").mkdir()
    measure([shutil.copy(folder / "app", folder / "gone")], folder, "-t")
    shutil.rmtree(folder / "gone")
    return folder


@pytest.fixture
def work(measured, tmp_path):
    """A source, its program and their measurements, each in a folder of its own, and all public."""
    for folder in ("code", "bin", "runs/measurements"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copyfile(measured / "main.c", tmp_path / "code/main.c")
    shutil.copyfile(measured / "app", tmp_path / "bin/app")
    (tmp_path / "bin/app").chmod(0o755)
    for file in (measured / "measurements").iterdir():
        shutil.copyfile(file, tmp_path / "runs/measurements" / file.name)
    return tmp_path


@pytest.fixture
def other_group():
    groups = [4242] if os.geteuid() == 0 else [group for group in os.getgroups() if group != os.getegid()]
    return groups[0] if groups else cannot("this user has only one group")


def analyze(work, *flags, ranks=0):
    run([*mpiexec(ranks), BIN / "prof-analyze", "-I", "code", "-I", "bin", *flags, "runs/measurements"], work)
    return work / "database"


def export(work, to, output="out"):
    run([BIN / "prof-report", "export", "--to", to, "-o", output, "database"], work)
    return work / output


def mode(path):
    return path.stat().st_mode & 0o7777


def files(path):
    return [path] if path.is_file() else [each for each in path.rglob("*") if each.is_file()]


def modes(path):
    return {mode(file) for file in files(path)}


def acl(path):
    return [os.getxattr(path, name) for name in os.listxattr(path) if name == "system.posix_acl_access"]


def set_acl(path, *, user, group, others, kind="access"):
    """Besides the usual three, it has an entry for one more user."""
    entries = [(1, 7, -1), (2, user, 4242), (4, group, -1), (16, user | group, -1), (32, others, -1)]
    try:
        os.setxattr(path, f"system.posix_acl_{kind}",
                    struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries))
    except OSError as error:
        cannot(f"no ACL can be set here: {error}")


@pytest.mark.parametrize("umask", [0o022, 0o002, 0o077])
def test_public_inputs_give_outputs_by_the_umask(work, umask):
    os.umask(umask)
    database = analyze(work)
    run([BIN / "prof-struct", "bin/app"], work)
    outputs = [database, work / "app.struct", *(export(work, to, to) for to in EXPORTS)]
    assert b"trade secret" in (database / "report.html").read_bytes()
    assert {file_mode for output in outputs for file_mode in modes(output)} == {0o666 & ~umask}
    assert mode(database) == mode(work / "paraver") == 0o777 & ~umask


@pytest.mark.parametrize("hide", [
    lambda work: (work / "code/main.c").chmod(0o600),
    lambda work: (work / "code/main.c").chmod(0o604),
    lambda work: (work / "code").chmod(0o700),
    lambda work: set_acl(work / "code/main.c", user=0, group=4, others=4),
    lambda work: set_acl(work / "code/main.c", user=4, group=0, others=0),
    lambda work: set_acl(work / "code", user=0, group=5, others=5),
], ids=["mode", "not the group", "folder", "one user denied", "one user allowed", "folder's ACL"])
def test_a_private_source_closes_its_copy_and_the_page_and_nothing_else(work, hide):
    hide(work)
    database = analyze(work)
    holders = [file for file in files(database) if b"trade secret" in file.read_bytes()]
    assert sorted(file.name for file in holders) == ["main.c", "report.html"]
    assert {mode(file) for file in holders} == {0o600}
    assert {mode(file) for file in files(database) if file not in holders} == {0o644}
    assert mode(export(work, "html", "page")) == 0o600
    assert mode(export(work, "folded", "stacks")) == 0o644


def test_a_link_does_not_make_a_source_public(work):
    (work / "code").rename(work / "vault")
    (work / "vault").chmod(0o700)
    (work / "code").mkdir()
    (work / "code/main.c").symlink_to("../vault/main.c")
    assert mode(analyze(work) / "report.html") == 0o600


def test_a_link_does_not_make_a_measurement_public(work):
    (work / "vault").mkdir(0o700)
    for file in (work / "runs/measurements").glob("*.prof"):
        file.symlink_to(file.rename(work / "vault" / file.name))
    assert modes(analyze(work)) == {0o600}


def test_what_a_group_may_read_stays_with_that_group(work, other_group):
    os.chown(work / "code/main.c", -1, other_group)
    (work / "code/main.c").chmod(0o640)
    for page in (analyze(work) / "report.html", export(work, "html")):
        assert (mode(page), page.stat().st_gid) == (0o640, other_group)
    (work / "runs").chmod(0o750)
    database = analyze(work, "--force")
    assert mode(database / "meta.db") == 0o640 and mode(database / "report.html") == 0o600


@pytest.mark.parametrize("pattern, ranks", [("runs", 0), ("runs/measurements", 0), ("runs/measurements/*.prof", 0),
                                            ("runs/measurements/*.prof", 2), ("bin", 0), ("bin/app", 0)])
def test_private_measurements_or_binaries_close_the_database_and_its_exports(work, pattern, ranks):
    next(work.glob(pattern)).chmod(0o700)
    set_acl(work, user=7, group=5, others=5, kind="default")
    database = analyze(work, ranks=ranks)
    for output in (database, *(export(work, to, to) for to in EXPORTS)):
        assert modes(output) == {0o600} and not mode(output) & 0o077


def test_a_private_database_gives_private_exports(work):
    analyze(work).chmod(0o700)
    for to in EXPORTS:
        assert modes(export(work, to, to)) == {0o600}


@pytest.mark.parametrize("flags", [[], ["-o", "database"]])
def test_a_database_keeps_the_access_of_what_it_replaces(work, other_group, flags):
    database = work / "database"
    database.mkdir()
    os.chown(database, -1, other_group)
    database.chmod(0o2770)
    analyze(work, *flags)
    assert mode(database) == 0o2770
    assert {path.stat().st_gid for path in (database, *files(database))} == {other_group}

    (database / "report.html").chmod(0o600)
    set_acl(database / "meta.db", user=0, group=4, others=4)
    before = acl(database / "meta.db")
    analyze(work, "--force", *flags)
    assert (mode(database), database.stat().st_gid, mode(database / "report.html")) == (0o2770, other_group, 0o600)
    assert acl(database / "meta.db") == before


def test_exports_and_structure_files_keep_the_access_of_what_they_replace(work, other_group):
    analyze(work)

    def write_all():
        run([BIN / "prof-struct", "bin/app"], work)
        return [work / "app.struct", *(file for to in EXPORTS for file in files(export(work, to, to)))]

    for file in write_all():
        os.chown(file, -1, other_group)
        file.chmod(0o660)
    (work / "paraver").chmod(0o750)
    assert {(mode(file), file.stat().st_gid) for file in write_all()} == {(0o660, other_group)}
    assert mode(work / "paraver") == 0o750

    (work / "database").chmod(0o700)
    (work / "bin").chmod(0o700)
    assert {mode(file) for file in write_all()} == {0o600}


def test_a_private_program_gives_private_measurements_and_structure(work):
    measure(["bin/app"], work, "-o", "public")
    (work / "bin/app").chmod(0o700)
    measure(["bin/app"], work, "-o", "private")
    for name, expected in (("public", 0o644), ("private", 0o600)):
        assert {mode(file) for file in (work / name).glob("*.prof")} == {expected}
    run([BIN / "prof-struct", "public"], work)
    assert {mode(file) for file in (work / "public").rglob("app*.struct")} == {0o600}


def test_a_private_debug_file_closes_what_is_read_from_it(work):
    run(["objcopy", "--only-keep-debug", "app", "app.debug"], work / "bin")
    run(["objcopy", "--strip-all", "--add-gnu-debuglink=app.debug", "app"], work / "bin")
    (work / "bin/app.debug").chmod(0o600)
    assert modes(analyze(work)) == {0o600}
    run([BIN / "prof-struct", "bin/app"], work)
    assert mode(work / "app.struct") == 0o600


def test_no_source_leaves_the_text_out_and_the_lines_in(work):
    (work / "code/main.c").chmod(0o600)
    database = analyze(work, "--no-source")
    assert not any(b"trade secret" in file.read_bytes() for file in (*files(database), export(work, "html")))
    assert modes(database) == {0o644}
    assert report("source", work)["rows"][0]["line"] == 2


def test_secrets_are_stored_nowhere_and_the_program_still_gets_them(tmp_path):
    script = 'API_KEY=sesame1 /bin/echo --token sesame2 --tokens 512 ftp://me:sesame3@host "$0"; true'
    assert measure(["sh", "-c", script, "--password=sesame4", "--size=40"], tmp_path).out.count("sesame") == 3
    run([BIN / "prof-analyze", "measurements"], tmp_path)
    assert not [file for file in files(tmp_path) if b"sesame" in file.read_bytes()]
    command = report("summary", tmp_path)["command"]
    assert "--tokens 512" in command and "--size=40" in command


def test_secrets_that_an_earlier_release_stored_are_masked(tmp_path):
    measure(["true", "--whatever=sesame"], tmp_path)
    [file] = (tmp_path / "measurements").glob("*.prof")
    file.write_bytes(file.read_bytes().replace(b"--whatever", b"--password"))
    run([BIN / "prof-analyze", "measurements"], tmp_path)
    assert "--password=***" in report("summary", tmp_path)["command"]
    assert not [file for file in files(tmp_path / "database") if b"sesame" in file.read_bytes()]


def test_a_helpers_arguments_stay_out_of_the_database(work):
    (work / "job.sh").write_text("/bin/echo sesame\nbin/app --size=40\n")
    measure(["sh", "job.sh"], work, ranks=1)
    run([BIN / "prof-analyze", "measurements"], work)
    assert "--size=40" in report("summary", work)["command"]
    assert not [file for file in files(work / "database") if b"sesame" in file.read_bytes()]
