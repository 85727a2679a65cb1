"""The four kinds of exercise, as an instructor defines them."""

import ast
import linecache
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256
from importlib import import_module
from inspect import cleandoc
from itertools import product
from math import log2
from random import Random
from textwrap import dedent
from typing import Any, ClassVar

from coursework.exercises.values import (
    Json,
    decode,
    encode,
    frozen,
    is_object,
    is_plain,
    parts_of,
    size_of,
)
from coursework.support import (
    InputError,
    InputTypeError,
    quoted,
    require_choice,
    require_flag,
    require_int,
    require_text,
)

COURSE = "coursework.course"  # the content, which the engine loads by this name and never imports
LEVELS = ("warm-up", "core", "challenge")
MIN_INPUTS = 3
MAX_REMEMBERED = 5_000  # results of one oracle
MIN_GROWTH_SIZE = 8  # below this, the overheads hide the rate
OPERATORS = ("+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^", "in")
# Each rate, and how many times larger one input must be than another to tell it from the next.
RATES: dict[str, tuple[Callable[[int], float], int]] = {
    "log n": (log2, 16),
    "n": (float, 16),
    "n log n": (lambda n: n * log2(n), 16),
    "n^2": (lambda n: n * n, 8),
}
QUESTIONS = ("result", "printed", "calls", "depth")

Arguments = tuple[Any, ...]
Request = dict[str, Json]
Seed = int | str | bytes


class QuietError(InputError):
    """An error that a notebook shows as its message alone."""

    def _render_traceback_(self) -> list[str]:
        """Return the lines for IPython to show. Our frames would look like the student's crash."""
        return [str(self)]


