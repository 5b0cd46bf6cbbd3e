"""Makes up measurements whose every number is known, and writes them through the sampler's own writer."""

from __future__ import annotations

import itertools
import struct
import subprocess
import zlib
from collections.abc import Sequence
from pathlib import Path

from kit.commands import BIN

TOOLS = BIN.parent / "tests"
MS = 1_000_000
SECOND = 1000 * MS
EPOCH = 1_700_000_000 * SECOND
BOOTED = 500 * SECOND  # what the monotonic clock reads when a process starts, unless it is told otherwise

FORKED, HAS_MPI, TRACED, CHECKPOINTED = 1, 2, 4, 8
UNFINISHED, EXITED, SIGNALLED, EXECED = range(4)
COUNT, NANOSECONDS, BYTES = range(3)
UNKNOWN_ENTRY, MAIN_THREAD, APPLICATION_THREAD = range(3)

Frame = str | tuple[object, ...]  # a name, or what code(), told(), region() or size_class() gives
Metric = tuple[str, int, bool]  # name, unit, and whether it is sampled
CPUTIME: Metric = ("CPUTIME (sec)", NANOSECONDS, True)
PERIOD = 5 * MS
SERIALS = itertools.count(5_000_000)  # for launches and processes, above any real process id


def code(binary: Path | str, build_id: str, address: int) -> Frame:
    return ("code", binary, build_id, address)


def told(name: str, role: int) -> Frame:
    """A label with a ContextRole."""
    return ("told", role, name)


def region(name: str) -> Frame:
    return ("region", name)


def size_class(bits: int) -> Frame:
    return ("size", bits)


class Forge:
    """Each call adds to the latest process or thread. Times count from the start of the process."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lines: list[str] = []
        self.booted = BOOTED
        self.end = 0
        self.order = 0

    def say(self, *words: object) -> Forge:
        self.lines.append("\t".join(word.hex() if isinstance(word, bytes) else str(word) for word in words))
        return self

    def process(self, rank: int = -1, ranks: int = 0, *, job: int = 0, launch: int = 0, started: int = EPOCH,
                host: str = "node0", pid: int = 0, flags: int = 0, ending: int = EXITED, end_code: int = 0,
                lifetime: int = 10 * SECOND, booted: int = BOOTED, mpi_ready: int = 0, mpi_end: int = 0,
                fraction: float = 1, dropped: int = 0, command: str = "app",
                metrics: Sequence[Metric] = (CPUTIME,)) -> Forge:
        """Starts a process and its main thread. `started` is on the wall clock of its host."""
        serial = next(SERIALS)
        self.booted, self.order = booted, 0
        self.end = booted + lifetime if ending else 0
        header = struct.pack("<24xIIQQQiIdIIQQQQQIiQ64xQ48x64s", 62, flags, job, launch or serial, started, rank,
                             ranks, fraction, pid or serial, 1, zlib.crc32(host.encode()), booted, started,
                             mpi_ready and booted + mpi_ready, self.end, ending, end_code, dropped,
                             mpi_end and booted + mpi_end, host.encode())
        self.latest = self.folder / f"{host}-{pid or serial}-{len(self.lines)}.prof"
        self.say("file", self.latest, header).say("command", command)
        for name, unit, sampled in metrics:
            self.say("metric", name, struct.pack("<IIQ", unit, sampled, PERIOD * sampled))
        return self.thread(main=True)

    def thread(self, main: bool = False) -> Forge:
        return self.say("thread", struct.pack("<I2xHQQQ", len(self.lines), main, self.booted, self.booted, self.end))

    def path(self, *frames: Frame, entry: int = MAIN_THREAD) -> Forge:
        """The call path, outermost frame first, of the calls that follow."""
        words = [word for frame in frames for word in (("label", frame) if isinstance(frame, str) else frame)]
        return self.say("path", entry, *words)

    def charge(self, amount: int, metric: int = 1) -> Forge:
        return self.say("charge", metric, amount)

    def sample(self, time: int) -> Forge:
        return self.charge(PERIOD).say("trace", self.booted + time)

    def seen(self, time: int, mpi_since: int) -> Forge:
        """Makes the latest path that of the thread's last sample."""
        return self.say("seen", self.booted + time, self.booted + mpi_since)

    def call(self, start: int, end: int) -> Forge:
        return self.say("call", self.booted + start, self.booted + end)

    def wait(self, since: int, metric: int = 1) -> Forge:
        return self.say("wait", metric, self.booted + since)

    def message(self, sent: bool, peer: int, time: int, size: int = 8, tag: int = 0, order: int = 0,
                other_time: int = 0) -> Forge:
        """`other_time` is when another call completed the send, or posted the receive."""
        self.order += 1
        other = other_time and self.booted + other_time

        def say(when: int, direction: int, posted: int = 0) -> Forge:
            return self.say("message", struct.pack("<QQQQiiI4xQ", when, order or self.order, 1, size, peer, tag,
                                                   direction, posted))

        if not sent:
            return say(self.booted + time, 2, other)
        say(self.booted + time, 1)
        return say(other, 3) if other else self

    def collective(self, operation: int, start: int, end: int, ends_together: bool = False) -> Forge:
        return self.say("collective", struct.pack("<QQQQ", operation, self.booted + start, self.booted + end,
                                                  ends_together))

    def write(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        script = "".join(line + "\n" for line in self.lines).encode(errors="surrogateescape")
        subprocess.run([TOOLS / "forge-script"], input=script, check=True)
        self.lines = []
