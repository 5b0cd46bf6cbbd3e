"""With --require-tools, only what the machine cannot do is a skip."""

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
