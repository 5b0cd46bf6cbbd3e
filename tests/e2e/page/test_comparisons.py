"""The pages of `diff` and `scaling`. conftest.py has their runs."""

import re

import pytest
from kit.commands import BIN, report, run
from kit.duet import MARKUP
from terminal import figure


def test_the_diff_has_the_terminals_changes(browser, comparisons):
    shown = browser.open(comparisons / "diff.html").table("Changes in exclusive cost")
    told = [row for row in report("diff", comparisons, "before", "after")["rows"] if row["significant"]]
    assert len(told) == 4
    assert {row["Call path"].split("\n")[0]: tuple(figure(row[key]) for key in ("Before", "After", "Change"))
            for row in shown} == {row["path"][-1]: (row["before"], row["after"], row["change"]) for row in told}
    assert browser.table("The largest changes within noise")[0]["Call path"].startswith("steady")
    browser.click("tr.pick", "grows").show("Top-down")
    assert browser.text("#cursor") == "grows 2.00 s 4.00 s +2.00 s +100.0% +2.00 s"


def test_the_diffs_flames_are_red_blue_or_grey_and_as_wide_as_either_side(browser, comparisons):
    page = browser.open(comparisons / "diff.html", "#view=flame")

    def redness(name):
        frame = "[...document.querySelectorAll('.frame')].find((each) => each.ariaLabel === arguments[0])"
        red, _, blue = map(int, re.findall(r"\d+", page.driver.script(f"return {frame}.style.background", name)))
        return red - blue

    assert redness(MARKUP) > redness("grows") > 50 > abs(redness("steady")) and redness("shrinks") < -50
    assert page.place(".frame", "grows")["width"] == pytest.approx(4 / 11.52 * page.place(".frame")["width"], abs=1)
    assert "gone" not in page.texts(".frame") and "gone" in page.click("button", "Widths before").texts(".frame")
    assert page.evaluate("document.images.length") == 0


def test_the_study_has_the_terminals_numbers_and_plots_them(browser, comparisons):
    page = browser.open(comparisons / "scaling.html")
    told = report("scaling", comparisons, "on-1", "on-2", "on-4")
    assert [figure(row["Speed-up"]) for row in page.table("Runs")] == [each["speed_up"] for each in told["runs"]] \
        == pytest.approx([1, 10 / 6, 10 / 4], rel=1e-3)
    assert page.table("Paths")[0] == {"Call path": "serial\nmain > step", "On 1": "2.00 s", "On 2": "4.00 s",
                                      "On 4": "8.00 s", "Loss": "37.5%"}
    marks = page.evaluate("[...document.querySelectorAll('circle')].map((mark) => mark.textContent)")
    assert {"Measured: 2.5× at 4", "Overall: 62.5% at 4", "step > serial: 16.7% at 2"} <= set(marks)


def test_a_comparison_is_exported_only_as_a_page(comparisons):
    result = run([BIN / "prof-report", "diff", "--to", "pprof", "-o", "x", "before", "after"], comparisons, status=2)
    assert "--to html" in result.err and not (comparisons / "x").exists()
