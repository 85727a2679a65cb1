"""Mutation testing of an exercise: which wrong variants of a right answer would pass?

A variant that passes is wrong only if some input shows it to be, so the search for one uses far
more inputs than a check can afford. A variant that no input tells from the model is harmless.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, product
from textwrap import dedent
from typing import NamedTuple

from coursework.exercises import cards
from coursework.exercises.definition import (
    Arguments,
    Exercise,
    ExerciseError,
    FixBug,
    WriteFunction,
    WriteGrammar,
    run_cell,
)
from coursework.exercises.fuzzer import unusual_inputs, wider_inputs
from coursework.exercises.judgement import judge
from coursework.exercises.judgement.compare import difference, shown
from coursework.exercises.mutation import Listing, assumptions, edits
from coursework.exercises.observer import observe
from coursework.exercises.registry import find
from coursework.exercises.repair.namespace import Stopped
from coursework.exercises.repair.suite import Suite
from coursework.exercises.repair.trial import Trial
from coursework.exercises.report import Report
from coursework.exercises.values import decode, encode, size_of
from coursework.grammars import Grammar
from coursework.grammars.analysis import is_terminal, without_groups
from coursework.support import CourseworkError, collector_paused, require_text

MAX_GAPS = 10
MAX_EDIT_COST = 5.25  # dearer edits invent conditions, which may cure a slip but are not slips
MAX_WIDER_INPUTS = 600
MAX_WIDER_STEPS = 40_000  # of the model, on all the wider inputs together
MAX_INPUT_STEPS = 3_000  # and on one of them
SHARES = 20  # an input may take one of so many, lest a few long runs crowd out the others
SLOWER = 10  # how many times the model's steps a variant may take
SPARE_STEPS = 1_000
MAX_SLOW_RUNS = 3
QUICK_STEPS = 200
EXTRA_LENGTH = 3  # of the strings that a grammar's variants are tried on
SEEDS = 10

# A variant's source, an input that only it gets wrong, and what it changes from and to.
Suspect = tuple[str, Arguments | None, Callable[[], Iterable[str]]]


class Gap(NamedTuple):
    """A wrong answer that passes, and an input that would catch it, if one was found."""

    source: str
    change: str
    catching_input: Arguments | None


@dataclass(frozen=True, repr=False)
class Audit(cards.Card):
    """What an exercise lets through, and what else is wrong with it. False if there is nothing."""

    exercise: str
    gaps: tuple[Gap, ...] = ()
    faults: tuple[str, ...] = ()
    variants: int = 0
    is_guessing: bool = False  # at which inputs the task allows

    def __bool__(self) -> bool:
        return bool(self.gaps or self.faults)

    def text(self) -> str:
        """Return the audit as plain text."""
        return "\n".join([f"{self._heading()} · {self.exercise}", *self._lines()])

    def html(self) -> str:
        """Return the audit as a card of HTML: amber if it found anything, and otherwise green."""
        colour, body = cards.AMBER if self else cards.GREEN, map(cards.paragraph, self._lines())
        return cards.card(colour, self._heading(), self.exercise, "".join(body))

    def _heading(self) -> str:
        """Return the audit's verdict in a few words, after a tick or a cross."""
        if self.faults:
            return "✗ The exercise or its model answer needs fixing"
        return "✗ Wrong answers pass" if self.gaps else "✓ No wrong variant passes"

    def _lines(self) -> Iterator[str]:
        """Yield a line for each fault and each wrong answer that passes, or one on how many were
        tried.
        """
        yield from (line for fault in self.faults for line in fault.splitlines())
        for _, change, arguments in self.gaps:
            if arguments is None:
                yield f"{change} passes, and no input was found on which it is wrong."
            else:
                written = shown(arguments[0] if len(arguments) == 1 else arguments)
                yield f"{change} passes. The input `{written}` would catch it."
        if self.gaps and self.is_guessing:
            yield "If the task does not allow such an input, say so with `precondition`."
        if not self:
            yield f"Tried {self.variants:,} variants of the model answer."


