"""report.html in real Chromium. kit/duet.py has the run that most numbers here come from."""

import re

import pytest
from browser import start_browser, webdriver
from kit.commands import ROOT, analyze, measure, report, run
from kit.duet import MARKUP, REGION, export, make_duet, run_in
from kit.forge import HAS_MPI, MS, SECOND, TRACED, Forge

Keys = webdriver.Keys
VIEWS = ["Overview", "Top-down", "Bottom-up", "Flat", "Loops", "Flame graph", "Source", "Ranks", "MPI", "Timeline"]
SELECTED = "#view [aria-selected=true]"
HOT_LINE = 'for (long i = 0; i < 400000000; ++i) sink += i;  // </script><img src=x> &lt; "é"'
# A quote that never closes, and then enough escapes to hang a highlighter that backtracks.
ESCAPES = "const char escapes[] = {'\"', " + r"'\1', " * 40 + "};"
SOURCE = f"""volatile long sink; {ESCAPES}
__attribute__((noinline)) void spin(void) {{
  {HOT_LINE}
}}
int main(void) {{
  spin();
  return 0;
}}
"""


@pytest.fixture(scope="module")
def chromium():
    with start_browser() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    assert chromium.errors() == []


@pytest.fixture(scope="module")
def duet(tmp_path_factory):
    return make_duet(tmp_path_factory.mktemp("duet"))


@pytest.fixture
def page(browser, duet):
    return browser.open(duet / "report.html")


def show(page, view):
    return page.click("#tabs a", view)


def point_at(page, seconds, lane, of=2.005):
    """Moves the mouse over a timeline of few lanes that shows `of` seconds."""
    canvas = page.find(".timeline canvas")
    width, height = canvas.size["width"], canvas.size["height"]
    x = 128 + (width - 146) * seconds / of
    return page.act().move_to_element_with_offset(canvas, int(x - width / 2), int(50 + 72 * lane - height / 2))


@pytest.mark.quick
def test_the_first_screen_has_the_findings_and_the_hot_path(page):
    assert page.texts(".finding")[0].startswith("0.50 s IMBALANCE") and "solve" in page.texts(".finding")[0]
    assert page.texts(".summary tr[data-node]") == ["main 4.00 s 100.0%", "solve 2.00 s 50.0%"]
    assert page.evaluate("document.querySelector('.summary tr').getBoundingClientRect().bottom < innerHeight")


def test_the_page_asks_for_nothing_else(page, duet):
    for view in VIEWS:
        show(page, view)
    assert page.evaluate("performance.getEntriesByType('resource')") == []
    assert re.findall(r"https?://[^'\"]*", (duet / "report.html").read_text()) == ["http://www.w3.org/2000/svg"]


def test_the_tables_have_the_costs(page):
    assert show(page, "Top-down").texts(".row")[1:3] == ["main 4.00 s 100.0%", "solve 2.00 s 50.0% 2.00 s 50.0%"]
    assert show(page, "Bottom-up").texts(".row")[:2] == ["solve 2.00 s 50.0%", "main 2.00 s 50.0%"]
    assert show(page, "Flat").texts(".row")[0] == "solve 2.00 s 50.0% 2.00 s 50.0%"
    assert page.click("[aria-sort]", "Inclusive").texts(".row")[0] == "main 4.00 s 100.0%"
    assert show(page, "Regions").texts(".row") == [f"{REGION} 1.00 s 25.0% 1.00 s 0.50 s 0.50 s 0.50 s"]


def test_a_context_shows_its_spread_over_ranks(page):
    assert show(page, "Ranks").texts(".row")[2] == "solve 1.00 s 0.50 s 1.50 s 0.50 s"
    assert "The most is on rank 0: 1.50 times the mean." in page.click(".row", "solve").text(".spread")
    heights = [bar.rect["height"] for bar in page.all(".spread i")]
    assert heights[0] == pytest.approx(3 * heights[1], abs=2)


def test_a_flame_is_as_wide_as_its_cost_and_zooms(page):
    whole = show(page, "Flame graph").find(".frame", "whole run").rect["width"]
    assert page.find(".frame", "solve").rect["width"] == pytest.approx(whole / 2, abs=1)
    page.act().double_click(page.find(".frame", "solve")).perform()
    assert page.find(".frame", "solve").rect["width"] == whole and "MPI_Recv" not in page.texts(".frame")
    assert "MPI_Recv" in page.press(Keys.ESCAPE).texts(".frame")


