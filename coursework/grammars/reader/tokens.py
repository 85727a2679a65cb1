"""Grammar text cut into rules, and each rule into tokens, whichever book it comes from."""

import re
from typing import NamedTuple

from coursework.grammars.reader.notations import ANGLED_NAME, COMMON_TOKENS, COURSE, Notation
from coursework.support import LimitError, TextError, normalise

MAX_NESTING = 30
BRACKETS = {"(": ")", "[": "]", "{": "}"}
SURE_ARROW = r"(?:::=|-+>|[→⟶])"  # unlike = and :, seldom meant for anything else

_COURSE_ARROWS = ("::=", "->", "→", "=")
# After <name>, the > of => is a terminal unless a space follows it.
_ARROW = (
    r"(?:(?<![>\s])\s*=+>|::=|:=|-+>|=>(?= )|[=:→⟶⇒⟹↦⇾⭢➔➙➜➝➞≔⩴\uf0ae\uf0e0]"
    r"|\\(?:to|[rR]ightarrow)\b)"
)
_BARE_NAME = r"(?<!\w)[^\W\d]\w*+(?:[- /]\w++){0,9}'*"
_SURE_HEAD = rf"\s*(?:{ANGLED_NAME}|{_BARE_NAME})[ ]*{SURE_ARROW}"
_LABEL = rf"(?:\[\d+[a-z]?\]|\(\d+\)|\d+[.)]|[-*•◦▪■●]|(?:[A-Za-z]?\d+:|\d+[ ])(?={_SURE_HEAD}))\s*"
_HEAD = re.compile(
    rf"(?P<label>{_LABEL})?(?P<name>{ANGLED_NAME}|{_BARE_NAME})\s*?(?P<arrow>{_ARROW})"
)
_COMMENT = re.compile(
    r"(?P<block>\(\*(?!\s*\|)(?s:.*?)\*\)|/\*(?s:.*?)\*/)|(?:#(?!x[\dA-Fa-f])|//).*"
)
_DIRECTIVE = r"%[ ]*(?P<directive>(?:e?bnf|words|characters)\b|start[ ]+\S.*)"
_TITLE = (
    rf"(?i:grammar\s*:?(?=\s*<)|grammar:?[ ]*\n(?=\s*{_BARE_NAME}\s*?{_ARROW}))"
    rf"|[A-Z](?:(?!{SURE_ARROW}).)*:[ ]*\n(?=\s*(?:{_LABEL})?{_SURE_HEAD})"
)
_PREAMBLE = re.compile(rf"(?:\s+|{_COMMENT.pattern}|(?i:{_DIRECTIVE})|(?P<title>{_TITLE}))")
_LIKE_AN_OPTION = re.compile(
    rf"""^[ \[({{].*[\w"']|{ANGLED_NAME}|"[^"]+"|'[^']+'|\w\||\|\w|^.\|.$|\S \S"""
)
_UNCLOSED = {
    "<": 'This < starts no name. Close the name with >, or write "<" in quotes for the character.',
    '"': "This quote is never closed. Close it, or write '\"' for the character.",
    "'": 'This quote is never closed. Close it, or write "\'" for the character.',
}


class Token(NamedTuple):
    """A piece of the text. One of the kind "group" holds the tokens between two brackets."""

    kind: str  # a group in a notation's patterns, or "name", "arrow", "operator" or "group"
    text: str
    start: int
    end: int
    inner: tuple["Token", ...] = ()

    @property
    def opens(self) -> bool:
        """Whether an alternative starts after this token."""
        return self.kind in ("arrow", "bar")


def is_word(text: str) -> bool:
    """Whether the text looks like a word, and not like a string from a textbook's alphabet.

    >>> [is_word(text) for text in ("dog", "id", "abba", "xy", "BB")]
    [True, True, False, False, False]
    """
    alphabets = set("abcde"), set("wxyz"), set("bcdfghjklmnpqrstvwxz")
    runs = (set(run.lower()) for run in re.findall(r"[^\W\d_]+", text))
    return any(len(run) > 1 and not any(map(run.issubset, alphabets)) for run in runs)


