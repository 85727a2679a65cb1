"""From tokens to rules, by recursive descent. BNF is the case in which no token is an operator.

The methods that take `rest` consume tokens from it. It holds those still to read, last first.
"""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import pairwise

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
from coursework.grammars.reader.tokens import EMPTY_WORD, Token, Tokenizer, is_word
from coursework.grammars.writer import MAX_RANGE, distance, shifted
from coursework.support import LimitError, TextError, plain_characters

MAX_ALTERNATIVES = 2_000
MAX_COPIED = 5_000  # symbols that a count, as in 3 * "a", stands for

MAX_NESTING = 30

BRACKETS = {"(": ")", "[": "]", "{": "}"}
MARKS = {"(": "", "[": "?", "{": "*"}
PRINTABLE = "".join(map(chr, range(ord(" "), ord("~") + 1)))  # what [^a] leaves its a out of

_NUMBER_AT_END = re.compile(r"[ _]?[0-9₀-₉]+>$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "d": "0123456789"}
_UNMATCHED = 'This {0} is unmatched. For the character, write "{0}".'
_CHARACTER = r"#x[0-9A-Fa-f]{1,5}|\\.|."


class Parser:
    """Reads tokens into `rules`, and records what it took for operators and for terminals."""

    def __init__(self, text: Tokenizer, words: bool) -> None:
        self.text, self.source, self.words = text, text.source, words
        self.quotes_letters = not self.source.angled and any(
            map(str.isalpha, text.quoted_by_choice)
        )
        self.spelled: list[str] = []  # the terminals as typed, before they are cut up
        self.unquoted: list[str] = []
        self.excepted: dict[Symbol, list[Symbol]] = {}  # each name used in A - B
        self.closers = self.closing_signs()
        self.is_closed = any(self.closers)
        self.operators = list(filter(None, self.closers))
        # ISO EBNF has commas between its items. Elsewhere a comma is a terminal.
        pairs = ({a.kind, a.text, b.kind, b.text} for a, b in pairwise(text.tokens))
        self.commas_join = self.is_closed or any({"quoted", ","} <= pair for pair in pairs)
        self.rules = self.all_rules()

    def all_rules(self) -> WrittenRules:
        """Return every name's alternatives, with the start symbol's first."""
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
        return {shown[name]: _renamed(bodies, shown) for name, bodies in rules.items()}

    def error(self, message: str, token: Token) -> TextError:
        """Return an error with `message` that points at `token`."""
        return self.source.error(message, token.start)

    def typed(self, tokens: Sequence[Token]) -> str:
        """Return the text from the first of `tokens` to the last."""
        return self.source.plain[tokens[0].start : tokens[-1].end] if tokens else ""

    def closing_signs(self) -> list[str]:
        """Return, for each rule, the ; or . or , that only closes it, or else ""."""
        rules, angled = self.text.rules, self.source.angled
        closers = "" if self.text.is_course_bnf else ";." if angled else ";.,"
        ends = [tokens[-1].text for _, tokens in rules]
        *others, last = signs = [end if end in set(closers) else "" for end in ends]
        before_bars = {a.text for a, b in pairwise(self.text.tokens) if b.kind == "bar"}
        all_closed = all(others) and (last or set(others) == {","}) and ends[-1] not in before_bars
        if all_closed or (self.text.quoted_by_choice and not angled):
            return signs
        # Otherwise a sign closes a rule only if another rule follows on its line.
        gaps = [self.typed([a[-1], b[0]]) for (_, a), (_, b) in pairwise(rules)]
        return ["" if "\n" in gap else sign for sign, gap in zip(signs, [*gaps, "\n"], strict=True)]

    def rule(self, name: str) -> tuple[WrittenBody, ...]:
        """Return the alternatives of all the rules for `name`."""
        found: list[WrittenBody] = []
        for (head, tokens), closer in zip(self.text.rules, self.closers, strict=True):
            if head != name:
                continue
            # Python's reference puts a bar before the first alternative; yacc means ε by it.
            if closer:
                tokens = tokens[:-1]
            elif tokens[1:] and tokens[1].kind == "bar" and "\n" in self.typed(tokens[:2]):
                tokens = [tokens[0], *tokens[2:]]
            found += self.choices(tokens[0], self.nested(tokens[1:]))
        return tuple(found)

    def nested(self, tokens: list[Token]) -> list[Token]:
        """Return `tokens` with each pair of EBNF brackets and its contents as one group."""
        levels: list[list[Token]] = [[]]
        for token in tokens:
            bracket = token.text if token.kind == "operator" else None
            if bracket in BRACKETS:
                levels.append([token])
                if len(levels) > MAX_NESTING:
                    raise LimitError(f"These brackets are nested past the limit of {MAX_NESTING}.")
            elif bracket not in BRACKETS.values():
                levels[-1].append(token)
            elif len(levels) > 1 and BRACKETS[levels[-1][0].text] == bracket:
                opener, *inner = levels.pop()
                levels[-1].append(Token("group", opener.text, opener.start, token.end, (*inner,)))
            else:
                raise self.error(_UNMATCHED.format(bracket), token)
        if len(levels) > 1:
            raise self.error(_UNMATCHED.format(levels[-1][0].text), levels[-1][0])
        return levels[0]

    def choices(self, opener: Token, tokens: Sequence[Token]) -> list[WrittenBody]:
        """<choices> = <body> { "|" ( <body> | "..." ) }"""
        tokens = [opener, *tokens]
        bars = [at for at, token in enumerate(tokens) if token.kind == "bar"]
        parts = []
        for bar, end in pairwise([0, *bars, len(tokens)]):
            # NLTK and ISO EBNF, which quote their terminals, leave ε unwritten.
            if end == bar + 1 and not (self.text.quoted_by_choice and self.text.ebnf):
                message = f"Nothing follows this {tokens[bar].text}. To mean nothing, write"
                raise self.error(f"{message} empty string.", tokens[bar])
            parts.append(tokens[bar + 1 : end])
        found: list[WrittenBody] = []
        for part, following in pairwise([*parts, []]):
            if [token.kind for token in part] == ["dots"]:
                found += self.between(found, part[0], following)
            elif EMPTY_WORD.fullmatch(typed := self.typed(part)) and typed not in self.text.names:
                found.append(())
            else:
                found += _alternatives_in(self.body(part))
        return found

    def between(
        self, before: list[WrittenBody], dots: Token, after: list[Token]
    ) -> list[WrittenBody]:
        """Return the alternatives that `dots` stand for, between `before[-1]` and `after`."""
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
            if (
                len(rest) > 1
                and _is_next(rest, ",")
                and self.commas_join
                and self.text.quoted_by_choice
            ):
                self.operators += rest.pop().text
        return tuple(body)

    def item(self, rest: list[Token]) -> WrittenBody:
        """<item> = <count> "*" <repeated> | <repeated> [ "-" [ <repeated> ] ]"""
        first, quoted = rest[-1], self.text.quoted_by_choice
        if quoted and first.text.isdecimal() and len(rest) > 2 and _is_next(rest[-2:-1], "*"):
            self.operators += "*"
            del rest[-2:]
            body, count = self.repeated(rest), int(first.text[:10])
            if count * max(1, len(list(symbols_in([body])))) > MAX_COPIED:
                raise LimitError(
                    f"A count stands for more than the limit of {MAX_COPIED:,} symbols."
                )
            return body * count
        body = self.repeated(rest)
        if not _is_next(rest, "-"):
            return body
        if first.text == "{" and self.is_closed and (len(rest) == 1 or rest[-2].text == ","):
            self.operators += rest.pop().text  # ISO's {x}- is the repetition except nothing
            return tuple(part._replace(mark="+") for part in body if isinstance(part, RuleGroup))
        # In E - T the minus is a terminal, unless terminals like it are quoted.
        quotes_signs = any(self.is_closed or not text.isalnum() for text in quoted)
        if len(rest) == 1 or not (quotes_signs or rest[-2].kind in ("quoted", "class", "code")):
            return body
        self.operators += (minus := rest.pop()).text
        kept, barred = self.members(body, minus), set(self.members(self.repeated(rest), minus))
        return self.one_of([member for member in kept if member not in barred], minus)

    def one_of(self, members: Sequence[Symbol], token: Token) -> WrittenBody:
        """Return a choice of the terminals `members`, or raise at `token` if there are none."""
        if not members:
            raise self.error("No character is left to choose here.", token)
        return _grouped([(member,) for member in members], "")

    def members(self, body: WrittenBody, minus: Token) -> list[Symbol]:
        """Return the terminals that `body`, one side of the exception `minus`, stands for."""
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
            self.operators += (mark := rest.pop()).text
            is_run = token.kind == "word" and not is_word(token.text)  # ab* repeats only the b
            kept, body = (body[:-1], body[-1:]) if is_run else ((), body)
            body, token = kept + _grouped([body], mark.text), mark._replace(kind="group")
        if self.text.quoted_by_choice and re.fullmatch(r"\{[\d, ]+\}", self.typed(rest[-1:])):
            raise self.error('Write a count as 3 * "a", or the copies one by one.', rest[-1])
        return body

    def is_repeated(self, token: Token, rest: list[Token]) -> bool:
        """Return whether `rest` starts with a + * or ? that repeats `token`, unlike in E + T."""
        if not _is_next(rest, "+*?") or token.kind in ("sign", "operator"):
            return False
        is_infix = len(rest) > 1 and rest[-2].text != "," and token.end < rest[-1].start
        return (
            not (is_infix and token.kind in ("name", "word")) or rest[-1].text in self.text.quoted
        )

    def primary(self, rest: list[Token]) -> WrittenBody:
        """<primary> = <group> | <class> | <range> | <symbols>"""
        token = rest.pop()
        if token.kind == "group":
            return self.group(token, rest)
        if token.kind == "class":
            self.operators += "[]"
            return self.one_of(self.class_members(token), token)
        if self.text.ebnf and len(rest) > 1 and (members := self.range(token, rest)):
            return self.one_of(members, token)
        is_prose = token.text == "?" and any(other.text == "?" for other in rest)
        if is_prose and self.text.ebnf and self.text.quoted_by_choice:
            raise self.error("Text between question marks is prose. Write it as a rule.", token)
        return self.symbols(token)

    def group(self, token: Token, rest: list[Token]) -> WrittenBody:
        """<group> = "(" <choices> ")" | "[" <choices> "]" | "{" <choices> "}" """
        if token.text == "(" and not self.is_repeated(token, rest) and self.groups_nothing(token):
            self.unquoted += "()"
            return ("(", *self.body(token.inner), ")")
        self.operators += token.text + BRACKETS[token.text]
        return _grouped(self.choices(token, token.inner), MARKS[token.text])

    def groups_nothing(self, group: Token) -> bool:
        """Return whether the round brackets of `group` must be terminals, as in F → ( E ) | x."""
        if "(" in self.text.quoted or {"bar", "quoted", "class"} & {t.kind for t in group.inner}:
            return False
        uses_ebnf = self.is_closed or any(
            token.text in ("[", "{", "?") for token in self.text.tokens
        )
        return not (self.text.quoted_by_choice and (len(group.inner) > 1 or uses_ebnf))

    def range(self, first: Token, rest: list[Token]) -> str:
        """Read a range such as "a".."z", 0..9 or a-z that starts at `first`, or return "".

        Return the range's characters, and take its other tokens from `rest`.
        """
        last, sign = rest[-2:]
        if {first.kind, last.kind} - {"quoted", "code", "word"}:
            return ""
        low, high = self.spelling(first), self.spelling(last)
        is_dash = sign.text == "-" and last.start == first.end + 1 and distance((low,), (high,))
        if len(low) != 1 or len(high) != 1 or not (is_dash or sign.kind == "dots"):
            return ""
        self.operators.append(sign.text)
        del rest[-2:]
        return self.characters(low, high, sign)

    def characters(self, low: str, high: str, token: Token) -> str:
        """Return the characters from `low` to `high`, or raise at `token` if they are no range."""
        if len(low + high) != 2 or not 0 <= ord(high) - ord(low) < MAX_RANGE:
            raise self.error(
                f"{low!r} to {high!r} is no range here: a range goes upwards, "
                f"through at most {MAX_RANGE} characters.",
                token,
            )
        return plain_characters("".join(map(chr, range(ord(low), ord(high) + 1))))

    def class_members(self, token: Token) -> str:
        """Return the characters of the class `token`, such as [a-z_] or [^"]."""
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
        """Return the characters that `token` stands for as a terminal."""
        if token.kind != "quoted":
            return _decoded(token.text) if token.kind == "code" else token.text
        if not self.text.ebnf:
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
                    "in quotes for three full stops. If the rules are EBNF, put %ebnf above them.",
                    token,
                )
            case "quoted" | "code":
                return self.terminals(self.spelling(token))
        return tuple(symbol for piece in self.pieces(token) for symbol in self.bare(piece, token))

    def terminals(self, text: str) -> Body:
        """Cut `text` into terminals: words or characters."""
        self.spelled.append(text)
        return tuple(text.split() if self.words else text)

    def pieces(self, token: Token) -> list[str]:
        """Split `token` at the names in it: aSb is three symbols, but Sam is one word."""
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
        spaces = (
            a.end < b.start for a, b in pairwise(self.text.tokens) if not (a.opens or b.opens)
        )
        return [run] if in_one_case and any(map(is_word, others)) and any(spaces) else pieces

    def bare(self, piece: str, token: Token) -> Body:
        """Return the symbols that `piece`, an unquoted part of `token`, stands for."""
        if piece in self.text.names:
            return (Name(piece),)
        if token.kind == "word" and not piece.isdigit() and self.quotes_letters:
            raise self.undefined(token, f'Add a rule for it, or write "{token.text}" in quotes.')
        self.unquoted.append(piece)
        return self.terminals(piece)

    def named(self, token: Token) -> Body:
        """Return the nonterminal `token`: <prefix 1> is <prefix>, unless it has a rule."""
        for name in (token.text, _NUMBER_AT_END.sub(">", token.text), token.text[1:-1]):
            if name in self.text.names:
                return (Name(name),)
        if EMPTY_WORD.fullmatch(token.text[1:-1]):
            return ()
        raise self.undefined(token, "Add a rule for it.")

    def undefined(self, token: Token, otherwise: str) -> TextError:
        """Return the error for the name `token`, advising a similar name or `otherwise`."""
        by_lower_case = {name.lower(): name for name in self.text.names}
        similar = get_close_matches(token.text.lower(), by_lower_case, n=1, cutoff=0.75)
        advice = f"Did you mean {by_lower_case[similar[0]]}?" if similar else otherwise
        message = f"{token.text} is undefined: it is used, but has no rule. {advice}"
        return self.error(message, token)


