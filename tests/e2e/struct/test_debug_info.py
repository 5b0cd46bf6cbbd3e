"""prof-struct reads debug information in every form that it comes in, or says why it cannot."""

import functools
import http.server
import re
import shutil
import threading

import pytest

from kit.commands import run
from kit.structure import SOURCES, Tree, build, loop_lines, marked_lines, walk

AT = marked_lines("names.cpp")
SOURCE = str(SOURCES / "names.cpp")


def inlined_calls(tree):
    [solve] = [function for function in tree.functions if function["name"].startswith("physics::solve")]
    return {(scope["name"].partition("(")[0], scope["call_file"], scope["call_line"])
            for scope in walk(solve) if scope["kind"] == "inline"}


def is_complete(tree):
    expected = {("physics::flux", SOURCE, AT["flux_call"]), ("physics::bump", SOURCE, AT["bump_call"])}
    return inlined_calls(tree) >= expected and tree.warnings == ""


def split(program, debug_file):
    debug_file.parent.mkdir(parents=True, exist_ok=True)
    run(["objcopy", "--only-keep-debug", "--compress-debug-sections", program, debug_file], program.parent)
    run(["strip", program], program.parent)


def build_id(program):
    return re.search(r"Build ID: (\w+)", run(["readelf", "-n", program], program.parent).out)[1]


@pytest.mark.parametrize("command", [
    *(f"{compiler} -gdwarf-{version}" for compiler in ("g++", "clang++") for version in (2, 3, 4, 5)),
    *(f"{compiler} -gdwarf-{version} -gsplit-dwarf" for compiler in ("g++", "clang++") for version in (4, 5)),
    "g++ -g -gdwarf64", "g++ -g -gz", "g++ -g -gz=zlib-gnu", "g++ -g -flto",
    "g++ -g -fdebug-types-section", "clang++ -g -flto -fuse-ld=lld", "aarch64-linux-gnu-g++ -g"])
def test_inlined_calls_are_read_from_each_kind_of_dwarf(tmp_path, command):
    tree = Tree(build(tmp_path, f"{command} -O2", "names.cpp"))
    assert tree.warnings == ""
    assert {(name.split("::")[-1], file, line) for name, file, line in inlined_calls(tree)} >= {
        ("flux", SOURCE, AT["flux_call"]), ("bump", SOURCE, AT["bump_call"])}


def test_a_unit_that_states_no_ranges_is_found_by_its_lines(tmp_path):
    tree = Tree(build(tmp_path, "gcc -O2 -gdwarf-2 -gstrict-dwarf -ffunction-sections", "nests.c"))
    assert tree.function("solve")["line"] == marked_lines("nests.c")["solve"]


@pytest.mark.parametrize("command", ["gcc -gdwarf-4", "gcc -gdwarf-5", "clang -gdwarf-5 -fuse-ld=lld"])
def test_a_relative_source_path_is_joined_to_the_folder_of_the_compilation(tmp_path, command):
    (tmp_path / "sources à").mkdir()
    (tmp_path / "build").mkdir()
    shutil.copy(SOURCES / "nests.c", tmp_path / "sources à")
    run([*command.split(), "../sources à/nests.c"], tmp_path / "build")
    assert Tree(tmp_path / "build/a.out").function("solve")["file"] == str(tmp_path / "sources à/nests.c")


@pytest.mark.parametrize("place", ["program.debug", ".debug/program.debug"])
@pytest.mark.parametrize("identity", ["--build-id", "--build-id=none"])
def test_a_debug_link_is_followed_only_to_the_same_build(tmp_path, place, identity):
    program = build(tmp_path, f"g++ -O2 -g -rdynamic -Wl,{identity}", "names.cpp")
    split(program, tmp_path / place)
    run(["objcopy", f"--add-gnu-debuglink={place}", program], tmp_path)
    assert is_complete(Tree(program))

    split(build(tmp_path, f"g++ -O1 -g -Wl,{identity}", "names.cpp", "other"), tmp_path / place)
    tree = Tree(program)
    assert not inlined_calls(tree)
    assert "another build" in tree.warnings and place in tree.warnings


def test_a_debug_file_is_found_by_build_id(tmp_path):
    program = build(tmp_path, "g++ -O2 -g", "names.cpp")
    identity = build_id(program)
    split(program, tmp_path / f"debug/.build-id/{identity[:2]}/{identity[2:]}.debug")
    assert is_complete(Tree(program, "-I", "debug"))


