"""EBNF's additions to BNF, as ISO 14977, the W3C, Wirth and Python's reference write them.

The methods that take `rest` are a recursive descent. It holds the tokens still to read, last first.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from coursework.grammars.analysis import Name, RuleGroup, Symbol, WrittenBody, symbols_in
from coursework.grammars.reader import doubts
from coursework.grammars.reader.bnf import BnfReader
from coursework.grammars.reader.tokens import GrammarText, Token, is_word
from coursework.grammars.writer import MAX_RANGE, distance
from coursework.support import LimitError, TextError, plain_characters

MAX_NESTING = 30
MAX_COPIED = 5_000  # symbols that a count, as in 3 * "a", stands for

BRACKETS = {"(": ")", "[": "]", "{": "}"}
MARKS = {"(": "", "[": "?", "{": "*"}
PRINTABLE = "".join(map(chr, range(ord(" "), ord("~") + 1)))  # what [^a] leaves its a out of

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "d": "0123456789"}
_CHARACTER = r"#x[0-9A-Fa-f]{1,5}|\\.|."
_CLASS_MEMBER = re.compile(rf"({_CHARACTER})(?:-({_CHARACTER}))?")


class EbnfReader(BnfReader):
    """Reads groups, repetition, options, classes, ranges, counts and exceptions as well."""

    notation = "ebnf"

    def __init__(self, source: GrammarText, words: bool) -> None:
        self.operators: list[str] = []  # the signs that were not taken for terminals
        self.has_classes = False
        self.has_loose_operators = False  # signs that would do as well as terminals
        super().__init__(source, words)

    def leaves_no_doubt(self) -> bool:
        """With bare names, quoting terminals settles it. With <names>, BNF has the first claim."""
        only_letters_are_bare = all(map(str.isalnum, self.unquoted))
        if not self.source.angled:
            return bool(self.quoted) or (
                self.has_classes and only_letters_are_bare and not self.has_loose_operators
            )
        if not self.quoted or self.has_loose_operators or not only_letters_are_bare:
            return False
        shape = "".join('"' if token.kind == "quoted" else token.text[0] for token in self.tokens)
        if self.unquoted:
            return bool(re.search(r'[({]"(\|")+[)}]|\["(\|")*\]', shape))
        # Someone who quotes only keywords may mean { and } for themselves.
        quotes_all = any(len(text) == 1 for text in self.quoted) or re.search(
            r'[(\[{]"|"[)\]}*+?]', shape
        )
        return bool(quotes_all and (self.operators or self.source.has_comments))

    def doubts_on_notation(self) -> Iterable[doubts.Doubt]:
        return doubts.read_as_ebnf(self.operators)

    def closed_rules(self) -> list[bool]:
        closed = super().closed_rules()
        self.operators += [
            text.tokens[-1].text
            for text, is_closed in zip(self.texts, closed, strict=True)
            if is_closed
        ]
        return closed

    def is_quoted(self, terminal: str) -> bool:
        return any(token.kind == "quoted" and token.text[1:-1] == terminal for token in self.tokens)

    def spelling(self, token: Token) -> str:
        if token.kind == "code":
            return plain_characters(_decoded(token.text))
        return plain_characters(
            re.sub(r"""\\[nrt\\"']""", lambda found: _decoded(found[0]), token.text[1:-1])
        )

    def right_side(self, arrow: Token, tokens: list[Token]) -> list[WrittenBody]:
        """Each pair of brackets becomes one token first, so that its bars are its own."""
        levels: list[list[Token]] = [[]]
        for token in tokens:
            if token.text in BRACKETS:
                levels.append([token])
                if len(levels) > MAX_NESTING:
                    raise LimitError(f"These brackets are nested past the limit of {MAX_NESTING}.")
            elif token.text in BRACKETS.values():
                if len(levels) == 1 or BRACKETS[levels[-1][0].text] != token.text:
                    raise self.unmatched(token)
                opener, *inner = levels.pop()
                levels[-1].append(opener._replace(kind="group", end=token.end, inner=tuple(inner)))
            else:
                levels[-1].append(token)
        if len(levels) > 1:
            raise self.unmatched(levels[-1][0])
        return self.bodies(arrow, levels[0])

    def unmatched(self, bracket: Token) -> TextError:
        message = f'This {bracket.text} is unmatched. For the character, write "{bracket.text}".'
        return self.error(message, bracket)

    def body(self, tokens: Sequence[Token]) -> WrittenBody:
        """<body> = { <item> [ "," ] }"""
        rest = list(reversed(tokens))
        body: WrittenBody = ()
        while rest:
            body += self.item(rest)
            if len(rest) > 1 and rest[-1].text == "," and self.commas_join():
                self.operators.append(rest.pop().text)
        return body

    def commas_join(self) -> bool:
        """Whether commas stand between items, as in ISO EBNF, and are not terminals."""
        pairs = pairwise(self.tokens)
        beside_quotes = any(
            "quoted" in (a.kind, b.kind) and "," in (a.text, b.text) for a, b in pairs
        )
        self.has_loose_operators |= not any(self.closed)
        return bool(self.quoted) and (any(self.closed) or beside_quotes)

    def item(self, rest: list[Token]) -> WrittenBody:
        """<item> = [ <count> "*" ] <repeated> [ "-" <repeated> ]"""
        first = rest[-1]
        if self.quoted and first.text.isdecimal() and len(rest) > 2 and rest[-2].text == "*":
            del rest[-2:]
            return self.copies(first.text, self.repeated(rest))
        body = self.repeated(rest)
        following = [token.text for token in rest[-2:]]
        if first.text == "{" and following in (["-"], [",", "-"]) and any(self.closed):
            rest.pop()  # ISO's {x}- is the repetition except nothing
            return tuple(
                RuleGroup(part.bodies, "+") for part in body if isinstance(part, RuleGroup)
            )
        if len(rest) > 1 and rest[-1].text == "-" and self.is_exception(rest[-2]):
            minus = rest.pop()
            self.operators.append("-")
            self.has_loose_operators |= not (
                any(self.closed) or self.is_quoted("-") or self.has_classes
            )
            kept, barred = self.members(body, minus), self.members(self.repeated(rest), minus)
            return self.one_of([member for member in kept if member not in barred], minus)
        return body

    def copies(self, count: str, body: WrittenBody) -> WrittenBody:
        if len(count) > 9 or int(count) * max(1, len(list(symbols_in([body])))) > MAX_COPIED:
            raise LimitError(f"A count stands for more than the limit of {MAX_COPIED:,} symbols.")
        self.operators.append("*")
        self.has_loose_operators |= not any(self.closed)
        return body * int(count)

    def is_exception(self, right: Token) -> bool:
        """In E - T the minus is a terminal, unless terminals like it are quoted."""
        quotes_signs = any(not text.isalnum() for text in self.quoted)
        return (
            right.kind in ("quoted", "class", "code")
            or quotes_signs
            or bool(self.quoted and any(self.closed))
        )

    def members(self, body: WrittenBody, minus: Token) -> list[Symbol]:
        """The single terminals that one side of an exception stands for."""
        match body:
            case (RuleGroup(bodies, ""),):
                return [member for body in bodies for member in self.members(body, minus)]
            case (Name() as name,):
                if name not in self.excepted and len(self.excepted) < MAX_NESTING:
                    self.excepted[name] = None  # so that a recursive name is refused
                    self.excepted[name] = self.members(
                        (RuleGroup(self.bodies_of(name), ""),), minus
                    )
                if known := self.excepted.get(name):
                    return list(dict.fromkeys(known))
            case (str(terminal),):
                return [terminal]
        raise self.error(
            "A - B is read only where A and B are choices of single characters, as in "
            'letter - "x". For a minus sign, write "-" in quotes.',
            minus,
        )

    def repeated(self, rest: list[Token]) -> WrittenBody:
        """<repeated> = <primary> { "+" | "*" | "?" }"""
        token = rest[-1]
        body = self.primary(rest)
        while self.is_repeated(token, rest):
            mark = rest.pop()
            self.operators.append(mark.text)
            is_infix = (
                bool(rest) and rest[-1].start == mark.end and token.kind == rest[-1].kind == "name"
            )
            self.has_loose_operators |= token.end < mark.start or is_infix
            is_run = token.kind == "word" and not is_word(token.text)  # ab* repeats only the b
            kept, body = (body[:-1], body[-1:]) if is_run else ((), body)
            body = kept + _grouped([body], mark.text)
            token = mark._replace(kind="group")
        if rest and self.quoted and re.fullmatch(r"\{[\d, ]+\}", self.typed(rest[-1:])):
            raise self.error('Write a count as 3 * "a", or the copies one by one.', rest[-1])
        return body

    def is_repeated(self, token: Token, rest: list[Token]) -> bool:
        """Whether a + * or ? follows the token as an operator. In E + T it is a terminal."""
        if not rest or rest[-1].text not in ("+", "*", "?") or token.kind == "sign":
            return False
        stands_between = len(rest) > 1 and rest[-2].text != "," and token.end < rest[-1].start
        return (
            not stands_between
            or token.kind not in ("name", "word")
            or self.is_quoted(rest[-1].text)
        )

    def primary(self, rest: list[Token]) -> WrittenBody:
        """<primary> = <group> | <class> | <range> | <symbol>"""
        token = rest.pop()
        self.has_classes |= token.kind == "code" and len(token.text) > len("#x1")
        if token.kind == "group":
            return self.group(token, rest)
        if token.kind == "class":
            self.operators += "[]"
            self.has_classes |= bool(re.search(r"\w-\w|^\[\^", token.text))
            return self.one_of(self.class_members(token), token)
        if len(rest) > 1 and (members := self.range(token, rest[-1], rest[-2])):
            self.operators.append(rest[-1].text)
            del rest[-2:]
            return self.one_of(members, token)
        if token.text == "?" and self.quoted and any(other.text == "?" for other in rest):
            message = "What stands between two question marks is prose. Write it as a rule."
            raise self.error(message, token)
        if token.kind == "sign" and self.quoted:
            self.doubts.append(doubts.unquoted_sign(token.text))
        return self.symbols(token)

    def group(self, token: Token, rest: list[Token]) -> WrittenBody:
        if token.text == "(" and not self.is_repeated(token, rest) and self.groups_nothing(token):
            self.doubts.append(doubts.idle_brackets(self.typed([token])))
            self.unquoted += "()"
            return ("(", *self.body(token.inner), ")")
        self.operators += token.text + BRACKETS[token.text]
        self.has_loose_operators |= not token.inner  # [ ] is an empty list, not an empty option
        self.has_loose_operators |= (
            token.text == "("
            and not self.is_repeated(token, rest)
            and "|" not in self.typed([token])
            and not any(self.closed)
        )
        return _grouped(self.bodies(token, token.inner), MARKS[token.text])

    def groups_nothing(self, token: Token) -> bool:
        """Whether round brackets would be pointless as a group, as in F → ( E ) | x."""
        if self.is_quoted("(") or any(
            inner.kind in ("bar", "quoted", "class") for inner in token.inner
        ):
            return False
        has_other_groups = any(other.text in ("[", "{", "?") for other in self.tokens)
        return not (self.quoted and (len(token.inner) > 1 or any(self.closed) or has_other_groups))

    def one_of(self, members: Sequence[Symbol], token: Token) -> WrittenBody:
        if not members:
            raise self.error("No character is left to choose here.", token)
        self.has_ranges = True
        return _grouped([(member,) for member in members], "")

    def range(self, first: Token, sign: Token, last: Token) -> str:
        """The characters of "a".."z", 0..9 or a-z, if that is what these tokens are."""
        low, high = (
            self.spelling(end) if end.kind in ("quoted", "code") else end.text
            for end in (first, last)
        )
        if len(low) != 1 or len(high) != 1 or {first.kind, last.kind} - {"quoted", "code", "word"}:
            return ""
        is_dash = sign.text == "-" and last.start == first.end + 1 and distance((low,), (high,))
        return self.characters(low, high, sign) if is_dash or sign.kind == "dots" else ""

    def characters(self, low: str, high: str, token: Token) -> str:
        if len(low + high) != 2 or not 0 <= ord(high) - ord(low) < MAX_RANGE:
            raise self.error(
                f"{low!r} to {high!r} is no range here: a range goes upwards, "
                f"through at most {MAX_RANGE} characters.",
                token,
            )
        return plain_characters("".join(map(chr, range(ord(low), ord(high) + 1))))

    def class_members(self, token: Token) -> str:
        """The characters of a class, such as [a-z_] or [^"]."""
        if shorthand := re.search(r"(?<!\\)\\(?![nrtd])[A-Za-z]", token.text):
            raise self.error(f"Write out the characters that {shorthand[0]} stands for.", token)
        inside = token.text[1:-1]
        negated = inside.startswith("^") and len(inside) > 1
        listed = ""
        for low, high in _CLASS_MEMBER.findall(inside[negated:]):
            listed += (
                self.characters(_decoded(low), _decoded(high), token) if high else _decoded(low)
            )
        listed = plain_characters(listed)
        return "".join(other for other in PRINTABLE if other not in listed) if negated else listed


def _decoded(written: str) -> str:
    r"""The character that #x41, \n or A stands for."""
    if written.startswith("#x"):
        if 0xD800 <= (code := int(written[2:], 16)) <= 0xDFFF:
            raise TextError(f"{written} is not the code of a character.")
        return chr(code)
    return _ESCAPES.get(written[1], written[1]) if len(written) == 2 else written


def _grouped(bodies: Sequence[WrittenBody], mark: str) -> WrittenBody:
    """The alternatives as one item, with no group that does nothing."""
    match list(dict.fromkeys(bodies)):
        case [body] if not mark or not body:
            return body
        case [(RuleGroup(inner, inner_mark),)]:
            return (RuleGroup(inner, mark if inner_mark in ("", mark) else "*"),)
        case distinct:
            return (RuleGroup(tuple(distinct), mark),)
