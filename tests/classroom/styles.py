"""Ways of writing a right answer to `total`. Each is a list of cells, the last of which checks."""

from itertools import cycle
from textwrap import indent

from tests.classroom.sums import TOTAL

CHECK = 'check("total", total)'
BY_HELPER = "def total(numbers):\n    return add(numbers[0], total(numbers[1:])) if numbers else 0"
FROM_ZERO = TOTAL.replace("else 0", "else ZERO")
ADD = "def add(a, b):\n    return a + b"
MINE = TOTAL.replace("total", "mine")
CLASS = (
    "class Adder:\n    def sum(self, numbers):\n"
    "        return numbers[0] + self.sum(numbers[1:]) if numbers else 0"
)
COUNTING = "calls = 0\n" + TOTAL.replace(":\n", ":\n    global calls\n    calls += 1\n")
PLOT = (
    "import matplotlib.pyplot as plt\ncounts = []\nfor size in range(4):\n    calls = 0\n"
    "    total([1] * size)\n    counts.append(calls)\nplt.plot(counts)\nplt.show()"
)


def inside(line):
    return TOTAL.replace(":\n", f":\n    {line}\n")


FORMS = {
    "plain": [TOTAL, CHECK],
    "display inside": [inside("display(numbers)"), CHECK],
    "magic inside": [inside("%time size = len(numbers)"), CHECK],
    "print inside": [inside("print(numbers)"), CHECK],
    "global from a set-up": [
        "def setup():\n    global ZERO\n    ZERO = 0\nsetup()",
        FROM_ZERO,
        CHECK,
    ],
    "global by exec": ["exec('ZERO = 0')", FROM_ZERO, CHECK],
    "global from the last output": ["5 - 5", "ZERO = _", FROM_ZERO, CHECK],
    "global that is awaited": [
        "import asyncio\nZERO = await asyncio.sleep(0, 0)",
        FROM_ZERO,
        CHECK,
    ],
    "global from a file": [
        "open('zero.txt', 'w').write('0')",
        "ZERO = int(open('zero.txt').read())",
        FROM_ZERO,
        CHECK,
    ],
    "counter and plot": ["%matplotlib inline", COUNTING, PLOT, CHECK],
    "helper mended below": [ADD.replace("+", "-") + "\n" + BY_HELPER, ADD, CHECK],
    "helper reused later": [ADD, BY_HELPER, f"display({CHECK})\nadd = None"],
    "helper in a module": [f"%%writefile mine.py\n{ADD}", "from mine import add", BY_HELPER, CHECK],
    "answer in a script": [f"%%writefile script.py\n{TOTAL}", "%run script.py", CHECK],
    "lambda": ["total = lambda xs: xs[0] + total(xs[1:]) if xs else 0", CHECK],
    "lambda given to check": [MINE, 'check("total", lambda numbers: mine(numbers))'],
    "method given to check": [CLASS, 'check("total", Adder().sum)'],
    "partial given to check": [
        f"from functools import partial\n{MINE}",
        'check("total", partial(mine))',
    ],
    "check by a variable": [MINE, 'name = "total"\ndisplay(check(name, mine))'],
    "check inside a function": [
        f"def main():\n{indent(MINE, '    ')}\n    display(check('total', mine))",
        "main()",
    ],
    "name reused later": [TOTAL, f"display({CHECK})\ntotal = 0"],
    "asserted": [TOTAL, f"report = {CHECK}\nassert report.passed\nreport"],
    "imported check": ["from coursework import check, hint, trace", TOTAL, CHECK],
    "timed cell": [f"%%time\n{TOTAL}", CHECK],
    "captured cell": [f"%%capture\n{TOTAL}", CHECK],
    "under main": [f"if __name__ == '__main__':\n{indent(TOTAL, '    ')}", CHECK],
    "future import": [
        "from __future__ import annotations",
        TOTAL.replace("):", ") -> Later:"),
        CHECK,
    ],
    "pasted with prompts": [">>> " + TOTAL.replace("\n", "\n... "), CHECK],
    "indented cell": [indent(TOTAL, "  "), CHECK],
    "after a shell command": [f"!echo hello\n{TOTAL}", CHECK],
    "after a timing": [f"%timeit -n 2 -r 2 len([])\n{TOTAL}", CHECK],
    "after a thread": [f"import threading\nthreading.Thread(target=list).start()\n{TOTAL}", CHECK],
    "before an error": [f"{TOTAL}\n1 / 0", CHECK],
    "traced": [TOTAL, "from coursework import trace\ntrace(total, [1, 2])", CHECK],
}

CLUTTER = {
    "an error": "[][0]",
    "a syntax error": "def broken(:",
    "a question": "name = input('Name? ')",
    "an exit": "raise SystemExit",
    "a missing package": "import no_such_package",
    "a lower limit": "import sys\nsys.setrecursionlimit(900)",
    "a look at the docs": "len?",
}

# Each form alone, and then after a cell of clutter.
RIGHT = FORMS | {
    f"{name} after {kind}": [CLUTTER[kind], *FORMS[name]]
    for name, kind in zip(FORMS, cycle(CLUTTER))
}
WRONG = {
    "wrong base case": [TOTAL.replace("else 0", "else 1"), CHECK],
    "defined after an error": [f"1 / 0\n{TOTAL}", CHECK],
    "helper spoiled before the check": [ADD, BY_HELPER, ADD.replace("+", "-"), CHECK],
    "only written to a file": [f"%%writefile unused.py\n{TOTAL}", CHECK],
}