def test_the_mpi_matrix_has_senders_as_rows(page):
    assert show(page, "MPI").texts(".values span") == ["", "4.00 KiB", "", ""]
    assert page.click("button", "Messages").texts(".values span") == ["", "1", "", ""]
    assert page.click("tr[data-node]", "MPI_Recv").text(SELECTED) == "MPI_Recv main 1 1.00 s"


def test_the_timeline_shows_what_ran_when_at_the_chosen_depth(page):
    show(page, "Timeline")
    for seconds, lane, name in ((1.2, 0, "solve"), (0.7, 1, MARKUP), (1.2, 1, "MPI_Recv")):
        point_at(page, seconds, lane).perform()
        assert page.texts("#tip div")[0] == name and page.texts("#tip div")[1].startswith(f"rank {lane} thread 0")
    assert page.texts(".legend .pick")[0].startswith("solve 50.0%")
    assert page.press("[").texts(".legend .pick") == ["main 100.0%"]


def test_the_timeline_paints_each_function_in_its_colour(page):
    colour = show(page, "Timeline").find(".legend .pick", "solve").find_element("css selector", ".dot")
    wanted = [int(part) for part in re.findall(r"\d+", colour.value_of_css_property("background-color"))[:3]]
    pixel = "[...document.querySelector('canvas').getContext('2d').getImageData(500, {}, 1, 1).data].slice(0, 3)"
    assert page.evaluate(pixel.format(34)) == wanted != page.evaluate(pixel.format(34 + 72))


def test_a_drag_zooms_the_timeline(page):
    point_at(show(page, "Timeline"), 0.1, 0).click_and_hold().move_by_offset(100, 0).release().perform()
    assert page.texts(".legend .pick") == ["solve 100.0%"]
    assert len(page.click("button", "Show all").texts(".legend .pick")) == 3


def test_a_selection_in_one_view_shows_in_the_others(page):
    point_at(show(page, "Timeline"), 1.5, 1).click().perform()
    for view in ("Overview", "Top-down", "Bottom-up", "Flat", "Flame graph", "Ranks", "MPI"):
        assert show(page, view).texts(SELECTED)[0].startswith("MPI_Recv"), view
        assert page.text("#inspector h3") == "MPI_Recv"
    show(page, "Overview").click(".finding")
    assert show(page, "Flat").text(SELECTED).startswith("solve")


def test_names_like_markup_stay_text_in_every_view(page):
    show(page, "Flat").click(".row", "onerror")
    for view in [*VIEWS, "Regions"]:
        assert show(page, view).text("#inspector h3") == MARKUP
        assert page.all("body img, [onmouseover], [onerror]") == []
    for view in ("Top-down", "Bottom-up", "Flat", "Flame graph", "Ranks", "Timeline"):
        assert MARKUP in show(page, view).text("#view")
    assert MARKUP in page.text("#command") and page.driver.title == "app · Plumbline"


def test_the_keyboard_alone_reaches_a_function(page):
    assert page.press("2", Keys.DOWN, Keys.DOWN, Keys.DOWN).text(SELECTED).startswith("solve")
    assert len(page.press(Keys.LEFT, Keys.LEFT).texts(".row")) == 2
    assert page.press("h").text(SELECTED).startswith("solve")
    assert page.press("6", Keys.UP).text(SELECTED) == "main"
    assert page.press(Keys.ESCAPE).texts(SELECTED) == []


def test_a_search_ignores_case_and_keeps_the_path_to_a_match(page):
    assert show(page, "Top-down").press("/", "mpi_RE").texts(".row .name") == ["main thread", "main", "MPI_Recv"]
    assert page.press(Keys.ENTER).text("#inspector h3") == "MPI_Recv"
    assert page.press("4").texts(".row .name") == ["MPI_Recv"]
    assert "Matches have 25.0%" in page.press("6").text(".toolbar")
    assert len(page.press(Keys.ESCAPE, "4").texts(".row")) == 4


def test_another_metric_can_be_chosen(page):
    show(page, "Flat").click("#metric option", "MPI bytes sent")
    assert page.texts(".row")[0] == "MPI_Send 4.00 KiB 100.0% 4.00 KiB 100.0%"


