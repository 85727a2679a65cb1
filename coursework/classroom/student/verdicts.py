"""From what the sandbox saw, which may be forged, to a result that gives no answer away."""

import threading
from dataclasses import asdict, dataclass, replace

from coursework.classroom.sandbox.jobs import Ending, Job, Sandbox
from coursework.classroom.sandbox.worker import Channel
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.results import DEFERRED, PASSED, UNFINISHED, UNTOUCHED, Result
from coursework.classroom.student.tables import (
    ValueExercise,
    from_table,
    is_one_of_many,
    to_table,
)
from coursework.exercises import Exercise, Report, WriteFunction, judge
from coursework.exercises.judgement.compare import shown
from coursework.exercises.observer.functions import CALLS_KEPT
from coursework.exercises.quizzes.ask import reply_to
from coursework.exercises.values import Json, decode, encode
from coursework.support import InputError

MAX_TEXT = 1_000
CRASHED = "Python ended before the check was done, by a crash, an exit or a lack of memory."
UNTRIED = "it is right on the visible inputs, but too slow to be checked on the hidden ones"
OUTSIDE = "most of its work is done outside its recursion"

_JUDGING = threading.Lock()  # a prediction's key comes from the recorder, which takes over stdout


class Scheme:
    """How one variant of a question is marked. A seed adds the hidden inputs."""

    def __init__(self, question: PosedQuestion, index: int, seed: str | None = None) -> None:
        original = question.exercise(index)
        self.question = question
        self.table = to_table(original, seed)
        self.exercise = from_table(self.table, original)
        self.request = self.exercise.request()
        self.inputs: list[Json] = self.request.get("inputs", [])
        self.visible: list[Json] = original.request().get("inputs", [])
        self.is_deferred = seed is None and is_one_of_many(original)
        self.groups = {} if seed is None else self._inputs_by_group()

    def _inputs_by_group(self) -> dict[str, list[Json]]:
        found = {}
        for group in self.question.groups:
            about = f"The group {group.name!r} of {self.question.name!r}"
            if not isinstance(self.exercise, WriteFunction):
                raise InputError(f"{about} has no inputs: only a function has them.")
            try:
                inputs = [case for case in self.inputs if group.when(*decode(case))]
            except Exception as error:
                raise InputError(f"{about} cannot sort the inputs: {error!r}.") from error
            if not inputs:
                raise InputError(f"{about} has no inputs. Add some, or change its `when`.")
            found[group.name] = inputs
        return found

    def request_for(self, inputs: list[Json]) -> Json:
        """The request, with only these of its inputs."""
        if "inputs" not in self.request:
            return self.request
        kept = {"inputs": [case for case in self.inputs if case in inputs]}
        if "small" in self.request:
            small = self.inputs[: self.request["small"]]
            kept["small"] = sum(case in inputs for case in small)  # type: ignore[assignment]
        return self.request | kept


@dataclass(frozen=True)
class Ruling:
    result: Result
    failing: Json = None  # the input, in the form that a request has it
    replay: Json = None  # what to record for the player
    is_telling: bool = False  # whether the result may repeat what the student's code has seen
    slow: tuple[int, ...] = ()  # the places of the inputs that it did not finish

    @property
    def outcome(self) -> str:
        return self.result.outcome


def verdict_on(sandbox: Sandbox, scheme: Scheme, request: Json, seen: Json | Ending) -> Ruling:
    seconds = scheme.question.seconds
    if isinstance(seen, Ending):
        return _stopped(seen, seconds)
    if scheme.table["kind"] != "grammar":
        with _JUDGING:
            verdict = _verdict(scheme.exercise, request, seen)
        return _qualified(verdict, scheme) if verdict.outcome == PASSED else verdict
    # A grammar is only text, but searching it can take any amount of time and memory.
    evidence = {"table": scheme.table, "request": request, "seen": seen, "seconds": seconds}
    job = Job(judge_grammar, evidence, [(load_grammars, [])], 4 * seconds)
    judged = sandbox.run(job, walled=False)
    if judged.ending is not Ending.FINISHED:
        return _stopped(judged.ending, seconds)
    (fields,) = judged.replies
    return Ruling(**fields | {"result": Result(**fields["result"])})


