"""Source is shown against the samples only if it is the version that was compiled."""

import os
import shutil

import pytest

from kit.commands import BIN, analyze, measure, report, run
from kit.structure import build

TEXT = """\
int main(void) {
  for (volatile long i = 0; i < 60000000; i++) {}
}
"""
SAME_SHAPE = TEXT.replace("i++", "i += 1")


class Project:
    def __init__(self, root, command):
        self.root, self.source = root, root / "tree/main.c"
        self.source.parent.mkdir()
        self.source.write_text(TEXT)
        self.program = build(root, f"{command} -O1", self.source)
        measure([self.program], root)

    def write(self, text, seconds_after_build=100):
        self.source.write_text(text)
        os.utime(self.source, (0, self.program.stat().st_mtime + seconds_after_build))

    def shows_source(self, *flags):
        """Each place that can show the text agrees with the answer, and a note names a file that is left out."""
        run([BIN / "prof-analyze", "--force", *flags, "measurements"], self.root)
        hottest = report("source", self.root)["rows"][0]
        copies = list((self.root / "database").rglob("main.c"))
        is_noted = any(str(self.source) in note for note in report("summary", self.root)["notes"])
        assert hottest["line"] == 2
        if hottest["text"] is None:
            assert not copies and is_noted and "volatile long" not in (self.root / "database/report.html").read_text()
            assert "left out" in " ".join(run([BIN / "prof-report", "source", "database"], self.root).out.split())
            return False
        assert hottest["text"] == TEXT.splitlines()[1] and [copy.read_text() for copy in copies] == [TEXT]
        assert not is_noted
        return True


def test_without_a_digest_a_source_newer_than_the_binary_is_left_out(tmp_path):
    project = Project(tmp_path, "gcc -g")
    assert project.shows_source()
    project.write(SAME_SHAPE)
    assert not project.shows_source()
    # A binary that was copied after the edit looks newer, but was measured before it.
    os.utime(project.program, (0, project.source.stat().st_mtime + 100))
    assert not project.shows_source()
    run([BIN / "prof-struct", "measurements"], tmp_path)
    assert not project.shows_source()


def test_an_old_version_that_does_not_fit_the_lines_is_left_out(tmp_path):
    project = Project(tmp_path, "gcc -g")
    project.write("// a remark\n" * 6 + TEXT, -100)
    assert not project.shows_source()


@pytest.mark.parametrize("command, stored", [
    ("clang -gdwarf-5", None), ("clang -gdwarf-5 -gsplit-dwarf", None), ("clang -gdwarf-5 -fno-integrated-as", None),
    ("gcc -g", "measurements"), ("gcc -g", "program")])
def test_a_digest_tells_a_fresh_copy_from_an_edit_whatever_their_times(tmp_path, command, stored):
    project = Project(tmp_path, command)
    if stored:
        run([BIN / "prof-struct", stored], tmp_path)
    project.write(TEXT)
    assert project.shows_source()
    project.write(SAME_SHAPE, -100)
    assert not project.shows_source()


def test_the_compiled_version_is_taken_from_wherever_it_is(tmp_path):
    project = Project(tmp_path, "clang -gdwarf-5")
    shutil.copytree(tmp_path / "tree", tmp_path / "kept")
    project.write(SAME_SHAPE)
    assert project.shows_source("-I", "kept")
    assert project.shows_source("-R", f"{tmp_path}/tree={tmp_path}/kept")


def test_a_note_says_whose_lines_folded_functions_have(tmp_path):
    measure([build(tmp_path, "gcc -O2 -g -DLINKAGE=static", "twins.c"), "heat"], tmp_path)
    assert "cool or heat [folded]" in {name for path in analyze(tmp_path).paths("CPUTIME") for name in path}
    assert any("cool or heat" in note and "lines" in note for note in report("summary", tmp_path)["notes"])
    assert "cool or heat" in run([BIN / "prof-report", "source", "database"], tmp_path).out
