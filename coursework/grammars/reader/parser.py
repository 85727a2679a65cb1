"""From tokens to rules, by recursive descent. BNF is the case in which no token is an operator.

The methods that take `rest` consume tokens from it. It holds those still to read, last first.
"""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from coursework.grammars.analysis import (
    Body,
    Name,
    RuleGroup,
    Symbol,
    WrittenBody,
    WrittenRules,
    symbols_in,
    terminals_of,
)
from coursework.grammars.reader.tokens import BRACKETS, MAX_NESTING, Token, Tokenizer, is_word
from coursework.grammars.writer import MAX_RANGE, NEEDS_QUOTES, distance, shifted
from coursework.support import LimitError, TextError, plain_characters

MAX_ALTERNATIVES = 2_000
MAX_COPIED = 5_000  # symbols that a count, as in 3 * "a", stands for

MARKS = {"(": "", "[": "?", "{": "*"}
PRINTABLE = "".join(map(chr, range(ord(" "), ord("~") + 1)))  # what [^a] leaves its a out of

_EMPTY = re.compile(r"[λɛεϵ∈]|\\?(?:var)?epsilon|\\?lambda|%?empty|eps", re.IGNORECASE)
_SPECIAL = re.compile(rf"""(?<!\\)[{re.escape(NEEDS_QUOTES)}"]""")  # an escape is EBNF's
_NUMBER_AT_END = re.compile(r"[ _]?[0-9₀-₉]+>$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "d": "0123456789"}
_CHARACTER = r"#x[0-9A-Fa-f]{1,5}|\\.|."


class Doubt(NamedTuple):
    """A sentence for the writer of a text that could be read in two ways."""

    message: str
    as_terminals: str = ""  # characters that were taken for terminals
    as_operators: str = ""  # if any, it matters only to a string that holds them

    def matters(self, text: str, meant: set[str], terminals: set[str]) -> bool:
        """Whether it is worth saying, given a string and the terminals that were `meant`."""
        if self.as_terminals:
            return not meant.issuperset(self.as_terminals)
        signs = self.as_operators
        return (signs in text or signs in meant) and not terminals.issuperset(signs)


class Parser:
    """Reads tokens as rules, and keeps a record of what it took for operators and terminals."""

    def __init__(self, text: Tokenizer, words: bool) -> None:
        self.text, self.source, self.notation, self.words = text, text.source, text.notation, words
        self.tokens = [token for _, tokens in text.rules for token in tokens]
        self.quoted = {token.text[1:-1] for token in self.tokens if token.kind == "quoted"}
        # Someone who quotes terminals that need no quotes means bare things for something else.
        self.needless = {q for q in self.quoted if not (_SPECIAL.search(q) or _EMPTY.fullmatch(q))}
        self.quotes_letters = not self.source.angled and any(map(str.isalpha, self.needless))
        self.has_classes = any(map(_is_sure_class, self.tokens))
        self.spelled: list[str] = []  # the terminals as typed, before they are cut up
        self.unquoted: list[str] = []
        self.alternatives: list[list[Token]] = []  # those within groups too
        self.doubts: list[Doubt] = []
        self.excepted: dict[Symbol, list[Symbol]] = {}  # each name used in A - B
        self.closers = self.closing_signs()
        self.is_closed = any(self.closers)
        self.operators = list(filter(None, self.closers))
        self.has_loose_operators = False  # signs that would do as well as terminals
        self.rules: WrittenRules = {}

    def parse(self) -> "Parser":
        """Read the `rules`, with the start symbol's first."""
        start = self.source.directives.get("start", self.text.names[0])
        if start not in self.text.names:
            message = f"The start symbol, {start}, has no rule."
            raise self.source.error(message, self.source.plain.index(start))
        in_order = dict.fromkeys([start, *self.text.names])
        rules: WrittenRules = {Name(name): self.rule(name) for name in in_order}
        if sum(map(len, rules.values())) > MAX_ALTERNATIVES:
            raise LimitError(
                f"This grammar is past the limit of {MAX_ALTERNATIVES:,} alternatives. "
                "Give each range a rule of its own, and use that rule's name."
            )
        # A name that is spelled like a terminal goes in angle brackets, to tell the two apart.
        terminals = set(terminals_of(rules))
        shown = {name: Name(f"<{name}>") if name in terminals else name for name in rules}
        self.rules = {shown[name]: _renamed(bodies, shown) for name, bodies in rules.items()}
        return self

    def error(self, message: str, token: Token) -> TextError:
        return self.source.error(message, token.start)

    def typed(self, tokens: Sequence[Token]) -> str:
        return self.source.plain[tokens[0].start : tokens[-1].end] if tokens else ""

    def closing_signs(self) -> list[str]:
        """For each rule, the ; or . or , that only closes it, or else ""."""
        ends = [tokens[-1] for _, tokens in self.text.rules]
        closers = set(self.notation.closers) - set("," if self.source.angled else "")
        *others, last = signs = [end.text if end.text in closers else "" for end in ends]
        inner_ends = {a.text for a, b in pairwise(self.tokens) if b.kind == "bar"}
        if all(others) and (last or set(others) == {","}) and ends[-1].text not in inner_ends:
            if last:
                message = f"The last {last} was read as closing its rule. For the character, "
                self.doubts.append(Doubt(f'{message}write "{last}".', as_operators=last))
            return signs
        if self.needless and not self.source.angled:
            return signs
        # Otherwise a sign closes a rule only if another follows on its line.
        gaps = [self.typed([a[-1], b[0]]) for (_, a), (_, b) in pairwise(self.text.rules)]
        return ["" if "\n" in gap else sign for sign, gap in zip(signs, [*gaps, "\n"], strict=True)]

    def rule(self, name: str) -> tuple[WrittenBody, ...]:
        """The alternatives of all the rules for a name."""
        found: list[WrittenBody] = []
        for (head, tokens), closer in zip(self.text.rules, self.closers, strict=True):
            if head != name:
                continue
            # Python's reference puts a bar before the first alternative; yacc means ε by it.
            if closer:
                tokens = tokens[:-1]
            elif tokens[1:] and tokens[1].kind == "bar" and "\n" in self.typed(tokens[:2]):
                tokens = [tokens[0], *tokens[2:]]
            found += self.choices(tokens[0], self.source.nested(tokens[1:]))
        return tuple(found)

    def choices(self, opener: Token, tokens: Sequence[Token]) -> list[WrittenBody]:
        """<choices> = <body> { "|" ( <body> | "..." ) }"""
        tokens = [opener, *tokens]
        bars = [at for at, token in enumerate(tokens) if token.kind == "bar"]
        parts = []
        for bar, end in pairwise([0, *bars, len(tokens)]):
            # NLTK and ISO EBNF, which quote their terminals, leave ε unwritten.
            if end == bar + 1 and not (self.needless and self.notation.free_form):
                message = f"Nothing follows this {tokens[bar].text}. To mean nothing, write"
                raise self.error(f"{message} empty string.", tokens[bar])
            parts.append(tokens[bar + 1 : end])
        self.alternatives += parts
        found: list[WrittenBody] = []
        for part, following in pairwise([*parts, []]):
            if [token.kind for token in part] == ["dots"]:
                found += self.between(found, part[0], following)
                continue
            match () if self.means_empty(part, parts) else self.body(part):
                case (RuleGroup(bodies, ""),):
                    found += bodies
                case body:
                    found.append(body)
        return found

    def means_empty(self, part: list[Token], parts: list[list[Token]]) -> bool:
        """Whether an alternative is some book's ε. Among its like, as in png | eps, it is not."""
        typed = self.typed(part)
        if not _EMPTY.fullmatch(typed) or typed in self.text.names:
            return False
        if typed.lower() not in ("∈", "eps", "lambda"):
            return True
        others = [self.typed(other) for other in parts if other is not part]
        is_alone = not others and len(self.text.names) == len(self.text.rules)
        like = r"[^\x00-\x7f]|=" if typed == "∈" else r"[a-z]*[f-w][a-z]+"
        has_like = any(re.fullmatch(like, other) for other in others)
        if (has_like or is_alone) if self.source.angled else (has_like and typed == "∈"):
            self.doubts.append(read_as_text(typed))
            return False
        message = f'{typed} was read as the empty string. For the text itself, write "{typed}".'
        self.doubts.append(Doubt(message, as_operators=typed))
        return True

    def between(
        self, before: list[WrittenBody], dots: Token, after: list[Token]
    ) -> list[WrittenBody]:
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

    def body(self, tokens: Sequence[Token]) -> WrittenBody:
        """<body> = { <item> [ "," ] }"""
        rest = list(reversed(tokens))
        body: list[Symbol | RuleGroup] = []
        while rest:
            body += self.item(rest)
            if len(rest) > 1 and _is_next(rest, ",") and self.commas_join():
                self.take(rest, loose=not self.is_closed)
        return tuple(body)

    def take(self, rest: list[Token], loose: bool = False) -> Token:
        """The next token, which is now known to be an operator."""
        self.has_loose_operators |= loose
        self.operators.append(rest[-1].text)
        return rest.pop()

    def commas_join(self) -> bool:
        """Whether commas stand between items, as in ISO EBNF, and are not terminals."""
        pairs = ({a.kind, a.text, b.kind, b.text} for a, b in pairwise(self.tokens))
        return bool(self.needless) and (self.is_closed or any({"quoted", ","} <= p for p in pairs))

    def item(self, rest: list[Token]) -> WrittenBody:
        """<item> = <count> "*" <repeated> | <repeated> [ "-" [ <repeated> ] ]"""
        first = rest[-1]
        is_count = first.text.isdecimal() and len(rest) > 2 and _is_next(rest[-2:-1], "*")
        if is_count and self.needless:
            rest.pop()
            self.take(rest, loose=not self.is_closed)
            return _copies(first.text, self.repeated(rest))
        body = self.repeated(rest)
        if not _is_next(rest, "-"):
            return body
        if first.text == "{" and self.is_closed and (len(rest) == 1 or rest[-2].text == ","):
            self.take(rest)  # ISO's {x}- is the repetition except nothing
            return tuple(part._replace(mark="+") for part in body if isinstance(part, RuleGroup))
        if len(rest) == 1 or not self.is_exception(rest[-2]):
            return body
        minus = self.take(
            rest, loose=not (self.is_closed or self.has_classes or "-" in self.quoted)
        )
        kept, barred = self.members(body, minus), set(self.members(self.repeated(rest), minus))
        return self.one_of([member for member in kept if member not in barred], minus)

    def is_exception(self, right: Token) -> bool:
        """In E - T the minus is a terminal, unless terminals like it are quoted."""
        return right.kind in ("quoted", "class", "code") or any(
            self.is_closed or not text.isalnum() for text in self.needless
        )

    def members(self, body: WrittenBody, minus: Token) -> list[Symbol]:
        """The single terminals that one side of an exception stands for."""
        match body:
            case (RuleGroup(bodies, ""),):
                return [member for body in bodies for member in self.members(body, minus)]
            case (Name() as name,):
                if name not in self.excepted and len(self.excepted) < MAX_NESTING:
                    self.excepted[name] = []  # so that a recursive name is refused
                    self.excepted[name] = self.members((RuleGroup(self.rule(name), ""),), minus)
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
            is_infix = len(rest) > 1 and rest[-2].start == rest[-1].end
            is_infix = is_infix and token.kind == rest[-2].kind == "name"
            mark = self.take(rest, loose=is_infix or token.end < rest[-1].start)  # E+E and E +
            is_run = token.kind == "word" and not is_word(token.text)  # ab* repeats only the b
            kept, body = (body[:-1], body[-1:]) if is_run else ((), body)
            body = kept + _grouped([body], mark.text)
            token = mark._replace(kind="group")
        if self.needless and re.fullmatch(r"\{[\d, ]+\}", self.typed(rest[-1:])):
            raise self.error('Write a count as 3 * "a", or the copies one by one.', rest[-1])
        return body

    def is_repeated(self, token: Token, rest: list[Token]) -> bool:
        """Whether a + * or ? follows the token as an operator. In E + T it is a terminal."""
        if not _is_next(rest, "+*?") or token.kind in ("sign", "operator"):
            return False
        is_infix = len(rest) > 1 and rest[-2].text != "," and token.end < rest[-1].start
        return not (is_infix and token.kind in ("name", "word")) or rest[-1].text in self.quoted

    def primary(self, rest: list[Token]) -> WrittenBody:
        """<primary> = <group> | <class> | <range> | <symbols>"""
        token = rest.pop()
        if token.kind == "group":
            return self.group(token, rest)
        if token.kind == "class":
            self.operators += "[]"
            return self.one_of(self.class_members(token), token)
        if self.notation.operators and len(rest) > 1 and (members := self.range(token, rest)):
            return self.one_of(members, token)
        if self.notation.operators and self.needless and token.kind in ("sign", "operator"):
            if token.text == "?" and any(other.text == "?" for other in rest):
                message = "What stands between two question marks is prose. Write it as a rule."
                raise self.error(message, token)
            message = f"The bare {token.text} is no operator there, so it was read as a terminal."
            self.doubts.append(Doubt(message, token.text))
        return self.symbols(token)

    def group(self, token: Token, rest: list[Token]) -> WrittenBody:
        """<group> = "(" <choices> ")" | "[" <choices> "]" | "{" <choices> "}" """
        is_plain = token.text == "(" and not self.is_repeated(token, rest)
        if is_plain and self.groups_nothing(token):
            message = (
                f"The brackets of {self.typed([token])} group nothing, so they were read as "
                "terminals. An optional part goes in square brackets."
            )
            self.doubts.append(Doubt(message, "()"))
            self.unquoted += "()"
            return ("(", *self.body(token.inner), ")")
        self.operators += token.text + BRACKETS[token.text]
        is_idle = is_plain and "|" not in self.typed([token]) and not self.is_closed
        self.has_loose_operators |= is_idle or not token.inner  # [ ] is a list, not an option
        return _grouped(self.choices(token, token.inner), MARKS[token.text])

    def groups_nothing(self, token: Token) -> bool:
        """Whether round brackets would be pointless as a group, as in F → ( E ) | x."""
        if "(" in self.quoted or {"bar", "quoted", "class"} & {inner.kind for inner in token.inner}:
            return False
        has_other_groups = any(other.text in ("[", "{", "?") for other in self.tokens)
        return not (self.needless and (len(token.inner) > 1 or self.is_closed or has_other_groups))

    def one_of(self, members: Sequence[Symbol], token: Token) -> WrittenBody:
        if not members:
            raise self.error("No character is left to choose here.", token)
        return _grouped([(member,) for member in members], "")

    def range(self, first: Token, rest: list[Token]) -> str:
        """The characters of "a".."z", 0..9 or a-z, if that is what starts with this token."""
        last, sign = rest[-2:]
        if {first.kind, last.kind} - {"quoted", "code", "word"}:
            return ""
        low, high = self.spelling(first), self.spelling(last)
        is_dash = sign.text == "-" and last.start == first.end + 1 and distance((low,), (high,))
        if len(low) != 1 or len(high) != 1 or not (is_dash or sign.kind == "dots"):
            return ""
        self.take(rest)
        rest.pop()
        return self.characters(low, high, sign)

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
        listed = "".join(
            self.characters(_decoded(low), _decoded(high), token) if high else _decoded(low)
            for low, high in re.findall(rf"({_CHARACTER})(?:-({_CHARACTER}))?", inside[negated:])
        )
        return "".join(other for other in PRINTABLE if other not in listed) if negated else listed

    def spelling(self, token: Token) -> str:
        """The characters that a token stands for as a terminal."""
        if token.kind != "quoted":
            return _decoded(token.text) if token.kind == "code" else token.text
        if not self.notation.escapes:
            return token.text[1:-1]
        return re.sub(r"""\\[nrt\\"']""", lambda found: _decoded(found[0]), token.text[1:-1])

    def symbols(self, token: Token) -> Body:
        """<symbols> = <name> | ε | <quotation> | <run of letters> | <sign>"""
        match token.kind:
            case "name":
                return self.named(token)
            case "empty":
                return ()
            case "dots":
                raise self.error(
                    'Put a bar on each side of the dots, as in a | ... | z, or write "..." '
                    "in quotes for three full stops.",
                    token,
                )
            case "quoted" | "code":
                return self.terminals(self.spelling(token))
        return tuple(symbol for piece in self.pieces(token) for symbol in self.bare(piece, token))

    def terminals(self, text: str) -> Body:
        self.spelled.append(text)
        return tuple(text.split() if self.words else text)

    def pieces(self, token: Token) -> list[str]:
        """A run of letters cut at the names in it: aSb is three symbols, but Sam is a word."""
        run, names = token.text, self.text.names
        if token.kind != "word" or self.source.angled:
            return [run]
        short = [
            name for name in names if len(name) == 1 or not (name.isalpha() and name.islower())
        ]
        longest_first = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
        pieces = list(filter(None, re.split(f"({longest_first})", run))) if short else [run]
        others = [piece for piece in pieces if piece not in names]
        if others and (self.words or self.quotes_letters):
            return [run]
        in_one_case = run.istitle() or run.islower() or run.isupper()
        spaces = (a.end < b.start for a, b in pairwise(self.tokens) if not (a.opens or b.opens))
        return [run] if in_one_case and any(map(is_word, others)) and any(spaces) else pieces

    def bare(self, piece: str, token: Token) -> Body:
        if piece in self.text.names:
            return (Name(piece),)
        if token.kind == "word" and not piece.isdigit() and self.quotes_letters:
            raise self.undefined(token, f'Add a rule for it, or write "{token.text}" in quotes.')
        self.unquoted.append(piece)
        return self.terminals(piece)

    def named(self, token: Token) -> Body:
        """The nonterminal that a name means: <prefix 1> is <prefix>, unless it has a rule."""
        for name in (token.text, _NUMBER_AT_END.sub(">", token.text), token.text[1:-1]):
            if name in self.text.names:
                return (Name(name),)
        if _EMPTY.fullmatch(token.text[1:-1]):
            return ()
        raise self.undefined(token, "Add a rule for it.")

    def undefined(self, token: Token, otherwise: str) -> TextError:
        by_lower_case = {name.lower(): name for name in self.text.names}
        similar = get_close_matches(token.text.lower(), by_lower_case, n=1, cutoff=0.75)
        advice = f"Did you mean {by_lower_case[similar[0]]}?" if similar else otherwise
        message = f"{token.text} is undefined: it is used, but has no rule. {advice}"
        return self.error(message, token)


def read_as_text(typed: str) -> Doubt:
    """The doubt about a terminal that some books write for ε."""
    return Doubt(f"{typed} was read as text. To mean nothing, write ε or empty string.", typed)


def _is_sure_class(token: Token) -> bool:
    """Whether this is like [0-9], [^a] or #x20, which would make little sense as terminals."""
    return token.kind in ("class", "code") and bool(re.search(r"\w-\w|^\[\^|^#x..", token.text))


def _is_next(rest: list[Token], signs: str) -> bool:
    return bool(rest) and rest[-1].kind == "operator" and rest[-1].text in signs


def _copies(count: str, body: WrittenBody) -> WrittenBody:
    if len(count) > 9 or int(count) * max(1, len(list(symbols_in([body])))) > MAX_COPIED:
        raise LimitError(f"A count stands for more than the limit of {MAX_COPIED:,} symbols.")
    return body * int(count)


def _decoded(written: str) -> str:
    r"""The character that #x41, \n or A stands for."""
    if not written.startswith("#x"):
        escaped = _ESCAPES.get(written[1], written[1]) if len(written) == 2 else written
        return plain_characters(escaped)
    if 0xD800 <= (code := int(written[2:], 16)) <= 0xDFFF:
        raise TextError(f"{written} is not the code of a character.")
    return plain_characters(chr(code))


def _grouped(bodies: Sequence[WrittenBody], mark: str) -> WrittenBody:
    """The alternatives as one item, with no group that does nothing."""
    match list(dict.fromkeys(bodies)):
        case [body] if not mark or not body:
            return body
        case [(RuleGroup(inner, inner_mark),)]:
            return (RuleGroup(inner, mark if inner_mark in ("", mark) else "*"),)
        case distinct:
            return (RuleGroup(tuple(distinct), mark),)


def _renamed(bodies: Iterable[WrittenBody], names: dict[Symbol, Symbol]) -> tuple[WrittenBody, ...]:
    """The alternatives with their names replaced, each alternative once."""

    def renamed(item: Symbol | RuleGroup) -> Symbol | RuleGroup:
        if isinstance(item, RuleGroup):
            return RuleGroup(_renamed(item.bodies, names), item.mark)
        return names[item] if isinstance(item, Name) else item

    return tuple(dict.fromkeys(tuple(map(renamed, body)) for body in bodies))
