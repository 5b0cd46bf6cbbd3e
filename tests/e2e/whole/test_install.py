"""Installs the build tree and packs it, and uses the result as a site would."""

import os
import re
import shutil

import pytest

from kit.commands import BIN, ROOT, mpiexec, run, share
from kit.hpcdb import Database
from kit.machine import cannot_if

TREE = BIN.parent
COMMANDS = ["prof-run", "prof-struct", "prof-analyze", "prof-report"]
PROGRAM = """
#include <prof.h>
#include <time.h>
__attribute__((noinline)) void spin(void) {
  while (clock() < CLOCKS_PER_SEC / 4)
    for (volatile int i = 0; i < 100000; ++i) continue;
}
int main(void) {
  prof_region_begin("all");
  spin();
  prof_region_end();
}
"""

pytestmark = pytest.mark.skipif(not (TREE / "cmake_install.cmake").exists(), reason="PROF_BIN is in no build tree")


def needs(*tools):
    return pytest.mark.skipif(not all(map(shutil.which, tools)), reason=f"needs {' and '.join(tools)}")


def install(prefix, *options):
    # `cmake --install` also writes a list of the files into the build tree, which need not be ours to write.
    script = prefix.parent / "install.cmake"
    script.write_text((TREE / "cmake_install.cmake").read_text().split("file(WRITE")[0] + "\n")
    run(["cmake", f"-DCMAKE_INSTALL_PREFIX={prefix}", *options, "-P", script], prefix.parent)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install(folder / "first")
    return (folder / "first").rename(folder / "moved to café")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "app.c").write_text(PROGRAM)
    return tmp_path


def assert_does_the_main_job(prefix, folder, names=COMMANDS[:3], flags=(), ranks=0):
    measure, recover, analyze = (prefix / "bin" / name for name in names)
    if not (folder / "app").exists():
        run(["gcc", "-O1", "-g", "-I", prefix / "include", "app.c", "-o", "app"], folder)
    assert run([measure, *flags, "./app"], folder).err == ""
    run([recover, "app"], folder)
    assert "spin" in run([*mpiexec(ranks), analyze, "measurements"], folder).out
    assert share(Database(folder / "database").paths("CPUTIME"), "main", "spin") > 0.9
    assert "all" in run([prefix / "bin/prof-report", "regions", "database"], folder).out


def test_a_moved_installation_does_the_main_job_with_its_plug_ins(prefix, folder):
    has_mpi = (prefix / "lib/plumbline/libplumbline-analyze-mpi.so").exists()
    assert_does_the_main_job(prefix, folder, flags=["-e", "CPUTIME", "-e", "REALTIME"], ranks=2 if has_mpi else 0)


def test_no_installed_file_knows_the_sources_the_build_tree_or_its_first_prefix(prefix):
    places = [os.fsencode(f"{place}/") for place in (ROOT, TREE, prefix.parent)]
    files = [file for file in prefix.rglob("*") if file.is_file()]
    assert [file for file in files if any(place in file.read_bytes() for place in places)] == []


def test_only_the_commands_and_the_header_are_public(prefix):
    def listing(name):
        return sorted(file.name for file in (prefix / name).iterdir())

    assert listing("bin") == sorted(COMMANDS)
    assert listing("include") == ["prof.f90", "prof.h"]
    assert listing("lib") == ["plumbline"]


def test_hpctoolkits_names_are_installed_on_request(folder):
    install(folder / "site")
    install(folder / "site", "-DCOMPONENT=hpctoolkit-names")
    assert_does_the_main_job((folder / "site").rename(folder / "moved"), folder, ["hpcrun", "hpcstruct", "hpcprof"])


def test_a_cmake_project_finds_the_header_and_the_fortran_module(prefix, folder):
    (folder / "f.f90").write_text("use prof\ncall prof_start()\nend\n")
    (folder / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.20)
        project(user C Fortran)
        find_package(Plumbline 0.1 REQUIRED)
        link_libraries(Plumbline::prof)
        add_executable(app app.c)
        add_executable(f f.f90 "${Plumbline_FORTRAN_SOURCE}")""")
    run(["cmake", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", "."], folder)
    run(["ninja"], folder)
    run(["./f"], folder)
    assert_does_the_main_job(prefix, folder)


@needs("pkg-config")
def test_pkg_config_finds_the_header(prefix, folder):
    # The flags come quoted for a shell, as in a Makefile.
    run(["sh", "-c", 'eval "gcc app.c $(pkg-config --cflags --libs plumbline)"'], folder,
        {"PKG_CONFIG_PATH": str(prefix / "share/pkgconfig")})


@needs("modulecmd")
@pytest.mark.parametrize("is_linked", [False, True])
def test_loading_the_module_brings_commands_header_and_man_pages(prefix, folder, is_linked):
    modules = prefix / "share/modulefiles"
    if is_linked:
        (folder / "plumbline").mkdir()
        [file] = (modules / "plumbline").iterdir()
        (folder / "plumbline" / file.name).symlink_to(file)
    script = 'eval "$(modulecmd bash load plumbline)" && gcc app.c && command -v prof-run && echo "$MANPATH"'
    command, pages = run(["bash", "-c", script], folder,
                         {"MODULEPATH": str(folder if is_linked else modules)}).out.splitlines()
    assert command == str(prefix / "bin/prof-run")
    assert str(prefix / "share/man") in pages.split(":")


def complete(prefix, *words):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _plumbline "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf '%s\n' "${COMPREPLY[@]}" """
    return set(run(["bash", "-c", script, "-", prefix / "share/bash-completion/completions" / words[0], *words],
                   prefix, {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}).out.split())


