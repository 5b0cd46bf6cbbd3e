"""Each view of report.html in real Chromium. kit/duet.py has the run that most numbers here come from."""

import os
import re
from pathlib import Path

import pytest
import terminal
from browser import DOWN, ENTER, ESCAPE
from kit.commands import ROOT, analyze, measure, run
from kit.duet import MARKUP, REGION, export, run_in
from kit.forge import TRACED, Forge

CHOSEN = "#view [aria-selected=true], #view [aria-current=true]"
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
# The project may not hold databases that HPCToolkit wrote. This variable can name a folder of them.
FOREIGN = sorted(path.parent for folder in os.environ.get("PROF_FOREIGN_DATABASES", "").split(":") if folder
                 for path in Path(folder).glob("*/meta.db"))


@pytest.fixture
def page(browser, duet):
    return browser.open(duet / "report.html")


@pytest.mark.quick
def test_the_first_screen_has_the_findings_and_the_hot_path(page):
    assert page.texts(".finding")[0].startswith("0.50 s IMBALANCE") and "solve" in page.texts(".finding")[0]
    assert page.texts(".summary tr")[:2] == ["main 3.00 s 75.0%", "solve 2.00 s 50.0%"]
    assert page.evaluate("document.querySelector('.summary tr').getBoundingClientRect().bottom < innerHeight")


def test_the_page_asks_for_nothing_else(page, duet):
    for view in page.views():
        page.show(view)
    assert page.evaluate("performance.getEntriesByType('resource')") == []
    assert set(re.findall(r"https?://[^'\"]*", (duet / "report.html").read_text())) == {"http://www.w3.org/2000/svg"}


def test_the_tables_have_the_costs_and_sort_both_ways(page):
    assert page.show("Top-down").texts(".row")[1:3] == ["main 3.00 s 75.0%", "solve 2.00 s 50.0% 2.00 s 50.0%"]
    assert page.show("Bottom-up").texts(".row")[:2] == ["solve 2.00 s 50.0%", "main 2.00 s 50.0%"]
    assert page.show("Flat").texts(".row")[0] == "solve 2.00 s 50.0% 2.00 s 50.0%"
    assert page.click(".head button", "Inclusive").texts(".row")[0] == "main 4.00 s 100.0%"
    assert page.click(".head button", "Inclusive").reload().texts(".row")[-1] == "main 4.00 s 100.0%"
    assert page.show("Regions").texts("tbody tr") == [f"{REGION} 1.00 s 25.0% 1.00 s 0.50 s 0.50 s 0.50 s Top-down"]


def test_more_metrics_become_columns(page):
    page.show("Flat").click("#columns").click("dialog label", "MPI time").click("dialog button", "Close")
    assert page.reload().texts(".head > *") == ["Function", "Exclusive", "Inclusive", "MPI time"]
    assert page.click(".head button", "MPI time").rows()[0] == {"depth": 0, "name": "MPI_Recv", "place": "",
                                                                "cells": ["1.00 s", "1.00 s", "1.00 s"]}


def test_ranks_names_the_slow_rank_and_its_bar_selects_it(page):
    assert page.show("Ranks").texts(".row")[2] == "solve 1.00 s 0.50 s 1.50 s rank 0 0.50 s"
    assert "The most is on rank 0: 1.50 times the mean." in page.click(".row", "solve").text(".spread")
    assert page.text("#view .hint").startswith("solve. The most is on rank 0")
    shape = page.evaluate("getComputedStyle(document.querySelector('.bars .means')).clipPath")
    assert re.findall(r" ([\d.]+)%[,)]", shape) == ["100", "0", "0", "100", "100", "66.667", "66.667", "100"]
    bars = page.place(".bars")
    assert page.mouse((bars["right"] - 20, bars["y"] + 5), "down", "up").texts(".chip") == ["rank 1 ×"]


def test_a_flame_is_as_wide_as_its_cost_and_zooms(page):
    whole = page.show("Flame graph").place(".frame", "whole run")["width"]
    assert page.place(".frame", "solve")["width"] == pytest.approx(whole / 2, abs=1)
    assert page.click(".frame", "solve", times=2).place(".frame", "solve")["width"] == whole
    assert "MPI_Recv" not in page.texts(".frame") and "MPI_Recv" in page.press(ESCAPE).texts(".frame")


def test_the_mpi_matrix_has_senders_as_rows(page):
    assert page.show("MPI").texts(".values span") == ["", "4.00 KiB", "", ""]
    assert page.click("button", "Messages").texts(".values span") == ["", "1", "", ""]
    assert "No message was sent" in page.follow("#view=mpi&rank=1").text("#view")


def test_a_choice_in_one_view_shows_in_the_others(page):
    page.show("Timeline").click(".legend .pick", "MPI_Recv")
    for view in ("Top-down", "Bottom-up", "Flat", "Flame graph", "Ranks", "MPI", "Overview"):
        assert any(text.startswith("MPI_Recv") for text in page.show(view).texts(CHOSEN)), view
        assert page.text("#inspector h2") == "MPI_Recv"
    assert page.click(".finding").show("Flat").text(CHOSEN).startswith("solve")


