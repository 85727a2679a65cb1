"""An exercise as plain data, with a table of results in the place of its oracle.

A release carries the tables for the visible inputs. The marker judges by tables too, so that an
instructor's oracle is never run on arguments of a student's choosing.

A release holds no code of the instructor's, and no key. So it cannot judge a prediction, a quiz, or
whether one of many solutions is valid: those verdicts are *deferred* to the marker.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar

from coursework.exercises import (
    Exercise,
    FixBug,
    OrderLines,
    PredictTrace,
    Quiz,
    WriteFunction,
    WriteGrammar,
    all_strings,
)
from coursework.exercises.definition import Arguments, Seed
from coursework.exercises.values import Json, decode, encode
from coursework.support import InputTypeError, LimitError, quoted

# Fields that are code, or are made from it, and so stay out of a table.
CODE_FIELDS = (
    "pitfalls",
    "oracle",
    "inputs",
    "random_input",
    "canonical",
    "objection",
    "precondition",
    "tried",
)
MAX_STRINGS = 100_000


@dataclass(frozen=True, kw_only=True, repr=False)
class ValueExercise(Exercise):
    """Assign the answer to a name. In a release, a prediction or a quiz is no more than this."""

    kind: ClassVar[str] = "prediction"
    graded: ClassVar[bool] = True

    quiz: Quiz | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledFunction(WriteFunction):
    """A function to write, whose inputs are the fixed list `tried`."""

    graded: ClassVar[bool] = True

    tried: Sequence[Arguments]

    def cases(self, seed: Seed | None = None) -> list[Arguments]:
        """Return the stored list of inputs. `seed` is ignored."""
        return list(self.tried)

    def expected(self, arguments: Arguments) -> Any:
        """Return the oracle's result for `arguments`."""
        return self.oracle(*arguments)


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledBug(_TabledFunction, FixBug):
    """A bug to fix, whose inputs are the fixed list `tried`."""


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledGrammar(WriteGrammar):
    """A grammar to write, whose longer strings are the fixed list `tried`."""

    graded: ClassVar[bool] = True

    tried: Sequence[str]

    def longer_strings(self, seed: Seed | None = None) -> list[str]:
        """Return the stored list of longer strings. `seed` is ignored."""
        return list(self.tried)


def as_exercise(given: object) -> Exercise:
    """Return `given` if it is an exercise. Make a quiz into one, with a task and a starter.

    A Parsons problem becomes a plain function to write, so a release cannot tell its distractors.
    """
    if isinstance(given, OrderLines):
        listing = "\n".join(given.shuffled)
        task = f"{given.task}\n\nUse {len(given.lines)} of these {len(given.shuffled)} lines."
        plain = {field.name: getattr(given, field.name) for field in fields(WriteFunction)}
        return replace(WriteFunction(**plain), task=f"{task}\n\n```python\n{listing}\n```")
    if isinstance(given, Exercise):
        return given
    if not isinstance(given, Quiz):
        raise InputTypeError(f"A question needs an exercise or a quiz, not {quoted(given)}.")
    name = re.sub(r"\W|^(?=\d)", "_", given.name) + "_answer"
    wanted = 'the letter of one option, such as `"a"`' if given.options else given.reader.wanted
    parts = [
        given.question,
        given.source and f"```python\n{given.source}\n```",
        given.picture().img if given.picture else "",
        "\n".join(f"- **{option.letter}.** {option.text}" for option in given.choices),
        "More than one option is right. Give any one of them." * given.has_several_right,
        f"Set `{name}` to {wanted}.",
    ]
    task = "\n\n".join(filter(None, parts))
    return ValueExercise(name=given.name, task=task, starter=f"{name} = ...", quiz=given)


def task_of(exercise: Exercise) -> str:
    """Return the whole question that `exercise` asks, as Markdown."""
    if isinstance(exercise, PredictTrace):
        return f"{exercise.task}\n\n```python\n{exercise.code}\n\n\n{exercise.call}\n```"
    return exercise.task


