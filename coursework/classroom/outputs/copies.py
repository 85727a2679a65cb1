"""Finding answers that are identical but for names and spacing, where that is more than chance.

Short right answers often agree, so one match means little. Each match gets an estimated chance,
from how the rest of the class answered. Two students are listed if a class of this size would
rarely hold a pair with all of their matches. The list is for a person, and changes no mark.
"""

import builtins
import keyword
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from coursework.classroom.marks import Row, Work
from coursework.classroom.student.results import UNTOUCHED

Form = tuple[str, ...]  # an answer's tokens, with its names numbered

MIN_TOKENS = 15
MAX_SHARERS = 20  # an answer that more students give, or over a quarter of them, is a usual one
TOKENS_PER_BIT = 8  # a cautious guess at how much of an answer its writer is free to choose
MAX_EXPECTED = 0.1  # how many pairs as alike as a listed one a class may hold by chance
FIXED_WORDS = {*keyword.kwlist, *dir(builtins)}
CONSTANT = re.compile(r"""^[\d'"].*""")
# Comments and docstrings match too, but outside the group.
TOKEN = re.compile(r"""#.*|"{3}[\s\S]*?"{3}|('(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|\.?\w+|\S)""")


def identical_answers(rows: Sequence[Row]) -> list[tuple[list[str], list[str]]]:
    """Return each group of students in `rows` with too much in common, and on which questions."""
    matches: dict[tuple[int, int], dict[tuple[str, Form], float]] = defaultdict(dict)
    for name, title in {name: row.title(name) for row in rows for name in row.work}.items():
        forms = {at: form for at, row in enumerate(rows) if (form := _form_in(row, name))}
        # Variants of a question differ in their constants, so how usual a form is goes by the rest.
        shapes = {at: tuple(CONSTANT.sub("0", token) for token in forms[at]) for at in forms}
        for shape, chance in _rare_matches(Counter(shapes.values())):
            for one, other in combinations([at for at in shapes if shapes[at] == shape], 2):
                if forms[one] == forms[other]:
                    matches[one, other][title, forms[one]] = chance
    groups: dict[tuple[tuple[str, Form], ...], set[int]] = defaultdict(set)
    for pair, chances in matches.items():
        if math.comb(len(rows), 2) * math.prod(chances.values()) < MAX_EXPECTED:
            groups[tuple(chances)].update(pair)
    return [
        ([rows[at].label for at in sorted(groups[shared])], [title for title, _ in shared])
        for shared in sorted(groups, key=len, reverse=True)
    ]


def _rare_matches(counts: Mapping[Form, int]) -> Iterator[tuple[Form, float]]:
    """Yield each form that only a few in `counts` share, with the chance that two students do."""
    students = sum(counts.values())
    for form, count in counts.items():
        if 1 < count <= min(max(2, students // 4), MAX_SHARERS):
            # The Good-Turing estimate that an answer of about this length is like some other.
            peers = [
                counts[each] for each in counts if each != form and len(each) > 0.75 * len(form)
            ]
            matched = sum(times for times in peers if times > 1) / (sum(peers) or 1)
            chance = max(matched, 2 ** (-len(form) / TOKENS_PER_BIT))
            yield form, chance * (count - 1) / (students - 1)


def _form_in(row: Row, question: str) -> Form:
    """Return the form of the answer to `question` in `row`, or () if it is too slight to count."""
    is_untouched = question in row.results and row.results[question].outcome == UNTOUCHED
    form = () if is_untouched else form_of(row.work.get(question, Work("")))
    return form if len(form) >= MIN_TOKENS else ()


def form_of(work: Work) -> Form:
    """Return the tokens of the answer in `work`, without comments, and with its names numbered.

    >>> " ".join(form_of(Work("q", answer="size=len( items )  # how many")))
    '#0 = len ( #1 )'
    """
    if not work.is_code:
        return tuple(re.findall(r"\w+", (work.answer or "").casefold()))
    numbers: dict[str, str] = {}
    return tuple(
        numbers.setdefault(token, f"#{len(numbers)}")
        if token.isidentifier() and token not in FIXED_WORDS
        else token
        for token in filter(None, TOKEN.findall(work.answer or ""))
    )
