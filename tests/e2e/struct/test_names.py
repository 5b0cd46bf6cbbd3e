"""prof-struct gives code the name that its programmer knows it by."""

import shutil

import pytest

from kit.commands import run
from kit.structure import SOURCES, Tree, build, compare_inlined_calls, loop_lines, marked_lines, symbols, walk

SOLVE = "physics::solve(physics::Grid&)"


@pytest.mark.parametrize("command", ["g++ -O0", "g++ -O2", "g++ -O2 -flto", "clang++ -O0", "clang++ -O2"])
def test_an_openmp_body_is_named_for_its_function_and_line(tmp_path, command):
    names = Tree(build(tmp_path, f"{command} -g -fopenmp", "names.cpp")).names()
    region = f" [omp region at line {marked_lines('names.cpp')['directive']}]"
    assert any(name.startswith("physics::solve") and name.endswith(region) for name in names)
    assert not [name for name in names if "_omp_fn" in name or "omp_outlined" in name]


def test_an_openmp_body_without_debug_information_still_names_its_function(tmp_path):
    program = build(tmp_path, "g++ -O2 -fopenmp", "names.cpp")
    body = symbols(program)["_ZN7physics5solveERNS_4GridE._omp_fn.0"]
    assert Tree(program).chain(body)[0]["name"] == f"{SOLVE} [omp region at program+{body:#x}]"


@pytest.mark.parametrize("command", ["g++ -O2", "clang++ -O2"])
def test_an_inlined_lambda_has_its_file_and_line(tmp_path, command):
    solve = Tree(build(tmp_path, f"{command} -g", "names.cpp")).function(SOLVE)
    assert {(scope["file"], scope["line"]) for scope in walk(solve) if "operator()" in scope.get("name", "")} == {
        (str(SOURCES / "names.cpp"), marked_lines("names.cpp")["lambda"])}


def test_a_clone_has_the_name_of_its_function_and_an_alias_the_public_name(tmp_path):
    program = build(tmp_path, "g++ -O2", "names.cpp")
    tree, addresses = Tree(program), symbols(program)
    [clone] = [address for name, address in addresses.items() if "cloned" in name and "." in name]
    assert tree.chain(clone)[0]["name"] == "physics::cloned(physics::Grid const&, int, int)"
    assert tree.chain(addresses["PMPI_Send"])[0]["name"] == "MPI_Send"


def test_the_c_library_shows_its_public_names(tmp_path):
    libc = tmp_path / "libc.so.6"
    libc.symlink_to(run(["gcc", "-print-file-name=libc.so.6"], tmp_path).out.strip())
    tree = Tree(libc)
    assert tree.names() >= {"write", "read", "malloc", "free", "printf", "pthread_create"}
    assert not tree.names() & {"__libc_write", "__write", "__libc_malloc", "cfree", "_IO_printf"}
    assert not [name for name in tree.names() if "folded" in name and {"write", "malloc", "memcpy"} & set(name.split())]
    tree.check_nesting()


@pytest.mark.parametrize("command", [
    "g++", "g++ -fcf-protection -Wl,-z,ibtplt", "g++ -Wl,-z,now", "clang++ -fuse-ld=lld",
    "aarch64-linux-gnu-g++", "aarch64-linux-gnu-g++ -Wl,-z,pac-plt"])
def test_a_plt_stub_is_named_for_its_target(tmp_path, command):
    program = build(tmp_path, command, "names.cpp")
    objdump = "aarch64-linux-gnu-objdump" if "aarch64" in command else "objdump"
    listing = run([objdump, "-d", program], tmp_path).out.splitlines()
    [call] = {line.split()[-2] for line in listing if line.endswith("<puts@plt>")}
    assert Tree(program).function("puts@plt")["address"] == int(call, 16)


