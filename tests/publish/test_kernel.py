"""The parts of the browser's kernel that need no browser, and the limits that hold there."""

import importlib
import sys
from hashlib import sha256

import pytest
from bs4 import BeautifulSoup

from coursework import pictures, puzzle, queens
from coursework.publish.kernel import SerialExecutor, WheelFinder
from coursework.publish.wheels import write_wheel
from coursework.queens._fast import forward_checking
from coursework.support import LimitError


@pytest.fixture
def find_with(tmp_path, monkeypatch):
    """Lets `import big` find a wheel, through a download that may change or refuse it."""
    wheel = write_wheel(tmp_path, "big", "1", {"big/__init__.py": b"SIZE = 7"}).read_bytes()

    def install(download):
        wheels = {"big": [("big.whl", sha256(wheel).hexdigest())]}
        finder = WheelFinder(wheels, lambda _: download(wheel), str(tmp_path / "packages"))
        monkeypatch.setattr(sys, "meta_path", [*sys.meta_path, finder])

    yield install
    sys.modules.pop("big", None)


def test_a_module_is_installed_when_it_is_imported(find_with):
    find_with(lambda wheel: wheel)
    assert importlib.import_module("big").SIZE == 7


def test_a_wrong_file_is_refused_and_not_waited_for_again(find_with):
    downloads = []
    find_with(lambda wheel: downloads.append(wheel) or b"<html>Sign in to the wifi")
    for _ in range(2):
        with pytest.raises(ImportError, match="not the file that was expected"):
            importlib.import_module("big")
    assert len(downloads) == 1


def test_an_error_in_a_job_comes_with_its_result():
    future = SerialExecutor().submit(divmod, 1, 0)
    with pytest.raises(ZeroDivisionError):
        future.result()


def test_without_matplotlib_a_plot_is_a_table(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    plot = pictures.growth_plot([1, 2], {"<b>": [1, 3], "boards": [0.5, 2_000_000]})
    rows = BeautifulSoup(plot._repr_html_(), "html.parser").select("tr")
    assert [[cell.text for cell in row] for row in rows] == [
        ["n", "<b>", "boards"],
        ["1", "1", "0.5"],
        ["2", "3", "2,000,000"],
    ]


@pytest.mark.parametrize(
    "job",
    [
        lambda: queens.count(16),
        lambda: queens.level_sizes(16),
        lambda: queens.solve(28),
        lambda: puzzle.count(method="postfix"),
    ],
)
def test_a_job_too_big_for_a_browser_is_refused_with_the_reason(job, monkeypatch):
    for name in ("queens.search", "queens._fast.forward_checking", "puzzle.api"):
        monkeypatch.setattr(sys.modules[f"coursework.{name}"], "IN_BROWSER", True)
    monkeypatch.setattr(forward_checking, "MAX_STEPS_IN_BROWSER", 10)
    with pytest.raises(LimitError, match="no Numba and no threads"):
        job()
