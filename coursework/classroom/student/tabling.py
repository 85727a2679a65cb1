"""An exercise as plain data, with a table of results in the place of its oracle.

A release carries the tables for the visible inputs. The marker judges by tables too, so that an
instructor's oracle is never run on arguments of a student's choosing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from coursework.exercises import Exercise, FixBug, WriteFunction, WriteGrammar, all_strings
from coursework.exercises.definition import Arguments, Seed
from coursework.exercises.values import Json, decode, encode, frozen
from coursework.support import InputError, LimitError, quoted

CODE_FIELDS = ("oracle", "inputs", "random_input", "tried")
MOST_STRINGS = 100_000


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledFunction(WriteFunction):
    tried: Sequence[Arguments]

    def cases(self, seed: Seed | None = None) -> list[Arguments]:
        return list(self.tried)


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledBug(_TabledFunction, FixBug):
    pass


@dataclass(frozen=True, kw_only=True, repr=False)
class _TabledGrammar(WriteGrammar):
    tried: Sequence[str]

    def longer_strings(self, seed: Seed | None = None) -> list[str]:
        return list(self.tried)


def to_table(exercise: Exercise, seed: Seed | None = None) -> Json:
    """The exercise as JSON. A seed adds the hidden inputs."""
    names = [field.name for field in fields(exercise) if field.name not in CODE_FIELDS]
    plain = {name: getattr(exercise, name) for name in names}
    if isinstance(exercise, WriteGrammar):
        return {"fields": plain, **_grammar_table(exercise, seed)}
    if not isinstance(exercise, WriteFunction) or any(map(callable, plain.values())):
        raise InputError(
            f"{exercise.name!r} cannot be a question, as its check would give the answer away. "
            "Ask for a function or a grammar, with no `canonical` or `objection`."
        )
    cases = exercise.cases(seed)
    return {
        "fields": plain,
        "kind": "bug" if isinstance(exercise, FixBug) else "function",
        "small": sum(case in exercise.inputs for case in cases),
        "tried": [encode(list(case)) for case in cases],
        "results": [_result(exercise, case) for case in cases],
    }


def _result(exercise: WriteFunction, case: Arguments) -> Json:
    try:
        return encode(exercise.expected(case))
    except Exception as error:
        raise InputError(
            f"The oracle of {exercise.name!r} fails on {quoted(case)}, with {error!r}."
        ) from error


def _grammar_table(exercise: WriteGrammar, seed: Seed | None) -> Json:
    if len(exercise.alphabet) ** exercise.max_length > MOST_STRINGS:
        raise LimitError(
            f"{exercise.name!r} has over {MOST_STRINGS:,} strings of {exercise.max_length} "
            "characters. Give it a smaller alphabet or max_length."
        )
    longer = exercise.longer_strings(seed)
    strings = all_strings(exercise.alphabet, exercise.max_length) + longer
    return {"kind": "grammar", "tried": longer, "accepted": list(filter(exercise.oracle, strings))}


def from_table(table: Json) -> Exercise:
    """An exercise that tries the table's inputs, and knows the results of no others.

    >>> from coursework.exercises import find
    >>> from_table(to_table(find("palindrome"))).oracle("aa")
    True
    """
    if table["kind"] == "grammar":
        accepts = set(table["accepted"]).__contains__
        return _TabledGrammar(**table["fields"], oracle=accepts, tried=table["tried"])
    cases = [tuple(decode(case)) for case in table["tried"]]
    results = dict(zip(map(frozen, cases), table["results"], strict=True))
    return (_TabledBug if table["kind"] == "bug" else _TabledFunction)(
        **table["fields"],
        oracle=lambda *arguments: decode(results[frozen(arguments)]),
        inputs=cases[: table["small"]],
        tried=cases,
    )
