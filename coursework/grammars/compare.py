"""The shortest string that is ambiguous, and the shortest on which two judges differ."""

import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple, Self

from coursework.grammars.analysis import Rules, alphabet_of, interchangeable, representatives
from coursework.grammars.automaton import NOTHING, Automaton, Language
from coursework.grammars.draw import draw_verdicts
from coursework.grammars.parse_tree import ParseTree
from coursework.pictures import Picture, Pictured, above, beside, captioned
from coursework.support import InputError, quoted, with_progress

Recognizer = Callable[[str], object]

# No space: recognizers of expressions skip spaces, and their grammars do not mention them.
KEYBOARD = string.ascii_lowercase + string.ascii_uppercase + string.digits + string.punctuation
BRACKETS = tuple(zip("([{<", ")]}>", strict=True))
NEAR_MISS_SHARE = 50  # each kind of near miss gets about one in this many of the strings allowed
VARIED_SHARE = 10


class _Finding(Pictured, str):
    """Equal to the plain string, but true even when empty, so `if finding:` means "found"."""

    def __new__(cls, text: str, *details: object) -> Self:
        return super().__new__(cls, text)

    def __bool__(self) -> bool:
        return True

    def _named(self) -> str:
        return repr(str(self)) if len(self) else "The empty string"


@dataclass(frozen=True, eq=False, repr=False)
class Ambiguity(_Finding):
    """A string with two of its parse trees, which are in `trees`."""

    text: str
    trees: tuple[ParseTree, ParseTree]

    def picture(self) -> Picture:
        """The trees side by side, each marked at the first node where they part."""
        first, second = self.trees
        pairs = zip(first.nodes(), second.nodes(), strict=False)
        left, right = next((left, right) for left, right in pairs if _part_at(left, right))
        both = beside(first.picture(focus=left), second.picture(focus=right), gap=56)
        return captioned(both, f"{self._named()} has two parse trees")

    def __repr__(self) -> str:
        first, second = self.trees
        return f"{self._named()} has two parse trees:\n  {first!r}\n  {second!r}"


def _part_at(left: ParseTree, right: ParseTree) -> bool:
    """Whether two nodes use different alternatives, or share out their text differently."""
    shares = [[child.text for child in node.children] for node in (left, right)]
    return left.body != right.body or shares[0] != shares[1]


@dataclass(frozen=True, eq=False, repr=False)
class Disagreement(_Finding):
    """A string that one side accepts and the other rejects.

    `in_grammar` is true when the grammar whose method was called is the side that accepts.
    """

    text: str
    in_grammar: bool
    sides: tuple[str, str]  # what to call that grammar and its rival
    tree: ParseTree | None  # from the side that accepts, if that is a grammar
    note: str

    @property
    def accepted_by(self) -> str:
        """The side that accepts, such as "the recognizer"."""
        return self.sides[0 if self.in_grammar else 1]

    @property
    def rejected_by(self) -> str:
        """The side that rejects, such as "the grammar"."""
        return self.sides[1 if self.in_grammar else 0]

    def picture(self) -> Picture:
        """Each side's verdict, over the parse tree if there is one."""
        verdicts = draw_verdicts(self._named(), self.accepted_by, self.rejected_by, self.note)
        return verdicts if self.tree is None else above(verdicts, self.tree.picture())

    def __repr__(self) -> str:
        verdicts = f"is accepted by {self.accepted_by}, but rejected by {self.rejected_by}."
        return f"{self._named()} {verdicts}\n{self.note}".rstrip()


class Budget(NamedTuple):
    max_length: int
    max_strings: int  # a length with more strings than this is sampled


def first_ambiguous(rules: Rules, max_length: int) -> str | None:
    """The first string with two parse trees.

    Putting one terminal for all of its class turns two trees into two trees, so a search
    with one terminal from each class misses nothing.
    """
    classes = interchangeable(alphabet_of(rules), rules)
    language = Language(rules, representatives(classes, 1))
    for length in with_progress(range(max_length + 1), max_length + 1, "Searching"):
        words = language.of_length(length)
        if words.ambiguous:
            return words.first_ambiguous()
    return None


def first_between_grammars(
    ours: Rules, theirs: Rules, alphabet: str, budget: Budget
) -> tuple[str, bool] | None:
    """The first string that only one grammar makes, and whether that grammar is ours."""
    classes = interchangeable(alphabet, ours, theirs)
    # A string cannot hold more different letters than its length, so this choice misses nothing.
    enough_letters = representatives(classes, budget.max_length)
    left, right = Language(ours, enough_letters), Language(theirs, enough_letters)
    few_letters = representatives(classes, 2)
    few_left, few_right = Language(ours, few_letters), Language(theirs, few_letters)
    lengths = range(budget.max_length + 1)
    for length in with_progress(lengths, len(lengths), "Comparing"):
        our_words, their_words = left.of_length(length), right.of_length(length)
        word = _first_difference(our_words, their_words, alphabet, set())
        if word is not None:
            return word, word in our_words
        if our_words.count > budget.max_strings:
            left, right = few_left, few_right
    return None


