"""Follows the README and the tutorial, by running the blocks of code that they show."""

import re
import shlex
import shutil

import pytest
from kit.commands import BIN, ROOT, passes_through, report, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What the kit sets for Open MPI, and the manual has to set for itself.
AS_A_USER = ["env", "-u", "OMPI_ALLOW_RUN_AS_ROOT", "-u", "OMPI_MCA_rmaps_base_oversubscribe"]


def blocks(page):
    return re.findall(r"(?ms)^```(sh|diff)\n(.*?)^```$", (ROOT / page).read_text())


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
@pytest.mark.quick
def test_each_link_of_the_manual_leads_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([\w./-]+)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / file
        assert target.exists(), file
        if heading:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
