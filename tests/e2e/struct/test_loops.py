"""prof-struct finds the loops that the programmer wrote, whatever the compiler made of them."""

import os
import shutil
from pathlib import Path

import pytest

from kit.commands import run
from kit.structure import (SOURCES, Tree, build, compare_loop_depths, loop_lines, marked_lines, statement_addresses,
                           symbols, walk)

ARM_GCC = "aarch64-linux-gnu-gcc"
ARM_CLANG = "clang --target=aarch64-linux-gnu"
C_BUILDS = [f"{compiler} {level}" for compiler in ("gcc", "clang", ARM_GCC, ARM_CLANG) for level in ("-O0", "-O2")] + [
    "gcc -O1", "gcc -Os", "gcc -O3", "gcc -O3 -march=skylake-avx512", "gcc -O2 -flto", "gcc -O2 -fcf-protection",
    "gcc -O0 -fno-pie -no-pie", "gcc -O2 -fno-pie -no-pie", "gcc -O2 -mcmodel=large -fPIC", "gcc -O2 -static",
    "clang -O1", "clang -O3 -march=skylake-avx512", "clang -O2 -flto -fuse-ld=lld", "clang -O0 -fno-pie -no-pie",
    "clang -O2 -fno-pie -no-pie", f"{ARM_GCC} -O3 -march=armv8.3-a+sve -mbranch-protection=standard"]


def floats_of(function):
    loops = [scope["floats"] for scope in walk(function) if scope["kind"] == "loop"]
    return {width: count for width in loops[0] if (count := sum(loop[width] for loop in loops))}


@pytest.mark.parametrize("command", C_BUILDS)
def test_each_c_loop_is_at_the_line_of_its_statement(tmp_path, command):
    tree = Tree(build(tmp_path, f"{command} -g", "nests.c"))
    at = marked_lines("nests.c")
    assert loop_lines(tree.function("solve")) >= {(at["steps"], at["rows"], at["columns"])}
    assert {nest[-1] for nest in loop_lines(tree.function("solve"))} == {at["steps"], at["rows"], at["columns"]}
    assert loop_lines(tree.function("search")) == {(at["while"],), (at["endless"],), (at["do_while"],)}
    assert loop_lines(tree.function("interpret")) == {(at["interpreter"],), (at["interpreter"], at["in_case"])}
    assert loop_lines(tree.function("with_macro")) == {(at["around_macro"],), (at["around_macro"], at["macro"])}
    assert tree.warnings == ""
    tree.check_nesting()


@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3"])
@pytest.mark.parametrize("schedule", ["static", "static,4", "dynamic"])
def test_a_nest_that_openmp_shares_out_keeps_its_outer_loop(tmp_path, level, schedule):
    tree = Tree(build(tmp_path, f"gcc -g -fopenmp -shared -fPIC {level} -DSCHEDULE={schedule}", "shared_nest.c"))
    at = marked_lines("shared_nest.c")
    [region] = [function for function in tree.functions if "omp region" in function["name"]]
    # A schedule adds a machine loop over the chunks, at the line of the loop or of its directive.
    nests = {tuple(dict.fromkeys(at["planes"] if line == at["planes"] - 1 else line for line in nest))
             for nest in loop_lines(region)}
    assert nests == {(at["planes"],), (at["planes"], at["rows"]), (at["planes"], at["rows"], at["columns"])}


@pytest.mark.parametrize("command", ["gcc -O3 -mavx2", "clang -O2", "clang -O3 -mavx2"])
def test_a_vector_body_is_not_taken_for_the_loop_that_was_unrolled_in_it(tmp_path, command):
    tree = Tree(build(tmp_path, f"{command} -g -shared -fPIC", "stencil.c"))
    assert loop_lines(tree.function("smooth")) == {(marked_lines("stencil.c")["cells"],)}


