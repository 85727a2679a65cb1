"""Mutation testing of an exercise: which wrong variants of a right answer would pass?

A variant that passes is wrong only if some input shows it to be, so the search for one uses far
more inputs than a check can afford. A variant that no input tells from the model is harmless.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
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

Variant = tuple[str, Callable[[], Iterable[str]]]  # its source, and what it changes from and to


class Gap(NamedTuple):
    """A wrong answer that passes, and an input that would catch it, if one was found."""

    source: str
    change: str
    catching_input: Arguments | None


@dataclass(frozen=True, repr=False)
class Audit(cards.Card):
    """What an exercise lets through, and what else is amiss with it. False if there is nothing."""

    exercise: str
    gaps: tuple[Gap, ...] = ()
    faults: tuple[str, ...] = ()
    variants: int = 0
    is_guessing: bool = False  # at which inputs the task allows

    def __bool__(self) -> bool:
        return bool(self.gaps or self.faults)

    def text(self) -> str:
        return "\n".join([f"{self._heading()} · {self.exercise}", *self._lines()])

    def html(self) -> str:
        body = "".join(map(cards.paragraph, self._lines()))
        return cards.card(
            cards.AMBER if self else cards.GREEN, self._heading(), self.exercise, body
        )

    def _heading(self) -> str:
        if self.faults:
            return "✗ The exercise or its model answer needs mending"
        return "✗ Wrong answers pass" if self.gaps else "✓ No wrong variant passes"

    def _lines(self) -> Iterator[str]:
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
    """The wrong variants of an answer that the exercise's visible inputs let through.

    Answers are the source text of a cell. `wrong` adds strategies that no small edit makes.
    Of the variants that one input would catch, only the first is listed.

    >>> audit("reverse", "def reverse(text): return text and reverse(text[1:]) + text[0]")
    ✓ No wrong variant passes · reverse
    Tried ... variants of the model answer.
    """
    found = find(exercise)
    model = dedent(require_text(model_answer, "model_answer, the source of the answer,"))
    by_hand = [dedent(source) for source in ([wrong] if isinstance(wrong, str) else wrong)]
    try:
        _check_model(found, model)
        with collector_paused():
            if isinstance(found, WriteFunction):
                _check_pitfalls(found)
                return _audit(found, _FunctionVariants(found, model), by_hand)
            if isinstance(found, WriteGrammar):
                return _audit(found, _GrammarVariants(found, model), by_hand)
    except ExerciseError as error:
        return Audit(found.name, faults=(error.fault[0].upper() + error.fault[1:],))
    return Audit(found.name)


def _check_model(exercise: Exercise, model: str) -> None:
    try:
        report = _report(exercise, model, brief=False)
    except ExerciseError:
        raise
    except Exception as error:
        fault = f"the model answer must define `{exercise.answer_name}`, but gives {error!r}."
        raise ExerciseError(exercise.name, fault) from error
    if not report.passed:
        raise ExerciseError(exercise.name, f"the model answer is refused.\n{report.text()}")
    if isinstance(exercise, FixBug) and _report(exercise, exercise.starter).passed:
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
    request = exercise.request() | {"brief": brief}
    return judge(exercise, request, observe(request, run_cell(source)[exercise.answer_name]))


def _audit(
    exercise: Exercise, maker: "_FunctionVariants | _GrammarVariants", by_hand: list[str]
) -> Audit:
    gaps = [
        Gap(source, f"Wrong answer {number}", maker.counterexample(source, is_known_to_pass=True))
        for number, source in enumerate(by_hand, 1)
        if _report(exercise, source).passed
    ]
    catching: set[str] = set()
    count = len(by_hand)
    for source, change in maker.variants():
        count += 1
        arguments = maker.counterexample(source)
        is_news = arguments is not None and repr(encode(arguments)) not in catching
        # The quick runs know nothing of shortcuts or of recursion, so the real check decides.
        if is_news and _report(exercise, source).passed:
            catching.add(repr(encode(arguments)))
            gaps.append(Gap(source, _described(*change()), arguments))
        if len(gaps) >= MAX_GAPS:
            break
    is_guessing = isinstance(exercise, WriteFunction) and exercise.precondition is None
    return Audit(exercise.name, tuple(gaps), variants=count, is_guessing=is_guessing)


def _described(*versions: str) -> str:
    before, after = (lines.replace("\n", "; ") for lines in versions)
    if before and after:
        return f"`{after}` in place of `{before}`"
    return f"Leaving out `{before}`" if before else f"Adding `{after}`"


class _FunctionVariants:
    """Runs the variants of a function, without the recorder."""

    def __init__(self, exercise: WriteFunction, model: str) -> None:
        self.exercise = exercise
        self.listing = Listing(model)
        self.model = Trial(self.listing.text, exercise.answer_name)
        self.suite = Suite(exercise, exercise.cases())
        self.steps: dict[int, int] = {}  # that the model takes on each input
        self.quick: list[int] = []
        self.long: list[int] = []
        for at in range(len(self.suite.cases)):
            with suppress(Stopped):
                is_quick = self.cost(at, exercise.max_steps) <= QUICK_STEPS
                (self.quick if is_quick else self.long).append(at)
        self.wider = sorted(self.wider_inputs(), key=lambda at: len(repr(self.suite.data[at])))

    def variants(self) -> Iterator[Variant]:
        for edit in edits(self.listing):
            if edit.cost <= MAX_EDIT_COST:
                yield self.listing.apply(edit), partial(self.listing.difference, edit)
        for edit in assumptions(self.listing):
            self.wider = self.unusual
            yield self.listing.apply(edit), partial(self.listing.difference, edit)

    @cached_property
    def unusual(self) -> list[int]:
        found = []
        for at in map(self.suite.add, unusual_inputs(self.exercise)):
            with suppress(Stopped, ExerciseError):
                self.cost(at, MAX_INPUT_STEPS)
                found.append(at)
        return found

    def cost(self, at: int, max_steps: int, max_cost: int | None = None) -> int:
        """The model's steps, and something for the size of its result, which must be right.

        The oracle is not asked about an input that costs too much to be used.
        """
        try:
            result = self.suite.run(self.model, at, max_steps)
        except Exception as error:
            fault = f"the model answer fails on `{shown(self.suite.cases[at])}`, with {error!r}."
            raise ExerciseError(self.exercise.name, fault) from error
        self.steps[at] = self.model.steps
        cost = self.model.steps + size_of([result]) // 2
        if (max_cost is None or cost <= max_cost) and not self.suite.judge(at, result).is_right:
            fault = f"the model answer and the oracle disagree on `{shown(self.suite.cases[at])}`."
            raise ExerciseError(self.exercise.name, fault)
        return cost

    def wider_inputs(self) -> Iterator[int]:
        steps_left, count = MAX_WIDER_STEPS, 0
        for arguments, is_allowed in wider_inputs(self.exercise):
            at, share = self.suite.add(arguments), steps_left // SHARES
            try:
                if (cost := self.cost(at, MAX_INPUT_STEPS, share)) <= share:
                    steps_left, count = steps_left - cost, count + 1
                    yield at
            except (Stopped, ExerciseError) as error:
                # If the model and the oracle differ, one is wrong, or the input is not allowed.
                if is_allowed and isinstance(error, ExerciseError):
                    raise
                steps_left -= 1 + self.model.steps // SLOWER
            if count >= MAX_WIDER_INPUTS or steps_left <= 0:
                return

    def counterexample(self, source: str, is_known_to_pass: bool = False) -> Arguments | None:
        """A wider input on which a variant is wrong, if no visible one catches it."""
        try:
            text = Listing(source).text if is_known_to_pass else source
            trial = Trial(text, self.exercise.answer_name)
        except (Exception, Stopped):
            return None

        def is_caught(inputs: list[int]) -> bool:
            slow_is_wrong = self.exercise.speed_counts
            return (
                not is_known_to_pass and self.first_wrong(trial, inputs, slow_is_wrong) is not None
            )

        # Most that get past the quick inputs are harmless, and need never meet the long ones.
        at = None if is_caught(self.quick) else self.first_wrong(trial, self.wider, False)
        return None if at is None or is_caught(self.long) else self.suite.cases[at]

    def first_wrong(self, trial: Trial, inputs: list[int], slow_is_wrong: bool) -> int | None:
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
        self.exercise = exercise
        grammar = self.grammar(model)
        self.rules = without_groups(grammar.rules)
        self.is_wanted = cache(exercise.accepts)
        drawn = (exercise.longer_strings(seed) for seed in range(SEEDS))
        self.longer = sorted(set(chain(*drawn)), key=lambda word: (len(word), word))
        if (word := self.mistake(grammar)) is not None:
            fault = f"the model answer and the oracle disagree on `{word!r}`."
            raise ExerciseError(exercise.name, fault)

    def grammar(self, source: str) -> Grammar:
        answer = run_cell(source)[self.exercise.answer_name]
        return answer if isinstance(answer, Grammar) else Grammar(answer, words=False, warn=False)

    def variants(self) -> Iterator[Variant]:
        rules = [(name, tuple(body)) for name, bodies in self.rules.items() for body in bodies]
        symbols = sorted({symbol for _, body in rules for symbol in body} | set(self.rules))
        for at, (name, body) in enumerate(rules):
            places = product(range(len(body) + 1), (0, 1), [(), *zip(symbols)])
            bodies = {body[:place] + new + body[place + cut :] for place, cut, new in places}
            for new_rules in [[], *([(name, new)] for new in sorted(bodies - {body}))]:
                text = self.written([*rules[:at], *new_rules, *rules[at + 1 :]])
                change = partial(map, self.written, (rules[at : at + 1], new_rules))
                yield f"{self.exercise.answer_name} = {text!r}", change

    def written(self, rules: list[tuple[str, tuple[str, ...]]]) -> str:
        def spelt(symbol: str) -> str:
            name = symbol.strip("<>").replace("|", "_")
            return repr(symbol) if is_terminal(symbol) else f"<{name}>"

        sides = (
            (spelt(name), " ".join(map(spelt, body)) or "empty string") for name, body in rules
        )
        return "\n".join(map(" = ".join, sides))

    def counterexample(self, source: str, is_known_to_pass: bool = False) -> Arguments | None:
        try:
            grammar = self.grammar(source)
        except CourseworkError:
            return None
        if grammar.disagreement(self.is_wanted, self.exercise.max_length) is not None:
            return None
        word = self.mistake(grammar)
        return None if word is None else (word,)

    def mistake(self, grammar: Grammar) -> str | None:
        length, alphabet = self.exercise.max_length + EXTRA_LENGTH, self.exercise.alphabet
        found = grammar.disagreement(self.is_wanted, length, alphabet=alphabet, max_strings=20_000)
        wrong = (word for word in self.longer if grammar.accepts(word) != self.is_wanted(word))
        return next(wrong, None) if found is None else found.text
