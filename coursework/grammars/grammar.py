"""The workbench: one grammar, and every question that can be put to it."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from coursework.grammars import compare
from coursework.grammars.analysis import (
    Rules,
    alphabet_of,
    productive,
    reachable,
    start_of,
    useful,
)
from coursework.grammars.automaton import Strings
from coursework.grammars.compare import Ambiguity, Disagreement
from coursework.grammars.draw import draw_rules
from coursework.grammars.notation import written_rules
from coursework.grammars.parse_tree import Derivation, ParseTree
from coursework.grammars.reader import read_rules
from coursework.pictures import Picture, Pictured
from coursework.support import (
    InputTypeError,
    TextError,
    normalise,
    quoted,
    require_flag,
    require_int,
    require_text,
)

if TYPE_CHECKING:
    from coursework.grammars.earley import Parser

MAX_GRAMMAR = 5_000
MAX_TEXT = 300
MAX_STRINGS = 10_000_000


class GrammarWarning(UserWarning):
    """A rule that can play no part in any string."""


class Grammar(Pictured):
    """A grammar, written as in the lessons. Its first rule defines the start symbol.

    With `warn=False`, useless rules are only listed in `warnings`.

    >>> g = Grammar("<word> = empty string | A <word> B")
    >>> g.accepts("AABB"), g.accepts("ABAB")
    (True, False)
    """

    def __init__(self, text: str, *, warn: bool = True) -> None:
        self._rules = read_rules(require_text(text, "A grammar", limit=MAX_GRAMMAR))
        self._useful = useful(self._rules)
        if require_flag(warn, "warn"):
            for message in self.warnings:
                # An ordinary warning would name the kernel's temporary file, which always differs.
                warnings.warn_explicit(message, GrammarWarning, filename="<grammar>", lineno=1)

    @property
    def rules(self) -> Rules:
        """Each nonterminal's alternatives, as tuples of symbols, with ranges written out."""
        return MappingProxyType(self._rules)

    @property
    def start(self) -> str:
        """The start symbol, such as "<word>"."""
        return start_of(self._rules)

    @property
    def alphabet(self) -> str:
        """The terminals, in the order in which they first appear."""
        return alphabet_of(self._rules)

    @property
    def warnings(self) -> tuple[str, ...]:
        """A message for each symbol that is unreachable or unproductive."""
        return tuple(_complaints(self._rules))

    def accepts(self, text: str) -> bool:
        """Whether the text is in the language."""
        try:
            self._forest(text)
        except TextError:
            return False
        return True

    def parse(self, text: str) -> ParseTree:
        """A parse tree of the text. If there is none, the error says where the text goes wrong.

        >>> Grammar("<word> = empty string | A <word> B").parse("AB")
        <word>[A <word>[ε] B]
        """
        forest = self._forest(text)
        return self._parser.tree(forest)

    def derivation(self, text: str) -> Derivation:
        """A leftmost derivation of the text.

        >>> list(Grammar("<word> = empty string | A <word> B").derivation("AB"))
        ['<word>', 'A<word>B', 'AB']
        """
        return self.parse(text).derivation()

    def strings(self, max_length: int = 8) -> Strings:
        """The strings of the language up to that length, shortest first, each once.

        >>> Grammar("<word> = empty string | A <word> B").strings(max_length=6)
        ['', 'AB', 'AABB', 'AAABBB']
        """
        return Strings(self._useful, _length(max_length))

    def ambiguity(self, text: str) -> Ambiguity | None:
        """Two parse trees of the text, or None if it has only one.

        >>> Grammar("<e> = x | <e> - <e>").ambiguity("x-x") is None
        True
        """
        forest = self._forest(text)
        first, second = self._parser.tree(forest), self._parser.tree(forest, detour=True)
        return None if first == second else Ambiguity(first.text, (first, second))

    def ambiguous_string(self, max_length: int = 8) -> Ambiguity | None:
        """The shortest string with two parse trees, or None if there is none up to that length.

        >>> print(Grammar("<e> = x | <e> - <e>").ambiguous_string())
        x-x-x
        """
        word = compare.first_ambiguous(self._useful, _length(max_length))
        return None if word is None else self.ambiguity(word)

    def disagreement(
        self,
        recognizer: "compare.Recognizer | Grammar",
        max_length: int = 8,
        *,
        alphabet: str | None = None,
        max_strings: int = 100_000,
    ) -> Disagreement | None:
        """The shortest string found that only one of the two accepts, or None.

        `alphabet` gives the only characters to try. A length is tried in full while it has
        at most `max_strings` strings, and sampled beyond that; a lower figure answers sooner.

        >>> Grammar("<even> = aa | aa <even>").disagreement(lambda w: w == "aa" * (len(w) // 2))
        The empty string is accepted by the recognizer, but rejected by the grammar.
        """
        budget = compare.Budget(
            _length(max_length),
            require_int(max_strings, "max_strings", minimum=1, limit=MAX_STRINGS),
        )
        if isinstance(recognizer, Grammar):
            return self._against_grammar(recognizer, alphabet, budget)
        if not callable(recognizer):
            raise InputTypeError(
                f"Compare a grammar with a function or a Grammar, not {quoted(recognizer)}. "
                "Give a function's name without calling it, or put a grammar's text in Grammar()."
            )
        return self._against_function(recognizer, alphabet, budget)

    def diagram(self, *, loops: bool = True) -> Picture:
        """The syntax graph. With `loops`, a rule that starts with its own name is a loop."""
        from coursework.grammars.syntax_graph import syntax_graph

        return syntax_graph(self._rules, require_flag(loops, "loops"))

    def picture(self) -> Picture:
        """The rules as they were read."""
        return draw_rules(self._rules)

    def _against_grammar(
        self, other: "Grammar", alphabet: str | None, budget: compare.Budget
    ) -> Disagreement | None:
        letters = _letters(alphabet, default=self.alphabet + other.alphabet)
        found = compare.first_between_grammars(self._useful, other._useful, letters, budget)
        if found is None:
            return None
        word, ours = found
        tree = (self if ours else other).parse(word)
        return Disagreement(word, ours, ("this grammar", "the other grammar"), tree, "")

    def _against_function(
        self, recognizer: compare.Recognizer, alphabet: str | None, budget: compare.Budget
    ) -> Disagreement | None:
        letters = _letters(alphabet, default=self.alphabet + compare.KEYBOARD)
        found = compare.RecognizerSearch(self._useful, letters, budget).first(recognizer)
        if found is None:
            return None
        word, ours = found
        unknown = [character for character in word if character not in self.alphabet]
        note = f"No rule of the grammar has {unknown[0]!r} in it." if unknown else ""
        tree = self.parse(word) if ours else None
        return Disagreement(word, ours, ("the grammar", "the recognizer"), tree, note)

    @cached_property
    def _parser(self) -> "Parser":
        from coursework.grammars.earley import Parser  # Lark is slow to import

        return Parser(self._useful)

    def _forest(self, text: str) -> Any:
        word = _plain(require_text(text, "The text", limit=MAX_TEXT).rstrip("\r\n"))
        if not self._useful[self.start]:
            raise TextError(f"The grammar makes no strings: {self.start} never finishes.", text, 0)
        return self._parser.forest(word)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __getstate__(self) -> dict[str, Rules]:
        return {"_rules": self._rules, "_useful": self._useful}  # Lark's parser cannot be pickled

    def __repr__(self) -> str:
        return written_rules(self._rules)


def _complaints(rules: Rules) -> Iterator[str]:
    in_reach, finishing = reachable(rules), productive(rules)
    for name in rules:
        if name not in in_reach:
            yield (
                f"{name} is unreachable: no rule leads to it from the start symbol, "
                f"{start_of(rules)}. Use it, remove it, or put its rule first to start there."
            )
        if name not in finishing:
            yield (
                f"{name} is unproductive: each of its alternatives holds a name that never "
                "finishes, so it makes no string. Is a base case missing?"
            )


def _length(max_length: int) -> int:
    return require_int(max_length, "max_length", minimum=0, limit=MAX_TEXT)


def _plain(text: str) -> str:
    """The text with look-alikes made plain, as in the rules. A last space may be a terminal."""
    return normalise(text + ".")[:-1]


def _letters(alphabet: str | None, default: str) -> str:
    if alphabet is not None:
        default = _plain(require_text(alphabet, "alphabet", limit=MAX_GRAMMAR))
    return "".join(dict.fromkeys(default))
