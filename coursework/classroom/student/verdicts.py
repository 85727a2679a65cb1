"""Judging what an answer did in the sandbox.

The observation that comes in may be forged. The `Result` that goes out has no expected value.
"""

import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib import import_module

from coursework.classroom.sandbox.jobs import Ending, Job, Sandbox
from coursework.classroom.sandbox.worker import Channel
from coursework.classroom.student.notebook import Notebook, typed_answer
from coursework.classroom.student.questions import Group, PosedQuestion
from coursework.classroom.student.results import DEFERRED, PASSED, UNFINISHED, UNTOUCHED, Result
from coursework.classroom.student.tables import ValueExercise, from_table, is_one_of_many, to_table
from coursework.exercises import Exercise, Report, WriteFunction, judge, observe
from coursework.exercises.judgement.compare import shown
from coursework.exercises.observer.functions import CALLS_KEPT
from coursework.exercises.quizzes.ask import TRY_AGAIN, reply_to
from coursework.exercises.values import Json, decode, encode
from coursework.support import InputError

MAX_TEXT = 1_000
CRASHED = "Python ended before the check was done, by a crash, an exit or a lack of memory."
UNTRIED = "it is right as far as it was checked, but too slow for the larger inputs"
COMPUTED = "the answer is not written out as a value"
UNREADABLE = "the answer could not be read"

_JUDGING = threading.Lock()  # a prediction's key comes from the recorder, which takes over stdout


class Scheme:
    """How variant `index` of `question` is marked.

    A `seed` adds the hidden inputs and the key. Without one it knows no more than a release does.
    """

    def __init__(self, question: PosedQuestion, index: int, seed: str | None = None) -> None:
        original = question.exercise(index)
        self.question = question
        self.table = to_table(original, seed)
        self.exercise = from_table(self.table, None if seed is None else original)
        self.request = self.exercise.request()
        self.inputs: list[Json] = self.request.get("inputs", [])
        self.small = self.inputs[: self.request.get("small")]
        self.visible: list[Json] = original.request().get("inputs", [])
        self.is_typed = self.table["kind"] == "value"  # a prediction or a quiz, which is never run
        self.is_deferred = seed is None and is_one_of_many(original)
        self.groups = (
            {} if seed is None else {each: self._inputs_of(each) for each in question.groups}
        )

    def _inputs_of(self, group: Group) -> list[Json]:
        """Return the inputs that are in `group`. Refuse a group that has none."""
        about = f"The group {group.name!r} of {self.question.name!r}"
        if not isinstance(self.exercise, WriteFunction):
            raise InputError(f"{about} has no inputs: only a function has them.")
        try:
            inputs = [case for case in self.inputs if group.when(*decode(case))]
        except Exception as error:
            raise InputError(f"{about} cannot sort the inputs: {error!r}.") from error
        if not inputs:
            raise InputError(f"{about} has no inputs. Add some, or change its `when`.")
        return inputs

    def request_for(self, inputs: list[Json]) -> Json:
        """Return the request, with only those of its inputs that are among `inputs`."""
        kept = [case for case in self.inputs if case in inputs]
        return self.request | {"inputs": kept, "small": sum(case in inputs for case in self.small)}


@dataclass(frozen=True)
class Verdict:
    """The result of one run of an answer, with what the examiner needs for its next step."""

    result: Result
    failing: Json = None  # the input, in the form that a request has it
    replay: Json = None  # what to record for the player
    may_leak: bool = False  # whether the result may repeat an input that the answer has seen
    right: Sequence[int] = ()  # the positions of the inputs that were run, and were right
    keeps_rules: bool = False  # whether it recursed if it had to, and used nothing ruled out

    @property
    def outcome(self) -> str:
        """Return the code of the result's outcome, such as "passed"."""
        return self.result.outcome


def judge_observation(sandbox: Sandbox, scheme: Scheme, request: Json, seen: Json) -> Verdict:
    """Judge what was `seen` of an answer to `request`: an observation, an `Ending`, or None.

    `scheme` says how the question is marked. A grammar is judged inside `sandbox`.
    """
    name, seconds = scheme.question.answer_name, scheme.question.seconds
    if seen is None:
        return Verdict(Result(UNTOUCHED, f"Nothing is called `{name}` once the notebook has run."))
    if isinstance(seen, Ending):
        return _stopped(seen, seconds)
    if scheme.table["kind"] == "grammar":
        # A grammar is only text, but searching it can take any amount of time and memory.
        evidence = {"table": scheme.table, "request": request, "seen": seen, "seconds": seconds}
        loading = (import_module, ["coursework.exercises.judgement.grammar"])
        judged = sandbox.run(Job(judge_grammar, evidence, [loading], 4 * seconds))
        if judged.ending is not Ending.FINISHED:
            return _stopped(judged.ending, seconds)
        return Verdict(**judged.replies[0] | {"result": Result(**judged.replies[0]["result"])})
    verdict = _verdict(scheme.exercise, request, seen)
    if verdict.outcome != PASSED:
        return verdict
    if scheme.is_deferred:
        return Verdict(Result(DEFERRED))
    # A slow answer may pass without finishing every input, but not without any of a whole kind.
    hidden = [case for case in scheme.inputs if case not in scheme.visible]
    for inputs in (hidden, *scheme.groups.values()):
        asked = {at for at, case in enumerate(request["inputs"]) if case in inputs}
        if asked and asked.isdisjoint(verdict.right):
            return replace(verdict, result=replace(verdict.result, doubt=UNTRIED))
    return verdict


