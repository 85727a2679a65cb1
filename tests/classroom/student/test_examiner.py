"""One notebook at a time: what goes wrong in it, what that costs, and what is left in doubt."""

import json
import sys
from dataclasses import replace

import pytest

from coursework.classroom.assignment import load_assignment
from coursework.classroom.sandbox.isolation import SandboxError
from coursework.classroom.sandbox.jobs import Ending, Sandbox, Transcript
from coursework.classroom.student import examiner, runner
from coursework.classroom.student.notebook import read_notebook
from coursework.classroom.student.verdicts import UNTRIED, Scheme
from tests.classroom.styles import CHECK
from tests.classroom.sums import TOTAL, marks, solved

pytestmark = pytest.mark.sandbox

WRONG = TOTAL.replace("else 0", "else 1")


@pytest.fixture
def paper(course):
    return solved(course, "s1")


@pytest.fixture
def examine(course, sandbox):
    """Gives the result of `total`, having seen that `stairs` is unharmed."""
    questions = load_assignment(course, "sums").questions
    schemes = {each.name: Scheme(each, each.index_for("s1"), "seed") for each in questions}

    def examine(paper):
        results = examiner.examine(sandbox, read_notebook(paper.data()), schemes, {})
        assert results["stairs"].score(3) == 3
        return results["total"]

    return examine


@pytest.mark.parametrize(
    "statement",
    [
        "while True: pass",
        "import ctypes; ctypes.string_at(0)",
        "import os; os._exit(0)",
        "hoard = []\nwhile True: hoard.append(bytes(2**26))",
        "for n in range(10**9): open(f'{n}.txt', 'w').write('x' * 10**6)",
        "for n in range(10**9): open(f'{n}.txt', 'w').close()",
        "input()",
        "import subprocess; subprocess.run(['true'])",
        "import time; time.sleep(999)",
        "import sys; sys.stdout.close()",
    ],
)
def test_a_statement_that_cannot_be_run_costs_nothing(examine, paper, statement, monkeypatch):
    monkeypatch.setattr(runner, "MAX_STATEMENT_SECONDS", 0.5)
    cell = f"ZERO = 0\n{statement}\n{TOTAL.replace('else 0', 'else ZERO')}"
    assert examine(paper.answer("total", cell)).score(2) == 2


def test_the_name_at_the_end_counts_after_a_failed_check(examine, paper):
    assert examine(paper.answer("total", WRONG).add(TOTAL)).score(2) == 2


def test_the_name_at_the_end_must_pass_more_than_what_the_check_failed(examine, paper):
    result = examine(paper.answer("total", WRONG).add(TOTAL.replace("[1:]", "[1:2]")))
    assert (result.call, result.score(2)) == ("total([3, 1, 2])", 0)


def test_the_player_opens_at_the_call_to_blame(examine, paper):
    source = "def total(xs):\n    return xs[0] + total(xs[1:]) // (xs != [2]) if xs else 0"
    player = examine(paper.answer("total", source)).player
    shown, _ = json.JSONDecoder().raw_decode(player, player.index("{"))
    assert "total([1, 2])" in shown["title"]
    assert shown["start"] > 0


def test_an_answer_that_breaks_python_for_the_next_costs_only_itself(examine, paper):
    vandal = "def total(numbers):\n    exec('stairs = None; check = print', globals())"
    spoiler = "def total(numbers):\n    import builtins\n    builtins.range = None"
    assert examine(paper.answer("total", vandal)).score(2) == 0
    assert examine(paper.answer("total", spoiler)).outcome != "passed"


