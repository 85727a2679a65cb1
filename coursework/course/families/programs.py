"""Families of questions made by running small programs. Every key comes from the run.

Each function here takes programs, and returns a family: a function that draws one quiz.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from random import Random
from string import Template
from textwrap import dedent
from typing import Any

from coursework import pictures
from coursework.exercises import Quiz, run_cell
from coursework.exercises.practising import Family
from coursework.linked import Link, Node
from coursework.player.questions import Choice, all_questions, with_options
from coursework.tracing import Recorder, TracedRun

MIN_OPTIONS = 3
MAX_CALLS = 20  # more would take over three minutes by hand
MAX_STEPS = 1_000  # a mistaken version of a program may never stop
GAP = "____"


@dataclass(frozen=True)
class Program:
    """Some `code`, and a function that draws a `call` of it.

    `$a` and `$b` in the code become small numbers. Each of the `slips` is a way to misread the
    code: an explanation, with the text that is misread and what it is taken for.
    """

    code: str
    call: Callable[[Random], str]
    slips: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    method: str = ""  # how to work out the result, where listing the calls would not say

    def draw(self, random: Random) -> "Example":
        numbers = {"a": random.randint(2, 5), "b": random.randint(1, 4)}
        code = dedent(self.code).strip()
        misread = {why: code.replace(old, new) for why, (old, new) in self.slips.items()}
        filled = {why: Template(text).substitute(numbers) for why, text in misread.items()}
        return Example(Template(code).substitute(numbers), self.call(random), filled, self.method)


@dataclass(frozen=True)
class Example:
    """One program with its numbers chosen, and one call of it."""

    code: str
    call: str
    misread: Mapping[str, str]  # the code as each slip would have it
    method: str

    def arguments(self) -> list[Any]:
        """Return new objects for the arguments of the call."""
        names = {"Link": Link, "Node": Node, "Turtle": pictures.Turtle}
        return list(eval(f"[{self.call.partition('(')[2].removesuffix(')')}]", names))

    @property
    def shown(self) -> dict[str, Any]:
        """What a quiz shows: the code and, if the call is given a tree, a picture of the tree."""
        first = self.arguments()[0]
        picture = (lambda: pictures.objects({"tree": first})) if isinstance(first, Node) else None
        return {"code": self.code, "picture": picture}

    def run(self, code: str | None = None) -> TracedRun:
        """Return the record of the call, of this program or else of another version's `code`."""
        function = run_cell(code or self.code, {"Node": Node})[self.call.partition("(")[0]]
        return Recorder(max_steps=MAX_STEPS).trace(function, *self.arguments())


def choice(
    question: str, right: Choice, wrong: Iterable[Choice], random: Random, **shown: Any
) -> Quiz | None:
    """Return a quiz with the `right` option and some `wrong` ones, or None if too few differ."""
    options = with_options(right, wrong, random)
    if len(options) < MIN_OPTIONS:
        return None
    return Quiz("practice", question, options=options, key=right[0], **shown)


def family(draw: Callable[[Random], Quiz | None]) -> Family:
    """Return a family that calls `draw` until that gives a quiz."""

    def draw_until_fit(random: Random) -> Quiz:
        return next(filter(None, map(draw, repeat(random))))

    return draw_until_fit


def _family_of(
    programs: Sequence[Program], ask: Callable[[Example, TracedRun, Random], Quiz | None]
) -> Family:
    def draw(random: Random) -> Quiz | None:
        example = random.choice(programs).draw(random)
        run = example.run()
        return ask(example, run, random) if len(run.calls) <= MAX_CALLS else None

    return family(draw)


def outcome(*programs: Program) -> Family:
    """Ask what a call prints or, if it prints nothing, what it returns."""

    def ask(example: Example, run: TracedRun, random: Random) -> Quiz | None:
        verb = "print, in order" if run.output else "return"
        mistaken = {why: example.run(code) for why, code in example.misread.items()}
        wrong = [(_outcome_of(one), why) for why, one in mistaken.items() if one.error is None]
        if not (run.output or example.method):
            for question in all_questions(run.frames()):
                if question.prompt == f"What does `{run.calls[0].label}` return?":
                    wrong += [each for each in question.options.items() if each[0] != "`None`"]
        right = _outcome_of(run), example.method or _returns_of(run)
        return choice(f"What does `{example.call}` {verb}?", right, wrong, random, **example.shown)

    return _family_of(programs, ask)


def _outcome_of(run: TracedRun) -> str:
    return f"`{' '.join(run.output.split()) or repr(run.result)}`"


def _returns_of(run: TracedRun) -> str:
    """Return a sentence on what the first call's own calls give back."""
    facts = [f"`{call.label}` returns `{call.result!r}`" for call in run.calls[0].children]
    return f"{', and '.join(facts) or 'It is a base case'}. So the result is `{run.result!r}`."