class GrammarText:
    """The text of a grammar, with its directives and the habits that its first rule shows."""

    def __init__(self, text: str) -> None:
        self.typed, self.plain = text, normalise(text)
        self.directives: dict[str, str] = {}
        beginning, self.titled = 0, False
        while found := _PREAMBLE.match(self.plain, beginning):
            if found["directive"]:
                directive, _, value = found["directive"].partition(" ")
                self.directives[directive.lower()] = value.strip()
            self.titled = bool(found["title"]) or (self.titled and "\n" not in found[0])
            beginning = found.end()
        self.first_head = self._first_head(beginning)
        self.arrow = self.first_head["arrow"].strip()
        self.angled = self.first_head["name"].startswith("<")

    def _first_head(self, at: int) -> re.Match[str]:
        if head := _HEAD.match(self.plain, at):
            return head
        if name := re.compile(rf"(?:{ANGLED_NAME}|\w+)\s*").match(self.plain, at):
            raise self.error("After a rule's name comes one of =  ::=  ->  →", name.end())
        message = (
            "A grammar starts with a name and an arrow or =, "
            "as in S → aSb | ε or <word> = empty string | A <word> B"
        )
        raise TextError(message, self.typed if self.plain else None, at)

    def error(self, message: str, position: int) -> TextError:
        """An error that points into the text."""
        return TextError(message, self.typed, position)

    def nested(self, tokens: list[Token]) -> list[Token]:
        """The tokens, with each pair of EBNF's brackets as one, so that its bars are its own."""
        levels: list[list[Token]] = [[]]
        for token in tokens:
            if token.kind == "operator" and token.text in BRACKETS:
                levels.append([token])
                if len(levels) > MAX_NESTING:
                    raise LimitError(f"These brackets are nested past the limit of {MAX_NESTING}.")
            elif token.kind == "operator" and token.text in BRACKETS.values():
                if len(levels) == 1 or BRACKETS[levels[-1][0].text] != token.text:
                    raise self._unmatched(token)
                opener, *inner = levels.pop()
                levels[-1].append(Token("group", opener.text, opener.start, token.end, (*inner,)))
            else:
                levels[-1].append(token)
        if len(levels) > 1:
            raise self._unmatched(levels[-1][0])
        return levels[0]

    def _unmatched(self, bracket: Token) -> TextError:
        message = f'This {bracket.text} is unmatched. For the character, write "{bracket.text}".'
        return self.error(message, bracket.start)


