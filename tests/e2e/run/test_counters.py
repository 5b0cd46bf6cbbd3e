"""A counter's events are all charged, however short the threads are."""

import pytest
from kit.commands import analyze, cost, measure
from kit.machine import cannot_if
from kit.sampling import build, obstacle_to

pytestmark = cannot_if(obstacle_to("page-faults"), "perf events are forbidden here")


def faults(folder, event, *arguments):
    measure([build("short_faults", folder), *arguments], folder, "-e", event)
    return analyze(folder).paths("page-faults")


@pytest.mark.parametrize("at_once", [1, 100])
@pytest.mark.parametrize("pages", [6, 15])
def test_threads_that_live_for_about_a_period_are_sampled_in_proportion(tmp_path, at_once, pages):
    threads = 3000
    paths = faults(tmp_path, "page-faults@37", threads, at_once, pages)
    # Of at least 1,900 samples, five standard deviations are 7% of the sum and 5 points of a share.
    both = cost(paths, "early") + cost(paths, "late")
    assert both == pytest.approx(threads * 4 * pages, rel=0.07)
    assert cost(paths, "early") / both == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize("ending", [[], ["stay"]])
def test_what_no_sample_carried_is_in_the_total(tmp_path, ending):
    paths = faults(tmp_path, "page-faults@1000000000000", 4, 4, 2000, *ending)
    # Starting a process and its threads takes a few hundred more.
    assert 32_000 <= sum(paths.values()) < 33_000
