"""The shortest string that is ambiguous, and the shortest on which two judges differ."""

import string
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice, product
from typing import Self

from coursework.grammars.analysis import Body, Rules, interchangeable, terminals_of
from coursework.grammars.automaton import NOTHING, TWICE, Automata, Automaton, Language
from coursework.grammars.draw import draw_verdicts
from coursework.grammars.parse_tree import ParseTree
from coursework.pictures import Picture, Pictured, above, beside, captioned
from coursework.support import InputError, LimitError, quoted, with_progress

Recognizer = Callable[[str], object]
Judge = Callable[[Body], bool]  # a recognizer, asked about a row of terminals
Fact = tuple[Body, bool]  # a string, and whether the grammar makes it

# No space: recognizers of expressions skip spaces, and their grammars do not mention them.
KEYBOARD = string.ascii_lowercase + string.ascii_uppercase + string.digits + string.punctuation
BRACKETS = tuple(zip("([{<", ")]}>", strict=True))
NEAR_MISS_SHARE = 50  # each kind of near miss gets about one in this many of the strings allowed
VARIED_SHARE = 10  # and the strings with three letters from each class, one in this many
GLANCE = 2_000  # characters, in the strings of one length, to try before a search is refused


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


def first_ambiguous(rules: Rules, max_length: int) -> Body | None:
    """The first string with two parse trees.

    Putting one terminal for all of its class turns two trees into two trees, so a search
    with one terminal from each class misses nothing.
    """
    classes = interchangeable(terminals_of(rules), rules)
    language = Language(rules, Automata(representatives(classes, 1), count_ways=True))
    seen: set[Automaton] = set()
    for length in with_progress(range(max_length + 1), max_length + 1, "Searching"):
        waiting: list[tuple[Body, Automaton]] = [((), language.of_length(length))]
        while waiting:
            beginning, words = waiting.pop()
            if words is TWICE:
                return beginning
            if words not in seen:
                seen.add(words)
                for first, ending in zip(words.firsts[::-1], words.endings[::-1], strict=True):
                    waiting.append(((*beginning, first), ending))
    return None


def first_between_grammars(
    ours: Rules, theirs: Rules, alphabet: Body, max_length: int, max_strings: int
) -> Fact | None:
    """The first string that only one grammar makes, and whether that grammar is ours."""
    classes = interchangeable(alphabet, ours, theirs)

    def languages(letters_of_each_class: int) -> tuple[Language, Language]:
        automata = Automata(representatives(classes, letters_of_each_class))
        return Language(ours, automata), Language(theirs, automata)

    # A string cannot hold more different letters than its length, so this choice misses nothing.
    (left, right), few = languages(max_length), languages(2)
    for length in with_progress(range(max_length + 1), max_length + 1, "Comparing"):
        our_words, their_words = left.of_length(length), right.of_length(length)
        if our_words is not their_words:
            word = _first_difference(our_words, their_words, alphabet)
            return word, word in our_words
        if our_words.count > max_strings:
            left, right = few
    return None


def _first_difference(left: Automaton, right: Automaton, alphabet: Body) -> Body:
    """The first string that is in only one of two different sets."""
    for first in alphabet:
        if left.after(first) is not right.after(first):
            return first, *_first_difference(left.after(first), right.after(first), alphabet)
    return ()


