"""What to write instead, for the habits that people bring from mathematics and from Python."""

import re
import unicodedata

from coursework.expressions.source import Source
from coursework.expressions.symbols import PUNCTUATION, is_operand
from coursework.support import normalise, quoted

POWERS = "There are no powers: write x * x for the square of x."
COMPACT = "Without spaces, each character is one token: put spaces between longer operands."

_FOR_CHARACTERS = {
    "^⁰¹²³⁴⁵⁶⁷⁸⁹": POWERS,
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
    r"[0-9.]+[xX][0-9.]+": "Write * to multiply: x is a name.",
    r"[0-9.]+[^\W\d]\w*": "Write * to multiply (2 * x); a name cannot start with a digit.",
    r".*\..*": "A point belongs inside a number, once, with a digit after it: 1.5 or .5.",
}
_OTHERWISE = "Use names, the digits 0 to 9 and the operators + - * /."


def about_spelling(token: str, source: Source) -> tuple[str, int]:
    """Why a token is neither a name nor a number, and the offset of the trouble within it."""
    for offset, character in enumerate(token):
        if character != "." and not f"a{character}".isidentifier():
            hints = (hint for group, hint in _FOR_CHARACTERS.items() if character in group)
            return f"{_named(character)} is not allowed here. {next(hints, _OTHERWISE)}", offset
    hints = (hint for word, hint in _FOR_WORDS.items() if re.fullmatch(word, token[:100]))
    hint = COMPACT if source.is_compact() else next(hints, _OTHERWISE)
    return f"{quoted(token)} is neither a name nor a number. {hint}", 0


def _named(character: str) -> str:
    """A character that is invisible, or looks like another, needs its name."""
    name = "" if character.isascii() else unicodedata.name(character, "").lower()
    return f"{character!r} ({name})" if name else repr(character)


def about_layout(source: Source, tokens: list[str], at: int) -> str:
    """The likely reason why the token at this index is out of place, or "" if none is likely."""
    token = tokens[at] if at < len(tokens) else ""
    if source.notation == "infix":
        return _about_infix(tokens[at - 1] if at > 0 else "", token)
    if token in ("(", ")"):
        return "Leave them out: the order alone does the grouping."
    if source.is_compact():
        return COMPACT if re.search(r"\w\w", source.text) else ""
    if re.search(r"(?<!\S)-[\w.]", normalise(source.text)):
        negative = "- 0 3" if source.notation == "prefix" else "0 3 -"
        return f"A minus always takes two operands: write -3 as {negative}."
    if any(len(word) > 1 for word in tokens):
        return "In text with spaces, letters or digits that touch are one operand."
    return ""


def _about_infix(before: str, token: str) -> str:
    if before == token == "*":
        return POWERS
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
