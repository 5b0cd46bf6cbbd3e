"""What the sampler's tests share."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from kit.commands import BIN, PROGRAMS, run


# In seconds, at most: the CPU time that passes before a process's or a thread's sampling starts, and after it ends.
PROCESS_START = 0.01
THREAD_START = 0.0003


def build(name: str, cwd: Path, *flags: str, compiler: str = "gcc", output: str = "prog") -> str:
    """Compiles tests/programs/sources/NAME.c, and returns the command that runs it."""
    source = PROGRAMS / "sources" / f"{name}.c"
    run([compiler, "-O2", "-g", "-fno-optimize-sibling-calls", "-pthread", "-o", output, source, *flags], cwd)
    return f"./{output}"


@cache
def obstacle_to(event: str) -> str:
    """Why prof-run refuses an event on this machine, or nothing. An event that it does not know is a failure."""
    result = run([BIN / "prof-run", "-e", event, "/no/such/program"], Path("/"), status=None)
    assert result.status == 127 or "cannot be measured" in result.err, result.err
    return "" if result.status == 127 else result.err
