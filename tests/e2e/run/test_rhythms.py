"""Functions that take 10, 30 and 60% of the CPU time keep those shares, whatever the program's rhythm."""

import pytest
from kit.commands import BIN, analyze, cost, passes_through, report, run
from kit.machine import cannot_if
from kit.sampling import THREAD_START, build, obstacle_to

SHARES = {"ten": 0.1, "thirty": 0.3, "sixty": 0.6}
SECONDS = 2.5
RHYTHMS = ["free", "yield", "sleep1ms", "paced100", "paced250", "paced1000", "spin-paced", "clock-reader",
           "short-threads", "condvar"]


def profile(tmp_path, rhythm, *flags, wrapper=(), metric="CPUTIME"):
    result = run([*wrapper, BIN / "prof-run", *flags, build("rhythms", tmp_path), rhythm, SECONDS], tmp_path)
    return analyze(tmp_path).paths(metric), result


def has_true_shares(paths, samples):
    """To within 4.5 deviations of a binomial count."""
    total = sum(cost(paths, name) for name in SHARES)
    return total > 0 and all(abs(cost(paths, name) / total - share) < 4.5 * (share * (1 - share) / samples) ** 0.5
                             for name, share in SHARES.items())


@cannot_if(obstacle_to("task-clock"), "perf events are forbidden")
@pytest.mark.parametrize("rhythm, event, rate", [
    *((rhythm, None, 200) for rhythm in RHYTHMS),
    ("short-threads", "CPUTIME", 1000), ("short-threads", "task-clock", 200)])
def test_each_function_has_its_share_and_all_the_time_is_there(rhythm, event, rate, tmp_path):
    flags = ["-e", f"{event}@f{rate}"] if event else []
    paths, result = profile(tmp_path, rhythm, *flags, metric=event or "CPUTIME")
    assert has_true_shares(paths, SECONDS * rate), {name: cost(paths, name) for name in SHARES}
    unit = 1e9 if event == "task-clock" else 1
    threads = report("summary", tmp_path)["threads"]
    assert 0.97 * result.cpu - threads * THREAD_START < sum(paths.values()) / unit < 1.03 * result.cpu
    assert sum(cost(paths, name) for name in SHARES) / unit > 0.9 * SECONDS


@pytest.mark.parametrize("rhythm", ["free", "sleep1ms", "paced100", "paced250", "clock-reader"])
def test_without_perf_events_a_share_is_right_or_the_time_is_unplaced_and_founds_no_finding(rhythm, tmp_path):
    paths, result = profile(tmp_path, rhythm, wrapper=[build("forbid", tmp_path, output="forbid")])
    summary = report("summary", tmp_path)
    assert result.err == "" and any("tick" in note for note in summary["notes"])
    # A rival is ended by SIGKILL, and loses what came after its last checkpoint.
    rival = cost(paths, "rival")
    assert 0.95 * (SECONDS + rival if rival else result.cpu) < sum(paths.values()) < 1.05 * result.cpu
    founded = [finding for finding in summary["findings"] for name in SHARES if passes_through(finding["path"], [name])]
    assert has_true_shares(paths, SECONDS * 200) or (cost(paths, "<not sampled>") > SECONDS / 4 and not founded)