def _first_difference(
    left: Automaton, right: Automaton, alphabet: str, compared: set[tuple[Automaton, Automaton]]
) -> str | None:
    if (left, right) in compared:
        return None
    compared.add((left, right))
    if not left.endings and not right.endings:
        return None if left.count == right.count else ""
    for first in alphabet:
        if first in left.endings or first in right.endings:
            rests = left.endings.get(first, NOTHING), right.endings.get(first, NOTHING)
            ending = _first_difference(*rests, alphabet, compared)
            if ending is not None:
                return first + ending
    return None


class RecognizerSearch:
    """Looks for a string on which a grammar and a function differ.

    The function can only be asked about one string at a time, so the search chooses what to ask.
    """

    def __init__(self, rules: Rules, alphabet: str, budget: Budget) -> None:
        self.rules = rules
        self.alphabet = alphabet
        self.lengths = range(budget.max_length + 1)
        self.max_strings = budget.max_strings
        known = alphabet_of(rules)
        self.own = "".join(letter for letter in alphabet if letter in known)
        classes = interchangeable(self.own, rules)
        self.whole = Language(rules, self.own)
        self.pairs = Language(rules, representatives(classes, 2))
        self.singles = Language(rules, representatives(classes, 1))
        self.varied = Language(rules, "".join(map(_ends_and_middle, classes)))
        self.to_pairs = {ord(other): members[1] for members in classes for other in members[2:]}

    def first(self, recognizer: Recognizer) -> tuple[str, bool] | None:
        """The first string that only one side accepts, and whether that side is the grammar."""
        questions = chain.from_iterable(map(self._questions, self.lengths))
        for word, in_grammar in with_progress(questions, None, "Comparing"):
            if recognizer(word) != in_grammar:
                return word, in_grammar
        return None

    def _questions(self, length: int) -> Iterator[tuple[str, bool]]:
        """Strings of that length to ask about, each with the grammar's answer."""
        letters = self._most_letters(length)
        members = set(Language(self.rules, letters).of_length(length))
        for word in map("".join, product(letters, repeat=length)):
            yield word, word in members
        if letters == self.alphabet:
            return
        if letters != self.own:
            yield from ((word, True) for word in self._sentences(length))
        words = self.pairs.of_length(length)
        for word in dict.fromkeys(self._near_misses(length)):
            yield word, word.translate(self.to_pairs) in words

    def _most_letters(self, length: int) -> str:
        """The largest choice of letters whose strings of that length can all be tried."""
        for letters in (self.alphabet, self.own, self.pairs.letters, self.singles.letters):
            if len(letters) ** length <= self.max_strings:
                return letters
        return ""

    def _sentences(self, length: int) -> Iterable[str]:
        """The grammar's own strings: all of them while they are few."""
        if _stays_within(self.whole, length, self.max_strings):
            return self.whole.of_length(length)
        sample = _spread(self.pairs.of_length(length), self.max_strings)
        # Two neighbours cannot show a fault that needs a third letter, or a capital.
        if _stays_within(self.varied, length, self.max_strings // VARIED_SHARE):
            return chain(sample, self.varied.of_length(length))
        return sample

    def _near_misses(self, length: int) -> Iterator[str]:
        """Strings that are one small change away from the grammar's."""
        yield from (letter * length for letter in self.alphabet)
        allowance = self.max_strings // NEAR_MISS_SHARE // length
        for letters in (self.pairs.letters, self.alphabet):
            seeds = max(1, allowance // max(1, len(letters)))
            yield from self._changed(length, letters, seeds)

    def _changed(self, length: int, letters: str, seeds: int) -> Iterator[str]:
        def sample(size: int) -> Iterable[str]:
            return _spread(self.singles.of_length(size), seeds) if size >= 0 else ()

        for word, place in product(sample(length), range(length)):
            yield from (word[:place] + letter + word[place + 1 :] for letter in letters)
        for word, place in product(sample(length - 1), range(length)):
            yield from (word[:place] + letter + word[place:] for letter in letters)
        for word, (opening, closing) in product(sample(length - 2), BRACKETS):
            if opening in letters and closing in letters:
                yield opening + word + closing
        for word, place in product(sample(length + 1), range(length + 1)):
            yield word[:place] + word[place + 1 :]


def verdict(recognizer: Recognizer, word: str) -> bool:
    """What a student's function says of a string, or an error that names the string."""
    try:
        return bool(recognizer(word))
    except Exception as error:
        raise InputError(
            f"The recognizer raised {type(error).__name__} on {quoted(word)}: {error}. "
            "It should return True or False for every string."
        ) from error


def _ends_and_middle(members: str) -> str:
    return "".join(dict.fromkeys(members[0] + members[len(members) // 2] + members[-1]))


def _stays_within(language: Language, length: int, most: int) -> bool:
    """Whether no length up to this one has more strings than that. It stops at one that has."""
    return all(language.of_length(shorter).count <= most for shorter in range(length + 1))


def _spread(words: Automaton, count: int) -> Iterable[str]:
    """At most `count` of the words, evenly spaced."""
    if words.count <= count:
        return words
    return (words.at(number * words.count // count) for number in range(count))
