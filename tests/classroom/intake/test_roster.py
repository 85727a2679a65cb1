"""The roster, and what it says about each submission's id."""

import pytest
from openpyxl import Workbook

from coursework.classroom.intake.downloads import File, Sender
from coursework.classroom.intake.people import Person, identify
from coursework.classroom.intake.roster import Member, Roster, read_roster
from coursework.classroom.student.notebook import plain_id
from coursework.support import InputError

ROSTERS = {
    "plain": "id,name\ns1,Ada Lovelace\ns2,José Núñez\n",
    "excel": "\ufeffsep=;\r\nName;Student ID;;\r\nAda Lovelace;S1;;\r\n;;;\r\nJosé Núñez; s2;;\r\n",
    "titled": "Recursion, spring\n\nStudent_ID\tFull name\ns1\tAda  Lovelace\ns2\tJose Nunez\n",
    "repeated": "id,name\ns1,Ada Lovelace\nid,name\ns2,José Núñez\ns2,José Núñez",
    "moodle": "First name,Last name,ID number\nAda,Lovelace,s1\nJose\u0301,Núñez,s2\n",
    "total": "First name,Last name,ID number\nAda,Lovelace,s1\nJosé,Núñez,s2\nTotal,,2\n",
    "bare total": "id,name\ns1,Ada Lovelace\ns2,José Núñez\nTOTAL:,\n",
    "german": "Vorname,Nachname,ID-Nummer,E-Mail-Adresse\nAda,Lovelace,s1,\nJosé,Núñez,s2,\n",
    "german worksheet": "ID;Vollständiger Name;Matrikelnummer\n"
    "Teilnehmer/in7;Ada Lovelace;s1\nTeilnehmer/in8;José Núñez;s2\n",
    "canvas, two names": "LastName,FirstName,ID,SIS Login ID,Section\n  Points Possible,,,,\n"
    "Lovelace,Ada,7,s1,A\nNúñez,José,8,s2,A\nStudent,Test,9,5f3a,A\n",
    "canvas": "Student,ID,SIS User ID,Section\n  Points Possible,,,\n"
    '"Lovelace, Ada",7,s1,A\n"Núñez, José",8,s2,A\n"Student, Test",9,,A\n',
}


@pytest.mark.parametrize("form", ROSTERS)
def test_every_form_of_roster_gives_the_same_ids(tmp_path, form):
    (tmp_path / "roster.csv").write_bytes(ROSTERS[form].encode())
    roster = read_roster(tmp_path / "roster.csv")
    names = ["Ada Lovelace", "lovelaceada", "S1", "núñezjosé", "José Núñez", "Bob"]
    found = [
        [plain_id(each.written_id()) for each in roster.authors(Sender(name), [], "")]
        for name in names
    ]
    assert found == [["s1"]] * 3 + [["s2"]] * 2 + [[]]
    assert len(roster.members) == 2


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"s1,Ada\n", "no header row"),
        (b"id,name\n", "no students"),
        (b"id,name\ns1,Ada\nS1,Bob\n", "row 3: the id 's1' is on an earlier row"),
        (b"id,name\n,Ada\n", "row 2: 'Ada' has no id"),
        (b"id,name\n1.23E+11,Ada\n", "rounded"),
        (b"ID,Name\nTeilnehmer/in7,Ada\n", "participant numbers"),
    ],
)
def test_a_doubtful_roster_is_refused(tmp_path, data, reason):
    (tmp_path / "roster.csv").write_bytes(data)
    with pytest.raises(InputError, match=reason):
        read_roster(tmp_path / "roster.csv")