def audit(exercise: str | Exercise, model_answer: str, wrong: Iterable[str] = ()) -> Audit:
    """Return the wrong variants of `model_answer` that pass the visible inputs of `exercise`.

    Answers are the source text of a cell. `wrong` adds strategies that no small edit makes.
    Of the variants that one input would catch, only the first is listed.

    >>> audit("reverse", "def reverse(text): return text and reverse(text[1:]) + text[0]")
    ✓ No wrong variant passes · reverse
    Tried ... variants of the model answer.
    """
    found = find(exercise)
    model = dedent(require_text(model_answer, "model_answer, the source of the answer,"))
    given = [dedent(source) for source in ([wrong] if isinstance(wrong, str) else wrong)]
    try:
        _check_model(found, model)
        with collector_paused():
            if isinstance(found, WriteFunction):
                _check_pitfalls(found)
                return _find_gaps(found, _FunctionVariants(found, model), given)
            if isinstance(found, WriteGrammar):
                return _find_gaps(found, _GrammarVariants(found, model), given)
    except ExerciseError as error:
        return Audit(found.name, faults=(error.fault[0].upper() + error.fault[1:],))
    return Audit(found.name)


def _check_model(exercise: Exercise, model: str) -> None:
    """Raise `ExerciseError` unless the answer `model` passes, and a faulty starter does not."""
    try:
        run_cell(model)[exercise.answer_name]
    except Exception as error:
        fault = f"the model answer must define `{exercise.answer_name}`, but gives {error!r}."
        raise ExerciseError(exercise.name, fault) from error
    if not _report(exercise, model):
        report = _report(exercise, model, brief=False)
        raise ExerciseError(exercise.name, f"the model answer is refused.\n{report.text()}")
    if isinstance(exercise, FixBug) and _report(exercise, exercise.starter):
        raise ExerciseError(exercise.name, "the starter passes, with its bug.")


def _check_pitfalls(exercise: WriteFunction) -> None:
    """Raise `ExerciseError` if a pitfall's oracle is right on every visible input, or fails."""
    cases = exercise.cases()
    for sentence, oracle in exercise.pitfalls.items():
        results = (decode(exercise.result_of(oracle, case)) for case in cases)
        try:
            remarks = map(partial(difference, exercise), cases, results)
            fault = "is right on every input" * all(remark is None for remark in remarks)
        except Exception as error:
            fault = f"raises {error!r}"
        if fault:
            raise ExerciseError(exercise.name, f"the oracle of the pitfall {sentence!r} {fault}.")


def _report(exercise: Exercise, source: str, brief: bool = True) -> Report:
    """Run the answer in `source`, and return its report for `exercise`. `brief` skips the notes on
    separate calls.
    """
    request = exercise.request() | {"brief": brief}
    return judge(exercise, request, observe(request, run_cell(source)[exercise.answer_name]))


def _find_gaps(
    exercise: Exercise, variants: "_FunctionVariants | _GrammarVariants", given: list[str]
) -> Audit:
    """Return the audit of `exercise` on the model's `variants` and the wrong answers `given`."""
    gaps = {
        str(number): Gap(source, f"Wrong answer {number}", variants.counterexample(source))
        for number, source in enumerate(given, 1)
        if _report(exercise, source)
    }
    count = len(given)
    for source, arguments, change in variants.suspects():
        count += 1
        # The quick runs know nothing of shortcuts or of recursion, so the real check decides.
        if arguments and (key := repr(encode(arguments))) not in gaps and _report(exercise, source):
            gaps[key] = Gap(source, _described(*change()), arguments)
        if len(gaps) >= MAX_GAPS:
            break
    is_guessing = isinstance(exercise, WriteFunction) and exercise.precondition is None
    return Audit(exercise.name, (*gaps.values(),), variants=count, is_guessing=is_guessing)


