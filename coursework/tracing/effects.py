"""Which objects can a statement change?

Python does not report that an object has changed, and comparing every object after every statement
would cost all that exists. But `node.left = new` can change only `node`, and `if n < 2` nothing. So
the statement is read first. Wherever the reading is in doubt, every object is compared after all.

A function written in Python needs no thought here: the tracer sees it run.
"""

import ast
import dis
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import _lru_cache_wrapper, lru_cache
from itertools import groupby
from types import BuiltinFunctionType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from coursework.support import attributes_of
from coursework.tracing.heap import END, Place
from coursework.tracing.layouts import ATOMS, INSTANCE, layout_of
from coursework.tracing.source import (
    LOOPS,
    MUTATING_FUNCTIONS,
    MUTATING_METHODS,
    Routine,
    Statement,
    statements_in,
)

GROWING_METHODS = ("append", "extend", "insert")
FINITE_TYPES = (int, str, range, list, tuple, set, frozenset, dict, ModuleType)
FINITE_FUNCTIONS = {"range", "len", "enumerate", "zip", "reversed", "items", "keys", "values"}
FINITE_FUNCTIONS |= {"split", "product", "permutations", "combinations"}
HARMLESS_MODULES = ("builtins", "math", "_bisect", "_functools", "time")
HARMLESS_BUILT_INS = set(map(id, (abs, all, any, isinstance, len, max, min, sorted, sum)))
CHANGING_OPERATIONS = ("CALL", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "DELETE_", "IMPORT_")
PYTHON_CALLABLES = (FunctionType, MethodType, _lru_cache_wrapper, type)
FRESH_DEFAULTS = (None, int, list, set, dict, deque)
MISSING = object()

Suspects = dict[tuple[int, Place], Any]  # objects, by their ids and the places that may change


class DoubtError(Exception):
    """What an expression stands for cannot be told without running it."""


@dataclass
class Effects:
    """The parts of one statement that may change an object."""

    stores: list[ast.Attribute | ast.Subscript] = field(default_factory=list)
    updates: list[ast.expr] = field(default_factory=list)  # the targets of `+=` and the like
    calls: list[ast.Call] = field(default_factory=list)
    unstable: set[str] = field(default_factory=set)  # names that it binds before it uses them
    bound_early: set[str] = field(default_factory=set)  # those that it may bind before a call
    repeats: bool = False
    is_unknown: bool = False
    # If all it does is call global functions and update variables, their names: see `is_idle`.
    callees: list[str] | None = None
    counters: list[str] = field(default_factory=list)


UNKNOWN = Effects(is_unknown=True)


@lru_cache(maxsize=512)
def effects_by_line(routine: Routine) -> defaultdict[int, Effects | None]:
    """For the first line of each statement; None where it changes nothing."""
    if routine.definition is None:
        steps = dis.get_instructions(routine.code)
        may_change = any(
            step.opname.startswith(CHANGING_OPERATIONS) or step.argrepr.endswith("=")
            for step in steps
            if step.opname != "COMPARE_OP"
        )
        return defaultdict(lambda: UNKNOWN if may_change else None)
    lines = groupby(statements_in(routine.definition), routine.start_of)
    known = {line: _effects(routine, line, list(group)) for line, group in lines}
    return defaultdict(lambda: UNKNOWN, known)


def _effects(routine: Routine, line: int, statements: list[Statement]) -> Effects | None:
    """Those of the statements that share a line."""
    is_loop = len(statements) > 1 and isinstance(statements[0], LOOPS)
    effects = Effects(repeats=is_loop and line not in routine.one_line_loops)
    bound: set[str] = set()
    for node in (node for statement in statements for node in _own_nodes(statement)):
        match node:
            case (
                ast.Attribute(ctx=ast.Store() | ast.Del())
                | ast.Subscript(ctx=ast.Store() | ast.Del())
            ):
                effects.stores.append(node)
                effects.unstable |= bound
            case ast.Name(name, ast.Store()):
                bound.add(name)
            case ast.AugAssign(target):
                effects.updates.append(target)
            case ast.Call():
                effects.calls.append(node)
            case ast.comprehension(target):
                effects.repeats = True
                effects.unstable |= _names_in(target)
            case ast.NamedExpr(ast.Name(name)) | ast.MatchAs(name=str(name)):
                effects.bound_early.add(name)
            case ast.ClassDef() | ast.With() | ast.Import() | ast.ImportFrom():
                effects.is_unknown = True
    if len(statements) > 1 or effects.is_unknown:
        effects.bound_early |= bound - routine.comprehension_names
    effects.unstable |= effects.bound_early | (bound if len(statements) > 1 else set())
    may_store = effects.stores or effects.is_unknown or effects.bound_early
    return effects if may_store else _with_names(effects, routine)