def to_table(exercise: Exercise, seed: Seed | None = None) -> Json:
    """Return `exercise` as JSON. A `seed` adds the hidden inputs, after the visible ones."""
    if not isinstance(exercise, WriteFunction | WriteGrammar):
        plain = {field.name: getattr(exercise, field.name) for field in fields(Exercise)}
        return {"kind": "value", "fields": plain | {"task": task_of(exercise)}}
    names = [field.name for field in fields(exercise) if field.name not in CODE_FIELDS]
    plain = {name: getattr(exercise, name) for name in names}
    if isinstance(exercise, WriteGrammar):
        return {"fields": plain, **_grammar_table(exercise, seed)}
    cases = exercise.cases()
    if seed is not None:  # its inputs are sorted in among the visible ones, which must come first
        cases = list({_key(case): case for case in cases + exercise.cases(seed)}.values())
    return {
        "fields": plain,
        "kind": "bug" if isinstance(exercise, FixBug) else "function",
        "deferred": is_one_of_many(exercise),
        "small": len(set(map(_key, exercise.inputs))),
        "tried": [encode(list(case)) for case in cases],
        "results": [encode(exercise.expected(case)) for case in cases],
        # The marker has the pitfalls themselves, so only a release needs their results.
        "pitfalls": {
            sentence: [exercise.result_of(oracle, case) for case in cases]
            for sentence, oracle in exercise.pitfalls.items()
            if seed is None and not is_one_of_many(exercise)
        },
    }


def is_one_of_many(exercise: Exercise) -> bool:
    """Return whether `exercise` accepts results other than its oracle's."""
    return isinstance(exercise, WriteFunction) and bool(exercise.canonical or exercise.objection)


def _key(arguments: Arguments) -> str:
    """Return text that is the same for equal `arguments`."""
    return repr(encode(list(arguments)))


def _grammar_table(exercise: WriteGrammar, seed: Seed | None) -> Json:
    """Return the strings to try for `exercise`, and those of them that it accepts.

    A `seed` adds the hidden strings.
    """
    if len(exercise.alphabet) ** exercise.max_length > MAX_STRINGS:
        raise LimitError(
            f"{exercise.name!r} has over {MAX_STRINGS:,} strings of {exercise.max_length} "
            "characters. Give it a smaller alphabet or max_length."
        )
    longer = list(dict.fromkeys(exercise.longer_strings() + exercise.longer_strings(seed)))
    strings = all_strings(exercise.alphabet, exercise.max_length) + longer
    return {"kind": "grammar", "tried": longer, "accepted": [*filter(exercise.accepts, strings)]}


def from_table(table: Json, original: Exercise | None = None) -> Exercise:
    """Return an exercise that tries the inputs in `table`, and knows the results of no others.

    Only with the `original` can it tell a valid solution from an invalid one.

    >>> from coursework.exercises import find
    >>> from_table(to_table(find("palindrome"))).expected(("aa",))
    True
    """
    if table["kind"] == "value":
        return original or ValueExercise(**table["fields"])
    if table["kind"] == "grammar":
        accepts = set(table["accepted"]).__contains__
        return _TabledGrammar(**table["fields"], oracle=accepts, tried=table["tried"])
    cases = [tuple(decode(case)) for case in table["tried"]]
    places = {_key(case): at for at, case in enumerate(cases)}

    def oracle(results: list[Json]) -> Callable[..., Any]:
        return lambda *arguments: decode(results[places[_key(arguments)]])

    rules: dict[str, Any] = {
        "objection": (lambda *_: None) if table.get("deferred") else None,
        "pitfalls": {text: oracle(results) for text, results in table.get("pitfalls", {}).items()},
    }
    if isinstance(original, WriteFunction):
        rules = {name: getattr(original, name) for name in ("canonical", "objection", "pitfalls")}
    return (_TabledBug if table["kind"] == "bug" else _TabledFunction)(
        **table["fields"] | rules,
        oracle=oracle(table["results"]),
        inputs=cases[: table["small"]],
        tried=cases,
    )
