"""Running edited code, thousands of times a second, in a namespace of its own.

The recorder would take ten times as long. So the code counts its own steps: each function, loop
and comprehension is given a call that stops the run once it is too long, too deep or too large.
No handler can undo a stop, since the next step raises it again. No stop reads a clock.
"""

import ast
import builtins
import math
import operator
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from functools import lru_cache, partial
from itertools import islice
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

from coursework.support import deep_recursion

FILENAME = "<trial>"
MAX_FRAMES = 800  # a call that is made from a comprehension takes two
STEPS_PER_LOOK = 8  # at the depth of the calls and the size of their values
MAX_SIZE = 200_000  # bits in a number, or items in a range or a sequence
MAX_FACTORS = 1_000  # for `factorial`, `comb` and `perm`
MAX_SETUP_STEPS = 20_000
SMALL = 64  # a size from which a value cannot double its way to harm before the next look
ITEMS_PER_STEP = 500  # work on a large value is charged as further steps
ITEMS_PER_CHARGE = 20  # and, more closely, to the search's budget
MAX_NESTING = 40  # levels of a value that are looked at
SEQUENCES = (list, tuple)
EVAL_COST = 30
FRACTION_COST = 3  # more for each step, since fractions are worked out in Python
ARITHMETIC = re.compile(r"(?:[-+*/().,\d\s]|\b(?:Fraction|F)\b)*")
ATTRIBUTE_TARGET = re.compile(r"\.\w.*[^=!]= |^(?:del|for|with) .*\.")  # or what may be one
GUARDED = {ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}


class Stopped(BaseException):
    """The end of a run that went past a limit."""


class StandIn(SimpleNamespace):
    """Takes the place of a module, in every trial."""


