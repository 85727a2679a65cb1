"""Judge an attempt that a student has typed: its value, and whether it keeps the rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from coursework.expressions import Expression, parse
from coursework.expressions.arithmetic import Number, displayable
from coursework.puzzle.rules import MAX_TEXT, Rules, has_leading_zero
from coursework.support import CourseworkError, normalise, quoted

CLAIMED = re.compile(r"\s*(-?[0-9./]+)?")  # the value after "=", which is worked out anyway
BRACKETED_NEGATIVE = re.compile(r"\(\s*-\s*[0-9]+\s*\)")


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of judging an attempt. It counts as true if the attempt solves the puzzle."""

    reason: str  # when the text cannot be read, further lines point at the place
    expression: Expression | None = None  # None if the text cannot be read
    value: Number | None = None  # None too if it divides by zero
    legal: bool = False  # it has a value, and keeps every rule
    solved: bool = False  # it is legal, and makes the target

    def __bool__(self) -> bool:
        return self.solved

    def __repr__(self) -> str:
        return self.reason


def verdict(text: str, rules: Rules, target: Number) -> Verdict:
    """Return the verdict on `text`, whatever it holds, as a way to make `target` under `rules`."""
    if len(text) > MAX_TEXT + len(str(rules.numbers)):
        return Verdict(f"That has {len(text):,} characters, far more than any solution needs.")
    text = _without_claim(text, target)
    if not normalise(text):
        return Verdict(f"Type an expression that uses {_listed(rules.numbers)}, in that order.")
    expression = None
    try:
        expression = parse(text)
        if names := expression.names():
            return Verdict(f"Use only numbers and operators, not {quoted(names[0])}.", expression)
        if any(node.symbol == "^" for node in expression.nodes()):  # it may have no exact value
            return Verdict("Powers are not allowed in this puzzle.", expression)
        value = expression.evaluate()
    except CourseworkError as error:
        return Verdict(str(error), expression)
    if fault := next(_broken_rules(expression, rules), None):
        return Verdict(f"That makes {value}, but {fault}.", expression, value)
    if value == target:
        return Verdict(f"Solved: {expression} = {value}.", expression, value, True, True)
    gap, side = (value - target, "more") if value > target else (target - value, "less")
    miss = f"{displayable(gap)} {side} than {target}"
    reason = f"That keeps the rules, but makes {value}, which is {miss}."
    return Verdict(reason, expression, value, legal=True)


def _without_claim(text: str, target: Number) -> str:
    """Return `text` without "= target" or "target =", leaving the rest where it was typed."""
    left, equals, right = text.partition("=")
    if equals and normalise(left).replace(" ", "") == str(target) and right.strip():
        return " " * len(left + equals) + right
    return left if CLAIMED.fullmatch(normalise(right)) else text


def _broken_rules(expression: Expression, rules: Rules) -> Iterator[str]:
    """Yield, in words, the ways in which `expression` breaks `rules`, the plainest first."""
    written = _written_numbers(expression, rules)
    yield from _faults_in_numbers(list(map(str, written)), rules)
    for node in expression.nodes():
        if not (node.is_leaf or node.is_negation or node.symbol in rules.operators):
            allowed = " ".join(rules.operators) or "none"
            yield f"{node.symbol} is not allowed (the operators are: {allowed})"
    text = normalise(expression.source.text)
    if min(rules.numbers) < 0:
        text = BRACKETED_NEGATIVE.sub("", text)  # in 1 - (-3) they group nothing
    if "(" in text and not rules.parentheses:
        yield "parentheses are not allowed"
    signs = [*written, _leading_minus(expression)] if rules.leading_minus else written
    may = "negate only the first term" if rules.leading_minus else "only subtract"
    for node in expression.nodes():
        if node.is_negation and not any(node is sign for sign in signs):
            yield f"a minus sign may {may}, unlike the one in {node}"


def _faults_in_numbers(used: list[str], rules: Rules) -> Iterator[str]:
    """Yield, in words, how the numbers spelled in `used` differ from those that `rules` give."""
    for spelling in used:
        if "." in spelling and not rules.decimal_point:
            yield f"{spelling} has a decimal point, which is not allowed"
        if has_leading_zero(spelling.removeprefix("-")):
            yield f"{spelling} starts with a needless zero, so it is not a number"
    due = list(map(str, rules.numbers))
    if rules.concatenate:
        used = list("".join(used).replace(".", ""))
    for at, (found, expected) in enumerate(zip(used, due, strict=False)):
        if any(found == "".join(due[at:stop]) for stop in range(at + 2, len(due) + 1)):
            yield f"{found} joins numbers together, which is not allowed"
        elif found != expected:
            yield f"it has {found} where {expected} is due: use {_listed(due)}, in that order"
    if len(used) < len(due):
        yield f"it leaves out {_listed(due[len(used) :])}"
    if len(used) > len(due):
        yield f"it goes on to {used[len(due)]} after the last number, {due[-1]}"


def _written_numbers(expression: Expression, rules: Rules) -> list[Expression]:
    """Return the numbers in `expression` from left to right, signed where `rules` has them so."""
    written: list[Expression] = []
    unvisited = [expression]
    while unvisited:
        node = unvisited.pop()
        negative_due = len(written) < len(rules.numbers) and rules.numbers[len(written)] < 0
        if node.is_leaf or (negative_due and node.is_negation and node.right.is_leaf):
            written.append(node)
        else:
            unvisited += [node.right] if node.is_negation else [node.right, node.left]
    return written


def _leading_minus(node: Expression) -> Expression | None:
    """Return the node of the tree `node` at which a minus would negate only the first term."""
    while _is_sum(node):
        node = node.left
    if node.is_negation and _is_sum(node.right):
        return None
    while node.symbol in ("*", "/"):
        node = node.left
    return node


def _is_sum(node: Expression) -> bool:
    """Return whether the operator of `node` is + or a two-operand -."""
    return node.symbol in ("+", "-") and not node.is_negation


def _listed(numbers: Iterable[object]) -> str:
    """Return `numbers` as text, with commas between them."""
    return ", ".join(map(str, numbers))
