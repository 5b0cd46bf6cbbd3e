"""What our preloaded libraries export changes nothing that a program can see."""

import platform
import re
from collections import defaultdict
from pathlib import Path

import pytest
from kit.commands import BIN, PROGRAMS, measure, run
from kit.machine import cannot_if
from kit.sampling import obstacle_to

SOURCES = PROGRAMS / "unharmed"
EVERY_LIBRARY = ["-e", "CPUTIME", "-e", "REALTIME", "-e", "IO", "-e", "MEMORY", "-e", "MPI", "-e", "LOCKS"]
PRELOADED = [path for path in (BIN.parent / "lib/plumbline").glob("libplumbline*.so")
             if not re.search("analyze|papi", path.name)]
SYSTEM = ["libc.so.6", "libpthread.so.0", "librt.so.1", "libdl.so.2", "libanl.so.1", "libgomp.so.1", "libstdc++.so.6"]
on_x86 = cannot_if(platform.machine() != "x86_64", "it is written for x86-64")


def exports(*libraries):
    """For each function, the address of each version."""
    functions = defaultdict(dict)
    for library in libraries:
        listing = run(["readelf", "-W", "--dyn-syms", library], Path("/")).out
        for address, name, version in re.findall(r"(?m)(\w{16}) +\w+ I?FUNC .* \d+ (\w+)@*(\S*)$", listing):
            functions[name][version] = address
    return functions


def changed_functions(compiler):
    """Those whose versions are different code."""
    paths = [run([compiler, f"-print-file-name={name}"], Path("/")).out.strip() for name in SYSTEM]
    return {name: set(versions) for path in paths if Path(path).is_absolute()
            for name, versions in exports(path).items() if len(set(versions.values())) > 1}


def test_a_function_with_several_versions_has_a_wrapper_for_each():
    changed = changed_functions("g++")
    assert "quick_exit" in changed
    for library in PRELOADED:
        for name, versions in exports(library).items():
            needed = changed.get(name, {""})
            assert needed <= set(versions) and ("" in versions) == ("" in needed), f"{name} in {library.name}"


@on_x86
def test_aarch64_has_no_other_such_function():
    if not Path("/usr/aarch64-linux-gnu/lib/libc.so.6").exists():
        pytest.skip("needs g++-aarch64-linux-gnu")
    locks = {f"omp_{verb}_{kind}" for verb in ["set", "unset"] for kind in ["lock_", "nest_lock", "nest_lock_"]}
    assert set(changed_functions("aarch64-linux-gnu-g++")) & set(exports(*PRELOADED)) == {"quick_exit", *locks}


@on_x86
@pytest.mark.parametrize("arguments, farewell", [([], ""), (["old"], "destroyed\n")], ids=["new", "old"])
def test_each_caller_gets_the_version_that_it_was_bound_to(arguments, farewell, tmp_path):
    run(["g++", "-O2", SOURCES / "old_versions.cpp"], tmp_path)
    (tmp_path / "script").write_text("exit 7\n")
    (tmp_path / "script").chmod(0o755)
    assert measure(["./a.out", *arguments], tmp_path, status=5).out == "0 12345 0\n0 7\n0 7\n8 0\n8 0\n" + farewell


@pytest.mark.parametrize("place", ["program", "library", "plug-in", "plug-in with a runtime"])
def test_a_probe_finds_no_function_that_only_we_have(place, tmp_path):
    names = [name for name in exports(*PRELOADED) if not re.match("plumbline_|hpctoolkit_|__gmon|__asan", name)]
    assert {"GOMP_parallel", "sdallocx", "cali_begin_region", "__isoc23_fscanf"} <= set(names)
    (tmp_path / "names.h").write_text("".join(f"NAME({name})\n" for name in names))
    compile_probes = ["gcc", "-w", "-fPIC", "-I.", SOURCES / "probes.c", "-Wl,-z,now,--no-as-needed", "-ldl"]
    command = ["./a.out"]
    if place == "program":
        run([*compile_probes, "-pie"], tmp_path)
    else:
        run([*compile_probes, "-shared", "-o", "probes.so", *(["-lgomp"] if "runtime" in place else [])], tmp_path)
        linked = ["-Wl,--no-as-needed", "./probes.so"] if place == "library" else []
        run(["gcc", SOURCES / "loader.c", "-ldl", *linked], tmp_path)
        command += ["now", "./probes.so"]
    assert measure(command, tmp_path, *EVERY_LIBRARY).out.splitlines() == run(command, tmp_path).out.splitlines()


def test_floating_point_flags_traps_rounding_and_errno_are_the_programs_own(tmp_path):
    run(["gcc", "-pthread", "-fno-builtin", SOURCES / "floating_point.c", "-lm", "-ldl"], tmp_path)
    alone = run(["./a.out"], tmp_path).out
    assert alone.startswith("main: 0 0 0 0\n")
    counter = [] if obstacle_to("page-faults") else ["-e", "page-faults"]
    for number, flags in enumerate([[], ["-f", "0.999"], ["-t", *EVERY_LIBRARY, *counter]]):
        assert measure(["./a.out"], tmp_path, "-o", f"m{number}", *flags).out == alone, flags


@on_x86
def test_no_preloaded_code_computes_with_floating_point(tmp_path):
    """Outside a signal handler, that would raise the program's flags, or trap."""
    arithmetic = r"\tv?(cvt\w+|(add|sub|mul|div|sqrt|min|max|round|u?comi|cmp[a-z]*)[sp][sd]|f(ld|ild|add|mul|div)\w*) "
    for library in PRELOADED:
        code = run(["objdump", "-d", "--no-show-raw-insn", library], tmp_path).out
        assert [part.split("\n")[0] for part in code.split("\n\n") if re.search(arithmetic, part)] == [], library.name
