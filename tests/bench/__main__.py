"""Runs the named benchmarks, or all. Exits with 1 if a target is missed."""

from __future__ import annotations

import argparse
import importlib
import multiprocessing
import sys
import tempfile
from pathlib import Path
from types import ModuleType


def run_one(benchmark: ModuleType, large: bool) -> None:
    holds = True
    with tempfile.TemporaryDirectory(prefix="plumbline-bench-") as work:
        for figure in benchmark.measure(Path(work), large):
            print(figure, flush=True)
            holds &= figure.holds()
    sys.exit(not holds)


def main() -> int:
    modules = {path.stem.removeprefix("bench_"): importlib.import_module(f"bench.{path.stem}")
               for path in sorted(Path(__file__).parent.glob("bench_*.py"))}
    listing = "\n".join(f"  {name:12} {str(module.__doc__).splitlines()[0]}" for name, module in modules.items())
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__, epilog=f"benchmarks:\n{listing}",
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--large", action="store_true", help="also the runs that need gigabytes of disk")
    parser.add_argument("names", nargs="*", metavar="NAME")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(modules):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")

    missed = 0
    for name in arguments.names or modules:
        print(f"{name}:", flush=True)
        # A command's peak memory begins at that of the process that started it, so each gets a fresh one.
        child = multiprocessing.get_context("fork").Process(target=run_one, args=(modules[name], arguments.large))
        child.start()
        child.join()
        missed += child.exitcode != 0
    return 1 if missed else 0


sys.exit(main())
