"""The four kinds of exercise, as an instructor defines them."""

import ast
import linecache
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha256
from inspect import cleandoc
from itertools import product
from random import Random
from textwrap import dedent
from typing import Any, ClassVar

from coursework.exercises.solvers import Solvers, solvers_of
from coursework.exercises.values import Json, encode, is_plain
from coursework.support import InputError, InputTypeError, quoted, require_choice, require_text

LEVELS = ("warm-up", "core", "challenge")
MIN_INPUTS = 3
QUESTIONS = ("result", "printed", "calls", "depth")

Arguments = tuple[Any, ...]
Request = dict[str, Json]
Seed = int | str | bytes


@dataclass(frozen=True, kw_only=True, repr=False)
class Exercise:
    """What every kind has. `task` is Markdown, and `starter` is the cell that a student edits."""

    kind: ClassVar[str]
    graded: ClassVar[bool] = False  # a graded question never shows a repair

    name: str
    task: str
    starter: str
    hints: Sequence[str] = ()
    level: str = "core"

    def __post_init__(self) -> None:
        require_text(self.name, "name")
        hints = [self.hints] if isinstance(self.hints, str) else self.hints
        self._settle("hints", tuple(_one_line(require_text(hint, "A hint")) for hint in hints))
        self._settle("task", cleandoc(require_text(self.task, "task")))
        self._settle("starter", _code(self.starter, "starter"))
        self._settle("level", require_choice(self.level, "level", LEVELS))
        _last_name_defined(self.starter)

    def _settle(self, field: str, value: object) -> None:
        object.__setattr__(self, field, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @property
    def answer_name(self) -> str:
        """The name that holds the answer: the last one that the starter defines."""
        return _last_name_defined(self.starter)

    def request(self, seed: Seed | None = None) -> Request:
        """What `observe` needs, as JSON, with no expected value. A seed adds hidden inputs."""
        return {"kind": self.kind}


@dataclass(frozen=True, kw_only=True, repr=False)
class WriteFunction(Exercise):
    """Write a recursive function that agrees with `oracle`.

    An input is a tuple of arguments, or a lone argument that is not a tuple.

    >>> triangle = WriteFunction(
    ...     name="triangle",
    ...     task="Return 1 + 2 + ... + n.",
    ...     starter="def triangle(n): ...",
    ...     oracle=lambda n: n * (n + 1) // 2,
    ...     inputs=range(6),
    ... )
    >>> triangle.answer_name, triangle.cases()[:3]
    ('triangle', [(0,), (1,), (2,)])
    """

    kind: ClassVar[str] = "function"

    oracle: Callable[..., Any]
    inputs: Iterable[Any]  # all the small ones, smallest first
    random_input: Callable[[Random], Any] | None = None  # draws a larger one
    random_count: int = 12
    any_order: bool = False  # of the items in a result
    canonical: Callable[[Any], Any] | None = None  # applied to both results before comparing
    objection: Callable[..., str | None] | None = None  # (result, *arguments) -> what is wrong
    backtracking: bool = False  # whether choices may need undoing
    shortcuts: Sequence[str] = ()  # library functions that do the whole job, like "math.comb"
    allowed: Sequence[str] = ()  # the course's solvers that it may call, like "queens.solve"
    speed_advice: str = ""  # set when the larger inputs call for a better algorithm
    max_steps: int = 100_000  # for one input

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.oracle):
            raise InputTypeError(f"oracle must be a function, not {quoted(self.oracle)}.")
        self._settle("inputs", tuple(map(_as_arguments, self.inputs)))
        if isinstance(self.allowed, str):
            self._settle("allowed", (self.allowed,))
        if len(self.cases()) < MIN_INPUTS:
            raise InputError(
                f"{self.name!r} needs at least {MIN_INPUTS} inputs of different sizes, "
                "to show that an answer recurses."
            )

    def cases(self, seed: Seed | None = None) -> list[Arguments]:
        """The arguments to try, smallest first and each once. A seed adds more random ones."""
        larger = _drawn(self.random_input, self.random_count, self.name, seed)
        ordered = [*self.inputs, *sorted(map(_as_arguments, larger), key=_size)]
        return list({repr(encode(case)): case for case in ordered}.values())

    def expected(self, arguments: Arguments) -> Any:
        """The oracle's answer. It gets a copy of the arguments, which it is free to change."""
        result = self.oracle(*deepcopy(arguments))
        return list(result) if isinstance(result, Iterator | range) else result

    def solvers(self) -> Solvers:
        """The course's own functions that would do the work."""
        return solvers_of(self.answer_name, self.inputs, self.allowed)

    def request(self, seed: Seed | None = None) -> Request:
        return {
            "kind": self.kind,
            "inputs": [encode(list(case)) for case in self.cases(seed)],
            "small": len(set(map(_size, self.inputs))),  # how many come before the random ones
            "max_steps": self.max_steps,
            "solvers": self.solvers(),
        }


