"""The three commands, from a program to its loops."""

import re

import pytest
from kit.commands import (BIN, PROGRAMS, analyze, cost, lammps_melt, measure, mpiexec, partial_share, passes_through,
                          report, run)
from kit.sampling import build
from pytest import approx


def thermodynamics(output):
    return re.findall(r"(?m)^ +\d+ +[-\d.]+ .*", output)


def test_lammps_is_profiled_down_to_its_loops(tmp_path):
    command = lammps_melt(tmp_path)
    job = measure(command, tmp_path, ranks=2)
    run([BIN / "prof-struct", "/usr/bin/lmp"], tmp_path)
    database = analyze(tmp_path)
    paths = database.paths("CPUTIME")

    assert {profile.ids["RANK"] for profile in database.profiles} == {0, 1}
    forces = {path: time for path, time in paths.items() if passes_through(path, ["Verlet::run", "PairLJCut::compute"])}
    in_nest = sum(time for path, time in forces.items() if path[-1].startswith("loop") and path[-2].startswith("loop"))
    assert in_nest > 0.8 * sum(forces.values()) > 0.2
    assert partial_share(paths) <= 0.002
    assert 0.90 <= sum(paths.values()) / job.cpu <= 1.05
    assert len(thermodynamics(job.out)) > 10
    assert thermodynamics(job.out) == thermodynamics(run([*mpiexec(2), *command], tmp_path).out)


@pytest.mark.quick
def test_known_costs_show_on_their_paths_with_each_loop_at_its_line(tmp_path):
    measure([build("known_costs", tmp_path)], tmp_path)
    paths = analyze(tmp_path).paths("CPUTIME")
    lines = (PROGRAMS / "sources/known_costs.c").read_text().splitlines()
    outer, inner = (n for n, line in enumerate(lines, 1) if line.endswith(("/* outer */", "/* inner */")))

    nest = ["compute", "stir", f"loop@known_costs.c:{outer}", f"loop@known_costs.c:{inner}"]
    assert cost(paths, "main", "heavy", *nest) == approx(1.5, rel=0.05)
    assert cost(paths, "main", "light", *nest) == approx(0.5, rel=0.05)
    assert inner in [row["line"] for row in report("loops", tmp_path)["rows"]]
