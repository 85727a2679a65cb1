"""What a recording is made of: a tree of calls, and the events in the order they happened."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

from coursework.player.frames import call_text
from coursework.tracing.reprs import abbreviated, describe
from coursework.tracing.snapshots import same
from coursework.tracing.source import Routine

Variables = dict[str, Any]
LABEL_WIDTH = 44
SHORTEST_ARGUMENT = 12
FINGERPRINT_WIDTH = 400


class Call:
    """One call of a function. A generator is one call, however often it resumes."""

    __slots__ = (
        "called_from",
        "children",
        "depth",
        "error",
        "exit_values",
        "index",
        "loops",
        "parent",
        "result",
        "returned",
        "routine",
        "steps",
        "unseen",
        "values",
        "yielded",
    )

    def __init__(
        self, index: int, routine: Routine, values: Variables, parent: "Call | None", line: int
    ) -> None:
        self.index = index  # its place in `run.calls`
        self.routine = routine
        self.parent = parent
        self.called_from = line  # where the parent's statement starts, in its file or cell
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: list[Call] = []
        self.values = values  # the arguments, as they were at the call
        self.exit_values = values  # the very same objects, as they were when it ended
        self.returned = False
        self.result: Any = None
        self.yielded: list[Any] = []
        self.error: BaseException | None = None  # the exception that ended it
        self.steps = 0  # its own statements, not those of its children
        self.loops = 0  # how often its `for` and `while` loops went round
        self.unseen = 0  # rounds of comprehensions and calls of libraries; varies with the version

    @property
    def name(self) -> str:
        """The function's name."""
        return self.routine.name

    @property
    def arguments(self) -> dict[str, str]:
        """Each argument as text, as it was at the call."""
        return {name: describe(value) for name, value in self.values.items()}

    @property
    def changed_arguments(self) -> tuple[str, ...]:
        """The names of the arguments that the call did not leave as it found them."""
        return tuple(
            name for name, before in self.values.items() if not same(before, self.exit_values[name])
        )

    @property
    def label(self) -> str:
        """The call as it would be written, such as `fib(3)`."""
        return call_text(self.name, self.brief_arguments().values())

    def brief_arguments(self) -> dict[str, str]:
        """The arguments as written, without `self`, the longest cut short to fit a label."""
        signs = self.routine.parameters
        texts = {
            name: _as_written(signs[name], value)
            for name, value in self.values.items()
            if name != "self"
        }
        excess = sum(len(text) + 2 for text in texts.values()) - LABEL_WIDTH
        for name in sorted(texts, key=lambda name: -len(texts[name])) if excess > 0 else ():
            brief = abbreviated(texts[name], max(len(texts[name]) - excess, SHORTEST_ARGUMENT))
            excess -= len(texts[name]) - len(brief)
            texts[name] = brief
        return texts

    def fingerprint(self) -> str:
        """Text that is the same for calls with equal arguments, unless those are very long."""
        return describe(list(self.values.values()), FINGERPRINT_WIDTH)

    def ancestors(self) -> Iterator["Call"]:
        """Its parent, then that call's parent, and so on."""
        call = self.parent
        while call is not None:
            yield call
            call = call.parent

    def __repr__(self) -> str:
        return f"<Call {self.label}>"


def _as_written(sign: str, value: Any) -> str:
    """What `*args` and `**kwargs` have gathered is spread out again."""
    if sign == "*" and type(value) is tuple:
        return ", ".join(map(describe, value[:LABEL_WIDTH]))
    if sign == "**" and type(value) is dict:
        return ", ".join(f"{name}={describe(item)}" for name, item in value.items())
    return sign + describe(value)


class Kind(Enum):
    CALL = "call"
    RESUME = "resume"
    LINE = "line"  # a statement is about to run
    PRINT = "print"
    ERROR = "error"  # an exception has appeared in the call, which may yet catch it
    YIELD = "yield"
    RETURN = "return"
    RAISE = "raise"  # an exception leaves the call


# The kind, the call, the line, a snapshot of the variables if one was taken, and the value
# returned, yielded, raised or printed. A plain tuple, since a run makes so many.
Event = tuple[Kind, Call, int, Variables | None, Any]
