"""A failing input, run again line by line for the player."""

from collections.abc import Callable, Sequence
from typing import Any

from coursework.exercises.data import Json
from coursework.exercises.observing.runs import record
from coursework.exercises.observing.state import State
from coursework.exercises.observing.survey import Survey
from coursework.player import Frames


def replay(
    answer: Callable[..., Any], inputs: Sequence[Json], max_steps: int, focus: int | None = None
) -> Frames:
    """The player's frames for the last of the inputs, opened at the call numbered `focus`.

    The other inputs run first, unrecorded, to leave behind whatever they left in the check.
    """
    with State(Survey(answer)):
        for arguments in inputs[:-1]:
            record(answer, arguments, max_steps)
        run = record(answer, inputs[-1], max_steps, lines=True)
    frames = run.frames(at=focus if focus is not None and focus < len(run.calls) else None)
    if run.error is not None:
        frames.notice = ""  # the report has said what went wrong
    return frames
