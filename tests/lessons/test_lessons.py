"""What every lesson must have. nbval runs them; this reads them."""

import re
from html.parser import HTMLParser

import nbformat
import pytest

from coursework import widgets
from coursework.cli.lessons import lessons_in
from coursework.exercises.catalogue import lessons
from coursework.exercises.quizzes import lesson_quizzes
from coursework.support import notebooks_folder

PATHS = dict(enumerate(lessons_in(notebooks_folder()), start=1))

every_lesson = pytest.mark.parametrize("number", range(1, 11))


def cells(number, kind):
    return [cell for cell in nbformat.read(PATHS[number], 4).cells if cell.cell_type == kind]


def text(number, kind):
    return "\n".join(cell.source for cell in cells(number, kind))


class Images(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.alts = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag == "img" and dict(attributes).get("width") != "0":  # a player loads through one
            self.alts.append(dict(attributes).get("alt"))


@every_lesson
def test_a_lesson_is_small_and_wholly_compared(number):
    assert PATHS[number].stat().st_size < 1_500_000
    assert "widgets" not in nbformat.read(PATHS[number], 4).metadata
    assert "nbval" not in PATHS[number].read_text(encoding="utf-8").lower()
    for cell in cells(number, "code"):
        assert cell.execution_count, "nbval compares nothing in a cell that was saved unrun"
        assert all(
            out.output_type != "error" and out.get("name") != "stderr" for out in cell.outputs
        )


@every_lesson
def test_a_lesson_has_a_title_an_explorer_and_a_way_on(number):
    prose = text(number, "markdown")
    assert prose.startswith(f"# {number}. ")
    assert "widgets." in text(number, "code")
    assert number == len(PATHS) or f"]({PATHS[number + 1].name})" in prose


@every_lesson
def test_every_picture_has_alt_text(number):
    outputs = [output for cell in cells(number, "code") for output in cell.outputs]
    alts = Images("".join(out.get("data", {}).get("text/html", "") for out in outputs)).alts
    assert len(alts) >= 4
    assert all(alts)


@every_lesson
def test_every_quiz_is_asked_and_answers_are_marked_for_folding(number):
    asked = set(re.findall(r'quiz\(\s*"([^"]+)"', text(number, "code")))
    assert asked >= {question.name for question in lesson_quizzes(number)}
    assert len(asked) >= 3
    assert any("answer" in cell.metadata.get("tags", []) for cell in cells(number, "code"))


@pytest.mark.parametrize("number", lessons())
def test_every_exercise_is_set_as_the_bank_has_it(number):
    code = text(number, "code")
    for exercise in lessons()[number]:
        assert exercise.starter in code
        assert re.search(rf'check\(\s*"{exercise.name}",\s*{exercise.answer_name}\b', code)


def test_the_lessons_use_every_explorer():
    code = "\n".join(text(number, "code") for number in PATHS)
    assert [name for name in widgets.__all__ if f"widgets.{name}(" not in code] == []
