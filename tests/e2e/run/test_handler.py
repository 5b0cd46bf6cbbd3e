"""A sample calls no allocator, loader or lock."""

import pytest
from kit.commands import BIN, analyze, measure, report, run
from kit.sampling import build

# All that the sampler may take from libc. The first are safe in a handler; the others are for start-up and wrappers.
SAFE = {"getauxval", "_dl_find_object", "_r_debug", "__libc_stack_end", "environ", "__environ", "__errno_location"}
# No sanitizer may intercept any of them: see intercept/direct.cpp.
OUTSIDE_HANDLERS = {"__clone", "dlvsym", "program_invocation_name", "__progname_full", "__cxa_at_quick_exit",
                    "__register_atfork", "geteuid", "pthread_self", "pthread_setspecific", "pthread_attr_init",
                    "pthread_attr_destroy"}
# It is called in Python's stead, so a sanitizer should see it.
PASSED_ON = {"pthread_cond_timedwait"}


@pytest.mark.parametrize("variables", [{}, {"PROF_STORE": "checkpoint", "PROF_LOADMAP": "link-map"}])
def test_no_sample_calls_the_allocator_the_loader_or_a_lock(variables, tmp_path):
    program = build("watched_libc", tmp_path, "-rdynamic")
    assert measure([program], tmp_path, "-t", "-e", "CPUTIME@f2000", "-e", "REALTIME", env=variables).out == "0\n"
    analyze(tmp_path)
    assert report("summary", tmp_path)["samples"] > 50


def test_the_watch_notices_a_handler_that_allocates(tmp_path):
    assert measure([build("watched_libc", tmp_path, "-rdynamic"), "misbehave"], tmp_path).out == "2\n"


def test_the_sampler_needs_only_libc_and_only_what_is_known_to_be_safe(tmp_path):
    library = BIN.parent / "lib/plumbline/libplumbline.so"
    imports = {line.split()[1].split("@")[0] for line in run(["nm", "-Du", library], tmp_path).out.splitlines()
               if line.split()[0] == "U"}
    assert "getauxval" in imports and imports <= SAFE | OUTSIDE_HANDLERS | PASSED_ON
    dynamic = run(["readelf", "-d", library], tmp_path).out
    assert "BIND_NOW" in dynamic and "libstdc++" not in dynamic and "libgcc" not in dynamic
