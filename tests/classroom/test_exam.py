"""An exam of an instructor's own, with every kind of question, from release to marks."""

import base64
import json
import re

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from coursework.classroom.assignment import load_assignment
from coursework.classroom.student.handout import Receipt, packed_in, unpack
from coursework.classroom.student.notebook import read_notebook
from coursework.exercises import run_cell
from tests.classroom.papers import Paper, read_csv

pytestmark = [pytest.mark.sandbox, pytest.mark.usefixtures("warm_sandbox")]

EXAM = """
from coursework.classroom import Group, Question
from coursework.exercises import PredictTrace, Quiz, WriteFunction


def objection(parts, n):
    return None if sum(parts) == n and set(parts) <= {1, 2} else "Those are not the steps."


STEPS = WriteFunction(
    name="steps",
    task="Give any list of 1s and 2s that adds up to `n`.",
    starter="def steps(n):\\n    ...",
    oracle=lambda n: [1] * n,
    objection=objection,
    inputs=range(8),
)
TIMES = WriteFunction(
    name="times",
    task="Return `7 * n` by adding.",
    starter="def times(n):\\n    ...",
    oracle=lambda n: 7 * n,
    inputs=[0, -1, 1, -2, 2, -3, 3],
    random_input=lambda random: random.randint(-40, 40),
)
GUESS = PredictTrace(
    name="guess",
    task="What is the result?",
    code="def f(n):\\n    return 31 * f(n - 1) if n else 1",
    call="f(3)",
    starter="guess = ...",
)
CHOICE = Quiz(
    "base-case",
    "What does a base case do?",
    key="It stops",
    options={"It recurses": "No: the secret reason.", "It stops": "Yes: the secret reason."},
)
SIGNS = [
    Group("n from 0 up", points=2, when=lambda n: n >= 0),
    Group("n below 0", points=1, when=lambda n: n < 0),
]
QUESTIONS = [
    Question(STEPS, points=1),
    Question(TIMES, points=4, groups=SIGNS),
    Question(GUESS, points=1),
    Question(CHOICE, points=1),
]
"""
UPWARDS = "def times(n):\n    return 7 + times(n - 1) if n else 0"
RIGHT = {
    "steps": "def steps(n):\n    return [2] + steps(n - 2) if n > 1 else [1] * n",
    "times": UPWARDS.replace("    return", "    return -times(-n) if n < 0 else"),
    "guess": "guess = 29791",
    "base-case": "base_case_answer = 'B'",
}
WRONG = {
    "steps": "def steps(n):\n    return [3] + steps(n - 1) if n else []",
    "times": UPWARDS,
    "guess": "guess = 961",
    "base-case": "base_case_answer = 'a'",
}
PNG = b"\x89PNG not really"


@pytest.fixture
def exam(course, run):
    course.questions("exam").write_text(EXAM, encoding="utf-8")
    run("class", "release", "exam")
    return course


def paper(course, student, answers):
    return Paper(course, "exam", student).solve(lambda name, variant: answers[name])


def table(course, name):
    return {row["student"]: [*row.values()][3:] for row in read_csv(course.grades(f"{name}.csv"))}


def write_source(course, name, *cells):
    course.source(name).parent.mkdir(exist_ok=True)
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells)), course.source(name))


def test_every_kind_is_marked(exam, inbox, run):
    paper(exam, "s1", RIGHT).save(inbox / "right.ipynb")
    paper(exam, "s2", WRONG).save(inbox / "wrong.ipynb")
    sly = {
        "times": "def times(n):\n    return 7 * n if n >= 0 else 0",
        "base-case": "check('base-case', 'b')\ncheck('base-case', 'a')",
    }
    paper(exam, "s3", RIGHT | sly).save(inbox / "sly.ipynb")
    paper(exam, "s4", RIGHT | {"base-case": "base_case_answer = 'q'"}).save(inbox / "odd.ipynb")
    lost = paper(exam, "s5", RIGHT | {"guess": ""})
    lost.cell("guess")["outputs"] = [{"data": {"text/plain": Receipt("guess", "").text()}}]
    lost.save(inbox / "lost.ipynb")
    run("class", "grade", "exam", inbox)
    found = table(exam, "exam")
    assert "could not be read" in found["odd"].pop(0)
    assert "saved output says" in found["lost"].pop(0)
    assert found == {
        "lost": ["1", "4", "", "1"],
        "right": ["ok", "1", "4", "1", "1"],
        "wrong": ["ok", "0", "2", "0", "0"],
        "sly": ["ok", "1", "0", "1", "0"],
        "odd": ["1", "4", "1", ""],
    }
    page = exam.feedback("exam", "wrong").read_text(encoding="utf-8")
    assert "It earns the points for: n from 0 up (2)." in page
    assert "29791" not in page
    assert "No: the secret reason" in page
    assert "Yes: the secret reason" not in page


