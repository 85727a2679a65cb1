"""The lines that need no experiment: the run, or the code itself, shows what happens there."""

import ast
import dis
import linecache
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType
from typing import NamedTuple

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.mutation.listing import assigned, callee
from coursework.exercises.observer.state import ATTRIBUTE_READS, Dependencies, operator_of, steps_in
from coursework.exercises.repair.program import UneditableError, definition
from coursework.exercises.report import Quote
from coursework.exercises.values import same
from coursework.support.syntax import own_nodes, parsed
from coursework.tracing import nested_codes


def quote_of_use(answer: object, name: str) -> Quote | None:
    """The first line that has the operator, or names the function or method."""
    for function in Dependencies(answer).functions:
        top = function.__code__
        steps = steps_in(nested_codes(top))
        lines = [step.positions.lineno for step in steps if step.positions and _uses(step, name)]
        if number := min(filter(None, lines), default=0):
            return Quote.from_source(top.co_filename, number, top.co_firstlineno)
    return None


def _uses(step: dis.Instruction, name: str) -> bool:
    is_read = step.opname in ("LOAD_GLOBAL", *ATTRIBUTE_READS)
    return operator_of(step) == name or (is_read and step.argval == name.rpartition(".")[2])


class _Place(NamedTuple):
    statement: ast.stmt
    function: ast.FunctionDef
    filename: str

    @property
    def text(self) -> str:
        return linecache.getline(self.filename, self.statement.lineno).strip()

    def quote(self) -> Quote | None:
        return Quote.from_source(self.filename, self.statement.lineno, self.function.lineno)


class Evidence:
    """The lines of an answer that its failing run points at. None of the code is run for this."""

    def __init__(self, answer: object, failure: Failure) -> None:
        self._failure = failure
        codes = [function.__code__ for function in Dependencies(answer).functions]
        self._places = [place for code in codes for place in _places(code)]

    def printing(self) -> Quote | None:
        """The `print` that stands for a `return`: the last, since those for debugging lead."""
        places = [*self._calling("print")]
        return max(places, key=lambda place: place.statement.lineno).quote() if places else None

    def plain(self) -> Quote | None:
        """Where the run reads input, exits, meets an unknown name, or cannot start."""
        fault = self._failure.fault
        if fault is None:
            return None
        if fault["kind"] in ("input", "exit"):
            return _only([*self._calling(fault["kind"])])
        if fault["call"] is None and "argument" in fault["message"] and self._places:
            return self._places[0].quote()
        is_name = fault["kind"] in ("NameError", "AttributeError")
        return self.raising() if is_name and "NoneType" not in fault["message"] else None

    def raising(self) -> Quote | None:
        """Where the error is raised. Its cause may lie earlier."""
        fault = self._failure.fault
        return _only(
            [place for place in self._places if fault and place.text == fault["statement"]]
        )

    def returning(self) -> Quote | None:
        """Where the blamed call makes its wrong answer, if it has only right ones to go on."""
        blame = self._failure.blame
        if blame is None or not (blame.trusts_below or self._failure.is_base_case_wrong):
            return None
        call = self._failure.run["calls"][blame.index]
        helpers = {place.function.name for place in self._places}
        return _only(
            [
                place
                for place in self._places
                if (place.function.name, place.statement.lineno) == (call["name"], call["line"])
                and _makes_the_answer(place.statement, place.function, helpers, not blame.below)
            ]
        )

    def copying(self) -> Quote | None:
        """Where a new value is returned, when the argument was to change and has not."""
        failure = self._failure
        if failure.fault or not failure.exercise.in_place or not failure.run["calls"]:
            return None
        if not same(failure.arguments[0], failure.actual):
            return None
        call, kind = failure.run["calls"][0], type(failure.arguments[0]).__name__
        return _only(
            [
                place
                for place in self._calling(kind)
                if isinstance(place.statement, ast.Return)
                and (place.function.name, place.statement.lineno) == (call["name"], call["line"])
            ]
        )

    def _calling(self, name: str) -> Iterator[_Place]:
        simple = (place for place in self._places if not hasattr(place.statement, "body"))
        return (place for place in simple if name in map(callee, ast.walk(place.statement)))


def _places(code: CodeType) -> Iterator[_Place]:
    cell = parsed("".join(linecache.getlines(code.co_filename)))
    with suppress(UneditableError):  # it has no source
        for function in ast.walk(definition(cell, code)):
            for node in own_nodes(function) if isinstance(function, ast.FunctionDef) else ():
                if isinstance(node, ast.stmt) and isinstance(function, ast.FunctionDef):
                    yield _Place(node, function, code.co_filename)


def _only(places: list[_Place]) -> Quote | None:
    lines = {(place.filename, place.statement.lineno) for place in places}
    return places[0].quote() if len(lines) == 1 else None


def _makes_the_answer(
    node: ast.stmt, function: ast.FunctionDef, helpers: set[str], is_base_case: bool
) -> bool:
    """Whether a `return` does more than hand on what loops, helpers or other lines worked out."""
    if not isinstance(node, ast.Return):
        return False
    elsewhere = helpers - {function.name}
    for part in own_nodes(function):
        if isinstance(part, ast.For | ast.While):
            return False
        if isinstance(part, ast.AugAssign) or (
            isinstance(part, ast.Assign) and _computes(part.value, function.name)
        ):
            elsewhere.update(assigned(part))
    names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    is_handed_on = isinstance(node.value, ast.Name) and not (
        is_base_case and node.value.id not in assigned(function)
    )
    return not is_handed_on and elsewhere.isdisjoint(names)


def _computes(value: ast.expr, name: str) -> bool:
    """Whether a value is more than a name, an item or the answer of a recursive call."""
    if isinstance(value, ast.Tuple):
        return any(_computes(item, name) for item in value.elts)
    return callee(value) != name and not isinstance(value, ast.Name | ast.Subscript)