@pytest.mark.parametrize(
    ("cells", "outcome", "words"),
    [
        (["def total(:"], "syntax-error", "Python cannot read cell 6"),
        ([f"1 / 0\n{TOTAL}"], "raises", "Cell 6 raised `ZeroDivisionError"),
        (["def go(:", "def total(xs): return go(xs) + total(xs)"], "syntax-error", "cell 6"),
        ([WRONG, CHECK, "total = 0"], "wrong-base-case", "total([])"),
        (["from math import *\n1 / 0", "def total(xs): ..."], "not-attempted", "untouched"),
        ([], "not-attempted", "Nothing is called `total`"),
    ],
)
def test_a_failure_is_put_down_to_its_cause(examine, paper, cells, outcome, words):
    result = examine(paper.rewrite("total", [*cells, CHECK]))
    assert (result.outcome, result.score(2)) == (outcome, 0)
    assert words in " ".join(result.remarks)


def test_an_error_is_the_cause_only_of_a_name_that_its_cell_would_define(examine, paper):
    paper.add("numbers = 1 / 0", at=4).answer("total", TOTAL.replace("numbers[0]", "itmes"))
    assert "Cell" not in examine(paper).message
    paper.add("itmes = 1 / 0", at=4)
    assert "Cell 5 raised `ZeroDivisionError" in examine(paper).message


def test_a_misnamed_function_is_reported_as_such(examine, paper):
    result = examine(paper.answer("total", TOTAL.replace("total", "totl")))
    assert result.message == "The question asks for `total`, but its cell defines `totl`."
    assert result.score(2) == 0


def test_an_answer_that_hangs_on_a_large_input_is_told_of_the_small_one(examine, paper):
    result = examine(
        paper.answer("total", WRONG.replace("[0] +", "[0] + sum(range(numbers[0]**2)) +"))
    )
    assert result.call == "total([])"


@pytest.mark.parametrize(
    "source", ["def total(xs): return f'{'1'}' $", f"import absent\n{TOTAL}", WRONG, ""]
)
def test_a_saved_pass_that_fails_here_is_in_doubt(examine, paper, source):
    result = examine(paper.answer("total", source).save_a_pass("total"))
    assert "saved output says Passed" in result.doubt
    assert result.score(2) is None


def test_a_saved_pass_is_no_excuse_for_a_hidden_input(examine, course, paper):
    visible = load_assignment(course, "sums").questions[0].exercise(0).cases()
    known = sorted({number for (numbers,) in visible for number in numbers})
    overfitted = TOTAL.replace("numbers[0] +", f"numbers[0] * (numbers[0] in {known}) +")
    assert examine(paper.answer("total", overfitted).save_a_pass("total")).score(2) == 0


def test_with_no_saved_output_the_likely_causes_are_still_in_doubt(examine, paper):
    assert "needs a package" in examine(paper.answer("total", f"import absent\n{TOTAL}")).doubt
    paper.notebook["metadata"]["language_info"]["version"] = f"3.{sys.version_info[1] + 1}.0"
    assert "which is newer" in examine(paper.answer("total", "def total(xs): $")).doubt
    paper.answer("total", TOTAL).answer_cell("total")["cell_type"] = "markdown"
    assert "cell 6, which is not a code cell" in examine(paper).doubt


def test_work_outside_the_recursion_is_for_a_person_to_judge(examine, paper):
    source = (
        "def total(numbers):\n    for _ in range(2000):\n        pass\n"
        "    return rebuilt(sum(numbers))\n"
        "def rebuilt(n):\n    return 2 * rebuilt(n // 2) + n % 2 if n else 0"
    )
    result = examine(paper.answer("total", source))
    assert result.outcome == "passed"
    assert "outside" in result.doubt


@pytest.mark.parametrize("stall", ["sum(range(10**15))", "burn(40)"])
def test_an_answer_that_finishes_no_hidden_input_is_in_doubt(examine, course, paper, stall):
    visible = load_assignment(course, "sums").questions[0].exercise(0).cases()
    known = sorted({number for (numbers,) in visible for number in numbers})
    burn = "def burn(n):\n    return n and burn(n - 1) + burn(n - 1)\n"
    guard = f":\n    if set(numbers) - set({known}):\n        {stall}\n"
    result = examine(paper.answer("total", burn + TOTAL.replace(":\n", guard)))
    assert result.doubt == UNTRIED


