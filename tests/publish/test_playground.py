"""The playground's Python, with no browser."""

import pytest

from coursework import CourseworkError
from coursework.player import Player
from coursework.publish.playground import player_html, program_for, run

FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
CACHED = f"from functools import cache\n@cache\n{FIB}"


@pytest.mark.parametrize(
    ("code", "summary", "printed"),
    [
        (FIB + "fib(4)", "fib(4): returned 3", "3\n"),
        (FIB + "x = fib(4)\nprint('got', x)", "fib(4): returned 3", "got 3\n"),
        (FIB + "for n in (2, 3):\n    print(fib(n))", "fib(3): returned 2", "1\n2\n"),
        (FIB + "if __name__ == '__main__':\n    fib(n=1)", "fib(1): returned 1", ""),
        (CACHED + "fib(30)", "fib(30): returned 832040, after 31 calls", "832040\n"),
        (FIB + "from coursework import trace\ntrace(fib, 2).show()", "fib(2)", ""),
        ("def up(n):\n    yield n\nprint(next(up(7)))", "up(7): yielded [7]", "7\n"),
        ("class A:\n    def f(self):\n        print('hi')\nA().f()", "f(", "hi\n"),
        ("def f(n):\n    return f(n)\nf(1)\nprint('never')", "stopped (runaway-recursion)", ""),
        ("def f():\n    return 1 / 0\nf()", "raised ZeroDivisionError", ""),
    ],
)
def test_the_last_call_is_shown(capsys, code, summary, printed):
    assert summary in repr(Player.from_json(run(code)))
    assert capsys.readouterr().out == printed


def test_a_failed_check_shows_its_card_and_its_player(capsys):
    code = "from coursework import check\ndef reverse(text):\n    return reverse(text[1:])\n"
    assert "reverse(" in repr(Player.from_json(run(code + "check('reverse', reverse)")))
    assert capsys.readouterr().out.startswith("✗")


@pytest.mark.parametrize(
    ("code", "words"),
    [("", ""), ("x = 1\ndef f(:", "line 2"), ("x = 1\nprint(y)", "line 2"), ("exit()", "")],
)
def test_an_error_names_the_programs_own_line(capsys, code, words):
    assert run(code) == ""
    printed = capsys.readouterr().out
    assert words in printed
    assert ".py" not in printed


def test_a_program_that_asks_for_input_is_told_what_to_do(capsys):
    assert run(FIB + "fib(int(input('n? ')))") == ""
    assert "Write the value in the program" in capsys.readouterr().out


def test_only_a_recording_becomes_a_player():
    assert "<b>" not in player_html(run("def f(x):\n    return x\nf('<b>')"))
    with pytest.raises(CourseworkError):
        player_html("<b>hello</b>")


def test_a_link_takes_the_latest_definitions_that_its_cell_needs():
    cells = [
        "from math import floor",
        "def f(n):\n    return helper(n)\n\n\nf(100)",
        "for n in range(9):\n    print(n)",
        "def helper(n): return 0",
        "def unfinished(:",
        "%time 1",
        "",
        "def helper(n): return floor(n)",
        "f(2.5)",
    ]
    kept = [cells[0], "def f(n):\n    return helper(n)", *cells[-2:]]
    assert program_for(cells) == "\n\n\n".join(kept)
    assert program_for(["import os", "def unfinished(:"]) == "def unfinished(:"
