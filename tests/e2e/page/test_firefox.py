"""The pages in Firefox."""

import pytest
import terminal
from browser import DOWN, ENTER
from firefox import start_firefox


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with start_firefox(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


def test_every_view_opens_and_answers_the_keys(firefox, workbench, comparisons):
    for path in (workbench / "report.html", comparisons / "diff.html", comparisons / "scaling.html"):
        page = firefox.open(path)
        assert page.views() and all(page.show(view).press(DOWN).text("#view") for view in page.views())
        assert page.driver.errors() == []


def test_a_selection_by_mouse_and_keys_has_the_terminals_numbers_and_back_undoes_it(firefox, phases):
    page = firefox.open(phases / "report.html", "#view=flat")
    strip = page.place("#selection .strip")
    page.drag((strip["x"] + strip["width"] / 4, strip["y"] + 9), (strip["x"] + strip["width"] / 2, strip["y"] + 15))
    page.press("/", "solve", ENTER, "f")
    selection = page.evaluate("Object.fromEntries(new URLSearchParams(location.hash.slice(1)))")
    assert (float(selection["from"]), float(selection["until"])) == pytest.approx((0.5, 1), abs=0.02)
    assert len(page.back().texts(".chip")) == 1

    selection = {key: selection[key] for key in ("from", "until", "focus")}
    terminal.assert_flat(page, phases, selection)
    terminal.assert_tree(page, "top-down", phases, selection, ["inclusive", "exclusive"])
    assert page.driver.errors() == []
