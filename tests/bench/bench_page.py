"""report.html: its size for LAMMPS and for 10,000 traced profiles, and how soon it answers a click or a selection."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

from kit.chromium import FLAGS
from kit.commands import BIN, lammps_melt, run
from kit.commands import measure as profile
from kit.forge import TOOLS

from bench.figure import Figure

RANKS, THREADS, SAMPLES = 2500, 4, 1000
AT_ONCE_MS, SELECTION_MS = 100, 200

# Runs after the page's own script, and after what that puts off until its first screen shows. Each time ends when the
# page is laid out again. That of a click is a median of five, and that of a selection a median of three.
STOPWATCH = """<script>
const times = {load: performance.now(), open: {}, click: {}, select: {}, first: {}};
function timed(act) {
  const start = performance.now();
  act();
  document.body.offsetHeight;
  return performance.now() - start;
}
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const costly = constructsOfKind('function').sort((a, b) => costs().byConstruct().inclusive[b] -
  costs().byConstruct().inclusive[a]).slice(0, 3).map((id) => exactPattern(data.constructs.list[id].name));
const selections = {
  time: (i) => ({from: String(0.5 + i), until: String(3 + i / 2)}),
  ranks: (i) => ({rank: `${i}-${2000 + i}`}),
  focus: (i) => ({focus: costly[i]}),
  hide: (i) => ({hide: costly[i]}),
};
times.prepare = timed(prepareWindows);
for (const [kind, selection] of Object.entries(selections)) {
  times.first[kind] = timed(() => update({...WHOLE_RUN, ...selection(2)}, true));
}
for (const {key} of VIEWS) {
  update({...WHOLE_RUN, ...NO_CHOICE});
  times.open[key] = timed(() => update({view: key}));
  for (const [kind, selection] of Object.entries(selections)) {
    const each = [0, 1, 2].map((i) => timed(() => update({...WHOLE_RUN, ...selection(i)}, true)));
    (times.select[kind] ??= {})[key] = median(each);
  }
  update(WHOLE_RUN);
  const targets = () => document.querySelectorAll('#view .row, #view .frame, #view .pick');
  if (!targets().length) continue;
  const click = (i) => targets()[Math.floor(i * targets().length / 6)].click();
  times.click[key] = median([1, 2, 3, 4, 5].map((i) => timed(() => click(i))));
}
document.documentElement.replaceChildren('TIMES' + JSON.stringify(times));
</script>"""


def slowest(what: str, by_view: dict[str, float], at_most: float | None) -> Figure:
    return Figure(f"10,000 profiles: the slowest {what}, in ms", max(by_view.values()), at_most,
                  detail=", ".join(f"{view} {time:.0f}" for view, time in by_view.items()))


def measure(work: Path, large: bool) -> Iterator[Figure]:
    profile(lammps_melt(work), work, "-t", "-e", "MPI", "-o", "lammps", ranks=2)
    run([BIN / "prof-analyze", "-o", "small", "lammps"], work)
    yield Figure("LAMMPS, two ranks, -t -e MPI: megabytes", (work / "small/report.html").stat().st_size / 1e6, 2)

    library = next(Path("/usr/lib").glob("*/liblammps.so.0"))
    run([TOOLS / "forge-large-run", "many", library, RANKS, THREADS, SAMPLES], work)
    run([BIN / "prof-analyze", "-o", "large", "many"], work)
    page = (work / "large/report.html").read_text()
    yield Figure("10,000 profiles with traces: megabytes", len(page.encode()) / 1e6, 20)

    (work / "timed.html").write_text(page + STOPWATCH)
    shown = run(["chromium", *FLAGS, f"--user-data-dir={work}/browser", "--dump-dom", work / "timed.html"], work).out
    times = json.loads(re.findall(r"TIMES(\{.*\})", shown)[0])
    yield Figure("10,000 profiles: until the first screen is made, in ms", times["load"])
    yield Figure("10,000 profiles: preparing for windows of time after that, in ms", times["prepare"])
    yield slowest("choice of a row", times["click"], AT_ONCE_MS)
    yield slowest("first selection of its kind", times["first"], None)
    for kind, by_view in times["select"].items():
        yield slowest(f"selection by {kind}", by_view, SELECTION_MS)
    yield slowest("change of view", times["open"], None)
