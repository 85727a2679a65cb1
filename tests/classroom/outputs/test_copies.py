"""The class report's list of identical answers."""

from random import Random

from coursework.classroom.intake.downloads import Sender
from coursework.classroom.marks import Mark, Row, Work
from coursework.classroom.outputs.copies import form_of, identical_answers
from coursework.classroom.outputs.pages import class_report

USUAL = "def total(xs):\n    return xs[0] + total(xs[1:]) if xs else 0"
UNUSUAL = """
def total(items, low=0, high=None):
    high = len(items) if high is None else high
    if high - low < 2:
        return items[low] if high > low else 0
    middle = (low + high) // 2
    return total(items, low, middle) + total(items, middle, high)
"""
DISGUISED = (
    UNUSUAL.replace("low", "a")
    .replace("middle", "m")
    .replace(" + ", "+")
    .replace("=None):", '=None):\n    """All my own work."""  # really\n')
)


def row(name, *answers):
    work = {f"q{at}": Work(f"q{at}", answer=answer) for at, answer in enumerate(answers)}
    return Row(str(name), Sender(str(name)), dict.fromkeys(work, Mark(1, 1)), work=work)


def test_names_comments_and_spacing_do_not_count_but_all_else_does():
    texts = [
        UNUSUAL,
        DISGUISED,
        UNUSUAL.replace("< 2", "< 3"),
        UNUSUAL.replace("s, low,", "s, high,"),
    ]
    original, *others = (form_of(Work("q", answer=text)) for text in texts)
    assert [form == original for form in others] == [True, False, False]


def test_a_long_rare_answer_is_listed_and_the_usual_one_is_not():
    rows = [row(number, USUAL) for number in range(30)]
    assert "Identical answers" not in class_report("sums", rows, [])
    rows += [row("Ada", UNUSUAL), row("<Wei>", DISGUISED)]
    assert identical_answers(rows) == [(["Ada", "<Wei>"], ["q0"])]
    assert "Ada; &lt;Wei&gt;" in class_report("sums", rows, [])


def test_two_who_draw_one_variant_and_give_the_usual_answer_are_not_listed():
    rows = [row(at, UNUSUAL.replace("< 2", f"< {max(at, 1)}")) for at in range(20)]
    assert identical_answers(rows) == []


def test_independent_classes_are_rarely_listed_and_a_copied_notebook_is():
    """Each student draws from a long tail of answers, so many share a rare one by chance."""
    random = Random(1)
    forms = [f"{USUAL} + xs.method{number}()" for number in range(200)]
    weights = [1 / rank for rank in range(1, 201)]
    false_alarms = 0
    for _ in range(10):
        papers = [random.choices(forms, weights, k=6) for _ in range(60)]
        rows = [row(at, *paper) for at, paper in enumerate([*papers, papers[0]])]
        listed = [students for students, _ in identical_answers(rows)]
        assert ["0", "60"] in listed
        false_alarms += len(listed) - 1
    assert false_alarms <= 2
