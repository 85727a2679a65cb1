"""The recorder: it watches any function run, for the player and for the exercise checks."""

from coursework.tracing.calls import Call
from coursework.tracing.describing import describe, describe_error
from coursework.tracing.recorder import Recorder, trace
from coursework.tracing.run import Run
from coursework.tracing.snapshots import Abridged
from coursework.tracing.stops import Stop

__all__ = ["Abridged", "Call", "Recorder", "Run", "Stop", "describe", "describe_error", "trace"]
