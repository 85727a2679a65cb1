"""From the sandbox's reply, which may be forged, to a result that gives no answer away."""

from dataclasses import asdict, dataclass

from coursework.classroom.sandbox.running import Stopped
from coursework.classroom.student.results import PASSED, Result
from coursework.classroom.student.tabling import from_table
from coursework.exercises import Exercise, Report, WriteFunction, judge
from coursework.exercises.data import Json, decode, encode
from coursework.exercises.judging.comparing import shown
from coursework.exercises.judging.evidence import first_failure
from coursework.exercises.observing.functions import CALLS_KEPT

LONGEST_MESSAGE = 1_000
CRASHED = "Python ended before the check was done, by a crash, an exit or a lack of memory."


@dataclass(frozen=True)
class Verdict:
    result: Result
    failing: Json = None  # the input, in the form that a request has it
    is_telling: bool = False  # whether the result may repeat what the student's code has seen

    @classmethod
    def from_json(cls, data: Json) -> "Verdict":
        return cls(Result(**data["result"]), data["failing"], data["is_telling"])


def stopped(how: Stopped, seconds: int) -> Verdict:
    if how is Stopped.OUT_OF_TIME:
        return Verdict(Result("too-slow", f"It was stopped at the limit of {seconds} seconds."))
    return Verdict(Result("crashes", CRASHED))


def verdict_on(table: Json, request: Json, replay: Json, reply: Json) -> Json:
    """The `Verdict`, as JSON. `replay` is the input on which the player's frames were taken."""
    try:
        return asdict(_verdict(from_table(table), request, replay, reply))
    except Exception:  # the student's code has written to the reply
        return asdict(Verdict(Result("crashes", "The code interfered with the check.")))


def _verdict(exercise: Exercise, request: Json, replay: Json, reply: Json) -> Verdict:
    if "error" in reply:
        message = f"Setting up the answer raised `{str(reply['error'])[:LONGEST_MESSAGE]}`."
        return Verdict(Result("raises", message), is_telling=True)
    observation = reply["observation"]
    if sum(len(run["calls"]) for run in observation.get("runs", [])) > CALLS_KEPT:
        raise ValueError("No true observation has so many calls.")
    report = judge(exercise, request, observation)
    message = report.message[:LONGEST_MESSAGE]
    if report.failing_input is None:
        return Verdict(Result(report.diagnosis or PASSED, message), is_telling=not report.passed)
    assert report.diagnosis is not None
    if not isinstance(exercise, WriteFunction):
        (word,) = report.failing_input
        return Verdict(Result(report.diagnosis, message, repr(word), report.exhibit), word, True)

    cases = [tuple(case) for case in decode(request["inputs"])]
    failure = first_failure(exercise, cases, observation)
    assert failure is not None
    failing = encode(list(report.failing_input))
    result = Result(
        report.diagnosis,
        message.removeprefix(failure.remark).strip(),  # a remark tells part of the right answer
        f"{exercise.answer_name}({', '.join(map(shown, report.failing_input))})",
        _player(reply, report) if failing == replay else "",
    )
    return Verdict(result, failing, is_telling=True)


def _player(reply: Json, report: Report) -> str:
    return ""
