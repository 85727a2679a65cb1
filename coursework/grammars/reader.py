"""Grammar text cut into tokens, and read into rules."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from coursework.grammars.analysis import Body, Rules, Symbol
from coursework.grammars.notation import distance, shifted
from coursework.support import LimitError, TextError, normalise

MAX_ALTERNATIVES = 2_000
EXAMPLE = "<word> = empty string | A <word> B"
SIGNS = "=  ::=  ->  →"
OTHER_NAMES_FOR_EMPTY = ("λ", "epsilon", "empty")  # as some books write it
_NUMBER_AT_END = re.compile(r"[ _]?[0-9₀-₉]+>$")
_HEADING = re.compile(r"\s*(grammar\s*:?(?=\s*<))?", re.IGNORECASE)  # often pasted with the rules
_TOKEN = re.compile(
    r"""
      (?P<empty>    (?i: \b empty \s+ string \b | < \s* empty \s+ string \s* > ) | [εϵ] | "" )
    | (?P<name>     < \s* \w [^<>|="]* > )
    | (?P<define>   ::= | -> | → | = )
    | (?P<bar>      \| )
    | (?P<dots>     \. [ ]* \. [ ]* \. | … | ⋯ )
    | (?P<quoted>   "[^"\n]+" | '[^'\n]+' )
    | (?P<unclosed> [<"'] )
    | (?P<plain>    \S )
    """,
    re.VERBOSE,
)
_UNCLOSED = {
    "<": 'This < starts no name. Close the name with >, or write "<" in quotes for the character.',
    '"': "This quote is never closed. Close it, or write '\"' for the character.",
    "'": 'This quote is never closed. Close it, or write "\'" for the character.',
}


class Token(NamedTuple):
    kind: str  # the name of a group in _TOKEN
    text: str
    position: int
    starts_line: bool


def tokens_of(text: str) -> Iterator[Token]:
    """The tokens of a grammar, with the spaces in each name tidied.

    >>> [token.text for token in tokens_of("< legal  word > =a|. . . |z")]
    ['<legal word>', '=', 'a', '|', '. . .', '|', 'z']
    """
    plain = normalise(text)
    heading = _HEADING.match(plain)
    previous_end = beginning = heading.end() if heading else 0
    for match in _TOKEN.finditer(plain, beginning):
        kind, written, position = str(match.lastgroup), match.group(), match.start()
        if kind == "unclosed":
            raise TextError(_UNCLOSED[written], text, position)
        if kind == "name":
            written = "<" + " ".join(written[1:-1].split()) + ">"
        starts_line = position == beginning or "\n" in plain[previous_end:position]
        yield Token(kind, written, position, starts_line)
        previous_end = match.end()


def read_rules(text: str) -> Rules:
    """The rules that the text defines.

    >>> read_rules("<word> = empty string | A <word> B")
    {'<word>': ((), ('A', '<word>', 'B'))}
    """
    return _Reader(text).rules()


class _Reader:
    """Holds the text, so that every error can point into it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = list(tokens_of(text))
        self.heads = self.find_heads()
        self.names = list(dict.fromkeys(self.tokens[index].text for index in self.heads))

    def error(self, message: str, token: Token) -> TextError:
        return TextError(message, self.text, token.position)

    def rules(self) -> Rules:
        if not self.heads or self.heads[0] != 0:
            raise self.wrong_start()
        found: dict[Symbol, list[Body]] = {name: [] for name in self.names}
        for first, end in pairwise([*self.heads, len(self.tokens)]):
            found[self.tokens[first].text] += self.bodies(self.tokens[first + 1 : end])
        if sum(map(len, found.values())) > MAX_ALTERNATIVES:
            raise LimitError(
                f"This grammar is past the limit of {MAX_ALTERNATIVES:,} alternatives. "
                "Give each range a rule of its own, and use that rule's name."
            )
        return {name: tuple(dict.fromkeys(bodies)) for name, bodies in found.items()}

    def wrong_start(self) -> TextError:
        if len(self.tokens) > 1 and self.tokens[0].kind == "name":
            return self.error(f"After a rule's name comes one of {SIGNS}", self.tokens[1])
        message = f"A grammar starts with a name in angle brackets and =, as in {EXAMPLE}"
        return TextError(message, self.text, self.tokens[0].position if self.tokens else 0)

    def find_heads(self) -> list[int]:
        """Where each rule starts. Rules may share a line, yet = may also be a terminal."""
        candidates = {
            index: name
            for index, (name, sign) in enumerate(pairwise(self.tokens))
            if name.kind == "name" and sign.kind == "define"
        }
        heads = [index for index, name in candidates.items() if name.starts_line]
        defined = {candidates[index].text for index in heads}
        on_one_line = len(heads) == 1
        for index, name in candidates.items():
            if name.starts_line or self.tokens[index - 1].kind in ("define", "bar"):
                continue
            if name.text not in defined:
                defined.add(name.text)
                heads.append(index)
            elif on_one_line:
                sign = self.tokens[index + 1]
                raise self.error(
                    f"Does this {sign.text} start another rule for {name.text}? If so, start a "
                    f'new line. If it is part of the string, write "{sign.text}" in quotes.',
                    sign,
                )
        return sorted(heads)

    def bodies(self, tokens: list[Token]) -> list[Body]:
        """The alternatives in a rule's tokens, from its = sign on, with ranges filled in."""
        if self.text.startswith("=> ", tokens[0].position):
            message = 'Is => an arrow? Then write -> instead. If > is a terminal, write ">".'
            raise self.error(message, tokens[0])
        parts = self.split_at_bars(tokens)
        found: list[Body] = []
        for part, following in zip(parts, [*parts[1:], []], strict=True):
            if [token.kind for token in part] == ["dots"]:
                found += self.between(found, part[0], following)
            else:
                found.append(self.body(part))
        return found

    def split_at_bars(self, tokens: list[Token]) -> list[list[Token]]:
        parts: list[list[Token]] = [[]]
        for token in tokens[1:]:
            if token.kind == "bar":
                parts.append([])
            elif token.starts_line and parts[-1]:
                raise self.error(
                    "This line neither starts a rule, as <name> = does, nor adds an alternative, "
                    "as | does. Start it with one of those, or join it to the line above.",
                    token,
                )
            else:
                parts[-1].append(token)
        openers = [tokens[0], *(token for token in tokens if token.kind == "bar")]
        for opener, part in zip(openers, parts, strict=True):
            if not part:
                message = (
                    f"Nothing follows this {opener.text}. To mean nothing, write empty string."
                )
                raise self.error(message, opener)
        return parts

    def between(self, before: list[Body], dots: Token, after: list[Token]) -> list[Body]:
        """The alternatives that the dots stand for."""
        if not before or not after:
            raise self.error("A range needs both of its ends, as in a | b | ... | z.", dots)
        first, last = before[-1], self.body(after)
        length = distance(first, last)
        if length is None:
            raise self.error(
                "These dots join no range. Its two ends must differ only in a small letter, "
                "a capital or a digit, going upwards, as in a | ... | z | A | ... | Z.",
                dots,
            )
        stride = distance(before[-2], first) if len(before) > 1 else None
        if stride and 1 < stride < length and length % stride == 0:
            message = f"A range goes up one at a time, not {stride}. Write these alternatives out."
            raise self.error(message, dots)
        return [shifted(first, last, steps) for steps in range(1, length)]

    def body(self, tokens: list[Token]) -> Body:
        typed = self.text[tokens[0].position : tokens[-1].position + len(tokens[-1].text)]
        if typed.lower() in OTHER_NAMES_FOR_EMPTY:
            message = f'To mean nothing, write empty string. For the text itself, write "{typed}".'
            raise self.error(message, tokens[0])
        return tuple(symbol for token in tokens for symbol in self.symbols(token))

    def symbols(self, token: Token) -> Body:
        match token.kind:
            case "name":
                return (self.defined_name(token),)
            case "empty":
                return ()
            case "quoted":
                return tuple(token.text[1:-1])
            case "dots":
                raise self.error(
                    'Put a bar on each side of the dots, as in a | ... | z, or write "..." '
                    "in quotes for three full stops.",
                    token,
                )
        return tuple(token.text)

    def defined_name(self, token: Token) -> Symbol:
        """The nonterminal that a name means: <prefix 1> is <prefix>, unless it has a rule."""
        for name in (token.text, _NUMBER_AT_END.sub(">", token.text)):
            if name in self.names:
                return name
        by_lower_case = {name.lower(): name for name in self.names}
        similar = get_close_matches(token.text.lower(), by_lower_case, n=1, cutoff=0.75)
        advice = f"Did you mean {by_lower_case[similar[0]]}?" if similar else "Add a rule for it."
        raise self.error(f"{token.text} is undefined: it is used, but has no rule. {advice}", token)
