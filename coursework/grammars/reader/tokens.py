"""The tokenizer: grammar text in, and a list of rules out, each a name and its tokens."""

import re
from typing import NamedTuple

from coursework.grammars.writer import NEEDS_QUOTES
from coursework.support import TextError, normalise

SURE_ARROW = r"(?:::=|-+>|[→⟶])"  # unlike = and :, seldom meant for anything else
EMPTY_WORD = re.compile(r"[λɛεϵ∈]|\\?(?:var)?epsilon|\\?lambda|%?empty|eps", re.IGNORECASE)

_COURSE_ARROWS = ("::=", "->", "→", "=")
# After <name>, the > of => is a terminal unless a space follows it.
_ARROW = (
    r"(?:(?<![>\s])\s*=+>|::=|:=|-+>|=>(?= )|[=:→⟶⇒⟹↦⇾⭢➔➙➜➝➞≔⩴\uf0ae\uf0e0]"
    r"|\\(?:to|[rR]ightarrow)\b)"
)
_ANGLED_NAME = r'<\s*\w[^<>|="]*>'
_BARE_NAME = r"(?<!\w)[^\W\d]\w*+(?:[- /]\w++){0,9}'*"
_SURE_HEAD = rf"\s*(?:{_ANGLED_NAME}|{_BARE_NAME})[ ]*{SURE_ARROW}"
_LABEL = rf"(?:\[\d+[a-z]?\]|\(\d+\)|\d+[.)]|[-*•◦▪■●]|(?:[A-Za-z]?\d+:|\d+[ ])(?={_SURE_HEAD}))\s*"
# A head is the start of a rule: its name and arrow, perhaps after a number or a bullet.
_HEAD = re.compile(
    rf"(?P<label>{_LABEL})?(?P<name>{_ANGLED_NAME}|{_BARE_NAME})\s*?(?P<arrow>{_ARROW})"
)
_COMMENT = re.compile(
    r"(?P<block>\(\*(?!\s*\|)(?s:.*?)\*\)|/\*(?s:.*?)\*/)|(?:#(?!x[\dA-Fa-f])|//).*"
)
_DIRECTIVE = r"%[ ]*(?P<directive>(?:e?bnf|words|characters)\b|start[ ]+\S.*)"
_TITLE = (
    rf"(?i:grammar\s*:?(?=\s*<)|grammar:?[ ]*\n(?=\s*{_BARE_NAME}\s*?{_ARROW}))"
    rf"|[A-Z](?:(?!{SURE_ARROW}).)*:[ ]*\n(?=\s*(?:{_LABEL})?{_SURE_HEAD})"
)
_PREAMBLE = re.compile(rf"\s+|{_COMMENT.pattern}|(?i:{_DIRECTIVE})|{_TITLE}")

_TOKEN = re.compile(
    r"""
      (?P<empty>    (?i: \b empty \s+ string \b | < \s* empty \s+ string \s* > ) | [εϵ] | "" | '' )
    | (?P<bar>      \| | \\mid\b )
    | (?P<dots>     \. [ ]* \. [ ]* \. | … | ⋯ )
    | (?P<quoted>   "[^"\n]+" | '[^'\n]+' )
    | (?P<word>     [^\Wεϵ]+ )
    | (?P<sign>     [:<>!=]= | \S )
    """,
    re.VERBOSE,
)
_EBNF_TOKEN = re.compile(
    r"""
      (?P<quoted>   "\\"" | '\\'' )
    | (?P<remark>   \[ [01]? \. \d+ \] (?= [ ]* (?: [|\n#] | $ ) )  # NLTK's probability
                  | \[ [ ]* (?i: wfc | vc ) : [^\]\n]* \] )        # the W3C's constraint
    | (?P<class>    \[ (?: \\. | [^\]\n\\] | \\ )+? \] )
    | (?P<code>     \#x [0-9A-Fa-f]{1,5} )
    | (?P<dots>     \.\.\.? )
    """,
    re.VERBOSE,
)
_LIKE_AN_OPTION = re.compile(
    rf"""^[ \[({{].*[\w"']|{_ANGLED_NAME}|"[^"]+"|'[^']+'|\w\||\|\w|^.\|.$|\S \S"""
)
_SPECIAL = re.compile(rf"""(?<!\\)[{re.escape(NEEDS_QUOTES)}"]""")
_UNCLOSED = {
    "<": 'This < starts no name. Close the name with >, or write "<" in quotes for the character.',
    '"': "This quote is never closed. Close it, or write '\"' for the character.",
    "'": 'This quote is never closed. Close it, or write "\'" for the character.',
}


