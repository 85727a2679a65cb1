import ast
import re
from pathlib import Path

import pytest

from coursework.exercises import mutation
from coursework.exercises.mutation import Listing, edits
from coursework.exercises.repair.causes import KINDS
from tests.exercises.corpus_runner import CORPUS, read_corpus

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
        ("f(b, a)", "return f(b, a)"),
        ("return f(a - 1, b) + f(a - 1, a)", "return f(a - 2, b) + f(a - 2, a)"),
        ("b.append(a)\n    f(a, b)", "b.append(a)\nf(a, b)\nb.pop()"),
        ("return -a * b", "return -(a + 1) * b"),
    ],
)
def test_an_edit_is_among_them(source, mutant):
    listing = Listing(f"def f(a, b):\n    {source}")
    assert mutant in [listing.difference(edit)[1] for edit in edits(listing) if edit.cost < 4]


def test_every_kind_of_edit_has_a_cause_to_tell():
    cells = [entry.cell for entry in read_corpus(CORPUS / "lines.txt")[::3]]
    made = {edit.kind for cell in cells for edit in edits(Listing(cell))}
    source = "".join(
        path.read_text("utf-8") for path in Path(mutation.__file__).parent.glob("*.py")
    )
    named = set(re.findall(r'(?:Edit\(|yield |\(\()"([a-z-]+)", [\w(]', source))
    assert len(named) > 50
    assert (made | named) - KINDS.keys() == set()