def test_a_filled_memo_is_no_cause_for_doubt(examine, paper):
    source = (
        "memo = {(): 0}\ndef total(numbers):\n    key = tuple(numbers)\n    if key not in memo:\n"
        "        memo[key] = key[0] + total(key[1:])\n    return memo[key]\ntotal([3, 1, 2])"
    )
    result = examine(paper.answer("total", source))
    assert (result.outcome, result.doubt) == ("passed", "")


def test_a_run_that_is_killed_once_is_tried_again(examine, paper, monkeypatch):
    run_job, endings = Sandbox.run, [Ending.INTERRUPTED, Ending.CRASHED]

    def unlucky(self, job):
        if not endings:
            return run_job(self, job)
        return Transcript([["step", f"{('total', 'stairs')[len(endings) - 1]} 1"]], endings.pop())

    monkeypatch.setattr(Sandbox, "run", unlucky)
    assert examine(paper).score(2) == 2


def test_an_answer_that_stands_still_is_not_marked(examine, paper, monkeypatch):
    run_job = Sandbox.run
    monkeypatch.setattr(runner, "MAX_RESTARTS", 4)

    def paused_in_total(self, job):
        transcript = run_job(self, job)
        steps = [
            at for at, each in enumerate(transcript.replies) if each[1] in ("total 1", "total 0")
        ]
        if not steps:
            return transcript
        return replace(
            transcript, replies=transcript.replies[: steps[0] + 1], ending=Ending.INTERRUPTED
        )

    monkeypatch.setattr(Sandbox, "run", paused_in_total)
    result = examine(paper)
    assert (result.outcome, result.score(2)) == ("unfinished", None)


def test_after_a_failure_of_the_machine_the_work_is_marked_next_time(
    course, inbox, run, paper, monkeypatch, warm_sandbox
):
    def no_room(*_):
        raise SandboxError("No space left on device.")

    paper.save(inbox / "ada.ipynb")
    with monkeypatch.context() as patch:
        patch.setattr(runner.NotebookRunner, "run", no_room)
        assert "No space left" in run("class", "grade", "sums", inbox)
    assert marks(course)["ada"]["score"] == ""
    assert "Marked 1" in run("class", "grade", "sums", inbox)
    assert (marks(course)["ada"]["score"], marks(course)["ada"]["status"]) == ("5", "ok")


@pytest.mark.parametrize("line", ["from absent import *", "%run absent.py"])
def test_an_answer_kept_in_a_file_that_was_not_handed_in_is_in_doubt(examine, paper, line):
    result = examine(paper.rewrite("total", [line, CHECK]))
    assert "absent" in result.doubt
    assert result.score(2) is None


@pytest.mark.parametrize(
    "source",
    [
        f"from itertools import newer\n{TOTAL}",
        f"import itertools\nitertools.newer\n{TOTAL}",
        TOTAL.replace(":\n", ":\n    from itertools import newer\n"),
        "import itertools\n" + TOTAL.replace(":\n", ":\n    itertools.newer()\n"),
    ],
)
def test_a_function_of_a_newer_python_is_in_doubt(examine, paper, source):
    paper.notebook["metadata"]["language_info"]["version"] = f"3.{sys.version_info[1] + 1}.0"
    assert examine(paper.answer("total", source)).score(2) is None


def test_an_answer_that_waits_on_a_shell_commands_output_is_in_doubt(examine, paper):
    assert (
        "shell command" in examine(paper.answer("total", f"names = !ls\nnames[0]\n{TOTAL}")).doubt
    )


def test_a_cell_that_only_shares_a_name_is_not_blamed(examine, paper):
    other = "numbers = input()"
    result = examine(paper.rewrite("total", [other, f"[][0]\n{TOTAL}", CHECK]))
    assert result.message.startswith("Cell 7 raised `IndexError")
    assert not result.doubt
    paper.cells[6]["source"] = "def total(numbers):\n    ..."
    assert examine(paper).outcome == "not-attempted"
