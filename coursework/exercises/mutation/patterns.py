"""Rewriting code by patterns, which are Python with capital letters for holes.

In a pattern, a hole fits the kind of expression that `HOLES` says, `@` fits any arithmetic
operator, and `...` fits anything at all. A `;` separates patterns of which any one may fit. In a
template, the holes and the `@`s stand for what they fitted, and `THIS` for the whole. Any other
word in capitals stands for each of some choices in turn.

>>> listing = Listing("f(n - 1)")
>>> match = fit(listing, "N @ K", listing.tree.body[0].value.args[0])
>>> list(match.fill("K @ N * OTHER", {"OTHER": lambda *_: ["a", "b"]}))
['1 - n * a', '1 - n * b']
"""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

from coursework.exercises.mutation.listing import Code, Listing

Choices = Mapping[str, Callable[[Listing, Any], Iterable[str]]]

NO_CHOICES: Choices = {}
PLACES = (ast.Name, ast.Attribute, ast.Subscript)
HOLES: dict[str, Callable[[Listing, ast.expr], bool]] = {
    **dict.fromkeys("ABCD", lambda listing, node: True),
    **dict.fromkeys("NM", Listing.may_be_number),
    "S": Listing.may_be_collection,
    **dict.fromkeys("XY", lambda listing, node: isinstance(node, ast.Name)),
    "K": lambda listing, node: isinstance(node, ast.Constant) and type(node.value) is int,
    "L": lambda listing, node: isinstance(node, ast.Constant),  # any literal
    "P": lambda listing, node: isinstance(node, PLACES),
    "R": lambda listing, node: listing.recurses(node),
}
SLOT = re.compile(r"\b[A-Z]+\b|(?<= )@")
NEEDS_NO_BRACKETS = re.compile(r"(^|[(\[{,:] ?| = |return )\0([)\]},:\n]|$)")


@dataclass
class Match:
    """A node that fits a pattern, with what stands in each hole."""

    listing: Listing
    node: Code
    holes: dict[str, ast.expr] = field(default_factory=dict)
    signs: list[ast.operator] = field(default_factory=list)

    def text(self, hole: str) -> str:
        """Return the code that fills `hole`."""
        return self.listing.code(self.holes[hole])

    def is_spelt(self, **texts: str) -> bool:
        """Tell whether each hole that `texts` names is filled by that code."""
        return all(self.text(hole) == text for hole, text in texts.items())

    def fill(self, template: str, choices: Choices = NO_CHOICES) -> Iterator[str]:
        """Yield the code that `template` makes, for each combination of its `choices`."""
        slots = _slots(template)
        words = [*dict.fromkeys(slot for _, slot, _ in slots if slot in choices)]
        for chosen in product(*(choices[word](self.listing, self.node) for word in words)):
            texts, signs = dict(zip(words, chosen, strict=True)), iter(self.signs)
            pieces = []
            for before, slot, is_bare in slots:
                text = _symbol(next(signs)) if slot == "@" else texts.get(slot)
                pieces += [before, self._text(slot, is_bare) if text is None else text]
            yield "".join(pieces)

    def _text(self, slot: str, is_bare: bool) -> str:
        """Return the code in the hole `slot`, or of the whole node for "THIS". Unless `is_bare`, an
        expression gets any brackets that it needs.
        """
        if not slot:
            return ""
        node = self.node if slot == "THIS" else self.holes[slot]
        if isinstance(node, ast.stmt):
            return self.listing.block_text(node)
        return self.listing.code(node) if is_bare else self.listing.operand(node)

    def fits(self, pattern: Any, node: Any) -> bool:
        """Tell whether the tree `node` fits the tree `pattern`, and note what fills the holes."""
        match pattern:
            case ast.Name(name) if name in HOLES:
                if isinstance(node, ast.Slice | ast.Starred) or not isinstance(node, ast.expr):
                    return False
                is_same = self.holes.setdefault(name, node) is node
                is_same = is_same or self.text(name) == self.listing.code(node)
                return is_same and HOLES[name](self.listing, node)
            case ast.MatMult():
                self.signs.append(node)
                return True
            case ast.expr_context():
                return True
            case ast.Constant(value) if value is ...:
                return True
            case ast.AST() if type(node) is type(pattern):
                parts = ast.iter_fields(pattern)
                return all(self.fits(part, getattr(node, name)) for name, part in parts)
            case list():
                return len(pattern) == len(node) and all(map(self.fits, pattern, node))
        return type(pattern) is type(node) and bool(pattern == node)


def fit(listing: Listing, pattern: str, node: Code) -> Match | None:
    """Return the first way in which `node` fits `pattern`, or None."""
    kind: type = type(node)
    for tree in alternatives(pattern, kind):
        if (match := Match(listing, node)).fits(tree, node):
            return match
    return None


def fits_beside(listing: Listing, pattern: str, place: Code) -> list[Match]:
    """Return the matches of `pattern` in the function that contains `place`."""
    nodes = (node for node in listing.beside(place) if not isinstance(node, ast.Expr))
    return [match for node in nodes if (match := fit(listing, pattern, node))]


def rewritten(listing: Listing, node: Code, forms: Mapping[str, Iterable[str]]) -> Iterator[str]:
    """Yield what the templates in `forms` make of `node`, for each pattern that it fits."""
    for pattern, templates in forms.items():
        if match := fit(listing, pattern, node):
            yield from (text for each in templates for text in match.fill(each))


@cache
def alternatives(pattern: str, kind: type) -> list[ast.AST]:
    """Return the trees of the alternatives in `pattern` that could fit the node class `kind`."""
    trees: list[ast.AST] = []
    for statement in ast.parse(pattern).body:
        value = statement.value if isinstance(statement, ast.Expr) else None
        is_anything = isinstance(value, ast.Constant) and value.value is ...
        is_hole = isinstance(value, ast.Name) and issubclass(kind, ast.expr)
        if value and (is_anything or is_hole or isinstance(value, kind)):
            trees.append(value)
        elif isinstance(statement, kind):
            trees.append(statement)
    return trees


@cache
def _slots(template: str) -> list[tuple[str, str, bool]]:
    """Return each slot of `template`: the text before it, its name, and if it needs no brackets."""
    slots, start = [], 0
    for slot in SLOT.finditer(template):
        marked = f"{template[: slot.start()]}\0{template[slot.end() :]}"
        is_bare = bool(NEEDS_NO_BRACKETS.search(marked))
        slots.append((template[start : slot.start()], slot[0], is_bare))
        start = slot.end()
    return [*slots, (template[start:], "", False)]


def _symbol(sign: ast.operator) -> str:
    """Return the operator `sign` as it is typed, such as "+"."""
    return ast.unparse(ast.BinOp(ast.Name(""), sign, ast.Name(""))).strip()
