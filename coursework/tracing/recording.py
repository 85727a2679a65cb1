"""The record of a run: its events in order, its tree of calls, and its heap."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from enum import Enum
from functools import cached_property, partial
from operator import attrgetter
from types import CodeType, ModuleType
from typing import Any, TypeVar

from coursework.pictures.diagram.nodes import NodeTypes, node_types, sort_of
from coursework.pictures.formatting import format_value
from coursework.player.frames import call_text
from coursework.support import transitive_closure
from coursework.tracing.copies import Copies
from coursework.tracing.heap import Heap
from coursework.tracing.labels import Labels, NodeNames
from coursework.tracing.probes import History
from coursework.tracing.source import Routine

Item = TypeVar("Item")
Variables = dict[str, Any]
SAMPLED_OBJECTS, SAMPLED_TIMES = 24, 4  # by which to judge a class
MAX_CACHE_HITS = 30_000  # no player has room for more


class Kind(Enum):
    """What happens in an event of a recording."""

    CALL = "call"
    RESUME = "resume"
    HIT = "hit"  # a cache answers in place of a call
    LINE = "line"  # a statement is about to run
    PRINT = "print"
    ERROR = "error"  # an exception has appeared in the call, which may yet catch it
    YIELD = "yield"
    RETURN = "return"
    RAISE = "raise"  # an exception leaves the call
    LOCALS = "locals"  # variables have been rebound in the middle of a statement
    GLOBALS = "globals"  # the event holds all the global variables that are known

    __hash__ = object.__hash__  # an Enum's own is written in Python, and slow


# Python 3.11 is slow to look up a member of an enumeration, and these are needed at every step.
CALL, RESUME, HIT, LINE, PRINT, ERROR, YIELD, RETURN, RAISE, LOCALS, GLOBALS = Kind
ENTERING = frozenset({CALL, RESUME, HIT})
LEAVING = frozenset({RETURN, YIELD, RAISE, HIT})

# The kind, the call, the line, the variables that were rebound (to UNBOUND, if deleted), and the
# value returned, yielded, raised or printed. Values are the real objects, which have changed since:
# the heap knows what they held. An event is a plain tuple, since a run makes so many.
Event = tuple[Kind, "Call", int, Variables | None, Any]
UNBOUND = object()


def is_data(value: object) -> bool:
    """Tell whether a variable that holds `value` is worth showing: no function or module is."""
    return value is not UNBOUND and not callable(value) and type(value) is not ModuleType


class Recording:
    """All that the tracer writes down, and what follows from it once the run is over."""

    def __init__(self, max_work: int) -> None:
        self.calls: list[Call] = []
        self.cache_hits: list[Call] = []
        self.events: list[Event] = []
        self.globals: list[Variables] = []  # as each GLOBALS event holds them
        self.heap = Heap(self.events, max_work)

    def labels_at(self, time: int) -> Labels:
        """Return the printer for values as they were at `time`."""
        return Labels(self.heap, self._node_names, time)

    @cached_property
    def node_types(self) -> NodeTypes:
        """Return the types of linked node in the run, as judged from a sample of their objects."""
        times = [0, *_sample(self.heap.log_times, SAMPLED_TIMES)]
        return node_types(
            (member.value, partial(self.heap.read, time))
            for members in self._members.values()
            for member in _sample(members, SAMPLED_OBJECTS)
            for time in sorted({*member.times[:SAMPLED_TIMES], *times})
            if time >= member.times[0]
        )

    @cached_property
    def _members(self) -> dict[Hashable, list[History]]:
        """Return the histories of the instances of each class, and of dicts with the same keys."""
        members = defaultdict(list)
        for history in self.heap.histories.values():
            members[sort_of(history.snapshots[-1])].append(history)
        return {sort: histories for sort, histories in members.items() if sort}

    @cached_property
    def _node_names(self) -> dict[type, NodeNames]:
        """Return, for each class of linked node, the object that gives its nodes short names."""
        return {
            sort: NodeNames(self._members[sort], node.title, self.heap)
            for sort, node in self.node_types.items()
            if isinstance(sort, type)
        }

    @cached_property
    def recursive(self) -> set[Routine]:
        """Return the functions that led back to themselves. A cache hit counts as a call."""
        return {routine for routine, reached in self._reached.items() if routine in reached}

    @cached_property
    def helpers(self) -> set[Routine]:
        """Return the functions that help their callers, and do not take over the work.

        A helper is called by a recursion and does not lead back to it. Or else it has no recursion
        in it, and the run has one elsewhere or calls it more than once.
        """
        reached, recursive = self._reached, self.recursive
        counts = Counter(map(attrgetter("routine"), self.calls))
        plain = {one for one in reached if recursive.isdisjoint(reached[one])}
        served = {one for top in recursive for one in reached[top] if top not in reached[one]}
        return served | {one for one in plain if recursive or counts[one] > 1}

    @cached_property
    def methods_of_many(self) -> set[Routine]:
        """Return the methods that were called on more than one object, other than `__init__`."""
        first: dict[Routine, Any] = {}
        receivers = ((c.routine, c.given["self"]) for c in self.calls if "self" in c.given)
        methods = {method for method, one in receivers if first.setdefault(method, one) is not one}
        return {method for method in methods if method.name != "__init__"}

    @cached_property
    def _reached(self) -> dict[Routine, set[Routine]]:
        """Return, for each function, those that its calls led to."""
        calls = self.calls + self.cache_hits
        callees: dict[Routine, set[Routine]] = {call.routine: set() for call in calls}
        for call in calls:
            if call.parent:
                callees[call.parent.routine].add(call.routine)
        return transitive_closure(callees)


def _sample(items: Sequence[Item], count: int) -> list[Item]:
    """Return the last of `items`, after at least `count` others that are evenly spread."""
    return [*items[: -1 : max(1, len(items) // count)], *items[-1:]]


class Call:
    """One call of a function. A generator is one call, however often it resumes."""

    def __init__(
        self,
        recording: Recording,
        routine: Routine,
        given: Variables,
        outer: Variables,
        parent: "Call | None",
        called_from: int,
    ) -> None:
        self.recording = recording
        self.index = len(recording.calls)  # its place in `run.calls`
        self.routine = routine
        self.parent = parent
        self.called_from = called_from  # where the parent's statement starts, in its file or cell
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: list[Call] = []
        self.is_cache_hit = self.returned = False
        self.error: BaseException | None = None  # the exception that ended it
        self.last_line = 0  # where it ended or last yielded
        self.steps = 0  # its own statements, not those of its children
        self.loops = 0  # how often its `for` and `while` loops went round
        self.unseen = 0  # rounds of comprehensions and calls of libraries; varies with the version
        # The rest is as in an event: real objects, and the times at which to read them.
        self.start = self.end = len(recording.events)
        self.given = given
        self.outer = self.outer_at_end = outer
        self.gave: Any = None
        self.yield_times: list[int] = []

    @property
    def name(self) -> str:
        """Return the name of the function that was called."""
        return self.routine.name

    @property
    def code(self) -> CodeType:
        """Return the code object of the function that was called."""
        return self.routine.code

    @cached_property
    def values(self) -> Variables:
        """Return copies of the arguments, as they were at the call."""
        return self._copies_at(self.start).of_all(self.given)

    @cached_property
    def exit_values(self) -> Variables:
        """Return copies of the objects that were passed in, as they were when the call ended."""
        return self._copies_at(self.end).of_all(self.given)

    @property
    def outer_values(self) -> Variables:
        """Return copies of the closure's variables and of the globals met so far, at the call."""
        return self._copies_at(self.start).of_all(self.outer)

    @property
    def exit_outer_values(self) -> Variables:
        """Return copies of the closure's variables and of the globals, when the call ended."""
        return self._copies_at(self.end).of_all(self.outer_at_end)

    @cached_property
    def result(self) -> Any:
        """Return a copy of the value that the call returned, as it was then."""
        return self._copies_at(self.end).of(self.gave)

    @cached_property
    def yielded(self) -> list[Any]:
        """Return copies of the values that the call yielded, each as it was then."""
        events = self.recording.events
        return [self._copies_at(time).of(events[time][4]) for time in self.yield_times]

    @property
    def arguments(self) -> dict[str, str]:
        """Return each argument as text, as it was at the call."""
        return {name: format_value(value) for name, value in self.values.items()}

    @property
    def changed_arguments(self) -> tuple[str, ...]:
        """Return the names of the arguments that the call did not leave as it found them."""
        return self._changed(self.given, self.given)

    @property
    def changed_variables(self) -> tuple[str, ...]:
        """Return the names of the arguments, closure variables and globals left changed."""
        outer = self._changed(self.outer, self.outer_at_end)
        return tuple(dict.fromkeys(self.changed_arguments + outer))

    def _changed(self, before: Variables, after: Variables) -> tuple[str, ...]:
        """Return the names whose values in `before`, at the call's start, differ in `after`, at its
        end.
        """
        are_equal = self.recording.heap.are_equal
        return tuple(
            name
            for name, value in before.items()
            if are_equal([value], self.start, [after.get(name, UNBOUND)], self.end) is False
        )

    @property
    def label(self) -> str:
        """Return the call as it would be written, such as `fib(3)` or `Node(30).height()`."""
        texts = self.label_arguments(self.recording.labels_at(self.start))
        receiver = f"{texts.pop('self')}." if "self" in texts else ""
        return receiver + call_text(self.name, texts.values())

    def label_arguments(self, labels: Labels) -> dict[str, str]:
        """Return the arguments as short texts. `labels` must be at the time of the call's start."""
        given = self.given
        if "self" in given and self.routine not in self.recording.methods_of_many:
            given = {name: value for name, value in given.items() if name != "self"}
        return labels.arguments(self.routine, given, self.parent.given if self.parent else {})

    def ancestors(self) -> Iterator["Call"]:
        """Yield the call's parent, then that call's parent, and so on."""
        call = self.parent
        while call is not None:
            yield call
            call = call.parent

    def _copies_at(self, time: int) -> Copies:
        """Return a source of copies of the run's objects, as they were at `time`."""
        return Copies(self.recording.heap, time)

    def __repr__(self) -> str:
        return f"<Call {self.label}>"
