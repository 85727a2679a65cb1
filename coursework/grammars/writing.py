"""Rules and symbols written out, in a form that reads back as the same grammar."""

from collections.abc import Sequence

from coursework.grammars.ranges import runs
from coursework.grammars.rules import Body, Rules, Symbol, is_terminal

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
