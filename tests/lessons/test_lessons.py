"""What every lesson must have. nbval runs them; this reads them."""

import re
import symtable
from html.parser import HTMLParser

import nbformat
import pytest

from coursework import quiz, widgets
from coursework.cli.lessons import lessons_in, update_lessons
from coursework.exercises import OrderLines, WriteFunction, find, lessons
from coursework.exercises.quizzes import lesson_quizzes
from coursework.kit.notebooks import write_tasks
from coursework.support import notebooks_folder

OPENING, *LESSONS = lessons_in(notebooks_folder())
PATHS = dict(enumerate(LESSONS, start=1))
SCREEN = 1_500  # characters

every_lesson = pytest.mark.parametrize("number", PATHS)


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
    for cell in cells(number, "code"):
        is_exempt = "nbval" in f"{cell.metadata} {cell.source}".lower()
        assert is_exempt == (cell.source == f"practice({number})"), "only its question is random"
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


def test_the_opening_notebook_links_to_every_lesson_and_shows_progress():
    opening = nbformat.read(OPENING, 4).cells
    prose = "\n".join(cell.source for cell in opening)
    for number, path in PATHS.items():
        title = text(number, "markdown").partition("\n")[0].removeprefix("# ")
        assert f"[{title}]({path.name})" in prose
    assert any(cell.source.endswith("progress()") for cell in opening)


def test_each_notebook_has_its_module():
    assert list(lessons()) == list(PATHS)


@every_lesson
def test_every_exercise_is_set_as_its_module_has_it(number):
    notebook = nbformat.read(PATHS[number], 4)
    assert sorted(write_tasks(notebook)) == sorted(each.name for each in lessons()[number])
    assert notebook == nbformat.read(PATHS[number], 4), "run `make refresh`"
    for exercise in lessons()[number]:
        call = rf'check\(\s*"{exercise.name}",\s*{exercise.answer_name}\b'
        assert isinstance(exercise, OrderLines) or re.search(call, text(number, "code"))


@every_lesson
def test_practice_starts_in_the_first_third_of_a_lesson(number):
    lesson = nbformat.read(PATHS[number], 4).cells
    is_task = ["task:" in "".join(cell.metadata.get("tags", [])) for cell in lesson]
    assert is_task.index(True) < len(lesson) / 3


@every_lesson
def test_lines_to_order_come_before_the_first_function_to_write(number):
    kinds = [type(find(name)) for name in write_tasks(nbformat.read(PATHS[number], 4))]
    assert WriteFunction not in kinds[: kinds.index(OrderLines)]


@every_lesson
def test_a_lesson_has_a_player_that_asks_and_fresh_practice(number):
    assert "ask=True" in text(number, "code")
    assert f"practice({number})" in text(number, "code")


@every_lesson
def test_a_slide_is_short_and_does_not_point_into_the_notebook(number):
    slides = [cell.metadata.slide for cell in cells(number, "markdown") if "slide" in cell.metadata]
    assert len(slides) >= 12
    assert [slide for slide in slides if len(slide.split()) > 12] == []
    assert not re.search(r"(?i)\bbelow\b|next cell", " ".join(slides))


def test_the_lessons_use_every_explorer():
    code = "\n".join(text(number, "code") for number in PATHS)
    assert [name for name in widgets.__all__ if f"widgets.{name}(" not in code] == []


@every_lesson
def test_a_lesson_imports_the_students_tools(number):
    names = {}
    exec(cells(number, "code")[0].source, names)
    assert {"check", "hint", "progress", "quiz", "trace"} <= set(names)


def is_folded(cell):
    if cell.cell_type == "code":
        return cell.metadata.get("jupyter", {}).get("source_hidden") and cell.source[0] == "#"
    return cell.source.startswith("<details") and cell.source.endswith("</details>")


