"""The recorder: it watches any function run, for the player and for the exercise checks.

`recorder` runs the function under the trace functions in `dispatch` and `tracer`. They write a
`recording`: events, calls, and a `heap` of snapshots. `states` replays it, for `steps` to write
the player's frames and for `views` to draw. `labels` prints its values, and `copies` rebuilds them.
"""

from coursework.pictures.formatting import format_error, format_value
from coursework.pictures.origins import Origin, origin_of_class, origin_of_file
from coursework.tracing.heap import Abridged
from coursework.tracing.recorder import Recorder, trace
from coursework.tracing.recording import Call, Kind
from coursework.tracing.run import TracedRun
from coursework.tracing.source import code_of, global_names, is_generated, nested_codes
from coursework.tracing.states import State
from coursework.tracing.stops import Stop

__all__ = [
    "Abridged",
    "Call",
    "Kind",
    "Origin",
    "Recorder",
    "State",
    "Stop",
    "TracedRun",
    "code_of",
    "format_error",
    "format_value",
    "global_names",
    "is_generated",
    "nested_codes",
    "origin_of_class",
    "origin_of_file",
    "trace",
]
