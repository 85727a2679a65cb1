"""The `Grammar` class, which parses, lists, compares and draws a context-free language."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from types import MappingProxyType

from coursework.grammars import compare
from coursework.grammars.analysis import (
    Body,
    Rules,
    Symbol,
    WrittenRules,
    is_recursive,
    productive,
    reachable,
    start_of,
    terminals_of,
    useful,
    without_groups,
)
from coursework.grammars.automaton import Strings
from coursework.grammars.compare import Ambiguity, Disagreement
from coursework.grammars.draw import draw_rules
from coursework.grammars.earley import Chart
from coursework.grammars.parse_tree import Derivation, ParseTree
from coursework.grammars.reader import NOTATIONS, Reading, read
from coursework.grammars.reader.notes import how_to_ask
from coursework.grammars.terminals import CHARACTERS, word_lexer
from coursework.grammars.writer import Style, style_of
from coursework.pictures import Picture, Pictured
from coursework.support import (
    InputError,
    InputTypeError,
    LimitError,
    TextError,
    plain_characters,
    quoted,
    require_choice,
    require_flag,
    require_int,
    require_text,
)

MAX_GRAMMAR = 5_000
MAX_TEXT = 300  # terminals
MAX_SENTENCE = 10_000  # characters
MAX_STRINGS = 10_000_000

Text = str | Sequence[str]  # a string, or its terminals one by one


class GrammarWarning(UserWarning):
    """A rule that can play no part in any string."""


class Grammar(Pictured):
    """A grammar in BNF, EBNF or a textbook's notation. Its first rule defines the start symbol.

    `notation` ("bnf" or "ebnf") and `words` (whether the terminals are words) settle what the
    text leaves in doubt. With `warn=False`, useless rules are only listed in `warnings`.

    >>> g = Grammar("<word> = empty string | A <word> B")
    >>> g.accepts("AABB"), g.accepts("ABAB"), Grammar("S → aSb | ε").accepts("aabb")
    (True, False, True)
    """

    def __init__(
        self,
        text: str,
        *,
        notation: str | None = None,
        words: bool | None = None,
        warn: bool = True,
    ) -> None:
        self._reading = read(
            require_text(text, "A grammar", limit=MAX_GRAMMAR),
            None if notation is None else require_choice(notation, "notation", NOTATIONS),
            None if words is None else require_flag(words, "words"),
        )
        self._plain = without_groups(self.rules)
        self._useful = useful(self._plain)
        self._lexer = word_lexer(self.terminals) if self.words else CHARACTERS
        self._style = style_of(self.rules, self.words)
        if require_flag(warn, "warn"):
            for message in self.warnings:
                # An ordinary warning would name the kernel's temporary file, which always differs.
                warnings.warn_explicit(message, GrammarWarning, filename="<grammar>", lineno=1)

    @property
    def rules(self) -> WrittenRules:
        """Return each nonterminal's alternatives, as tuples of symbols and groups."""
        return MappingProxyType(self._reading.rules)

    @property
    def notation(self) -> str:
        """Return how the text was read: "bnf" or "ebnf"."""
        return self._reading.notation

    @property
    def words(self) -> bool:
        """Return whether the terminals are words, so that a string is a sentence."""
        return self._reading.words

    @property
    def start(self) -> str:
        """Return the start symbol, such as "<word>" or "S"."""
        return start_of(self.rules)

    @cached_property
    def terminals(self) -> tuple[str, ...]:
        """Return the terminals, in the order in which they first appear."""
        return tuple(terminals_of(self.rules))

    @property
    def alphabet(self) -> str:
        """Return the terminals as one string, with spaces between them if they are words."""
        return self._lexer.separator.join(self.terminals)

    @property
    def is_empty(self) -> bool:
        """Return whether the language has no strings at all."""
        return not self._useful[self.start]

    @property
    def is_recursive(self) -> bool:
        """Return whether some rule leads back to itself, or repeats a part."""
        return is_recursive(self._plain)

    @property
    def warnings(self) -> tuple[str, ...]:
        """Return a message for each symbol that is unreachable or unproductive."""
        return tuple(_warnings(self._reading, self._plain))

    def notes(self, text: str = "", *, meant: Iterable[str] = ()) -> tuple[str, ...]:
        """Return notes on rules that could be read in two ways, and how to ask for the other.

        Some notes matter only to a given `text`. Of the characters that are `meant` to be
        terminals, only those that were read as something else get a note.

        >>> Grammar("<S> = aSb | ε").notes()
        ('The bare S was read as a terminal. For the rule, write <S>.',)
        """
        wanted, terminals = set(meant), set(self.terminals)
        notes = self._reading.notes
        return tuple(note.message for note in notes if note.applies(text, wanted, terminals))

    def accepts(self, text: Text) -> bool:
        """Return whether `text` is in the language."""
        _, terminals = self._split(text)
        return Chart(self._useful, terminals).accepted

    def parse(self, text: Text) -> ParseTree:
        """Return a parse tree of `text`, or raise an error that says where `text` goes wrong.

        >>> Grammar("<word> = empty string | A <word> B").parse("AB")
        <word>[A <word>[ε] B]
        """
        return self._chart(text).tree(self._lexer.separator)

    def derivation(self, text: Text) -> Derivation:
        """Return a leftmost derivation of `text`.

        >>> list(Grammar("<word> = empty string | A <word> B").derivation("AB"))
        ['<word>', 'A<word>B', 'AB']
        """
        return self.parse(text).derivation()

    def strings(self, max_length: int = 8) -> Strings:
        """Return the strings of the language up to `max_length`, shortest first, each once.

        >>> Grammar("<word> = empty string | A <word> B").strings(max_length=6)
        ['', 'AB', 'AABB', 'AAABBB']
        """
        return Strings(self._useful, _length(max_length), self._lexer)

    def ambiguity(self, text: Text) -> Ambiguity | None:
        """Return two parse trees of `text`, or None if it has only one.

        >>> Grammar("<e> = x | <e> - <e>").ambiguity("x-x") is None
        True
        """
        chart, separator = self._chart(text), self._lexer.separator
        first, second = chart.tree(separator), chart.tree(separator, another=True)
        return None if first == second else Ambiguity(first.text, (first, second))

    def ambiguous_string(self, max_length: int = 8) -> Ambiguity | None:
        """Return the shortest string with two parse trees, up to `max_length`, or None.

        >>> print(Grammar("<e> = x | <e> - <e>").ambiguous_string())
        x-x-x
        """
        found = compare.first_ambiguous(self._useful, _length(max_length))
        return None if found is None else self.ambiguity(found)

    def disagreement(
        self,
        recognizer: "compare.Recognizer | Grammar",
        max_length: int = 8,
        *,
        alphabet: str | None = None,
        max_strings: int = 100_000,
    ) -> Disagreement | None:
        """Return the shortest string found that only this grammar or `recognizer` accepts, or None.

        `alphabet` gives the only characters to try. A length is tried in full while it has
        at most `max_strings` strings, and sampled beyond that; a lower figure answers sooner.

        >>> Grammar("<even> = aa | aa <even>").disagreement(lambda w: w == "aa" * (len(w) // 2))
        The empty string is accepted by the recognizer, but rejected by the grammar.
        """
        most = require_int(max_strings, "max_strings", minimum=1, limit=MAX_STRINGS)
        other = recognizer if isinstance(recognizer, Grammar) else None
        if other and other.words != self.words:
            raise InputError(
                "One of these grammars has words for terminals, and the other has characters. "
                "Give both the same: words=True or words=False."
            )
        if not (other or callable(recognizer)):
            raise InputTypeError(
                f"Compare a grammar with a function or a Grammar, not {quoted(recognizer)}. "
                "Give a function's name without calling it, or put a grammar's text in Grammar()."
            )
        search = self._letters(alphabet, other), _length(max_length), most
        if isinstance(recognizer, Grammar):
            found = compare.first_between_grammars(self._useful, recognizer._useful, *search)
        else:
            found = compare.RecognizerSearch(self._useful, *search).first(
                lambda terminals: compare.verdict(recognizer, self._lexer.separator.join(terminals))
            )
        return None if found is None else self._explained(*found, other)

    def diagram(self, *, loops: bool = True) -> Picture:
        """Draw the syntax graph. With `loops`, a rule that starts with its own name is a loop."""
        from coursework.grammars.syntax_graph import syntax_graph

        return syntax_graph(self.rules, self._style, require_flag(loops, "loops"))

    def picture(self) -> Picture:
        """Draw the rules as they were read."""
        return draw_rules(self.rules, self._style)

    def _letters(self, alphabet: str | None, other: "Grammar | None") -> Body:
        """Return the terminals to try: those in `alphabet` if given, or else this grammar's with
        those of `other` or, for characters with no `other`, the keyboard's.
        """
        if alphabet is not None:
            given = plain_characters(require_text(alphabet, "alphabet", limit=MAX_GRAMMAR))
            return tuple(dict.fromkeys(given.split() if self.words else given))
        others = other.terminals if other else "" if self.words else compare.KEYBOARD
        return tuple(dict.fromkeys([*self.terminals, *others]))

    def _explained(self, terminals: Body, ours: bool, other: "Grammar | None") -> Disagreement:
        """Return the disagreement on `terminals`, which this grammar accepts if `ours` is true.

        `other` is the grammar that it was compared with, or None for a recognizer.
        """
        word, accepting = self._lexer.separator.join(terminals), self if ours else other
        if other:
            sides = "this grammar", "the other grammar"
            notes = [*dict.fromkeys(self.notes(word) + other.notes(word))]
        else:
            sides = "the grammar", "the recognizer"
            unknown = [terminal for terminal in terminals if terminal not in self.terminals]
            notes = [f"No rule of the grammar has {terminal!r} in it." for terminal in unknown[:1]]
            notes += self.notes(word)
        tree = accepting.parse(word) if accepting else None
        return Disagreement(word, ours, sides, tree, " ".join(notes))

    def _split(self, text: Text) -> tuple[str, Body]:
        """Check `text`, and return it as one plain string and as a tuple of terminals."""
        if isinstance(text, list | tuple):
            text = self._lexer.separator.join(require_text(item, "A terminal") for item in text)
        typed = require_text(text, "The text", limit=MAX_SENTENCE if self.words else MAX_TEXT)
        plain = plain_characters(typed.rstrip("\r\n"))
        terminals = self._lexer.split(plain)
        if len(terminals) > MAX_TEXT:
            raise LimitError(
                f"The text has {len(terminals):,} words, past the limit of {MAX_TEXT}."
            )
        return plain, terminals

    def _chart(self, text: Text) -> Chart:
        """Return the Earley chart of `text`, or raise an error that says why `text` is rejected."""
        plain, terminals = self._split(text)
        chart = Chart(self._useful, terminals)
        if chart.accepted:
            return chart
        placed = [(found.start(), found[0]) for found in self._lexer.pattern.finditer(plain)]
        position, terminal = [*placed, (len(plain), "")][chart.matched]
        lines = [self._rejection(terminal, position, chart.expected()), *self.notes(plain)]
        is_run = terminal not in self.terminals and terminal.startswith(self.terminals)
        if self.words and is_run and " " not in plain:
            lines.append(
                "The terminals were read as words, with spaces between them. "
                f"To read them letter by letter, {how_to_ask('characters')}"
            )
        raise TextError("\n".join(lines), plain, position)

    def _rejection(self, terminal: Symbol, position: int, expected: list[Symbol]) -> str:
        """Return why `terminal` cannot stand at `position`, where one of `expected` could."""
        if self.is_empty:
            return f"The grammar makes no strings: {self.start} never finishes."
        if not terminal:
            problem = "The string ends too soon."
        elif terminal not in terminals_of(self._useful):
            problem = f"No string of this grammar has {terminal!r} in it."
            if terminal == " ":
                problem += " Spaces count as characters here, so leave them out."
        else:
            problem = f"{terminal!r} cannot come at position {position}."
        if not expected:
            return f"{problem} The string should have ended before it."
        return f"{problem} What could come next: {Style().choices(list(zip(expected)))}"

    def _meaning(self) -> tuple[object, ...]:
        """Return what equal grammars share: whether terminals are words, and the rules in order."""
        return self.words, *self.rules.items()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def __repr__(self) -> str:
        """Return text that reads back as this grammar, with directives only if it needs them."""
        text = self._style.rules(self.rules)
        if self._is_read_from(text):
            return text
        directives = f"%ebnf\n%{'words' if self.words else 'characters'}\n"
        return directives + self._style._replace(quoted=True).rules(self.rules)

    def _is_read_from(self, text: str) -> bool:
        """Return whether reading `text` gives a grammar equal to this one."""
        try:
            reading = read(text)
        except InputError:
            return False
        return (reading.words, *reading.rules.items()) == self._meaning()


def _warnings(reading: Reading, plain: Rules) -> Iterator[str]:
    """Yield a message for each name in `reading` that is unreachable or unproductive.

    `plain` holds the same rules without EBNF groups.
    """
    in_reach, finishing = reachable(plain) | reading.excepted, productive(plain)
    for name in reading.rules:
        if name not in in_reach:
            yield (
                f"{name} is unreachable: no rule leads to it from the start symbol, "
                f"{start_of(plain)}. Use it, remove it, or put its rule first to start there."
            )
        if name not in finishing:
            yield (
                f"{name} is unproductive: each of its alternatives holds a name that never "
                "finishes, so it makes no string. Is a base case missing?"
            )


def _length(max_length: int) -> int:
    """Return `max_length` as an `int`, or raise an error if it is negative or past the limit."""
    return require_int(max_length, "max_length", minimum=0, limit=MAX_TEXT)
