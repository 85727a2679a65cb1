"""What observing a function writes down. All of it is JSON; values are in `encode`'s form."""

from typing import NotRequired, TypedDict

from coursework.exercises.values import Json


class CallNote(TypedDict):
    name: str
    label: str
    parent: int | None
    line: int  # the last that it ran
    gave: str | None  # its result as text; None if it never returned
    # Only where the call stands for an instance of the exercise itself:
    arguments: NotRequired[Json]
    result: NotRequired[Json]
    changed: NotRequired[list[str]]  # the arguments that it did not leave as it found them


class Fault(TypedDict):
    """An exception, or the recorder's stop."""

    kind: str  # the exception's name, or the kind of stop
    is_stop: bool
    repeats: bool  # whether the recursion met the same arguments again
    descent: list[str]  # for runaway recursion: the call that repeats, or the first few
    message: str
    call: int | None
    statement: str


class RunNote(TypedDict):
    """One input. The runs end with the first that has to be stopped."""

    result: Json
    fault: Fault | None
    printed: str
    steps: int
    nesting: int  # the most calls of one function that were open at once
    work_within: int  # statements and rounds of comprehensions, in or below a recursive call
    work_outside: int
    aliased: bool  # whether the result holds the very same list twice
    calls: list[CallNote]  # empty if there were too many to keep
    alone: NotRequired[Json]  # the result without the earlier runs, if those left anything behind


class Slip(TypedDict):
    function: str
    statement: str
    variable: str


class FunctionNotes(TypedDict):
    name: str
    blank: bool
    fingerprint: str
    mentions_itself: bool
    library: list[str]  # the qualified names of the library functions that it mentions
    solver: str | None  # one of the course's that it called; the runs end there
    runs: list[RunNote]
    recursive_names: list[str]
    recursion: str  # "needed"; or else "absent", "shallow", "idle" or "token"
    dropped: Slip | None
    not_undone: Slip | None
    repeated_row: Slip | None
    overwritten: Slip | None
    in_loops: dict[str, Slip]  # by their names in `slips.SLIPS`
