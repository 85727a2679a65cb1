"""All the strings of one length that a grammar makes, without listing them.

There are 53 * 63**7 identifiers of length 8, but whichever letter comes first, the same endings
may follow. So a set of strings is kept as a tree of first characters and endings, in which equal
subtrees are one object: a minimal acyclic automaton. Those identifiers then take nine states.
"""

import operator
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import overload

from coursework.grammars.analysis import (
    Body,
    Rules,
    alphabet_of,
    alternatives,
    is_terminal,
    start_of,
)
from coursework.grammars.terminals import Characters
from coursework.support import LimitError, collector_paused, deep_recursion, quoted, require_int

MAX_STEPS = 900_000
MAX_LISTED = 20_000_000
SHOWN = 30


@dataclass(eq=False, repr=False, slots=True)
class Automaton:
    """Strings of one length: for each first character, the endings that may follow it."""

    endings: dict[str, "Automaton"]
    count: int
    ambiguous: bool  # whether any of the strings is made in two ways

    def __contains__(self, word: str) -> bool:
        """Whether a word of the right length is one of these."""
        rest = self
        for character in word:
            rest = rest.endings.get(character, NOTHING)
        return rest is not NOTHING

    def __iter__(self) -> Iterator[str]:
        waiting = [("", self)] if self.count else []
        while waiting:
            beginning, rest = waiting.pop()
            if not rest.endings:
                yield beginning
            for character, ending in reversed(rest.endings.items()):
                waiting.append((beginning + character, ending))

    def at(self, index: int) -> str:
        """The string with `index` others before it."""
        for character, ending in self.endings.items():
            if index < ending.count:
                return character + ending.at(index)
            index -= ending.count
        return ""

    def first_ambiguous(self) -> str:
        """The first string that is made in two ways, given that there is one."""
        for character, ending in self.endings.items():
            if ending.ambiguous:
                return character + ending.first_ambiguous()
        return ""


NOTHING = Automaton({}, count=0, ambiguous=False)
ONCE = Automaton({}, count=1, ambiguous=False)  # the empty string, made in one way
TWICE = Automaton({}, count=1, ambiguous=True)  # the empty string, made in two ways or more


class Language:
    """The strings that a grammar makes from the given letters, in the order of those letters.

    >>> from coursework.grammars import Grammar
    >>> pairs = Language(Grammar("S → ε | (S)S").rules, "()")
    >>> list(pairs.of_length(4)), pairs.of_length(20).count
    (['(())', '()()'], 16796)
    """

    def __init__(self, rules: Rules, letters: str) -> None:
        self.letters = letters
        self.order = {letter: place for place, letter in enumerate(letters)}
        self.start = start_of(rules)
        self.rules: dict[str, list[Body]] = {head: [] for head in reversed(list(rules))}
        for head, body in alternatives(rules):
            if all(symbol in self.order for symbol in body if is_terminal(symbol)):
                self.rules[head].append(body)
        self.finished: list[
            dict[str, Automaton]
        ] = []  # for each length, each nonterminal's strings
        self.nodes: dict[object, Automaton] = {}
        self.unions: dict[tuple[Automaton, ...], Automaton] = {}
        self.joins: dict[tuple[Automaton, Automaton], Automaton] = {}
        self.tails: dict[int, dict[Body, Automaton]] = {}
        self.steps = 0

    def of_length(self, length: int) -> Automaton:
        """The start symbol's strings of that length."""
        longest_body = max((len(body) for rule in self.rules.values() for body in rule), default=0)
        with deep_recursion(3 * length + longest_body), collector_paused():
            while len(self.finished) <= length:
                self.finished.append(self._next_length())
        return self.finished[length][self.start]

    def _next_length(self) -> dict[str, Automaton]:
        """Apply the rules until nothing changes, as a symbol may need its own strings."""
        length = len(self.finished)
        so_far = dict.fromkeys(self.rules, NOTHING)
        table = [*self.finished, so_far]
        while True:
            before = dict(so_far)
            self.tails[length] = {}  # the last round's were built on strings that have changed
            for head, bodies in self.rules.items():
                so_far[head] = self._union(self._made_by(body, length, table) for body in bodies)
            if so_far == before:
                return so_far

    def _made_by(self, body: Body, length: int, table: list[dict[str, Automaton]]) -> Automaton:
        """The strings of that length that a row of symbols makes."""
        if not body:
            return ONCE if length == 0 else NOTHING
        if body not in self.tails[length]:
            self._spend(length + 1)
            first, rest = body[0], body[1:]
            if is_terminal(first):
                beginnings = [(1, self._node({first: ONCE}))] if length else []
            else:
                beginnings = [(used, table[used][first]) for used in range(length + 1)]
            ways = []
            for used, beginning in beginnings:
                if beginning is not NOTHING:
                    ways.append(self._join(beginning, self._made_by(rest, length - used, table)))
            self.tails[length][body] = self._union(ways)
        return self.tails[length][body]

    def _join(self, left: Automaton, right: Automaton) -> Automaton:
        """Each string of `left` followed by each string of `right`."""
        if left is ONCE or right is NOTHING:
            return right
        if right is ONCE:
            return left
        if left is TWICE:
            return self._union([right, right])
        if (left, right) not in self.joins:
            endings = {first: self._join(rest, right) for first, rest in left.endings.items()}
            self.joins[left, right] = self._node(endings)
        return self.joins[left, right]

    def _union(self, sets: Iterable[Automaton]) -> Automaton:
        """The strings of all the sets. One that is in two sets is made in two ways."""
        parts = tuple([words for words in sets if words is not NOTHING])
        if len(parts) < 2:
            return parts[0] if parts else NOTHING
        if not parts[0].endings:
            return TWICE
        if parts not in self.unions:
            self._spend(len(parts))
            rests = defaultdict(list)
            for words in parts:
                for first, rest in words.endings.items():
                    rests[first].append(rest)
            in_order = sorted(rests, key=self.order.__getitem__)
            self.unions[parts] = self._node(
                {first: self._union(rests[first]) for first in in_order}
            )
        return self.unions[parts]

    def _node(self, endings: dict[str, Automaton]) -> Automaton:
        """The one node that has these endings."""
        self._spend(len(endings) + 2)
        key = (*endings, *endings.values())
        if key not in self.nodes:
            count = sum([rest.count for rest in endings.values()])
            ambiguous = any(rest.ambiguous for rest in endings.values())
            self.nodes[key] = Automaton(endings, count, ambiguous)
        return self.nodes[key]

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            length = len(self.finished)
            raise LimitError(
                f"This grammar's strings of length {length} are too many and too varied to go "
                f"through. Use max_length={max(length - 1, 0)}, or a grammar with fewer letters."
            )


