"""Rules in plain BNF, with their names in angle brackets or bare, as textbooks have them."""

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
    terminals_of,
)
from coursework.grammars.reader import doubts
from coursework.grammars.reader.tokens import GrammarText, RuleText, Token, is_word
from coursework.grammars.writer import NEEDS_QUOTES, distance, shifted
from coursework.support import LimitError, TextError

MAX_ALTERNATIVES = 2_000

_EMPTY = re.compile(r"[λɛεϵ∈]|\\?(?:var)?epsilon|\\?lambda|%?empty|eps", re.IGNORECASE)
_SPECIAL = re.compile(rf"""(?<!\\)[{re.escape(NEEDS_QUOTES)}"]""")  # an escape is EBNF's
_NUMBER_AT_END = re.compile(r"[ _]?[0-9₀-₉]+>$")


def needlessly_quoted(texts: Iterable[RuleText]) -> list[str]:
    """The quoted terminals that BNF would have taken without their quotes."""
    quoted = (token.text[1:-1] for text in texts for token in text.tokens if token.kind == "quoted")
    return [text for text in quoted if not (_SPECIAL.search(text) or _EMPTY.fullmatch(text))]


class BnfReader:
    """Reads a text into `rules`, and notes what speaks for or against this way of reading it."""

    notation = "bnf"

    def __init__(self, source: GrammarText, words: bool) -> None:
        self.source, self.words, self.error = source, words, source.error
        # In the course's own notation `if` is i and then f, and no sign closes a rule.
        self.is_literal = source.angled and self.notation == "bnf"
        self.texts = source.rules(ebnf=self.notation == "ebnf")
        self.tokens = [token for text in self.texts for token in text.tokens]
        self.names = {text.name: Name(text.name) for text in self.texts}
        self.quoted = needlessly_quoted(self.texts)
        self.doubts: list[doubts.Doubt] = []
        self.unquoted: list[str] = []  # the terminals that had no quotes
        self.terminal_words: list[str] = []
        self.excepted: dict[Name, list[Symbol] | None] = {}  # each name used in EBNF's A - B
        self.has_ranges = self.has_glued_names = self.has_keywords = False
        self.closed = self.closed_rules()
        self.rules = self.read_rules()

    def has_words(self) -> bool:
        """Whether the terminals are words, and the rules do not spell things out themselves."""
        terminals = set(terminals_of(self.rules))
        if self.is_literal or self.has_glued_names or terminals & self.lone_spaces():
            return False
        if not self.terminal_words:
            return False
        return self.has_keywords or not (self.has_ranges or terminals >= set("0123456789"))

    def lone_spaces(self) -> set[str]:
        """White space that is a terminal in its own right, unlike that in "New York"."""
        spelled = (
            self.spelling(token) for token in self.tokens if token.kind in ("quoted", "code")
        )
        return {character for text in spelled if text.isspace() for character in text}

    def doubts_on_notation(self) -> Iterable[doubts.Doubt]:
        yield from doubts.stray_text(self.source.plain, self.texts)
        yield from doubts.read_as_bnf(self.source.plain, self.texts)
        yield from doubts.rare_habits(self.rules)

    def closed_rules(self) -> list[bool]:
        """For each rule, whether its last token is a ; or . or , that only closes it."""
        if self.is_literal:
            return [False] * len(self.texts)
        ends = [text.tokens[-1] if text.tokens else text.arrow for text in self.texts]
        may_close = [end.text in set(";." if self.source.angled else ";.,") for end in ends]
        all_close = all(may_close[:-1]) and (
            may_close[-1] or {end.text for end in ends[:-1]} == {","}
        )
        ends_alternatives = any(
            a.text == ends[-1].text and b.kind == "bar" for a, b in pairwise(self.tokens)
        )
        if all_close and not ends_alternatives:
            self.doubts += [doubts.read_as_closing(ends[-1].text)] if may_close[-1] else []
            return may_close
        if self.quoted and not self.source.angled:
            return may_close
        gaps = [
            self.source.plain[end.end : text.arrow.start]
            for end, text in zip(ends, self.texts[1:], strict=False)
        ]
        return [
            closes and "\n" not in gap for closes, gap in zip(may_close, [*gaps, "\n"], strict=True)
        ]

    def read_rules(self) -> WrittenRules:
        start = self.source.directives.get("start", self.texts[0].name)
        if start not in self.names:
            message = f"The start symbol, {start}, has no rule."
            raise TextError(message, self.source.text, self.source.plain.index(start))
        in_order = dict.fromkeys([self.names[start], *self.names.values()])
        rules: WrittenRules = {name: self.bodies_of(name) for name in in_order}
        if sum(map(len, rules.values())) > MAX_ALTERNATIVES:
            raise LimitError(
                f"This grammar is past the limit of {MAX_ALTERNATIVES:,} alternatives. "
                "Give each range a rule of its own, and use that rule's name."
            )
        self.doubts += doubts.like_names(self.unquoted, list(rules))
        # A name that is spelled like a terminal goes in angle brackets, to tell the two apart.
        terminals = set(terminals_of(rules))
        shown = {name: Name(f"<{name}>") if name in terminals else name for name in rules}
        return {shown[name]: _renamed(bodies, shown) for name, bodies in rules.items()}

    def bodies_of(self, name: Name) -> tuple[WrittenBody, ...]:
        found: list[WrittenBody] = []
        for text, is_closed in zip(self.texts, self.closed, strict=True):
            if text.name == name:
                tokens = text.tokens[:-1] if is_closed else text.tokens
                # Python's reference puts a bar before the first alternative; yacc means ε by it.
                if tokens and tokens[0].kind == "bar" and tokens[0].starts_line and not is_closed:
                    tokens = tokens[1:]
                found += self.right_side(text.arrow, tokens)
        return tuple(found)

    def right_side(self, arrow: Token, tokens: list[Token]) -> list[WrittenBody]:
        for before, token in pairwise(tokens):
            if token.starts_line and "bar" not in (before.kind, token.kind):
                raise self.error(
                    "This line neither starts a rule, as "
                    f"{self.texts[0].name} {self.source.arrow} does, nor adds an alternative, "
                    "as | does. Start it with one of those, or join it to the line above.",
                    token,
                )
        return self.bodies(arrow, tokens)

    def bodies(self, opener: Token, tokens: Sequence[Token]) -> list[WrittenBody]:
        """The alternatives that follow an arrow or a bracket, with ranges filled in."""
        parts = self.split_at_bars(opener, tokens)
        found: list[WrittenBody] = []
        for part, following in zip(parts, [*parts[1:], []], strict=True):
            if [token.kind for token in part] == ["dots"]:
                found += self.between(found, part[0], following)
            elif self.means_empty(part, parts):
                found.append(())
            else:
                match self.body(part):
                    case (RuleGroup(bodies, ""),):
                        found += bodies
                    case body:
                        found.append(body)
                self.has_keywords |= sum(map(_is_keyword, part)) > 1
        return found

    def split_at_bars(self, opener: Token, tokens: Sequence[Token]) -> list[list[Token]]:
        parts: list[list[Token]] = [[]]
        for token in tokens:
            if token.kind == "bar":
                parts.append([])
            else:
                parts[-1].append(token)
        openers = [opener, *(token for token in tokens if token.kind == "bar")]
        for before, part in zip(openers, parts, strict=True):
            # NLTK and ISO EBNF, which quote their terminals, leave ε unwritten.
            if not part and not (self.quoted and self.notation == "ebnf"):
                message = (
                    f"Nothing follows this {before.text}. To mean nothing, write empty string."
                )
                raise self.error(message, before)
        return parts

    def typed(self, tokens: Sequence[Token]) -> str:
        return self.source.plain[tokens[0].start : tokens[-1].end] if tokens else ""

    def means_empty(self, part: list[Token], parts: list[list[Token]]) -> bool:
        """Whether an alternative is some book's ε. Among its like, as in png | eps, it is not."""
        typed = self.typed(part)
        if typed in self.names or not _EMPTY.fullmatch(typed):
            return False
        if typed.lower() not in ("∈", "eps", "lambda"):
            return True
        others = [self.typed(other) for other in parts if other is not part]
        is_alone = not others and len(self.names) == len(self.texts)
        like = r"[^\x00-\x7f]|=" if typed == "∈" else r"[a-z]*[f-w][a-z]+"
        has_like = any(re.fullmatch(like, other) for other in others)
        is_text = (has_like or is_alone) if self.source.angled else has_like and typed == "∈"
        self.doubts.append((doubts.read_as_terminal if is_text else doubts.read_as_empty)(typed))
        return not is_text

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
        self.has_ranges = True
        return [shifted(first, last, steps) for steps in range(1, length)]

    def body(self, tokens: Sequence[Token]) -> WrittenBody:
        """One alternative."""
        return tuple(symbol for token in tokens for symbol in self.symbols(token))

    def symbols(self, token: Token) -> Body:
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
        pieces = self.pieces(token.text) if token.kind == "word" else [token.text]
        return tuple(symbol for piece in pieces for symbol in self.bare(piece, token))

    def spelling(self, token: Token) -> str:
        """The characters that a quotation stands for."""
        return token.text[1:-1]

    def terminals(self, text: str) -> Body:
        if is_word(text):
            self.terminal_words.append(text)
        return tuple(text.split() if self.words else text)

    def pieces(self, run: str) -> list[str]:
        """A run of letters cut at the names in it: aSb is three symbols, but Sam is a word."""
        names = [
            name for name in self.names if len(name) == 1 or not (name.isalpha() and name.islower())
        ]
        if self.source.angled or not names:
            return [run]
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pieces = [piece for piece in re.split(f"({longest_first})", run) if piece]
        others = [piece for piece in pieces if piece not in self.names]
        if not others or len(pieces) == 1:
            return pieces
        in_one_case = run.istitle() or run.islower() or run.isupper()
        if (
            self.words
            or self.quotes_letters()
            or (in_one_case and any(map(is_word, others)) and self.is_spaced())
        ):
            return [run]
        self.has_glued_names |= not run.istitle()
        return pieces

    def is_spaced(self) -> bool:
        """Whether the writer puts spaces between the symbols of an alternative."""
        pairs = (pair for text in self.texts for pair in pairwise(text.tokens))
        return any(a.end < b.start and "bar" not in (a.kind, b.kind) for a, b in pairs)

    def quotes_letters(self) -> bool:
        """Whether letters are quoted when they are terminals, so that bare ones must be names."""
        return not self.source.angled and any(text.isalpha() for text in self.quoted)

    def bare(self, piece: str, token: Token) -> Body:
        if piece in self.names:
            return (self.names[piece],)
        if token.kind == "word" and not piece.isdigit() and self.quotes_letters():
            raise self.undefined(token, f'Add a rule for it, or write "{token.text}" in quotes.')
        self.unquoted.append(piece)
        return self.terminals(piece)

    def named(self, token: Token) -> Body:
        """The nonterminal that a name means: <prefix 1> is <prefix>, unless it has a rule."""
        for name in (token.text, _NUMBER_AT_END.sub(">", token.text), token.text[1:-1]):
            if name in self.names:
                return (self.names[name],)
        if _EMPTY.fullmatch(token.text[1:-1]):
            return ()
        raise self.undefined(token, "Add a rule for it.")

    def undefined(self, token: Token, otherwise: str) -> TextError:
        by_lower_case = {name.lower(): name for name in self.names}
        similar = get_close_matches(token.text.lower(), by_lower_case, n=1, cutoff=0.75)
        advice = f"Did you mean {by_lower_case[similar[0]]}?" if similar else otherwise
        return self.error(
            f"{token.text} is undefined: it is used, but has no rule. {advice}", token
        )


def _is_keyword(token: Token) -> bool:
    text = token.text.strip("\"'")
    return token.kind in ("word", "quoted") and text.isalpha() and is_word(text)


def _renamed(bodies: Iterable[WrittenBody], names: dict[Symbol, Symbol]) -> tuple[WrittenBody, ...]:
    """The alternatives with their names replaced, each alternative once."""

    def renamed(item: Symbol | RuleGroup) -> Symbol | RuleGroup:
        if isinstance(item, RuleGroup):
            return RuleGroup(_renamed(item.bodies, names), item.mark)
        return names[item] if isinstance(item, Name) else item

    return tuple(dict.fromkeys(tuple(map(renamed, body)) for body in bodies))
