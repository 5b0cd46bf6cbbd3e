"""`prof-report export` writes whole or not at all, and says why not."""

import shutil

import pytest
from kit.commands import BIN, run
from kit.duet import export, make_duet
from kit.facts import contents

TIMELINES = ["perfetto", "otf2", "paraver"]
FORMATS = ["html", "folded", "pprof", "speedscope", *TIMELINES]


@pytest.fixture(scope="module")
def duet(tmp_path_factory):
    return make_duet(tmp_path_factory.mktemp("duet"))


def attempt(folder, *arguments, status=1, prefix=()):
    result = run([*prefix, BIN / "prof-report", "export", *arguments], folder, status=None)
    if "built without OTF2" in result.err:
        pytest.skip("this build has no OTF2")
    assert result.status == status, result.err
    return result.err


@pytest.mark.parametrize("to", FORMATS)
def test_version_4_files_alone_are_enough(duet, tmp_path, to):
    bare = shutil.copytree(duet, tmp_path / "bare", ignore=shutil.ignore_patterns("facts"))
    attempt(tmp_path, "--to", to, "-o", "new folder/é/out", bare, status=0)
    assert to == "pprof" or any(b"solve" in data for data in contents(tmp_path / "new folder").values())


@pytest.mark.parametrize("to", TIMELINES)
def test_a_timeline_without_a_trace_names_the_flag(duet, tmp_path, to):
    shutil.copytree(duet, tmp_path / "database", ignore=shutil.ignore_patterns("trace.db"))
    assert "prof-run -t" in attempt(tmp_path, "--to", to, "-o", "out", "database")
    assert [path.name for path in tmp_path.iterdir()] == ["database"]


@pytest.mark.parametrize("to", FORMATS)
def test_a_full_disk_leaves_the_earlier_export_and_nothing_else(duet, tmp_path, to):
    attempt(tmp_path, "--to", to, "-o", "out", duet, status=0)
    earlier = contents(tmp_path)
    # The limit is for files, so the message goes through a pipe.
    limited = ["bash", "-c", 'set -o pipefail; prlimit --fsize=60 "$@" 2>&1 | cat >&2', "-"]
    assert "out cannot be written: File too large" in attempt(tmp_path, "--to", to, "-o", "out", duet, prefix=limited)
    assert contents(tmp_path) == earlier and len(list(tmp_path.iterdir())) == 1


def test_a_folder_is_replaced_only_if_it_holds_such_an_export(duet, tmp_path):
    export(duet, "paraver", tmp_path / "out")
    assert "rank 0" not in (export(duet, "paraver", tmp_path / "out", "--rank", "1") / "trace.row").read_text()
    (tmp_path / "out/thesis.tex").write_text("precious")
    earlier = contents(tmp_path)
    assert "thesis.tex" in attempt(tmp_path, "--to", "paraver", "-o", "out/", duet)
    assert "is a folder" in attempt(tmp_path, "--to", "folded", "-o", "out", duet)
    assert "is a file" in attempt(tmp_path, "--to", "paraver", "-o", "out/thesis.tex", duet)
    assert contents(tmp_path) == earlier


def test_an_export_goes_through_a_link_and_to_standard_output(duet, tmp_path):
    (tmp_path / "target").write_text("old")
    (tmp_path / "link").symlink_to("target")
    assert export(duet, "folded", tmp_path / "link").is_symlink()
    for output in ("/dev/stdout", "-"):
        printed = run([BIN / "prof-report", "export", "--to", "FOLDED", "-o", output, duet], tmp_path).out
        assert "solve" in printed and printed == (tmp_path / "target").read_text()


@pytest.mark.parametrize("flags, hint", [(["--to", "svg", "-o", "x"], "speedscope"), (["--to", "html"], "-o PATH"),
                                         (["-o", "x"], "--to FORMAT")])
def test_bad_usage_says_what_is_missing(duet, tmp_path, flags, hint):
    assert hint in attempt(tmp_path, *flags, duet, status=2)
