"""Reading and writing the three notations."""

import ast
import gc
from itertools import product

import pytest
from hypothesis import given

from coursework import recognizers
from coursework.expressions import parse
from coursework.support import TextError
from tests.expressions.examples import NOTATIONS, trees


@pytest.mark.parametrize(
    ("infix", "prefix", "postfix"),
    [
        ("a+b", "+ab", "ab+"),
        ("a+(b*c)", "+a*bc", "abc*+"),
        ("(a + b) * c", "*+abc", "ab+c*"),
        ("a-b-c", "--abc", "ab-c-"),
        ("( A + ( ( B – C ) * D ))", "+A*–BCD", "ABC–D*+"),
        ("-a*b", "*-0ab", "0a-b*"),
        ("a**b^c", "^a^bc", "abc^^"),
        ("-a^b", "-0^ab", "0ab^-"),
    ],
)
def test_the_same_tree_in_each_notation(infix, prefix, postfix):
    tree = parse(infix)
    assert tree == parse(prefix, "prefix") == parse(postfix, "postfix")
    assert tree.prefix() == " ".join(prefix).replace("–", "-")
    assert tree.postfix() == " ".join(postfix).replace("–", "-")


@pytest.mark.parametrize(
    ("text", "fewest", "full"),
    [
        ("((a))", "a", "a"),
        ("(a-b)-c", "a - b - c", "((a - b) - c)"),
        ("a+(b+c)", "a + (b + c)", "(a + (b + c))"),
        ("a/(b*c)", "a / (b * c)", "(a / (b * c))"),
        ("1.0-(-.10)", "1.0 - -.10", "(1.0 - (-.10))"),
        ("-(a*b)", "-(a * b)", "(-(a * b))"),
        ("0-a", "0 - a", "(0 - a)"),
        ("(a^b)^(c^d)", "(a ^ b) ^ c ^ d", "((a ^ b) ^ (c ^ d))"),
        ("(-a)^(-b)", "(-a) ^ -b", "((-a) ^ (-b))"),
    ],
)
def test_brackets(text, fewest, full):
    assert str(parse(text)) == parse(text).infix() == fewest
    assert parse(text).infix(full=True) == full


@given(trees)
def test_round_trips(tree):
    for notation in NOTATIONS:
        assert parse(getattr(tree, notation)(), notation) == tree
    assert parse(tree.infix(full=True)).infix() == tree.infix()
    for notation in NOTATIONS:
        assert parse(getattr(tree, notation)().replace("^", "**"), notation) == tree


@given(trees)
def test_python_groups_it_alike_and_needs_every_bracket(tree):
    text = tree.infix().replace("^", "**")
    grouping = ast.dump(ast.parse(tree.infix(full=True).replace("^", "**")))
    assert ast.dump(ast.parse(text)) == grouping
    opened = []
    for index, character in enumerate(text):
        if character == "(":
            opened.append(index)
        elif character == ")":
            start = opened.pop()
            without = text[:start] + text[start + 1 : index] + text[index + 1 :]
            assert ast.dump(ast.parse(without)) != grouping


@pytest.mark.parametrize("notation", NOTATIONS)
def test_it_reads_just_what_the_recognizer_accepts(notation):
    recognizer = getattr(recognizers, f"is_{notation}")
    for tokens in (tokens for n in range(6) for tokens in product("a*()", repeat=n)):
        text = " ".join(tokens)
        if recognizer(text):
            assert parse(text, notation).size == tokens.count("a") + tokens.count("*")
        else:
            with pytest.raises(TextError):
                parse(text, notation)


@pytest.mark.parametrize(
    ("text", "notation", "infix"),
    [
        ("\ufeff2\u00a0×\t(3 − 1)\r\n÷ 4·x\r\n", "infix", "2 * (3 - 1) / 4 * x"),
        (" +12\n", "prefix", "1 + 2"),
        ("-10", "prefix", "1 - 0"),
        ("+ 12 rate", "Prefix", "12 + rate"),
        ("*+1 2 3", "prefix", "(1 + 2) * 3"),
        ("12 3+", "postfix", "12 + 3"),
        ("rate\n", "postfix", "rate"),
        ("1.5", "prefix", "1.5"),
        ("2*π", "infix", "2 * π"),
        ("AB + CD - *", "postfix", "(A + B) * (C - D)"),
        ("AB CD *", "postfix", "AB * CD"),
        ("+ A * BC", "prefix", "A + B * C"),
        ("12 AB+ x1 * -", "postfix", "12 - (A + B) * x1"),
        ("6 -2 *", "postfix", "6 * -2"),
        ("6 2 -3 *", "postfix", "(6 - 2) * 3"),
        ("* –6 -.5", "prefix", "-6 * -.5"),
        ("-2", "prefix", "-2"),
        ("** -2 3", "prefix", "(-2) ^ 3"),
        ("23**", "postfix", "2 ^ 3"),
        ("2 3 4 **", "postfix", "2 * (3 * 4)"),
        ("**abc", "prefix", "a * b * c"),
    ],
)
def test_spacing_and_pasted_text(text, notation, infix):
    assert parse(text, notation).infix() == infix


def test_the_garbage_collector_is_left_as_it_was():
    gc.disable()
    try:
        parse("1")
        assert not gc.isenabled()
    finally:
        gc.enable()
    parse("1")
    assert gc.isenabled()