def _with_names(effects: Effects, routine: Routine) -> Effects | None:
    """For a statement that can change an object only by a call or an update, if it has either."""
    callees = [call.func.id for call in effects.calls if type(call.func) is ast.Name]
    counters = [target.id for target in effects.updates if type(target) is ast.Name]
    are_all_named = len(callees) + len(counters) == len(effects.calls) + len(effects.updates)
    are_global = routine.own_names.isdisjoint(callees)
    if are_all_named and are_global and effects.unstable.isdisjoint(callees + counters):
        effects.callees, effects.counters = callees, counters
    return effects if effects.updates or effects.calls else None


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """In the order of the source, without the blocks and lambdas inside."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, Statement | ast.Lambda):
            yield from _own_nodes(child)


def _names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def is_idle(effects: Effects, frame: FrameType) -> bool:
    """A quick test for the commonest statements, such as `total += f(n - 1, len(items))`."""
    if effects.callees is None:
        return False
    for name in effects.callees:
        function = frame.f_globals.get(name, MISSING)
        if type(function) is not FunctionType:
            function = frame.f_builtins.get(name) if function is MISSING else function
            if id(function) not in HARMLESS_BUILT_INS and type(function) is not type:
                return False
    for name in effects.counters:  # noqa: SIM110  (`all` takes twice as long)
        if type(frame.f_locals.get(name, MISSING)) not in ATOMS:
            return False
    return True


def suspects_of(effects: Effects, frame: FrameType) -> Suspects | None:
    """The objects that the statement may change before its next call or its end; None for any."""
    if effects.is_unknown:
        return None
    try:
        return Lookup(frame, effects.unstable).suspects(effects)
    except DoubtError:
        return None


class Lookup:
    """Finds what expressions stand for in a frame, without running any of the student's code."""

    __slots__ = ("_found", "_frame", "_locals", "_passed", "_unstable")

    def __init__(self, frame: FrameType, unstable: set[str]) -> None:
        self._frame = frame
        self._locals = frame.f_locals
        self._unstable = unstable
        self._passed: list[int] = []  # the ids of the objects that were looked into
        self._found: list[tuple[Any, Place]] = []

    def suspects(self, effects: Effects) -> Suspects:
        for call in effects.calls:
            self._add_call(call)
        for target in effects.updates:
            self._add(self.value(target), None)
        for store in effects.stores:
            owner = self.value(store.value)
            self._add(owner, self._place(owner, store))
        found = self._found
        if len(found) > 1 or (found and effects.repeats):
            if any(id(value) in self._passed for value, _ in found):
                raise DoubtError  # one change may alter what the next is made to
            if effects.repeats or not all(type(place) is int for _, place in found):
                return {(id(value), None): value for value, _ in found}
        return {(id(value), place): value for value, place in found}

    def _add(self, value: Any, place: Place) -> None:
        if type(value) not in ATOMS:
            self._found.append((value, place))

    def _place(self, owner: Any, store: ast.Attribute | ast.Subscript) -> Place:
        if type(store) is not ast.Subscript or type(store.ctx) is ast.Del:
            return None
        if type(owner) is not list:
            return END if type(owner) is dict else None
        try:
            index = self.value(store.slice)
        except DoubtError:
            return None
        return index if type(index) is int else None

    def _add_call(self, call: ast.Call) -> None:
        callee = call.func
        if type(callee) is not ast.Attribute:
            self._add_function(self.value(callee), call)
        elif callee.attr in MUTATING_METHODS:
            owner = self.value(callee.value)
            if issubclass(type(owner), type | ModuleType | super):  # as in `list.sort(items)`
                raise DoubtError
            is_last = callee.attr in ("append", "extend") or (
                callee.attr == "pop" and not call.args
            )
            self._add(owner, END if is_last and type(owner) is list else None)
        elif self._is_module(callee.value):
            self._add_function(self.value(callee), call)

    def _is_module(self, node: ast.expr) -> bool:
        is_stable = type(node) is ast.Name and node.id not in self._unstable
        return is_stable and type(self.value(node)) is ModuleType

    def _add_function(self, function: Any, call: ast.Call) -> None:
        if issubclass(type(function), PYTHON_CALLABLES):
            return
        if type(function) is not BuiltinFunctionType or function.__name__ in ("exec", "eval"):
            raise DoubtError
        if function.__name__ in MUTATING_FUNCTIONS and call.args:
            self._add(self.value(call.args[0]), None)
        elif function.__module__ not in HARMLESS_MODULES or function.__name__ in MUTATING_FUNCTIONS:
            raise DoubtError

    def value(self, node: ast.expr) -> Any:
        """The value of a name, a constant, or attributes, items and sums of those."""
        if type(node) is ast.Name:
            return self._variable(node.id)
        match node:
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), name)
            case ast.Subscript(owner, key):
                return self._item(self.value(owner), self.value(key))
            case ast.Constant(value):
                return value
            case ast.Tuple(items):
                return tuple(map(self.value, items))
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                one, other = self._integer(left), self._integer(right)
                return one + other if type(sign) is ast.Add else one - other
            case ast.UnaryOp(ast.USub(), operand):
                return -self._integer(operand)
        raise DoubtError

    def _integer(self, node: ast.expr) -> int:
        if type(value := self.value(node)) is not int:
            raise DoubtError
        return value

    def _variable(self, name: str) -> Any:
        if name not in self._unstable:
            for scope in (self._locals, self._frame.f_globals, self._frame.f_builtins):
                if name in scope:
                    return scope[name]
        raise DoubtError

    def _attribute(self, owner: Any, name: str) -> Any:
        kind: Any = type(owner)
        is_plain = kind is ModuleType or layout_of(kind) is INSTANCE
        if not is_plain or (value := attributes_of(owner).get(name, MISSING)) is MISSING:
            raise DoubtError
        self._passed.append(id(owner))
        return value

    def _item(self, owner: Any, key: Any) -> Any:
        self._passed.append(id(owner))
        if type(owner) in (list, tuple) and type(key) is int and -len(owner) <= key < len(owner):
            return owner[key]
        kind: Any = type(key)
        parts = key if type(key) is tuple else (key,)
        is_plain_key = ATOMS.issuperset(map(type, parts)) or kind.__hash__ is object.__hash__
        if type(owner) in (dict, defaultdict, Counter) and is_plain_key:
            if key in owner:
                return owner[key]
            if getattr(owner, "default_factory", None) in FRESH_DEFAULTS:
                return None  # a new object, which no history knows yet
        raise DoubtError


def is_finite_loop(loop: Statement | None, frame: FrameType) -> bool:
    """Whether it is a `for` loop over something that is sure to run out."""
    if not isinstance(loop, ast.For):
        return False
    calls = [node.func for node in ast.walk(loop.iter) if isinstance(node, ast.Call)]
    callees = {ast.unparse(callee).rpartition(".")[2] for callee in calls}
    if isinstance(loop.iter, ast.Call) and ast.unparse(loop.iter.func) in ("range", "sorted"):
        return True
    names = _names_in(loop.iter) - callees
    inside = (node for statement in loop.body for node in ast.walk(statement))
    grown = (n.value for n in inside if isinstance(n, ast.Attribute) and n.attr in GROWING_METHODS)
    updated = (node.target for node in ast.walk(loop) if isinstance(node, ast.AugAssign))
    if not callees <= FINITE_FUNCTIONS or any(names & _names_in(n) for n in (*grown, *updated)):
        return False
    variables = {**frame.f_globals, **frame.f_locals}
    return all(type(variables.get(name)) in FINITE_TYPES for name in names)
