"""The Towers of Hanoi, played by hand."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from coursework import pictures
from coursework.support import require_int
from coursework.widgets.base import Explorer, Note, Part

PEGS = "ABC"
MAX_DISCS = 8


class HanoiExplorer(Explorer):
    """A tower of `n` discs to take from peg A to peg C, with a button for each move.

    >>> HanoiExplorer(2).pegs
    {'A': [2, 1], 'B': [], 'C': []}
    """

    title = "Towers of Hanoi"

    def __init__(self, n: int = 3) -> None:
        self.n = require_int(n, "n", minimum=1, limit=MAX_DISCS)
        self._restart()
        self.buttons = {
            source + target: self.button(
                f"{source} to {target}", partial(self._move, source, target)
            )
            for source, target in permutations(PEGS, 2)
        }
        self.again = self.button("Start again", self._restart)
        super().__init__([*self.buttons.values(), self.again])

    def scene(self) -> Iterator[Part]:
        """Yield a picture of the pegs, and the number of moves so far."""
        yield pictures.pegs(self.pegs)
        yield {"Moves": self.moves}

    def _restart(self) -> None:
        """Put every disc back on peg A, and set the number of moves to 0."""
        self.pegs: dict[str, list[int]] = {peg: [] for peg in PEGS}
        self.pegs["A"] += range(self.n, 0, -1)
        self.moves = 0

    def _move(self, source: str, target: str) -> Note | None:
        """Move the top disc from peg `source` to `target` if that is legal. Return a note if the
        move is refused or solves the puzzle.
        """
        if not self.pegs[source]:
            return Note(f"Peg {source} has no disc to move.", "bad")
        disc = self.pegs[source][-1]
        if self.pegs[target] and self.pegs[target][-1] < disc:
            return Note(f"Disc {disc} may not go on the smaller disc on peg {target}.", "bad")
        self.pegs[target].append(self.pegs[source].pop())
        self.moves += 1
        return self._praise() if len(self.pegs["C"]) == self.n else None

    def _praise(self) -> Note:
        """Return a note that the puzzle is solved, which says whether that took the fewest
        moves."""
        if self.moves == 2**self.n - 1:
            return Note("Solved, and nobody can do it in fewer moves.", "good")
        return Note("Solved. Can you do it in fewer moves?", "good")
