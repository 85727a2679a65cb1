"""The sign that shows while Numba compiles."""

import importlib
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from coursework.support import compiled

SIGN = pytest.importorskip("coursework.support._compiler").SIGN


@pytest.fixture
def kernel(tmp_path, monkeypatch):
    """A module that has never been compiled."""
    (tmp_path / "doubling.py").write_text("def double(n):\n    return 2 * n\n", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("TQDM_DISABLE")
    yield importlib.import_module("doubling")
    del sys.modules["doubling"]


def test_a_terminal_sees_it_once_and_not_when_the_cache_is_read(kernel, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: compiled(kernel.double)(n), range(4))) == [0, 2, 4, 6]
    assert capsys.readouterr().err == f"\r{SIGN}\r\r{' ' * len(SIGN)}\r"
    assert compiled(importlib.reload(kernel).double)(21) == 42
    assert capsys.readouterr().err == ""


def test_a_log_does_not(kernel, capsys):
    assert compiled(kernel.double)(21) == 42
    assert capsys.readouterr() == ("", "")
