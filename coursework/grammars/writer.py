"""Rules written out so that they read back as the same grammar, with their ranges folded."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple
from unicodedata import category

from coursework.grammars.analysis import (
    RuleGroup,
    Symbol,
    WrittenBody,
    WrittenRules,
    has_groups,
    is_terminal,
    start_of,
)

MAX_RANGE = 200
MIN_FOLDED = 5  # a shorter run is clearer written out
EMPTY = "ε"
NEEDS_QUOTES = " |<'=→.…⋯εϵɛ∈λΛ"
_AROUND = {"": ("( ", " )"), "?": ("[ ", " ]"), "*": ("{ ", " }"), "+": ("( ", " )+")}


class Style(NamedTuple):
    """A way to write rules.

    >>> Style().choices([(digit,) for digit in "0123456789|"])
    '0 | 1 | ... | 9 | "|"'
    """

    sign: str = "="
    empty: str = "empty string"
    quoted: bool = False  # every terminal, and not only those that need it

    def symbol(self, symbol: Symbol) -> str:
        """Return `symbol`, in quotes if it would otherwise mean something else."""
        special = symbol.isspace() or any(character in NEEDS_QUOTES + '"' for character in symbol)
        if not (is_terminal(symbol) and (special or self.quoted)):
            return symbol
        text = symbol.replace("\n", "\\n")
        return f"'{text}'" if '"' in text else f'"{text}"'

    def item(self, item: Symbol | RuleGroup) -> str:
        """Return `item`, a symbol or an EBNF group, as grammar text."""
        if not isinstance(item, RuleGroup):
            return self.symbol(item)
        if item.mark == "+" and [len(body) for body in item.bodies] == [1]:
            return self.item(item.bodies[0][0]) + "+"
        return self.choices(item.bodies).join(_AROUND[item.mark])

    def body(self, body: WrittenBody) -> str:
        """Return the alternative `body` as a student would type it."""
        return " ".join(map(self.item, body)) or self.empty

    def choices(self, bodies: Sequence[WrittenBody]) -> str:
        """Return the alternatives `bodies` with bars between them, and long ranges folded."""
        parts = []
        for run in runs(bodies):
            parts.append(self.body(run[0]))
            if len(run) > 1:
                parts += [self.body(run[1]), "...", self.body(run[-1])]
        return " | ".join(parts)

    def rules(self, rules: WrittenRules) -> str:
        """Return `rules` as text, one to a line."""
        return "\n".join(f"{head} {self.sign} {self.choices(rules[head])}" for head in rules)


def style_of(rules: WrittenRules, words: bool) -> Style:
    """Return the style nearest to the one in which `rules` were typed.

    Terminals are quoted in EBNF, and if they are `words`.
    """
    is_ebnf = any(map(has_groups, rules.values()))
    if start_of(rules).startswith("<"):
        return Style(quoted=is_ebnf or words)
    return Style("=" if is_ebnf else "→", EMPTY, is_ebnf or words)


def visible(symbol: Symbol) -> str:
    """Return `symbol` as a picture labels it, so that a space can be seen."""
    if symbol == " ":
        return "␣"
    return symbol if symbol.isprintable() else repr(symbol)


def written_form(form: Sequence[Symbol], separator: str) -> str:
    """Return the symbols of `form` joined by `separator`, with spaces round long bare names."""
    apart = [
        len(symbol.rstrip("'")) > 1 and symbol[0] != "<" and not is_terminal(symbol)
        for symbol in form
    ]
    gaps = [" " if left or right else separator for left, right in pairwise(apart)]
    return "".join(gap + symbol for gap, symbol in zip(["", *gaps], form, strict=False))


def distance(first: WrittenBody, last: WrittenBody) -> int | None:
    """Return how far along the alphabet `last` is from `first`, or None if no range joins them.

    >>> distance(("a", "<pal>", "a"), ("z", "<pal>", "z")), distance(("a",), ("9",))
    (25, None)
    """
    if len(first) != len(last):
        return None
    changes = [(old, new) for old, new in zip(first, last, strict=True) if old != new]
    if not all(_is_run(old, new) for old, new in changes):
        return None
    distances = {ord(str(new)) - ord(str(old)) for old, new in changes}
    return distances.pop() if len(distances) == 1 else None


def _is_run(first: Symbol | RuleGroup, last: Symbol | RuleGroup) -> bool:
    """Return whether capitals alone, small letters or digits lead from `first` to `last`."""
    if not all(is_terminal(end) and len(end) == 1 and str(end).isalnum() for end in (first, last)):
        return False
    codes = range(ord(str(first)), ord(str(last)) + 1)
    return len(codes) <= MAX_RANGE and len({category(chr(code)) for code in codes}) == 1


def shifted(first: WrittenBody, last: WrittenBody, steps: int) -> WrittenBody:
    """Return the alternative that comes `steps` after `first` on the way to `last`.

    >>> shifted(("a", "<pal>", "a"), ("z", "<pal>", "z"), 2)
    ('c', '<pal>', 'c')
    """
    pairs = zip(first, last, strict=True)
    return tuple(old if old == new else chr(ord(str(old)) + steps) for old, new in pairs)


def runs(bodies: Sequence[WrittenBody]) -> list[list[WrittenBody]]:
    """Group `bodies` in order, with each long range in one list and the others alone."""
    found: list[list[WrittenBody]] = []
    for body in bodies:
        if found and _continues(found[-1], body):
            found[-1].append(body)
        else:
            found.append([body])
    parts = ([run] if len(run) >= MIN_FOLDED else [[body] for body in run] for run in found)
    return list(chain.from_iterable(parts))


def _continues(run: list[WrittenBody], body: WrittenBody) -> bool:
    """Return whether the alternative `body` comes next in the range `run`, as c does after a, b."""
    return distance(run[0], body) == len(run) and shifted(run[0], body, len(run) - 1) == run[-1]
