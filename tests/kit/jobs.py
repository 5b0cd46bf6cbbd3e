"""Programs that run while a test looks at them, and an ordinary user to run them as."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from kit.commands import BIN, ENVIRONMENT

Answer = TypeVar("Answer")
AS_USER = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []


@contextmanager
def running(argv: Sequence[object], cwd: Path, env: Mapping[str, str] | None = None) -> Iterator[subprocess.Popen[str]]:
    """Its streams are pipes. If it is still there at the end, it gets SIGTERM, as at a time limit."""
    with subprocess.Popen([str(word) for word in argv], cwd=cwd, env={**os.environ, **ENVIRONMENT, **(env or {})},
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, process_group=0) as job:
        try:
            yield job
        finally:
            job.terminate()
            with suppress(subprocess.TimeoutExpired):
                job.wait(20)
            job.kill()


def eventually(ask: Callable[[], Answer], holds: Callable[[Answer], object] = bool, limit: float = 30) -> Answer:
    """For what takes time to come about. Returns the first answer that holds, or else the last."""
    end = time.monotonic() + limit
    while not holds(answer := ask()) and time.monotonic() < end:
        time.sleep(0.3)
    return answer


@contextmanager
def users_folder() -> Iterator[Path]:
    """One that AS_USER can write, with a `bin/prof-run` that it can run."""
    with tempfile.TemporaryDirectory(prefix="plumbline-user-") as name:
        folder = Path(name)
        folder.chmod(0o777)
        (folder / "bin").mkdir()
        shutil.copy(BIN / "prof-run", folder / "bin")
        shutil.copytree(BIN.parent / "lib/plumbline", folder / "lib/plumbline", ignore=shutil.ignore_patterns("*.a"))
        yield folder
