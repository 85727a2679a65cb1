"""Edited code is stopped before it fills the memory, and changes nothing that outlives it."""

import string

import pytest

from coursework import linked
from coursework.exercises import run_cell
from coursework.exercises.mutation import Listing
from coursework.exercises.repair.namespace import MAX_LENGTH, Stopped
from coursework.exercises.repair.program import Program, UneditableError
from coursework.exercises.repair.trial import Trial

IMPORTS = "import itertools, operator\nfrom fractions import Fraction\n"


@pytest.mark.parametrize(
    "grown",
    [
        "str(tuple(n))",
        "n.replace('a', n)",
        "n.replace('', n)",
        "n.join(n)",
        "f'{n}{n:>1}'",
        "'%s%s' % (n, n)",
        "'{0}{0}'.format(n)",
        "n.translate({97: n})",
        "operator.concat(n, n)",
        "n.center(3 * len(n))",
    ],
)
def test_no_call_is_handed_a_huge_text_however_it_grows(grown):
    source = "sizes = []\ndef f(n):\n    sizes.append(len(n))\n    assert len(n) < 10 ** 5\n"
    trial = Trial(f"{IMPORTS}{source}    f({grown})", "f")
    with pytest.raises(Stopped):
        trial.run(["a" * 7], max_steps=5_000)
    assert 7 < max(trial.namespace["sizes"]) <= MAX_LENGTH


def test_a_result_that_doubles_on_the_way_back_is_stopped():
    source = "def f(n):\n    half = f(n - 1) if n else 'a'\n    return half + half"
    assert Trial(source, "f").run([2], max_steps=100) == "a" * 8
    with pytest.raises(Stopped):
        Trial(source, "f").run([24], max_steps=5_000)


@pytest.mark.parametrize(
    "body",
    [
        "return f(n)",
        "while True:\n        try:\n            f(n)\n        except:\n            pass",
        "return [n for _ in iter(int, 1)]",
        "return f(n * n)",
        "return f(n ** n)",
        "return f(str(n) + str(n))",
        "return hash(n) and f((n, n))",
        "n = []\n    while repr(n):\n        n = n + [n]",
        "n = [1]\n    while True:\n        n.extend(n)",
        "n = {0: 'a'}\n    while True:\n        n[0] += n[0]",
        "global g\n    g = 'a'\n    while True:\n        g += g",
        "return f([n[:], n[:]] if n != 3 else [1])",
        "n = [1]\n    while True:\n        n[:0] = n",
        "n = [1]\n    while repr(n):\n        n.append(n[:])",
        "n = [1]\n    while repr(n):\n        n = list(zip(n, n))",
        "return sum(itertools.count())",
        "return list(itertools.permutations(range(20)))",
        "return pow(n, 10 ** 12)",
        "return operator.mul('a', 10 ** 12)",
        "return n << 10 ** 12",
        "return Fraction(2, 3) ** Fraction(10 ** 12)",
        "from math import factorial\n    return factorial(10 ** 9)",
        "return [0] * 10 ** 12",
        "return sum(range(10 ** 12))",
        "return input()",
        "return eval('open')",
    ],
)
def test_a_trial_stops_whatever_an_edit_makes_of_the_code(body):
    with pytest.raises(Stopped):
        Trial(f"{IMPORTS}def f(n):\n    {body}", "f").run([3], max_steps=5_000)


@pytest.mark.parametrize("holder", ["operator", "Link", "math"])
@pytest.mark.parametrize(
    "statement", ["{}.add = None", "{}.add += 1", "del {}.add", "setattr({}, 'add', None)"]
)
def test_an_answer_that_changes_what_it_shares_is_not_edited(holder, statement):
    source = f"import operator\ndef f(n):\n    import math\n    {statement.format(holder)}"
    with pytest.raises(UneditableError):
        Program(run_cell(source, {"Link": linked.Link})["f"])


def test_a_trial_may_change_what_it_has_made():
    source = """
from functools import cache
class Box:
    size = 0
@cache
def f(link):
    Box.size = f.size = Box().size = link.value = 2
    return Box.size + f.size + link.value
"""
    assert Trial(source, "f").run([type("Cell", (), {})()], max_steps=100) == 6


@pytest.mark.parametrize(
    "source",
    [
        "def f():\n    string.__all__.clear()",
        "def f():\n    from string import __all__ as names\n    names[0] = ''",
        "import string as other\ndef f():\n    vars(other)['digits'] = ''",
    ],
)
def test_a_trial_has_its_own_copy_of_a_modules_containers(source):
    before = [*string.__all__, string.digits]
    Trial(source, "f", {"string": string}).run([], max_steps=100)
    assert [*string.__all__, string.digits] == before


def test_the_guards_change_no_result():
    source = """
from itertools import *
from math import comb
from string import *
import collections.abc
class Base:
    def size(self, items: list[int] | None = None) -> tuple[int, ...]:
        return (len(items or ()),)
class Box(Base):
    @property
    def one(self): return super().size([0])
def f(n):
    n *= 2
    "a stray\\nstring"
    table, (a, *rest) = {(1, 2): [3]}, "abc"
    table[1, 2][:0] = [(-1) ** 10**6, pow(2, 10**6, 7), comb(5, 2)]
    match rest:
        case [x] if x: case = 0
        case _: case = f"{n:>{n}}{rest[0]!r}"
    try: 1 / 0
    except (KeyError, ZeroDivisionError): pairs = list(islice(zip(count(), repeat(a)), 2))
    if not n: pass
    elif n: return table, case, pairs, Box().one, isinstance(rest, collections.abc.Sized)
"""
    assert Trial(Listing(source).text, "f").run([2], max_steps=100) == run_cell(source)["f"](2)