DRAWN = """
from coursework.classroom import Question, practice_question
from coursework.exercises import OrderLines

COUNT = OrderLines(
    name="count",
    task="Count down to 0.",
    starter="def count(n):\\n    ...",
    oracle=lambda n: n,
    inputs=range(5),
    lines=["if n == 0:", "return 0", "return 1 + count(n - 1)"],
    distractors=["return count(n)"],
)
QUESTIONS = [
    Question(practice_question("drawn", lesson=1, family=4), points=2, variants=range(12)),
    Question(COUNT, points=1),
]
"""


def test_practice_questions_and_parsons_problems_can_be_graded(course, inbox, run):
    course.questions("exam").write_text(DRAWN, encoding="utf-8")
    run("class", "release", "exam")
    released = read_notebook(course.release("exam").read_bytes())
    assert any("Use 3 of these 4 lines" in cell.source for cell in released.cells)
    drawn, count = unpack(packed_in(released))[0]
    assert "distractors" not in repr(count.variants)
    tasks = {drawn.exercise(at).task for at in range(12)}
    assert len(tasks) > 3
    assert any("<img" in task for task in tasks)
    for student, is_right in [("s1", True), ("s2", False), ("s3", True)]:
        answered = Paper(course, "exam", student)
        question = answered.questions["drawn"]
        choices = question.exercise(question.index_for(student)).quiz.choices
        letter = next(each.letter for each in choices if each.is_right == is_right)
        answered.answer("drawn", f"drawn_answer = {letter}")
        answered.answer("count", "def count(n):\n    return 1 + count(n - 1) if n else 0")
        answered.save(inbox / f"{student}.ipynb")
    run("class", "grade", "exam", inbox)
    right = ["ok", "2", "1"]
    assert table(course, "exam") == {"s1": right, "s2": ["ok", "0", "1"], "s3": right}


OBJECTS = """
from coursework.classroom import Question
from coursework.exercises import WriteFunction
from coursework.linked import Link


def chain(values):
    return Link(values[0], chain(values[1:])) if values else None


class Box:
    def __init__(self, inside):
        self.inside = inside


def boxes(count):
    return Box(boxes(count - 1)) if count else None


def doubled(link):
    while link:
        link.value, link = 2 * link.value, link.next


DOUBLE = WriteFunction(
    name="double",
    task="Double each value of a chain, in place.",
    starter="def double(link):\\n    ...",
    oracle=doubled,
    in_place=True,
    forbidden=("*",),
    inputs=[chain(range(1, size)) for size in range(2, 7)],
    random_input=lambda random: chain(random.sample(range(99), 7)),
)
WRAP = WriteFunction(
    name="wrap",
    task="Give `count` boxes, each `inside` the one before.",
    starter="def wrap(count):\\n    ...",
    oracle=boxes,
    inputs=range(6),
)
QUESTIONS = [Question(DOUBLE, points=1), Question(WRAP, points=1)]
"""
DOUBLE = (
    "def double(link):\n    if link:\n        link.value += link.value\n        double(link.next)"
)
WRAP = (
    "class Box:\n    def __init__(self, inside):\n        self.inside = inside\n"
    "def wrap(count):\n    return Box(wrap(count - 1)) if count else None"
)


def test_questions_take_objects_and_work_in_place(course, inbox, run):
    course.questions("exam").write_text(OBJECTS, encoding="utf-8")
    run("class", "release", "exam")
    right = {"double": DOUBLE, "wrap": WRAP}
    path = paper(course, "s1", right).save(inbox / "right.ipynb")
    wrong = {"double": DOUBLE.replace("+= link.value", "+= 1"), "wrap": WRAP.replace("None", "0")}
    paper(course, "s2", wrong).save(inbox / "wrong.ipynb")
    barred = right | {"double": DOUBLE.replace("+= link.value", "*= 2")}
    paper(course, "s3", barred).save(inbox / "barred.ipynb")
    assert "2 of 2 points" in run("verify", path)
    run("class", "grade", "exam", inbox)
    assert table(course, "exam") == {
        "right": ["ok", "1", "1"],
        "wrong": ["ok", "0", "0"],
        "barred": ["ok", "0", "1"],
    }
    assert ", leaving <code" in course.feedback("exam", "wrong").read_text(encoding="utf-8")


