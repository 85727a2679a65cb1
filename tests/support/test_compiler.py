"""The notice that shows while Numba compiles."""

import importlib
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from jupyter_client.manager import run_kernel

from coursework.support import compiled

NOTICE = pytest.importorskip("coursework.support._numba").NOTICE


@pytest.fixture
def doubling(tmp_path, monkeypatch):
    """A module that has never been compiled."""
    (tmp_path / "doubling.py").write_text("def double(n):\n    return 2 * n\n", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("TQDM_DISABLE")
    yield importlib.import_module("doubling")
    del sys.modules["doubling"]


def test_a_terminal_sees_it_once_and_not_when_the_cache_is_read(doubling, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: compiled(doubling.double)(n), range(4))) == [0, 2, 4, 6]
    assert capsys.readouterr().err == f"\r{NOTICE}\r\r{' ' * len(NOTICE)}\r"
    assert compiled(importlib.reload(doubling).double)(21) == 42
    assert capsys.readouterr().err == ""


def test_a_log_does_not(doubling, capsys):
    assert compiled(doubling.double)(21) == 42
    assert capsys.readouterr() == ("", "")


def test_a_notebook_sees_it_and_is_left_with_no_text(doubling, tmp_path):
    code = "import coursework.support as s, doubling; _ = s.compiled(doubling.double)(1)"
    messages = []
    with run_kernel(cwd=str(tmp_path)) as client:
        client.execute_interactive(code, output_hook=messages.append, timeout=120)
    outputs = [each for each in messages if each["msg_type"] not in ("status", "execute_input")]
    assert [(each["msg_type"], each["content"].get("data")) for each in outputs] == [
        ("display_data", {}),
        ("update_display_data", {"text/plain": NOTICE}),
        ("update_display_data", {}),
    ]
