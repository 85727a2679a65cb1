"""All the strings of one length that a grammar makes, without listing them.

There are 53 * 63**7 identifiers of length 8, but whichever letter comes first, the same endings
may follow. So a set of strings is kept as a tree of first characters and endings, in which equal
subtrees are one object. Those identifiers then take nine nodes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from coursework.grammars.rules import Body, Rules, alternatives, is_terminal, start_of
from coursework.support import LimitError, deep_recursion

MOST_STEPS = 900_000


@dataclass(eq=False, repr=False, slots=True)
class Words:
    """Strings of one length: for each first character, the endings that may follow it."""

    endings: dict[str, "Words"]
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


NOTHING = Words({}, count=0, ambiguous=False)
ONCE = Words({}, count=1, ambiguous=False)  # the empty string, made in one way
TWICE = Words({}, count=1, ambiguous=True)  # the empty string, made in two ways or more


class Language:
    """The strings that a grammar makes from the given letters, in the order of those letters.

    >>> pairs = Language({"<s>": ((), ("(", "<s>", ")", "<s>"))}, "()")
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
        self.finished: list[dict[str, Words]] = []  # for each length, each nonterminal's strings
        self.nodes: dict[object, Words] = {}
        self.unions: dict[tuple[Words, ...], Words] = {}
        self.joins: dict[tuple[Words, Words], Words] = {}
        self.tails: dict[int, dict[Body, Words]] = {}
        self.steps = 0

    def of_length(self, length: int) -> Words:
        """The start symbol's strings of that length."""
        longest_body = max((len(body) for rule in self.rules.values() for body in rule), default=0)
        with deep_recursion(3 * length + longest_body):
            while len(self.finished) <= length:
                self.finished.append(self._next_length())
        return self.finished[length][self.start]

    def _next_length(self) -> dict[str, Words]:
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

    def _made_by(self, body: Body, length: int, table: list[dict[str, Words]]) -> Words:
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

    def _join(self, left: Words, right: Words) -> Words:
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

    def _union(self, sets: Iterable[Words]) -> Words:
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

    def _node(self, endings: dict[str, Words]) -> Words:
        """The one node that has these endings."""
        self._spend(len(endings) + 2)
        key = (*endings, *endings.values())
        if key not in self.nodes:
            count = sum([rest.count for rest in endings.values()])
            ambiguous = any(rest.ambiguous for rest in endings.values())
            self.nodes[key] = Words(endings, count, ambiguous)
        return self.nodes[key]

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MOST_STEPS:
            length = len(self.finished)
            raise LimitError(
                f"This grammar's strings of length {length} are too many and too varied to go "
                f"through. Use max_length={max(length - 1, 0)}, or a grammar with fewer letters."
            )
