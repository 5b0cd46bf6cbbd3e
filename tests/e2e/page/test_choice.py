"""What is chosen or sought: the pane agrees with the row, and each view goes to the right place."""

import pytest
from browser import DOWN, END, ENTER, ESCAPE, RIGHT
from kit import planted
from kit.commands import analyze, measure, run
from kit.duet import run_in
from kit.forge import Forge

SOURCE_LINE = ".line[aria-selected=true]"


@pytest.fixture
def page(browser, workbench):
    return browser.open(workbench / "report.html")


def with_metric(page, name):
    page.driver.script("const chooser = document.querySelector('#metric'); chooser.value = arguments[0]; "
                       "chooser.dispatchEvent(new Event('change'))", name)
    return page.settle()


def pairs(page, section=1):
    """The figures in one section of the pane, by their labels."""
    script = """return [...document.querySelectorAll('#inspector section')[arguments[0]].querySelectorAll('.pair')]
        .map((pair) => [pair.firstChild.textContent, pair.querySelector('.number').textContent])"""
    return dict(page.driver.script(script, section))


def test_the_costliest_path_of_a_function_follows_the_metric(page):
    with_metric(page.show("Flat"), "Bytes allocated").click(".row", "malloc")
    assert "borrow" in page.texts("#inspector .step .name")
    assert with_metric(page, "Bytes leaked").texts("#inspector .step .name")[1] == "leak"


def test_the_pane_has_the_figures_of_the_chosen_row_in_each_view(browser, lammps):
    page = browser.open(lammps / "report.html", "#view=top-down").click(".row", "PairLJCut::compute")
    in_tree = pairs(page)
    assert in_tree["Inclusive"] == page.texts("#cursor span.cost > *")[0] and "In its loops" in in_tree
    exclusive, inclusive = page.show("Flat").texts("#cursor span.cost > :first-child")
    assert pairs(page) == {"Inclusive": inclusive, "Exclusive": exclusive}
    page.show("MPI").click("tr.pick", "MPI_Send")
    assert pairs(page)["Time"] == page.text("tr[aria-current=true] span.cost > :first-child")


def test_a_caller_stays_chosen_through_a_reload(browser, phases):
    page = browser.open(phases / "report.html", "#view=bottom-up").click(".row", "wrap")
    row = page.text("#cursor")
    assert page.evaluate("document.querySelector('#cursor').ariaLevel") == "2"
    assert page.reload().text("#cursor") == row and pairs(page)["Exclusive"] in row


def test_the_pane_says_that_a_rank_is_the_sum_of_its_threads(browser, phases):
    ranks, threads = browser.open(phases / "report.html", "#view=flat").texts(".spread")
    assert "OVER 4 RANKS" in ranks and "sum of its threads" in ranks and "OVER 8 THREADS" in threads


def test_the_overview_has_the_peak_heap(page):
    assert any(tile.endswith("MiB peak heap of a rank") for tile in page.texts(".tile"))


def test_an_mpi_site_opens_its_own_line_and_is_found_by_its_file(page):
    for mark in ("first barrier", "second barrier"):
        place = f"workbench.c:{planted.line_of('workbench', mark)}"
        assert "exchange" in page.show("MPI").click("tr.pick", place).text("tr[aria-current=true]")
        assert page.show("Source").text(SOURCE_LINE).endswith(mark)
    assert "MPI_Sendrecv" in page.show("Flat").click(".row", "MPI_Sendrecv").show("Source").text(SOURCE_LINE)
    assert len(page.show("MPI").press("/", "workbench.c").table("Sites")) == 5


def test_a_function_without_source_opens_no_file(browser, lammps):
    page = browser.open(lammps / "report.html", "#view=flat").click(".row", "PairLJCut::compute").show("Source")
    assert "PairLJCut::compute has no source lines" in page.texts("#view .hint")[0]
    assert page.texts("[role=option]") == []
    assert "PairLJCut::compute" in page.text(".assembly .hint")


