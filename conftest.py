"""Settings shared by the unit tests, the doctests, the docs' examples and the lessons."""

import doctest
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from sybil import Sybil
from sybil.parsers.myst import PythonCodeBlockParser, SkipParser

import coursework
from tests.browser.chromium import find_chromium

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

pytest_collect_file = Sybil(
    parsers=[PythonCodeBlockParser(doctest_optionflags=doctest.ELLIPSIS), SkipParser()],
    patterns=["*.md"],
).pytest()

collect_ignore = ["docs/conf.py", "notebooks/assignments"]

SCRATCH = pytest.StashKey[Path]()
NEEDS = {
    "browser": ("Chromium", find_chromium()),
    "edition": ("npm", shutil.which("npm")),
    "sandbox": ("bubblewrap", shutil.which("bwrap")),
}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_configure(config):
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests" / "nbval.cfg")
    scratch = tempfile.TemporaryDirectory()
    config.add_cleanup(scratch.cleanup)
    config.stash[SCRATCH] = Path(scratch.name)
    os.environ["TQDM_DISABLE"] = "1"  # on a slow machine a bar would count as changed output
    # A shell starts a background job with SIGINT ignored, and kernels would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    # In the environment, where a lesson's kernel sees it. Each lesson starts with no progress.
    progress = str(item.config.stash[SCRATCH] / item.path.name)
    checker = sys.modules.get("coursework.exercises.checker")
    if checker and os.environ.get("COURSEWORK_PROGRESS") != progress:
        checker._offers.clear()  # or another file's repair would be one more hint
    os.environ["COURSEWORK_PROGRESS"] = progress


@pytest.fixture(autouse=True)
def _own_check():
    """A release's set-up cell puts its `check` and `hint` in the package's place."""
    yield
    for name in ("check", "hint"):
        vars(coursework).pop(name, None)


def pytest_collection_modifyitems(items):
    for item in items:
        for marker, (program, path) in NEEDS.items():
            if path is None and item.get_closest_marker(marker):
                item.add_marker(pytest.mark.skip(reason=f"{program} is not installed"))


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        reporter.write_line("\nTests were skipped, and --no-skips allows none.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