@pytest.mark.parametrize("command", ["gcc -O0", "gcc -O2", "clang -O0", "clang -O2"])
def test_loops_of_an_inlined_call_lie_under_it(tmp_path, command):
    solve = Tree(build(tmp_path, f"{command} -g", "nests.c")).function("solve")
    at = marked_lines("nests.c")
    assert (solve["file"], solve["line"]) == (str(SOURCES / "nests.c"), at["solve"])
    calls = [call for steps in solve["children"] if steps["kind"] == "loop" for call in steps["children"]]
    assert any((call.get("name"), call.get("call_line")) == ("relax", at["relax_call"])
               and (at["rows"], at["columns"]) in loop_lines(call) for call in calls)


@pytest.mark.parametrize("fate", ["deleted", "edited"])
@pytest.mark.parametrize("level", ["-O2", "-O3 -mavx2"])
def test_for_loops_need_no_source_file_and_ignore_a_changed_one(tmp_path, fate, level):
    source = Path(shutil.copy(SOURCES / "nests.c", tmp_path))
    program = build(tmp_path, f"gcc {level} -g", source)
    if fate == "deleted":
        source.unlink()
    else:
        source.write_text("for (;;) {" + "\n" * 200 + "}")
        os.utime(source, (0, program.stat().st_mtime + 1))
    at = marked_lines("nests.c")
    nests = loop_lines(Tree(program).function("solve"))
    assert {nest[-1] for nest in nests} == {at["steps"], at["rows"], at["columns"]}


@pytest.mark.parametrize("level", ["-O0", "-O2", "-O3", "-O3 -funroll-loops -mavx2"])
def test_each_fortran_loop_is_at_the_line_of_its_do(tmp_path, level):
    tree = Tree(build(tmp_path, f"gfortran -g {level}", "nests.f90"))
    at = marked_lines("nests.f90")
    assert loop_lines(tree.function("kernels::smooth")) == {(at["columns"],), (at["columns"], at["rows"])}
    assert loop_lines(tree.function("legacy")) == {(at["labelled"],)}


@pytest.mark.parametrize("command", ["gcc -O2", "clang -O1"])
def test_loops_are_found_without_debug_information_or_symbols(tmp_path, command):
    program = build(tmp_path, command, "nests.c")
    entry = symbols(program)["interpret"]
    run(["strip", program], tmp_path)
    assert loop_lines(Tree(program).function(f"program+{entry:#x}")) == {(0,), (0, 0)}


@pytest.mark.parametrize("command", ["g++ -O0", "g++ -O2", "clang++ -O0", "clang++ -O2", "aarch64-linux-gnu-g++ -O2"])
def test_handlers_cold_parts_and_gotos_are_in_their_loops(tmp_path, command):
    program = build(tmp_path, f"{command} -g", "flow.cpp")
    tree, at = Tree(program), marked_lines("flow.cpp")

    def places(mark):
        return {(tree.chain(address)[0]["name"], tree.depth(address))
                for address in statement_addresses(program, "flow.cpp", at[mark])}

    assert places("handler") == {("retry", 1)}
    assert places("rare") == {("rarely", 1)}
    assert ("two_ways_in", 1) in places("first") & places("second")
    assert all(any(depth > 0 for _, depth in places(mark)) for mark in ("add", "store"))
    assert places("stop") == {("threaded", 0)}


def test_a_cold_part_belongs_to_its_function_even_when_stripped(tmp_path):
    program = build(tmp_path, "g++ -O2", "flow.cpp")
    address = symbols(program)
    assert [scope.get("name") for scope in Tree(program).chain(address["rarely.cold"])] == ["rarely", None]
    run(["strip", program], tmp_path)
    assert [scope.get("name") for scope in Tree(program).chain(address["rarely.cold"])] == [
        f"program+{address['rarely']:#x}", None]


