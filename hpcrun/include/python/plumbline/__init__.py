"""Plumbline's calls for the script being measured. Without prof-run they do nothing.

    plumbline.start(), plumbline.stop()    resume and pause measuring, in all threads; see `prof-run -ds`
    with plumbline.region("solve"): ...    a named region of this thread
    @plumbline.region("solve")             the same, around each call of a function
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ContextDecorator

__all__ = ["region", "start", "stop"]


def _find(name: str) -> Callable[..., object]:
    """The sampler's function, or one that does nothing."""
    def nothing(*_: object) -> None:
        pass

    if "PLUMBLINE_SETTINGS" not in os.environ:
        return nothing
    import ctypes
    # PyDLL keeps the GIL, so that a call does not hand it to another thread.
    return getattr(ctypes.PyDLL(None), f"plumbline_{name}", nothing)


_start, _stop, _begin, _end = map(_find, ("start", "stop", "region_begin", "region_end"))


def start() -> None:
    """Resumes measuring."""
    _start()


def stop() -> None:
    """Pauses measuring."""
    _stop()


class region(ContextDecorator):
    """A named region. It belongs to its thread, so it must not span an `await` or a `yield`."""

    def __init__(self, name: str) -> None:
        self._name = name.encode(errors="backslashreplace")

    def __enter__(self) -> None:
        _begin(self._name)

    def __exit__(self, *_: object) -> None:
        _end()