DRAWING = """
from coursework.classroom import Question
from coursework.exercises import WriteFunction
from coursework.pictures import Turtle


def draw(turtle, size):
    for length in range(size, 0, -1):
        turtle.forward(length)
        turtle.left(90)


SPIRAL = WriteFunction(
    name="spiral",
    task="Draw a square spiral.",
    starter="def spiral(turtle, size):\\n    ...",
    oracle=draw,
    in_place=True,
    inputs=[(Turtle(), size) for size in range(6)],
)
QUESTIONS = [Question(SPIRAL, points=1)]
"""


def test_a_wrong_drawing_is_marked_wrong(course, inbox, run):
    course.questions("exam").write_text(DRAWING, encoding="utf-8")
    run("class", "release", "exam")
    source = "def spiral(t, n):\n    if n:\n        t.forward(n); t.left(90); spiral(t, n - 1)"
    paper(course, "s1", {"spiral": source}).save(inbox / "right.ipynb")
    paper(course, "s2", {"spiral": source.replace("90", "60")}).save(inbox / "wrong.ipynb")
    run("class", "grade", "exam", inbox)
    assert table(course, "exam") == {"right": ["ok", "1"], "wrong": ["ok", "0"]}


def test_the_release_holds_no_key_and_says_so(exam, inbox, run):
    released = read_notebook(exam.release("exam").read_bytes())
    tables = [each.variants for each in unpack(packed_in(released))[0]]
    for secret in ("29791", "secret reason", "Those are not"):
        assert secret not in json.dumps([tables, [cell.source for cell in released.cells]])
    text = "\n".join(cell.source for cell in released.cells)
    assert all(part in text for part in ("31 * f(n - 1)", "**b.** It stops", "n below 0 (1)"))

    for answers in (RIGHT, WRONG):
        namespace, replies = {}, []
        for cell in paper(exam, "s1", answers).cells:
            if cell["id"] in ("check-1", "check-3", "check-4"):
                replies.append(repr(eval(cell["source"], namespace)))
            elif cell["cell_type"] == "code" and cell["id"] != "verify":
                run_cell(cell["source"], namespace)
        assert [reply.partition(" ·")[0] for reply in replies] == ["Ready to hand in"] * 3
    printed = run("verify", paper(exam, "s1", RIGHT).save(inbox / "ada.ipynb"))
    assert printed.count("Judged when it is handed in") == 3
    assert "4 of 4 points" in printed


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("n < 0)", "n < -99)", "'n below 0' of 'times' has no inputs"),
        ("lambda n: n < 0", "lambda: 0", "cannot sort the inputs"),
        ("points=4", "points=2", "worth more than the 2 points"),
        ("GUESS, points=1", "GUESS, points=3, groups=SIGNS", "only a function has them"),
    ],
)
def test_a_mistake_in_the_groups_stops_the_release(course, run, old, new, reason):
    course.questions("exam").write_text(EXAM.replace(old, new), encoding="utf-8")
    assert reason in run("class", "release", "exam", status=1)


AUDITED = """
from coursework.classroom import Question
from coursework.exercises import WriteFunction


def above(limit):
    return WriteFunction(
        name="above",
        task=f"Count the numbers that are above {limit}.",
        starter="def above(numbers):\\n    ...",
        oracle=lambda numbers: sum(number > limit for number in numbers),
        inputs=[[], [1], [9], [1, 9, 9], [9, 1, 1, 9], *MORE],
    )


def model(limit):
    return f"def above(xs):\\n    return (xs[0] > {limit}) + above(xs[1:]) if xs else 0  # Mine"


MORE = []
QUESTIONS = [Question(above, points=1, variants=[5], model_answer=model)]
"""


def test_a_model_answer_has_its_question_audited(course, run):
    def release(text, status=0):
        course.questions("exam").write_text(text, encoding="utf-8")
        return run("class", "release", "exam", status=status)

    assert "model answer is refused" in release(AUDITED.replace("else 0", "else 1"), status=1)
    assert not course.release("exam").exists()
    assert "would catch it" in release(AUDITED)
    thorough = AUDITED.replace("MORE = []", "MORE = [[n] for n in range(-9, 12)] + [[7, 2, 6]]")
    assert "No wrong variant passes" in release(thorough)
    released = read_notebook(course.release("exam").read_bytes())
    assert "Mine" not in repr([released, unpack(packed_in(released))[0][0].variants])


def test_written_questions_alone(course, inbox, run):
    title = nbformat.v4.new_markdown_cell("# Essays")
    write_source(course, "essays", title)
    assert "has no questions" in run("class", "release", "essays", status=1)
    settings = {"grade": True, "solution": True, "locked": False, "points": 4, "schema_version": 3}
    metadata = {"nbgrader": {"grade_id": "why", **settings}}
    write_source(course, "essays", title, nbformat.v4.new_markdown_cell("So.", metadata=metadata))
    run("class", "release", "essays")
    path = Paper(course, "essays", "s1").save(inbox / "ada.ipynb")
    assert "0 of 0 points" in run("verify", path)
    run("class", "grade", "essays", inbox)
    assert table(course, "essays") == {"ada": ["to be marked by hand: why", ""]}


