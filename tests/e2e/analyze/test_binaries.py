"""Frames become functions, loops and lines, also when binaries and sources have moved."""

import re
import shutil

import pytest
from kit.commands import BIN, analyze, run
from kit.facts import run_facts, table
from kit.forge import MS, SECOND, Forge, code
from kit.hpcdb import Database
from kit.machine import cannot

SOURCE = """\
static inline double scale(double x, double by) { return x * by; }
__attribute__((noinline)) void sweep(double* a, const double* b, int n) {
  for (int i = 0; i < n; ++i)
    a[i] = scale(b[i], 1.5);
}
__attribute__((noinline)) int PMPI_Send(volatile int* p) { return *p; }
int main(int argc, char** argv) {
  sweep((double*)argv[0], (double*)argv[1], argc);
  return PMPI_Send(&argc) + 1;
}
"""
IN_LOOP = ("main thread", "main", "sweep", "loop@app.c:3", "scale")


class App:
    """A program, and made-up samples at instructions that objdump finds in it."""

    def __init__(self, root):
        self.root = root
        self.binary = root / "tree/app"
        (root / "tree/src").mkdir(parents=True)
        (root / "tree/src/app.c").write_text(SOURCE)
        self.build("-O3")
        self.listing = run(["objdump", "-d", self.binary], root).out
        if "mulpd" not in self.listing:
            cannot("the test looks for x86-64 instructions")
        self.build_id = re.search(r"Build ID: (\w+)", run(["readelf", "-n", self.binary], root).out)[1]
        self.forge = Forge(root / "measurements").process()
        self.forge.path(self.at("call.*<sweep>"), self.at("mulpd")).charge(990 * MS)
        self.forge.path(self.at("call.*<sweep>"), self.at("mulsd +%xmm")).charge(10 * MS)

    def build(self, level):
        run(["gcc", "-g", level, "-Wl,--build-id", "-o", self.binary, self.root / "tree/src/app.c"], self.root)

    def at(self, instruction):
        return code(self.binary, self.build_id, int(re.search(rf"(?m)^ *(\w+):.*{instruction}", self.listing)[1], 16))

    def analyze(self, *flags):
        self.forge.write()
        messages = run([BIN / "prof-analyze", "--force", *flags, "measurements"], self.root).err
        return Database(self.root / "database"), messages


@pytest.fixture
def app(tmp_path):
    return App(tmp_path)


def test_the_vector_and_scalar_copies_of_a_loop_are_one_whose_mix_follows_the_cost(app):
    database, _ = app.analyze()
    database.validate()
    assert database.paths("CPUTIME") == {IN_LOOP: 1}
    (inlined,) = [context for context in database.contexts.values() if context.inlined]
    assert (inlined.parent.kind, inlined.parent.line, [line.line for line in inlined.children]) == ("line", 4, [1])
    ((context, _, packed, *_),), = table(database.folder, "loops")
    assert database.contexts[context].label() == "loop@app.c:3" and packed > 0.98


def test_a_measured_call_and_the_frame_of_its_function_are_one(app):
    caller = app.at("call.*<PMPI_Send>")
    app.forge.path(caller, "MPI_Send").charge(SECOND).path(caller, "MPI_Send", app.at(r"mov +\(%rdi\),%eax"))
    app.forge.charge(SECOND).write()
    assert analyze(app.root).paths("CPUTIME") == {IN_LOOP: 1, ("main thread", "main", "MPI_Send"): 2}


@pytest.mark.parametrize("fate", ["is gone", "was rebuilt"])
def test_a_lost_binary_is_named_and_shown_as_addresses(app, fate):
    app.binary.unlink() if fate == "is gone" else app.build("-O1")
    database, messages = app.analyze()
    assert f"{app.binary} {fate}" in messages and run_facts(database.folder)["missing_binaries"] == [str(app.binary)]
    assert sum(database.paths("CPUTIME").values()) == 1
    assert all(re.fullmatch(r"app\+0x\w+", name) for path in database.paths("CPUTIME") for name in path[1:])


@pytest.mark.parametrize("stored, flags", [
    (["measurements"], []), (["tree/app"], []), (["-o", "tree/old.struct", "tree/app"], ["-S", "tree/old.struct"])])
def test_stored_structure_outlives_a_rebuild(app, stored, flags):
    app.forge.write()
    run([BIN / "prof-struct", *stored], app.root)
    app.build("-O1")
    database, messages = app.analyze(*flags)
    assert database.paths("CPUTIME") == {IN_LOOP: 1} and messages == ""


def test_the_structure_of_another_build_lends_no_names(app):
    app.build("-O1")
    run([BIN / "prof-struct", "tree/app"], app.root)
    database, messages = app.analyze("-S", "app.struct")
    assert "app.struct is not used" in messages and not any("sweep" in path for path in database.paths("CPUTIME"))
    (app.root / "app.struct").write_text("no structure")
    assert "app.struct" in run([BIN / "prof-analyze", "-S", "app.struct", "measurements"], app.root, status=1).err


@pytest.mark.parametrize("flag", ["-R", "-I"])
def test_a_tree_that_has_moved_gives_its_binary_and_its_sources(app, flag):
    moved = shutil.move(app.root / "tree", app.root / "arbre déplacé")
    database, messages = app.analyze(flag, f"{app.root / 'tree'}={moved}" if flag == "-R" else moved)
    assert database.paths("CPUTIME") == {IN_LOOP: 1} and messages == ""
    (file,) = {context.file for context in database.contexts.values() if context.file}
    assert file.startswith("src/") and (database.folder / file).read_text() == SOURCE


def test_a_source_file_that_is_gone_keeps_its_name_and_lines(app):
    (app.root / "tree/src/app.c").unlink()
    database, _ = app.analyze()
    assert {context.file for context in database.contexts.values() if context.file} == {f"{app.root}/tree/src/app.c"}
