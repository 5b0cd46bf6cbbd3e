"""Skips for what no package can supply. CI fails on any other skip."""

from __future__ import annotations

from typing import NoReturn

import pytest

CANNOT = "not on this machine: "


def cannot(reason: str) -> NoReturn:
    pytest.skip(CANNOT + reason)


def cannot_if(condition: object, reason: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(bool(condition), reason=CANNOT + reason)