def in_sight(cell):
    """What a cell shows before the student asks. A picture's or player's text form is not shown."""
    if is_folded(cell):
        return ""
    shown = [out.get("data", {"text/plain": out.get("text")}) for out in cell.get("outputs", [])]
    texts = [data["text/plain"] for data in shown if len(data) == 1]
    asked = [quiz(name).quiz.question for name in re.findall(r'(?m)^quiz\("(.+)"\)', cell.source)]
    return "\n".join([cell.source, *texts, *asked]) + "\n"


def answer_outputs(cell):
    return cell.get("outputs", []) if "answer" in cell.metadata.get("tags", []) else []


def numbers_in(prose):
    return {number.replace(",", "") for number in re.findall(r"\d+(?:,\d{3})*", prose)}


def telltales(asked, printed, prose):
    """The parts of a quiz's answer that stand in this prose: its expression, or its numbers."""
    if asked.notation:
        return {asked.reader.written().replace(" ", "")} & set(re.findall(r"[\w+*/-]+", prose))
    right = [f"{option.text} {option.explanation}" for option in asked.choices if option.is_right]
    answer = numbers_in(" ".join([printed, *right]) if right else asked.reader.written())
    answer -= numbers_in(asked.question)
    return {number for number in answer & numbers_in(prose) if int(number) > 10}


@every_lesson
def test_a_fresh_copy_has_its_answers_folded(number, tmp_path):
    update_lessons(notebooks_folder(), tmp_path)
    lesson = nbformat.read(tmp_path / PATHS[number].name, 4).cells
    assert all(is_folded(cell) for cell in lesson if "answer" in cell.metadata.get("tags", []))


def globals_in(table):
    """The global names that a cell uses, in its functions too."""
    own = {each.get_name() for each in table.get_symbols() if each.is_global()}
    return own.union(*map(globals_in, table.get_children()))


@every_lesson
def test_no_unfolded_cell_needs_a_folded_one(number):
    folded, unfolded = set(), set()
    for cell in cells(number, "code"):
        table = symtable.symtable(cell.source, "cell", "exec")
        defined = {each.get_name() for each in table.get_symbols() if each.is_local()}
        (folded if is_folded(cell) else unfolded).update(defined)
        assert is_folded(cell) or not globals_in(table) & (folded - unfolded)


def test_the_setting_to_rank_is_not_on_the_lock_that_the_lesson_lists():
    question = quiz("lock-rank").quiz.question
    radices = [int(digit) for digit in re.findall(r"\b\d\b", question)]
    assert len(radices) == 3 and f"lock = {radices}" not in text(8, "code")


@every_lesson
def test_no_answer_stands_within_a_screen_of_its_quiz(number):
    lesson = nbformat.read(PATHS[number], 4).cells
    for asked in lesson_quizzes(number):
        at = next(at for at, cell in enumerate(lesson) if f'quiz("{asked.name}")' in cell.source)
        before = "".join(map(in_sight, lesson[:at]))[-SCREEN // 2 :]
        after = "".join(map(in_sight, lesson[at + 1 :]))[:SCREEN]
        outputs = [out for cell in lesson[at + 1 : at + 3] for out in answer_outputs(cell)]
        printed = "".join(out.get("text", "") for out in outputs)
        # An answer may print again a figure that the question was built on.
        told = telltales(asked, "", before) | telltales(asked, printed, after)
        assert not told, f"{asked.name} is given away by {told}"


@every_lesson
def test_nothing_outside_an_optional_section_needs_it(number):
    section, defined_in = None, {}
    for cell in nbformat.read(PATHS[number], 4).cells:
        if cell.cell_type == "markdown":
            for heading in re.findall(r"(?m)^## (.+)", cell.source):
                section = heading if heading.startswith("Optional") else None
            continue
        table = symtable.symtable(cell.source, "cell", "exec")
        defined_in |= {each.get_name(): section for each in table.get_symbols() if each.is_local()}
        assert {defined_in.get(name) for name in globals_in(table)} <= {None, section}


def test_the_review_asks_about_every_lesson_before_it():
    questions = text(10, "markdown").partition("## One problem")[0]
    assert [n for n in range(1, 10) if f"]({PATHS[n].name})" not in questions] == []