def test_an_id_that_lost_its_leading_zeros_is_the_same_id(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\n123,Ada\n")
    assert identities({"Ada": plain_id("00123")}, read_roster(tmp_path / "roster.csv").members) == {
        "Ada": ("123", "")
    }


def person(sender, *typed):
    return Person(sender, [File("", typed_id=each) for each in typed])


def identities(typed, roster=(), sheet=()):
    people = {name: person(Sender(name.strip()), *typed[name].split()) for name in typed}
    identify(list(people.values()), Roster(roster), "trees", Roster(sheet))
    return {name: (each.id, "; ".join(each.id_flags + each.flags)) for name, each in people.items()}


def test_evidence_that_disagrees_is_flagged():
    assert (
        identities({"ada": "s1 s2"})["ada"][1] == "conflicting id: their files have 's1' and 's2'"
    )
    found = identities({"Li Wei": "s1", "wei_li_trees": "s2", "Li Wei (1)": "s3"})
    assert [flags for _, flags in found.values()] == [
        "another submission has the same name"
    ] * 2 + [""]


def test_with_no_roster_a_sheet_can_contradict_an_id():
    sheet = [Member(("s1",), "Lovelace, Ada"), Member(("s2",), "Wei, Li")]
    assert identities({"ada": "s1"}, sheet=sheet) == {"ada": ("s1", "")}
    assert (
        "'s7' is not the id" in identities({"ada": "s1", "Li Wei": "s7"}, sheet=sheet)["Li Wei"][1]
    )
    assert (
        "'s2' is on the class list under another"
        in identities({"ada": "s2"}, sheet=sheet)["ada"][1]
    )


def test_without_a_roster_the_typed_id_counts_and_doubts_are_flagged():
    found = identities({"a": "s1", "b": "", "c": "s3", "d": "s3", "e": "a", "f": "f"})
    assert (found["a"], found["f"]) == (("s1", ""), ("f", ""))
    assert found["b"] == ("", "blank id: the questions that vary were not marked")
    assert found["c"] == found["d"] == ("s3", "duplicated id: another submission also has 's3'")
    assert found["e"][1] == "conflicting id: 'a' is another student's"


def test_with_a_roster_its_id_counts():
    roster = [Member(("s1",), "a"), Member(("s2",), "b"), Member(("s3",), "c")]
    assert identities({"a": "s1", "b": "", "c": "s9", "d": "s4"}, roster) == {
        "a": ("s1", ""),
        "b": ("s2", "blank id, so marked for the roster's 's2'"),
        "c": ("s3", "conflicting id: 's9' was typed, so marked for the roster's 's3'"),
        "d": ("s4", "not on the roster"),
    }


def test_namesakes_are_told_apart_by_their_ids():
    roster = [Member(("s1",), "Li Wei"), Member(("s2",), "Li Wei")]
    assert identities({"Li Wei": "s2", "Li Wei ": "s1"}, roster) == {
        "Li Wei": ("s2", ""),
        "Li Wei ": ("s1", ""),
    }
    assert identities({"Li Wei (1)": "s1"}, roster) == {"Li Wei (1)": ("s1", "")}


def test_a_roster_is_read_as_excel_saves_it(tmp_path):
    (tmp_path / "roster.csv").write_bytes("id,name\r\n1902,José O’Núñez\r\n".encode("cp1252"))
    book = Workbook()
    for row in (["Spring"], [], ["id", "name"], [1902, "José O’Núñez"]):
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    for name in ("roster.csv", "roster.xlsx"):
        assert read_roster(tmp_path / name).members == [
            Member(("1902",), "José O’Núñez", groups=("",))
        ]


def test_the_column_that_the_class_typed_is_the_id(tmp_path):
    rows = "Student,ID,SIS User ID,SIS Login ID,Section\na,7,100,al,A\nb,8,101,bo,A\nc,9,102,cy,A"
    (tmp_path / "roster.csv").write_text(rows)
    assert identities(
        {"a": "al", "b": "bo", "c": ""}, read_roster(tmp_path / "roster.csv").members
    ) == {
        "a": ("al", ""),
        "b": ("bo", ""),
        "c": ("cy", "blank id, so marked for the roster's 'cy'"),
    }


def test_a_file_with_part_of_a_name_and_its_own_id_is_that_students():
    roster = [Member(("s1",), "Ada Lovelace")]
    assert identities({"ada_trees": "s1"}, roster) == {"ada_trees": ("s1", "")}


def test_anonymous_work_is_matched_by_its_id_and_a_groups_by_its_name():
    roster = [Member((f"s{n}",), f"n{n}", groups=("Team A",) * (n > 1)) for n in (1, 2, 3)]
    blind, team = Sender("Teilnehmer/in", "4", "moodle"), Sender("Team A", "12", "moodle")
    identify(people := [person(blind, "s1"), person(team, "s3")], Roster(roster), "trees")
    assert [(each.id, each.members, each.flags + each.id_flags) for each in people] == [
        ("s1", (roster[0],), []),
        ("s3", (roster[1], roster[2]), []),
    ]
