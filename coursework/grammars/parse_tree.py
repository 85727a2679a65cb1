"""Parse trees, and the leftmost derivations that they spell out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from coursework.grammars.analysis import Body, Symbol, is_terminal
from coursework.grammars.draw import draw_derivation
from coursework.grammars.writer import EMPTY, Style, visible, written_form
from coursework.pictures import Picture, Pictured, labelled_tree
from coursework.support import LimitError, clipped, deep_recursion

MAX_STEPS = 5_000


@dataclass(frozen=True, eq=False, repr=False)
class ParseTree(Pictured):
    """A symbol, with a subtree for each symbol of the alternative that replaced it.

    >>> from coursework.grammars.analysis import Name
    >>> ParseTree(Name("S"), (ParseTree("a"), ParseTree(Name("S")), ParseTree("b")))
    S[a S[ε] b]
    """

    symbol: Symbol
    children: tuple["ParseTree", ...] = ()
    separator: str = ""  # between the leaves: a space if they are words

    @property
    def is_terminal(self) -> bool:
        """Return whether the symbol is part of the string, and not a name."""
        return is_terminal(self.symbol)

    @property
    def text(self) -> str:
        """Return the string that the leaves spell."""
        return self.separator.join(node.symbol for node in self.nodes() if node.is_terminal)

    @property
    def body(self) -> Body:
        """Return the alternative that was used at the root."""
        return tuple(child.symbol for child in self.children)

    def nodes(self) -> Iterator["ParseTree"]:
        """Yield every subtree, in preorder."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def derivation(self) -> "Derivation":
        """Return the leftmost derivation that builds this tree."""
        return Derivation(self)

    def picture(self, focus: "ParseTree | None" = None) -> Picture:
        """Draw the tree, with the node `focus` marked if it is given."""

        def mark(node: ParseTree) -> str | None:
            if node is focus:
                return "focus"
            return "faint" if node is _EMPTY_LEAF else None

        return labelled_tree(
            self,
            children=_drawn_children,
            label=lambda node: visible(node.symbol) or EMPTY,
            mark=mark,
            alt=clipped(f"A parse tree of {self.text!r}: {self!r}", 500),
        )

    def _shape(self) -> tuple[tuple[Symbol, int], ...]:
        """Return (symbol, number of children) for each node in preorder, which identifies the
        tree."""
        # Flat, because comparing or hashing nested tuples overflows the stack on a deep tree.
        return tuple((node.symbol, len(node.children)) for node in self.nodes())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ParseTree) and self._shape() == other._shape()

    def __hash__(self) -> int:
        return hash(self._shape())

    def __repr__(self) -> str:
        with deep_recursion(2 * len(self._shape())):
            return _bracketed(self)


_EMPTY_LEAF = ParseTree("")


def _bracketed(node: ParseTree) -> str:
    """Return the tree `node` as text, with each name's children in square brackets after it."""
    if node.is_terminal:
        return f'"{node.symbol}"' if node.symbol in ("[", "]") else Style().symbol(node.symbol)
    children = [_bracketed(child) for child in node.children]
    return f"{node.symbol}[{' '.join(children) or EMPTY}]"


def _drawn_children(node: ParseTree) -> tuple[ParseTree, ...]:
    """Return the children to draw under `node`: an ε leaf if it is a name with no children."""
    if node is _EMPTY_LEAF or is_terminal(node.symbol):
        return ()
    return node.children or (_EMPTY_LEAF,)


class Derivation(Pictured, tuple[str, ...]):
    """A tuple of strings from the start symbol to the text, replacing the leftmost name each time.

    >>> from coursework.grammars.analysis import Name
    >>> steps = Derivation(ParseTree(Name("<s>"), (ParseTree("a"), ParseTree(Name("<s>")))))
    >>> tuple(steps)
    ('<s>', 'a<s>', 'a')
    """

    tree: ParseTree

    def __new__(cls, tree: ParseTree) -> Self:
        forms = [written_form(form, tree.separator) for form in _forms(tree)]
        derivation = super().__new__(cls, forms)
        derivation.tree = tree
        return derivation

    def __getnewargs__(self) -> tuple[ParseTree]:
        return (self.tree,)

    def picture(self) -> Picture:
        """Draw one line for each step, with the rule that it uses."""
        return draw_derivation(list(_forms(self.tree)), _rules_used(self.tree), self.tree.separator)

    def __repr__(self) -> str:
        return "  " + "\n⇒ ".join(form or EMPTY for form in self)


def _rules_used(tree: ParseTree) -> list[tuple[Symbol, Body]]:
    """Return (name, alternative) for each nonterminal node of `tree`, in preorder."""
    return [(node.symbol, node.body) for node in tree.nodes() if not is_terminal(node.symbol)]


def _forms(tree: ParseTree) -> Iterator[Body]:
    """Yield each sentential form in the leftmost derivation of `tree`, by a preorder walk."""
    steps = _rules_used(tree)
    if len(steps) > MAX_STEPS:
        raise LimitError(
            f"This derivation has {len(steps):,} steps, past the limit of {MAX_STEPS:,}. "
            "Use a shorter string."
        )
    form: Body = (tree.symbol,)
    yield form
    for head, body in steps:
        place = form.index(head)
        form = form[:place] + body + form[place + 1 :]
        yield form
