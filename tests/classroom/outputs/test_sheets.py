"""Grade sheets, laid out as the platforms' source code lays them out."""

from dataclasses import replace

import pytest

from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.marks import OUT_OF_DATE, Mark, Row
from coursework.classroom.outputs.sheets import read_sheet, write_sheet
from coursework.support import InputError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4),Sums (5),Current Score
Points Possible,,,,,3.00,10.00,(read only)
"Lovelace, Ada",11,s1,ada,A,2.00,{},
"Wei, Li",12,s2,li1,A,,{},
"Wei, Li",13,s3,li2,A,,{},
"""
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,Ada Lovelace,ada@example.org,Submitted,{},100.00,-
Participant 12,Li Wei,li1@example.org,Submitted,{},100.00,-
Participant 13,Li Wei,li2@example.org,Submitted,{},100.00,-
"""
GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in11;Ada Lovelace;Abgegeben;{};10,00;-
Teilnehmer/in12;Li Wei;Abgegeben;{};10,00;-
Teilnehmer/in13;Li Wei;Abgegeben;{};10,00;-
"""
GRADEBOOK = """\
First name,Last name,ID number,Email address,Assignment: Sums (Real),Course total (Real)
Ada,Lovelace,s1,ada@example.org,{},-
Li,Wei,s2,li1@example.org,{},-
Li,Wei,s3,li2@example.org,{},-
"""


def row(name, score, number="", ids=()):
    return Row(name, Sender(name, number), {"q": Mark(score, 4)}, ids=ids)


def filled(tmp_path, text, rows, warn=pytest.fail, title=None):
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    sheet = read_sheet(tmp_path / "sheet.csv", "sums", title)
    return write_sheet(Course(tmp_path), "sums", sheet, rows, warn).read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (CANVAS, ["7.5", "", "0"]),
        (WORKSHEET, ["75", "", "0"]),
        (WORKSHEET + "Total,,,,,300.00,\n", ["75", "", "0"]),
        (GERMAN, ["7,5", "", "0"]),
        (GRADEBOOK, ["3", "", "0"]),
    ],
)
def test_only_the_marks_change_and_they_are_scaled_to_the_sheet(tmp_path, sheet, expected):
    rows = [row("Ada Lovelace", 3), row("Li Wei", None, "12"), row("Li Wei", 0, "13", ["s3"])]
    warnings = []
    assert filled(tmp_path, sheet.format("", "", ""), rows, warnings.append) == sheet.format(
        *expected
    )
    unscaled = ["No maximum can be read in the sheet, so marks are out of 4."]
    assert warnings == (unscaled if sheet is GRADEBOOK else [])


def test_doubts_are_reported_and_left_blank(tmp_path):
    warnings = []
    rows = [row("Li Wei", 1), row("Bob", 1), row("s1", 4)]
    text = filled(tmp_path, CANVAS.format("6.00", "", ""), rows, warnings.append)
    assert text == CANVAS.format("10", "", "")
    assert [warning.split(" in the sheet")[0] for warning in warnings] == [
        "Li Wei has no line that is theirs alone",
        "Bob has no line",
        "s1 had 6.00",
    ]


@pytest.mark.parametrize(
    "change", [{"marks": {"q": Mark(4, 4), "r": Mark(None, 4)}}, {"reviews": (OUT_OF_DATE,)}]
)
def test_what_is_not_marked_is_never_uploaded_as_a_zero(tmp_path, change):
    sheet, warnings = CANVAS.format("", "", ""), []
    rows = [replace(row("Ada Lovelace", 4), **change)]
    assert filled(tmp_path, sheet, rows, warnings.append) == sheet
    assert "Ada Lovelace is only partly marked" in warnings[0]


def test_a_typed_id_does_not_move_a_mark_to_another_students_line(tmp_path):
    text = filled(tmp_path, CANVAS.format("", "", ""), [row("Ada Lovelace", 4, ids=["s2"])])
    assert text == CANVAS.format("10", "", "")


def test_an_unclear_column_must_be_named(tmp_path):
    sheet = CANVAS.format("", "", "").replace("Quiz", "Sums again")
    with pytest.raises(InputError, match=r"2 columns for 'sums'.*--column"):
        filled(tmp_path, sheet, [])
    assert "A,3,," in filled(tmp_path, sheet, [row("s1", 4)], print, title="sums again")


def test_another_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a Canvas gradebook"):
        filled(tmp_path, "id,name\ns1,Ada\n", [])
