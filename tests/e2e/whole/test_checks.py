"""The project's own checks fail when they should."""

import shutil

import pytest
from kit.commands import ROOT, run


@pytest.mark.parametrize("body, status", [
    ("def test(): pytest.skip('no tool')", 1), ("pytest.importorskip('no_such_module')", 2),
    ("def test(): cannot('no counters')", 0)])
def test_a_skip_for_a_missing_tool_fails_ci(body, status, tmp_path):
    shutil.copy(ROOT / "tests/conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_text(f"import pytest\nfrom kit.machine import cannot\n{body}\n")
    (tmp_path / "test_other.py").write_text("def test(): pass\n")
    for flags, expected in [([], 0), (["--require-tools"], status)]:
        run(["pytest-3", *flags], tmp_path, env={"PYTHONPATH": str(ROOT / "tests")}, status=expected)


@pytest.mark.parametrize("user, used, is_allowed", [
    ("hpcrun/high", "hpcrun/low", True), ("hpcrun/low", "hpcrun/high", False), ("hpcrun/new", "hpcrun/low", False),
    ("hpcprof", "hpcstruct", True), ("hpcprof", "hpcstruct/inner", False), ("hpcprof", "hpcrun/low", False)])
def test_an_include_may_only_point_down(user, used, is_allowed, tmp_path):
    order = ["hpcrun/low", "hpcrun/high", "hpcstruct/inner", "hpcstruct", "hpcprof"]
    for folder in ["scripts", user, *order]:
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
    (tmp_path / "scripts/layers.txt").write_text("\n".join(order))
    (tmp_path / user / "user.cpp").write_text(f'#include "{used}/used.hpp"\n')
    result = run([ROOT / "scripts/check-layers", tmp_path], tmp_path, status=0 if is_allowed else 1)
    assert (f"{user}/user.cpp" in result.err) != is_allowed
