"""What the searches find: strings that can also say why they were found."""

from dataclasses import dataclass
from typing import Self

from coursework.grammars.drawing import draw_verdicts
from coursework.grammars.parse_tree import ParseTree
from coursework.pictures import Picture, Pictured, above, beside, captioned


class _Finding(Pictured, str):
    """Equal to the plain string, but true even when empty, so `if finding:` means "found"."""

    def __new__(cls, text: str, *details: object) -> Self:
        return super().__new__(cls, text)

    def __bool__(self) -> bool:
        return True

    def _named(self) -> str:
        return repr(str(self)) if len(self) else "The empty string"


@dataclass(frozen=True, eq=False, repr=False)
class Ambiguity(_Finding):
    """A string with two of its parse trees, which are in `trees`."""

    text: str
    trees: tuple[ParseTree, ParseTree]

    def picture(self) -> Picture:
        """The trees side by side, each marked at the first node where they part."""
        first, second = self.trees
        pairs = zip(first.nodes(), second.nodes(), strict=False)
        left, right = next((left, right) for left, right in pairs if _part_at(left, right))
        both = beside(first.picture(focus=left), second.picture(focus=right), gap=56)
        return captioned(both, f"{self._named()} has two parse trees")

    def __repr__(self) -> str:
        first, second = self.trees
        return f"{self._named()} has two parse trees:\n  {first!r}\n  {second!r}"


def _part_at(left: ParseTree, right: ParseTree) -> bool:
    """Whether two nodes use different alternatives, or share out their text differently."""
    shares = [[child.text for child in node.children] for node in (left, right)]
    return left.body != right.body or shares[0] != shares[1]


@dataclass(frozen=True, eq=False, repr=False)
class Disagreement(_Finding):
    """A string that one side accepts and the other rejects.

    `in_grammar` is true when the grammar whose method was called is the side that accepts.
    """

    text: str
    in_grammar: bool
    sides: tuple[str, str]  # what to call that grammar and its rival
    tree: ParseTree | None  # from the side that accepts, if that is a grammar
    note: str

    @property
    def accepted_by(self) -> str:
        """The side that accepts, such as "the recognizer"."""
        return self.sides[0 if self.in_grammar else 1]

    @property
    def rejected_by(self) -> str:
        """The side that rejects, such as "the grammar"."""
        return self.sides[1 if self.in_grammar else 0]

    def picture(self) -> Picture:
        """Each side's verdict, over the parse tree if there is one."""
        verdicts = draw_verdicts(self._named(), self.accepted_by, self.rejected_by, self.note)
        return verdicts if self.tree is None else above(verdicts, self.tree.picture())

    def __repr__(self) -> str:
        verdicts = f"is accepted by {self.accepted_by}, but rejected by {self.rejected_by}."
        return f"{self._named()} {verdicts}\n{self.note}".rstrip()
