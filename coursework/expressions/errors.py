"""The first mistake in an expression, and advice on it. The parsers assume that there is none."""

import re
import unicodedata
from typing import NamedTuple

from coursework.expressions.syntax import (
    HABITS,
    MAX_DIGITS,
    NOTATIONS,
    PRECEDENCE,
    PUNCTUATION,
    ExpressionText,
    is_operand,
)
from coursework.support import LimitError, TextError, normalise, quoted


class _Mistake(NamedTuple):
    """What is wrong, and the index of the token at which it shows."""

    message: str
    at: int


def checked_tokens(source: ExpressionText) -> tuple[ExpressionText, list[str]]:
    """The reading of a text that is well formed, and its tokens; or an error that points at it."""
    tokens = source.tokens()
    if not tokens:
        raise TextError("The expression is empty. Write at least one name or number.")
    if _is_well_formed(tokens, source.notation):
        return source, tokens
    readings = {source: tokens} | {other: other.tokens() for other in source.other_readings()}
    match [other for other, cut in readings.items() if _is_well_formed(cut, source.notation)]:
        case [only]:
            return only, readings[only]
        case [first, second, *_]:
            cures = (HABITS[habit][1] for habit in HABITS if habit in first.habits + second.habits)
            ways = " or as ".join(quoted(" ".join(readings[way])) for way in (first, second))
            raise TextError(
                f"This can be read as {ways}. To settle it, {', or '.join(cures)}.", source.text
            )
    nearest = min(readings, key=lambda reading: abs(_surplus(readings[reading])))
    raise _error(nearest, readings[nearest])


def _is_well_formed(tokens: list[str], notation: str) -> bool:
    return _misspelled(tokens) is None and _FIRST_MISTAKE[notation](tokens) is None


def _misspelled(tokens: list[str]) -> str | None:
    """The first token that is no operator, bracket, name or number."""
    for token in dict.fromkeys(tokens):  # each once, in order
        if token not in PUNCTUATION and not is_operand(token.removeprefix("-")):
            return token
        check_digits(token.removeprefix("-"))
    return None


def _surplus(tokens: list[str]) -> int:
    """How many more operands there are than the operators need."""
    return sum(-1 if token in PRECEDENCE else token not in PUNCTUATION for token in tokens) - 1


def _error(source: ExpressionText, tokens: list[str]) -> TextError:
    if (token := _misspelled(tokens)) is not None:
        message, offset = _about_spelling(token, source)
        return TextError(message, source.text, source.position(tokens.index(token)) + offset)
    mistake = _FIRST_MISTAKE[source.notation](tokens)
    assert mistake is not None
    hint = _other_notation(source) or _about_layout(source, tokens, mistake.at)
    return TextError(f"{mistake.message} {hint}".strip(), source.text, source.position(mistake.at))


def check_digits(symbol: str) -> None:
    """Refuse a number that is past the limit."""
    digits = len(symbol) - symbol.count(".")
    if digits > MAX_DIGITS and not symbol.isidentifier():
        raise LimitError(
            f"The number {quoted(symbol)} has {digits:,} digits, past the limit of {MAX_DIGITS:,}. "
            "Write a name in its place, and give its value to evaluate()."
        )


def _other_notation(source: ExpressionText) -> str:
    """A hint, if the text is right and only the notation is wrong."""
    for notation in NOTATIONS:
        plain = ExpressionText(source.text, notation)
        # An unfinished `ab +` is hardly postfix, so one operator is too few for a habit.
        others = plain.other_readings() if sum(map(source.text.count, PRECEDENCE)) > 1 else []
        if any(_is_well_formed(reading.tokens(), notation) for reading in (plain, *others)):
            return f"Check the notation: this looks like {notation}, not {source.notation}."
    return ""


def _infix_mistake(tokens: list[str]) -> _Mistake | None:
    """Operands and operators take turns, and the brackets pair up."""
    unclosed: list[int] = []
    wants_operand = True
    for at, token in enumerate(tokens):
        if token == ")" and not unclosed:
            return _Mistake("This ')' is unmatched: no '(' opens it.", at)
        if wants_operand:
            if token not in PUNCTUATION:
                wants_operand = False
            elif token == "(":
                unclosed.append(at)
            elif token != "-":
                return _Mistake(f"An operand is missing before {token!r}.", at)
        elif token in PRECEDENCE:
            wants_operand = True
        elif token == ")":
            unclosed.pop()
        else:
            return _Mistake(f"{quoted(token)} is left over: an operator is missing before it.", at)
    return _unfinished_infix(tokens, wants_operand, unclosed)


def _unfinished_infix(
    tokens: list[str], wants_operand: bool, unclosed: list[int]
) -> _Mistake | None:
    if wants_operand:
        return _Mistake(f"An operand is missing after {tokens[-1]!r}.", len(tokens))
    if unclosed:
        return _Mistake("This '(' is unmatched: no ')' closes it.", unclosed[-1])
    return None


def _prefix_mistake(tokens: list[str]) -> _Mistake | None:
    """An operand fills one gap; an operator fills one and opens two."""
    gaps = 1
    for at, token in enumerate(tokens):
        if token in ("(", ")"):
            return _Mistake("Prefix notation has no brackets.", at)
        if gaps == 0:
            return _Mistake(f"{quoted(token)} is left over: the expression ends before it.", at)
        gaps += 1 if token in PRECEDENCE else -1
    if gaps > 0:
        missing = "An operand is" if gaps == 1 else f"{gaps:,} operands are"
        return _Mistake(f"{missing} missing: each operator needs two after it.", len(tokens))
    return None