def test_names_like_markup_stay_text_in_every_view(page):
    page.show("Flat").click(".row", "onerror").press("f")
    for view in page.views():
        assert page.show(view).text("#inspector h2") == MARKUP
        assert page.evaluate("document.querySelectorAll('body img, [onmouseover], [onerror]').length") == 0
    for view in ("Top-down", "Bottom-up", "Flat", "Flame graph", "Ranks", "Timeline"):
        assert MARKUP in page.show(view).text("#view")
    assert MARKUP in page.text("#command") and page.evaluate("document.title") == "app · Plumbline"


def test_the_theme_is_the_systems_or_the_readers_and_back_leaves_it(page):
    def is_dark():
        return int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]) < 60

    for scheme in ("light", "dark"):
        page.driver.prefer(scheme)
        assert page.settle() and is_dark() == (scheme == "dark")
    assert page.show("Flat").click("#theme") and not is_dark()
    assert page.back().texts(".finding") and not is_dark()
    assert page.reload() and not is_dark()


def test_a_link_keeps_all_that_was_chosen_and_back_returns(page):
    before = page.show("Flat").press("m", "/", "mpi", ENTER).text("body")
    assert page.reload().text("body") == before
    assert page.show("MPI").back().text("body") == before


def test_a_link_from_another_run_opens_the_overview(page):
    page.follow("#view=<b>&node=999&metric=-1&construct=x&file=3&callers=.9x&columns=77&sort=-")
    assert page.texts(".finding")


def test_an_export_says_what_it_was_made_for_and_opens_with_its_metric(browser, duet, tmp_path):
    browser.open(export(duet, "html", tmp_path / "one.html", "--rank", "1", "--metric", "MPI calls"))
    assert "Selected: rank 1." in browser.texts(".notice")
    assert browser.show("Flat").texts(".row .name") == ["MPI_Recv", "main"]
    assert export(duet, "html", tmp_path / "all.html").read_bytes() == (duet / "report.html").read_bytes()


def test_source_and_loops_of_a_real_program_follow_the_choice_and_stay_text(browser, tmp_path):
    (tmp_path / "hot<i>.c").write_text(SOURCE)
    run(["gcc", "-O1", "-g", "hot<i>.c", "-o", "hot"], tmp_path)
    measure(["./hot"], tmp_path)
    page = browser.open(analyze(tmp_path).folder / "report.html")
    assert "Compute" in page.texts(".toolbar .legend span")  # It was measured without -t.

    assert page.show("Loops").click(".row", "spin").text(CHOSEN).startswith("spin loop at hot<i>.c:3")
    line = page.show("Source").click("button", "Assembly").text(".line[aria-selected=true]")
    assert line.endswith("3 " + " ".join(HOT_LINE.split())) and float(re.search(r"([\d.]+)%", line)[1]) > 50
    assert page.evaluate("document.images.length") == 0
    assert page.click(".line", "spin();").show("Top-down").text(CHOSEN).startswith("main")
    assert "no time in MPI" in page.show("MPI").text("#view")


@pytest.mark.parametrize("database", [None, *FOREIGN], ids=lambda path: path.name if path else "ours")
def test_a_database_that_is_only_hpctoolkits_files_has_the_terminals_numbers(browser, database, tmp_path):
    if not database:
        database = tmp_path / "database"
        database.mkdir()
        for path in (ROOT / "tests/data/database-v1").glob("*.db"):
            (database / path.name).write_bytes(path.read_bytes())
    page = browser.open(export(database, "html", tmp_path / "page.html"))
    assert all(page.show(view).text("#view") for view in page.views())
    terminal.assert_flat(page, database, {})
    terminal.assert_flat(page, database, {"thread": "0"})
    if (database / "trace.db").exists():
        terminal.assert_flat(page, database, {"from": f"{page.evaluate('data.timeline.end') / 3e6:.6f}"})


def test_a_run_without_a_sample_opens_in_every_view(browser, tmp_path):
    Forge(tmp_path / "measurements").process(flags=TRACED).write()
    page = browser.open(analyze(tmp_path).folder / "report.html")
    assert all(page.show(view).press(DOWN, "h", ENTER, "f", "x", "+").text("#view") for view in page.views())


def test_the_end_of_a_path_of_thousands_of_frames_is_in_sight(browser, tmp_path):
    forge = Forge(tmp_path / "measurements").process(flags=TRACED)
    run_in(forge, 0, 1000, *["ping", "pong"] * 1000, "leaf").write()
    page = browser.open(analyze(tmp_path).folder / "report.html").press("h")
    for view in ("Top-down", "Flame graph"):
        assert page.show(view).text(CHOSEN).startswith("leaf")
        assert page.evaluate(f"document.querySelector('{CHOSEN}').getBoundingClientRect().top < innerHeight")
    assert page.show("Timeline").texts(".legend .pick") == ["leaf 100.0%"]
