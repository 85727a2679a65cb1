"""Grade sheets, laid out as the platforms' source code lays them out."""

import csv
import io
from dataclasses import replace

import pytest

from coursework.classroom.course import Course
from coursework.classroom.intake.downloads import Sender
from coursework.classroom.intake.roster import Member
from coursework.classroom.marks import Mark, Row
from coursework.classroom.outputs.platform_sheets import read_sheet, write_sheet
from coursework.support import InputError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4),Sums (5),Current Score
Points Possible,,,,,3.00,10.00,(read only)
"Lovelace, Ada",11,s1,ada,A,2.00,,
"Wei, Li",12,s2,li1,A,,,
"Wei, Li",13,s3,li2,A,,,
"""
WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade),Comments
Participant 11,Ada Lovelace,ada@example.org,Submitted,,100.00,-,An old comment
Participant 12,Li Wei,li1@example.org,Submitted,,100.00,-,
Participant 13,Li Wei,li2@example.org,Submitted,,100.00,-,
"""
GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)
Teilnehmer/in11;Ada Lovelace;Abgegeben;;10,00;-
Teilnehmer/in12;Li Wei;Abgegeben;;10,00;-
Teilnehmer/in13;Li Wei;Abgegeben;;10,00;-
"""
GRADEBOOK = """\
First name,Last name,ID number,Email address,Quiz (Real),Assignment: Sums (Real),Course total (Real)
Ada,Lovelace,s1,ada@example.org,2.00,-,-
Li,Wei,s2,li1@example.org,-,-,-
Li,Wei,s3,li2@example.org,-,-,-
"""
FINNISH = """\
Etunimi,Sukunimi,Sähköposti,Sums (Real)
Ada,Lovelace,ada@example.org,-
"""


def row(name, score, number="", ids=(), platform="moodle"):
    sender = Sender(name, number, platform if number else "")
    return Row(name, sender, {"q": Mark(score, 4)}, key=name, ids={*ids})


@pytest.fixture
def fill(tmp_path):
    """Fills in a sheet, and gives its lines."""

    def fill(text, rows, warn=pytest.fail, title=None, out_of=None):
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
        sheet = read_sheet(tmp_path / "sheet.csv", "sums", title, out_of)
        path = write_sheet(Course(tmp_path), "sums", sheet, rows, warn).split()[0]
        return (tmp_path / path).read_text(encoding="utf-8-sig").splitlines()

    return fill


def marks_in(lines, column="Grade"):
    """Each line's mark, by its first cell."""
    found = {next(iter(line.values())): line[column] for line in csv.DictReader(lines)}
    return {who: mark for who, mark in found.items() if who != "Points Possible"}


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        (
            CANVAS,
            [
                "Student,ID,SIS User ID,SIS Login ID,Section,Sums (5)",
                "Points Possible,,,,,10.00",
                '"Lovelace, Ada",11,s1,ada,A,7.5',
                '"Wei, Li",13,s3,li2,A,0',
            ],
        ),
        (
            WORKSHEET + "Total,,,,,300.00,\n",
            [
                WORKSHEET.partition(",Comments")[0],
                "Participant 11,Ada Lovelace,ada@example.org,Submitted,75,100.00,-",
                "Participant 13,Li Wei,li2@example.org,Submitted,0,100.00,-",
            ],
        ),
        (
            GERMAN,
            [
                GERMAN.splitlines()[0],
                "Teilnehmer/in11;Ada Lovelace;Abgegeben;7,5;10,00;-",
                "Teilnehmer/in13;Li Wei;Abgegeben;0;10,00;-",
            ],
        ),
        (
            GRADEBOOK,
            [
                "First name,Last name,ID number,Email address,Assignment: Sums (Real)",
                "Ada,Lovelace,s1,ada@example.org,30",
                "Li,Wei,s3,li2@example.org,0",
            ],
        ),
    ],
    ids=["canvas", "worksheet", "german", "gradebook"],
)
def test_a_sheet_holds_only_our_marks_on_the_platforms_scale(fill, sheet, expected):
    rows = [row("Ada Lovelace", 3, ids=["s1"]), row("Li Wei", 0, "13", ["s3"])]
    assert fill(sheet, rows, out_of=40) == expected