def test_figures_and_modules_beside_the_source_go_with_it(course, inbox, run):
    text = new_markdown_cell("Find the solutions, with `from given import SEVEN`.")
    write_source(course, "exam", new_markdown_cell("![A tree](figures/a%20tree.png)"), text)
    folder = course.source("exam").parent
    (folder / "figures").mkdir()
    (folder / "figures" / "a tree.png").write_bytes(PNG)
    (folder / "given.py").write_text("SEVEN = 7")
    private = "solutions.ipynb solutions.py exam-solutions.pdf exam.ipynb.bak figures/key.png"
    for name in private.split():
        (folder / name).write_text("SEVEN = 7")
    course.questions("exam").write_text(EXAM, encoding="utf-8")
    assert "the notebook: figures/a tree.png, given.py\n" in run("class", "release", "exam")
    released = course.release("exam").parent
    names = {path.name for path in released.rglob("*") if path.is_file()}
    assert names == {"exam.ipynb", "a tree.png", "given.py"}
    cell = nbformat.read(course.release("exam"), as_version=4).cells[0]
    assert cell.source == "![A tree](attachment:figures-a-tree.png)"
    assert base64.b64decode(cell.attachments["figures-a-tree.png"]["image/png"]) == PNG

    importing = "from given import SEVEN\n" + RIGHT["times"].replace("7", "SEVEN")
    answered = paper(course, "s1", RIGHT | {"times": importing})
    assert "4 of 4 points" in run("verify", answered.save(released / "mine.ipynb"))
    run("class", "grade", "exam", answered.save(inbox / "ada.ipynb"))
    assert table(course, "exam")["ada"] == ["ok", "1", "4", "1", "1"]
    assert set(load_assignment(course, "exam").files) == {"figures/a tree.png", "given.py"}


def test_a_picture_in_a_model_answer_stays_behind(course, run):
    def answer(name, text):
        settings = {"grade": True, "solution": True, "locked": False, "schema_version": 3}
        pasted = {name: {"image/png": name[:4] * 9} for name in ("shown.png", "model.png")}
        metadata = {"nbgrader": {"grade_id": name, "points": 1, **settings}}
        return new_markdown_cell(text, metadata=metadata, attachments=pasted)

    model = "![](attachment:model.png) ![](key.png) ![](key.svg)"
    region = f"![](attachment:shown.png)\n### BEGIN SOLUTION\n{model}\n### END SOLUTION"
    write_source(course, "essays", answer("whole", model), answer("part", region))
    for name in ("key.png", "key.svg"):
        course.source("essays").with_name(name).write_bytes(PNG)
    run("class", "release", "essays")
    (path,) = course.release("essays").parent.iterdir()
    assert re.findall(r"showshow\w*|modemode|base64|key\.", path.read_text()) == ["show" * 9]
    assert base64.b64encode(PNG) not in path.read_bytes()


def test_a_written_answer_is_found_beside_its_cell(course, inbox, run):
    def question(name):
        settings = {"grade": True, "solution": True, "locked": False, "schema_version": 3}
        metadata = {"nbgrader": {"grade_id": name, "points": 1, **settings}}
        return new_markdown_cell(f"## Say {name}"), new_markdown_cell("So.", metadata=metadata)

    write_source(course, "essays", *question("why"), *question("how"))
    run("class", "release", "essays")
    for way in ("below", "above", "instead", "stripped", "coded"):
        essay = Paper(course, "essays", way)
        essay.cell("how")["source"] = "Like this."
        at = essay.cells.index(essay.cell("why"))
        if way == "instead":
            del essay.cells[at]
        kind = "code" if way == "coded" else "markdown"
        essay.add("Because.", kind, at + (way in ("below", "coded")))
        if way == "stripped":
            essay.cells[:] = [cell | {"metadata": {}, "id": ""} for cell in essay.cells]
        essay.save(inbox / f"{way}.ipynb")
    run("class", "grade", "essays", inbox)
    for path in inbox.iterdir():
        cells = read_notebook(course.autograded("essays", path.stem).read_bytes()).cells
        shown = {cell.grade_id: cell.source for cell in cells}
        assert "Because." in shown["why"]
        assert "Like this." not in shown["why"]
        assert "Like this." in shown["how"]
        assert "Because." in course.feedback("essays", path.stem).read_text(encoding="utf-8")
