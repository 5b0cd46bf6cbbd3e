"""The page's one selection: every view gives the numbers of prof-report with the same options."""

import pytest
import runs
import terminal
from browser import ENTER, ESCAPE, TAB
from kit.duet import export
from terminal import ask, figure, link

SELECTIONS = [{}, {"rank": "0,2-3"}, {"thread": "1"}, {"from": "0.4321", "until": "1.2"}, {"region": "step"},
              {"focus": "wrap"}, {"hide": "^wrap$|fill"}, {"hide": "MPI_|cycle"},
              {"from": "0.55", "rank": "1-2", "thread": "0", "focus": "solve", "hide": "kernel"}]


def label(selection):
    return "-".join(selection) or "all"


@pytest.fixture
def page(browser, phases):
    return browser.open(phases / "report.html")


@pytest.mark.parametrize("selection", SELECTIONS, ids=label)
def test_the_tables_have_the_terminals_numbers(page, phases, selection):
    terminal.assert_tree(page, "top-down", phases, selection, ["inclusive", "exclusive"])
    assert page.texts("#notices p") == []
    assert ask("flat", phases, selection)["total"] == figure(page.texts("#inspector span.cost > :first-child")[0])
    terminal.assert_tree(page, "bottom-up", phases, selection, ["exclusive"])
    terminal.assert_tree(page, "ranks", phases, selection, [None, "mean", "min", "max"])
    terminal.assert_flat(page, phases, selection)
    if "thread" not in selection and "region" not in selection:
        terminal.assert_mpi_sites(page, phases, selection)


def test_timed_calls_are_cut_at_the_edges_of_a_stretch_and_other_counts_are_unknown(page, phases, workbench):
    selection = {"from": "0.15", "until": "0.77"}
    names = page.evaluate("[...document.querySelectorAll('#metric option')].map(({text}) => text)")
    for name in ("MPI time", "MPI calls"):
        terminal.assert_flat(page, phases, selection, "--metric", name, metric=names.index(name))
    page.open(workbench / "report.html", link("flat", selection)).driver.script(
        "const chooser = document.querySelector('#metric'); chooser.value = 'Bytes leaked'; chooser.onchange()")
    assert "cannot tell Bytes leaked for a stretch" in page.text("#notices") and page.rows() == []


def test_regions_follow_the_selection_and_lead_into_it(page, phases):
    selection = {"rank": "1-2", "until": "1"}
    shown = page.follow(link("regions", selection)).table("Regions")
    told = ask("regions", phases, selection)["nested"]
    assert {row["Region"]: [figure(row[key]) for key in ("Inclusive", "Exclusive", "Rank max")] for row in shown} \
        == {row["name"]: [row["inclusive"], row["exclusive"], row["max"]] for row in told}
    assert page.click("tbody a").texts(".chip")[-1] == f"region {shown[0]['Region']} ×"
    assert "Calling context" in page.text(".head")


@pytest.mark.parametrize("selection", [{}, {"rank": "1", "from": "0.2", "until": "0.9"}, {"focus": "Verlet::run"},
                                       {"hide": "^MPI_|Comm"}], ids=label)
def test_lammps_has_the_terminals_numbers(browser, lammps, selection):
    page = browser.open(lammps / "report.html")
    terminal.assert_flat(page, lammps, selection)
    terminal.assert_loops(page, lammps, selection)
    terminal.assert_mpi_sites(page, lammps, selection)
    assert "estimates" not in page.text("body")


@pytest.mark.parametrize("selection", [{}, {"rank": "0", "from": "0.3"}, {"region": "step", "hide": "cpu_seconds"}],
                         ids=label)
def test_lines_and_instructions_have_the_terminals_numbers(browser, workbench, selection):
    page = browser.open(workbench / "report.html", link("source", selection)).click(".line", "// relaxing")
    cells = "[...document.querySelectorAll('{} .line')].map((row) => [...row.children].map((td) => td.textContent))"
    lines = {int(row[3]): (figure(row[0]), figure(row[1])) for row in page.evaluate(cells.format("[role=listbox]"))[1:]
             if row and row[0]}
    told = [row for row in ask("source", workbench, selection)["rows"] if row["file"].endswith("workbench.c")]
    assert lines == {row["line"]: (row["inclusive"], row["exclusive"]) for row in told}

    shown = {int(row[2], 16): figure(row[0]) for row in page.evaluate(cells.format(".assembly"))[1:] if row and row[0]}
    told = ask("assembly", workbench, {**selection, "focus": "relax"})["rows"]
    assert shown and shown == {int(str(row["address"]), 0): row["exclusive"] for row in told
                               if row["exclusive"] and row["function"] == "relax"}
    assert any("div" in text for text in page.texts(".assembly .of-line"))


