"""What the feedback and the class report say, and what typed Markdown can do in them."""

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html

from coursework.classroom.intake.downloads import Sender
from coursework.classroom.marks import Mark, Row
from coursework.classroom.outputs.markdown import typed_html
from coursework.classroom.outputs.pages import class_report, feedback_page
from coursework.classroom.outputs.written import written_questions
from coursework.classroom.student.results import Result


def page(html):
    return BeautifulSoup(html, "html.parser")


def text(html):
    return " ".join(page(html).body.get_text(" ").split())


def row(marks, **fields):
    return Row("Ada", Sender("Ada"), marks, **fields)


@pytest.mark.parametrize(
    "typed",
    [
        "<script>x</script>",
        "a\n\n</div>\n\n<img src=x onerror=x>",
        "```\n\n\n<img src=x>\n\n```",
        "$<img src=x>$ and\n\n$$\n<img src=x>\n$$",
        r"$\text{<img src=x onerror=x>} \href{javascript:x}{y} \text{&lt;script&gt;}$",
        r"$\def\a{\a\a}\a$ $\frac{$",
        "![x](figure.png) [x](javascript:x)",
        "`a\u2028\u2028![x](y)`\r\r<img src=x>",
        "<img src=x>\n\n" * 3000,
    ],
    ids=range(9),
)
def test_typed_text_stays_text_in_the_feedback_and_in_formgrader(typed):
    for html in (typed_html(typed), markdown2html(typed_html(typed))):
        assert not page(html).select("script, img, [onerror], [href^=javascript]")


def test_a_comment_is_markdown_and_its_formulas_are_typeset():
    comment = "- **good** start\n- see `f(n)` and $2^n < 9$"
    box = page(feedback_page("sums", row({"q": Mark(1, 2, comment=comment)}))).select_one(".typed")
    assert [item.text for item in box("li")] == ["good start", "see f(n) and 2n<9"]
    assert box.select_one("math msup").text == "2n"
    assert (box.strong.text, box.code.text) == ("good", "f(n)")


@pytest.mark.parametrize(("score", "green"), [(2, 1), (1, 0)])
def test_a_mark_lowered_by_hand_has_no_green_pass(score, green):
    marked = row({"q": Mark(score, 2, by_hand=True)}, results={"q": Result("passed")})
    assert len(page(feedback_page("sums", marked)).select(".box.good")) == green


def test_a_doubt_is_neither_a_verdict_nor_a_common_mistake():
    result = Result("raises", "No module.", doubt="it needs a package")
    doubted = row({"q": Mark(None, 2)}, results={"q": result}, reviews=("doubtful",))
    shown = text(feedback_page("sums", doubted))
    assert "will look at this answer" in shown
    assert not any(words in shown for words in ("Raises", "No module", "package"))
    assert "There were none" in text(class_report("sums", [doubted], []))


@pytest.mark.parametrize(("score", "is_counted"), [(0, True), (2, False)])
def test_a_mistake_that_was_overruled_is_not_counted(score, is_counted):
    marked = row({"q": Mark(score, 2, by_hand=True)}, results={"q": Result("raises")})
    assert ("Raises an error" in text(class_report("sums", [marked], []))) == is_counted


def test_the_statistics_leave_out_what_is_not_marked():
    def marked(first, second):
        return row({"q": Mark(first, 2), "essay": Mark(second, 4)})

    shown = text(class_report("sums", [marked(2, 4), marked(0, 3), marked(0, None)], []))
    assert "final mark: 2 of 3. Their median is 4.5 and their mean 4.5, out of 6" in shown
    shown = text(class_report("sums", [marked(2, None)], []))
    assert "1. q 100% 1 of 1 2. essay not marked yet" in shown
    assert "mean" not in shown


def test_a_written_question_is_named_by_its_heading_unless_it_has_a_name():
    def cell(source, name=None):
        settings = {"nbgrader": {"grade": True, "solution": True, "grade_id": name}}
        return {"cell_type": "markdown", "source": source, "metadata": settings if name else {}}

    cells = [cell("# Exam"), cell("## 4. Why it stops"), cell("Explain."), cell("", "cell-c5103d")]
    cells += [cell("And its cost?"), cell("", "cell-0a"), cell("## More"), cell("", "essay")]
    assert [(each.title, each.task) for each in written_questions({"cells": cells}).values()] == [
        ("Why it stops", "Explain."),
        ("Written question 2", "And its cost?"),
        ("essay", "## More"),
    ]
