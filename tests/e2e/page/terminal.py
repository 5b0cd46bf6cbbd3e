"""Sets what a page shows against what prof-report says of the same selection."""

import re
from urllib.parse import urlencode

import pytest
from kit.commands import report

LONGEST_NAME = 500  # that the page is sure to show whole
UNITS = {"": 1, "s": 1, "µs": 1e-6, "ns": 1e-9, "%": 0.01, "B": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "M": 1e6,
         "G": 1e9}


def figure(text):
    """Equals the numbers that round to the text. A blank is 0."""
    if not text:
        return pytest.approx(0, abs=1e-9)
    whole, decimals, unit = re.fullmatch(r"([+−]?[\d,]+)\.?(\d*) ?(\S*)", text).groups()
    value = float(f"{whole.replace(',', '').replace('−', '-')}.{decimals}0") * UNITS[unit]
    return pytest.approx(value, abs=0.501 * 10 ** -len(decimals) * UNITS[unit])


def link(view, selection, **more):
    return "#" + urlencode({"view": view, **selection, **more})


def ask(view, database, selection, *more):
    flags = [f"--{key}={value}" for key, value in selection.items()]
    return report(view, database.parent, "--top", 0, *flags, *more, database)


def by_path(rows):
    path, keyed = [], {}
    for row in rows:
        path[row["depth"]:] = [row["name"]]
        keyed[tuple(path)] = row
    return keyed


def assert_rows(shown, told, keys):
    """Both map a row's identity to the row. `keys` has the terminal's key for each of the page's first cells."""
    assert told and shown.keys() == told.keys()
    for identity, row in told.items():
        pairs = [(row[key] or 0, figure(cell)) for key, cell in zip(keys, shown[identity]["cells"]) if key]
        assert all(value == expected for value, expected in pairs), (identity, pairs)


def assert_tree(page, view, database, selection, keys, *flags, **state):
    shown = page.follow(link(view, selection, **state)).rows(opened=True)
    assert_rows(by_path(shown), by_path(ask(view, database, selection, *flags)["rows"]), keys)


def assert_flat(page, database, selection, *flags, **state):
    """Static functions may share a name, so rows are matched in the order of their costs."""
    def numbered(rows):
        seen = {}
        return {(name := row["name"][:LONGEST_NAME], seen.setdefault(name, []).append(0), len(seen[name])): row
                for row in rows}

    shown = page.follow(link("flat", selection, **state)).rows()
    assert_rows(numbered(shown), numbered(ask("flat", database, selection, *flags)["rows"]), ["exclusive", "inclusive"])


def assert_loops(page, database, selection):
    shown = {row["place"]: row for row in page.follow(link("loops", selection)).rows()}
    told = {row["name"]: row for row in ask("loops", database, selection)["rows"]}
    assert_rows(shown, told, ["exclusive", "inclusive"])


def assert_mpi_sites(page, database, selection):
    shown = page.follow(link("mpi", selection)).table("Sites")
    told = ask("mpi", database, selection)["rows"]
    assert told and len(shown) == len(told)
    for site in told:
        assert any(row["Call"] == site["name"] and row["Caller"].split("::")[-1] in site["caller"]
                   and all((site[key] or 0) == figure(row.get(title, ""))
                           for key, title in (("seconds", "Time"), ("calls", "Calls"), ("bytes", "Sent")))
                   for row in shown), site
