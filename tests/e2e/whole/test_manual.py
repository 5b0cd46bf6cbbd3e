"""Follows the README, the tutorial and the recipes, by running the blocks of code that they show."""

import importlib.util
import re
import shlex
import shutil
import sys

import pytest
from kit.commands import BIN, PROGRAMS, ROOT, lammps_melt, passes_through, report, run
from kit.machine import cannot
from kit.planted import build, profile

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What the kit sets for Open MPI, and the manual has to set for itself.
AS_A_USER = ["env", "-u", "OMPI_ALLOW_RUN_AS_ROOT", "-u", "OMPI_MCA_rmaps_base_oversubscribe"]


def blocks(page):
    return re.findall(r"(?ms)^```(sh|diff|python)\n(.*?)^```$", (ROOT / page).read_text())


def apply(change, source):
    old, new = ("".join(line[1:] for line in change.splitlines(keepends=True) if line[0] != other) for other in "+-")
    assert source.count(old) == 1, change
    return source.replace(old, new)


def tutorial_script():
    """The tutorial's commands, with a command for each of its edits."""
    source = (ROOT / "docs/demo/heat.c").read_text()
    script = ""
    for language, text in blocks("docs/tutorial.md"):
        if language == "diff":
            source = apply(text, source)
            text = f"printf %s {shlex.quote(source)} >heat.c\n"
        script += text
    return script


def check_out(folder):
    """The demo's part of the project, already built. Its scripts/build and scripts/test do nothing."""
    shutil.copytree(ROOT / "docs/demo", folder / "docs/demo")
    (folder / "scripts").mkdir()
    shutil.copy(ROOT / "scripts/demo", folder / "scripts")
    for name in ("build", "test"):
        (folder / "scripts" / name).symlink_to(shutil.which("true"))
    (folder / "build").mkdir()
    (folder / "build/bin").symlink_to(BIN)
    return folder


def follow(script, folder, *shell):
    return run([*shell, "bash", "-euc", script], folder, limit=600).out


def line_with(text):
    lines = (ROOT / "docs/demo/heat.c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if text in line)


def test_the_readme_and_the_tutorial_lead_from_the_demo_to_a_faster_solver(tmp_path):
    project = check_out(tmp_path / "my prójects")
    (_, first_steps), (_, own_program) = blocks("README.md")

    assert "is right" in follow("scripts/demo", project, *AS_A_USER)
    printed = follow(first_steps, project, *AS_A_USER)
    assert "is right" in printed and "Findings" in printed
    assert sorted(path.name for path in project.iterdir()) == ["build", "docs", "scripts"]
    assert (project / "build/demo/database/report.html").exists()

    summary = report("summary", project, "build/demo/database")
    assert summary["ranks"] == 2 and not any("runs" in note for note in summary["notes"])
    in_diffuse = {finding["kind"]: finding for finding in reversed(summary["findings"]) if "diffuse" in finding["path"]}
    assert in_diffuse["imbalance"]["text"].startswith("Rank 1 ")
    assert in_diffuse["hot-loop"]["line"] == line_with("for (int row = max(")
    assert "not vectorised" in in_diffuse["hot-loop"]["text"]

    printed = follow(tutorial_script(), project, *AS_A_USER)
    assert printed.count("is right") == 3
    work = project / "build/tutorial"
    rows = report("diff", work, "../demo/database", "shared")["rows"]
    stencil = next(row for row in rows if passes_through(row["path"], ["diffuse"]))
    assert stencil["significant"] and stencil["after"] < stencil["before"] / 2
    assert "sched_yield" not in printed.split("../demo/database against")[-1], "diff shows the insides of MPI"

    (project / "app").symlink_to(work / "heat")
    printed = follow(own_program, project)
    assert "Call tree" in printed and "diffuse" in printed


def recipe(number):
    return f"export PATH={shlex.quote(str(BIN))}:$PATH\n" + blocks("docs/recipes.md")[number][1]


def test_the_recipe_for_a_scaling_study_gives_lammps_speed_up(tmp_path):
    lammps_melt(tmp_path, 500)
    assert "Strong scaling" in follow(recipe(0), tmp_path)
    runs = report("scaling", tmp_path, "on-1", "on-2", "on-4")["runs"]
    assert [row["threads"] for row in runs] == [1, 2, 4]
    assert runs[2]["speed_up"] == pytest.approx(runs[0]["wall_seconds"] / runs[2]["wall_seconds"])


def test_the_recipe_for_ci_fails_on_a_regression(tmp_path):
    run(["gcc", "-O2", "-g", PROGRAMS / "diff/spread.c", "-o", "spread"], tmp_path)
    for name, milliseconds in (("old", 400), ("new", 440)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "app").write_text(f"#!/bin/sh\nexec ./spread {milliseconds}\n")
        (tmp_path / name / "app").chmod(0o755)
    assert "The gate fails" in run(["bash", "-euc", recipe(1)], tmp_path, status=3).err


@pytest.mark.parametrize("library, block, value, seconds", [
    ("pandas", 3, "by_rank.xs('wrapper', level='name')[1].sum()", 0.8),
    ("hatchet", 4, "graph.dataframe[graph.dataframe.name.str.endswith('wrapper')]['time (inc)'].sum()", 1.2)])
def test_the_recipes_for_notebooks_give_the_planted_cost(tmp_path, library, block, value, seconds):
    if library == "hatchet" and not importlib.util.find_spec(library):
        cannot("Debian has no package of Hatchet")
    profile([build("phases", tmp_path)], tmp_path, ranks=2)
    follow(recipe(2), tmp_path)
    script = blocks("docs/recipes.md")[block][1] + f"print({value})"
    assert float(run([sys.executable, "-c", script], tmp_path).out.split()[-1]) == pytest.approx(seconds, abs=0.05)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.quick
def test_each_link_of_the_manual_leads_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file
        assert target.exists(), file
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
