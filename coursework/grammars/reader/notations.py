"""The three notations, as the tokenizer and the parser see them. Each book's is one of these."""

import re
from typing import NamedTuple

ANGLED_NAME = r'<\s*\w[^<>|="]*>'

_COMMON = r"""
      (?P<empty>    (?i: \b empty \s+ string \b | < \s* empty \s+ string \s* > ) | [εϵ] | "" | '' )
    | (?P<bar>      \| )
    | (?P<dots>     \. [ ]* \. [ ]* \. | … | ⋯ )
    | (?P<quoted>   "[^"\n]+" | '[^'\n]+' )
    | (?P<word>     [^\Wεϵ]+ )
    | (?P<sign>     \S )
"""
_TEXTBOOK = r"(?P<bar> \\mid\b ) | (?P<sign> [:<>!=]= )"
_EBNF = r"""
      (?P<quoted>   "\\"" | '\\'' )
    | (?P<remark>   \[ [01]? \. \d+ \] (?= [ ]* (?: [|\n#] | $ ) )  # NLTK's probability
                  | \[ [ ]* (?i: wfc | vc ) : [^\]\n]* \] )        # the W3C's constraint
    | (?P<class>    \[ (?: \\. | [^\]\n\\] | \\ )+? \] )
    | (?P<code>     \#x [0-9A-Fa-f]{1,5} )
    | (?P<dots>     \.\.\.? )
    | (?P<sign>     [:<>!=]= )
"""


class Notation(NamedTuple):
    """What the signs in a rule mean. The defaults take every one for a terminal."""

    name: str
    own_tokens: re.Pattern[str] | None = None  # tried before those that all notations have
    operators: str = ""  # signs that are operators wherever they make sense as such
    closers: str = ""  # signs that may end a rule
    end_comments: bool = False  # whether a comment may follow a rule on its line
    free_form: bool = False  # whether a line break or a (* comment *) may stand anywhere
    escapes: bool = False  # whether "\n" is a line break


COMMON_TOKENS = re.compile(_COMMON, re.VERBOSE)

COURSE = Notation("bnf")  # BNF with <names>
TEXTBOOK = Notation("bnf", re.compile(_TEXTBOOK, re.VERBOSE), closers=";.,", end_comments=True)
EBNF = Notation(  # as ISO 14977, the W3C, Wirth, NLTK and Python's reference write it
    "ebnf",
    re.compile(_EBNF, re.VERBOSE),
    operators="()[]{}+*?-,",
    closers=";.,",
    end_comments=True,
    free_form=True,
    escapes=True,
)