class ExerciseError(QuietError):
    """A fault in an exercise, which is its author's to mend."""

    def __init__(self, name: str, fault: str) -> None:
        super().__init__(f"The exercise {name!r} is at fault, and not the answer: {fault}")
        self.fault = fault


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
        """Set the attribute `field` to `value`, although the dataclass is frozen."""
        object.__setattr__(self, field, value)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @cached_property
    def answer_name(self) -> str:
        """Return the name that holds the answer: the last one that the starter defines."""
        return _last_name_defined(self.starter)

    def request(self, seed: Seed | None = None) -> Request:
        """Return what `observe` needs, as JSON with no expected value. A `seed` adds inputs."""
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
    in_place: bool = False  # whether the answer is what it does to its first argument
    precondition: Callable[..., object] | None = None  # (*arguments) -> does the task allow them?
    backtracking: bool = False  # whether choices may need undoing
    shortcuts: Sequence[str] = ()  # library functions that do the whole job, like "math.comb"
    forbidden: Sequence[str] = ()  # functions, methods and operators that the task rules out
    allowed: Sequence[str] = ()  # the course's solvers that it may call, like "queens.solve"
    speed_advice: str = ""  # set only if the task asks for speed, which then counts
    growth: str = ""  # how fast the work may grow with the first argument, like "n log n"
    max_steps: int = 100_000  # for one input
    max_calls: int = 0  # of the recursive function, for one input; if set, speed counts
    recursive: bool = True  # if false, an answer with only loops may pass
    # Known wrong strategies: a sentence for the student, and an oracle that makes the mistake.
    pitfalls: Mapping[str, Callable[..., Any]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.oracle):
            raise InputTypeError(f"oracle must be a function, not {quoted(self.oracle)}.")
        self._settle("inputs", tuple(map(_as_arguments, self.inputs)))
        for option in ("shortcuts", "forbidden", "allowed"):
            self._settle(option, _names(getattr(self, option), option))
        self._settle("pitfalls", _pitfalls(self.pitfalls))
        if require_flag(self.recursive, "recursive") and "recursion" in self.forbidden:
            raise InputError(f"{self.name!r} forbids recursion, so it needs recursive=False.")
        require_flag(self.in_place, "in_place")
        require_int(self.max_steps, "max_steps", minimum=1)
        require_int(self.max_calls, "max_calls", minimum=0)
        cases = self.cases()
        if len(cases) < MIN_INPUTS:
            raise InputError(
                f"{self.name!r} needs at least {MIN_INPUTS} inputs of different sizes, "
                "to show that an answer recurses."
            )
        self._check_inputs(cases)
        if self.growth:
            self._settle("growth", require_choice(self.growth, "growth", tuple(RATES)))
            self._check_sizes(cases)

    def _check_inputs(self, cases: list[Arguments]) -> None:
        """Raise an error unless the inputs `cases` suit the starter, the precondition and
        `in_place`.
        """
        counts = _argument_counts(self.starter, self.answer_name)
        for case in cases:
            if len(case) not in counts:
                raise InputError(
                    f"The starter of {self.name!r} cannot take the {len(case)} arguments "
                    f"{quoted(case)}. A tuple that is one argument goes in a tuple of its own."
                )
            if self.precondition is not None and not self.precondition(*case):
                raise InputError(f"The precondition of {self.name!r} rules out {quoted(case)}.")
        if self.in_place and not any(case and _is_mutable(case[0]) for case in cases):
            raise InputError(f"{self.name!r} works in place, but its first argument cannot change.")

    def _check_sizes(self, cases: list[Arguments]) -> None:
        """Raise an error unless `cases` has enough small and large inputs to measure growth."""
        if len(self.growth_samples(cases)[0]) < MIN_INPUTS:
            raise InputError(
                f"To measure its growth, {self.name!r} needs {MIN_INPUTS} inputs of size "
                f"{MIN_GROWTH_SIZE} or more, and one {RATES[self.growth][1]} times as large."
            )

    @property
    def speed_counts(self) -> bool:
        """Tell whether a right answer fails for being slow."""
        return bool(self.speed_advice or self.growth or self.max_calls)

    def growth_samples(self, cases: list[Arguments]) -> tuple[dict[int, int], dict[int, int]]:
        """Return the small and the large `cases` to compare, as sizes by position."""
        sizes = {at: size_of(case[0]) for at, case in enumerate(cases) if case}
        largest = max(sizes.values(), default=0)
        limit = largest / RATES[self.growth][1]
        small = {at: size for at, size in sizes.items() if MIN_GROWTH_SIZE <= size <= limit}
        return small, {at: size for at, size in sizes.items() if 2 * size > largest}

    def cases(self, seed: Seed | None = None) -> list[Arguments]:
        """Return the arguments to try, smallest first. A `seed` adds more random ones."""
        larger = _drawn(self.random_input, self.random_count, self.name, seed)
        ordered = [*self.inputs, *sorted(map(_as_arguments, larger), key=_size)]
        return list({repr(encode(case)): case for case in ordered}.values())

    def expected(self, arguments: Arguments) -> Any:
        """Return the oracle's result for `arguments`, of which it gets a copy."""
        data = encode(list(arguments))
        if (key := repr(data)) not in self._results:
            if len(self._results) >= MAX_REMEMBERED:
                self._results.clear()
            self._results[key] = self._ask_oracle(data)
        return decode(self._results[key])

    def result_of(self, oracle: Callable[..., Any], arguments: Arguments) -> Json:
        """Return, as JSON, what `oracle` (the right one or a pitfall) gives for `arguments`."""
        copies = decode(encode(list(arguments)), self.classes)
        result = oracle(*copies)
        result = list(result) if isinstance(result, Iterator) else result
        # For work in place, an oracle may do the same, or return what the argument should become.
        if self.in_place and type(result) is not type(copies[0]):
            result = copies[0]
        return encode(result)

    @cached_property
    def classes(self) -> dict[str, type]:
        """Return the classes of the objects among the inputs, by name."""
        return {
            type(part).__name__: type(part) for part in parts_of(self.cases()) if is_object(part)
        }

    @cached_property
    def _results(self) -> dict[str, Json]:
        """Return the cache of the oracle's encoded results, which starts empty."""
        return {}

    def _ask_oracle(self, data: Json) -> Json:
        """Return the oracle's encoded result for the encoded arguments `data`. Raise
        `ExerciseError` if the oracle fails, or its result would be refused.
        """
        try:
            encoded = self.result_of(self.oracle, decode(data, self.classes))
            fault = self._fault_in(decode(encoded), decode(data, self.classes))
        except Exception as error:
            place = quoted(tuple(decode(data)))
            raise ExerciseError(
                self.name, f"its oracle fails on {place}, with {error!r}."
            ) from error
        if fault:
            raise ExerciseError(self.name, f"on {quoted(tuple(decode(data)))}, {fault}")
        return encoded

    def _fault_in(self, result: Any, arguments: Sequence[Any]) -> str | None:
        """Return why the oracle's own `result` for `arguments` would be refused, or None."""
        if not is_plain(result):
            return f"its oracle gives {quoted(result)}, which cannot be compared."
        try:
            if result is not None and self.objection is not None:
                objection = self.objection(frozen(result), *arguments)
                return None if objection is None else f"it refuses its own oracle: {objection}"
            if result is not None and self.canonical is not None:
                result = self.canonical(result)
            if result is not None and self.any_order:
                iter(result)
        except Exception as error:
            return f"its comparison fails on its own oracle's result, with {error!r}."
        return None

    def solvers(self) -> Json:
        """Return the course's functions that would do the work, and those allowed anyway."""
        course = import_module(f"{COURSE}.solvers")
        barred = course.barred(self.answer_name, self.inputs)
        return {"barred": barred, "allowed": list(self.allowed), "wrappers": course.WRAPPERS}

    def request(self, seed: Seed | None = None) -> Request:
        """Return the inputs and limits that `observe` needs, as JSON. A `seed` adds random
        inputs."""
        return {
            "kind": self.kind,
            "inputs": [encode(list(case)) for case in self.cases(seed)],
            "small": len(set(map(_size, self.inputs))),  # how many come before the random ones
            "max_steps": self.max_steps,
            "solvers": self.solvers(),
            "in_place": self.in_place,
            "recursive": self.recursive,
            "max_calls": self.max_calls,
            "seeks_one": self.objection is not None,
            "backtracking": self.backtracking,
            "speed_counts": self.speed_counts,
            "measures_growth": bool(self.growth),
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

    def accepts(self, text: str) -> bool:
        """Tell whether `text` is in the language. The oracle sees only the alphabet's letters."""
        try:
            return set(text) <= set(self.alphabet) and bool(self.oracle(text))
        except Exception as error:
            fault = f"its oracle fails on {quoted(text)}, with {error!r}."
            raise ExerciseError(self.name, fault) from error

    def longer_strings(self, seed: Seed | None = None) -> list[str]:
        """Return random strings to try after the search, shortest first. A `seed` adds more."""
        return sorted(_drawn(self.random_input, self.random_count, self.name, seed), key=_size)

    def request(self, seed: Seed | None = None) -> Request:
        """Return the longer strings to try, as JSON for `observe`. A `seed` adds more."""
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
    """Return every string over `alphabet` of up to `max_length` letters, shortest first.

    >>> all_strings("ab", 2)
    ['', 'a', 'b', 'aa', 'ab', 'ba', 'bb']
    """
    letters = list(alphabet)
    lengths = range(max_length + 1)
    return ["".join(word) for length in lengths for word in product(letters, repeat=length)]


def _drawn(
    draw: Callable[[Random], Any] | None, count: int, name: str, seed: Seed | None
) -> list[Any]:
    """Return `count` inputs from `draw` that depend only on `name`, and as many more for `seed`."""
    if draw is None:
        return []
    sources = [Random(name)] if seed is None else [Random(name), Random(seed)]
    return [draw(source) for source in sources for _ in range(count)]


def _as_arguments(value: Any) -> Arguments:
    """Return the input `value` as a tuple of arguments, or raise an error unless it is plain
    data."""
    arguments = value if isinstance(value, tuple) else (value,)
    if not is_plain(arguments):
        raise InputTypeError(
            f"An input must be made of numbers, strings, lists, tuples, sets, dicts and objects "
            f"with such attributes, not {quoted(value)}."
        )
    return arguments


def _is_mutable(value: object) -> bool:
    """Return whether `value` is or holds a list, a set, a dict or an object with attributes."""
    return any(isinstance(part, list | set | dict) or is_object(part) for part in parts_of(value))


def _names(names: str | Iterable[str], field: str) -> tuple[str, ...]:
    """Return `names`, one or several, as a tuple. Raise an error about the option `field` unless
    each is a dotted name or, for "forbidden", an operator.
    """
    listed = (names,) if isinstance(names, str) else tuple(names)
    for name in listed:
        is_name = all(map(str.isidentifier, require_text(name, field).split(".")))
        if not (is_name or (field == "forbidden" and name in OPERATORS)):
            raise InputError(f"{field} takes names such as 'math.comb', not {quoted(name)}.")
    return listed


def _pitfalls(pitfalls: object) -> dict[str, Callable[..., Any]]:
    """Check that `pitfalls` maps sentences to functions, and return it with each sentence on one
    line.
    """
    if not isinstance(pitfalls, Mapping) or not all(map(callable, pitfalls.values())):
        raise InputTypeError(
            f"pitfalls must be a dict from a sentence to a function, not {quoted(pitfalls)}."
        )
    return {_one_line(require_text(text, "A pitfall")): wrong for text, wrong in pitfalls.items()}


def _argument_counts(starter: str, name: str) -> range:
    """Return the numbers of arguments that the function `name` in `starter` can take."""
    for statement in reversed(ast.parse(starter).body):
        match statement:
            case ast.FunctionDef(args=given) if statement.name == name and not given.vararg:
                count = len(given.posonlyargs + given.args)
                return range(count - len(given.defaults), count + 1)
    return range(sys.maxsize)


def _size(case: object) -> tuple[int, str]:
    """Return a key that sorts the input `case` by the length of its encoded text, and then by that
    text.
    """
    text = repr(encode(case))
    return len(text), text


def _one_line(text: str) -> str:
    """Return `text` with each run of spaces and line breaks as a single space."""
    return " ".join(text.split())


def _code(text: str, name: str) -> str:
    """Return `text` without its margin, or raise an error about `name` unless it is valid
    Python."""
    # Unlike cleandoc, this keeps the body of a `def` on the first line indented.
    code = dedent(require_text(text, name)).strip()
    try:
        ast.parse(code)
    except SyntaxError as error:
        raise InputError(f"{name} is not Python: {error.msg}, in line {error.lineno}.") from None
    return code


def _last_name_defined(code: str) -> str:
    """Return the last name that `code` defines or assigns at its top level, or raise an error."""
    for statement in reversed(ast.parse(code).body):
        match statement:
            case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
                return name
    raise InputError("starter must define a function or assign to a name, to hold the answer.")


def run_cell(source: str, namespace: dict[str, Any] | None = None) -> dict[str, Any]:
    """Run `source` so that the recorder can show its lines, and return the `namespace`.

    >>> run_cell("def double(n): return 2 * n")["double"](4)
    8
    """
    namespace = {"__name__": "__main__"} if namespace is None else namespace
    filename = f"<cell {sha256(source.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = (len(source), None, (source + "\n").splitlines(True), filename)
    exec(compile(source, filename, "exec", dont_inherit=True), namespace)
    return namespace
