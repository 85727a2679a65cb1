"""Where a text could be read in two ways: which way it was read, and how to ask for the other."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coursework.grammars.analysis import WrittenRules, terminals_of
from coursework.grammars.reader.tokens import SURE_ARROW, RuleText
from coursework.grammars.writer import distance


class Doubt(NamedTuple):
    """A sentence for the writer, with the characters that it is about."""

    message: str
    as_terminals: str = ""  # characters that were taken for terminals
    as_operators: str = ""  # if any, it matters only to a string that holds one of them


# These match the shape of a right side, as `_right_side` gives it.
_LIKE_EBNF = (
    re.compile(r"\{[^{}]*[^{}|\s][^{}]*\}|\[[^\[\]]*[^\[\]|\s][^\[\]]*\]"),
    re.compile(r"\([^()|]*[^()|\s][^()|]*\|[^()]*[^()|\s]\s*\)"),
    re.compile(r'(?:\w+|"+|\([^()]+\))[+*?](?=\s|$|\|)'),
    re.compile(r"(?<![^\s|])(?:#|//|\(\*|/\*)\s*[^\W_]{2}.*"),
)
_LIKE_AN_ASIDE = re.compile(r"[^|\s] +(\(\d+\)|\([a-z]+(?: [a-z]{2,})+\))(?=$| {2,}\|)")
_LIKE_A_RANGE = re.compile(r'(?<![^\s|])(\w)(?:-|\s*\.\.\s*)(\w)(?![^\s|])|"{3}\s*\.\.\s*"{3}')


def asking(directive: str) -> str:
    """The two ways to ask for a reading. Only the first is open to the answer to an exercise."""
    argument = {"words": "words=True", "characters": "words=False"}.get(directive)
    argument = argument or f'notation="{directive}"'
    return f"put %{directive} on a line above the rules, or pass {argument} to Grammar."


def read_as_bnf(plain: str, texts: Sequence[RuleText]) -> Iterator[Doubt]:
    """One doubt for all that would mean something else in EBNF."""
    found = list(dict.fromkeys(piece for text in texts for piece in _like_ebnf(plain, text)))
    kept = [f"the signs in {' and '.join(found[:2])}"] if found else []
    signs = "".join(re.findall(r"[-()\[\]{}+*?#/.]", re.sub(r"<[^<>]*>", "", "".join(found))))
    ends = {text.tokens[-1].text if text.tokens else "" for text in texts}
    if ends in ({";"}, {"."}) and texts[0].name.startswith("<"):
        signs += texts[0].tokens[-1].text
        kept.append(f"the {signs[-1]} that ends each rule")
    if kept:
        yield Doubt(
            f"The rules were read as plain BNF, which takes as terminals {', and '.join(kept)}. "
            f"To read them as EBNF, {asking('ebnf')}",
            signs,
        )


def _like_ebnf(plain: str, text: RuleText) -> Iterator[str]:
    typed, shape = _right_side(plain, text)
    matches = [found for pattern in _LIKE_EBNF for found in pattern.finditer(shape)]
    ranges = _LIKE_A_RANGE.finditer(shape)
    matches += [found for found in ranges if not found[1] or distance((found[1],), (found[2],))]
    return (" ".join(typed[found.start() : found.end()].split()) for found in matches)


def _right_side(plain: str, text: RuleText) -> tuple[str, str]:
    """What follows the arrow, and its shape: a name is all underscores, a quotation all quotes."""
    typed = plain[text.arrow.end : text.tokens[-1].end] if text.tokens else ""
    shape = [" "] * len(typed)
    for token in text.tokens:
        start, end = token.start - text.arrow.end, token.end - text.arrow.end
        mask = {"name": "_", "quoted": '"', "bar": "|"}.get(token.kind)
        shape[start:end] = mask * (end - start) if mask else typed[start:end]
    return typed, "".join(shape)


def stray_text(plain: str, texts: Sequence[RuleText]) -> Iterator[Doubt]:
    """Doubts about terminals that may be another rule, or a note in the margin."""
    for text in texts:
        _, shape = _right_side(plain, text)
        if arrow := re.search(SURE_ARROW, shape):
            message = f"The {arrow[0]} in the rule for {text.name} was read as text."
            advice = "A rule starts on a new line, with only its name before the arrow."
            yield Doubt(f"{message} {advice}", arrow[0])
        if aside := _LIKE_AN_ASIDE.search(shape):
            advice = "Put a remark on a line of its own, after a #."
            yield Doubt(f"{aside[1]} was read as terminals. {advice}", aside[1])


def rare_habits(rules: WrittenRules) -> Iterator[Doubt]:
    """A few books write / for the bar, e for the empty string, or a context before the arrow."""
    for name in rules:
        if re.fullmatch("[a-z][A-Z][a-z]?", name):
            advice = "A context-free rule has one symbol before its arrow."
            yield Doubt(f"{name} was read as one name. {advice}", name)
    terminals = terminals_of(rules)
    bodies = [body for alternatives in rules.values() for body in alternatives]
    if "/" in terminals and len(bodies) == len(rules):
        yield Doubt("/ was read as a terminal. Between alternatives, write |.", "/")
    if ("e",) in bodies and () not in bodies and not {"d", "f", "E"} & set(terminals):
        yield read_as_terminal("e")


def read_as_ebnf(operators: Sequence[str]) -> Iterator[Doubt]:
    """A doubt for each operator, which matters once a string holds that character."""
    for sign in dict.fromkeys(operators):
        message = (
            f"The rules were read as EBNF, in which a bare {sign} is not a terminal. "
            f'For the character, write "{sign}" in quotes; for plain BNF, {asking("bnf")}'
        )
        yield Doubt(message, as_operators=sign)


def like_names(unquoted: Sequence[str], names: Sequence[str]) -> Iterator[Doubt]:
    """Doubts about terminals that look like names: S beside <S>, or B beside S → aB."""
    bare_capitals = all(name[0].isupper() for name in names)
    has_small_letters = any(text.islower() or not text.isalpha() for text in unquoted)
    for text in dict.fromkeys(unquoted):
        inside = [name for name in names if name[0] == "<" and _holds(text, name[1:-1])]
        if inside:
            bare = inside[0][1:-1]
            yield Doubt(
                f"The bare {bare} was read as a terminal. For the rule, write {inside[0]}.", bare
            )
        elif bare_capitals and has_small_letters and (capital := _capital(text, names)):
            yield Doubt(
                f"{capital} has no rule, so it was read as a terminal.",
                capital,
            )


def _holds(text: str, name: str) -> bool:
    return text == name or (name.isupper() and name in text)


def _capital(text: str, names: Sequence[str]) -> str:
    """The part of a terminal that is spelled as the names are."""
    if text.isupper() or (
        text.istitle() and any(name.istitle() and len(name) > 1 for name in names)
    ):
        return text
    found = re.search("[A-Z]", text) if not text.istitle() else None
    return found[0] if found else ""


def read_as_words() -> Doubt:
    """The doubt about a sentence that has no spaces in it."""
    return Doubt(
        "The terminals were read as words, with spaces between them. "
        f"To read them letter by letter, {asking('characters')}"
    )


def read_as_letters(word: str) -> Doubt:
    """The doubt about a string that has spaces in it."""
    message = f"{word!r} was read letter by letter. For sentences of words, {asking('words')}"
    return Doubt(message, as_operators=" ")


def read_as_closing(sign: str) -> Doubt:
    message = f'The last {sign} was read as closing its rule. For the character, write "{sign}".'
    return Doubt(message, as_operators=sign)


def read_as_empty(typed: str) -> Doubt:
    message = f'{typed} was read as the empty string. For the text itself, write "{typed}".'
    return Doubt(message, as_operators=typed)


def read_as_terminal(typed: str) -> Doubt:
    return Doubt(f"{typed} was read as text. To mean nothing, write ε or empty string.", typed)


def idle_brackets(typed: str) -> Doubt:
    message = f"The brackets of {typed} group nothing, so they were read as terminals."
    return Doubt(f"{message} An optional part goes in square brackets.", "()")


def unquoted_sign(sign: str) -> Doubt:
    return Doubt(f"The bare {sign} is no operator there, so it was read as a terminal.", sign)
