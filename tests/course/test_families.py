"""Each practice question is read as a student reads it, and solved again by plain means."""

import ast
import contextlib
import io
import itertools
import re
import sys
from fractions import Fraction
from random import Random

import pytest

from coursework import CourseworkError, practice, quiz
from coursework.course.families import BY_LESSON
from coursework.exercises import Lesson, Quiz, lessons, registry
from coursework.linked import Link, Node
from coursework.pictures import Turtle

FAMILIES = {
    f"{lesson}.{place}": family
    for lesson, families in BY_LESSON.items()
    for place, family in enumerate(families)
    if lesson != 10  # the review reuses the others
}
SOLVERS = {}


def solves(pattern):
    """Register a function that, given a quiz and the pattern's groups, tests an option."""
    return lambda solver: SOLVERS.setdefault(pattern, solver)


def execute(code, call):
    """The result, the output, and each (event, label, caller's label) of a plain run."""
    names = {"Link": Link, "Node": Node, "Turtle": Turtle}
    exec(compile(code, "<program>", "exec"), names)
    events, stack = [], [None]

    def profile(frame, event, value):
        code = frame.f_code
        if code.co_filename == "<program>" and code.co_name in names and event == "call":
            arguments = (
                repr(frame.f_locals[name]) for name in code.co_varnames[: code.co_argcount]
            )
            stack.append(f"{code.co_name}({', '.join(arguments)})")
            events.append(("call", stack[-1], stack[-2], len(stack) - 1))
        elif code.co_filename == "<program>" and code.co_name in names and event == "return":
            events.append(("return", stack.pop(), stack[-1], len(stack)))

    with contextlib.redirect_stdout(io.StringIO()) as output:
        sys.setprofile(profile)
        try:
            result = eval(call, names)
        finally:
            sys.setprofile(None)
    return result, output.getvalue(), events


@solves(r"What does `(.*)` return\?")
def _(asked, call):
    return repr(execute(asked.source, call)[0]).__eq__


@solves(r"What does `(.*)` print, in order\?")
def _(asked, call):
    return " ".join(execute(asked.source, call)[1].split()).__eq__


