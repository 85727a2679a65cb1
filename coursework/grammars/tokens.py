"""Grammar text cut into tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coursework.support import TextError, normalise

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