def test_files_processes_and_memory_follow_the_ranks(browser, workbench):
    page = browser.open(workbench / "report.html")
    for selection, names in (({}, {"zero.txt", "one.txt"}), ({"rank": "1"}, {"one.txt"})):
        shown = {row["File"]: row for row in page.follow(link("files", selection)).table("Files")}
        assert {path.split("/")[-1] for path in shown if path.endswith(".txt")} == names
        for row in ask("files", workbench, selection)["rows"]:
            if row["path"].endswith(".txt"):
                assert (row["calls"], row["bytes_written"]) == (figure(shown[row["path"]]["Calls"]),
                                                                figure(shown[row["path"]]["Written"]))
        shown = {int(row["Process"]): figure(row["CPUTIME"]) for row in page.show("Processes").table("Processes")}
        assert shown == {row["pid"]: row["seconds"] for row in ask("processes", workbench, selection)["rows"]}

    def peak():
        return float(page.show("Memory").texts(".tile strong")[0].removesuffix(" MiB"))

    assert 16 <= peak() < 24 and page.table("Holders")[0]["Holder"].startswith("borrow")
    page.press("a")
    assert 32 <= peak() < 48
    assert page.follow(link("memory", {"from": f"{page.evaluate('data.timeline.end') * 0.8e-6:.3f}"})) and peak() < 16


def test_ratios_follow_the_selection_and_a_missing_rank_is_named(browser, tmp_path):
    database = runs.make_counted(tmp_path)
    page = browser.open(database / "report.html")
    assert any("rank 2" in notice.lower() for notice in page.texts(".notice"))
    for selection in ({}, {"rank": "0"}, {"rank": "1-3"}):
        terminal.assert_tree(page, "top-down", database, selection, ["inclusive", "exclusive", "ipc"])
    assert page.text(".chip") == "ranks 1,3 ×"
    assert page.follow("#view=flat&rank=0").rows()[0]["cells"] == ["1.00 s", "1.00 s", "3.00"]
    assert "There is no rank 2. Choose among 0-1,3." in page.follow("#view=flat&rank=2").text("#notices")


def test_an_export_of_a_selection_can_be_narrowed_further(browser, phases, tmp_path):
    browser.open(export(phases, "html", tmp_path / "part.html", "--from", "0.5", "--hide", "MPI_|wrap"))
    shown = browser.follow(link("flat", {"rank": "3"})).rows()
    told = ask("flat", phases, {"from": "0.5", "hide": "MPI_|wrap", "rank": "3"})["rows"]
    assert [figure(row["cells"][0]) for row in shown] == [row["exclusive"] for row in told]


def test_a_drag_on_the_strip_selects_in_every_view_and_is_easy_to_clear(page):
    strip = page.show("Flat").place("#selection .strip")
    page.drag((strip["x"] + 1, strip["y"] + 9), (strip["x"] + strip["width"] / 4, strip["y"] + 19))
    assert "solve" in page.texts(".row .name") and "cycle" not in page.texts(".row .name")
    for view in page.views():
        assert page.show(view).text(".chip").startswith("0.00")
    assert "FINDINGS, OF THE WHOLE RUN" in page.reload().show("Overview").texts("h2")
    assert "cycle" in page.show("Flat").click(".chip").texts(".row .name")
    assert "cycle" not in page.back().texts(".row .name")


def test_the_strip_shows_the_selected_threads_over_time(page):
    def colour(seconds, height):
        return page.evaluate(f"""((canvas) => [...canvas.getContext('2d').getImageData(canvas.width * {seconds} / 2,
            (canvas.height - 20) * (1 - {height}), 1, 1).data].slice(0, 3))(document.querySelector('#view canvas'))""")

    compute, mpi = [0xf0, 0x95, 0x4f], [0x5b, 0x9c, 0xf0]
    page.follow("#rank=0")
    assert [colour(0.05, 0.75), colour(0.15, 0.75), colour(0.15, 0.25)] == [compute, mpi, compute]
    page.follow("#rank=3")
    assert colour(0.15, 0.75) == compute


def test_the_form_and_the_pane_make_a_selection_and_a_bad_one_is_explained(page):
    page.show("Flat").press("s", TAB, TAB, "9", TAB, TAB, TAB, "(", ENTER)
    assert "There is no rank 9. Choose among 0-3." in page.text(".problem")
    assert "regular expression" in page.text(".problem")
    page.press(ESCAPE).press("s", "1", TAB, TAB, "2", ENTER)
    assert page.texts(".chip") == ["from 1 s ×", "rank 2 ×"]
    assert "wrap" not in page.click(".row", "wrap").click("#inspector button", "Hide").texts(".row .name")
    assert page.click(".row", "fill").press("f").texts(".row .name") == ["ns::Grid<int>::fill", "main", "solve"]
    assert page.click("button", "Clear all").texts(".chip") == []
    assert "That stretch is empty" in page.follow("#view=flat&from=5").text("#notices") and page.rows()
