"""The bundled assignments, their releases, and assignments of an instructor's own."""

import json
import runpy
import subprocess
import sys
from contextlib import nullcontext
from functools import partial

import nbformat
import pytest

from coursework.classroom import verify
from coursework.classroom.assignment import load_assignment
from coursework.classroom.course import create_course
from coursework.classroom.student.tables import from_table, to_table
from coursework.classroom.student.verdicts import Scheme
from coursework.exercises import FixBug, WriteGrammar, check, judge, lessons, observe, run_cell
from coursework.support import InputError, notebooks_folder
from tests.classroom.model_answers import model_answer
from tests.classroom.papers import Paper
from tests.classroom.sums import marks, solved
from tests.exercises.model_answers import WRONG_ANSWERS

NAMES = ["backtracking", "expressions", "languages", "structures", "trees"]


def diagnosis(exercise, source, seed, brief=True):
    """By a table of the oracle's results, as in marking."""
    tabled = from_table(json.loads(json.dumps(to_table(exercise, seed))))
    answer = run_cell(source)[exercise.answer_name]
    request = tabled.request() | {"brief": brief}
    return judge(tabled, request, observe(request, answer)).diagnosis


@pytest.fixture(scope="module", params=NAMES)
def assignment(request, released):
    return load_assignment(released, request.param)


def test_each_has_new_questions_and_two_that_vary(assignment):
    taught = {exercise.name for lesson in lessons().values() for exercise in lesson}
    assert len(assignment.questions) in (5, 6)
    assert not taught & {question.name for question in assignment.questions}
    assert sum(len(question.variants) == 200 for question in assignment.questions) >= 2


def test_model_answers_pass_and_starters_do_not(assignment):
    for question in assignment.questions:
        for at in range(4):
            exercise = question.exercise(at)
            model = model_answer(question.name, question.variants and question.variants[at])
            assert diagnosis(exercise, model, seed=at) is None, question.name
        assert diagnosis(exercise, exercise.starter, seed=0) == "not-attempted"


def test_each_pitfall_is_wrong_on_a_visible_input_of_every_variant_tried(assignment):
    for question in assignment.questions:
        for exercise in map(question.exercise, range(0, len(question.variants) or 1, 40)):
            for sentence, wrong in getattr(exercise, "pitfalls", {}).items():
                results = ((wrong, exercise.oracle, case) for case in exercise.cases())
                assert any(
                    exercise.result_of(one, case) != exercise.result_of(other, case)
                    for one, other, case in results
                ), sentence


@pytest.mark.parametrize("seed", [None, "seed"])
def test_a_pitfall_is_named_in_the_release_and_in_marking(released, seed):
    scheme = Scheme(load_assignment(released, "trees").questions[3], 0, seed)
    answer = run_cell(WRONG_ANSWERS["longest-path: always passes through the root"])["longest_path"]
    report = judge(scheme.exercise, scheme.request, observe(scheme.request, answer))
    assert "only paths through the root" in report.message


def test_no_oracle_would_pass_as_an_answer(assignment):
    for exercise in (question.exercise(0) for question in assignment.questions):
        assert not check(exercise, exercise.oracle).passed


WRAPPERS = """
def halves(value):
    if type(value) is int and value > 0:
        return 2 * halves(value // 2) + value % 2
    if isinstance(value, list | tuple | str) and len(value) > 1:
        return halves(value[: len(value) // 2]) + halves(value[len(value) // 2 :])
    return value

def rebuilt(*arguments):
    return halves(oracle(*arguments))

def carried(*arguments, result=..., depth=0):
    if result is ...:
        result, depth = oracle(*arguments), len(repr(arguments)) // 4
    return carried(result=result, depth=depth - 1) if depth else result
"""


def test_an_oracle_inside_a_recursion_fails_or_is_flagged(assignment):
    flagged = 0
    for exercise in (question.exercise(0) for question in assignment.questions):
        for name in ("rebuilt", "carried") if exercise.kind == "function" else ():
            answer = run_cell(WRAPPERS, {"oracle": exercise.oracle, "__name__": "__main__"})[name]
            observation = observe(exercise.request() | {"brief": True}, answer)
            if report := judge(exercise, exercise.request(), observation):
                assert report.doubt, (exercise.name, name)
                flagged += 1
    assert flagged


def test_the_visible_checks_tell_every_variant_from_the_others(assignment):
    for question in (question for question in assignment.questions if question.varies):
        for at in range(1, 200, 13):
            copied = model_answer(question.name, question.variants[at - 1])
            assert diagnosis(question.exercise(at), copied, None) is not None, question.name


