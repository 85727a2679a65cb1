import ast
import re
from pathlib import Path

import pytest

from coursework.exercises import mutation
from coursework.exercises.mutation import Listing, edits
from coursework.exercises.mutation.context import CHOICES
from coursework.exercises.mutation.patterns import SLOT, rewritten
from coursework.exercises.mutation.rules import EXPRESSION_RULES, STATEMENT_RULES
from coursework.exercises.repair.causes import KINDS
from tests.exercises.model_answers import MODEL_ANSWERS

RULES = [
    rule for rules in (*EXPRESSION_RULES.values(), *STATEMENT_RULES.values()) for rule in rules
]
UNTIDY = '''
def évaluer(texte, vus={}):
    """A docstring,
    on two lines."""
    if texte in ("é", "à"): return "ü"  # a comment
    match texte:
        case "a" | "b":
            return f"{texte}!{vus}"
    return évaluer(texte[1:],
                   vus) + "ç"
'''


def test_edits_make_other_code_that_parses_whatever_the_layout():
    listing = Listing(UNTIDY)
    made = [ast.dump(ast.parse(listing.apply(edit))) for edit in edits(listing)]
    assert len(set(made) - {ast.dump(listing.tree)}) > 100


@pytest.mark.parametrize(
    ("source", "mutant"),
    [
        ("return a[1:] + b", "return b + a[1:]"),
        ("if a: return b\n    f(b, a)", "return f(b, a)"),
        ("return f(a - 1, b) + f(a - 1, a)", "return f(a - 2, b) + f(a - 2, a)"),
        ("b.append(a)\n    f(a, b)", "b.append(a)\nf(a, b)\nb.pop()"),
        ("return -a * b", "return -(a + 1) * b"),
    ],
)
def test_an_edit_is_among_them(source, mutant):
    listing = Listing(f"def f(a, b):\n    {source}")
    assert mutant in [listing.difference(edit)[1] for edit in edits(listing) if edit.cost < 4]


@pytest.mark.parametrize(
    ("pattern", "template", "code", "made"),
    [
        ("A @ B", "B @ A", "(a + b) * c", ["c * (a + b)"]),
        ("A[B]", "A.pop(B)", "a[i + 1]", ["a.pop(i + 1)"]),
        ("A + A; A * A", "A", "f(n) * f(n)", ["f(n)"]),
        ("A + A", "A", "f(n) + f(m)", []),
        ("A + K", "A", "n + True", []),
        ("A[B]", "A", "a[1:]", []),
        ("...", "not THIS", "a or b", ["not (a or b)"]),
    ],
)
def test_a_pattern_rewrites_just_what_it_fits(pattern, template, code, made):
    listing = Listing(code)
    assert list(rewritten(listing, listing.tree.body[0].value, {pattern: [template]})) == made


def test_every_word_in_a_template_is_a_hole_of_its_pattern_or_a_choice():
    for _, _, pattern, *templates in RULES:
        for alternative in pattern.split(";"):
            known = {*SLOT.findall(alternative), *CHOICES, "THIS"}
            assert known >= {*SLOT.findall(" ".join(templates))}, pattern


def test_the_kinds_of_edit_are_those_that_have_a_cause_to_tell():
    files = Path(mutation.__file__).parent.glob("*.py")
    source = "".join(path.read_text("utf-8") for path in files)
    cells = [*MODEL_ANSWERS.values()][::4]
    made = {edit.kind for cell in cells for edit in edits(Listing(cell))}
    named = {*re.findall(r'(?:Edit\(\s*|moved\(|yield |\(\()"([a-z-]+)",\s+[\w(]', source)}
    assert made | named | {rule[0] for rule in RULES} == KINDS.keys()
