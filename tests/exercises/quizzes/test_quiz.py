"""Defining, asking and answering quizzes, and the rules that every lesson's quizzes keep."""

import re
from html import unescape

import pytest

from coursework import check, progress, quiz
from coursework.exercises import lessons
from coursework.exercises.quizzes import Quiz, lesson_quizzes, register_quiz
from coursework.pictures import board
from coursework.support import InputError, InputTypeError

BANK = [asked for lesson in lessons() for asked in lesson_quizzes(lesson)]


def unfolded(markup):
    """The text that shows while every <details> is closed."""
    visible = re.sub(r"</summary>.*?</details>", "", markup, flags=re.DOTALL)
    return unescape(re.sub(r"<[^>]*>", "", visible))


@pytest.mark.parametrize("asked", BANK, ids=lambda asked: asked.name)
def test_a_lessons_quiz_is_small_answerable_and_gives_nothing_away(asked):
    question = quiz(asked.name)
    assert question.quiz is asked  # so no earlier quiz has its name
    assert len(question.html()) < (20_000 if asked.picture else 8_000)
    for shown in (unfolded(question.html()), repr(question).replace("`", "")):
        assert asked.question.replace("`", "") in shown
        assert "✓" not in shown
        for explanation in [*asked.options.values()] or [asked.explanation]:
            assert explanation.replace("`", "") not in shown
    if asked.options:
        assert {quiz(asked.name, option.letter).correct for option in asked.choices} == {
            True,
            False,
        }
    else:
        assert quiz(asked.name, asked.reader.written()).correct
        for mistake, why in asked.mistakes.items():
            assert quiz(asked.name, mistake).explanation == why


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("base-cases", 4),
        ("review-guessing", "backtracking"),
        ("review-queens-step", "(A)"),
        ("review-language", "d."),
        ("review-set-notation", "b)"),
        ("review-recognizer", "Java compiler"),
        ("review-palindrome-step", "w[1:-1]"),
        ("review-palindrome", "redder"),
        ("Review_AnBn", "AAABBB"),
        ("review-infix", "(x – y) × z"),
        ("review-prefix-value", 13),
    ],
)
def test_known_answers(name, answer):
    reply = quiz(name, answer)
    assert reply.correct
    assert sum(option.is_right for option in reply.quiz.choices) <= 1


def test_a_wrong_or_missing_answer_keeps_the_key_folded():
    for shown in [quiz("review-prefix-value", answer) for answer in (..., 23, 99, "lots")]:
        assert "13" in shown.html()
        assert "13" not in unfolded(shown.html()) + repr(shown)


def test_an_unknown_option_gets_advice():
    assert "from a to d" in quiz("base-cases", "e").explanation


def test_a_key_is_computed_once_and_only_when_needed():
    calls = []
    register_quiz(Quiz("lazy", "What?", key=lambda: calls.append(1) or 5, explanation="Five."))
    assert calls == []
    assert [quiz("lazy", answer).correct for answer in (5, 6)] == [True, False]
    assert calls == [1]


def test_several_right_options_and_a_picture():
    own = Quiz(
        "even",
        "Which are even?",
        options={1: "Odd.", 2: "Even.", 4: "Even."},
        key=lambda n: n % 2 == 0,
        picture=lambda: board(4, [(1, 1)]),
    )
    assert "More than one is right" in quiz(own).html()
    assert own.picture().img in quiz("even").html()


def test_text_stays_text():
    tag = "<i>x</i>"
    choice = Quiz(tag, tag, code=tag, options={tag: tag, f"`{tag}!`": tag}, key=tag)
    typed = Quiz(tag + "2", tag, key=tag, explanation=tag)
    for shown in (quiz(choice), quiz(choice, tag), quiz(typed), quiz(typed, tag + "?")):
        assert "<i>" not in shown.html()
        assert tag in unfolded(shown.html())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"key": 1}, "needs options, or an explanation"),
        ({"key": 1, "options": [1, 2]}, "must be a dict"),
        ({"key": 1, "options": {1: "Yes."}}, "from 2 to 26"),
        ({"key": 3, "options": {1: "No.", 2: "No."}}, "none of its options"),
        ({"key": 1, "options": {1: "Yes.", 2: "No."}, "mistakes": {2: "No."}}, "for typed"),
        ({"key": 0.5, "explanation": "Half."}, "A typed key is"),
        ({"key": [(1, 2)], "explanation": "Pairs."}, "A typed key is"),
        ({"key": 2, "explanation": "Two.", "mistakes": {"4/2": "No."}}, "among its mistakes"),
        ({"key": "a", "explanation": "A.", "notation": "polish"}, "must be one of"),
    ],
)
def test_a_faulty_definition_is_explained(settings, cause):
    with pytest.raises((InputError, InputTypeError), match=cause):
        quiz(Quiz("faulty", "What?", **settings), "a")


def test_names():
    with pytest.raises(InputError, match="Did you mean 'base-cases'"):
        quiz("base-case")
    with pytest.raises(InputError, match="Choose another name"):
        register_quiz(Quiz("Base cases", "What?", key=1, explanation="One."))
    with pytest.raises(InputTypeError):
        quiz(1)


@pytest.mark.parametrize("answer", ["12 families", [12], (12,), "twelve", "12?", "1,2", "", None])
def test_what_is_not_a_number_gets_one_sentence_about_numbers(answer):
    reply = quiz("queens-families", answer)
    assert reply.correct is None
    assert re.fullmatch(r".* is (not a number|unclear): [^\n]*\.", reply.explanation)
    assert ". " not in reply.explanation


def test_a_choice_asks_for_a_letter_whatever_it_is_given():
    for answer in (["c"], None, 2.5):
        assert quiz("base-cases", answer).explanation.startswith("Give the letter")


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("hanoi-cost", 1023),
        ("hanoi-cost", "1023"),
        ("fair-trees", 1 / 3),
        ("work-after-the-call", 110),
        ("write-prefix", "+ * A - B C D"),
        ("write-prefix", "+,*,a,-,b,c,d"),
        ("gray-flips", "1-2-1-3-1-2-1"),
        ("gray-flips", "1, 2, 1, 3, 1, 2 and 1"),
    ],
)
def test_a_right_answer_is_read_however_it_is_typed(name, answer):
    assert quiz(name, answer).correct


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: check("lock-rank", 14), 'quiz("lock-rank", "your answer")'),
        (lambda: quiz("hanoi"), 'check("hanoi", your_answer)'),
        (lambda: quiz(3), "in quotes"),
        (lambda: progress("two"), "The lessons are"),
    ],
)
def test_a_slip_in_a_name_gets_one_message_and_no_traceback(slip, advice):
    with pytest.raises(InputError) as raised:
        slip()
    (shown,) = raised.value._render_traceback_()
    assert advice in shown