def test_fortran_procedures_are_named_as_in_the_source(tmp_path):
    region = f"kernels::share [omp region at line {marked_lines('nests.f90')['directive']}]"
    assert Tree(build(tmp_path, "gfortran -O1 -g -fopenmp -fno-inline", "nests.f90")).names() >= {
        "main", "weather", "kernels::smooth", "legacy", region}
    assert Tree(build(tmp_path, "gfortran -O0", "nests.f90")).names() >= {
        "main", "MAIN__", "kernels::smooth", "legacy_"}


def test_a_stripped_function_never_takes_the_name_of_its_neighbour(tmp_path):
    for flags in ("", "-fno-asynchronous-unwind-tables -fno-exceptions"):
        library = build(tmp_path, f"g++ -O1 -shared -fPIC {flags}", "names.cpp", "libnames.so")
        [hidden] = [address for name, address in symbols(library).items() if "cloned" in name]
        run(["strip", library], tmp_path)
        tree = Tree(library)
        assert tree.chain(hidden)[0]["name"] == f"libnames.so+{hidden:#x}"
        assert SOLVE in tree.names()


def test_a_symbol_without_size_or_unwind_entry_ends_where_its_code_does(tmp_path):
    library = build(tmp_path, "gcc -shared", "by_hand.s")
    tree, start = Tree(library), symbols(library)["bare"]
    assert tree.function("bare")["ranges"] == [[start, start + 8]]
    nameless = (start + 8 + 15) // 16 * 16
    assert loop_lines(tree.function(f"program+{nameless:#x}")) == {(0,)}


def test_an_inlined_function_without_a_mangled_name_still_has_its_namespace(tmp_path):
    solve = Tree(build(tmp_path, "g++ -O2 -g", "names.cpp")).function(SOLVE)
    assert {"physics::bump", "physics::flux(double)"} <= {scope.get("name") for scope in walk(solve)}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_inlined_calls_agree_with_llvm_symbolizer(tmp_path, compiler):
    library = build(tmp_path, f"{compiler} -O2 -g -shared -fPIC", SOURCES / "templates.cpp")
    agreement = compare_inlined_calls(library, 2000)
    assert agreement.share() >= 0.995, agreement.differences
    assert sum(scope["kind"] == "inline" for function in Tree(library).functions for scope in walk(function)) > 1000


@pytest.mark.parametrize("command", ["clang++ -O0 -g", "clang++ -O2 -g", "clang++ -O0", "clang++ -O2", "g++ -O2",
                                     "clang++ -O2 --target=aarch64-linux-gnu -nostdlib -idirafter /usr/include"])
def test_task_bodies_and_their_helpers_are_named_for_the_function_that_holds_them(tmp_path, command):
    names = Tree(build(tmp_path, f"{command} -fopenmp -shared -fPIC", "tasks.cpp")).names()
    hosts = {name.partition("(")[0] for name in names if "[omp region" in name}
    assert hosts == {"with_tasks", "double with_reduction<100>", "double with_reduction<200>", "in_lambda"}
    assert any("operator()" in name and "[omp region" in name for name in names)
    assert not [name for name in names if name.startswith(".") or "_omp_" in name and "@plt" not in name]
    if "-g" in command.split():
        at = marked_lines("tasks.cpp")
        lines = {int(name.split()[-1][:-1]) for name in names if name.startswith("with_tasks(") and "[omp" in name}
        assert lines >= {at["parallel"], at["task"], at["private"], at["taskloop"]}


@pytest.mark.parametrize("command", ["g++ -O2", "g++ -O2 -g", "clang++ -O2 -g",
                                     "clang++ -O1 -fbasic-block-sections=all -funique-internal-linkage-names"])
def test_versions_for_processors_and_vectors_and_the_stages_of_a_coroutine_have_their_functions_name(tmp_path, command):
    library = build(tmp_path, f"{command} -std=c++20 -fopenmp-simd -shared -fPIC", "clones.cpp")
    tree = Tree(library)
    names = {"dot": "dot", "square": "square", "4cube": "cube(double)", "5count": "count(int volatile*)"}
    for word, name in names.items():
        copies = [address for symbol, address in symbols(library).items() if word in symbol]
        assert {tree.chain(address)[0]["name"] for address in copies} == {name}