@pytest.mark.parametrize("words, expected", [
    (["prof-run", "--un"], {"--unwinder"}),
    (["prof-run", "-t", "-e", "REAL"], {"REALTIME"}),
    (["prof-run", "-e", "CPUTIME", "@", "f100", "prof-str"], {"prof-struct"}),
    (["prof-run", "./app", "--un"], set()),
    (["prof-struct", "--js"], {"--json"}),
    (["prof-analyze", "--r"], {"--run", "--replace-path"}),
    (["prof-report", "r"], {"ranks", "regions"}),
    (["prof-report", "flat", "--format", ""], {"text", "json", "csv"}),
])
def test_bash_completes_options_values_and_the_program(prefix, words, expected):
    assert complete(prefix, *words) == expected


@needs("groff")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_man_page_has_every_option_of_its_command(prefix, command):
    page = run(["groff", "-ww", "-man", "-Tascii", "-P-cbou", f"share/man/man1/{command}.1"], prefix)
    assert page.err == ""
    options = complete(prefix, command, "-")
    assert "--help" in options and options <= set(re.findall(r"-[-\w]+", page.out))


def pack(generator, folder):
    run(["cpack", "-G", generator, "--config", TREE / "CPackConfig.cmake", "-B", folder], folder, limit=600)


packs = cannot_if(not os.access(TREE, os.W_OK), "cpack writes into the build tree")


@packs
def test_the_tar_package_does_the_main_job(folder):
    pack("TGZ", folder)
    [package] = folder.glob("plumbline-*.tar.gz")
    run(["tar", "xf", package], folder)
    assert_does_the_main_job(folder / package.name.removesuffix(".tar.gz"), folder)


@packs
@needs("dpkg-shlibdeps", "file")
def test_the_debian_package_does_the_main_job_and_names_its_libraries(folder):
    pack("DEB", folder)
    [package] = folder.glob("plumbline_*.deb")
    run(["dpkg-deb", "-x", package, "root"], folder)
    assert_does_the_main_job(folder / "root/usr", folder)
    depends = {item.split()[0] for item in run(["dpkg-deb", "-f", package, "Depends"], folder).out.split(",")}
    assert {"libc6", "libdw1", "libelf1"} <= depends
    assert not any(name.endswith("-dev") for name in depends)


def test_missing_libraries_are_all_named_with_their_packages(tmp_path):
    nowhere = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")]
    result = run(["cmake", "-S", ROOT, "-B", ".", f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", *nowhere], tmp_path, status=1)
    for required in ("libboost-json1.81-dev", "libelf-dev", "libdw-dev", "libcapstone-dev", "libdeflate-dev",
                     "catch2"):
        assert required in result.err
    for optional in ("libpapi-dev", "libopen-trace-format2-dev", "libzydis-dev"):
        assert optional in result.out and optional not in result.err


def test_an_otf2_before_version_3_is_left_out(tmp_path):
    headers = tmp_path / "old/include/otf2"
    headers.mkdir(parents=True)
    (headers / "otf2.h").touch()
    (headers / "OTF2_GeneralDefinitions.h").write_text("#define OTF2_VERSION_MAJOR  2\n")
    result = run(["cmake", "-S", ROOT, "-B", "build", f"-DCMAKE_PREFIX_PATH={tmp_path}/old", "-DBUILD_TESTING=OFF",
                  "-DPLUMBLINE_WITH_MPI=OFF", "-DCMAKE_UNITY_BUILD=OFF"], tmp_path)
    assert "OTF2 3.0 or later" in result.out
    assert "otf2_absent.cpp" in (tmp_path / "build/compile_commands.json").read_text()


def install_without(plug_in, folder):
    """A plug-in's absence is all that tells a build without its library from another."""
    install(folder / "site")
    (folder / f"site/lib/plumbline/libplumbline-{plug_in}.so").unlink(missing_ok=True)
    return folder / "site/bin"


@pytest.mark.parametrize("name, flags", [("PAPI", ["-e", "PAPI_TOT_CYC"]), ("libunwind", ["--unwinder", "check"])])
def test_prof_run_says_when_a_library_was_left_out(folder, name, flags):
    commands = install_without(name.lower(), folder)
    assert f"built without {name}" in run([commands / "prof-run", *flags, "true"], folder, status=125).err


def test_without_mpi_one_rank_does_the_analysis_and_says_so(folder):
    commands = install_without("analyze-mpi", folder)
    run([commands / "prof-run", "true"], folder)
    assert run([*mpiexec(2), commands / "prof-analyze", "measurements"], folder).err.count("built without MPI") == 1
    Database(folder / "database").validate()