class Strings(Sequence[str]):
    """The strings up to a length, each once: shortest first, then in Python's order.

    >>> from coursework.grammars import Grammar
    >>> Grammar("S → ε | ASB").strings(max_length=4)
    ['', 'AB', 'AABB']
    """

    def __init__(self, rules: Rules, max_length: int, terminals: Characters) -> None:
        self._terminals = terminals
        rules = terminals.encoded_rules(rules)
        self._language = Language(rules, "".join(sorted(alphabet_of(rules))))
        self._lengths = range(max_length + 1)

    def counts(self) -> tuple[int, ...]:
        """How many strings there are of length 0, 1, 2 and so on."""
        return tuple(words.count for words in self._by_length())

    def _by_length(self) -> Iterator[Automaton]:
        return map(self._language.of_length, self._lengths)

    def __iter__(self) -> Iterator[str]:
        return map(self._terminals.decoded, chain.from_iterable(self._by_length()))

    def __contains__(self, word: object) -> bool:
        if not isinstance(word, str):
            return False
        codes = self._terminals.encoded(terminal for _, terminal in self._terminals.split(word))
        return len(codes) in self._lengths and codes in self._language.of_length(len(codes))

    def __bool__(self) -> bool:
        return any(words.count for words in self._by_length())

    def __len__(self) -> int:
        """`list` asks for this before it starts, which is the chance to save the kernel."""
        return _listable(sum(self.counts()))

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self._slice(index)
        place = number = require_int(index, "The index")
        if place < 0:
            place += sum(self.counts())
        for words in self._by_length():
            if 0 <= place < words.count:
                return self._terminals.decoded(words.at(place))
            place -= words.count
        raise IndexError(f"There is no string number {quoted(number)}.")

    def _slice(self, index: slice) -> list[str]:
        if index.start in (None, 0) and index.step is None and 0 < (index.stop or 0) <= MAX_LISTED:
            return list(islice(self, index.stop))  # the first few need no count of the rest
        places = range(sum(self.counts()))[index]
        if places:
            _listable((places[-1] - places[0]) // places.step + 1)  # len() stops at 2**63
        return [self[place] for place in places]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | tuple | Strings):
            return NotImplemented
        size = sum(other.counts()) if isinstance(other, Strings) else len(other)
        return sum(self.counts()) == size and all(map(operator.eq, self, other))

    def __repr__(self) -> str:
        first = self[: SHOWN + 1]
        more = ["..."] if len(first) > SHOWN else []
        return "[" + ", ".join([*map(repr, first[:SHOWN]), *more]) + "]"


def _listable(count: int) -> int:
    if count > MAX_LISTED:
        raise LimitError(
            f"That is {quoted(count)} strings, and a list or len() takes at most {MAX_LISTED:,}. "
            "Take the first few with [:20], or count them with .counts()."
        )
    return count