def test_all_of_lammpss_call_sites_can_be_read_and_sorted(browser, lammps):
    page = browser.open(lammps / "report.html", "#view=mpi")
    assert page.evaluate("[...document.querySelectorAll('[aria-label=Sites] *')]"
                         ".filter((each) => each.scrollWidth > each.clientWidth + 1 && each.clientWidth).length") == 0
    calls = [int(row["Calls"].replace(",", "")) for row in page.click("th button", "Calls").table("Sites")]
    assert len(calls) > 30 and calls == sorted(calls, reverse=True)
    assert any("forward_comm" in row["Caller"] for row in page.table("Sites"))


def test_a_match_in_the_source_comes_into_sight(page):
    page.driver.resize(1400, 500)
    page.show("Source").press("/", "MPI_Finalize")
    assert page.evaluate("""((mark) => document.elementFromPoint(mark.x + 2, mark.y + 5).matches('mark'))
        (document.querySelector('.line mark').getBoundingClientRect())""")
    assert "MPI_Finalize" in page.press(ENTER).text(SOURCE_LINE)


@pytest.mark.parametrize("text", ["FILL ", "void ns::Grid<int>::fill(double x, int y) const"])
def test_a_search_forgives_case_spaces_and_signatures(browser, phases, text):
    page = browser.open(phases / "report.html", "#view=flat").press("/", text)
    assert page.texts(".row .name") == ["ns::Grid<int>::fill"]


def test_a_search_finds_callers_and_keeps_the_path_to_a_match(browser, phases):
    page = browser.open(phases / "report.html", "#view=bottom-up").press("/", "cycle")
    assert [(row["depth"], row["name"]) for row in page.rows()] == [(0, "kernel"), (1, "cycle")]
    page.press(ESCAPE, "2", "/", "read_m")
    assert [row["name"] for row in page.rows()][-3:] == ["main", "setup", "read_mesh"]
    assert "Matches have" in page.press(ENTER, "6").text("#view .hint")


def test_a_search_tells_which_metric_has_the_match(page):
    assert "There are some in" in page.show("Flat").press("/", "leak").text("#notices") and page.rows() == []
    assert page.click("#notices a", "Bytes leaked").rows()[0]["name"] == "leak"


def test_leaving_a_search_closes_what_it_opened_and_keeps_the_place(browser, tmp_path):
    forge = Forge(tmp_path / "measurements").process()
    for i in range(200):
        run_in(forge, 0, 1000 - 5 * i, "main", f"caller_{i}", "leaf")
    forge.write()
    page = browser.open(analyze(tmp_path).folder / "report.html", "#view=top-down")
    before = page.press(DOWN, DOWN, RIGHT).rows()
    page.press("/", "leaf", DOWN, END).press(ESCAPE)
    assert page.texts("#inspector .step .name")[:2] == ["leaf", "caller_199"]
    assert page.evaluate("document.querySelector('#cursor').getBoundingClientRect().top < innerHeight")
    assert len(page.rows()) == len(before) + 1 == 203


def test_a_crash_shows_in_every_view_and_its_frames_lead_to_their_lines(browser, tmp_path):
    (tmp_path / "crash.c").write_text("__attribute__((noipa)) void store(int* p) {\n  *p = 1;\n}\n"
                                      "int main(void) {\n  store(0);\n  return 0;\n}\n")
    run(["gcc", "-O1", "-g", "crash.c", "-o", "crash"], tmp_path)
    measure(["./crash"], tmp_path, status=139)
    page = browser.open(analyze(tmp_path).folder / "report.html")
    assert page.click(".crash tr", "main").text(SOURCE_LINE) == "5 store(0);"
    for view in page.views()[1:]:
        assert page.show(view).texts("#notices p")[0] == "The program crashed: SIGSEGV, in store."
    assert page.click("#notices a").text(SOURCE_LINE) == "2 *p = 1;crashed"
    assert page.show("Top-down").text("#cursor").startswith("store crashed")
