"""The search for a repair, by generate and validate.

Single edits come first, the commonest slips first. Then come pairs, each built on an edit that
changed the outcome. A quick trial weeds out the candidates, and what is left must pass the whole
check. The budget is in steps, so the search ends at the same point on every machine.
"""

import ast
import heapq
from collections.abc import Container, Iterator
from typing import NamedTuple

from coursework.exercises.judgement import judge
from coursework.exercises.judgement.blame import Failure
from coursework.exercises.mutation import Edit, edits
from coursework.exercises.observer import observe
from coursework.exercises.observer.notes import Finding
from coursework.exercises.observer.source import Location
from coursework.exercises.repair.namespace import Stopped
from coursework.exercises.repair.program import Program
from coursework.exercises.repair.suite import Outcome, Suite
from coursework.exercises.repair.trial import MAX_FRAMES, Trial

MAX_STEPS = 1_050_000  # for the whole search
MAX_STEPS_FOR_SINGLES = 800_000
MAX_STEPS_FOR_RIVALS = 150_000
STEPS_PER_CANDIDATE, STEPS_PER_LINE = 80, 11  # the charges for compiling it
STEPS_PER_RUN = 30
STEPS_PER_EDIT = 15
STEPS_PER_FRAME = 200  # of a runaway, which is slow to record
STEPS_PER_RECORDED_STEP, MAX_RECORDING_CHARGE = 3, 600_000  # for what the check has done already
FIRST_ALLOWANCE = 1_500  # the steps for one run, before anything is known of what it needs
SPARE_FRAMES = 50  # for a first look; most runaways need go no deeper
GROWTH = 30  # in steps, from one input to the next
MAX_REFUTERS = 6
MAX_HALVES = 30
SUSPECT_BONUS = 1  # off the cost of an edit to the line where the run shows a slip
KINSHIP_BONUS = 2  # one misunderstanding often makes two slips alike, or in one line
MAX_PAIR_COST = 9  # two odd edits on different lines more often make up for a slip than cure it
RIVAL_MARGIN = 0.9  # in cost
SPEED_UPS = {"twice", "own-memo", "no-memo", "unstored", "not-passed"}
# The slips that no other looks like, so that there is no need to look for a rival.
UNMISTAKABLE = {
    *("dropped", "print", "yield-from", "scope", "wrong-scope", "gives-none", "same-row"),
    *("cache", "undo", "copy", "default", "memo-key", "reset", "base-case"),
}
EXTRA_SEEDS = ("luck", "more luck")  # for inputs that only guard against a repair that fits by luck
BROKEN = Outcome("runaway", "it does not get as far as this input")


class Repair(NamedTuple):
    """Edits with which an answer passes. The first matters most to the input on the card."""

    edits: tuple[Edit, ...]
    rival: Edit | None = None  # another repair, about as likely, on another line


class Half(NamedTuple):
    """An edit that is no repair, but may be half of one."""

    rank: float
    edit: Edit
    still_wrong: int  # the number of an input