def _described(*versions: str) -> str:
    """Return words for a change, given the code before and after it."""
    before, after = (lines.replace("\n", "; ") for lines in versions)
    if before and after:
        return f"`{after}` in place of `{before}`"
    return f"Leaving out `{before}`" if before else f"Adding `{after}`"


class _FunctionVariants:
    """Runs the variants of a function, without the recorder. Inputs go by their numbers."""

    def __init__(self, exercise: WriteFunction, model: str) -> None:
        self.exercise, self.listing = exercise, Listing(model)
        self.model = Trial(self.listing.text, exercise.answer_name)
        self.suite = Suite(exercise, exercise.cases())
        self.steps: dict[int, int] = {}  # that the model takes on each input
        costs = {at: self.cost(at, exercise.max_steps, True) for at in range(len(self.suite.cases))}
        self.quick = [at for at in self.steps if costs[at] <= QUICK_STEPS]
        self.long = [at for at in self.steps if costs[at] > QUICK_STEPS]
        self.wider = self.affordable(wider_inputs(exercise))

    def suspects(self) -> Iterator[Suspect]:
        """Yield each variant of the model, with an input on which it is wrong unnoticed, if any."""
        slips = [(edit, self.wider) for edit in edits(self.listing) if edit.cost <= MAX_EDIT_COST]
        if assumed := list(assumptions(self.listing)):
            unusual = self.affordable((case, False) for case in unusual_inputs(self.exercise))
            slips += [(edit, unusual) for edit in assumed]
        for edit, inputs in slips:
            source, at, strict = self.listing.apply(edit), None, self.exercise.speed_counts
            with suppress(Exception, Stopped):  # it does not compile, or does not start
                trial = Trial(source, self.exercise.answer_name)
                # Most that get past the quick inputs are harmless, and need not meet the long ones.
                if self.first_wrong(trial, self.quick, strict) is None:
                    at = self.first_wrong(trial, inputs)
            is_missed = at is not None and self.first_wrong(trial, self.long, strict) is None
            case = self.suite.cases[at or 0] if is_missed else None
            yield source, case, partial(self.listing.difference, edit)

    def counterexample(self, source: str) -> Arguments | None:
        """Return one of the wider inputs on which the answer `source` is wrong, or None."""
        at = self.first_wrong(Trial(Listing(source).text, self.exercise.answer_name), self.wider)
        return None if at is None else self.suite.cases[at]

    def cost(
        self, at: int, max_steps: int, is_allowed: bool, max_cost: float = float("inf")
    ) -> int:
        """Run the model on input `at`, and return the cost. If it is right, note its steps.

        A wrong result raises `ExerciseError` if the task is known to allow the input.
        """
        try:
            result = self.suite.run(self.model, at, max_steps)
            cost = self.model.steps + size_of([result]) // 2
            if cost > max_cost:  # the oracle may take far longer still
                return 0
            if self.suite.judge(at, result).is_right:
                self.steps[at] = self.model.steps
                return cost
            fault = "and the oracle disagree on `{}`."
        except Stopped:
            fault = ""
        except Exception as error:
            if is_allowed and isinstance(error, ExerciseError):
                raise
            fault = f"fails on `{{}}`, with {error!r}."
        if fault and is_allowed:
            fault = fault.replace("{}", shown(self.suite.cases[at]), 1)
            raise ExerciseError(self.exercise.name, f"the model answer {fault}")
        return 1 + self.model.steps // SLOWER

    def affordable(self, inputs: Iterable[tuple[Arguments, bool]]) -> list[int]:
        """Return as many of `inputs` as the model gets right within a budget, smallest first."""
        steps_left, kept = MAX_WIDER_STEPS, []
        for arguments, is_allowed in inputs:
            at = self.suite.add(arguments)
            steps_left -= self.cost(at, MAX_INPUT_STEPS, is_allowed, steps_left // SHARES)
            kept += [at] * (at in self.steps)
            if len(kept) >= MAX_WIDER_INPUTS or steps_left <= 0:
                break
        return sorted(kept, key=lambda at: len(repr(self.suite.data[at])))

    def first_wrong(
        self, trial: Trial, inputs: list[int], slow_is_wrong: bool = False
    ) -> int | None:
        """Return the first of `inputs` that `trial` gets wrong, or None. Running too long counts
        only if `slow_is_wrong`.
        """
        slow_runs = 0
        for at in inputs:
            outcome = self.suite.attempt(trial, at, SLOWER * self.steps[at] + SPARE_STEPS)
            if not outcome.is_right and (outcome.kind != "stop" or slow_is_wrong):
                return at
            slow_runs += outcome.kind == "stop"
            if slow_runs >= MAX_SLOW_RUNS:
                break
        return None


class _GrammarVariants:
    """Tries the variants of a grammar: a symbol lost, added or changed, or a rule lost."""

    def __init__(self, exercise: WriteGrammar, model: str) -> None:
        self.exercise, self.is_wanted = exercise, cache(exercise.accepts)
        self.rules = without_groups(self.grammar(model).rules)
        drawn = (exercise.longer_strings(seed) for seed in range(SEEDS))
        self.longer = sorted(set(chain(*drawn)), key=lambda word: (len(word), word))
        if mistake := self.counterexample(model):
            fault = f"the model answer and the oracle disagree on `{mistake[0]!r}`."
            raise ExerciseError(exercise.name, fault)

    def grammar(self, source: str) -> Grammar:
        """Return the grammar that the cell `source` gives as its answer."""
        answer = run_cell(source)[self.exercise.answer_name]
        return answer if isinstance(answer, Grammar) else Grammar(answer, words=False, warn=False)

    def suspects(self) -> Iterator[Suspect]:
        """Yield each variant of the model, with a string on which it is wrong unnoticed, if any."""
        rules = [(name, tuple(body)) for name, bodies in self.rules.items() for body in bodies]
        symbols = sorted({symbol for _, body in rules for symbol in body} | set(self.rules))
        for at, (name, body) in enumerate(rules):
            places = product(range(len(body) + 1), (0, 1), [(), *zip(symbols)])
            bodies = {body[:place] + new + body[place + cut :] for place, cut, new in places}
            for new_rules in [[], *([(name, new)] for new in sorted(bodies - {body}))]:
                text = _written([*rules[:at], *new_rules, *rules[at + 1 :]])
                source = f"{self.exercise.answer_name} = {text!r}"
                change = partial(map, _written, (rules[at : at + 1], new_rules))
                yield source, self.counterexample(source), change

    def counterexample(self, source: str) -> Arguments | None:
        """Return a string that the grammar in `source` gets wrong, if no short one shows that."""
        with suppress(CourseworkError):  # it is no grammar
            grammar, length = self.grammar(source), self.exercise.max_length
            if grammar.disagreement(self.is_wanted, length) is None:
                found = grammar.disagreement(
                    self.is_wanted,
                    length + EXTRA_LENGTH,
                    alphabet=self.exercise.alphabet,
                    max_strings=20_000,
                )
                wrong = (
                    word for word in self.longer if grammar.accepts(word) != self.is_wanted(word)
                )
                return next(zip(wrong), None) if found is None else (found.text,)
        return None


def _written(rules: list[tuple[str, tuple[str, ...]]]) -> str:
    """Return `rules`, each a name and its symbols, as the text of a grammar."""

    def spelt(symbol: str) -> str:
        name = symbol.strip("<>").replace("|", "_")
        return repr(symbol) if is_terminal(symbol) else f"<{name}>"

    sides = ((spelt(name), " ".join(map(spelt, body)) or "empty string") for name, body in rules)
    return "\n".join(map(" = ".join, sides))
