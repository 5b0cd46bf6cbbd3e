"""Every view by keyboard, in a narrow window, and as axe-core judges it."""

import pytest
from browser import DOWN, ENTER, ESCAPE, LEFT, TAB, UP
from kit.commands import ROOT

AXE = ROOT / "tests/node_modules/axe-core/axe.min.js"
AUDIT = """axe.run({resultTypes: ['violations']}).then(({violations}) => arguments[0](violations
    .filter(({impact}) => impact === 'serious' || impact === 'critical')
    .map(({id, nodes}) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`)))"""
# The focus shows as an outline of its own, or of the cursor within it.
FOCUS_SHOWS = """((focused) => focused !== document.body && [focused, focused.querySelector('#cursor') ?? focused]
    .some((each) => getComputedStyle(each).outlineStyle !== 'none'))(document.activeElement)"""
OVERFLOWING = """[document.documentElement, ...document.querySelectorAll('header, .sheet, .toolbar')]
    .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.outerHTML.slice(0, 60))"""


def audit(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run scripts/fetch-test-tools")
    if page.evaluate("typeof axe") == "undefined":
        page.driver.script(AXE.read_text())
    return page.driver.wait_for(AUDIT)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_no_serious_fault_in_any_view(browser, workbench, comparisons, scheme):
    browser.driver.prefer(scheme)
    page = browser.open(workbench / "report.html", "#from=0.1&focus=main").press("/", "relax", ENTER, ESCAPE)
    assert len(page.views()) == 15
    faults = {view: audit(page.show(view)) for view in page.views()}
    faults["search"] = audit(page.show("Flame graph").press("/", "exchange", DOWN))
    for key in "s?":
        faults[key] = audit(page.press(key))
        page.press(ESCAPE)
    for name in ("diff.html", "scaling.html"):
        page.open(comparisons / name).press(DOWN, DOWN)
        faults |= {f"{name} {view}": audit(page.show(view)) for view in page.views()}
    assert {view: found for view, found in faults.items() if found} == {}


def test_the_focus_is_always_in_sight_and_enter_never_drops_it(browser, workbench):
    page = browser.open(workbench / "report.html")
    for view in page.views():
        page.show(view).press(DOWN)
        assert page.evaluate(FOCUS_SHOWS), view
        for _ in range(2):
            assert page.press(TAB).evaluate(FOCUS_SHOWS) or page.press(TAB).evaluate(FOCUS_SHOWS), view
            assert page.press(ENTER).evaluate(FOCUS_SHOWS), view
        page.follow("#")


def test_the_keyboard_alone_reaches_a_function_a_site_and_a_stretch(browser, duet):
    page = browser.open(duet / "report.html")
    assert page.press("2", DOWN, DOWN, DOWN).text("#cursor").startswith("solve")
    assert "solve" not in page.press(LEFT, LEFT).texts(".row .name")
    assert page.press("h").text("#cursor").startswith("solve")
    assert page.press("6", UP).text("#cursor") == "main"
    assert page.press(ESCAPE).texts("#cursor") == []
    assert page.press("9", DOWN).text("#inspector h2") == "MPI_Recv"
    assert page.press(DOWN).text("#inspector h2") == "MPI_Send"
    assert page.press("0", "+", LEFT).text(".chip") == "0.3 to 1.3 s ×"
    assert page.press("a").texts(".chip") == []


@pytest.mark.parametrize("width", [400, 1024])
def test_nothing_overflows_a_narrow_window(browser, workbench, comparisons, width):
    browser.driver.resize(width)
    for path, fragment in ((workbench / "report.html", "#from=0.1&rank=1&search=relax"),
                           (comparisons / "diff.html", "#node=1"), (comparisons / "scaling.html", "#node=0")):
        page = browser.open(path, fragment).press("/", ENTER, ESCAPE)
        for view in page.views():
            page.show(view)
            assert page.evaluate(OVERFLOWING) == [], view
            assert page.place("#view")["height"] > 300, view
        if "Source" in page.views():
            code = page.show("Source").place(".line[aria-selected=true] > :last-child")
            assert (page.place("[role=listbox]")["right"] - code["left"]) / 7.3 > 36
            assert page.show("Loops").evaluate("((grid) => grid.scrollWidth <= grid.clientWidth)"
                                               "(document.querySelector('.grid'))")