def moment(kind: str, *programs: Program) -> Family:
    """Ask what happens next at one moment of a run, as a player does."""

    def ask(example: Example, run: TracedRun, random: Random) -> Quiz | None:
        questions = all_questions(run.frames())
        # The words must name one moment, since no player is there to point at it.
        are_distinct = len({call.label for call in run.calls}) == len(run.calls)
        fitting = [one for one in questions if one.kind == kind]
        if not (fitting and are_distinct):
            return None
        one = random.choice(fitting)
        text = f"Trace `{example.call}` by hand. {one.context} {one.prompt}"
        right = one.key, one.options[one.key]
        return choice(text, right, one.options.items(), random, **example.shown)

    return _family_of(programs, ask)


def call_count(*programs: Program) -> Family:
    """Ask how many calls a run makes."""

    def ask(example: Example, run: TracedRun, random: Random) -> Quiz | None:
        total, levels = len(run.calls), Counter(call.depth for call in run.calls)
        leaves = sum(not call.children for call in run.calls)
        sizes = " + ".join(map(str, levels.values()))
        by_level = f"Level by level, the call tree has {sizes} calls."
        if leaves == 1:
            by_level = f"The calls form one chain, which ends with `{run.calls[-1].label}`."
        wrong = {
            len({call.label for call in run.calls}): "A call that is made again counts again.",
            total - leaves: "A call that makes no calls of its own counts too.",
            len(levels): "That is the largest number of calls on the stack at one time.",
            leaves: "That counts only the calls that make no calls of their own.",
            total + 1: "The first call counts only once.",
        }
        question = f"How many calls does `{example.call}` make, counting the first?"
        options = [(str(number), f"{why} {by_level}") for number, why in wrong.items() if number]
        return choice(question, (str(total), by_level), options, random, **example.shown)

    return _family_of(programs, ask)


def stack_depth(*programs: Program) -> Family:
    """Ask how many calls are on the stack at the deepest point of a run."""

    def ask(example: Example, run: TracedRun, random: Random) -> Quiz | None:
        path = [max(run.calls, key=lambda call: call.depth)]
        while path[0].parent is not None:
            path.insert(0, path[0].parent)
        why = f"The longest chain is {', '.join(f'`{call.label}`' for call in path)}."
        wrong = [
            (
                str(len(run.calls)),
                f"That is all the calls, but a finished call leaves the stack. {why}",
            ),
            (str(len(path) - 1), f"The first call and the deepest call both count. {why}"),
            ("1", f"A call stays on the stack while it waits for another. {why}"),
        ]
        question = f"During `{example.call}`, how many calls are on the stack at most?"
        return choice(question, (str(len(path)), why), wrong, random, **example.shown)

    return _family_of(programs, ask)


def call_tree(program: Program, fillings: Sequence[str]) -> Family:
    """Show a call tree, and ask which of the `fillings` stood in the program's gap."""

    def tree_of(run: TracedRun) -> pictures.Picture:
        return pictures.labelled_tree(
            run.calls[0], children=lambda call: call.children, label=lambda call: call.label
        )

    def describe(run: TracedRun) -> str:
        calls = ", then ".join(f"`{call.label}`" for call in run.calls[0].children) or "nothing"
        return f"With this, the first call makes {calls}. The tree has {len(run.calls)} calls."

    return fill_the_gap(program, fillings, "call tree", tree_of, describe)


def fill_the_gap(
    program: Program,
    fillings: Sequence[str],
    noun: str,
    draw: Callable[[TracedRun], pictures.Picture],
    describe: Callable[[TracedRun], str],
) -> Family:
    """Show what `draw` makes of a run, and ask which of the `fillings` stood in the gap."""

    def ask(random: Random) -> Quiz | None:
        example = program.draw(random)
        chosen = random.sample(fillings, MIN_OPTIONS + 1)
        runs = {f"`{text}`": example.run(example.code.replace(GAP, text)) for text in chosen}
        (key, run), *others = runs.items()
        if len(run.calls) > MAX_CALLS or any(one.error for one in runs.values()):
            return None
        picture = draw(run)
        wrong = [(text, describe(one)) for text, one in others if describe(one) != describe(run)]
        question = f"This is the {noun} of `{example.call}`. What belongs in place of `{GAP}`?"
        shown = {"code": example.code, "picture": lambda: picture}
        return choice(question, (key, describe(run)), wrong, random, **shown)

    return family(ask)


def numbers(random: Random, low: int, high: int) -> list[int]:
    """Return from `low` to `high` different digits, in a random order."""
    return random.sample(range(1, 10), random.randint(low, high))


def word(random: Random, low: int, high: int) -> str:
    """Return from `low` to `high` different letters, in a random order and in quotes."""
    return repr("".join(random.sample("abcdefgh", random.randint(low, high))))
