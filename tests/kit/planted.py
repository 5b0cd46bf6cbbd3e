"""Builds and profiles the programs of tests/programs/planted, whose costs and faults are known."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kit.commands import BIN, PROGRAMS, ROOT, measure, run

PLANTED = PROGRAMS / "planted"


def build(name: str, folder: Path, *flags: str) -> Path:
    source = PLANTED / f"{name}.c"
    compiler = "mpicc" if "<mpi.h>" in source.read_text() else "gcc"
    run([compiler, "-O2", "-g", "-fno-optimize-sibling-calls", "-pthread", "-I", ROOT / "hpcrun/include", *flags,
         source, "-o", name], folder)
    return folder / name


def profile(program: Sequence[object], folder: Path, *flags: str, output: str = "database", **options: Any) -> str:
    """Measures and analyses a program, and returns what it printed."""
    printed = measure(program, folder, "-o", f"{output}.measurements", *flags, **options).out
    run([BIN / "prof-analyze", "-o", output, f"{output}.measurements"], folder)
    return printed


def text(folder: Path, *arguments: object) -> str:
    return run([BIN / "prof-report", *arguments], folder).out


def line_of(name: str, mark: str) -> int:
    """The number of the one line of a planted program that has `mark`."""
    source = PLANTED / (name if "." in name else f"{name}.c")
    [number] = [i for i, line in enumerate(source.read_text().splitlines(), 1) if mark in line]
    return number
