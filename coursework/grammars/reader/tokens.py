"""Grammar text cut into tokens, and the tokens into rules, whichever book it comes from."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from coursework.support import TextError, normalise

EXAMPLES = "S → aSb | ε or <word> = empty string | A <word> B"

_COMMON_ARROW = r"::=|->|→|="
SURE_ARROW = r"(?:::=|-+>|[→⟶])"  # unlike = and :, seldom meant for anything else
# After <name>, the > of => is a terminal unless a space follows it.
_ARROW = (
    r"(?:(?<![>\s])\s*=+>|::=|:=|-+>|=>(?= )|[=:→⟶⇒⟹↦⇾⭢➔➙➜➝➞≔⩴\uf0ae\uf0e0]"
    r"|\\(?:to|[rR]ightarrow)\b)"
)
_ANGLED = r'<\s*\w[^<>|="]*>'
_BARE = r"(?<!\w)[^\W\d]\w*+(?:[- /]\w++){0,9}'*"
_SURE_HEAD = rf"\s*(?:{_ANGLED}|{_BARE})[ ]*{SURE_ARROW}"
_LABEL = rf"(?:\[\d+[a-z]?\]|\(\d+\)|\d+[.)]|[-*•◦▪■●]|(?:[A-Za-z]?\d+:|\d+[ ])(?={_SURE_HEAD}))\s*"
_HEAD = re.compile(rf"(?P<label>{_LABEL})?(?P<name>{_ANGLED}|{_BARE})\s*?(?P<arrow>{_ARROW})")
_LATER_HEAD = re.compile(
    rf"(?P<name>{_ANGLED}|(?<!\w)[^\W\d]\w*+(?:-\w++){{0,9}}'*)\s*?(?P<arrow>{_ARROW})"
)
_COMMENT = re.compile(r"\(\*(?!\s*\|)(?s:.*?)\*\)|/\*(?s:.*?)\*/|(?:#(?!x[0-9A-Fa-f])|//).*")
_DIRECTIVE = r"%[ ]*(?P<directive>(?:e?bnf|words|characters)\b|start[ ]+\S.*)"
_TITLE = (
    rf"(?i:grammar\s*:?(?=\s*<)|grammar:?[ ]*\n(?=\s*{_BARE}\s*?{_ARROW}))"
    rf"|[A-Z](?:(?!{SURE_ARROW}).)*:[ ]*\n(?=\s*(?:{_LABEL})?{_SURE_HEAD})"
)
_PREAMBLE = re.compile(rf"\s+|{_COMMENT.pattern}|(?i:{_DIRECTIVE})|(?P<title>{_TITLE})")
_TOKEN = re.compile(
    rf"""
      (?P<empty>    (?i: \b empty \s+ string \b | < \s* empty \s+ string \s* > ) | [εϵ] | "" | '' )
    | (?P<name>     {_ANGLED} )
    | (?P<bar>      \| )
    | (?P<dots>     \. [ ]* \. [ ]* \. | … | ⋯ )
    | (?P<quoted>   "[^"\n]+" | '[^'\n]+' )
    | (?P<word>     [^\Wεϵ]+ )
    | (?P<sign>     \S )
    """,
    re.VERBOSE,
)
_OTHER_TOKEN = re.compile(r"(?P<bar>\\mid\b)|(?P<sign>[:<>!=]=)")
_EBNF_TOKEN = re.compile(
    r"""
      (?P<quoted>   "\\"" | '\\'' )
    | (?P<remark>   \[ [01]? \. \d+ \] (?= [ ]* (?: [|\n#] | $ ) )  # NLTK's probability
                  | \[ [ ]* (?i: wfc | vc ) : [^\]\n]* \] )        # the W3C's constraint
    | (?P<class>    \[ (?: \\. | [^\]\n\\] | \\ )+? \] )
    | (?P<code>     \#x [0-9A-Fa-f]{1,5} )
    | (?P<dots>     \.\.\.? )
    | (?P<sign>     [:<>!=]= )
    """,
    re.VERBOSE,
)
_LIKE_AN_OPTION = re.compile(
    rf"""^[ \[({{].*[\w"']|{_ANGLED}|"[^"]+"|'[^']+'|\w\||\|\w|^.\|.$|\S \S"""
)
_UNCLOSED = {
    "<": 'This < starts no name. Close the name with >, or write "<" in quotes for the character.',
    '"': "This quote is never closed. Close it, or write '\"' for the character.",
    "'": 'This quote is never closed. Close it, or write "\'" for the character.',
}


class Token(NamedTuple):
    """A piece of the text. One of the kind "group" holds the tokens between two brackets."""

    kind: str  # the name of a group in one of the patterns above, or "head", "arrow" or "group"
    text: str
    start: int
    end: int
    starts_line: bool = False
    inner: tuple["Token", ...] = ()


class RuleText(NamedTuple):
    """One rule as it was typed."""

    name: str
    arrow: Token
    tokens: list[Token]


def is_word(text: str) -> bool:
    """Whether the text looks like a word, and not like a string from a textbook's alphabet.

    >>> [is_word(text) for text in ("dog", "id", "abba", "xy", "BB")]
    [True, True, False, False, False]
    """
    runs = (set(run.lower()) for run in re.findall(r"[^\W\d_]+", text))
    return any(
        len(letters) > 1
        and not (letters <= set("abcde") or letters <= set("wxyz"))
        and not letters <= set("bcdfghjklmnpqrstvwxz")
        for letters in runs
    )


class GrammarText:
    """The text of a grammar, with the directives that stand above its first rule.

    >>> (rule,) = GrammarText("< legal  word > =a|. . . |z").rules(ebnf=False)
    >>> rule.name, [token.text for token in rule.tokens]
    ('<legal word>', ['a', '|', '. . .', '|', 'z'])
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.plain = normalise(text)
        self.directives: dict[str, str] = {}
        self.beginning = 0
        self.titled = False
        while found := _PREAMBLE.match(self.plain, self.beginning):
            if found["directive"]:
                directive, _, value = found["directive"].partition(" ")
                self.directives[directive.lower()] = value.strip()
            self.titled = bool(found["title"]) or (self.titled and "\n" not in found[0])
            self.beginning = found.end()
        first = _HEAD.match(self.plain, self.beginning)
        if first is None:
            raise self._wrong_start()
        self.arrow, self.labelled = first["arrow"].strip(), bool(first["label"])
        self.angled = first["name"].startswith("<")
        # A first guess, which tells E' from a quotation and a name from the words of a comment.
        heads = (*_HEAD.finditer(self.plain), *_LATER_HEAD.finditer(self.plain))
        self.likely_names = set() if self.angled else {head["name"] for head in heads}
        self.has_comments = False

    def error(self, message: str, token: Token) -> TextError:
        """An error that points at the token."""
        return TextError(message, self.text, token.start)

    def rules(self, ebnf: bool) -> list[RuleText]:
        """Each rule's name and tokens."""
        tokens = list(self._tokens(ebnf))
        heads = self._real_heads(tokens)
        names = {tokens[index].text for index in heads}
        rules = []
        for first, end in pairwise([*heads, len(tokens)]):
            name, arrow, *rest = tokens[first:end]
            rules.append(RuleText(name.text, arrow, self._with_names(rest, names)))
        return rules

    def _wrong_start(self) -> TextError:
        name = re.compile(rf"(?:{_ANGLED}|\w+)\s*").match(self.plain, self.beginning)
        if name is None:
            message = f"A grammar starts with a name and an arrow or =, as in {EXAMPLES}"
            return TextError(message, self.text if self.plain else None, self.beginning)
        message = "After a rule's name comes one of =  ::=  ->  →"
        return TextError(message, self.text, name.end())

    def _tokens(self, ebnf: bool) -> Iterator[Token]:
        """The tokens, without comments. A name that starts a line before an arrow is a "head"."""
        at, previous = self.beginning, None
        while found := _TOKEN.search(self.plain, at):
            start = found.start()
            starts_line = previous is None or "\n" in self.plain[previous.end : start]
            if previous and (end := self._comment_end(start, previous, starts_line, ebnf)):
                at, self.has_comments = end, True
                continue
            tokens = self._head(start, previous, starts_line) or [self._token(found, ebnf)]
            if starts_line and previous and tokens[0].kind not in ("head", "bar"):
                tokens = [self._continuation(tokens[0], previous)]
            previous, at = tokens[-1], tokens[-1].end
            yield tokens[0]._replace(starts_line=starts_line)
            yield from tokens[1:]

    def _head(self, start: int, previous: Token | None, starts_line: bool) -> list[Token]:
        """The name and the arrow with which a rule may start here."""
        after_end = previous is not None and previous.text in (";", ".") and not self.angled
        found = (_HEAD if starts_line or after_end else _LATER_HEAD).match(self.plain, start)
        if found is None or (self.angled and not found["name"].startswith("<")):
            return []
        if found.start("name") > start and not self.labelled:
            return []
        if "\n" in found[0] and not (starts_line or after_end or self.angled):
            return []  # the name ends one line, and the arrow adds an alternative on the next
        name, arrow = _tidied(found["name"]), found["arrow"].strip()
        if previous is not None and not self._may_follow(previous, name, arrow, starts_line, start):
            return []
        return [
            Token("head", name, *found.span("name")),
            Token("arrow", arrow, found.end() - len(arrow), found.end()),
        ]

    def _continuation(self, token: Token, previous: Token) -> Token:
        """The first token of a line that starts no rule. An arrow there stands for a bar."""
        if previous.kind in ("bar", "arrow"):
            return token
        line = self.plain[token.start :].partition("\n")[0]
        if (arrow := re.match(_ARROW, line)) and arrow[0] == self.arrow:
            return Token("bar", self.arrow, token.start, token.start + arrow.end())
        left = re.match(rf"""([^"'|#*/]+?)\s*({SURE_ARROW})""", line)
        if left and left[2] == self.arrow:
            message = f"{left[1]} cannot be a rule's name. Use letters, digits, _ and -."
            raise self.error(message, token)
        return token

    def _may_follow(self, previous: Token, name: str, arrow: str, new_line: bool, at: int) -> bool:
        """Rules may share a line, yet an arrow may also be a terminal."""
        if name.lower() == "<empty string>":
            return False
        opens = previous.kind in ("bar", "arrow")
        usual = arrow == self.arrow or (self.angled and bool(re.fullmatch(_COMMON_ARROW, arrow)))
        if new_line:
            return usual or not opens
        if self.angled:
            after_sign = re.search(rf"(?:{_COMMON_ARROW})$", self.plain[: previous.end])
            return usual and arrow != ":" and not (opens or after_sign)
        if previous.kind == "sign" and previous.text in ";.,":
            return usual and (previous.text != "," or arrow not in "=:")
        return usual and not opens and previous.end < at and arrow not in "=:"

    def _real_heads(self, tokens: list[Token]) -> list[int]:
        """Where each rule starts. Within a line, that takes a new name or a separator."""
        candidates = [index for index, token in enumerate(tokens) if token.kind == "head"]
        heads = [index for index in candidates if tokens[index].starts_line]
        defined = {tokens[index].text for index in heads}
        on_one_line = len(heads) == 1 and not self.titled
        for index in sorted(set(candidates) - set(heads)):
            name, sign = tokens[index : index + 2]
            if name.text not in defined or (not self.angled and tokens[index - 1].text in ";.,"):
                defined.add(name.text)
                heads.append(index)
            elif on_one_line:
                raise self.error(
                    f"Does this {sign.text} start another rule for {name.text}? If so, start a "
                    f'new line. If it is part of the string, write "{sign.text}" in quotes.',
                    sign,
                )
            else:
                tokens[index : index + 2] = name._replace(kind="name"), sign._replace(kind="sign")
        return sorted(heads)

    def _comment_end(self, start: int, previous: Token, starts_line: bool, ebnf: bool) -> int:
        """Where the comment that starts here ends, or 0. Books use # as a terminal too."""
        found = _COMMENT.match(self.plain, start)
        if found is None:
            return 0
        comment, opens = found[0], previous.kind in ("bar", "arrow")
        is_block = comment[1:2] == "*" and comment[0] != "#"
        if starts_line or (ebnf and is_block):
            return found.end() if ebnf or not opens else 0
        if (self.angled and not ebnf) or previous.end == start:
            return 0
        prose = [
            word
            for word in re.findall(r"(?<![<\w\"'])\w+", comment)
            if word not in self.likely_names
        ]
        is_prose = sum(map(is_word, prose)) > 2 * ("|" in comment) and not opens
        is_remark = ebnf and previous.kind == "quoted" and re.fullmatch(r"\W+ \w[^\"'<|]*", comment)
        return found.end() if is_prose or is_remark else 0

    def _token(self, found: re.Match[str], ebnf: bool) -> Token:
        start = found.start()
        if ebnf or not self.angled:
            other = (_EBNF_TOKEN if ebnf else _OTHER_TOKEN).match(self.plain, start)
            if other and (other.lastgroup != "class" or self._is_class(other)):
                found = other
        kind, text = str(found.lastgroup), found[0]
        if kind == "name" and not self.angled and not re.fullmatch(r"<\w(?:[\w -]*\w)?>", text):
            return Token("sign", "<", start, start + 1)  # as in E → E < E
        if kind == "word" and (primes := self._primes(text, found.end())):
            return Token(kind, text + primes, start, found.end() + len(primes))
        if text in _UNCLOSED and (text != "<" or (self.angled and not ebnf)):
            raise TextError(_UNCLOSED[text], self.text, start)
        return Token(kind, _tidied(text) if kind == "name" else text, start, found.end())

    def _primes(self, word: str, end: int) -> str:
        """The apostrophes after a word that make it end in a name, such as E'."""
        for primes in ("'" * 3, "'" * 2, "'"):
            primed = tuple(name for name in self.likely_names if name.endswith(primes))
            if self.plain.startswith(primes, end) and (word + primes).endswith(primed):
                return primes
        return ""

    def _is_class(self, found: re.Match[str]) -> bool:
        """Whether square brackets hold characters, as in [0-9], and not an option, as in [sign]."""
        inside = found[0][1:-1]
        if re.match(r"\^.|[ ]?(?:\\|#x)", inside):
            return True
        words = {inside, *re.findall(r"\w\w+", inside)}
        if _LIKE_AN_OPTION.search(inside) or not self.likely_names.isdisjoint(words):
            return False
        has_range = any(low < high for low, high in re.findall(r"(\w)-(\w)", inside))
        is_repeated = self.plain.startswith(("+", "*", "?"), found.end())
        is_set = 1 < len(inside) == len(set(inside) - {" ", *self.likely_names})
        return has_range or is_repeated or (is_set and not is_word(inside))

    def _with_names(self, tokens: list[Token], names: set[str]) -> list[Token]:
        """The tokens, with each bare name as one token, though it hold hyphens or spaces."""
        bare = sorted((name for name in names if name[0] != "<"), key=len, reverse=True)
        spellings = "|".join(re.escape(name).replace(r"\ ", r"\s+") for name in bare)
        pattern = re.compile(rf"({spellings})[₀-₉]*(?!\w)")
        joined: list[Token] = []
        for token in tokens:
            if joined and token.start < joined[-1].end:
                continue
            found = (
                pattern.match(self.plain, token.start) if bare and token.kind == "word" else None
            )
            if found and found.end() >= token.end:
                token = token._replace(kind="name", text=_tidied(found[1]), end=found.end())
            joined.append(token)
        return [token for token in joined if token.kind != "remark"]


def _tidied(name: str) -> str:
    inside = " ".join(name.strip("<>").split())
    return f"<{inside}>" if name.startswith("<") else inside
