import pytest

from coursework import CourseworkError, order_lines
from coursework.exercises import OrderLines
from coursework.exercises.parsons import check_source

DOUBLED = OrderLines(
    name="doubled",
    task="Return the text with each letter twice.",
    starter="def doubled(text):\n    ...",
    oracle=lambda text: "".join(2 * letter for letter in text),
    inputs=["", "a", "ab", "abc"],
    lines="""
        if text == "":
            return ""
        first = 2 * text[0]
        rest = doubled(text[1:])
        return first + rest
    """,
    distractors=["return rest + first"],
)
BASE = 'def doubled(text):\n    if text == "":\n        return ""\n'
FIRST, REST = "    first = 2 * text[0]\n", "    rest = doubled(text[1:])\n"


@pytest.mark.parametrize("middle", [FIRST + REST, REST + FIRST])
def test_every_right_order_passes(middle):
    assert check_source(DOUBLED, f"{BASE}{middle}    return first + rest")
    assert not check_source(DOUBLED, f"{BASE}{middle}    return rest + first")


def test_bad_indentation_is_explained_at_its_line():
    report = check_source(DOUBLED, BASE.replace("        ", "    "))
    assert "Indent the lines" in report.message and report.details == (("Line", 'return ""'),)
    assert check_source(DOUBLED, DOUBLED.header).diagnosis == "not-attempted"


def test_the_shuffle_keeps_every_line_and_hides_the_order():
    assert sorted(DOUBLED.shuffled) == sorted([*DOUBLED.lines, *DOUBLED.distractors])
    assert DOUBLED.shuffled[:5] != DOUBLED.lines


def test_another_kind_of_exercise_has_no_board():
    with pytest.raises(CourseworkError, match="has no lines to order"):
        order_lines("reverse")