class Tokenizer:
    """Cuts a text into `rules`: each a name, and the tokens from its arrow on.

    >>> ((name, tokens),) = Tokenizer(GrammarText("< legal  word > =a|. . . |z"), COURSE).rules
    >>> name, [token.text for token in tokens]
    ('<legal word>', ['=', 'a', '|', '. . .', '|', 'z'])
    """

    def __init__(self, source: GrammarText, notation: Notation) -> None:
        self.source, self.plain, self.notation = source, source.plain, notation
        lines = (line.end() for line in re.finditer("\n *", self.plain))
        heads = (_HEAD.match(self.plain, at) for at in lines if at > source.first_head.start())
        self.line_heads = [_tidied(head["name"]) for head in heads if head and self._may_be(head)]
        # A first guess, which tells E' from a quotation and a name from the words of a comment.
        bare = (head["name"] for head in _HEAD.finditer(self.plain) if not source.angled)
        self.likely_names = {name.split()[-1] for name in bare}
        self.has_comments = False
        self.rules: list[tuple[str, list[Token]]] = []
        at = self._start_rule(source.first_head)
        while found := COMMON_TOKENS.search(self.plain, at):
            at = self._read(found)
        self.names = list(dict.fromkeys(name for name, _ in self.rules))
        self.rules = [(name, self._with_names(tokens)) for name, tokens in self.rules]

    def _start_rule(self, head: re.Match[str]) -> int:
        arrow = head["arrow"].strip()
        token = Token("arrow", arrow, head.end() - len(arrow), head.end())
        self.rules.append((_tidied(head["name"]), [token]))
        return head.end()

    def _read(self, found: re.Match[str]) -> int:
        """Take the comment, head or token that starts here, and say where it ends."""
        at, tokens = found.start(), self.rules[-1][1]
        previous = tokens[-1]
        new_line = "\n" in self.plain[previous.end : at]
        comment = _COMMENT.match(self.plain, at)
        if comment and self._is_comment(comment, previous, new_line):
            self.has_comments = True
            return comment.end()
        head = _HEAD.match(self.plain, at)
        if head and self._may_be(head) and self._is_head(head, previous, new_line):
            return self._start_rule(head)
        token = self._token(found)
        if new_line and not previous.opens and token.kind != "bar":
            token = self._continuation(token)
        if token.kind != "remark":
            tokens.append(token)
        return token.end

    def _is_comment(self, comment: re.Match[str], previous: Token, new_line: bool) -> bool:
        """Books use # as a terminal too, so a comment after a rule must look like prose."""
        text, free_form = comment[0], self.notation.free_form
        if new_line or (free_form and comment["block"]):
            return free_form or not previous.opens
        if not self.notation.end_comments or previous.opens or previous.end == comment.start():
            return False
        if free_form and previous.kind == "quoted" and re.fullmatch(r"\W+ \w[^\"'<|]*", text):
            return True
        words = re.findall(r"(?<![<\w\"'])\w+", text)
        prose = [word for word in words if is_word(word) and word not in self.likely_names]
        return len(prose) > (2 if "|" in text else 0)

    def _may_be(self, head: re.Match[str]) -> bool:
        """Whether a head is in the style of the first: names in < > stay so, and unlabelled too."""
        name = _tidied(head["name"]).lower()
        if (self.source.angled and name[0] != "<") or name == "<empty string>":
            return False
        return not head["label"] or bool(self.source.first_head["label"])

    def _is_head(self, head: re.Match[str], previous: Token, new_line: bool) -> bool:
        """Whether this name and arrow start a rule. An arrow may also be a terminal."""
        source, name, arrow = self.source, _tidied(head["name"]), head["arrow"].strip()
        usual = arrow == source.arrow or (source.angled and arrow in _COURSE_ARROWS)
        if new_line:
            return usual or not previous.opens
        if not usual or previous.opens:
            return False
        if source.angled:
            after_arrow = self.plain.endswith(_COURSE_ARROWS, 0, previous.end)
            return not (head["label"] or after_arrow or arrow == ":") and self._is_new(name, head)
        if previous.text in (";", "."):
            return True
        if head["label"] or arrow in ("=", ":") or re.search("[ /]", name) or "\n" in head[0]:
            return False
        return previous.text == "," or (previous.end < head.start() and self._is_new(name, head))

    def _is_new(self, name: str, head: re.Match[str]) -> bool:
        """With nothing to separate it from the last, only a new name can start a rule."""
        if name not in self.line_heads and name not in dict(self.rules):
            return True
        if self.line_heads or self.source.titled:
            return False
        arrow = head["arrow"].strip()
        raise self.source.error(
            f"Does this {arrow} start another rule for {name}? If so, start a new line. "
            f'If it is part of the string, write "{arrow}" in quotes.',
            head.end() - len(arrow),
        )

    def _continuation(self, token: Token) -> Token:
        """The first token of a line that starts no rule. An arrow there stands for a bar."""
        line, arrow = self.plain[token.start :].partition("\n")[0], self.source.arrow
        if (found := re.match(_ARROW, line)) and found[0] == arrow:
            return Token("bar", arrow, token.start, token.start + len(arrow))
        if (found := re.match(rf"""([^"'|#*/]+?)\s*({SURE_ARROW})""", line)) and found[2] == arrow:
            message = f"{found[1]} cannot be a rule's name. Use letters, digits, _ and -."
        elif self.notation.free_form:
            return token
        else:
            message = (
                f"This line neither starts a rule, as {self.rules[0][0]} {arrow} does, nor adds an "
                "alternative, as | does. Start it with one of those, or join it to the line above."
            )
        raise self.source.error(message, token.start)

    def _token(self, found: re.Match[str]) -> Token:
        at, own_tokens = found.start(), self.notation.own_tokens
        own = own_tokens.match(self.plain, at) if own_tokens else None
        if own and (own.lastgroup != "class" or self._is_class(own)):
            found = own
        kind, text = str(found.lastgroup), found[0]
        # Among bare names, E < E > E holds no name.
        angled = ANGLED_NAME if self.source.angled else r"<\w(?:[\w -]*\w)?>"
        if text == "<" and (name := re.compile(angled).match(self.plain, at)):
            return Token("name", _tidied(name[0]), at, name.end())
        if text in _UNCLOSED and (text != "<" or self.notation is COURSE):
            raise self.source.error(_UNCLOSED[text], at)
        if kind == "word":
            text += self._primes(text, found.end())
        elif kind == "sign" and text in self.notation.operators:
            kind = "operator"
        return Token(kind, text, at, at + len(text))

    def _primes(self, word: str, end: int) -> str:
        """The apostrophes after a word that make it end in a name, such as E'."""
        for primes in ("'" * 3, "'" * 2, "'"):
            if self.plain.startswith(primes, end):
                primed = tuple(name for name in self.likely_names if name.endswith(primes))
                if (word + primes).endswith(primed):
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

    def _with_names(self, tokens: list[Token]) -> list[Token]:
        """The tokens, with each bare name as one token, though it hold hyphens or spaces."""
        bare = sorted((name for name in self.names if name[0] != "<"), key=len, reverse=True)
        if not bare:
            return tokens
        spellings = "|".join(re.escape(name).replace(r"\ ", r"\s+") for name in bare)
        pattern = re.compile(rf"({spellings})[₀-₉]*(?!\w)")
        joined = tokens[:1]
        for token in tokens[1:]:
            if token.start < joined[-1].end:
                continue
            found = pattern.match(self.plain, token.start) if token.kind == "word" else None
            if found and found.end() >= token.end:
                token = Token("name", _tidied(found[1]), token.start, found.end())
            joined.append(token)
        return joined


def _tidied(name: str) -> str:
    inside = " ".join(name.strip("<>").split())
    return f"<{inside}>" if name.startswith("<") else inside
