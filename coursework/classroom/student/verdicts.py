"""From the sandbox's reply, which may be forged, to a result that gives no answer away."""

from dataclasses import asdict, dataclass, replace

from coursework.classroom.sandbox.running import Stopped
from coursework.classroom.student.results import PASSED, Result
from coursework.classroom.student.tabling import from_table
from coursework.exercises import Exercise, WriteFunction, judge
from coursework.exercises.judgement.compare import shown
from coursework.exercises.observer.functions import CALLS_KEPT
from coursework.exercises.values import Json, encode
from coursework.player import Player
from coursework.support import CourseworkError

LONGEST_TEXT = 1_000
CRASHED = "Python ended before the check was done, by a crash, an exit or a lack of memory."


@dataclass(frozen=True)
class Verdict:
    result: Result
    failing: Json = None  # the input, in the form that a request has it
    replay: Json = None  # what to record for the player
    is_telling: bool = False  # whether the result may repeat what the student's code has seen

    @classmethod
    def from_json(cls, data: Json) -> "Verdict":
        return cls(**data | {"result": Result(**data["result"])})


def stopped(how: Stopped, seconds: int) -> Verdict:
    if how is Stopped.OUT_OF_TIME:
        return Verdict(Result("too-slow", f"It was stopped at the limit of {seconds} seconds."))
    return Verdict(Result("crashes", CRASHED))


def verdict_on(table: Json, request: Json, reply: Json) -> Json:
    """The `Verdict`, as JSON."""
    try:
        return asdict(_verdict(from_table(table), request, reply))
    except Exception:  # the student's code has written to the reply
        return asdict(Verdict(Result("crashes", "The code interfered with the check.")))


def _verdict(exercise: Exercise, request: Json, reply: Json) -> Verdict:
    if "error" in reply:
        message = f"Setting up the answer raised `{str(reply['error'])[:LONGEST_TEXT]}`."
        return Verdict(Result("raises", message), is_telling=True)
    observation = reply["observation"]
    if sum(len(run["calls"]) for run in observation.get("runs", [])) > CALLS_KEPT:
        raise ValueError("No true observation has so many calls.")
    report = judge(exercise, request, observation)
    if report.diagnosis == "not-attempted":
        message = f"`{exercise.answer_name}` is untouched, or is not a {exercise.kind}."
        return Verdict(Result(report.diagnosis, message))
    # The report's remark, and its row of what was expected, would give the answer away.
    result = Result(report.diagnosis or PASSED, report.message[:LONGEST_TEXT])
    if report.failing_input is None:
        return Verdict(result, is_telling=not report.passed)
    if not isinstance(exercise, WriteFunction):
        (word,) = report.failing_input
        return Verdict(replace(result, call=repr(word), player=report.exhibit), word, None, True)
    result = replace(
        result,
        call=f"{exercise.answer_name}({', '.join(map(shown, report.failing_input))})",
        gave=dict(report.details)["Yours"][:LONGEST_TEXT],
        player=_player(reply.get("frames")),
    )
    return Verdict(result, encode(list(report.failing_input)), report.replay, True)


def _player(frames: Json) -> str:
    try:
        return Player.from_json(frames).html if frames else ""
    except CourseworkError:  # too big to show, or forged
        return ""
