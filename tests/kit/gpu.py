"""The planted OpenCL program, on PoCL."""

from __future__ import annotations

from pathlib import Path

from kit.commands import PROGRAMS, ROOT, run

SOURCES = PROGRAMS / "gpu"


def pocl(cache: Path) -> dict[str, str]:
    """PoCL is not registered with the system, where every start of MPI would load it."""
    return {"OCL_ICD_VENDORS": "libpocl.so.2", "POCL_CACHE_DIR": str(cache / "pocl"), "POCL_MAX_PTHREAD_COUNT": "1"}


def build_opencl(folder: Path) -> Path:
    """Its kernels are compiled once, and then come from PoCL's cache."""
    run(["gcc", "-O2", "-g", "-fno-optimize-sibling-calls", "-pthread", "-I", ROOT / "hpcrun/include",
         SOURCES / "opencl.c", "-o", "opencl", "-lOpenCL"], folder)
    run(["./opencl", "trickle", 100, "threads"], folder, pocl(folder))
    return folder / "opencl"
