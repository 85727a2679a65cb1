"""Families of questions on grammars, recognizers and expressions."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from coursework.course.families.programs import choice, family
from coursework.exercises import Quiz, run_cell
from coursework.expressions import Expression, parse
from coursework.grammars import Grammar
from coursework.support import counted


class Nested(NamedTuple):
    """The language of n copies of `left`, then `middle`, then n copies of `right`, for n >= 0."""

    left: str
    middle: str
    right: str

    @classmethod
    def draw(cls, random: Random) -> "Nested":
        left, middle, right = random.sample("abcdxy", 3)
        return cls(left, middle, right * random.randint(1, 2))

    def __str__(self) -> str:
        return f"n copies of `{self.left}`, then `{self.middle}`, then n copies of `{self.right}`"

    def has(self, text: str) -> bool:
        return any(text == self.left * n + self.middle + self.right * n for n in range(len(text)))

    def samples(self, random: Random) -> list[str]:
        """Return its short strings and some near misses, shuffled."""
        left, middle, right = self
        texts = [left * i + middle + right * j for i, j in product(range(3), repeat=2)]
        texts += [
            right + middle + left,
            left + right,
            left + right + middle,
            left + 2 * middle + right,
        ]
        return random.sample(texts, len(texts))


def _which_is_wrong(
    language: Nested, noun: str, code: str, accepts: Callable[[str], bool], random: Random
) -> Quiz | None:
    """Return a quiz with one string on which `accepts` and the `language` disagree."""

    def explained(text: str) -> tuple[str, str]:
        belongs = "is in the language" if language.has(text) else "is not in the language"
        verdict = "accepts" if accepts(text) else "rejects"
        link = "and" if accepts(text) == language.has(text) else "but"
        return f"`{text}`", f"It {belongs}, {link} the {noun} {verdict} it."

    texts = language.samples(random)
    faults = [text for text in texts if accepts(text) != language.has(text)]
    agreed = [explained(text) for text in texts if text not in faults]
    question = (
        f"A language has the strings made of {language}, for any n ≥ 0. "
        f"Which string does this {noun} get wrong?"
    )
    return choice(question, explained(faults[0]), agreed, random, code=code)


@family
def faulty_grammar(random: Random) -> Quiz | None:
    left, middle, right = language = Nested.draw(random)
    rules = (
        f"<s> = {left} {middle} {right} | {left} <s> {right}",
        f"<s> = {middle} | {left} <s> | <s> {right}",
        f"<s> = {middle} | {right} <s> {left}",
        f"<s> = {middle} | {left} {right} <s>",
        f"<s> = {middle} | {left} {middle} {right}",
        f"<s> = {middle} | empty string | {left} <s> {right}",
    )
    rule = random.choice(rules)
    return _which_is_wrong(language, "grammar", rule, Grammar(rule).accepts, random)


@family
def faulty_recognizer(random: Random) -> Quiz | None:
    left, middle, right = language = Nested.draw(random)
    ends = f'text.startswith("{left}") and text.endswith("{right}")'
    inner = f"accepts(text[1:-{len(right)}])"
    base, step = random.choice(
        (
            (f'text == "{left}{middle}{right}"', f"{ends} and {inner}"),
            ("len(text) <= 1", f"{ends} and {inner}"),
            (f'text == "{middle}"', ends),
            (f'text.startswith("{middle}")', f"{ends} and {inner}"),
            (f'text.endswith("{middle}")', f"{ends} and {inner}"),
        )
    )
    code = f"def accepts(text):\n    if {base}:\n        return True\n    return {step}"
    return _which_is_wrong(language, "recognizer", code, run_cell(code)["accepts"], random)


def _random_rule(random: Random) -> str:
    a, b, c = random.sample("abc", 3)
    steps = (f"{a} <s>", f"<s> {b}", f"{a} <s> {b}", f"{b} {c} <s>", f"<s> {a} {a}")
    return f"<s> = {c} | {' | '.join(random.sample(steps, 2))}"


@family
def derivable(random: Random) -> Quiz | None:
    grammar = Grammar(rule := _random_rule(random))
    strings = [text for text in grammar.strings(max_length=5) if len(text) > 3]
    text = random.choice(strings)
    jumbles = ("".join(random.sample(text, len(text))) for _ in range(12))
    why = "Take off what the alternatives add at the ends. You can never reach the base case."
    wrong = [(f"`{one}`", why) for one in jumbles if one not in strings]
    right = f"`{text}`", f"Its derivation is `{' '.join(str(grammar.derivation(text)).split())}`."
    return choice("Which string does this grammar derive?", right, wrong, random, code=rule)


@family
def string_count(random: Random) -> Quiz | None:
    grammar, length = Grammar(rule := _random_rule(random)), random.randint(3, 5)
    shorter = list(grammar.strings(max_length=length))
    strings = [text for text in shorter if len(text) == length]
    why = f"They are: {', '.join(f'`{text}`' for text in strings)}." if strings else "It has none."
    wrong = [(str(len(shorter)), f"That counts the shorter strings too. {why}")]
    wrong += [(str(abs(len(strings) + error)), why) for error in random.sample((-1, 1, 2), 3)]
    question = f"How many different strings of exactly {length} letters does this grammar derive?"
    return choice(question, (str(len(strings)), why), wrong, random, code=rule)


def bracketings(operands: Sequence[object], operators: Sequence[str]) -> Iterator[str]:
    """Yield every way to put full brackets round `operands`, with `operators` between them."""
    if not operators:
        yield str(operands[0])
    for cut, operator in enumerate(operators, 1):
        for left in bracketings(operands[:cut], operators[: cut - 1]):
            for right in bracketings(operands[cut:], operators[cut:]):
                yield f"({left} {operator} {right})"


def _trees(operands: Sequence[object], random: Random) -> list[Expression]:
    """Return the trees of one row of symbols, shuffled."""
    texts = list(bracketings(operands, random.choices("+-*", k=len(operands) - 1)))
    return [parse(text) for text in random.sample(texts, len(texts))]


def _written(tree: Expression, notation: str) -> str:
    return f"`{getattr(tree, notation)()}`"


@family
def conversion(random: Random) -> Quiz | None:
    source, target = random.sample(("infix", "prefix", "postfix"), 2)
    tree, *others = _trees("abcd", random)
    right = _written(tree, target), f"Both stand for the tree of `{tree.infix(full=True)}`."
    wrong = [
        (_written(other, target), f"That is another tree: in {source}, {_written(other, source)}.")
        for other in others
    ]
    question = (
        f"Which {target} expression has the same tree as the {source} {_written(tree, source)}?"
    )
    return choice(question, right, wrong, random)


@family
def evaluation(random: Random) -> Quiz | None:
    notation = random.choice(("prefix", "postfix"))
    tree, *others = _trees(random.sample(range(1, 8), 4), random)
    why = f"In infix, the expression is `{tree}`."
    wrong = [(str(other.evaluate()), f"That is the value of `{other}`. {why}") for other in others]
    question = f"What is the value of the {notation} expression {_written(tree, notation)}?"
    return choice(question, (str(tree.evaluate()), why), wrong, random)


@family
def first_operand(random: Random) -> Quiz | None:
    tree = _trees("abcde", random)[0]
    _, *symbols = tree.prefix().split()
    needed, options = 1, []
    for length, symbol in enumerate(symbols, 1):
        needed += -1 if symbol.isalpha() else 1
        options.append((f"`{' '.join(symbols[:length])}`", needed))
    end = [missing for _, missing in options].index(0)
    wrong = [
        (text, f"That is not complete: it needs {counted(n, 'more operand')}.")
        for text, n in options[:end]
    ]
    wrong += [(text, "A complete expression ends before that.") for text, _ in options[end + 1 :]]
    left = parse(options[end][0].strip("`"), "prefix")
    right = options[end][0], f"It is one complete expression: `{left}` in infix."
    question = (
        f"In the prefix expression `{tree.prefix()}`, what is the first operator's left operand?"
    )
    return choice(question, right, random.sample(wrong, len(wrong)), random)