def _is_next(rest: list[Token], signs: str) -> bool:
    """Return whether the next token in `rest` is one of the operators `signs`."""
    return bool(rest) and rest[-1].kind == "operator" and rest[-1].text in signs


def _decoded(written: str) -> str:
    r"""Return the character that `written`, such as #x41, \n or A, stands for."""
    if not written.startswith("#x"):
        escaped = _ESCAPES.get(written[1], written[1]) if len(written) == 2 else written
        return plain_characters(escaped)
    if 0xD800 <= (code := int(written[2:], 16)) <= 0xDFFF:
        raise TextError(f"{written} is not the code of a character.")
    return plain_characters(chr(code))


def _alternatives_in(body: WrittenBody) -> Sequence[WrittenBody]:
    """Return the choices of `body` if it is one plain group, and otherwise just `body`."""
    only = body[0] if len(body) == 1 else None
    return only.bodies if isinstance(only, RuleGroup) and not only.mark else [body]


def _grouped(bodies: Sequence[WrittenBody], mark: str) -> WrittenBody:
    """Return the alternatives `bodies` as a group with `mark`, leaving out any needless group."""
    match list(dict.fromkeys(bodies)):
        case [body] if not mark or not body:
            return body
        case [(RuleGroup(inner, inner_mark),)]:
            return (RuleGroup(inner, mark if inner_mark in ("", mark) else "*"),)
        case distinct:
            return (RuleGroup(tuple(distinct), mark),)


def _renamed(bodies: Iterable[WrittenBody], names: dict[Symbol, Symbol]) -> tuple[WrittenBody, ...]:
    """Return the distinct `bodies`, with each nonterminal replaced by its value in `names`."""

    def renamed(item: Symbol | RuleGroup) -> Symbol | RuleGroup:
        if isinstance(item, RuleGroup):
            return RuleGroup(_renamed(item.bodies, names), item.mark)
        return names[item] if isinstance(item, Name) else item

    return tuple(dict.fromkeys(tuple(map(renamed, body)) for body in bodies))
