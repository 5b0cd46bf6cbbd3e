"""With --require-tools, only what the machine cannot do is a skip. A test that is marked `alone` has all cores."""

import fcntl
from pathlib import Path

import pytest
from kit.machine import CANNOT


def pytest_addoption(parser):
    parser.addoption("--require-tools", action="store_true", help="fail a test whose tool is not installed")


def fail_for_a_missing_tool(report, config):
    if report.skipped and config.getoption("--require-tools") and CANNOT not in report.longrepr[2]:
        report.outcome = "failed"
        report.longrepr = f"A tool is missing, which scripts/test should have installed. {report.longrepr[2]}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    fail_for_a_missing_tool((yield).get_result(), item.config)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    fail_for_a_missing_tool((yield).get_result(), collector.config)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    """This spans the fixtures too. Waiting at the gate keeps other tests from starting, so that one that must be
    alone gets its turn."""
    if not hasattr(item.config, "workerinput"):
        yield
        return
    folder = Path(item.config.option.basetemp).parent
    with open(folder / "machine.lock", "w") as machine:
        with open(folder / "gate.lock", "w") as gate:
            fcntl.flock(gate, fcntl.LOCK_EX)
            fcntl.flock(machine, fcntl.LOCK_EX if item.get_closest_marker("alone") else fcntl.LOCK_SH)
        yield