@pytest.mark.parametrize("sheet", [CANVAS, GRADEBOOK], ids=["canvas", "gradebook"])
def test_no_other_assignments_column_leaves_whatever_the_order(fill, sheet):
    text = io.StringIO()
    csv.writer(text).writerows(line[::-1] for line in csv.reader(sheet.splitlines()))
    header, *_, line = fill(text.getvalue(), [row("Ada Lovelace", 3)], out_of=10)
    assert ("Quiz" in header, line[:4]) == (False, "7.5,")


def test_a_sheet_that_states_no_maximum_needs_one(fill):
    for sheet in (GRADEBOOK, FINNISH, CANVAS.replace("10.00", "")):
        with pytest.raises(InputError, match="--out-of"):
            fill(sheet, [])
        assert fill(sheet, [row("Ada Lovelace", 3)], out_of=100)[-1].endswith(",75")


def test_doubts_are_reported_and_left_out(fill):
    warnings = []
    rows = [row("Li Wei", 1), row("Bob", 1), row("s1", 4, ids=["s1"])]
    lines = fill(CANVAS.replace("2.00,,", "2.00,6.00,"), rows, warnings.append)
    assert marks_in(lines, "Sums (5)") == {"Lovelace, Ada": "10"}
    assert [warning.split(" in the sheet")[0] for warning in warnings] == [
        "Li Wei has no line",
        "Bob has no line",
        "s1 had 6.00",
    ]


def test_an_excused_student_stays_excused(fill):
    warnings = []
    lines = fill(CANVAS.replace("2.00,,", "2.00,EX,"), [row("Ada Lovelace", 0)], warnings.append)
    assert (marks_in(lines, "Sums (5)"), "keeps that" in warnings[0]) == ({}, True)


@pytest.mark.parametrize(
    "change",
    [
        {"marks": {"q": Mark(4, 4), "r": Mark(None, 4)}},
        {"reviews": ("doubtful",)},
        {"flags": ("conflicting id",)},
    ],
)
def test_what_is_unmarked_or_flagged_is_never_uploaded(fill, change):
    lines = fill(CANVAS, [replace(row("Ada Lovelace", 4), **change)])
    assert marks_in(lines, "Sums (5)") == {}


@pytest.mark.parametrize("name", ["Ada Lovelace", "ada"])
def test_a_typed_id_does_not_move_a_mark_to_another_students_line(fill, name):
    assert marks_in(fill(CANVAS, [row(name, 4, ids=["s2"])], print), "Sums (5)") == {}


def test_the_rosters_id_finds_a_student_whom_the_sheet_names_otherwise(fill):
    ada = replace(row("Augusta King", 4, ids=["s1"]), members=(Member(("s1",), "Augusta King"),))
    assert marks_in(fill(CANVAS, [ada]), "Sums (5)") == {"Lovelace, Ada": "10"}


@pytest.mark.parametrize("title", ["Quiz on sums (5)", "Sums (Percentage)", "Sums 2"])
def test_only_a_column_of_exactly_that_name_is_filled(fill, title):
    sheet = CANVAS.replace("Sums (5)", title)
    with pytest.raises(InputError, match=r"no columns called 'sums'.*--column"):
        fill(sheet, [])
    assert marks_in(fill(sheet, [row("s1", 4)], title=title), title) == {"Lovelace, Ada": "10"}


def test_the_cells_that_are_kept_stay_as_they_were(fill):
    lines = fill(WORKSHEET.replace("Submitted", '"  =so, so"'), [row("Ada Lovelace", 4, "11")])
    assert lines[1] == 'Participant 11,Ada Lovelace,ada@example.org,"  =so, so",100,100.00,-'