class Search:
    """One search for a repair of `program`, whose run shows `fact` and executes those lines."""

    def __init__(
        self, program: Program, failure: Failure, fact: Finding, executed: Container[Location]
    ) -> None:
        exercise, runs = failure.exercise, failure.notes["runs"]
        self._program, self._failure, self._fact, self._executed = program, failure, fact, executed
        extras = (case for seed in EXTRA_SEEDS for case in exercise.cases(seed))
        self._suite = Suite(exercise, [*failure.cases, *extras])
        recorded = sum(run["steps"] for run in runs) + STEPS_PER_FRAME * failure.run["depth"]
        self._spent = min(STEPS_PER_RECORDED_STEP * recorded, MAX_RECORDING_CHARGE)
        self._frames = SPARE_FRAMES + 2 * max(
            [0, *(run["depth"] for run in runs if not run["fault"])]
        )
        self._allowance = FIRST_ALLOWANCE
        self._refuters: list[int] = []  # inputs on which a candidate has failed, the latest first
        self._probe: list[int] = []  # the input that fails, after those that must run first
        self._symptom = BROKEN  # what the program does with that input, unedited

    def find_repair(self) -> Repair | None:
        """Return the likeliest repair that the budget allows, or None."""
        if not self._reproduce():
            return None
        costs = self._costs()
        speed_ups = {edit: cost for edit, cost in costs.items() if edit.kind in SPEED_UPS}
        halves: dict[object, Half] = {}  # one of any that behave alike
        for edit, cost in costs.items():
            if self._spent > MAX_STEPS_FOR_SINGLES:
                break
            if not self._may_matter(edit) or (outcome := self._outcome(edit)) == self._symptom:
                continue
            if not outcome.is_right:
                is_progress = self._symptom.kind != outcome.kind == "wrong"
                rank = cost + 3 - is_progress - 2 * (edit.kind in UNMISTAKABLE)
                if outcome.kind == "wrong" or edit.kind in UNMISTAKABLE or self._is_suspect(edit):
                    halves.setdefault((edit.line, outcome), Half(rank, edit, self._probe[-1]))
            elif (wrong := self._first_wrong(edit)) is None:
                # Two everyday slips are likelier than an odd one, whose cure only hides them.
                plain = [half for half in halves.values() if half.edit.kind in UNMISTAKABLE]
                plain = [half for half in plain if 2 * half.edit.cost <= edit.cost + 0.5]
                pair = self._pair(plain, {half.edit: half.edit.cost for half in plain})
                return pair or Repair(
                    self._by_effect(*self._needed(edit)), self._rival(edit, costs)
                )
            elif (
                self._suite.exercise.speed_counts
                and self._is_late(wrong)
                and (pair := self._pair([Half(cost, edit, self._probe[-1])], speed_ups))
            ):
                return pair
            else:
                rank = cost - 1 + 2 * (wrong < self._probe[-1])  # it may spoil what was right
                halves.setdefault((edit.line, wrong), Half(rank, edit, wrong))
        if self._fact.code == "wrong-strategy":  # two odd edits would only imitate the right one
            halves = {key: half for key, half in halves.items() if half.edit.kind in UNMISTAKABLE}
        return self._pair(sorted(halves.values(), key=lambda half: half.rank)[:MAX_HALVES], costs)

    def _reproduce(self) -> bool:
        """Find the input on which the unedited program fails. Tell whether it is the card's.

        It may be a later one, if state that the student's own calls left made the answer fail.
        """
        trial, most, small = self._start(), 0, self._failure.small
        for at, outcome in self._run_in_turn(trial, len(self._failure.cases)) if trial else ():
            assert trial is not None
            if outcome.is_right:
                most = max(most, trial.steps)
                continue
            if outcome.kind in ("wrong", "error"):
                self._allowance += 5 * trial.steps
            elif outcome.kind == "stop" and at >= small:
                self._allowance += self._suite.exercise.max_steps // 10
            elif outcome.kind == "stop" and most:  # most candidates will use all they are allowed
                self._allowance = min(FIRST_ALLOWANCE, GROWTH * (most + 10))
            self._probe = [at]
            if needs_earlier := self._outcome().is_right:
                self._probe = list(range(at + 1))
            elif at >= small:  # a wild edit should meet a small input first
                self._probe = [small // 2, small - 1, at]
            self._symptom = self._outcome()
            return needs_earlier or at == self._failure.position or self._failure.run["is_slow"]
        return False

    def _costs(self) -> dict[Edit, float]:
        """Return the edits to try, cheapest first, with their costs."""
        candidates = edits(self._program.listing)
        self._spent += STEPS_PER_EDIT * len(candidates)
        if self._failure.run["is_slow"]:
            candidates = [edit for edit in candidates if edit.kind in SPEED_UPS]
        elif self._fact.strength == "certain" and self._fact.lines:  # the card will quote that line
            candidates = list(filter(self._is_suspect, candidates))
        costs = {edit: edit.cost - SUSPECT_BONUS * self._is_suspect(edit) for edit in candidates}
        return dict(sorted(costs.items(), key=lambda pair: pair[1]))

    def _is_suspect(self, edit: Edit) -> bool:
        """Tell whether `edit` changes the line on which the run shows a slip or a cause."""
        fact = self._fact
        return fact.strength != "symptom" and fact.lines == self._program.source.quote(edit.node)

    def _may_matter(self, edit: Edit) -> bool:
        """Tell whether the failing run reaches `edit`. An expression that it skips is no cure."""
        listing, source = self._program.listing, self._program.source
        return any(
            isinstance(part.node, ast.stmt)
            or listing.function_of(listing.statement_of(part.node)) is None
            or self._failure.run["is_slow"]
            or source.location(listing.statement_of(part.node)) in self._executed
            or isinstance(listing.statement_of(part.node), ast.FunctionDef)
            for part in edit.parts or (edit,)
        )

    def _needed(self, edit: Edit) -> list[Edit]:
        """Return the parts of the repair `edit` without which the answer would not pass."""
        parts = list(edit.parts or (edit,))
        for part in edit.parts:
            others = [each for each in parts if each is not part]
            if others and self._first_wrong(*others) is None:
                parts = others
        return parts

    def _by_effect(self, *made: Edit) -> tuple[Edit, ...]:
        """Return the parts of the edits `made`, the one that most affects the failure first."""
        outcomes = {part: self._outcome(part) for edit in made for part in edit.parts or (edit,)}
        return (
            *sorted(
                outcomes,
                key=lambda part: (
                    not self._is_suspect(part),
                    not outcomes[part].is_right,
                    outcomes[part] == self._symptom,
                ),
            ),
        )

    def _rival(self, found: Edit, costs: dict[Edit, float]) -> Edit | None:
        """Return a repair of another line that costs about as much as `found`, if there is one.

        When two lines disagree, either can be changed to suit the other.
        """
        limit, location = self._spent + MAX_STEPS_FOR_RIVALS, self._program.source.location
        lines = {location(part.node) for part in found.parts or (found,)}
        is_settled = found.kind in UNMISTAKABLE | SPEED_UPS or self._fact.code == "wrong-strategy"
        for edit, cost in () if is_settled else costs.items():
            if cost > costs[found] + RIVAL_MARGIN or self._spent > min(limit, MAX_STEPS):
                break
            is_next = cost >= costs[found] and location(edit.node) not in lines and not edit.parts
            may_work = is_next and self._may_matter(edit) and self._outcome(edit).is_right
            if may_work and self._first_wrong(edit) is None:
                return edit
        return None

    def _pair(self, halves: list[Half], costs: dict[Edit, float]) -> Repair | None:
        """Return a repair that is made of one of `halves` and one of the edits in `costs`."""

        def pairs(half: Half) -> Iterator[tuple[float, Half, Edit]]:
            def cost(edit: Edit) -> float:
                is_alike = edit.recipe is not None and edit.recipe == half.edit.recipe
                return costs[edit] - KINSHIP_BONUS * (is_alike + (edit.line == half.edit.line))

            return ((1.5 * half.rank + cost(edit), half, edit) for edit in sorted(costs, key=cost))

        for _, half, other in heapq.merge(*map(pairs, halves), key=lambda pair: pair[0]):
            if self._spent > MAX_STEPS:
                break
            both, is_apart = (half.edit, other), other.line != half.edit.line
            cancel_out = half.edit.kind == other.kind == "off-by-one"
            is_far_fetched = is_apart and (
                half.edit.cost + other.cost > MAX_PAIR_COST or cancel_out
            )
            if other is half.edit or is_far_fetched or not half.edit.fits_with(other):
                continue
            self._spent += 2 * STEPS_PER_CANDIDATE * (not is_apart)  # a new line to compile
            quick = sorted({*self._probe[:-1], half.still_wrong})
            if self._first_refuter(both, quick) is None and self._first_wrong(*both) is None:
                return Repair(self._by_effect(*both))
        return None

    def _outcome(self, *made: Edit) -> Outcome:
        """Return what the program does with the failing input, once the edits are `made`."""
        trial = self._start(*made)
        if trial is None or not all(self._run(trial, at).is_right for at in self._probe[:-1]):
            return BROKEN
        return self._run(trial, self._probe[-1])

    def _first_refuter(self, made: tuple[Edit, ...], numbers: list[int]) -> int | None:
        """Return the first of the inputs `numbers` that the edited program plainly gets wrong."""
        trial = self._start(*made)
        for at in numbers:
            outcome = self._run(trial, at) if trial else BROKEN
            if not outcome.is_right:
                is_just_long = trial and outcome.kind in ("stop", "runaway") and self._is_late(at)
                return None if is_just_long else at
        return None

    def _first_wrong(self, *made: Edit) -> int | None:
        """Return an input that the edited program gets wrong, or None if it passes the check."""
        wrong = self._first_refuter(made, sorted({*self._refuters[:MAX_REFUTERS]}))
        if wrong is not None or not (trial := self._start(*made)):
            return wrong or 0
        for at, outcome in self._run_in_turn(trial, len(self._suite.cases)):
            if (
                outcome.kind == "stop"
                and self._is_late(at)
                and not self._suite.exercise.speed_counts
            ):
                break  # it is right as far as it can be tried, and only slow
            if not outcome.is_right:
                self._refuters.insert(0, at)
                return at
        request = self._suite.exercise.request() | {"brief": True}
        notes = observe(request, self._program.function(*made))
        self._spent += sum(STEPS_PER_RECORDED_STEP * (run["steps"] + 100) for run in notes["runs"])
        return None if judge(self._suite.exercise, request, notes) else self._probe[-1]

    def _is_late(self, at: int) -> bool:
        """Tell whether input `at` is a large one, and comes after the one that fails."""
        return at >= self._failure.small and at > self._probe[-1]

    def _run_in_turn(self, trial: Trial, count: int) -> Iterator[tuple[int, Outcome]]:
        """Yield the outcomes of `trial` on the first `count` inputs, allowing more for each."""
        most = 1
        for at in range(count):
            extra = GROWTH * most if at < self._failure.small else self._suite.exercise.max_steps
            yield at, self._run(trial, at, extra)
            most = max(most, trial.steps)

    def _start(self, *made: Edit) -> Trial | None:
        """Return a trial with the edits `made`, or None if that does not compile or start."""
        self._spent += STEPS_PER_CANDIDATE + STEPS_PER_LINE * len(self._program.listing.lines)
        try:
            return self._program.trial(*made)
        except (Exception, Stopped):
            return None

    def _run(self, trial: Trial, at: int, extra: int = 0) -> Outcome:
        """Run `trial` on input `at`, with `extra` steps beyond the allowance, and charge for it."""
        allowed = min(self._allowance + extra, self._suite.exercise.max_steps)
        may_be_deep = extra > 0 or at >= self._failure.small
        outcome = self._suite.attempt(trial, at, allowed, self._frames + MAX_FRAMES * may_be_deep)
        self._spent += STEPS_PER_RUN + trial.steps + trial.charge + len(outcome.text) // 2
        return outcome