class Token(NamedTuple):
    """A piece of the text. A token of the kind "group" holds those between two brackets."""

    kind: str  # a named group of the patterns above, or "name", "arrow", "operator" or "group"
    text: str
    start: int
    end: int
    inner: tuple["Token", ...] = ()

    @property
    def opens(self) -> bool:
        """Return whether an alternative starts after this token."""
        return self.kind in ("arrow", "bar")


def is_word(text: str) -> bool:
    """Return whether `text` looks like a word, and not like a string from a textbook's alphabet.

    >>> [is_word(text) for text in ("dog", "id", "abba", "xy", "BB")]
    [True, True, False, False, False]
    """
    alphabets = set("abcde"), set("wxyz"), set("bcdfghjklmnpqrstvwxz")
    runs = (set(run.lower()) for run in re.findall(r"[^\W\d_]+", text))
    return any(len(run) > 1 and not any(map(run.issubset, alphabets)) for run in runs)


class GrammarText:
    """The text of a grammar, with its directives, and the style that its first rule sets."""

    def __init__(self, text: str) -> None:
        self.typed, self.plain = text, normalise(text)
        self.directives: dict[str, str] = {}
        at = 0
        while found := _PREAMBLE.match(self.plain, at):
            directive, _, value = (found["directive"] or "").partition(" ")
            self.directives[directive.lower()] = value.strip()
            at = found.end()
        if not (head := _HEAD.match(self.plain, at)):
            name = re.compile(rf"(?:{_ANGLED_NAME}|\w+)\s*").match(self.plain, at)
            message = (
                "A grammar starts with a name and then one of =  ::=  ->  →, "
                "as in S → aSb | ε or <word> = empty string | A <word> B"
            )
            raise TextError(message, text if self.plain else None, name.end() if name else at)
        self.first_head, self.arrow = head, head["arrow"].strip()
        self.angled = head["name"].startswith("<")  # names are written <like this>

    def error(self, message: str, position: int) -> TextError:
        """Return an error with `message` that points at `position` in the text."""
        return TextError(message, self.typed, position)


