import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from coursework import CourseworkError, check, hint, progress
from coursework.exercises import find, lessons

RIGHT = ("odometer", [1, 0, 2])


@pytest.fixture(autouse=True)
def course_folder(tmp_path, monkeypatch):
    monkeypatch.delenv("COURSEWORK_PROGRESS")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def outcome():
    return progress(8).groups["Lesson 08"]["odometer"]


def test_a_pass_lasts_and_an_empty_answer_leaves_no_mark(course_folder):
    check("odometer", ...)
    assert outcome() is None
    assert list(course_folder.iterdir()) == []
    check("odometer", [])
    assert outcome() is False
    check(*RIGHT)
    check("odometer", [])
    assert outcome() is True
    assert progress().passed == ("odometer",)
    assert "✓ odometer" in progress().html()
    assert [path.name for path in course_folder.iterdir()] == [".coursework-progress"]


def test_two_kernels_at_once_lose_nothing_and_a_third_sees_it_all():
    script = "from coursework.exercises.progress_log import record\n"
    script += "for n in range(60): record(f'{}', True)"
    commands = [[sys.executable, "-c", script.format(name + "{n}")] for name in "ab"]
    kernels = list(map(subprocess.Popen, commands))
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert len(progress().passed) == 120


def test_damaged_and_newer_lines_are_skipped_and_kept(course_folder):
    path = course_folder / ".coursework-progress"
    before = b'\xff\n[1]\n{"format": 2, "exercise": "hanoi", "passed": true}\n{"format": 1, "exer'
    path.write_bytes(before)
    check(*RIGHT)
    assert progress().passed == ("odometer",)
    assert path.read_bytes().startswith(before)


def test_a_folder_that_cannot_be_written_does_not_break_a_check(course_folder, monkeypatch):
    monkeypatch.setenv("COURSEWORK_PROGRESS", str(course_folder / "missing" / "progress"))
    report = check(*RIGHT)
    assert report.passed
    assert "could not be saved" in report.message
    assert progress().passed == ()


@pytest.mark.parametrize("number", [5, "5", "05"])
def test_a_lesson_is_headed_by_its_number_however_that_is_given(number):
    assert list(progress(number).groups) == ["Lesson 05"]


def test_an_unknown_lesson_is_refused():
    with pytest.raises(
        CourseworkError, match=f"no lesson 99. The lessons are 1, 2, .*{max(lessons())}"
    ):
        progress(99)


def test_hints_come_one_at_a_time():
    hints = find("hanoi").hints
    assert hint("hanoi", 1).given == hints[:1]
    assert hint("hanoi").given == hints[:2]
    assert hint("hanoi").given == hint("hanoi").given == hints
    assert "last hint" in repr(hint("hanoi"))


def test_a_hand_in_holds_each_try_and_hint_up_to_the_pass_and_no_code(course_folder):
    old = '{"format": 1, "exercise": "hanoi", "passed": true}'
    (course_folder / ".coursework-progress").write_text(old)
    check("reverse", lambda text: text[::-1])
    hint("reverse", 1)
    assert progress(1).groups["Lesson 01"]["reverse"] is False
    check(*RIGHT)
    check("odometer", [])
    assert "progress-s-12.json" in progress().hand_in(" s/12 ")
    handed = json.loads((course_folder / "progress-s-12.json").read_text())
    times = [event.pop("time") for event in handed["events"]]
    assert handed["student_id"] == "s/12"
    assert [tuple(event.values()) for event in handed["events"]] == [
        ("hanoi", True, "", 0),
        ("reverse", False, "not-recursive", 0),
        ("reverse", False, "", 1),
        ("odometer", True, "", 0),
    ]
    assert times[0] == "" and datetime.fromisoformat(times[1]) <= datetime.now(UTC)