def test_the_page_is_dark_when_the_system_or_the_reader_says_so(page):
    def is_dark():
        return int(re.findall(r"\d+", page.find("header").value_of_css_property("background-color"))[0]) < 60

    for scheme in ("light", "dark"):
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                    {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        assert page.settle() and is_dark() == (scheme == "dark")
    assert page.click("#theme") and not is_dark()


def test_a_link_keeps_the_view_and_back_returns(page, duet):
    before = show(page, "Flat").press("m", "/", "mpi", Keys.ENTER).text("body")
    assert page.open(duet / "report.html", "#" + page.driver.current_url.split("#")[1]).text("body") == before
    show(page, "MPI").driver.back()
    assert page.settle().text("body") == before


def test_a_link_from_another_run_opens_the_overview(page, duet):
    assert page.open(duet / "report.html", "#view=<b>&node=999&metric=-1&construct=x&file=3").texts(".finding")


def test_an_export_for_one_rank_opens_with_the_metric_asked_for(browser, duet, tmp_path):
    browser.open(export(duet, "html", tmp_path / "one.html", "--rank", "1", "--metric", "MPI calls"), "#view=flat")
    assert browser.texts(".row .name") == ["MPI_Recv", "main"]
    assert export(duet, "html", tmp_path / "all.html").read_bytes() == (duet / "report.html").read_bytes()


def test_source_and_loops_of_a_real_program_follow_the_selection_and_stay_text(browser, tmp_path):
    (tmp_path / "hot<i>.c").write_text(SOURCE)
    run(["gcc", "-O1", "-g", "hot<i>.c", "-o", "hot"], tmp_path)
    measure(["./hot"], tmp_path)
    page = browser.open(analyze(tmp_path).folder / "report.html")

    assert show(page, "Loops").click(".row", "spin").text(SELECTED).startswith("spin loop at hot<i>.c:3")
    line = show(page, "Source").text(".line[aria-selected=true]")
    assert line.endswith("3 " + " ".join(HOT_LINE.split())) and float(re.search(r"([\d.]+)%", line)[1]) > 50
    assert page.all("body img") == []
    assert show(page.click(".line", "spin();"), "Top-down").text(SELECTED).startswith("main")
    assert "prof-run -t" in show(page, "Timeline").text("#view") and "no time in MPI" in show(page, "MPI").text("#view")


def test_a_database_with_nothing_beside_its_version_4_files_opens_in_every_view(browser, tmp_path):
    for path in (ROOT / "tests/data/database-v1").glob("*.db"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    page = browser.open(export(tmp_path, "html", tmp_path / "page.html"))
    assert all(show(page, view).text("#view") for view in VIEWS)
    assert show(page, "Flat").texts(".row .name")[0] == report("flat", tmp_path, tmp_path)["rows"][0]["name"]


def test_a_run_without_a_sample_opens_in_every_view(browser, tmp_path):
    Forge(tmp_path / "measurements").process(flags=TRACED).write()
    page = browser.open(analyze(tmp_path).folder / "report.html")
    assert all(show(page, view).press(Keys.DOWN, "h", Keys.ENTER).text("#view") for view in VIEWS)


def test_the_end_of_a_path_of_thousands_of_frames_is_in_sight(browser, tmp_path):
    forge = Forge(tmp_path / "measurements").process(flags=TRACED)
    run_in(forge, 0, 1000, *["ping", "pong"] * 1000, "leaf").write()
    page = browser.open(analyze(tmp_path).folder / "report.html").press("h")
    for view in ("Top-down", "Flame graph"):
        assert show(page, view).text(SELECTED).startswith("leaf")
        assert page.evaluate(f"document.querySelector('{SELECTED}').getBoundingClientRect().top < innerHeight")
    assert show(page, "Timeline").texts(".legend .pick") == ["leaf 100.0%"]


def test_a_large_run_is_pruned_and_binned_and_the_page_says_so(browser, tmp_path):
    forge = Forge(tmp_path / "measurements")
    for rank in range(1100):
        forge.process(rank, 1100, job=7, flags=TRACED | HAS_MPI)
        for leaf in range(20):
            forge.path("main", "many", f"small_{rank}_{leaf}").charge(MS)
        run_in(forge, 0, 3000 if rank == 777 else 10, "main", "solve").charge(0 if rank == 777 else SECOND - 10 * MS)
    forge.write()
    page = browser.open(analyze(tmp_path).folder / "report.html")

    assert "costliest 20,001 of 22,005 contexts" in page.text("#view")
    assert show(page, "Top-down").texts(".row")[3] == "many 2.00 s in smaller contexts 22.0 s 2.0%"
    assert "The most is on rank 777: 2.99 times" in page.click(".row", "solve").text(".spread")
    assert len(page.all(".spread i")) == 64
    assert "1,000 of 1,100 threads" in show(page, "Timeline").text("#omitted")
    show(page, "Top-down").click(".row", "many").press(Keys.RIGHT, Keys.END)
    assert page.text(SELECTED).startswith("small_") and len(page.all(".row")) < 200
