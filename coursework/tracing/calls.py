"""What a recording is made of: a tree of calls, the events in their order, and one heap."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from operator import attrgetter
from types import ModuleType
from typing import Any

from coursework.player.frames import call_text
from coursework.support import transitive_closure
from coursework.tracing.heap import Heap
from coursework.tracing.labels import Labeller, NodeClass, node_classes
from coursework.tracing.replica import Replica
from coursework.tracing.reprs import describe
from coursework.tracing.source import Routine

Variables = dict[str, Any]
MAX_CACHE_HITS = 30_000  # no player has room for more


class Kind(Enum):
    CALL = "call"
    RESUME = "resume"
    HIT = "hit"  # a cache answers in place of a call
    LINE = "line"  # a statement is about to run
    PRINT = "print"
    ERROR = "error"  # an exception has appeared in the call, which may yet catch it
    YIELD = "yield"
    RETURN = "return"
    RAISE = "raise"  # an exception leaves the call
    LOCALS = "locals"  # variables of a call that is waiting have been rebound
    GLOBALS = "globals"  # the event holds all the global variables that are known

    __hash__ = object.__hash__  # an Enum's own is written in Python, and slow


# Python 3.11 is slow to look up a member of an enumeration, and these are needed at every step.
CALL, RESUME, HIT, LINE, PRINT, ERROR, YIELD, RETURN, RAISE, LOCALS, GLOBALS = Kind
ENTERING = frozenset({CALL, RESUME, HIT})
LEAVING = frozenset({RETURN, YIELD, RAISE, HIT})

# The kind, the call, the line, the variables that were rebound (to UNBOUND, if deleted), and the
# value returned, yielded, raised or printed. Values are the real objects, which have changed since:
# only a `Replica` shows them as they were. A plain tuple, since a run makes so many.
Event = tuple[Kind, "Call", int, Variables | None, Any]
UNBOUND = object()
NEVER: list[int] = []  # shared by the calls that cannot yield


def is_data(value: object) -> bool:
    """Whether a variable with this value is worth showing: no function, class or module is."""
    return value is not UNBOUND and not callable(value) and type(value) is not ModuleType


class Recording:
    """All that the tracer writes down, and what follows from it once the run is over."""

    def __init__(self, max_work: int) -> None:
        self.calls: list[Call] = []
        self.cache_hits: list[Call] = []
        self.events: list[Event] = []
        self.globals: list[Variables] = []  # as each GLOBALS event holds them
        self.heap = Heap(self.events, max_work)

    @cached_property
    def node_classes(self) -> dict[type, NodeClass]:
        return node_classes(self.heap)

    @cached_property
    def counts(self) -> Counter[Routine]:
        return Counter(map(attrgetter("routine"), self.calls))

    @cached_property
    def recursive(self) -> set[Routine]:
        """The functions that led back to themselves in this run."""
        return {routine for routine, reached in self._reached.items() if routine in reached}

    @cached_property
    def foldable(self) -> set[Routine]:
        """Functions with no recursion in or below them, and any that only serve a recursion."""
        reached, recursive = self._reached, self.recursive
        helpers = {one for one in reached if recursive and recursive.isdisjoint(reached[one])}
        served = {one for top in recursive for one in reached[top] if top not in reached[one]}
        return helpers | served

    def tells_apart(self, method: Routine) -> bool:
        """Whether `self` helps to tell the calls of this method apart."""
        return method.name != "__init__" and method in self._methods_of_many

    @cached_property
    def _methods_of_many(self) -> set[Routine]:
        first: dict[Routine, Any] = {}
        receivers = ((c.routine, c.given["self"]) for c in self.calls if "self" in c.given)
        return {routine for routine, one in receivers if first.setdefault(routine, one) is not one}

    def is_side_job(self, caller: Routine, callee: Routine) -> bool:
        """Whether the callee only serves its caller, and so does not carry on with its work."""
        return (caller, callee) in self._side_jobs

    @cached_property
    def _side_jobs(self) -> set[tuple[Routine, Routine]]:
        onward = self._reachable
        recursions = {routine for routine in onward if routine in onward[routine]}
        errands = {r for r in onward if recursions.isdisjoint(onward[r]) and self.counts[r] > 1}
        return {
            (caller, callee)
            for caller in onward
            for callee in onward
            if (caller not in onward[callee] if caller in recursions else callee in errands)
        }

    @cached_property
    def _callees(self) -> dict[Routine, set[Routine]]:
        calls = self.calls + self.cache_hits
        callees: dict[Routine, set[Routine]] = {}
        for call in calls:  # each comes after its parent
            if call.routine not in callees:
                callees[call.routine] = set()
            if call.parent:
                callees[call.parent.routine].add(call.routine)
        return callees

    @cached_property
    def _reached(self) -> dict[Routine, set[Routine]]:
        return transitive_closure(self._callees)

    @cached_property
    def _reachable(self) -> dict[Routine, set[Routine]]:
        """Also by calls that are in the source, but that this input did not need."""
        callees = self._callees
        edges = {one: callees[one] | set(filter(one.mentions, callees)) for one in callees}
        return transitive_closure(edges)


class Call:
    """One call of a function. A generator is one call, however often it resumes."""

    def __init__(
        self,
        recording: Recording,
        routine: Routine,
        given: Variables,
        outer: Variables,
        parent: "Call | None",
        line: int,
    ) -> None:
        self.recording = recording
        self.index = len(recording.calls)  # its place in `run.calls`
        self.routine = routine
        self.parent = parent
        self.called_from = line  # where the parent's statement starts, in its file or cell
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: list[Call] = []
        self.is_cache_hit = self.returned = False
        self.error: BaseException | None = None  # the exception that ended it
        self.last_line = 0  # where it ended or last yielded
        self.steps = 0  # its own statements, not those of its children
        self.loops = 0  # how often its `for` and `while` loops went round
        self.unseen = 0  # rounds of comprehensions and calls of libraries; varies with the version
        # The rest is as in an event: real objects, and the times at which to look at them.
        self.start = self.end = len(recording.events)
        self.given = self.given_at_end = given
        self.outer = self.outer_at_end = outer
        self.gave: Any = None
        self.yield_times: list[int] = [] if routine.is_generator else NEVER

    @property
    def name(self) -> str:
        """The function's name."""
        return self.routine.name

    @cached_property
    def values(self) -> Variables:
        """Copies of the arguments, as they were at the call."""
        return self._replica(self.start).twins(self.given)

    @cached_property
    def exit_values(self) -> Variables:
        """Copies of the very same objects, as they were when it ended."""
        return self._replica(self.end).twins(self.given_at_end)

    @property
    def outer_values(self) -> Variables:
        """Copies of its closure's variables and of the globals met so far, at the call."""
        return self._replica(self.start).twins(self.outer)

    @property
    def exit_outer_values(self) -> Variables:
        """The same variables, when it ended."""
        return self._replica(self.end).twins(self.outer_at_end)

    @property
    def result(self) -> Any:
        """A copy of what it returned, as that was then."""
        return self._result if id(self.gave) in self.recording.heap.histories else self.gave

    @cached_property
    def _result(self) -> Any:
        return self._replica(self.end).twin(self.gave)

    @cached_property
    def yielded(self) -> list[Any]:
        """Copies of what it yielded, each as it was then."""
        events = self.recording.events
        return [self._replica(time).twin(events[time][4]) for time in self.yield_times]

    @property
    def arguments(self) -> dict[str, str]:
        """Each argument as text, as it was at the call."""
        return {name: describe(value) for name, value in self.values.items()}

    @property
    def changed_arguments(self) -> tuple[str, ...]:
        """The names of the arguments that the call did not leave as it found them."""
        return self._changed(self.given, self.given_at_end)

    @property
    def changed_variables(self) -> tuple[str, ...]:
        """Those arguments, and the closure and global variables of which the same is true."""
        outer = self._changed(self.outer, self.outer_at_end)
        return tuple(dict.fromkeys(self.changed_arguments + outer))

    def _changed(self, before: Variables, after: Variables) -> tuple[str, ...]:
        same = self.recording.heap.same
        return tuple(
            name
            for name, value in before.items()
            if same([value], self.start, [after.get(name, UNBOUND)], self.end) is False
        )

    @property
    def label(self) -> str:
        """The call as it would be written, such as `fib(3)` or `Node(30).height()`."""
        texts = self.brief_arguments(self.labeller_at(self.start))
        receiver = f"{texts.pop('self')}." if "self" in texts else ""
        return receiver + call_text(self.name, texts.values())

    def brief_arguments(self, labeller: Labeller) -> dict[str, str]:
        """The arguments, short enough for a label. The labeller must be at the call's start."""
        given = self.given
        if "self" in given and not self.recording.tells_apart(self.routine):
            given = {name: value for name, value in given.items() if name != "self"}
        return labeller.arguments(self.routine, given, self.parent.given if self.parent else {})

    def labeller_at(self, time: int) -> Labeller:
        return Labeller(self.recording.node_classes, self._replica(time))

    def ancestors(self) -> Iterator["Call"]:
        """Its parent, then that call's parent, and so on."""
        call = self.parent
        while call is not None:
            yield call
            call = call.parent

    def _replica(self, time: int) -> Replica:
        return Replica(self.recording.heap, time)

    def __repr__(self) -> str:
        return f"<Call {self.label}>"