def test_a_function_whose_blocks_lie_apart_is_one_with_its_loops(tmp_path):
    tree = Tree(build(tmp_path, "clang -O1 -g -fbasic-block-sections=all", "nests.c"))
    at = marked_lines("nests.c")
    assert (at["steps"], at["rows"], at["columns"]) in loop_lines(tree.function("solve"))


@pytest.mark.skipif(not shutil.which("rustc"), reason="rustc is not installed")
@pytest.mark.parametrize("scheme, debug, name", [
    ("legacy", "-g", "<traits::physics::Grid<T> as traits::physics::Step>::advance"),
    ("v0", "-Cdebuginfo=0", "<traits::physics::Grid<f32> as traits::physics::Step>::advance")])
def test_rust_names_are_demangled(tmp_path, scheme, debug, name):
    run(["rustc", "-O", debug, "-Cprefer-dynamic", f"-Csymbol-mangling-version={scheme}", "-Zunstable-options",
         SOURCES / "traits.rs"], tmp_path, env={"RUSTC_BOOTSTRAP": "1"})
    advance = Tree(tmp_path / "traits").function(name)
    assert debug != "-g" or "traits::physics::damp" in {scope.get("name") for scope in walk(advance)}


BY_LINKER = "-O2 -DLINKAGE= -fno-ipa-icf -ffunction-sections -Wl,--icf=all -fuse-ld="


@pytest.mark.parametrize("flags", [
    *(f"{BY_LINKER}{linker} {debug}" for linker in ("lld", "gold", "mold") for debug in ("-g", "")),
    "-O2 -DLINKAGE=static -g", "-O2 -DLINKAGE=static", "-O2 -DLINKAGE= -flto -g", "-Os -DLINKAGE= -Dnoinline= -g"])
def test_folded_functions_are_named_together_and_aliases_are_not(tmp_path, flags):
    program = build(tmp_path, f"gcc {flags}", "twins.c")
    tree = Tree(program)
    [folded] = [function for function in tree.functions if "cool" in function["name"]]
    assert folded["name"] in {"cool or heat [folded]", "heat or cool [folded]"}
    # Without DWARF, nothing tells a strong alias from what a linker has folded.
    if "--icf" not in flags or "-g" in flags.split():
        assert {name for name in tree.names() if "folded" in name} == {folded["name"]}
    assert not [name for name in tree.names() if "blend" in name and "folded" in name]
    if "-g" in flags.split():
        first = (SOURCES / "twins.c").read_text().splitlines()[folded["line"] - 1]
        assert folded["name"][:4] in first and loop_lines(folded) == {(folded["line"],)}


def test_twins_from_different_files_are_found(tmp_path):
    for name in ("cool", "heat"):
        (tmp_path / f"{name}.c").write_text(f"double {name}(double x) {{ return x * x + x; }}\n")
    run(["clang", "-O2", "-g", "-shared", "-fPIC", "-fvisibility=protected", "-ffunction-sections", "-fuse-ld=lld",
         "-Wl,--icf=all", "heat.c", "cool.c"], tmp_path)
    assert Tree(tmp_path / "a.out").function("heat or cool [folded]")["file"] == str(tmp_path / "heat.c")


@pytest.mark.parametrize("debug", ["", "-g"])
def test_instances_of_a_template_are_twins_and_the_variants_of_a_constructor_are_not(tmp_path, debug):
    names = Tree(build(tmp_path, f"g++ {BY_LINKER}lld {debug}", "twins.cpp")).names()
    [folded] = [name for name in names if "folded" in name]
    assert "total<long>" in folded and "total<long long>" in folded and "Grid::Grid(int)" in names
