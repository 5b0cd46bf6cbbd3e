"""Runs that are too large for a page to hold whole."""

import runs
import terminal
from browser import END, RIGHT


def test_a_large_run_is_pruned_and_says_where_a_selection_is_not_exact(browser, tmp_path):
    database = runs.make_large(tmp_path)
    page = browser.open(database / "report.html")
    assert "costliest 20,001 of 22,005 contexts" in page.text("#view")
    assert page.show("Top-down").texts(".row")[3] == "many 2.00 s in smaller contexts 22.0 s 2.0%"
    assert "The most is on rank 777: 2.99 times" in page.click(".row", "solve").text(".spread")
    bars = page.place(".bars")
    assert page.mouse((bars["x"] + 2, bars["y"] + 5)).texts("#tip div")[0] == "rank 0 to rank 17"
    assert page.click(".row", "many").press(RIGHT, END).text("#cursor").startswith("small_")
    assert len(page.texts(".row")) < 200

    # The kept contexts are exact for any ranks. What was pruned is missing from Flat, which says so.
    selection = {"rank": "700-1099"}
    told = terminal.by_path(terminal.ask("top-down", database, selection)["rows"])
    shown = terminal.by_path(page.open(database / "report.html", terminal.link("top-down", selection)).rows())
    terminal.assert_rows(shown, {path: row for path, row in told.items() if len(path) < 4}, ["inclusive", "exclusive"])
    assert page.texts("#notices p") == []
    pruned = float(page.text(".row .tag").split()[0]) / (400 * 1.02 + 2)
    assert f"The rows lack {pruned:.1%} of the cost" in page.show("Flat").text("#notices")
    assert "prof-report flat --rank 700-1099" in page.text("#notices")
    assert "estimates" in page.follow("#view=top-down&until=1.2").text("#notices")
    told = terminal.by_path(terminal.ask("top-down", database, {"until": "1.2"})["rows"])
    assert terminal.figure(page.rows()[2]["cells"][0]) == told["main thread", "main", "solve"]["inclusive"]


def test_ranks_that_share_a_group_are_selected_together_and_the_page_says_so(browser, tmp_path):
    database = runs.make_wide(tmp_path)
    page = browser.open(database / "report.html", "#view=ranks")
    assert page.rows()[2]["cells"] == ["", "0.010 s", "0.010 s", "0.050 s", "rank 777", "0.040 s"]
    assert "so this is ranks 776-777" in page.follow("#view=flat&rank=777").text("#notices")
    assert page.text(".chip") == "ranks 776-777 ×" and page.rows()[0]["cells"][0] == "0.060 s"
    terminal.assert_flat(page, database, {"rank": "100-999"})
    assert page.texts("#notices p") == [] and "share one mean" in page.text(".spread")
    assert "cannot tell one thread from another" in page.follow("#thread=0").text("#notices")
