"""Partial credit, and answers that are typed and never run."""

import json

import pytest

from coursework.classroom import Group, Question
from coursework.classroom.student.examiner import examine
from coursework.classroom.student.notebook import read_notebook
from coursework.classroom.student.questions import PosedQuestion
from coursework.classroom.student.tables import as_exercise
from coursework.classroom.student.verdicts import Scheme
from coursework.exercises import PredictTrace, Quiz, WriteFunction


def result_of(question, *sources, sandbox=None):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    notebook = read_notebook(json.dumps({"cells": cells}).encode())
    scheme = Scheme(PosedQuestion(question), 0, "seed")
    return examine(sandbox, notebook, {"q": scheme}, {}, players=False)["q"]


LARGEST = Question(
    WriteFunction(
        name="q",
        task="Return the largest item, or None.",
        starter="def largest(items): ...",
        oracle=lambda items: max(items, default=None),
        inputs=[[], [1], [1, 2], [2, 1], [1, 3, 2]],
        random_input=lambda random: random.sample(range(-99, 99), 9),
        random_count=3,
    ),
    points=6,
    groups=[
        Group("no items", points=1, when=lambda items: not items),
        Group("short lists", points=1.5, when=lambda items: 0 < len(items) < 5),
        Group("long lists", points=2, when=lambda items: len(items) > 5),
    ],
)
LOOP = "best = items[0]\n    for x in items: best = x if x > best else best\n    return best"
STEP = "return max(items[0], largest(items[1:])) if items[1:] else items[0]"


@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("body", "score"),
    [
        ('print("todo")', 0),
        ("while True: pass", 0),
        ("return items[0]", 0),
        ("return itmes", 0),
        ("return max(items)", 0),
        (LOOP, 0),
        (f"if not items: return None\n    {LOOP}", 0),
        (STEP, 3.5),
        (f"if not items: return largest(items)\n    {STEP}", 3.5),
        (f"if not 0 < len(items) < 5: return None\n    {STEP}", 2.5),
        (f"if not items: return None\n    assert len(items) < 5\n    {STEP}", 2.5),
        (f"if not items: return None\n    {STEP}", 6),
    ],
)
def test_credit_is_for_inputs_that_were_run_and_right(sandbox, body, score):
    cells = f"def largest(items):\n    {body}", 'check("q", largest)'
    assert result_of(LARGEST, *cells, sandbox=sandbox).score(6) == score


@pytest.mark.sandbox
def test_a_pass_that_finishes_no_input_of_a_group_is_in_doubt(sandbox):
    body = f"if not items: return None\n    while len(items) > 5: pass\n    {STEP}"
    result = result_of(LARGEST, f"def largest(items):\n    {body}", sandbox=sandbox)
    assert result.doubt or result.score(6) == 2.5


def prediction(ask):
    code = "def f(n):\n    if n:\n        print(n)\n    return [n, *f(n - 1)] if n else []"
    return PredictTrace(name="q", task="", starter="guess = ...", code=code, call="f(3)", ask=ask)


TWO_RIGHT = Quiz(
    "q", "Which is odd?", key=lambda n: n % 2, options={2: "No.", 3: "Yes.", 5: "Yes."}
)
SEQUENCES = ['"3; 2; 1"', '"3, 2, 1."', '"[3, 2, 1]"', "3, 2, 1", "3 2 1", "3; 2; 1", "[3,\n2, 1]"]
# Each exercise, with answers that are right, wrong, and for a person to judge.
TYPED = [
    (prediction("printed"), [*SEQUENCES, '"""3\n2\n1"""'], ['"1; 2; 3"', '"3.2, 1"'], ["f(3)"]),
    (prediction("result"), SEQUENCES, ['"1; 2; 3"', "[]"], ["f(3)", "[*range(3, 0, -1)]"]),
    (
        prediction("calls"),
        ["4  # I counted", '"4 calls"', "4 calls", '"4."', "3\nguess = 4\nguess = ..."],
        ["3", '"3 calls"'],
        ["len(f(4))", '"four"', '"4 or 5"', "3\nguess += 1", "...\nfor guess in 3, 4: pass"],
    ),
    (TWO_RIGHT, ["b", "'C'", "(b)", "3"], ["a", "'a'"], ["'z'", "pick()"]),
]


@pytest.mark.parametrize(("exercise", "right", "wrong", "doubtful"), TYPED)
def test_a_typed_answer_is_read_as_it_was_meant(exercise, right, wrong, doubtful):
    question, name = Question(exercise, points=1), as_exercise(exercise).answer_name
    scores = {
        typed: result_of(question, f"{name} = {typed}", f'check("q", {name})\n{name}').score(1)
        for typed in (*right, *wrong, *doubtful, "...")
    }
    expected = dict.fromkeys(right, 1) | dict.fromkeys([*wrong, "..."], 0)
    assert scores == expected | dict.fromkeys(doubtful)


def test_a_quiz_with_several_right_options_says_so():
    assert "More than one option is right" in as_exercise(TWO_RIGHT).task
