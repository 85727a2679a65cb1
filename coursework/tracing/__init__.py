"""The recorder: it watches any function run, for the player and for the exercise checks."""

from coursework.tracing.calls import Call, Kind
from coursework.tracing.heap import Abridged
from coursework.tracing.recorder import Recorder, trace
from coursework.tracing.reprs import describe, describe_error
from coursework.tracing.run import TracedRun
from coursework.tracing.source import (
    Origin,
    Routine,
    code_of,
    global_names,
    nested_codes,
    origin_of_class,
    origin_of_file,
)
from coursework.tracing.states import State
from coursework.tracing.stops import Stop

__all__ = [
    "Abridged",
    "Call",
    "Kind",
    "Origin",
    "Recorder",
    "Routine",
    "Run",
    "State",
    "Stop",
    "TracedRun",
    "code_of",
    "describe",
    "describe_error",
    "global_names",
    "nested_codes",
    "origin_of_class",
    "origin_of_file",
    "trace",
]
