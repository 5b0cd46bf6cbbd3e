"""The interpreters that the tests run: Debian's, and those that scripts/fetch-test-tools puts in build/pythons."""

from __future__ import annotations

from pathlib import Path

import pytest

from kit.commands import ROOT

DEBIANS = Path("/usr/bin/python3")
FOLDER = ROOT / "build/pythons"
# The oldest, the newest and a free-threaded one. Any other that is in the folder is tested too.
VERSIONS = ["debian", *sorted({"3.9", "3.14", "3.14t", *(path.name for path in FOLDER.glob("3.*"))})]


def find(version: str) -> Path:
    path = DEBIANS if version == "debian" else FOLDER / version / "bin/python"
    if not path.exists():
        pytest.skip(f"needs Python {version}, which micromamba installs")
    return path