@dataclass(frozen=True, kw_only=True, repr=False)
class FixBug(WriteFunction):
    """Mend the function in `starter`, which has a planted bug."""


@dataclass(frozen=True, kw_only=True, repr=False)
class WriteGrammar(Exercise):
    """Write a grammar for the strings over `alphabet` that `oracle` accepts."""

    kind: ClassVar[str] = "grammar"

    oracle: Callable[[str], object]
    alphabet: str
    max_length: int = 8  # of the search for a disagreement
    random_input: Callable[[Random], str] | None = None  # draws a longer string
    random_count: int = 6

    def longer_strings(self, seed: Seed | None = None) -> list[str]:
        """Strings to try beyond the search, shortest first. A seed adds more."""
        return sorted(_drawn(self.random_input, self.random_count, self.name, seed), key=_size)

    def request(self, seed: Seed | None = None) -> Request:
        return {"kind": self.kind, "inputs": self.longer_strings(seed)}


@dataclass(frozen=True, kw_only=True, repr=False)
class PredictTrace(Exercise):
    """Predict what `call` does once `code` has run. The key comes from running them.

    `ask` is for its "result", what is "printed", the number of "calls" or their greatest "depth".
    """

    kind: ClassVar[str] = "prediction"

    code: str
    call: str
    ask: str = "result"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._settle("code", _code(self.code, "code"))
        self._settle("ask", require_choice(self.ask, "ask", QUESTIONS))
        match ast.parse(_code(self.call, "call")).body:
            case [ast.Expr(ast.Call())]:
                return
        raise InputError(f"call must be one call, such as 'f(3)', not {quoted(self.call)}.")


def all_strings(alphabet: Iterable[str], max_length: int) -> list[str]:
    """Every string over the alphabet up to a length, shortest first.

    >>> all_strings("ab", 2)
    ['', 'a', 'b', 'aa', 'ab', 'ba', 'bb']
    """
    letters = list(alphabet)
    lengths = range(max_length + 1)
    return ["".join(word) for length in lengths for word in product(letters, repeat=length)]


def _drawn(
    draw: Callable[[Random], Any] | None, count: int, name: str, seed: Seed | None
) -> list[Any]:
    """The visible random inputs, which depend on the name alone, and then the seed's."""
    if draw is None:
        return []
    sources = [Random(name)] if seed is None else [Random(name), Random(seed)]
    return [draw(source) for source in sources for _ in range(count)]


def _as_arguments(value: Any) -> Arguments:
    arguments = value if isinstance(value, tuple) else (value,)
    if not is_plain(arguments):
        raise InputTypeError(
            f"An input must be made of numbers, strings, lists, tuples, sets and dicts, "
            f"not {quoted(value)}."
        )
    return arguments


def _size(case: object) -> tuple[int, str]:
    text = repr(encode(case))
    return len(text), text


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _code(text: str, name: str) -> str:
    # Unlike cleandoc, this keeps the body of a `def` on the first line indented.
    code = dedent(require_text(text, name)).strip()
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise InputError(f"{name} is not Python: {error.msg}, in line {error.lineno}.") from None
    return code


def _last_name_defined(code: str) -> str:
    for statement in reversed(ast.parse(code).body):
        match statement:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                return name
    raise InputError("starter must define a function or assign to a name, to hold the answer.")


def run_cell(source: str, namespace: dict[str, Any] | None = None) -> dict[str, Any]:
    """The namespace after running the source, whose lines the recorder can then show.

    >>> run_cell("def double(n): return 2 * n")["double"](4)
    8
    """
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    filename = f"<cell {sha256(source.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = (len(source), None, (source + "\n").splitlines(True), filename)
    exec(compile(source, filename, "exec", dont_inherit=True), namespace)
    return namespace