class Tokenizer:
    """Cuts a text, as BNF or as EBNF, into `rules`: each a name, and the tokens from its arrow on.

    >>> ((name, tokens),) = Tokenizer(GrammarText("< legal  word > =a|. . . |z"), ebnf=False).rules
    >>> name, [token.text for token in tokens]
    ('<legal word>', ['=', 'a', '|', '. . .', '|', 'z'])
    """

    def __init__(self, source: GrammarText, ebnf: bool) -> None:
        self.source, self.plain, self.ebnf = source, source.plain, ebnf
        self.is_course_bnf = source.angled and not ebnf  # in which every sign is a terminal
        lines = (line.end() for line in re.finditer("\n *", self.plain))
        heads = (self._head_at(at) for at in lines if at > source.first_head.start())
        self.line_heads = [_tidied(head["name"]) for head in heads if head]
        # A first guess, which tells E' from a quotation and a name from the words of a comment.
        bare = (head["name"] for head in _HEAD.finditer(self.plain) if not source.angled)
        self.likely_names = {name.split()[-1] for name in bare}
        self.rules: list[tuple[str, list[Token]]] = []
        at = self._start_rule(source.first_head)
        while found := _TOKEN.search(self.plain, at):
            at = self._read(found)
        self.names = list(dict.fromkeys(name for name, _ in self.rules))
        self.rules = [(name, self._with_names(tokens)) for name, tokens in self.rules]
        self.tokens = [token for _, tokens in self.rules for token in tokens]
        self.quoted = {token.text[1:-1] for token in self.tokens if token.kind == "quoted"}
        # Someone who quotes terminals that need no quotes means bare signs for something else.
        self.quoted_by_choice = {
            text
            for text in self.quoted
            if not (_SPECIAL.search(text) or EMPTY_WORD.fullmatch(text))
        }

    def _start_rule(self, head: re.Match[str]) -> int:
        """Add a rule that begins with `head`, and return where its right side starts."""
        arrow = head["arrow"].strip()
        token = Token("arrow", arrow, head.end() - len(arrow), head.end())
        self.rules.append((_tidied(head["name"]), [token]))
        return head.end()

    def _read(self, found: re.Match[str]) -> int:
        """Read the comment, head or token that starts where `found` does, and return its end."""
        at, tokens = found.start(), self.rules[-1][1]
        previous = tokens[-1]
        new_line = "\n" in self.plain[previous.end : at]
        comment = _COMMENT.match(self.plain, at)
        if comment and self._is_comment(comment, previous, new_line):
            return comment.end()
        if (head := self._head_at(at)) and self._starts_rule(head, previous, new_line):
            return self._start_rule(head)
        token = self._token(found)
        if new_line and not previous.opens and token.kind != "bar":
            token = self._continuation(token)
        if token.kind != "remark":
            tokens.append(token)
        return token.end

    def _is_comment(self, comment: re.Match[str], previous: Token, new_line: bool) -> bool:
        """Return whether `comment`, which follows the token `previous`, is really a comment.

        Books use # as a terminal too, so a comment after a rule must look like prose.
        `new_line` says that `comment` is first on its line.
        """
        if new_line or (self.ebnf and comment["block"]):
            return self.ebnf or not previous.opens
        if self.is_course_bnf or previous.opens or previous.end == comment.start():
            return False
        if self.ebnf and previous.kind == "quoted" and re.fullmatch(r"\W+ \w[^\"'<|]*", comment[0]):
            return True
        words = re.findall(r"(?<![<\w\"'])\w+", comment[0])
        prose = [word for word in words if is_word(word) and word not in self.likely_names]
        return len(prose) > (2 if "|" in comment[0] else 0)

    def _head_at(self, at: int) -> re.Match[str] | None:
        """Return the head at position `at`, if there is one in the style of the first rule's."""
        head = _HEAD.match(self.plain, at)
        if not head or (self.source.angled and head["name"][0] != "<"):
            return None
        is_stray_label = head["label"] and not self.source.first_head["label"]
        return None if is_stray_label or _tidied(head["name"]).lower() == "<empty string>" else head

    def _starts_rule(self, head: re.Match[str], previous: Token, new_line: bool) -> bool:
        """Return whether `head`, after the token `previous`, starts a rule or is terminals.

        `new_line` says that `head` is first on its line.
        """
        source, name, arrow = self.source, _tidied(head["name"]), head["arrow"].strip()
        usual = arrow == source.arrow or (source.angled and arrow in _COURSE_ARROWS)
        if new_line:
            return usual or not previous.opens
        if not usual or previous.opens:
            return False
        if source.angled:
            after_arrow = self.plain.endswith(_COURSE_ARROWS, 0, previous.end)
            return not (head["label"] or after_arrow or arrow == ":") and self._is_new(name, head)
        if head["label"] or arrow in ("=", ":") or re.search("[ /]", name) or "\n" in head[0]:
            return previous.text in (";", ".")
        is_apart = previous.end < head.start()
        return previous.text in (";", ".", ",") or (is_apart and self._is_new(name, head))

    def _is_new(self, name: str, head: re.Match[str]) -> bool:
        """Return whether `name` has no other rule, so that `head` may start one in mid-line."""
        if name in dict(self.rules) and not self.line_heads:
            arrow = head["arrow"].strip()
            raise self.source.error(
                f"Does this {arrow} start another rule for {name}? If so, start a new line. "
                f'If it is part of the string, write "{arrow}" in quotes.',
                head.end() - len(arrow),
            )
        return name not in self.line_heads and name not in dict(self.rules)

    def _continuation(self, token: Token) -> Token:
        """Check `token`, the first on a line that starts no rule. An arrow there becomes a bar."""
        line, arrow = self.plain[token.start :].partition("\n")[0], self.source.arrow
        if (found := re.match(_ARROW, line)) and found[0] == arrow:
            return Token("bar", arrow, token.start, token.start + len(arrow))
        if (found := re.match(rf"""([^"'|#*/]+?)\s*({SURE_ARROW})""", line)) and found[2] == arrow:
            message = f"{found[1]} cannot be a rule's name. Use letters, digits, _ and -."
            raise self.source.error(message, token.start)
        if not self.ebnf:
            raise self.source.error(
                f"This line neither starts a rule, as {self.rules[0][0]} {arrow} does, nor adds an "
                "alternative, as | does. Start it with one of those, or join it to the line above. "
                "If the rules are EBNF, put %ebnf on a line above them.",
                token.start,
            )
        return token

    def _token(self, found: re.Match[str]) -> Token:
        """Return the token that starts where `found`, a match of the common tokens, does."""
        at = found.start()
        special = _EBNF_TOKEN.match(self.plain, at) if self.ebnf else None
        if special and (special.lastgroup != "class" or self._is_class(special)):
            found = special
        kind, text = str(found.lastgroup), found[0]
        # Among bare names, E < E > E holds no name.
        angled = _ANGLED_NAME if self.source.angled else r"<\w(?:[\w -]*\w)?>"
        if text == "<" and (name := re.compile(angled).match(self.plain, at)):
            return Token("name", _tidied(name[0]), at, name.end())
        if text in _UNCLOSED and (text != "<" or self.is_course_bnf):
            raise self.source.error(_UNCLOSED[text], at)
        if kind == "word" and any(name.endswith("'") for name in self.likely_names):
            text += re.split("[^']", self.plain[found.end() :], maxsplit=1)[0]  # as in E'
        if self.ebnf and kind == "sign" and text in "()[]{}+*?-,":
            kind = "operator"
        return Token(kind, text, at, at + len(text))

    def _is_class(self, brackets: re.Match[str]) -> bool:
        """Return whether `brackets` hold characters, as in [0-9], or an option, as in [sign]."""
        inside = brackets[0][1:-1]
        if re.match(r"\^.|[ ]?(?:\\|#x)", inside):
            return True
        words = {inside, *re.findall(r"\w\w+", inside)}
        if _LIKE_AN_OPTION.search(inside) or not self.likely_names.isdisjoint(words):
            return False
        has_range = any(low < high for low, high in re.findall(r"(\w)-(\w)", inside))
        is_repeated = self.plain.startswith(("+", "*", "?"), brackets.end())
        is_set = 1 < len(inside) == len(set(inside) - {" ", *self.likely_names})
        return has_range or is_repeated or (is_set and not is_word(inside))

    def _with_names(self, tokens: list[Token]) -> list[Token]:
        """Return `tokens` with each bare name as one token, even if it has hyphens or spaces."""
        longest_first = sorted(self.names, key=len, reverse=True)
        spellings = "|".join(re.escape(name).replace(r"\ ", r"\s+") for name in longest_first)
        pattern = re.compile(rf"({spellings})[₀-₉]*(?!\w)")
        joined = tokens[:1]
        for token in tokens[1:]:
            found = pattern.match(self.plain, token.start) if token.kind == "word" else None
            if found and found.end() >= token.end:
                token = Token("name", _tidied(found[1]), token.start, found.end())
            if token.start >= joined[-1].end:
                joined.append(token)
        return joined


def _tidied(name: str) -> str:
    """Return `name` with single spaces, and none just inside its angle brackets."""
    inside = " ".join(name.strip("<>").split())
    return f"<{inside}>" if name.startswith("<") else inside