@pytest.mark.parametrize("title", ["Group", "Ryhmä"])
def test_each_member_gets_their_groups_mark_whatever_its_number(fill, title):
    sheet = (
        f"Identifier,Full name,Status,{title},Grade,Maximum Grade\n"
        "Participant 11,Ada,Submitted,Team A,,4\n"
        "Participant 12,Bob,Submitted,Team B,,4\n"
        "Participant 13,Cy,Submitted,Team A,,4\n"
    )
    lines = fill(sheet, [row("Team A", 3, "12"), row("Team B", 1, "13")])
    assert list(marks_in(lines).values()) == ["3", "1", "3"]


def test_a_groups_number_is_no_participants_even_with_no_column_of_groups(fill):
    warnings = []
    assert marks_in(fill(WORKSHEET, [row("Team A", 3, "12")], warnings.append)) == {}
    assert "Team A has no line" in warnings[0]
    members = (
        Member(("s1",), "Ada L", "ada@example.org"),
        Member(("s3",), "Li Wei", "li2@example.org"),
    )
    team = replace(row("Team A", 3, "12", members[0].ids | members[1].ids), members=members)
    assert marks_in(fill(WORKSHEET, [team])) == {"Participant 11": "75", "Participant 13": "75"}


def test_a_canvas_groups_mark_goes_to_one_member_with_a_warning(fill):
    warnings = []
    lines = fill(CANVAS, [row("teama", 4, "11", platform="canvas")], warnings.append)
    assert marks_in(lines, "Sums (5)") == {"Lovelace, Ada": "10"}
    assert "If it is a group's" in warnings[0]


@pytest.mark.parametrize("word", ["Participant ", "Teilnehmer/in", "Osallistuja "])
def test_blind_marking_goes_by_the_participants_number(fill, word):
    sheet = f"ID,Status,Bewertung,Bestwertung\n{word}11,x,,4\n{word}12,x,,4\n"
    lines = fill(sheet, [row(word.replace("/", "_").strip(), 3, "12")])
    assert marks_in(lines, "Bewertung") == {f"{word}12": "3"}


def test_canvas_with_two_columns_of_names(fill):
    sheet = "LastName,FirstName,ID,Section,Sums (5)\n    Points Possible,,,,8\nLovelace,Ada,11,A,\n"
    assert fill(sheet, [row("Ada Lovelace", 3)])[-1] == "Lovelace,Ada,11,A,6"


def test_a_user_called_student1_is_no_participant(fill):
    sheet = "First name,Last name,ID number,Quiz (Real),Sums (Real)\nStudent1,Test,s1,7.00,\n"
    assert fill(sheet, [row("s1", 3)], out_of=4)[-1] == "Student1,Test,s1,3"


@pytest.mark.parametrize("title", ["Scale", "Asteikko"])
def test_a_scale_is_refused_as_one(fill, title):
    with pytest.raises(InputError, match="graded on a scale"):
        fill(WORKSHEET.replace("Maximum Grade", title).replace("100.00", '"Fail\nPass"'), [])


def test_a_column_with_no_number_for_its_maximum_is_refused(fill):
    with pytest.raises(InputError, match=r"'Current Score' is '\(read only\)'"):
        fill(CANVAS, [], title="Current Score")


def test_another_file_is_refused(fill):
    with pytest.raises(InputError, match="not a Canvas gradebook"):
        fill("id,name\ns1,Ada\n", [])


@pytest.mark.parametrize(("sheet", "platform"), [(CANVAS, "canvas"), (WORKSHEET, "moodle")])
def test_a_namesake_does_not_get_the_mark_of_one_who_has_no_line(fill, sheet, platform):
    warnings = []
    lines = fill(sheet, [row("Ada Lovelace", 4, "99", platform=platform)], warnings.append)
    assert "Lovelace" not in "".join(lines)
    assert "has no line" in warnings[0]