def _qualified(passed: Ruling, scheme: Scheme) -> Ruling:
    """A pass may rest on less than the question asks."""
    if scheme.is_deferred:
        return Ruling(Result(DEFERRED))
    hidden = set(range(len(scheme.visible), len(scheme.inputs)))
    if hidden and hidden.issubset(passed.slow):
        return replace(passed, result=replace(passed.result, doubt=UNTRIED))
    return passed


def judge_grammar(channel: Channel, table: Json, request: Json, seen: Json, seconds: int) -> bool:
    channel.allow(seconds)
    channel.send(asdict(_verdict(from_table(table), request, seen)))
    return True


def load_grammars() -> None:
    from coursework.grammars import Grammar

    Grammar("<s> ::= a").accepts("a")


def _stopped(ending: Ending, seconds: int) -> Ruling:
    if ending is Ending.INTERRUPTED:
        return Ruling(Result(UNFINISHED, doubt="its run was killed or stood still, twice"))
    if ending is Ending.OUT_OF_TIME:
        return Ruling(Result("too-slow", f"It was stopped at the time limit, of {seconds} s."))
    return Ruling(Result("crashes", CRASHED))


def _verdict(exercise: Exercise, request: Json, observation: Json) -> Ruling:
    try:
        if isinstance(exercise, ValueExercise):
            return _verdict_on_value(exercise, observation["value"])
        if sum(len(run["calls"]) for run in observation.get("runs", [])) > CALLS_KEPT:
            raise ValueError("No true observation has so many calls.")
        report = judge(exercise, request, observation)
        runs = observation.get("runs")
        places = range(len(request["inputs"]) if runs else 0)
        slow = tuple(at for at in places if at >= len(runs) or runs[at]["is_slow"])
        if report.passed:
            doubt = OUTSIDE if observation.get("works_outside") else ""
            return Ruling(Result(PASSED, report.message, doubt=doubt), slow=slow)
        return replace(_failure(exercise, report), slow=slow)
    except Exception as error:
        doubt = f"judging it raised {type(error).__name__}, from a fault in it or in the question"
        return Ruling(Result("crashes", "Its results could not be judged.", doubt=doubt))


def _verdict_on_value(exercise: ValueExercise, value: Json) -> Ruling:
    if value == encode(...):
        return _untouched(exercise)
    if exercise.quiz is None:
        return Ruling(Result(DEFERRED))
    is_right = reply_to(exercise.quiz, decode(value)).correct
    if is_right:
        return Ruling(Result(PASSED))
    doubt = "the answer could not be read" if is_right is None else ""
    message = f"The answer given was `{shown(decode(value))}`."
    return Ruling(Result("wrong-step", message, doubt=doubt), is_telling=True)


def _untouched(exercise: Exercise) -> Ruling:
    unsuitable = f", or is not a {exercise.kind}" * (exercise.kind != "prediction")
    return Ruling(Result(UNTOUCHED, f"`{exercise.answer_name}` is untouched{unsuitable}."))


def _failure(exercise: Exercise, report: Report) -> Ruling:
    if report.diagnosis == UNTOUCHED:
        return _untouched(exercise)
    # The report's remark, and its row of what was expected, would give the answer away.
    result = Result(str(report.diagnosis), report.message[:MAX_TEXT])
    if report.failing_input is None:
        return Ruling(result, is_telling=True)
    if not isinstance(exercise, WriteFunction):
        (word,) = report.failing_input
        return Ruling(replace(result, call=repr(word), player=report.exhibit), word, None, True)
    details = dict(report.details)
    gave = details.get("Yours") or details.get("It leaves", "")  # a drawing has neither
    result = replace(
        result,
        call=f"{exercise.answer_name}({', '.join(map(shown, report.failing_input))})",
        gave=gave[:MAX_TEXT],
        in_place="It leaves" in details,
    )
    return Ruling(result, encode(list(report.failing_input)), report.replay, True)
