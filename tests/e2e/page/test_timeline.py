"""The timeline, and the way from a wait to its cause."""

import re

import pytest
from kit.commands import analyze
from kit.duet import MARKUP, run_in
from kit.forge import TRACED, Forge
from terminal import ask, figure

GUTTER, MARGIN, AXIS, LANE = 128, 18, 26, 72


@pytest.fixture
def page(browser, duet):
    return browser.open(duet / "report.html", "#view=timeline")


def point(page, seconds, lane, of=2.005):
    """In a timeline of few lanes that shows `of` seconds."""
    box = page.place(".timeline canvas")
    return box["x"] + GUTTER + (box["width"] - GUTTER - MARGIN) * seconds / of, box["y"] + AXIS + LANE * lane + 20


def pixel(page, seconds, lane, down=12, of=2.005):
    box = page.place(".timeline canvas")
    x = point(page, seconds, lane, of)[0] - box["x"]
    return page.evaluate("[...document.querySelector('.timeline canvas').getContext('2d')"
                         f".getImageData({x}, {AXIS + LANE * lane + down}, 1, 1).data]")


def names(page):
    return page.evaluate("document.querySelector('.timeline canvas').ariaLabel").split(": ")[1].split(", ")


def test_it_shows_what_ran_when_at_the_chosen_depth(page):
    for seconds, lane, name in ((1.2, 0, "solve"), (0.7, 1, MARKUP), (1.2, 1, "MPI_Recv")):
        first, second = page.mouse(point(page, seconds, lane)).texts("#tip div")
        assert first == name and second.startswith(f"rank {lane} thread 0")
    assert page.texts(".legend .pick")[0] == "solve 50.0%"
    colour = page.evaluate("document.querySelector('.legend .dot').style.background")
    assert pixel(page, 1.2, 0)[:3] == [int(part) for part in re.findall(r"\d+", colour)] != pixel(page, 1.2, 1)[:3]
    assert page.press("[").texts(".legend .pick") == ["main 100.0%"]


def test_a_slanted_drag_selects_time_alone_which_the_pane_follows_and_back_undoes(page):
    page.drag(point(page, 0.1, 0), point(page, 0.4, 0.4))
    assert page.texts(".legend .pick") == ["solve 100.0%"] and len(page.texts(".chip")) == 1
    assert float(page.texts("#inspector span.cost > *")[0].removesuffix(" s")) == pytest.approx(0.6, abs=0.021)
    assert len(page.press("++-").back().back().texts(".legend .pick")) == 3


def test_a_drag_over_the_names_selects_ranks(page):
    top = point(page, 0, 1)[1]
    assert page.drag((40, top), (44, top + 30)).texts(".chip") == ["rank 1 ×"]


def test_another_metric_pales_the_code_that_lacks_it(page):
    assert pixel(page, 1.2, 0)[3] == pixel(page, 1.2, 1)[3] == 255
    assert page.press("mm").texts(".legend .pick")[0] == "MPI_Recv 99.9%"
    assert pixel(page, 1.2, 0)[3] < 100 < pixel(page, 1.2, 1)[3]


def test_it_opens_where_the_slow_phase_differs_and_names_a_stretch_that_is_often_interrupted(browser, tmp_path):
    forge = Forge(tmp_path / "measurements").process(flags=TRACED)
    for time in range(0, 4000, 20):
        run_in(forge, time, time + 15, "main", "step", "solve", "refactor" if 2500 <= time < 3500 else "sweep")
        run_in(forge, time + 15, time + 20, "main", "check")
    forge.write()
    page = browser.open(analyze(tmp_path).folder / "report.html", "#view=timeline")
    assert {"sweep", "refactor"} <= {text.split()[0] for text in page.texts(".legend .pick")}
    assert {"sweep", "refactor"} <= set(names(page))


def test_the_critical_path_runs_through_the_rank_that_is_waited_for(page):
    assert pixel(page, 1.2, 0, down=5)[:3] != [0xb9, 0x25, 0x35]
    page.click("button", "Critical path")
    assert pixel(page, 1.2, 0, down=5)[:3] == [0xb9, 0x25, 0x35]
    assert pixel(page, 1.2, 1)[3] < 100 < pixel(page, 1.2, 0)[3]


def test_a_wait_leads_to_its_cause(browser, workbench):
    page = browser.open(workbench / "report.html", "#view=waits")
    told = ask("waits", workbench, {})
    for name, rows in (("Call", told["rows"]), ("Cause", told["causes"])):
        assert [figure(row["Time"]) for row in page.table(name)] == [row["seconds"] for row in rows]
    assert page.click("[aria-label=Call] tr.pick", "MPI_Sendrecv").texts(".cause")[0].startswith("relax")
    assert page.click(".cause").text("#inspector h2") == "relax"


def test_a_finding_and_a_factor_lead_to_their_evidence(browser, duet):
    page = browser.open(duet / "report.html", "#rank=1")
    assert page.click(".finding a", "Ranks").texts(".chip") == []
    assert page.text("#cursor") == "solve 1.00 s 0.50 s 1.50 s rank 0 0.50 s"
    factors = ask("summary", duet, {})["efficiency"]
    shown = page.show("Overview").texts(".factors > li > ul > li > .factor .number")
    assert [figure(text) for text in shown] == [factors["load_balance"], factors["communication"]]
    assert "Most on" in page.click(".factor a", "Load balance").text(".head")
