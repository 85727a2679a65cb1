"""The search for a repair: generate and validate, ordered by spectrum-based fault localisation.

Single edits come first, the likeliest slips on the most suspect lines. Then come pairs, each built
on an edit that made some progress. The budget is in steps, so the outcome is the same everywhere.
"""

import ast
import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import sqrt
from typing import NamedTuple

from coursework.exercises.judgement.blame import Failure
from coursework.exercises.judgement.stops import ruled_out_name
from coursework.exercises.mutation import Edit, compound_edits, edits
from coursework.exercises.repair.bench import Bench, Outcome
from coursework.exercises.repair.namespace import Stopped
from coursework.exercises.repair.program import Program
from coursework.exercises.repair.trial import MAX_FRAMES, Trial, lines_run, nests
from coursework.exercises.values import decode, encode

MAX_STEPS = 1_400_000  # for the whole search
MAX_STEPS_FOR_SINGLES = 1_050_000
MAX_STEPS_FOR_PAIRS = 750_000
MAX_STEPS_FOR_MEASURING = 200_000  # the spectrum, and then the progress that edits make
STEPS_PER_CANDIDATE, STEPS_PER_LINE = 80, 11  # the charges for compiling it
STEPS_PER_RUN = 30
STEPS_PER_EDIT = 15
STEPS_PER_RECORDED_STEP, MAX_RECORDING_CHARGE = 3, 500_000  # for what the check has done already
FIRST_ALLOWANCE = 1_500  # the steps for one run, before anything is known of what it needs
SPARE_FRAMES = 50  # for a first look; most runaways need go no deeper
GROWTH = 30  # in steps, from one input to the next
SAMPLE = 40  # inputs, for measuring
MAX_KILLERS = 8
MAX_LEADS = 40
MIN_GAIN = 0.5
DETOUR_COST = 2  # in rank, for an edit that only gets the run further
KINSHIP_BONUS = 2  # in rank: one misunderstanding often makes two slips alike, or in one line
BREAKAGE_COST = 3  # for a second edit that, made alone, turns a wrong result into an error
MAX_PAIR_COST = 9  # two odd edits on different lines more often make up for a slip than cure it
RIVAL_MARGIN = 0.9  # in rank
MAX_STEPS_FOR_RIVALS = 300_000
# Added to an edit's cost, for a line that failing runs do not single out, or the blamed call skips.
SPECTRUM_WEIGHT, BLAME_WEIGHT = 1.5, 0.4
# The slips that no other looks like, and that can be named even though the answer has more.
UNMISTAKABLE = {
    *("dropped", "print", "yield-from", "scope", "wrong-scope", "gives-none", "same-row"),
    *("cache", "undo", "copy", "default", "memo-key", "reset"),
}
GUARDS = {"base-case", "empty", "zero"}
SPEED_UPS = {"twice", "own-memo", "no-memo", "unstored", "not-passed"}
EXTRA_SEEDS = ("luck", "more luck")  # for inputs that only guard against a repair that fits by luck
BROKEN = Outcome("runaway", "it does not get as far as this input")


@dataclass(frozen=True)
class Repair:
    """Edits that make every input right or, if not whole, the one shown. The first is to blame."""

    edits: tuple[Edit, ...]
    is_whole: bool = True
    rival: Edit | None = None  # another repair, about as likely, on another line


class Lead(NamedTuple):
    """An edit that is no repair, but may be half of one."""

    rank: float
    edit: Edit
    still_wrong: int  # an input
    gain: float = 0  # the share of failing inputs that it cures, if it cures the one shown