def judge_grammar(channel: Channel, table: Json, request: Json, seen: Json, seconds: int) -> bool:
    """Reply with the verdict on the grammar that was `seen`. This job runs no student's code.

    `table` is the exercise, and `request` what was asked. The reply goes to `channel`, within
    `seconds`.
    """
    channel.allow(seconds)
    channel.send(asdict(_verdict(from_table(table), request, seen)))
    return True


def _stopped(ending: Ending, seconds: int) -> Verdict:
    """Return the verdict on a run that came to `ending` early, having been allowed `seconds`."""
    results = {
        Ending.INTERRUPTED: Result(UNFINISHED, doubt="its run was killed or stood still, twice"),
        Ending.OUT_OF_TIME: Result(
            "too-slow", f"It was stopped at the time limit, of {seconds} s."
        ),
        Ending.CRASHED: Result("crashes", CRASHED),
    }
    return Verdict(results[ending])


def _verdict(exercise: Exercise, request: Json, observation: Json) -> Verdict:
    """Judge the `observation` made for `request` of `exercise`. If that fails, return a verdict in
    doubt.
    """
    try:
        if sum(len(run["calls"]) for run in observation.get("runs", [])) > CALLS_KEPT:
            raise ValueError("No true observation has so many calls.")
        with _JUDGING:
            report = judge(exercise, request, observation)
        verdict = _as_verdict(exercise, report)
        return replace(verdict, right=report.right, keeps_rules=report.keeps_rules)
    except Exception as error:
        doubt = f"judging it raised {type(error).__name__}, from a fault in it or in the question"
        return Verdict(Result("crashes", "Its results could not be judged.", doubt=doubt))


def _as_verdict(exercise: Exercise, report: Report) -> Verdict:
    """Return what `report` says, without its remark and expected value, which give a key away."""
    if report.diagnosis == UNTOUCHED:
        message = f"`{exercise.answer_name}` is untouched, or is not a {exercise.kind}."
        return Verdict(Result(UNTOUCHED, message))
    message, doubt = report.message[:MAX_TEXT], report.doubt[:MAX_TEXT]
    result = Result(report.diagnosis or PASSED, message, doubt=doubt)
    if report.failing_input is None:
        return Verdict(result, may_leak=not report.passed)
    if not isinstance(exercise, WriteFunction):
        word = report.failing_input[0]
        return Verdict(replace(result, call=repr(word), player=report.exhibit), word, may_leak=True)
    details = dict(report.details)
    result = replace(
        result,
        call=f"{exercise.answer_name}({', '.join(map(shown, report.failing_input))})",
        gave=(details.get("Yours") or details.get("It leaves", ""))[:MAX_TEXT],
        in_place="It leaves" in details,
        line=(report.statement or "")[:MAX_TEXT],
    )
    return Verdict(result, encode(list(report.failing_input)), report.replay, may_leak=True)


def judge_typed_answer(scheme: Scheme, notebook: Notebook) -> Result:
    """Judge the prediction or quiz of `scheme` by what is typed in `notebook`, without running
    it.
    """
    exercise = scheme.exercise
    value, is_literal = typed_answer(notebook, scheme.question)
    given = f"The answer given was `{shown(value)}`."
    if value is ...:
        return Result(UNTOUCHED, f"`{exercise.answer_name}` is untouched.")
    if not isinstance(exercise, ValueExercise):
        result = _verdict(exercise, scheme.request, observe(scheme.request, value)).result
        doubt = result.doubt if is_literal or result.outcome == PASSED else COMPUTED
        return replace(result, message=f"{given} {result.message}", doubt=doubt)
    if exercise.quiz is None:
        return Result(DEFERRED, doubt="" if is_literal else COMPUTED)
    with _JUDGING:
        reply = reply_to(exercise.quiz, value)
    if reply.correct is None:
        return Result("wrong-step", given, doubt=UNREADABLE if is_literal else COMPUTED)
    message = f"The answer given was `{reply.answer}`. {reply.explanation.removesuffix(TRY_AGAIN)}"
    return Result(PASSED if reply.correct else "wrong-step", message.rstrip())
