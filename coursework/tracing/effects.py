"""What can a statement change?

Python does not report that an object has changed, and comparing every object after every statement
would cost all that exists. But `node.left = new` can change only `node`, and `if n < 2` nothing. So
the statement is read first. Wherever the reading is in doubt, every object is compared after all.

A function written in Python needs no thought here: the tracer sees it run.
"""

import ast
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import _lru_cache_wrapper, lru_cache
from itertools import groupby
from types import BuiltinFunctionType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from coursework.support import attributes_of
from coursework.support.syntax import own_nodes
from coursework.tracing.heap import END, SHORT, Place
from coursework.tracing.layouts import ATOMS, InstanceLayout, layout_of
from coursework.tracing.source import LOOPS, Routine, Statement, names_in, statements_in

MUTATING_METHODS = frozenset(
    "add append appendleft clear difference_update discard extend extendleft insert "  # noqa: SIM905
    "intersection_update move_to_end pop popitem popleft remove reverse rotate setdefault sort "
    "symmetric_difference_update update __delattr__ __delitem__ __iadd__ __iand__ __imul__ "
    "__init__ __ior__ __isub__ __ixor__ __setattr__ __setitem__".split()
)
MUTATING_FUNCTIONS = frozenset(  # each changes its first argument
    "delattr heapify heappop heappush heappushpop heapreplace insort insort_left "  # noqa: SIM905
    "insort_right setattr".split()
)
HARMLESS_MODULES = ("builtins", "math", "_bisect", "_functools", "time")
CHANGING_OPERATIONS = ("CALL", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE", "DELETE_", "IMPORT_")
PYTHON_CALLABLES = (FunctionType, MethodType, _lru_cache_wrapper, type)
FRESH_DEFAULTS = (None, int, list, set, dict, deque)
MISSING = object()

Suspects = dict[tuple[int, Place], Any]  # objects, by their ids and the places that may change


class DoubtError(Exception):
    """What an expression stands for cannot be told without running it."""


@dataclass(slots=True)
class Effects:
    """What the statements that start on one line may do."""

    line: int
    binds: tuple[str, ...] = ()  # the variables that may differ afterwards
    bound_early: tuple[str, ...] = ()  # those that may differ by the time of a call
    may_change: bool = False  # any object at all
    is_unknown: bool = False
    # The objects that it may change, each with the index, or END, if that is all that changes.
    targets: list[tuple[ast.expr, ast.expr | str | None]] = field(default_factory=list)
    calls: list[ast.Call] = field(default_factory=list)  # whose functions must be looked up
    owner: str = ""  # the variable, if all it does is to update that or its attributes
    unstable: set[str] = field(default_factory=set)  # names that it binds before it uses them
    repeats: bool = False
    is_steady: bool = True  # no call that it makes can alter which objects the targets are
    is_late: bool = False  # it makes its one change after its last call


def is_harmless(function: object) -> bool:
    """Whether a call of it changes no object behind the tracer's back."""
    if type(function) is not BuiltinFunctionType:
        return issubclass(type(function), PYTHON_CALLABLES)
    is_mutating = function.__name__ in MUTATING_FUNCTIONS or function.__name__ in ("exec", "eval")
    return function.__module__ in HARMLESS_MODULES and not is_mutating


@lru_cache(maxsize=512)
def hides_changes(routine: Routine) -> bool:
    """Whether it hands on a way to change an object, as `map(found.append, items)` does."""
    called = {node.func for node in routine.nodes if isinstance(node, ast.Call)}
    uncalled = [node for node in routine.nodes if node not in called]
    attributes = {node.attr for node in uncalled if isinstance(node, ast.Attribute)}
    names = {node.id for node in uncalled if isinstance(node, ast.Name)}
    return bool(
        attributes & MUTATING_METHODS
        or (attributes | names) & MUTATING_FUNCTIONS
        or {"__dict__", "vars"}.intersection(routine.code.co_names)
    )


@lru_cache(maxsize=512)
def effects_by_line(routine: Routine, harmless: frozenset[str]) -> dict[int, Effects]:
    """For each line that Python may report. The `harmless` globals are functions to overlook."""
    statements = statements_in(routine.definition) if routine.definition else ()
    read = {
        line: _read(line, list(group), routine, harmless)
        for line, group in groupby(statements, routine.start_of)
    }
    may_change = any(
        step.opname.startswith(CHANGING_OPERATIONS) or step.argrepr.endswith("=")
        for step in routine.instructions
        if step.opname != "COMPARE_OP"
    )
    table = {}
    for line in routine.reported:
        start = routine.starts.get(line, line)
        unread = Effects(start, may_change=may_change, is_unknown=may_change)
        table[line] = read.setdefault(start, unread)
        table[line].binds = routine.bound_by(start)
    return table


def _read(
    line: int, statements: list[Statement], routine: Routine, harmless: frozenset[str]
) -> Effects:
    effects = Effects(line)
    bound: set[str] = set()
    early: set[str] = set()
    for node in (node for each in statements for node in own_nodes(each, Statement | ast.Lambda)):
        match node:
            case ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Del()):
                effects.targets.append((node.value, None))
                effects.unstable |= bound
            case ast.Subscript(owner, index, ast.Store()):
                effects.targets.append((owner, index))
                effects.unstable |= bound
            case ast.Name(name, ast.Store()):
                bound.add(name)
            case ast.AugAssign(target):
                effects.targets.append((target, None))
            case ast.Call():
                _read_call(effects, node, routine, harmless)
            case ast.comprehension(target):
                effects.repeats = True
                effects.unstable |= names_in(target)
            case ast.NamedExpr(ast.Name(name)) | ast.MatchAs(name=str(name)):
                early.add(name)
            case ast.ClassDef() | ast.With() | ast.Import() | ast.ImportFrom():
                effects.is_unknown = True
    is_shared = len(statements) > 1
    is_loop = is_shared and isinstance(statements[0], LOOPS)
    early |= bound - routine.comprehension_names if is_shared or effects.is_unknown else set()
    effects.bound_early = tuple(sorted(early))
    effects.unstable |= early | (bound if is_shared else set())
    effects.repeats |= is_loop and line not in routine.one_line_loops
    _note_short_cuts(effects, statements, routine)
    return effects