class Trial:
    """A program, ready to run on one input after another.

    >>> trial = Trial("def down(n):\\n    return n if n == 0 else down(n - 2)", "down")
    >>> trial.run([6], max_steps=100), trial.steps
    (0, 4)
    """

    def __init__(self, source: str, name: str, given: Mapping[str, Any] | None = None) -> None:
        """`source` is a `Listing`'s text, edited or not. `given` has other names that it uses."""
        self.steps = 0  # calls and rounds of loops, in the latest run
        self.charge = 0  # for its other work, in steps that would take as long
        self._step_charge = FRACTION_COST if "Fraction" in source else 0
        self._next_look = STEPS_PER_LOOK
        self._name = name
        self._limit, self._max_frames = MAX_SETUP_STEPS, MAX_FRAMES
        stand_ins: dict[str, Any] = {
            "print": _ignore,
            "input": _stop,
            "range": _range,
            "eval": self._eval,
        }
        stand_ins |= {each.__name__: partial(self._on_own, each) for each in (setattr, delattr)}
        self._classes: list[type] = []  # those that the code itself has made
        tamed = {key: TAMED.get(id(value), value) for key, value in (given or {}).items()}
        self.namespace = {"__name__": "__main__", **stand_ins, **tamed}
        built_in = tamed.get("__builtins__", vars(builtins))
        importer = partial(_import, built_in["__import__"])
        self.namespace["__builtins__"] = built_in | {
            "__import__": importer,
            "__build_class__": self._build_class,
        }
        self.namespace |= {"__own__": self._own, "__spliced__": _spliced, "__returned__": _returned}
        self.namespace |= {"__step__": self._step, "__weighed__": _weighed, "__text__": _text}
        exec(_compiled(source), self.namespace)

    def run(self, arguments: Sequence[Any], max_steps: int, max_frames: int = MAX_FRAMES) -> Any:
        """The result, with an iterator's items listed. The code's own errors pass through."""
        self.steps, self._limit, self._max_frames = 0, max_steps, max_frames
        self.charge, self._next_look = 0, STEPS_PER_LOOK
        with deep_recursion(max_frames + 4 * STEPS_PER_LOOK):
            result = self.namespace[self._name](*arguments)
            if isinstance(result, Iterator):
                result = list(islice(result, MAX_SIZE))
        if self.steps > self._limit:  # the code has caught the stop
            raise Stopped
        return result

    def _step(self) -> bool:
        self.steps += 1
        if self.steps >= self._next_look:
            self._look(sys._getframe(1))
        if self.steps > self._limit:
            raise Stopped
        return True

    def _look(self, frame: FrameType) -> None:
        """End a run that is too deep, or has a value that would soon fill the memory."""
        outer = map(self.namespace.get, frame.f_code.co_names)
        size = _largest([*frame.f_locals.values(), *outer])
        self.steps += min(size, MAX_SIZE) // ITEMS_PER_STEP
        self.charge += self._step_charge * STEPS_PER_LOOK
        if size >= MAX_NESTING:
            self.charge += MAX_NESTING + min(size, MAX_SIZE) // ITEMS_PER_CHARGE
        self._next_look = self.steps + (STEPS_PER_LOOK if size < SMALL else STEPS_PER_LOOK // 2)
        if size > MAX_SIZE or _is_deeper_than(self._max_frames):
            self._limit = 0

    def _own(self, holder: Any) -> Any:
        """What is about to have an attribute set or deleted, unless it outlives the trial."""
        inner = getattr(holder, "__wrapped__", holder)
        if isinstance(holder, type):
            is_own = any(holder is each for each in self._classes)
        elif isinstance(inner, FunctionType):
            is_own = inner.__globals__ is self.namespace
        else:
            is_own = not isinstance(holder, ModuleType | StandIn | Enum)
        return holder if is_own else _stop()

    def _on_own(self, change: Callable[..., None], holder: Any, *rest: Any) -> None:
        change(self._own(holder), *rest)

    def _build_class(self, *parts: Any, **options: Any) -> Any:
        self._classes.append(builtins.__build_class__(*parts, **options))
        return self._classes[-1]

    def _eval(self, text: str, *names: dict[str, Any]) -> Any:
        """Only arithmetic is evaluated, since an edit may have made the text anything."""
        self.steps += EVAL_COST
        if not ARITHMETIC.fullmatch(text) or "**" in text:
            raise Stopped
        with warnings.catch_warnings(action="ignore"):
            return eval(text, *names or [self.namespace])


def lines_run(action: Callable[[], object]) -> set[int]:
    """The lines of a trial's source that run during the action."""
    lines: set[int] = set()

    def note(frame: FrameType, event: str, _: Any) -> Any:
        if frame.f_code.co_filename != FILENAME:
            return None
        lines.add((frame.f_lineno + 1) // 2)
        return note

    _watch(action, note)
    return lines


def nests(action: Callable[[], object]) -> bool:
    """Whether, during the action, a function of a trial is called while it is already running."""
    found = False

    def note(frame: FrameType, event: str, _: Any) -> None:
        nonlocal found
        if not found and frame.f_code.co_filename == FILENAME:
            found = any(caller.f_code is frame.f_code for caller, _ in walk_stack(frame.f_back))

    _watch(action, note)
    return found


def _watch(action: Callable[[], object], tracer: Callable[[FrameType, str, Any], Any]) -> None:
    earlier = sys.gettrace()
    sys.settrace(tracer)
    try:
        action()
    finally:
        sys.settrace(earlier)


def _is_deeper_than(frames: int) -> bool:
    """Whether the frame so far up is still one of the trial's."""
    try:
        return sys._getframe(frames).f_code.co_filename == FILENAME
    except ValueError:
        return False


def _largest(values: Iterable[Any], with_members: bool = True) -> int:
    """About how many items the largest value has. A number's growth is left to `_weighed`."""
    largest = 0
    for value in values:
        kind = type(value)
        if kind is int:
            continue
        if kind in SEQUENCES and value:
            is_flat = type(value[0]) is type(value[-1]) is int
            size = len(value) if is_flat else max(_unfolded(value, 0), _unfolded(value, -1))
        elif kind in (str, set):
            size = len(value)
        elif kind is dict:
            size = len(value) + _largest(islice(reversed(value.values()), with_members), False)
        elif with_members and kind.__module__ == "__main__":
            size = _largest(getattr(value, "__dict__", {}).values(), False)
        else:
            continue
        if size > largest:
            largest = size
    return largest


def _unfolded(value: Any, end: int) -> int:
    """The size down one end. A value that holds its own past, as `a + [a]` does, is small in
    memory, but doubles at each level when it is hashed or written out.
    """
    size, copies = 0, 1
    beside: list[int] = []
    for _ in range(MAX_NESTING):
        if type(value) not in SEQUENCES or not value:
            return size + (len(value) if type(value) is str else 0)
        copies *= 1 + (id(value) in beside)
        size += copies * len(value)
        beside = [*beside[-2:], *map(id, value[-3:-1] if end else value[1:3])]
        value = value[end]
    return size


def _ignore(*_: object, **__: object) -> None:
    """Stands in for `print`."""


def _stop(*_: object) -> NoReturn:
    raise Stopped


def _range(*bounds: int) -> range:
    numbers = builtins.range(*bounds)
    return _stop() if numbers[MAX_SIZE:] else numbers


def _bounded(function: Callable[..., int], count: int, *others: int) -> int:
    return _stop() if count > MAX_FACTORS else function(count, *others)


def _import(importer: Callable[..., Any], *arguments: Any) -> Any:
    module = importer(*arguments)
    return TAMED.get(id(module), module)


# No step is counted inside these, and an edit may hand them any number.
TAMED: dict[int, Any] = {
    id(each): partial(_bounded, each) for each in (math.comb, math.factorial, math.perm)
}
TAMED[id(math)] = StandIn(
    **{name: TAMED.get(id(value), value) for name, value in vars(math).items()}
)


def _weighed(name: str, left: Any, right: Any) -> Any:
    """The result of an operator that could fill the memory in one go."""
    if name != "mul":
        size = isinstance(right, int) and abs(right) * (_size(left) if name == "pow" else 1)
    elif isinstance(left, int) == isinstance(right, int):
        size = _size(left) + _size(right)
    else:
        count, items = (left, right) if isinstance(left, int) else (right, left)
        size = count * len(items) if isinstance(items, Sequence) else 0
    return _stop() if size > MAX_SIZE else getattr(operator, name)(left, right)


def _text(text: str) -> str:
    """Writing a value out makes it many times longer, so it cannot wait for the next look."""
    return _stop() if len(text) > MAX_SIZE // 10 else text


def _returned(value: Any) -> Any:
    """A result may double at every return, and no step is counted on the way back up."""
    return _stop() if type(value) in (str, list, tuple) and len(value) > MAX_SIZE else value


def _spliced(method: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """`replace` or `join`, which can put a whole text between each two letters of another."""
    match getattr(method, "__self__", None), arguments:
        case str(text), (str(old), str(new), *_):
            size = text.count(old) * len(new)
        case str(separator), (parts,):
            arguments = (list(parts),)
            size = len(separator) * len(arguments[0])
        case _:
            size = 0
    return _stop() if size > MAX_SIZE else method(*arguments, **options)


def _size(number: Any) -> int:
    return number.bit_length() if isinstance(number, int) else 1


@lru_cache(maxsize=8)
def _compiled(source: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        guarded = "\n".join(map(_guarded, source.split("\n")))
        return compile(guarded, FILENAME, "exec", dont_inherit=True)


@lru_cache(maxsize=4096)
def _guarded(line: str) -> str:
    """The line with its guards, always as two lines. An edit leaves most lines in the cache."""
    code = line.lstrip()
    margin = line.removesuffix(code)
    is_step = code.startswith(("def ", "for ", "while "))
    signs = (" for ", "lambda", " * ", "**", "*=", "<<", "str(", "repr(", ".replace(", ".join(")
    if any(sign in code for sign in signs) or ATTRIBUTE_TARGET.search(code):
        code = _with_guards(code)
    if code.startswith("return "):
        code = f"return __returned__(({code.removeprefix('return ')}))"
    return f"{margin}{code}\n{margin + '    __step__()' if is_step else ''}"


def _with_guards(code: str) -> str:
    prefix = "el" if code.startswith("elif ") else ""
    prefix = "@" if code.startswith("@") else prefix
    if code.startswith("match ") and code.endswith(":"):
        return f"match {_with_guards(code[len('match ') : -1])}:"
    if code.startswith(("case ", "except ")) and code.endswith(":"):
        return code
    tree = ast.parse(code.removeprefix(prefix) + (" pass" if code.endswith(":") else ""))
    return prefix + ast.unparse(_Guard().visit(tree)).partition("\n")[0]


class _Guard(ast.NodeTransformer):
    STEP = ast.Call(ast.Name("__step__"), [], [])

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, self.STEP)
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        node.body = ast.BoolOp(ast.And(), [self.STEP, self.visit(node.body)])
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = ast.Call(ast.Name("__own__"), [node.value], [])
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node.func:
            case ast.Name("str" | "repr"):
                return ast.Call(ast.Name("__text__"), [node], [])
            case ast.Attribute(_, "replace" | "join"):
                return ast.Call(ast.Name("__spliced__"), [node.func, *node.args], node.keywords)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if type(node.op) not in GUARDED:
            return node
        name = ast.Constant(GUARDED[type(node.op)])
        return ast.Call(ast.Name("__weighed__"), [name, node.left, node.right], [])

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if type(node.op) not in GUARDED:
            return self.generic_visit(node)
        value = self.visit(ast.BinOp(node.target, node.op, node.value))
        return ast.Assign([node.target], value, lineno=1)