@pytest.mark.parametrize(
    ("name", "question", "half_fixed"),
    [
        ("backtracking", "fix-rising", ("first + 1", "index + 1")),
        ("backtracking", "fix-rising", ("extend(first + 1)", "extend(first + 1); kept.pop()")),
        ("expressions", "fix-to-prefix", ("last - 2", "before")),
        ("structures", "fix-trim", ("return node.right", "return trim(node.right, low, high)")),
        ("structures", "fix-trim", ("  trim(node.right", "  node.right = trim(node.right")),
        ("trees", "fix-level", (" or ", " and ")),
        ("trees", "fix-level", ("height(left) - height(right)", "abs(height(left)-height(right))")),
    ],
)
def test_fixing_one_bug_of_two_is_not_enough(name, question, half_fixed):
    defined = runpy.run_path(str(notebooks_folder() / "assignments" / f"{name}.py")).values()
    exercise = next(each for each in defined if isinstance(each, FixBug) and each.name == question)
    found = diagnosis(exercise, exercise.starter.replace(*half_fixed), None, brief=False)
    assert found in ("wrong-step", "wrong-strategy", "missing-undo")


def test_variants_differ_from_class_to_class(assignment, tmp_path):
    other = load_assignment(create_course(tmp_path), assignment.name)
    for ours, theirs in zip(assignment.questions, other.questions, strict=True):
        assert not ours.varies or ours.variants[:5] != theirs.variants[:5]


@pytest.mark.sandbox
def test_each_goes_from_release_to_full_marks(assignment, course, inbox, run, warm_sandbox):
    name = assignment.name
    run("class", "release", name)
    nbformat.validate(nbformat.read(course.release(name), as_version=4))
    path = Paper(course, name, "s1", assignment).solve().save(inbox / "ada.ipynb")
    assert "20 of 20 points" in run("verify", path)
    run("class", "grade", name, inbox)
    assert b"ada,20,20,ok," in course.grades(f"{name}.csv").read_bytes()


@pytest.mark.sandbox
def test_right_results_at_the_wrong_cost_earn_0(course, inbox, run, warm_sandbox, monkeypatch):
    monkeypatch.setattr("coursework.classroom.assignment.MAX_VARIANTS", 2)
    run("class", "release", "structures")
    paper = Paper(course, "structures", "s1").solve()
    paper.answer("occurrences", WRONG_ANSWERS["occurrences: finds one copy and then walks"])
    paper.answer("best-stretch", WRONG_ANSWERS["best-stretch: tries every start"])
    paper.answer("interleave", WRONG_ANSWERS["interleave: stops with the shorter list"])
    paper.save(inbox / "bob.ipynb")
    run("class", "grade", "structures", inbox)
    assert b"bob,10,20,ok,0,3,3,0,0,4" in course.grades("structures.csv").read_bytes()


def shown_by(paper):
    """What each check and task of a notebook gives, when all of its cells are run in turn."""
    namespace, shown = {}, {}
    for cell in (cell for cell in paper.cells if cell["cell_type"] == "code"):
        if cell["id"].startswith(("check", "task")):
            shown[cell["id"]] = eval(cell["source"], namespace)
        elif cell["id"] != "verify":
            run_cell(cell["source"], namespace)
    return shown, namespace


def test_a_fresh_release_runs_calmly(course):
    shown, _ = shown_by(Paper(course, "sums", ""))
    assert shown["check-1"].diagnosis == "not-attempted"
    assert "depends on your id" in repr(shown["task-2"])
    assert "depends on your id" in repr(shown["check-2"])


def test_a_release_coaches_and_follows_the_id(course):
    shown, namespace = shown_by(solved(course, " S1 "))
    assert shown["check-1"].passed
    assert shown["check-2"].passed
    assert "For the id `s1`" in repr(shown["task-2"])
    assert "Start with the empty list." in repr(namespace["hint"]("total"))
    namespace["STUDENT_ID"] = "s2"
    assert namespace["check"]("stairs", namespace["stairs"]).failing_input == (1,)


def test_importing_check_and_hint_keeps_the_questions(course):
    paper = solved(course, "s1").add("from coursework import check, hint, trace", at=4)
    shown, namespace = shown_by(paper)
    assert shown["check-2"].passed
    assert "Start with the empty list." in repr(namespace["hint"]("total"))
    assert namespace["check"]("palindrome", len).exercise == "palindrome"
    with pytest.raises(InputError, match="It has 'total', 'stairs'"):
        namespace["check"]("totl", len)


def test_a_students_own_validate_fails_where_a_check_does(course, monkeypatch):
    monkeypatch.setenv("NBGRADER_VALIDATING", "1")
    shown_by(solved(course, "s1"))
    with pytest.raises(AssertionError, match="Not attempted"):
        shown_by(Paper(course, "sums", "s1"))