@pytest.mark.parametrize("command, source", [("gcc", "by_hand.s"), (ARM_GCC, "by_hand_arm.s")])
def test_data_unknown_instructions_and_calls_that_never_return_make_and_break_no_loop(tmp_path, command, source):
    library = build(tmp_path, f"{command} -shared", source)
    tree = Tree(library)
    labels = {name: address for name, address in symbols(library).items() if name.startswith(("in_", "out_"))}
    assert len(labels) >= 3
    assert {name: tree.depth(address) for name, address in labels.items()} == {
        name: int(name.startswith("in_")) for name in labels}


@pytest.mark.parametrize("command, source, counts", [
    ("gcc", "by_hand.s", {"scalar": 3, "packed128": 1, "packed256": 2, "packed512": 3}),
    (ARM_GCC, "by_hand_arm.s", {"scalar": 3, "packed128": 3, "scalable": 4})])
def test_floating_point_arithmetic_is_counted_by_width(tmp_path, command, source, counts):
    assert floats_of(Tree(build(tmp_path, f"{command} -shared", source)).function("mixed_widths")) == counts


@pytest.mark.parametrize("command, widest", [
    ("gcc -O1", "scalar"), ("gcc -O3", "packed128"), ("clang -O2 -mavx2", "packed256"),
    ("gcc -O3 -mavx512f -mprefer-vector-width=512", "packed512"), (f"{ARM_GCC} -O3", "packed128"),
    (f"{ARM_GCC} -O3 -march=armv8.2-a+sve", "scalable")])
def test_a_vectorised_loop_shows_the_width_that_was_asked_for(tmp_path, command, widest):
    assert list(floats_of(Tree(build(tmp_path, command, "nests.c")).function("solve")))[-1] == widest


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "aarch64-linux-gnu"])
def test_loop_depths_agree_with_those_of_clang(tmp_path, target):
    agreement = compare_loop_depths(SOURCES / "templates.cpp", ["-O2", "-fPIC", f"--target={target}"], tmp_path)
    assert agreement.total >= 3000
    assert agreement.share() >= 0.98, agreement.differences


def regions_of(tree, name):
    return [function for function in tree.functions if function["name"].startswith(name) and "omp" in function["name"]]


@pytest.mark.parametrize("command", ["g++ -O2", "g++ -O3", "clang++ -O2"])
@pytest.mark.parametrize("corners", ["8", "count"])
def test_a_shared_loop_takes_neither_the_line_of_an_inlined_loop_nor_of_one_around_it(tmp_path, command, corners):
    tree = Tree(build(tmp_path, f"{command} -g -fopenmp -shared -fPIC -DCORNERS={corners}", "elements.cpp"))
    at = marked_lines("elements.cpp")
    [integrate], [relax] = regions_of(tree, "integrate"), regions_of(tree, "relax")
    assert {(at["elements"],)} <= loop_lines(integrate) <= {(at["elements"],), (at["elements"], at["corners"])}
    assert {(at["clamp"],)} <= loop_lines(relax) <= {(at["clear"],), (at["clamp"],)}


def test_without_its_source_a_shared_loop_is_still_in_its_own_function(tmp_path):
    source = Path(shutil.copy(SOURCES / "elements.cpp", tmp_path))
    library = build(tmp_path, "g++ -O2 -g -fopenmp -shared -fPIC -DCORNERS=count", source)
    source.unlink()
    at = marked_lines("elements.cpp")
    [integrate] = regions_of(Tree(library), "integrate")
    assert all(at["elements"] - 1 <= nest[0] <= at["elements"] + 3 for nest in loop_lines(integrate))


def test_a_fresh_copy_of_the_source_places_loops_if_its_digest_is_known(tmp_path):
    source = Path(shutil.copy(SOURCES / "nests.c", tmp_path))
    program = build(tmp_path, "clang -O2 -gdwarf-5", source)
    endless = (marked_lines("nests.c")["endless"],)
    os.utime(source, (0, program.stat().st_mtime + 100))
    assert endless in loop_lines(Tree(program).function("search"))
    source.write_text("for (;;) {" + "\n" * 200 + "}")
    os.utime(source, (0, 0))
    assert (1,) not in loop_lines(Tree(program).function("search"))