def _note_short_cuts(effects: Effects, statements: list[Statement], routine: Routine) -> None:
    """Most statements are so plain that the tracer can skip some of its looks."""
    effects.may_change = bool(effects.targets or effects.calls or effects.is_unknown)
    parts = (part for target in effects.targets for part in target if isinstance(part, ast.expr))
    effects.is_steady = not effects.calls and all(_is_own(part, routine) for part in parts)
    if len(effects.targets) == 1 and not effects.calls and not effects.bound_early:
        match statements:
            case [ast.Assign([ast.Attribute(ast.Name(name))])]:
                effects.is_late, effects.owner = True, name
            case [ast.Assign([ast.Attribute() | ast.Subscript()])]:
                effects.is_late = True
            case [ast.AugAssign(ast.Name(name))]:
                effects.owner = name
    elif effects.is_steady and not (effects.unstable or effects.is_unknown):
        match statements:
            case [ast.Assign([ast.Tuple(items)])] if all(type(a) is ast.Attribute for a in items):
                names = {getattr(owner, "id", "") for owner, _ in effects.targets}
                effects.owner = names.pop() if len(names) == 1 else ""


def _read_call(
    effects: Effects, call: ast.Call, routine: Routine, harmless: frozenset[str]
) -> None:
    match call.func:
        case ast.Attribute(owner, method) if method in MUTATING_METHODS:
            is_last = method in ("append", "extend") or (method == "pop" and not call.args)
            effects.targets.append((owner, END if is_last else None))
        case ast.Attribute(ast.Name(name), method):
            is_local = name in routine.code.co_varnames and not routine.imports
            if not is_local or method in MUTATING_FUNCTIONS:
                effects.calls.append(call)  # it may be a module's function
        case ast.Attribute():
            pass
        case ast.Name(name) if name in harmless and name not in routine.comprehension_names:
            pass
        case _:
            effects.calls.append(call)