class RecognizerSearch:
    """Looks for a string on which a grammar and a function differ.

    The function can only be asked about one string at a time, so the search chooses what to ask.
    """

    def __init__(self, rules: Rules, alphabet: Body, max_length: int, max_strings: int) -> None:
        self.alphabet, self.max_length, self.max_strings = alphabet, max_length, max_strings
        known = set(terminals_of(rules))
        self.own = tuple(letter for letter in alphabet if letter in known)
        classes = interchangeable(self.own, rules)
        self.two_each, self.one_each = representatives(classes, 2), representatives(classes, 1)
        self.language = cache(lambda letters: Language(rules, Automata(letters)))
        self.whole = self.language(self.own)
        self.pairs, self.singles = self.language(self.two_each), self.language(self.one_each)
        self.varied = self.language(tuple(chain(*map(_ends_and_middle, classes))))
        self.to_pairs = {other: members[1] for members in classes for other in members[2:]}

    def first(self, recognizer: Judge) -> Fact | None:
        """The first string that only one side accepts."""
        try:
            self.pairs.of_length(self.max_length)
        except LimitError:
            # The search cannot finish, so it is worth its time only if a glance finds something.
            if not (found := _first_denied(self._glance(), recognizer)):
                raise
            return _first_denied(self._in_full(len(found[0])), recognizer) or found
        return _first_denied(self._in_full(self.max_length), recognizer)

    def _in_full(self, max_length: int) -> Iterator[Fact]:
        for length in range(max_length + 1):
            yield from self._facts(length, self.max_strings)

    def _glance(self) -> Iterator[Fact]:
        for length in range(len(self.pairs.finished)):
            share = GLANCE // (length + 1)
            yield from islice(self._facts(length, share // 2), share)

    def _facts(self, length: int, most: int) -> Iterator[Fact]:
        """Strings of that length to ask about: all of them, if they are no more than `most`."""
        choices = self.alphabet, self.own, self.two_each, self.one_each
        letters = next((letters for letters in choices if len(letters) ** length <= most), ())
        members = set(self.language(letters).of_length(length))
        for word in product(letters, repeat=length):
            yield word, word in members
        if letters == self.alphabet:
            return
        if letters != self.own:
            yield from ((word, True) for word in self._sentences(length, most))
        words, asked = self.pairs.of_length(length), set()
        for word in self._near_misses(length, most // NEAR_MISS_SHARE // length):
            if word not in asked:
                asked.add(word)
                yield word, map(self.to_pairs.get, word, word) in words

    def _sentences(self, length: int, most: int) -> Iterable[Body]:
        """The grammar's own strings: all of them while they are few."""
        if _stays_within(self.whole, length, most):
            return self.whole.of_length(length)
        sample = _spread(self.pairs, length, most)
        # Two neighbours cannot show a fault that needs a third letter, or a capital.
        if _stays_within(self.varied, length, most // VARIED_SHARE):
            return chain(sample, self.varied.of_length(length))
        return sample

    def _near_misses(self, length: int, allowance: int) -> Iterator[Body]:
        """Strings that are one small change away from the grammar's."""
        yield from ((letter,) * length for letter in self.alphabet)
        for letters in (self.two_each, self.alphabet):
            sample = partial(_spread, self.singles, count=max(1, allowance // max(1, len(letters))))
            for word, place in product(sample(length), range(length)):
                yield from ((*word[:place], letter, *word[place + 1 :]) for letter in letters)
            for word, place in product(sample(length - 1), range(length)):
                yield from ((*word[:place], letter, *word[place:]) for letter in letters)
            for word, (opening, closing) in product(sample(length - 2), BRACKETS):
                if opening in letters and closing in letters:
                    yield opening, *word, closing
            with suppress(LimitError):  # nobody asked for strings of the next length
                for word, place in product(sample(length + 1), range(length + 1)):
                    yield word[:place] + word[place + 1 :]


def _first_denied(facts: Iterable[Fact], recognizer: Judge) -> Fact | None:
    asked = with_progress(facts, None, "Comparing")
    return next(((word, made) for word, made in asked if recognizer(word) != made), None)


def verdict(recognizer: Recognizer, word: str) -> bool:
    """What a student's function says of a string, or an error that names the string."""
    try:
        return bool(recognizer(word))
    except Exception as error:
        raise InputError(
            f"The recognizer raised {type(error).__name__} on {quoted(word)}: {error}. "
            "It should return True or False for every string."
        ) from error


def representatives(classes: list[Body], count: int) -> Body:
    """The first `count` terminals of each class."""
    return tuple(chain(*(members[:count] for members in classes)))


def _ends_and_middle(members: Body) -> Body:
    return tuple(dict.fromkeys([members[0], members[len(members) // 2], members[-1]]))


def _stays_within(language: Language, length: int, most: int) -> bool:
    """Whether no length up to this one has more strings than that. It stops at one that has."""
    return all(language.of_length(shorter).count <= most for shorter in range(length + 1))


def _spread(language: Language, length: int, count: int) -> Iterable[Body]:
    """At most `count` of the strings of that length, evenly spaced."""
    words = language.of_length(length) if length >= 0 else NOTHING
    if words.count <= count:
        return words
    return (words.at(number * words.count // count) for number in range(count))