def _postfix_mistake(tokens: list[str]) -> _Mistake | None:
    """An operator joins the two latest expressions, and just one must remain."""
    starts: list[int] = []
    for at, token in enumerate(tokens):
        if token in ("(", ")"):
            return _Mistake("Postfix notation has no brackets.", at)
        if token not in PRECEDENCE:
            starts.append(at)
        elif len(starts) < 2:
            return _Mistake(f"An operand is missing: {token!r} needs two before it.", at)
        else:
            starts.pop()
    if len(starts) > 1:
        message = "The expression that starts here is left over: no operator joins it to the first."
        return _Mistake(message, starts[1])
    return None


_FIRST_MISTAKE = {"infix": _infix_mistake, "prefix": _prefix_mistake, "postfix": _postfix_mistake}


# Advice: what to write instead, for the habits that people bring from mathematics and from Python.

COMPACT = "Without spaces, each character is one token: put spaces between longer operands."

_FOR_CHARACTERS = {
    "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ⁿⁱᵏˣʸ": "Write a power with ^, as in x ^ 2.",
    "ˆ↑∧": "Write a power with ^ or **.",
    "√": "Write a root as a power: x ^ (1 / 2).",
    "[]{}": "Group with round brackets: ( and ).",
    "=≠<>≤≥": "Give only one side: an expression has no = and makes no comparison.",
    ",": "Write a decimal with a point (1.5), a large number without commas (1000), "
    "and only spaces between operands.",
    ":\\": "Write / to divide.",
    "•∙": "Write * to multiply.",
    "'\"`": "Leave out the quotation marks.",
    "¼½¾⅓⅔": "Write a fraction as a division: (1 / 2).",
    "₀₁₂₃₄₅₆₇₈₉": "Write a subscript as an ordinary digit: x1.",
}
_FOR_WORDS = {
    r"[0-9.]+[eE][0-9]*": "Write numbers out in full (1000 for 1e3), and * to multiply (2 * e).",
    r"[0-9.]+[xX][0-9.]+": "Write * to multiply, not x.",
    r"([0-9.]+)([^\W\d]\w*)": r"Write * to multiply (\1 * \2); a name cannot start with a digit.",
    r".*\..*": "A point belongs inside a number, once, with a digit after it: 1.5 or .5.",
}
_OTHERWISE = "Use names, the digits 0 to 9 and the operators + - * / ^."


def _about_spelling(token: str, source: ExpressionText) -> tuple[str, int]:
    """Why a token is neither a name nor a number, and the offset of the trouble within it."""
    for offset, character in enumerate(token):
        advice = [hint for group, hint in _FOR_CHARACTERS.items() if character in group]
        if advice or (character != "." and not f"a{character}".isidentifier()):
            return f"{_named(character)} is not allowed here. {[*advice, _OTHERWISE][0]}", offset
    matches = ((re.fullmatch(word, token[:100]), hint) for word, hint in _FOR_WORDS.items())
    hints = (found.expand(hint) for found, hint in matches if found)
    hint = COMPACT if source.is_compact() else next(hints, _OTHERWISE)
    return f"{quoted(token)} is neither a name nor a number. {hint}", 0


def _named(character: str) -> str:
    """A character that is invisible, or looks like another, needs its name."""
    name = "" if character.isascii() else unicodedata.name(character, "").lower()
    return f"{character!r} ({name})" if name else repr(character)


def _about_layout(source: ExpressionText, tokens: list[str], at: int) -> str:
    """The likely reason why the token at this index is out of place, or "" if none is likely."""
    token = tokens[at] if at < len(tokens) else ""
    if source.notation == "infix":
        return _about_infix(tokens[at - 1] if at > 0 else "", token)
    if token in ("(", ")"):
        return "Leave them out: the order alone does the grouping."
    surplus = _surplus(tokens)
    if source.is_compact():
        return COMPACT if surplus > 0 and re.search(r"\w\w", source.text) else ""
    if surplus < 0 and re.search(r"(?<!\S)-[^\W\d]", normalise(source.text)):
        negative = "- 0 x" if source.notation == "prefix" else "0 x -"
        return f"Only a number can have a minus sign here: write -x as {negative}."
    if surplus < 0 and any(len(word.removeprefix("-")) > 1 for word in tokens):
        return "In text with spaces, letters or digits that touch are one operand."
    return ""


def _about_infix(before: str, token: str) -> str:
    if before == token == "*":
        return "Write a power as ^ or **, with no space in it."
    if before == token == "/":
        return "Write a single / to divide; the result is exact."
    if token == "+":
        return "A plus sign needs an operand on each side."
    if before.isdigit() and token.isdigit() and len(token) == 3:
        return "Write a large number without spaces: 1000."
    if before.isidentifier() and token == "(":
        return "Write * to multiply; there are no functions."
    follows_operand = before == ")" or is_operand(before)
    if follows_operand and token and (token == "(" or token not in PUNCTUATION):
        return "To multiply, write *."
    return ""