def _is_own(node: ast.expr, routine: Routine) -> bool:
    """Whether it is a constant, or a variable that no other call can rebind."""
    if type(node) is ast.Name:
        return node.id in routine.code.co_varnames and node.id not in routine.shared_names
    return type(node) is ast.Constant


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

    __slots__ = ("_frame", "_locals", "_passed", "_unstable")

    def __init__(self, frame: FrameType, unstable: set[str]) -> None:
        self._frame = frame
        self._locals = frame.f_locals
        self._unstable = unstable
        self._passed: list[int] = []  # the ids of the objects that were looked into

    def suspects(self, effects: Effects) -> Suspects:
        targets = effects.targets
        if effects.calls:
            targets = targets + [(first, None) for first in self._changed_by(effects.calls)]
        found = []
        for owner, where in targets:
            if type(value := self.value(owner)) not in ATOMS:
                if issubclass(type(value), (type, ModuleType, super)):  # as in `list.sort(items)`
                    raise DoubtError
                found.append((value, self._place(value, where) if where else None))
        if len(found) > 1 or effects.repeats:
            if any(id(value) in self._passed for value, _ in found):
                raise DoubtError  # one change may alter what the next is made to
            if effects.repeats or not all(type(place) is int for _, place in found):
                return {(id(value), None): value for value, _ in found}
        return {(id(value), place): value for value, place in found}

    def _place(self, owner: Any, where: ast.expr | str) -> Place:
        if type(owner) is not list:
            return END if type(owner) is dict and where is not END else None
        if isinstance(where, str):
            return END
        try:
            return self._integer(where) if len(owner) > SHORT else None
        except DoubtError:
            return None

    def _changed_by(self, calls: list[ast.Call]) -> Iterator[ast.expr]:
        """The arguments that functions such as `heappush` change."""
        for call in calls:
            if type(callee := call.func) is ast.Attribute and not self._is_module(callee.value):
                continue
            if is_harmless(function := self.value(callee)):
                continue
            is_known = type(function) is BuiltinFunctionType and call.args
            if not is_known or function.__name__ not in MUTATING_FUNCTIONS:
                raise DoubtError
            yield call.args[0]

    def _is_module(self, node: ast.expr) -> bool:
        is_stable = type(node) is ast.Name and node.id not in self._unstable
        return is_stable and type(self.value(node)) is ModuleType

    def value(self, node: ast.expr) -> Any:
        """The value of a name, a constant, or attributes, items and sums of those."""
        if type(node) is ast.Name and (name := node.id) not in self._unstable:
            return self._locals[name] if name in self._locals else self._global(name)
        match node:
            case ast.Attribute(value=owner, attr=name):
                return self._attribute(self.value(owner), name)
            case ast.Subscript(value=owner, slice=key):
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

    def _global(self, name: str) -> Any:
        for scope in (self._frame.f_globals, self._frame.f_builtins):
            if name in scope:
                return scope[name]
        raise DoubtError

    def _integer(self, node: ast.expr) -> int:
        if type(value := self.value(node)) is not int:
            raise DoubtError
        return value

    def _attribute(self, owner: Any, name: str) -> Any:
        kind: Any = type(owner)
        is_plain = kind is ModuleType or isinstance(layout_of(kind), InstanceLayout)
        if not is_plain or (value := attributes_of(owner).get(name, MISSING)) is MISSING:
            raise DoubtError
        self._passed.append(id(owner))
        return value

    def _item(self, owner: Any, key: Any) -> Any:
        self._passed.append(id(owner))
        if (
            type(owner) in (list, tuple, str)
            and type(key) is int
            and -len(owner) <= key < len(owner)
        ):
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
