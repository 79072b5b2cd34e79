import sys

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["webassembly"] if sys.platform == "emscripten" else []

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="add the tests that need the dev extra")
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")
    parser.addoption("--playground", metavar="FOLDER", help="add the tests of a built playground")


def pytest_collection_modifyitems(config, items):
    for marker in ("slow", "playground"):
        if not config.getoption(marker):
            marked = [item for item in items if item.get_closest_marker(marker)]
            config.hook.pytest_deselected(items=marked)
            items[:] = [item for item in items if not item.get_closest_marker(marker)]


def pytest_sessionfinish(session):
    # A package missing from the dev extra would otherwise turn its tests off unseen.
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