@solves(r"How many calls does `(.*)` make, counting the first\?")
def _(asked, call):
    return str(len(execute(asked.source, call)[2]) // 2).__eq__


@solves(r"During `(.*)`, how many calls are on the stack at most\?")
def _(asked, call):
    return str(max(depth for *_, depth in execute(asked.source, call)[2])).__eq__


@solves(r"Trace `(.*)` by hand. `(.*?)` has just returned.* to `(.*)`. Which call starts next\?")
def _(asked, call, child, parent):
    events = [event[:3] for event in execute(asked.source, call)[2]]
    assert events.count(("return", child, parent)) == 1
    later = events[events.index(("return", child, parent)) :]
    return next(label for event, label, _ in later if event == "call").__eq__


@solves(r"Trace `(.*)` by hand. `(.*)` has just started. Which call continues when it ends\?")
def _(asked, call, child):
    (parent,) = {caller for _, label, caller, _ in execute(asked.source, call)[2] if label == child}
    return parent.__eq__


@solves(r"This is the call tree of `(.*)`. What belongs in place of `____`\?")
def _(asked, call):
    def tree(filling):
        events = execute(asked.source.replace("____", filling), call)[2]
        text = "".join(f"{label}[" if event == "call" else "]" for event, label, *_ in events)
        return text.replace("[]", "")

    drawn = re.sub(r" \((?=f)", "[", asked.picture().alt.removeprefix("A tree: ").rstrip("."))
    drawn = re.sub(r"(?<=[)\]])\)+", lambda found: "]" * len(found[0]), drawn).replace(", ", "")
    return lambda filling: tree(filling) == drawn


@solves(r"This is the drawing of `curve\(Turtle\(\), (.*)\)`. What belongs in place of `____`\?")
def _(asked, arguments):
    call = f"(turtle := Turtle(), curve(turtle, {arguments}))[0].picture().svg"
    svg = asked.picture().svg
    return lambda filling: execute(asked.source.replace("____", filling), call)[0] == svg


def derived(rule, length):
    """The strings of a grammar with one name, up to a length."""
    bodies = [body.replace("empty string", "").replace(" ", "") for body in rule[6:].split("|")]
    found = {body for body in bodies if "<s>" not in body}
    for _ in range(length):
        found |= {body.replace("<s>", text) for body in bodies for text in found}
    return {text for text in found if len(text) <= length}


@solves(r"A language .*`(\w+)`, then `(\w)`, then n copies of `(\w+)`.* this (\w+) get wrong\?")
def _(asked, left, middle, right, noun):
    language = {left * n + middle + right * n for n in range(9)}
    if noun == "grammar":
        strings = derived(asked.source, 8)
        return lambda text: (text in strings) != (text in language)
    return lambda text: execute(asked.source, f"accepts({text!r})")[0] != (text in language)


@solves(r"Which string does this grammar derive\?")
def _(asked):
    return derived(asked.source, 6).__contains__


@solves(r"How many different strings of exactly (\d) letters .*")
def _(asked, length):
    return str(sum(len(text) == int(length) for text in derived(asked.source, 6))).__eq__


def as_python(text, notation):
    """An expression as Python, or None if it is not one."""
    if notation == "infix":
        return ast.unparse(ast.parse(text))
    stack = []
    for symbol in text.split()[:: 1 if notation == "postfix" else -1]:
        if symbol.isalnum():
            stack.append(symbol)
        elif len(stack) < 2:
            return None
        else:
            left, right = (stack.pop(), stack.pop())[:: -1 if notation == "postfix" else 1]
            stack.append(f"({left} {symbol} {right})")
    return as_python(stack[0], "infix") if len(stack) == 1 else None


@solves(r"Which (\w+) expression has the same tree as the (\w+) `(.*)`\?")
def _(asked, target, source, text):
    return lambda option: as_python(option, target) == as_python(text, source)


@solves(r"What is the value of the (\w+) expression `(.*)`\?")
def _(asked, notation, text):
    return str(eval(as_python(text, notation))).__eq__


@solves(r"In the prefix expression `. (.*)`, what is .*")
def _(asked, rest):
    return lambda option: rest.startswith(option) and as_python(option, "prefix") is not None


def shapes(n):
    """Every binary tree of n nodes, as nested pairs."""
    sizes = ((k, n - 1 - k) for k in range(n))
    return [pair for a, b in sizes for pair in itertools.product(shapes(a), shapes(b))] or [None]


def size(shape):
    return 1 + sum(map(size, shape)) if shape else 0


def preorder(shape):
    return [shape, *preorder(shape[0]), *preorder(shape[1])] if shape else []


def written(shape):
    return f"({written(shape[0])}){written(shape[1])}" if shape else ""


@solves(r"Follow Algorithm B by hand. Which forest comes after `(.*)`\?")
def _(asked, text):
    # Algorithm B's order is the decreasing colexicographic order of the left subtrees' sizes.
    def key(shape):
        return [size(node[0]) for node in reversed(preorder(shape))]

    order = list(map(written, sorted(shapes(len(text) // 2), key=key, reverse=True)))
    return order[order.index(text) + 1].__eq__


@solves(r"Which parentheses stand for this binary tree\?")
def _(asked):
    drawn = asked.picture().alt.removeprefix("A tree: ").rstrip(".").replace("none", "None")
    return written(eval(re.sub(r"\d", "(None, None)", re.sub(r"\d \(", "(", drawn)))).__eq__


@solves(r"How many binary trees of (\d) nodes have a (\w+) subtree of size (\d)\? .*")
def _(asked, n, side, k):
    return str(sum(size(shape[side == "right"]) == int(k) for shape in shapes(int(n)))).__eq__


def odometer(radices):
    return [str(t[::-1]) for t in itertools.product(*map(range, ast.literal_eval(radices)[::-1]))]


@solves(r"With the radices `(.*)`, what is the rank of `(.*)`\? .*")
def _(asked, radices, digits):
    return str(odometer(radices).index(digits) + 1).__eq__


@solves(r"With the radices `(.*)`, which tuple has rank (\d+)\? .*")
def _(asked, radices, rank):
    return odometer(radices)[int(rank) - 1].__eq__


@solves(r"The Gray code .* has rank (\d+) in the code for (\d) bits\?")
def _(asked, rank, n):
    k = int(rank) - 1
    return f"{k ^ k >> 1:0{n}b}"[::-1].__eq__


@solves(r"How many expression trees have the digits 1 to (\d) .* from `(.*)`\? .*")
def _(asked, n, operators):
    return f"{len(shapes(int(n) - 1)) * len(operators.split()) ** (int(n) - 1):,}".__eq__


@solves(r"Which value can `(\d) (\d) (\d)` make, .*")
def _(asked, a, b, c):
    forms = [(f"({a}{p}{b}){q}{c}", f"{a}{p}({b}{q}{c})") for p in "+*" for q in "+*"]
    return lambda option: Fraction(option) in map(eval, itertools.chain(*forms))


@solves(r".* Which of these do we prune\?")
def _(asked):
    def additive(node):
        return isinstance(node.op, ast.Add | ast.Sub)

    return lambda option: any(
        isinstance(node, ast.BinOp)
        and isinstance(node.right, ast.BinOp)
        and additive(node) == additive(node.right)
        for node in ast.walk(ast.parse(option))
    )


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(400), marks=pytest.mark.audit)])
@pytest.mark.parametrize("name", FAMILIES)
def test_the_key_and_no_other_option_is_right(name, seeds):
    questions = set()
    for asked in map(FAMILIES[name], map(Random, seeds)):
        matches = {pattern: re.fullmatch(pattern, asked.question) for pattern in SOLVERS}
        ((pattern, match),) = (each for each in matches.items() if each[1])
        is_right = SOLVERS[pattern](asked, *match.groups())
        verdicts = [is_right(option.text.replace("`", "")) for option in asked.choices]
        assert verdicts == [option.is_right for option in asked.choices], (
            asked.question,
            asked.key,
        )
        assert sum(verdicts) == 1 and len(verdicts) >= 3
        questions.add((asked.question, asked.source, asked.key))
    assert len(questions) >= min(30, len(seeds) // 2)


def test_every_lesson_has_three_families():
    assert all(len(BY_LESSON[number]) >= 3 for number in lessons())


def test_practice_is_fresh_unless_seeded_and_can_be_answered_by_name():
    assert practice(3, seed=7).html() == practice("03", seed=7).html()
    assert len({practice(6).quiz.question for _ in range(6)}) > 3
    asked = practice(6).quiz
    verdicts = [quiz(asked.name, option.letter).correct for option in asked.choices]
    assert verdicts == [option.text == asked.key for option in asked.choices]


def test_an_own_lesson_brings_its_own_families(monkeypatch):
    def doubling(random):
        n = random.randrange(100)
        return Quiz("double", f"Double {n}.", key=2 * n, explanation="Add it to itself.")

    own = {40: Lesson(40, families=[doubling]), 41: Lesson(41)}
    monkeypatch.setattr(registry, "_own_lessons", own)
    assert practice(40).quiz.question.startswith("Double")
    with pytest.raises(CourseworkError, match="no practice questions"):
        practice(41)