def test_verify_tells_what_the_marker_will_see(course, inbox, run):
    paper = solved(course, "s1").answer(
        "total", "%time x = 1\ndef total(numbers): return go(numbers)"
    )
    paper.add("def go(numbers):\n    return numbers[0] + go(numbers[1:])\nprint('unused')")
    printed = run("verify", paper.save(inbox / "ada.ipynb"), "--show", status=1)
    assert "0/2  total: Wrong base case" in printed
    assert "It fails on `total([])`, giving `IndexError`." in printed
    assert "| def go(numbers):" in printed
    assert "3 of 5 points" in printed
    run("class", "grade", "sums", inbox, "--no-sandbox")
    assert marks(course)["ada"]["score"] == "3"
    assert "no id" in run("verify", paper.type_id("").save(inbox / "ada.ipynb"), status=1)


def test_a_cell_verifies_the_saved_notebook(course, inbox, monkeypatch):
    monkeypatch.chdir(inbox)
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    for module in ("sandbox.jobs", "student.verify"):  # as in a browser
        monkeypatch.setattr(f"coursework.classroom.{module}.HAS_PROCESSES", False)
    paper = solved(course, "s1")
    with pytest.raises(InputError, match="Save it there first"):
        run_cell(paper.cells[-1]["source"])
    paper.save(inbox / "mine.ipynb")
    assert "This is mine.ipynb as it was saved" in repr(verify("sums"))
    paper.answer("total", "").save(inbox / "old.ipynb")
    with pytest.raises(InputError, match=r'verify\("mine.ipynb"\) or verify\("old.ipynb"\)'):
        verify("sums")
    assert "5 of 5 points" in repr(verify("mine.ipynb"))
    monkeypatch.setenv("JPY_SESSION_NAME", str(inbox / "old.ipynb"))
    assert "3 of 5 points" in repr(verify("sums"))


def test_verify_needs_neither_nbgrader_nor_unix(course, inbox):
    """Nor does it wait for IPython, which only the process that runs the notebook needs."""
    absent = ["IPython", "nbgrader", "sqlalchemy", "resource", "fcntl", "pwd", "grp"]
    script = (
        f"import sys, shutil; sys.modules.update(dict.fromkeys({absent}))\n"
        "shutil.which = lambda program: None\n"
        "from coursework.cli import main; sys.exit(main())"
    )
    path = solved(course, "s1").save(inbox / "ada.ipynb")
    subprocess.run([sys.executable, "-c", script, "verify", path], check=True)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("QUESTIONS =", "QUIZ =", "QUESTIONS must be a list"),
        ("oracle=sum", "oracle=summ", "sums.py, line 9: NameError"),
        ("points=2", "points=True", "points must be a number above 0"),
        ("points=2", "points=0", "points must be a number above 0"),
        ('name="total"', 'name="stairs"', "'stairs' is already in use"),
        ('name="total"', 'name="a b"', "only letters"),
        (", variants=range(1000, 9000)", "", "or else `variants`"),
    ],
)
def test_a_mistake_in_the_questions_is_explained(course, run, old, new, reason):
    course.questions("sums").write_text(course.questions("sums").read_text().replace(old, new))
    assert reason in run("class", "release", "sums", status=1)


@pytest.mark.parametrize(
    ("variant", "is_steady"),
    [('("{", "}")', True), ('" at 0x"', True), ('{("a",), ("b",)}', False), ("[object()]", False)],
)
def test_a_variant_must_read_the_same_in_every_run(course, variant, is_steady):
    path = course.questions("sums")
    path.write_text(path.read_text().replace("range(1000, 9000)", f"[{variant}]"))
    with nullcontext() if is_steady else pytest.raises(InputError, match="must be made of"):
        assert load_assignment(course, "sums").questions[1].variants == (eval(variant),)


def test_a_grammars_table_asks_its_oracle_as_a_check_does():
    grammar = partial(WriteGrammar, name="g", task="", starter='g = ""', alphabet="a", max_length=2)
    table = to_table(grammar(oracle=len, random_input=lambda random: "abba"))
    assert table["accepted"] == ["a", "aa"]
    with pytest.raises(InputError, match="its oracle fails on ''"):
        to_table(grammar(oracle=min))


def test_commands_say_what_to_do_first(course, run, inbox, monkeypatch):
    assert "The assignments are: backtracking," in run("class", "release", "tree", status=1)
    assert "class release trees" in run("class", "grade", "trees", inbox, status=1)
    assert "no file" in run("verify", "absent.ipynb", status=1)
    assert "no set-up cell" in run("verify", course.source("trees"), status=1)
    (course.root / "course.json").write_text('{"format": 99}')
    assert "Upgrade coursework" in run("class", "release", "sums", status=1)
    monkeypatch.chdir(inbox)
    assert "coursework class init" in run("class", "release", "sums", status=1)


def test_init_again_keeps_the_secret_and_the_instructors_edits(course, run):
    course.questions("trees").write_text("# Mine")
    before = {path: path.read_bytes() for path in course.root.rglob("*") if path.is_file()}
    run("class", "init", ".")
    assert {path: path.read_bytes() for path in before} == before
