"""The sampler, cross-compiled for aarch64 and run under qemu-user. This machine's prof-analyze reads the result."""

import fcntl
import shutil

import pytest

from kit.commands import PROGRAMS, ROOT, analyze, cost, partial_share, report, run, share

GCC, GXX, QEMU = (shutil.which(name) for name in ("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-g++", "qemu-aarch64"))
SOURCES = PROGRAMS / "arm"
SIGNED = "-mbranch-protection=standard"
# Pointer authentication, with a cipher that is quick to emulate, and SVE at the length of the A64FX.
MODERN = "max,pauth-impdef=on,sve-default-vector-length=64"
WORK = 0.3  # seconds, in each call of `work`

pytestmark = pytest.mark.skipif(not (GXX and QEMU), reason="needs g++-aarch64-linux-gnu and qemu-user")


def build(folder):
    run(["cmake", "-S", ROOT, "-B", ".", "-G", "Ninja", "--toolchain", ROOT / "scripts/cmake/aarch64-linux-gnu.cmake",
         "-DPLUMBLINE_SAMPLER_ONLY=ON", "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
         f"-DCMAKE_CXX_FLAGS={SIGNED}"], folder)
    run(["ninja", "-j2"], folder, limit=900)
    gcc = [GCC, "-O2", SIGNED, "-fno-optimize-sibling-calls", "-I", ROOT]
    library = [*gcc, "-g", "-shared", "-fPIC"]
    run([*library, f'-DQEMU="{QEMU}"', SOURCES / "exec_through_qemu.c", "-o", "exec_through_qemu.so"], folder)
    run([*library, SOURCES / "constructor.c", "-o", "constructor.so"], folder)
    run([*gcc, "-fno-asynchronous-unwind-tables", "-fno-unwind-tables", "-fomit-frame-pointer", "-c",
         SOURCES / "without_cfi.c"], folder)
    run([*gcc, "-g", "-pthread", SOURCES / "hazards.c", SOURCES / "by_hand.S", "without_cfi.o", "-o", "hazards"],
        folder)


@pytest.fixture(scope="module")
def tree(tmp_path_factory, worker_id):
    """Built once, by whichever worker comes first."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "aarch64"
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "hazards").exists():
            build(folder)
    return folder


def emulate(command, folder, env=(), **options):
    settings = {"QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu", "QEMU_CPU": MODERN, **dict(env)}
    return run(["prlimit", "--core=0", QEMU, *command], folder, settings, **options)


@pytest.fixture
def profile(tree, tmp_path):
    def profile(mode, *flags, env=(), preload=(), status=0, is_quiet=True, clocks=("CPUTIME", "REALTIME")):
        libraries = ":".join(str(tree / name) for name in ["exec_through_qemu.so", *preload])
        events = [word for clock in clocks for word in ("-e", clock)]
        result = emulate([tree / "bin/prof-run", *events, *flags, tree / "hazards", mode], tmp_path,
                         {"QEMU_SET_ENV": f"LD_PRELOAD={libraries}", **dict(env)}, status=status)
        assert status != 0 or set(result.out.split()) == {"done"}
        assert not is_quiet or result.err == ""
        return analyze(tmp_path)

    return profile


def assert_works(database, *expected, seconds=WORK):
    """Each path has that much work, whose two ends are each known to within a sample or two.

    The emulator has no perf events. So on a busy machine ticks may leave CPU time unplaced, but not misplace it.
    Wall time is always placed, and is at least the work's."""
    cpu, wall = database.paths("CPUTIME"), database.paths("REALTIME")
    noise = max(0.04, 0.08 * seconds)
    for names in expected:
        assert seconds - cost(cpu, "<not sampled>") - noise < cost(cpu, *names) < seconds + noise, names
        assert cost(wall, *names) > seconds - noise, names
    assert max(partial_share(cpu), partial_share(wall)) < 0.02


@pytest.mark.parametrize("env", [
    pytest.param({}, id="signed"),
    pytest.param({"QEMU_CPU": "cortex-a72"}, id="armv8.0"),
    pytest.param({"PROF_STORE": "checkpoint"}, id="checkpoint"),
])
def test_known_costs_lie_on_their_paths_down_to_a_leaf_without_a_frame(profile, env):
    database = profile("costs", env=env)
    assert_works(database, ["main", "costs", "once", "work", "repeat", "leaf"])
    assert_works(database, ["main", "costs", "thrice", "work", "repeat", "leaf"], seconds=3 * WORK)