def test_debuginfod_is_asked_when_its_variable_is_set(tmp_path):
    program = build(tmp_path, "g++ -O2 -g -rdynamic", "names.cpp")
    split(program, tmp_path / f"served/buildid/{build_id(program)}/debuginfo")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings = {"DEBUGINFOD_CACHE_PATH": str(tmp_path / "cache"), "no_proxy": "127.0.0.1"}
        assert not inlined_calls(Tree(program, env=settings))
        assert is_complete(Tree(program, env={**settings, "DEBUGINFOD_URLS": f"http://127.0.0.1:{server.server_port}"}))
        server.shutdown()


def test_what_dwz_moved_to_a_shared_file_is_read_from_there_or_missed_aloud(tmp_path):
    program = build(tmp_path, "g++ -O2 -g", "names.cpp")
    run(["dwz", "-m", "shared.debug", program, build(tmp_path, "g++ -O1 -g", "names.cpp", "other")], tmp_path)
    assert is_complete(Tree(program))
    (tmp_path / "shared.debug").unlink()
    assert "shared.debug is missing" in Tree(program).warnings


def test_a_missing_dwo_file_is_named_and_lines_remain(tmp_path):
    program = build(tmp_path, "gcc -O2 -g -gsplit-dwarf", "nests.c")
    [dwo] = tmp_path.glob("*.dwo")
    dwo.unlink()
    tree = Tree(program)
    assert dwo.name in tree.warnings
    assert (marked_lines("nests.c")["while"],) in loop_lines(tree.function("search"))


@pytest.mark.parametrize("flags", ["-gdwarf-4", "-gdwarf-5", "-gdwarf-4 -ffunction-sections", "-gdwarf-5 -gz"])
@pytest.mark.parametrize("source", ["names.cpp", "nests.c"])
def test_split_dwarf_in_an_object_file_gives_what_a_dwo_file_does(tmp_path, flags, source):
    def functions(kind):
        # Another unit comes first, so that the tables of the second do not start at 0.
        for name, path in {"first.o": "stencil.c", "second.o": source}.items():
            build(tmp_path, f"clang -O2 -c -fPIC {flags} -gsplit-dwarf={kind}", path, name)
        run(["clang++", "-shared", "first.o", "second.o"], tmp_path)
        tree = Tree(tmp_path / "a.out")
        assert tree.warnings == ""
        return tree.functions

    in_objects = functions("single")
    build(tmp_path, "clang -O1 -c -g -gsplit-dwarf=single", source, "second.o")
    assert "another build" in Tree(tmp_path / "a.out").warnings
    assert in_objects == functions("split")
    assert any(scope["kind"] == "inline" for function in in_objects for scope in walk(function))


def test_zstd_sections_are_read_or_named_as_the_cause(tmp_path):
    program = build(tmp_path, "g++ -O2 -g", "names.cpp")
    run(["objcopy", "--compress-debug-sections=zstd", program], tmp_path)
    tree = Tree(program)
    assert is_complete(tree) or ("zstd" in tree.warnings and "objcopy" in tree.warnings and not inlined_calls(tree))


@pytest.mark.parametrize("command", ["gcc -gdwarf-4", "gcc -gdwarf-5", "gcc -g -fuse-ld=gold", "clang -g -fuse-ld=lld"])
def test_discarded_code_at_address_zero_lends_nothing_to_live_code(tmp_path, command):
    # It is long enough to lie over all of the live code.
    dead = "static inline void step(int i) { sink = i; }\nvoid dead(void) {\n" + "step(sink);\n" * 2000 + "}\n"
    (tmp_path / "with_dead.c").write_text((SOURCES / "nests.c").read_text() + dead)
    (tmp_path / "without.c").write_text((SOURCES / "nests.c").read_text())

    def shape(source):
        program = build(tmp_path, f"{command} -O2 -ffunction-sections -Wl,--gc-sections", tmp_path / source)
        (tmp_path / source).unlink()
        return [(scope.get("name"), scope["line"], scope["ranges"])
                for function in Tree(program).functions for scope in walk(function)]

    assert shape("with_dead.c") == shape("without.c")
