"""Grade sheets, laid out as the platforms' source code lays them out."""

from dataclasses import replace

import pytest

from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.marks import Mark, Row
from coursework.classroom.outputs.platform_sheets import read_sheet, write_sheet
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
    return Row(name, Sender(name, number), {"q": Mark(score, 4)}, ids=({*ids},) if ids else ())


def filled(tmp_path, text, rows, warn=pytest.fail, title=None):
    (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
    sheet = read_sheet(tmp_path / "sheet.csv", "sums", title)
    return write_sheet(Course(tmp_path), "sums", sheet, rows, warn).path.read_text(
        encoding="utf-8-sig"
    )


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
    "change",
    [
        {"marks": {"q": Mark(4, 4), "r": Mark(None, 4)}},
        {"reviews": ("doubtful",)},
        {"flags": ("conflicting id",)},
    ],
)
def test_what_is_unmarked_or_flagged_is_never_uploaded(tmp_path, change):
    sheet, warnings = CANVAS.format("", "", ""), []
    rows = [replace(row("Ada Lovelace", 4), **change)]
    assert filled(tmp_path, sheet, rows, warnings.append) == sheet
    assert "flagged or only partly marked: Ada Lovelace" in warnings[0]


def test_a_typed_id_does_not_move_a_mark_to_another_students_line(tmp_path):
    text = filled(tmp_path, CANVAS.format("", "", ""), [row("Ada Lovelace", 4, ids=["s2"])])
    assert text == CANVAS.format("10", "", "")


@pytest.mark.parametrize("title", ["Quiz on sums (5)", "Sums (Percentage)", "Sums 2"])
def test_only_a_column_of_exactly_that_name_is_filled(tmp_path, title):
    sheet = CANVAS.replace("Sums (5)", title)
    with pytest.raises(InputError, match=r"no columns called 'sums'.*--column"):
        filled(tmp_path, sheet.format("", "", ""), [])
    text = filled(tmp_path, sheet.format("", "", ""), [row("s1", 4)], title=title)
    assert text == sheet.format("10", "", "")


def test_no_other_cell_is_touched(tmp_path):
    sheet = WORKSHEET.replace(",-", ",- good start").replace("Submitted", "  =so, so".join('""'))
    text = filled(tmp_path, sheet.format("", "", ""), [row("Ada Lovelace", 4, "11")])
    assert text == sheet.format("100", "", "")


@pytest.mark.parametrize("title", ["Group", "Ryhmä"])
def test_each_member_gets_their_groups_mark_whatever_its_number(tmp_path, title):
    sheet = (
        f"Identifier,Full name,Status,{title},Grade,Maximum Grade\n"
        "Participant 11,Ada,Submitted,Team A,{},4\n"
        "Participant 12,Bob,Submitted,Team B,{},4\n"
        "Participant 13,Cy,Submitted,Team A,{},4\n"
    )
    rows = [row("Team A", 3, "12"), row("Team B", 1, "13")]
    assert filled(tmp_path, sheet.format("", "", ""), rows) == sheet.format(3, 1, 3)


def test_a_groups_number_is_no_participants_even_with_no_column_of_groups(tmp_path):
    blank, warnings = WORKSHEET.format("", "", ""), []
    assert filled(tmp_path, blank, [row("Team A", 3, "12")], warnings.append) == blank
    assert "Team A has no line" in warnings[0]
    by_roster = replace(row("Team A", 3, "12"), ids=({"ada@example.org"}, {"li2@example.org"}))
    assert filled(tmp_path, blank, [by_roster]) == WORKSHEET.format(75, "", 75)


@pytest.mark.parametrize("word", ["Participant ", "Teilnehmer/in"])
def test_blind_marking_goes_by_the_participants_number(tmp_path, word):
    sheet = f"ID,Status,Bewertung,Bestwertung\n{word}11,x,{{}},4\n{word}12,x,{{}},4\n"
    rows = [row(word.replace("/", "_").strip(), 3, "12")]
    assert filled(tmp_path, sheet.format("", ""), rows) == sheet.format("", 3)


def test_canvas_with_two_columns_of_names(tmp_path):
    sheet = (
        "LastName,FirstName,ID,Section,Sums (5)\n    Points Possible,,,,8\nLovelace,Ada,11,A,{}\n"
    )
    assert filled(tmp_path, sheet.format(""), [row("Ada Lovelace", 3)]) == sheet.format(6)


def test_a_user_called_student1_is_no_participant(tmp_path):
    sheet = "First name,Last name,ID number,Quiz (Real),Sums (Real)\nStudent1,Test,s1,7.00,{}\n"
    assert filled(tmp_path, sheet.format(""), [row("s1", 3)], print) == sheet.format(3)


@pytest.mark.parametrize("title", ["Scale", "Asteikko"])
def test_a_scale_is_refused_as_one(tmp_path, title):
    sheet = WORKSHEET.replace("Maximum Grade", title).replace("100.00", '"Fail\nPass"')
    with pytest.raises(InputError, match="graded on a scale"):
        filled(tmp_path, sheet, [])


def test_a_column_with_no_number_for_its_maximum_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"'Current Score' is '\(read only\)'"):
        filled(tmp_path, CANVAS, [], title="Current Score")


def test_another_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a Canvas gradebook"):
        filled(tmp_path, "id,name\ns1,Ada\n", [])


@pytest.mark.parametrize("sheet", [CANVAS, WORKSHEET])
def test_a_namesake_does_not_get_the_mark_of_one_who_has_no_line(tmp_path, sheet):
    warnings, blank = [], sheet.format("", "", "")
    assert filled(tmp_path, blank, [row("Ada Lovelace", 4, "99")], warnings.append) == blank
    assert "has no line" in warnings[0]
