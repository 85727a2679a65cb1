"""Rules written out so that they read back as the same grammar, with their ranges folded."""

from collections.abc import Sequence
from unicodedata import category

from coursework.grammars.analysis import Body, Rules, Symbol, is_terminal

MAX_RANGE = 200
MIN_FOLDED = 5  # a shorter run is clearer written out
EMPTY = "ε"
_NEEDS_QUOTES = " |<'=→.…⋯εϵλΛ"


def written_symbol(symbol: Symbol) -> str:
    """The symbol, in quotes if it would otherwise mean something else.

    >>> print(*map(written_symbol, ["a", "|", "<word>"]))
    a "|" <word>
    """
    if symbol == '"':
        return "'\"'"
    if is_terminal(symbol) and (symbol in _NEEDS_QUOTES or symbol.isspace()):
        return f'"{symbol}"'
    return symbol


def visible(symbol: Symbol) -> str:
    """The symbol as a picture labels it, where a space would not be seen."""
    if symbol == " ":
        return "␣"
    return symbol if symbol.isprintable() else repr(symbol)


def written_body(body: Body) -> str:
    """One alternative, as a student would type it."""
    return " ".join(map(written_symbol, body)) or "empty string"


def written_choices(bodies: Sequence[Body]) -> str:
    """Alternatives between bars, with long ranges folded.

    >>> written_choices([(digit,) for digit in "0123456789_"])
    '0 | 1 | ... | 9 | _'
    """
    parts = []
    for run in runs(bodies):
        parts.append(written_body(run[0]))
        if len(run) > 1:
            parts += [written_body(run[1]), "...", written_body(run[-1])]
    return " | ".join(parts)


def written_rules(rules: Rules) -> str:
    """The rules, one to a line."""
    return "\n".join(f"{head} = {written_choices(bodies)}" for head, bodies in rules.items())


def distance(first: Body, last: Body) -> int | None:
    """How far along the alphabet `last` is from `first`, or None if no range joins them.

    >>> distance(("a", "<pal>", "a"), ("z", "<pal>", "z")), distance(("a",), ("9",))
    (25, None)
    """
    if len(first) != len(last):
        return None
    changes = [(old, new) for old, new in zip(first, last, strict=True) if old != new]
    if not all(_is_run(old, new) for old, new in changes):
        return None
    distances = {ord(new) - ord(old) for old, new in changes}
    return distances.pop() if len(distances) == 1 else None


def _is_run(first: str, last: str) -> bool:
    """Whether only capitals, only small letters or only digits lead from `first` to `last`."""
    if not (is_terminal(first) and is_terminal(last) and first.isalnum()):
        return False
    codes = range(ord(first), ord(last) + 1)
    return len(codes) <= MAX_RANGE and len({category(chr(code)) for code in codes}) == 1


def shifted(first: Body, last: Body, steps: int) -> Body:
    """The alternative that comes `steps` after `first` on the way to `last`.

    >>> shifted(("a", "<pal>", "a"), ("z", "<pal>", "z"), 2)
    ('c', '<pal>', 'c')
    """
    pairs = zip(first, last, strict=True)
    return tuple(old if old == new else chr(ord(old) + steps) for old, new in pairs)


def runs(bodies: Sequence[Body]) -> list[list[Body]]:
    """The alternatives in order, with each long range in one list and the others alone."""
    found: list[list[Body]] = []
    for body in bodies:
        if found and distance(found[-1][0], body) == len(found[-1]) and _follows(found[-1], body):
            found[-1].append(body)
        else:
            found.append([body])
    return [part for run in found for part in _whole_or_singly(run)]


def _follows(run: list[Body], body: Body) -> bool:
    return shifted(run[0], body, len(run) - 1) == run[-1]


def _whole_or_singly(run: list[Body]) -> list[list[Body]]:
    return [run] if len(run) >= MIN_FOLDED else [[body] for body in run]
