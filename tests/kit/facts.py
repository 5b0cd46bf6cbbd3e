"""Reads the files that lie beside a database's version 4 files, as docs/formats.md describes them."""

from __future__ import annotations

import json
import struct
from pathlib import Path
from typing import Any

LAYOUTS = {"processes": "iIIIBBBBiQQQQ", "profiles": "IIIHHQQ", "totals": "QQII", "loops": "Ifffff",
           "sizes": "IHHQ", "peers": "QQQ", "calls": "QQQ", "messages": "QQQQIi", "roles": "B"}


def run_facts(database: Path) -> Any:
    return json.loads((database / "facts/run.json").read_text())["run"]


def notes(database: Path) -> str:
    return "\n".join(note["text"] for note in run_facts(database)["notes"])


def table(database: Path, name: str) -> list[list[tuple[Any, ...]]]:
    data = (database / f"facts/{name}.table").read_bytes()
    (rows,) = struct.unpack_from("<Q", data, 16)
    starts = struct.unpack_from(f"<{rows + 1}Q", data, 24)
    records = list(struct.iter_unpack("<" + LAYOUTS[name], data[32 + 8 * rows:]))
    return [records[start:end] for start, end in zip(starts, starts[1:])]


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def roles(database: Path) -> list[dict[str, int]]:
    """The roles of the functions, modules, files and metrics, by name."""
    meta = (database / "meta.db").read_bytes()

    def names(section: int, field: int) -> list[str]:
        (start,) = struct.unpack_from("<Q", meta, 24 + 16 * section)
        first, count, stride = struct.unpack_from("<QIB", meta, start)
        texts = (struct.unpack_from("<Q", meta, first + i * stride + field)[0] for i in range(count))
        return [meta[text:meta.index(0, text)].decode() for text in texts]

    sections = (names(7, 0), names(5, 8), names(6, 8), names(2, 0))
    return [{name: role for name, (role,) in zip(section, row, strict=True)}
            for section, row in zip(sections, table(database, "roles"), strict=True)]