class Search:
    """One search. It starts by running the program as it is, up to its first failure."""

    def __init__(self, program: Program, failure: Failure) -> None:
        exercise, runs = failure.exercise, failure.notes["runs"]
        recorded = sum(run["steps"] for run in runs)
        self.spent = min(STEPS_PER_RECORDED_STEP * recorded, MAX_RECORDING_CHARGE)
        self.failing: int | None = None
        self.needs_earlier = False  # whether it fails only because of what earlier runs left
        self.suspect: Edit | None = None  # without a repair: on the line where edits help most
        self.program = program
        self._listing = program.listing
        self._failure = failure
        extras = (case for seed in EXTRA_SEEDS for case in exercise.cases(seed))
        self._bench = Bench(exercise, [*failure.cases, *extras])
        self._small = min(exercise.request()["small"], len(failure.cases))  # how many inputs are
        nesting = max((run["nesting"] for run in runs if not run["fault"]), default=0)
        self._frames = SPARE_FRAMES + 2 * nesting
        self._allowance = FIRST_ALLOWANCE
        self._killers: list[int] = []  # inputs that have refuted a candidate, the latest first
        self._probe: list[int] = []  # the input shown, after those that must run first
        self._symptom = BROKEN
        self._baseline: dict[int, Outcome] = {}
        self._executed: set[int] = set()  # the lines that the failing run reaches
        self._steps = 0  # of the latest run
        self._find_failure()

    def _find_failure(self) -> None:
        if (trial := self._start()) is None:
            return
        most = 0  # steps, on an input that it gets right
        for at, outcome in self._run_in_turn(trial, len(self._failure.cases)):
            if not outcome.is_right:
                self._note_failure(at, outcome, most)
                return
            most = max(most, trial.steps)

    def _note_failure(self, at: int, outcome: Outcome, most: int) -> None:
        self.failing, self._probe, is_small = at, [at], at < self._small
        if outcome.kind in ("wrong", "error"):
            self._allowance += 5 * self._steps
        elif outcome.kind == "stop" and not is_small:
            self._allowance += self._bench.exercise.max_steps // 10
        elif outcome.kind == "stop" and most:  # most candidates will use all that they are allowed
            self._allowance = min(FIRST_ALLOWANCE, GROWTH * (most + 10))
        self.needs_earlier = self.shown().is_right
        if self.needs_earlier:
            self._probe = list(range(at + 1))
        elif not is_small:  # a wild edit should meet a small input first
            self._probe = [self._small // 2, self._small - 1, at]
        self._symptom = self.shown()

    def repair(self) -> Repair | None:
        """The likeliest whole repair within the budget, or else a sure part of one."""
        ranked = self._ranked()
        changes: list[tuple[float, Edit, Outcome]] = []
        detours: dict[object, Lead] = {}  # the same wrong result, by another way
        self.shown()
        steps = self._steps
        for rank, edit in ranked:
            if self.spent > MAX_STEPS_FOR_SINGLES:
                break
            if not self._may_matter(edit):
                continue
            if (outcome := self.shown(edit)) != self._symptom:
                if outcome.is_right and self._is_repair(edit):
                    return self._plainer_pair(edit, changes) or self._with_rival(rank, edit, ranked)
                changes.append((rank, edit, outcome))
            elif outcome.kind == "wrong" and self._steps > steps:
                lead = Lead(rank + DETOUR_COST, edit, self._probe[-1])
                detours.setdefault((edit.line, edit.kind, self._steps), lead)
        leads = self._leads(changes)
        self.suspect = _most_help(leads)
        costs = {edit: edit.cost for _, edit in ranked}
        for _, edit, outcome in changes:
            if self._symptom.kind == "wrong" and outcome.kind == "error":
                costs[edit] += BREAKAGE_COST
        halves = sorted([*leads, *detours.values()], key=lambda lead: lead.rank)
        return self._pair(halves[:MAX_LEADS], costs) or self._part(leads)

    def speed_up(self) -> Repair | None:
        """A repair for an answer that is right, but too slow."""
        for edit in edits(self._listing):
            if edit.kind in SPEED_UPS and self.spent < MAX_STEPS and self._mends(edit):
                return Repair((edit,))
        return None

    # The order

    def _ranked(self) -> list[tuple[float, Edit]]:
        suspicion = self._spectrum()
        blamed_lines = self._blamed_lines()

        def rank(edit: Edit) -> float:
            doubt = 1 - max(suspicion.get(line, 0) for line in edit.lines)
            is_elsewhere = blamed_lines.isdisjoint(edit.lines)
            return edit.cost + SPECTRUM_WEIGHT * doubt + BLAME_WEIGHT * is_elsewhere

        small = edits(self._listing)
        ranked = [(rank(edit), edit) for edit in (*small, *compound_edits(self._listing, small))]
        self.spent += STEPS_PER_EDIT * len(ranked)
        return sorted(ranked, key=lambda pair: pair[0])

    def _spectrum(self) -> dict[int, float]:
        """Ochiai's measure for each line: high if the failing runs execute it, and no others."""
        self._executed = lines_run(self.shown)
        setup, trial = lines_run(self._start), self._start()
        assert trial is not None
        covered: dict[int, set[int]] = {}
        limit = self.spent + MAX_STEPS_FOR_MEASURING // 4
        for at in sorted({*range(min(SAMPLE, self._small)), self._probe[-1]}):
            if at == self.failing or self.spent < limit:
                covered[at] = setup | lines_run(partial(self._note_baseline, trial, at))
        failed = [lines for at, lines in covered.items() if not self._baseline[at].is_right]
        return {
            line: sum(line in lines for lines in failed)
            / sqrt(len(failed) * sum(line in lines for lines in covered.values()))
            for line in set[int]().union(*failed)
        }

    def _blamed_lines(self) -> set[int]:
        """Those that run in the call that is known to be at fault."""
        blame, trial = self._failure.blame, self._start()
        if not (blame and blame.arguments and trial):
            return self._executed

        def call() -> None:
            with suppress(Exception, Stopped):
                trial.run(decode(encode(list(blame.arguments))), self._failure.run["steps"])

        return lines_run(call)

    def _note_baseline(self, trial: Trial, at: int) -> None:
        self._baseline[at] = self._run(trial, at)

    def _may_matter(self, edit: Edit) -> bool:
        """An expression that the failing run never reaches cannot be the cure."""
        return isinstance(edit.node, ast.stmt) or not self._executed.isdisjoint(edit.lines)

    def _blaming(self, *made: Edit) -> Repair:
        """The repair, with the edit that matters most to the input shown put first."""
        parts = [part for edit in made for part in edit.parts or (edit,)]
        outcomes = {part: self.shown(part) for part in parts}
        parts.sort(key=lambda part: (not outcomes[part].is_right, outcomes[part] == self._symptom))
        if len(made) == 2 and self._dodges(*parts[:2]) and outcomes[parts[1]] != self._symptom:
            parts[:2] = parts[1], parts[0]
        return Repair(tuple(parts))

    def _dodges(self, edit: Edit, other: Edit) -> bool:
        """Whether the edit only steers the run away from the line that the other one mends."""
        keeps_lines = self._listing.apply(edit).count("\n") == self._listing.text.count("\n")
        is_number = edit.kind in ("number", "off-by-one")
        skipped = self._executed - lines_run(partial(self.shown, edit))
        return keeps_lines and is_number and other.line in skipped

    def _with_rival(self, found: float, edit: Edit, ranked: list[tuple[float, Edit]]) -> Repair:
        """When two lines disagree, either can be changed to suit the other."""
        repair, limit = self._blaming(edit), self.spent + MAX_STEPS_FOR_RIVALS
        for rank, rival in ranked if edit.kind not in UNMISTAKABLE else ():
            if rank > found + RIVAL_MARGIN or self.spent > limit:
                break
            is_small = len(rival.splices) <= 2 and not rival.parts
            is_next = rank >= found and rival.line not in edit.lines and self._may_matter(rival)
            if is_small and is_next and self._mends(rival):
                return replace(repair, rival=rival)
        return repair

    # Pairs and parts

    def _plainer_pair(
        self, single: Edit, changes: list[tuple[float, Edit, Outcome]]
    ) -> Repair | None:
        """Two everyday slips are likelier than one odd one, whose cure only makes up for them."""
        sure = (edit for _, edit, _ in changes if edit.kind in UNMISTAKABLE)
        plain = {edit: edit.cost for edit in sure if edit.cost <= (single.cost + 0.5) / 2}
        return self._pair([Lead(edit.cost, edit, self._probe[-1]) for edit in plain], plain)

    def _leads(self, changes: list[tuple[float, Edit, Outcome]]) -> list[Lead]:
        """The most promising edits, with one of any that behave alike."""
        leads: dict[object, Lead] = {}
        limit = self.spent + MAX_STEPS_FOR_MEASURING
        for rank, edit, outcome in changes:
            is_telling = edit.kind in UNMISTAKABLE
            if outcome.is_right:
                if self.spent < limit and (outcomes := self._sample(edit)):
                    lead = self._lead(rank, edit, outcomes)
                    leads.setdefault((edit.line, *outcomes.values()), lead)
            elif outcome.kind == "wrong" or (outcome.kind == "error" and is_telling):
                is_progress = self._symptom.kind != outcome.kind == "wrong"
                rank += 3 - is_telling - is_progress - (edit.kind == "undo")
                leads.setdefault((edit.line, outcome), Lead(rank, edit, self._probe[-1]))
        return sorted(leads.values(), key=lambda lead: lead.rank)

    def _sample(self, edit: Edit) -> dict[int, Outcome]:
        """The outcomes with the edit made; none if it spoils many that were right."""
        trial = self._start(edit)
        assert trial is not None
        outcomes: dict[int, Outcome] = {}
        spoilt = 0
        for at, before in self._baseline.items():
            outcomes[at] = self._run(trial, at)
            spoilt += before.is_right and not outcomes[at].is_right
            if spoilt > len(self._baseline) // 4:
                return {}
        return outcomes

    def _lead(self, rank: float, edit: Edit, outcomes: dict[int, Outcome]) -> Lead:
        wrong = [at for at, outcome in outcomes.items() if not outcome.is_right]
        was_wrong = {at for at, outcome in self._baseline.items() if not outcome.is_right}
        gain, spoils = 1 - len(wrong) / max(len(was_wrong), 1), not was_wrong.issuperset(wrong)
        still_wrong = wrong[0] if wrong else self._probe[-1]
        return Lead(rank + spoils - 2 * gain, edit, still_wrong, 0 if spoils else gain)

    def _pair(self, leads: list[Lead], costs: dict[Edit, float]) -> Repair | None:
        """A repair made of a lead and one of the edits that have the `costs`."""

        def pairs(lead: Lead) -> Iterator[tuple[float, Lead, Edit]]:
            def cost(edit: Edit) -> float:
                is_alike = edit.recipe is not None and edit.recipe == lead.edit.recipe
                return costs[edit] - KINSHIP_BONUS * (is_alike + (edit.line == lead.edit.line))

            return ((1.5 * lead.rank + cost(edit), lead, edit) for edit in sorted(costs, key=cost))

        limit = min(MAX_STEPS, self.spent + MAX_STEPS_FOR_PAIRS)
        for _, lead, other in heapq.merge(*map(pairs, leads), key=lambda pair: pair[0]):
            if self.spent > limit:
                break
            both, is_apart = (lead.edit, other), other.line != lead.edit.line
            is_far_fetched = is_apart and lead.edit.cost + other.cost > MAX_PAIR_COST
            if other is lead.edit or is_far_fetched or not lead.edit.fits_with(other):
                continue
            if self._passes(both, [*self._probe[:-1], lead.still_wrong]) and self._is_repair(*both):
                return self._blaming(*both)
        return None

    def _part(self, leads: list[Lead]) -> Repair | None:
        """An edit that cures the input shown and spoils none, if it is a sure sign of a slip."""
        for lead in leads:
            if self._is_sure(lead) and self._is_allowed(lead.edit):
                return Repair(self._blaming(lead.edit).edits, is_whole=False)
        return None

    def _is_sure(self, lead: Lead) -> bool:
        kind = lead.edit.kind
        if kind == "copy":  # it also hides a wrong change, and so may cure one input by luck
            return lead.gain >= MIN_GAIN
        if kind in GUARDS:  # a guard can be fitted to any one result, so there must have been none
            # Once the smallest input is right, an error is no sign of a missing base case.
            latest = 1 if self._symptom.kind == "runaway" else 0
            is_first = self._probe[-1] <= latest or kind != "base-case"
            return lead.gain > 0 and is_first and self._symptom.kind in ("error", "runaway")
        return lead.gain > 0 and kind in UNMISTAKABLE

    # Validation

    def shown(self, *made: Edit) -> Outcome:
        """What the edited program does with the input on the card."""
        trial = self._start(*made)
        if trial is None or not all(self._run(trial, at).is_right for at in self._probe[:-1]):
            return BROKEN
        return self._run(trial, self._probe[-1])

    def _mends(self, edit: Edit) -> bool:
        return self.shown(edit).is_right and self._is_repair(edit)

    def _passes(self, made: Sequence[Edit], numbers: Iterable[int]) -> bool:
        """A quick look, in which a long run on a later input gets the benefit of the doubt."""
        if (trial := self._start(*made)) is None:
            return False
        for at in sorted(set(numbers)):
            if not (outcome := self._run(trial, at)).is_right:
                return outcome.kind in ("stop", "runaway") and self._is_late(at)
        return True

    def _is_late(self, at: int) -> bool:
        """Whether an input is a large one, and comes after the one shown."""
        return at >= self._small and at > self._probe[-1]

    def _is_repair(self, *made: Edit) -> bool:
        trial = self._start(*made) if self._passes(made, self._killers[:MAX_KILLERS]) else None
        if trial is None:
            return False
        for at, outcome in self._run_in_turn(trial, len(self._bench.cases)):
            if outcome.kind == "stop" and self._is_late(at):
                break  # it is right as far as it can be tried, and only slow
            if not outcome.is_right:
                self._killers.insert(0, at)
                return False
        return self._still_recurses(made) and self._is_allowed(*made)

    def _is_allowed(self, *made: Edit) -> bool:
        """Whether the edited code uses nothing that the task rules out."""
        code, notes = self.program.dependencies(*made), self._failure.notes.copy()
        notes["library"], notes["operations"] = [*code.library_names], [*code.operations()]
        return ruled_out_name(self._bench.exercise, notes) is None

    def _still_recurses(self, made: Sequence[Edit]) -> bool:
        """An edit that cuts the recursion out has not mended it."""
        if not self._listing.recursive and self._symptom.kind == "stop":  # it is an endless loop
            return len(made) == 1
        for at in range(len(self._failure.cases)):
            trial = self._start(*made)  # afresh, since a full cache would hide the recursion
            if trial and nests(partial(self._run, trial, at)):
                return True
        return False

    def _run_in_turn(self, trial: Trial, count: int) -> Iterator[tuple[int, Outcome]]:
        """Each small input may take many times the steps of those before it."""
        most = 1
        for at in range(count):
            extra = GROWTH * most if at < self._small else self._bench.exercise.max_steps
            yield at, self._run(trial, at, extra)
            most = max(most, trial.steps)

    def _start(self, *made: Edit) -> Trial | None:
        self.spent += STEPS_PER_CANDIDATE + STEPS_PER_LINE * len(self._listing.lines)
        try:
            return self.program.trial(self._listing.apply(*made))
        except (Exception, Stopped):  # it does not compile, or its globals cannot be set up
            return None

    def _run(self, trial: Trial, at: int, extra: int = 0) -> Outcome:
        allowed = min(self._allowance + extra, self._bench.exercise.max_steps)
        may_be_deep = extra > 0 or at >= self._small
        outcome = self._bench.attempt(trial, at, allowed, self._frames + MAX_FRAMES * may_be_deep)
        self.spent += STEPS_PER_RUN + trial.steps + trial.charge + len(outcome.text) // 2
        self._steps = trial.steps
        return outcome


def _most_help(leads: list[Lead]) -> Edit | None:
    """An edit that cures most failures, if none on another line comes near it."""
    best = max(leads, key=lambda lead: lead.gain, default=None)
    if best is None:
        return None
    rival = max((lead.gain for lead in leads if lead.edit.line != best.edit.line), default=0)
    return best.edit if best.gain - rival >= MIN_GAIN else None