def test_a_loop_is_found_at_its_line(profile, tmp_path):
    profile("coroutine")
    lines = (SOURCES / "hazards.c").read_text().splitlines()
    loops = report("loops", tmp_path, "--metric", "REALTIME", "database")["rows"]
    [loop] = [row for row in loops if row["function"] == "leaf"]
    assert "while (steps-- > 0)" in lines[loop["line"] - 1]


def test_each_thread_is_walked_to_its_root(profile):
    database = profile("threads")
    assert_works(database, ["main", "threads", "work"], ["in_thread", "work"])
    paths = database.paths("REALTIME")
    assert {path[:2] for path in paths if "in_thread" in path} == {("application thread", "in_thread")}


def test_children_are_followed_through_fork_clone_and_exec(profile):
    assert_works(profile("processes"), ["main", "processes", "work"], ["in_clone", "work"], ["main", "once", "work"])


# The longest vectors overflow the kernel's context, into a block that it knows by address.
@pytest.mark.parametrize("cpu", [MODERN, "max,pauth-impdef=on,sve-default-vector-length=256"])
def test_handlers_run_on_the_stack_that_they_asked_for_and_lie_under_what_they_interrupted(profile, cpu):
    assert_works(profile("signals", env={"QEMU_CPU": cpu}),
                 *(["main", name, "raiser", "handler", "work"]
                   for name in ("plain_handler", "fault_handler", "alternate_stack")))


def test_a_coroutine_and_a_constructor_have_roots(profile):
    assert_works(profile("coroutine", preload=["constructor.so"]), ["once", "work"], ["early"])


def test_callers_are_read_from_code_that_has_no_cfi(profile):
    assert_works(profile("no-cfi"), ["main", "bare_outer", "bare_inner", "work"], ["main", "repeat", "hand_leaf"],
                 ["main", "generated", "work"])


def test_callers_are_found_on_the_stack_where_the_code_does_not_tell(profile):
    assert_works(profile("no-return"), ["main", "hidden_returns", "hand_with_frame_record", "work"],
                 ["main", "hidden_returns", "hand_without_frame_record", "work"],
                 ["main", "hidden_returns", "repeat", "hand_leaf_with_frame"])


def test_a_frame_that_holds_sve_vectors_is_walked_through(profile, tree):
    assert "DW_OP_bregx: 46" in run(["readelf", "--debug-dump=frames", "hazards"], tree).out
    assert_works(profile("vectors"), ["main", "with_vectors", "work"])


def test_a_trace_is_kept(profile, tmp_path):
    assert share(profile("threads", "-t").paths("REALTIME"), "work") > 0.5
    assert (tmp_path / "database/trace.db").exists()


def test_a_crash_keeps_its_samples_and_its_stack(profile, tmp_path):
    assert_works(profile("crash", status=128 + 6, is_quiet=False), ["main", "crash", "work"])
    [crash] = report("crash", tmp_path)["crashes"]
    assert [frame["name"] for frame in crash["frames"]][-2:] == ["crash", "main"]


# With large pages, qemu cannot map a file that will grow, nor load a second preload such as REALTIME's.
@pytest.mark.parametrize("store, page_size", [("mapped", 4096), ("checkpoint", 4096), ("checkpoint", 65536)])
def test_the_file_grows_past_its_first_window(profile, tmp_path, store, page_size):
    database = profile("large", env={"PROF_STORE": store, "QEMU_PAGESIZE": str(page_size)}, is_quiet=page_size == 4096,
                       clocks=["CPUTIME"])
    assert max(file.stat().st_size for file in (tmp_path / "measurements").iterdir()) > 512 << 10
    paths = database.paths("CPUTIME")
    assert cost(paths, "main", "branch", "repeat") + cost(paths, "<not sampled>") > 0.9 * 256 * 0.005
    assert report("summary", tmp_path)["dropped_samples"] == 0


def test_reading_ahead_in_the_code_of_libc_agrees_with_its_cfi(tree, tmp_path):
    headers = [f'-DPLUMBLINE_ARCH_{name.upper()}="hpcrun/arch/aarch64/{name}.hpp"' for name in ("syscall", "registers")]
    run([GXX, "-std=c++20", "-O1", "-I", ROOT, *headers, SOURCES / "against_cfi.cpp", "-L", tree / "hpcrun",
         "-lrun_unwind", "-lrun_store", "-lrun_base", "-o", "against_cfi"], tmp_path)
    same, equivalent, different, unknown = map(int, emulate(["against_cfi"], tmp_path).out.split())
    assert same > 200_000 and different == 0
    assert equivalent < 0.01 * same and unknown < 0.05 * same
