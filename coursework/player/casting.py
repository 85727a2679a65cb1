"""Which objects the Objects panel shows at each step, and when they need new places.

The whole run is known, so a scene has room from its start for the nodes that are yet to come. A
large structure has a scene for each part of it, which is shown whenever the work is there.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, islice

from coursework.pictures.object_shapes import RIGHT
from coursework.pictures.object_timeline import MAX_FOLDED_SIZE, MAX_WHOLE_SIZE, Timeline
from coursework.player.variables import Variables


@dataclass
class Act:
    """Steps during which a structure grows, and may then be rewired, with no new layout."""

    first: int
    stop: int
    settled: int  # the step whose links are laid out: the last before any rewiring
    tangled: set[int] = field(default_factory=set)  # nodes whose links disagree with that layout


@dataclass(eq=False)
class Cast:
    """The objects of a scene, and the steps from its first showing to the end of its last."""

    first: int
    stop: int
    settled: int
    shown: list[int]
    covered: set[int]  # also the work that it was made for, even if not all of that fits


class Casting:
    """Follows the work: the running call's objects, and those that a step changes.

    The steps at which that may differ from the step before are numbered, and called moments.
    """

    def __init__(self, timeline: Timeline, variables: Variables, end: int) -> None:
        self._timeline, self._styles, self._end = timeline, timeline.styles, end
        self._changed: dict[int, list[int]] = defaultdict(list)  # by step, after the first
        for number, life in timeline.lives.items():
            for step in self._styles.versions[number]:
                if step > 0 and step in life:
                    self._changed[step].append(number)
        self._steps, self._work = [*variables.steps, end], variables.work.copy()
        self._depths = variables.depths
        for step, numbers in self._changed.items():
            self._work[bisect_left(variables.steps, step)] += tuple(numbers[:MAX_WHOLE_SIZE])
        self._births = sorted(life.start for life in timeline.lives.values() if life)
        self._deaths = sorted(life.stop for life in timeline.lives.values() if life)

    def showings(self) -> list[tuple[int, Cast]]:
        """Each step at which the scene changes, with the cast from then on."""
        return [showing for act in self._acts() for showing in self._showings_in(act)]

    def finale(self) -> Cast:
        """A cast for the last step alone."""
        end = self._end
        shown = self._timeline.surroundings(self._work[-1] + self._work[0], range(end - 1, end))
        return Cast(end - 1, end, end, shown, set(shown))

    def _acts(self) -> Iterator[Act]:
        """A new one starts when a node is made after a rewiring, or a tangled tree is one again."""
        end = self._end
        act, newest = Act(0, end, settled=end), None
        for step, numbers in sorted(self._changed.items()):
            is_late = False
            for number in filter(self._styles.nodes.__contains__, numbers):
                if self._timeline.lives[number].start == step:
                    newest, is_late = number, is_late or act.settled < end
                else:
                    self._note_rewiring(act, step, number, newest)
            if is_late or (act.tangled and not self._has_sharing(act.tangled, step)):
                act.stop = step
                yield act
                act = Act(step, end, settled=end)
        yield act

    def _note_rewiring(self, act: Act, step: int, number: int, newest: int | None) -> None:
        """A structure grows until it loses a link, or gains one between two of its first nodes.

        To lose a link by making way for the newest node is still to grow.
        """
        box, lives = self._timeline.box, self._timeline.lives
        new, before = box(number, step), box(number, step - 1).links
        if not before and lives[number].start > 0 and act.settled == self._end:
            return
        after = new.links
        gained = [target for _, target in after - before]
        is_loss = not before <= after and newest not in gained
        if is_loss or (gained and all(lives[n].start == 0 for n in [number, *gained])):
            act.settled = min(act.settled, max(step - 1, act.first))
        if act.settled < self._end and new.flow is not RIGHT:
            previous = dict(before)
            for slot, target in after - before:
                # A node that moves up into its parent's slot, as in a deletion, can stay put.
                if slot not in previous or target not in box(previous[slot], step - 1).targets:
                    act.tangled.add(number)

    def _has_sharing(self, nodes: set[int], step: int) -> bool:
        """Whether two links of nodes lead to any one thing that these lead to."""

        def targets_of(numbers: Iterable[int]) -> Iterator[int]:
            for number in self._styles.nodes.intersection(numbers):
                if step in self._timeline.lives[number]:
                    yield from self._timeline.box(number, step).targets

        targets = set(targets_of(nodes))
        holders = nodes.union(*map(self._styles.holders, targets))
        return sum(target in targets for target in targets_of(holders)) > len(targets)

    def _showings_in(self, act: Act) -> Iterator[tuple[int, Cast]]:
        """A scene stays for as long as it has all the work."""
        steps, work = self._steps, self._work
        since, stop = bisect_left(steps, act.first), bisect_left(steps, act.stop)
        casts: list[Cast] = []
        cast = self._cast(act, range(since, stop), set(), casts)
        yield act.first, cast
        for moment in range(since + 1, stop):
            if not cast.covered.issuperset(work[moment]):
                following = self._cast(act, range(moment, stop), cast.covered, casts)
                since = self._earliest(following, moment, since + 1)
                cast.stop, cast = steps[since], following
                cast.first, cast.stop = min(cast.first, steps[since]), act.stop
                yield steps[since], cast

    def _earliest(self, cast: Cast, moment: int, least: int) -> int:
        """Where to start a scene, so that it also shows the way down to its work."""
        while (
            moment > least
            and self._depths[moment - 1] <= self._depths[moment]
            and cast.covered.issuperset(self._work[moment - 1])
        ):
            moment -= 1
        return moment

    def _cast(self, act: Act, moments: range, home: set[int], casts: list[Cast]) -> Cast:
        """A cast for the work that has left `home`: one of the `casts`, or else a new one."""
        timeline, step = self._timeline, self._steps[moments.start]
        strays = set(self._work[moments.start]) - home
        everything = self._all_if_few(step)
        is_part = not (everything or self._styles.nodes.isdisjoint(strays))
        room = MAX_WHOLE_SIZE if everything else MAX_FOLDED_SIZE
        work, stop = self._errand(moments, home if is_part else set(), room)
        for cast in reversed(casts):
            if cast.covered.issuperset(work) and cast.covered.issuperset(everything):
                return cast
        if is_part:  # whole subtrees, from where the errand ends, so that few parts cover all
            new = [number for number in work if number not in home]
            spare = (room - sum(map(timeline.size, work))) * 2 / 3
            kept = work + self._context(new[0], step, home, spare)
            shown = timeline.surroundings(new[-1:], range(step, act.stop), kept)
        else:
            steps = range(step, self._steps[stop])
            shown = timeline.surroundings(timeline.surroundings(work, steps) + everything, steps)
        casts.append(Cast(step, act.stop, act.settled, shown, {*shown, *work}))
        return casts[-1]

    def _errand(self, moments: range, home: set[int], room: float) -> tuple[list[int], int]:
        """The work that comes next, until it is back `home` or has no room; and where it ends."""
        size, work = self._timeline.size, dict.fromkeys(self._work[moments.start])
        room -= sum(map(size, work))
        for moment in moments:
            if (touched := self._work[moment]) and touched[0] in home and home.issuperset(touched):
                return list(work), moment
            for number in touched:
                if number not in work:
                    if (room := room - size(number)) < 0:
                        return list(work), moment
                    work[number] = None
        return list(work), moments.stop

    def _context(self, number: int, step: int, home: set[int], room: float) -> list[int]:
        """As many as fit of what is on show beside the structure, and of the node's ancestors."""
        lives, line = self._timeline.lives, [number]
        for child in islice(line, MAX_FOLDED_SIZE):  # which grows on the way
            line += [n for n in self._styles.holders(child) if step in lives[n] and n not in line][
                :1
            ]
        beside = [n for n in sorted(home - self._styles.nodes) if step in lives[n]]
        context = beside + line[1:]
        return context[: bisect_right(list(accumulate(map(self._timeline.size, context))), room)]

    def _all_if_few(self, step: int) -> list[int]:
        """All the objects that there are at this step, if they fit in one scene."""
        if bisect_right(self._births, step) - bisect_right(self._deaths, step) > MAX_WHOLE_SIZE:
            return []
        alive = (number for number, life in self._timeline.lives.items() if step in life)
        few = sorted(alive)
        return few if sum(map(self._timeline.size, few)) <= MAX_WHOLE_SIZE else []
