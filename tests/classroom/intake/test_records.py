"""From downloads of every shape to the notebooks that count for each student."""

import json
import os
import zipfile
from contextlib import contextmanager

import pytest

from coursework.classroom.course import Course
from coursework.classroom.intake import downloads
from coursework.classroom.intake.people import identify, sort_by_person
from coursework.classroom.intake.records import Archive
from coursework.classroom.intake.roster import Member, Roster
from coursework.support import InputError, LimitError


def notebook(text, assignment="sums", student_id=""):
    metadata = {"coursework": {"assignment": assignment}}
    cells = [{"cell_type": "code", "source": f"STUDENT_ID = {student_id!r}"}]
    return json.dumps({"cells": cells, "metadata": metadata, "text": text})


@pytest.fixture(params=["folder", "zip"])
def download(request, tmp_path):
    def make(files):
        if request.param == "zip":
            return zipped(tmp_path / "download.zip", files)
        for name, text in files.items():
            path = tmp_path / "download" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            os.utime(path, (10**9, 10**9))
        return tmp_path / "download"

    return make


def zipped(path, files, day=1):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(
                zipfile.ZipInfo(name, (2026, 1, day, 0, 0, 0)), text, zipfile.ZIP_DEFLATED
            )
    return path


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course").mkdir()
    return Course(tmp_path.resolve() / "course")


def collected(course, source, warn=pytest.fail, roster=()):
    Archive(course, "sums").collect(source, Roster(roster), warn)
    return records_of(course)


@contextmanager
def open_hand_ins(source, kind, roster, warn):
    with downloads.open_download(source, kind, warn) as uploads:
        identify(people := sort_by_person(uploads, roster, kind.title), roster, kind.title)
        yield people


def records_of(course):
    return {record.key: record for record in Archive(course, "sums").load()}


def counting(course, key):
    """The text of each notebook that will be marked, and the problem of each other file."""
    archive = Archive(course, "sums")
    return sorted(
        file.problem or json.loads(archive.path(key, file.digest).read_bytes())["text"]
        for file in records_of(course)[key].files
    )


def filed(course, key):
    return json.loads(course.submitted("sums", key).read_bytes())["text"]


LAYOUTS = {
    "files": {"Ada L.ipynb": "Ada L", "Zoe\u0308.IPYNB": "Zoë", "j.doe.ipynb.json": "j.doe"},
    "folders": {"ada/sums.ipynb": "ada", "bob/deep/er/work.ipynb": "bob"},
    "one folder": {"ada/sums.ipynb": "ada"},
    "wrapped": {"week 1/ada.ipynb": "ada", "week 1/bob.ipynb": "bob"},
    "wrapped folders": {"week 1/ada/sums.ipynb": "ada", "week 1/bob/sums.ipynb": "bob"},
    "wrapped, prefixed": {"w/sums_ada.ipynb": "sums_ada", "w/sums_bob.ipynb": "sums_bob"},
    "nbgrader": {"ada/sums/sums.ipynb": "ada"},
    "canvas": {
        "lovelaceada_12_340_sums.ipynb": "lovelaceada",
        "o_b_LATE_7_9_s_1_2_-1.ipynb": "o_b",
    },
    "canvas, anonymous": {"anon_x7Yz2_340_sums.ipynb": "anon"},
    "canvas, anonymous and late": {"LATE_anon_x7Yz2_340_sums.ipynb": "anon"},
    "moodle": {"Ada Lovelace_51_assignsubmission_file_/sums.ipynb": "Ada Lovelace"},
    "moodle 4": {"José Ñ_51_assignsubmission_file/sums (1).ipynb": "José Ñ"},
    "moodle, flat": {"all/Ada L_51_assignsubmission_file_my_1_2_sums.ipynb": "Ada L"},
    "numbered": {"s (1).ipynb": "s (1)", "s (2).ipynb": "s (2)"},
    "sections": {"A/ada.ipynb": "ada", "A/grace.ipynb": "grace", "B/wei.ipynb": "wei"},
    "canvas, in sections": {"A/ada_1_7_s.ipynb": "ada", "B/wei_2_8_s.ipynb": "wei"},
    "like canvas": {f"CS_101_{n}.ipynb": f"CS_101_{n}" for n in ("1001_Ada", "1002_Wei")},
    "more like canvas": {f"cs_101_{n}.ipynb": f"cs_101_{n}" for n in ("1001_ada", "1002_wei")},
    "like canvas, in a folder": {"ada/my_1_2_sums.ipynb": "ada", "bob/sums.ipynb": "bob"},
    "one student, wrapped": {"download/ada.ipynb": "ada"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_each_student_their_own_file(course, download, layout):
    files = {path: notebook(name, student_id=name) for path, name in LAYOUTS[layout].items()}
    litter = [
        "__MACOSX/._a.ipynb",
        ".DS_Store",
        "roster.csv",
        ".ipynb_checkpoints/a-checkpoint.ipynb",
    ]
    records = collected(course, download(files | dict.fromkeys(litter, "")))
    assert {key: filed(course, key) for key in records} == {n: n for n in LAYOUTS[layout].values()}


@pytest.mark.parametrize(
    "paths",
    [
        ("ada_1_100_sums-1.ipynb", "ada_1_99_sums.ipynb"),
        ("ada (1).ipynb", "ada.ipynb"),
        ("ada-Copy1.ipynb", "ada.ipynb"),
        ("ada/sums (1).ipynb", "ada/sums.ipynb"),
        ("ada_1_assignsubmission_file/hw.ipynb", "ada_1_assignsubmission_file/hw_old.ipynb"),
    ],
)
def test_every_version_in_one_download_counts(course, download, paths):
    (key,) = collected(course, download(dict(zip(paths, map(notebook, "ab"), strict=True))))
    assert counting(course, key) == ["a", "b"]


def test_identical_files_count_once(course, download):
    collected(course, download({"ada/a.ipynb": notebook("a"), "ada/sums.ipynb": notebook("a")}))
    assert counting(course, "ada") == ["a"]


def test_other_files_beside_a_notebook_do_not_count_unless_damaged(course, download):
    files = {"ada/sums.ipynb": notebook("this"), "ada/b.ipynb": notebook("other", "trees")}
    files |= {"ada/sums.pdf": "%PDF", "bob/sums.ipynb": notebook("his"), "bob/b.ipynb": ""}
    collected(course, download(files))
    assert counting(course, "ada") == ["this"]
    assert counting(course, "bob") == ["his", "not a notebook: the file is empty"]


def test_a_notebook_that_lost_its_label_is_known_by_an_answers_name(course):
    def read_id(source):
        data = json.dumps({"cells": [{"cell_type": "code", "source": source}]}).encode()
        return Archive(course, "sums", ["total"]).kind.read_id(data)

    assert read_id("STUDENT_ID = 's1'\ndef total(numbers): ...") == "s1"
    with pytest.raises(InputError, match="wrong assignment: it has nothing of sums"):
        read_id("def other(): ...")


def test_namesakes_stay_apart_from_one_download_to_the_next(course, tmp_path):
    first = {"Li Wei_9_assignsubmission_file/a.ipynb": notebook("nine")}
    second = {"Li Wei_1_assignsubmission_file/a.ipynb": notebook("one"), **first}
    collected(course, zipped(tmp_path / "1.zip", first))
    records = collected(course, zipped(tmp_path / "2.zip", second))
    assert {key: filed(course, key) for key in records} == {"Li Wei": "nine", "Li Wei-1": "one"}


def test_a_file_sent_later_replaces_the_platforms_which_is_kept(course, tmp_path):
    collected(course, zipped(tmp_path / "1.zip", {"ada_5_6_sums.ipynb": notebook("first")}))
    (tmp_path / "ada.ipynb").write_text(notebook("second"))
    (record,) = collected(course, tmp_path / "ada.ipynb", print).values()
    assert (record.sender.platform_id, filed(course, "ada")) == ("5", "second")
    kept = (course.root / "submitted/ada/sums/earlier").iterdir()
    assert {json.loads(path.read_bytes())["text"] for path in kept} == {"first", "second"}


def test_a_copys_name_on_a_namesakes_notebook_loses_neither(course, download):
    ids = {"Li Wei": "s1", "Li Wei (1)": "s2", "Li Wei (2)": "s1"}
    files = {f"{name}.ipynb": notebook(name, student_id=ids[name]) for name in ids}
    records = collected(course, download(files))
    assert sorted(counting(course, key) for key in records) == [
        ["Li Wei", "Li Wei (2)"],
        ["Li Wei (1)"],
    ]


def test_an_email_is_not_replaced_by_a_download_that_may_be_older(course, tmp_path):
    (tmp_path / "ada.ipynb").write_text(notebook("fix"))
    collected(course, tmp_path / "ada.ipynb")
    collected(course, zipped(tmp_path / "1.zip", {"ada_5_6_sums.ipynb": notebook("first")}), print)
    assert counting(course, "ada") == ["first", "fix"]


def test_a_kept_notebook_that_is_given_alone_is_its_owners(course, download):
    source = download({"ada/a.ipynb": notebook("a"), "ada/sums.ipynb": notebook("b")})
    for file in collected(course, source)["ada"].files:
        collected(course, Archive(course, "sums").path("ada", file.digest))
        assert list(collected(course, source)) == ["ada"]
        assert counting(course, "ada") == [filed(course, "ada")]
    assert filed(course, "ada") == "b"


@pytest.mark.parametrize("first", ["ada.ipynb", "ada.pdf"])
def test_an_old_download_given_again_does_not_undo_a_resubmission(
    course, download, tmp_path, first
):
    source = download({first: notebook("first"), "bob.ipynb": notebook("bob")})
    collected(course, source)
    (tmp_path / "ada.ipynb.json").write_text(notebook("second"))
    collected(course, tmp_path / "ada.ipynb.json")
    collected(course, source)
    assert counting(course, "ada") == ["second"]


def test_a_notebook_given_alone_always_counts(course, tmp_path):
    for text in ("first", "second", "first"):
        (tmp_path / "ada.ipynb").write_text(notebook(text))
        collected(course, tmp_path / "ada.ipynb")
        assert filed(course, "ada") == text


def test_awkward_names_get_safe_and_distinct_keys(course, tmp_path):
    names = ["a*", "a?", "a+b", "x[1]", ".dot", "<b>", "Ann", "ann", "CON", "é" * 200]
    source = zipped(
        tmp_path / "d.zip",
        {f"{name}.ipynb": notebook(name, student_id=at) for at, name in enumerate(names, 1)},
    )
    records = collected(course, source)
    assert sorted(filed(course, key) for key in records) == sorted(names)
    assert len({key.casefold() for key in records}) == len(names)
    assert not any(set(key) & set("*?[]<>") or key[0] == "." for key in records)


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_that_does_not_say_how_its_names_are_encoded(course, tmp_path, encoding):
    name = "José".encode(encoding)
    path = zipped(tmp_path / "d.zip", {"Q" * len(name) + ".ipynb": notebook("")})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(name), name))
    assert list(collected(course, path)) == ["José"]


def test_a_zip_writes_nothing_outside(course, tmp_path):
    escapes = ["../out.ipynb", "a/../../out.ipynb", "..\\out.ipynb", f"/{tmp_path}/out.ipynb"]
    source = zipped(tmp_path / "d.zip", dict.fromkeys([*escapes, "ada.ipynb"], notebook("")))
    warnings = []
    assert list(collected(course, source, warnings.append)) == ["ada"]
    assert len(warnings) == len(escapes)
    assert not list(tmp_path.rglob("out*"))


def test_a_zip_cannot_fill_the_disk(course, tmp_path, monkeypatch):
    files = {"big.ipynb": " " * 26_000_000, "ada/data": " " * 10**7, "ada/a.ipynb": notebook("")}
    source = zipped(tmp_path / "d.zip", files)
    assert collected(course, source)["big"].files[0].problem.startswith("too large")
    assert sum(path.stat().st_size for path in course.root.rglob("*.*")) < 10_000
    monkeypatch.setattr(downloads, "MAX_TOTAL", 10)
    with pytest.raises(LimitError, match="give it in parts"):
        collected(course, source)


def test_a_damaged_member_costs_only_its_owner(course, tmp_path):
    source = zipped(tmp_path / "d.zip", {"ada.ipynb": notebook("a"), "bob.ipynb": notebook("b")})
    data = bytearray(source.read_bytes())
    data[45] ^= 0xFF
    source.write_bytes(data)
    assert collected(course, source)["ada"].files[0].problem.startswith("the file cannot be read")
    assert filed(course, "bob") == "b"


@pytest.mark.sandbox  # and so not on Windows, where making a link needs special rights
def test_a_link_is_not_followed(course, inbox, tmp_path):
    (tmp_path / "private").write_text(notebook("private"))
    (inbox / "eve.ipynb").symlink_to(tmp_path / "private")
    (inbox / "ada.ipynb").write_text(notebook(""))
    warnings = []
    assert list(collected(course, inbox, warnings.append)) == ["ada"]
    assert "eve.ipynb" in warnings[0]


def test_the_wrong_source_is_refused(course, inbox, tmp_path):
    (inbox / "notes.txt").write_text("Hello")
    for source, reason in [
        (tmp_path / "absent", "does not exist"),
        (inbox, "no notebooks"),
        (inbox / "notes.txt", "not a folder, a zip or a notebook"),
        (course.root, "holds the course itself"),
    ]:
        with pytest.raises(InputError, match=reason):
            collected(course, source)


def test_another_assignments_download_is_refused_whole(course, tmp_path):
    files = {"ada.ipynb": notebook("a"), "bob.ipynb": notebook("b"), "cy.ipynb": notebook("c")}
    before = collected(course, zipped(tmp_path / "1.zip", files))
    files = dict.fromkeys(files, notebook("", "trees")) | {"cy.ipynb": notebook("later")}
    with pytest.raises(InputError, match=r"not sums for 2 of its 3 students \(it is 'trees'\)"):
        collected(course, zipped(tmp_path / "2.zip", files))
    assert (records_of(course), filed(course, "cy")) == (before, "c")


def test_a_file_that_cannot_be_marked_replaces_nothing_and_is_noted(course, tmp_path):
    first = {"ada.ipynb": notebook("a"), "bob.ipynb": notebook("b")}
    collected(course, zipped(tmp_path / "1.zip", first))
    second = zipped(tmp_path / "2.zip", {"ada.pdf": "%PDF", "bob.ipynb": notebook("b")})
    collected(course, second)
    assert counting(course, "ada") == ["a", "not a notebook: ada.pdf"]
    assert filed(course, "ada") == "a"


def test_the_right_download_mends_a_folder_that_has_the_wrong_one(course, tmp_path):
    right = zipped(tmp_path / "1.zip", {"ada.ipynb": notebook("right")})
    collected(course, right)
    course.submitted("sums", "ada").write_text(notebook("wrong", "trees"))
    collected(course, right)
    assert filed(course, "ada") == "right"


def test_canvass_numbers_say_which_download_is_the_later(course, tmp_path):
    for version, text, kept in [(20, "b", "b"), (10, "a", "b"), (30, "c", "c"), (40, "b", "b")]:
        files = {f"ada_1_{version}_sums.ipynb": notebook(text)}
        collected(course, zipped(tmp_path / "d.zip", files), print)
        assert filed(course, "ada") == kept


@pytest.mark.parametrize(
    ("path", "history"),
    [
        ("ada_1_assignsubmission_file/a.ipynb", [(20, "b", "b"), (10, "a", "b"), (30, "c", "c")]),
        ("ada_1_assignsubmission_file/a.ipynb", [(1, "a", "a"), (2, "b", "b"), (3, "a", "a")]),
        # Equal dates, or those of plain files against the order of giving, order nothing.
        ("ada_1_assignsubmission_file/a.ipynb", [(1, "a", "a"), (1, "b", "b"), (1, "a", "ab")]),
        ("ada.ipynb", [(1, "a", "a"), (2, "b", "b"), (1, "a", "b"), (3, "a", "ab")]),
        ("ada.ipynb", [(2, "b", "b"), (1, "a", "ab"), (3, "c", "c")]),
    ],
)
def test_dates_order_downloads_only_where_they_can_be_trusted(course, tmp_path, path, history):
    for day, text, counted in history:
        collected(course, zipped(tmp_path / "d.zip", {path: notebook(text)}, day), print)
        assert "".join(counting(course, "ada")) == counted


ROSTER = [Member(("s1",), "Grace Hopper"), Member(("s2",), "Li Wei"), Member(("s3",), "Li Wei")]
GRACE = "hoppergrace_11_5_sums"


@pytest.mark.parametrize(
    ("first", "second", "roster", "rows"),
    [
        ((GRACE, "s1"), ("Grace Hopper", ""), [], 1),
        ((GRACE, "s1"), ("hopper_sums_v2", "s1"), [], 1),
        ((GRACE, "s9"), ("Grace Hopper", "s1"), ROSTER, 1),
        ((GRACE, "s1"), ("S1", ""), ROSTER, 1),
        ((GRACE, "s1"), ("sums", "s1"), [], 1),
        ((GRACE, "s1"), ("sums", "s1"), ROSTER, 1),
        ((GRACE, "s1"), ("murraygrace_11_6_sums", "s1"), [], 1),
        (("anon_x7Yz2_5_sums", "s1"), (GRACE, "s1"), [], 1),
        (("Participant_4_assignsubmission_", ""), ("Grace_4_assignsubmission_", "s1"), [], 1),
        (("Grace Hopper", "s1"), (GRACE, "s1"), [], 1),
        # A copy, namesakes, and two files that no one renamed.
        ((GRACE, "s1"), ("Eve Smith", "s1"), [], 2),
        ((GRACE, "s1"), ("Eve Hopper", "s1"), ROSTER, 2),
        ((GRACE, "s1"), ("Li Wei", "s1"), ROSTER, 2),
        (("Li Wei", "s2"), ("Li Wei", "s3"), ROSTER, 2),
        (("sums", "s2"), ("sums", "s3"), [], 2),
        (("sums", ""), ("sums", ""), [], 2),
        (("Li Wei", "s2"), ("Li Wei", "s3"), [], 2),
    ],
)
def test_one_person_is_one_row(course, tmp_path, first, second, roster, rows):
    for text, (name, typed) in {"first": first, "second": second}.items():
        (tmp_path / f"{name}.ipynb").write_text(notebook(text, student_id=typed))
        records = collected(course, tmp_path / f"{name}.ipynb", print, roster)
    assert sorted(filed(course, key) for key in records) == ["first", "second"][-rows:]


def test_one_person_is_one_row_within_a_download(course, download):
    files = {f"{name}.ipynb": notebook(name, student_id="s1") for name in (GRACE, "Grace Hopper")}
    source = download(files)
    for _ in range(2):
        assert list(collected(course, source)) == ["hoppergrace"]
        assert counting(course, "hoppergrace") == ["Grace Hopper", GRACE]


@pytest.mark.parametrize("date", ["2027_01_04", "04_01_2027", "2027-01-04"])
def test_a_date_in_a_name_is_neither_canvass_numbers_nor_another_person(course, tmp_path, date):
    collected(course, zipped(tmp_path / "1.zip", {"hoppergrace_11_501_s.ipynb": notebook("old")}))
    emailed = tmp_path / f"Grace Hopper_{date}.ipynb"
    emailed.write_text(notebook("new"), encoding="utf-8")
    assert list(collected(course, emailed, [].append)) == ["hoppergrace"]
    assert filed(course, "hoppergrace") == "new"


def test_a_student_who_mends_their_id_on_the_platform_is_not_taken_for_two(course, tmp_path):
    for version, typed in enumerate(["s1", "s9"], start=501):
        files = {f"ada_11_{version}_s.ipynb": notebook(typed, student_id=typed)}
        collected(course, zipped(tmp_path / "download.zip", files), warn=pytest.fail)
    assert filed(course, "ada") == "s9"


GRADESCOPE = """\
---
submission_101:
  :submitters:
  - :name: Grace Hopper
    :sid: 0017
    :email: grace@example.org
  :created_at: 2027-01-04 10:00:00.000000000 Z
  :score: 5.0
submission_102:
  :submitters:
  - :name: Li Wei
    :sid:
    :email: li@example.org
  - :name: A. Lovelace
    :sid: s4
    :email: ada@example.org
"""


def test_gradescopes_export_names_its_students_and_groups(course, download):
    files = {
        "export/submission_101/sums.ipynb": notebook("hers", student_id="17"),
        "export/submission_102/work/sums.ipynb": notebook("theirs", student_id="s4"),
        "export/submission_metadata.yml": GRADESCOPE,
    }
    roster = [Member(("17",), "G. Hopper"), Member(("s4",), "Ada Lovelace")]
    roster += [Member(("s2",), "Li Wei"), Member(("s3",), "Li Wei", "li@example.org")]
    kind = Archive(course, "sums").kind
    with open_hand_ins(download(files), kind, Roster(roster), pytest.fail) as people:
        found = [(each.sender.name, each.roster_id, each.flags + each.id_flags) for each in people]
    assert found == [("Grace Hopper", "17", []), ("Li Wei and A. Lovelace", "s3 s4", [])]
    files["export/submission_101/sums.ipynb"] = notebook("hers", student_id="71")
    with open_hand_ins(download(files), kind, Roster(), pytest.fail) as people:
        assert [len(each.id_flags) for each in people] == [1, 0]
    with pytest.raises(InputError, match="does not list the submitters"):
        collected(course, download(files | {"export/submission_metadata.yml": "a: ["}))


def test_any_kind_of_file_can_be_sorted_by_person(download):
    kind = downloads.Kind("progress file", "progress", (".json",), lambda data: data.decode()[:2])
    files = {"Grace Hopper/progress.json": "s1 done", "eve_progress.json": "s9", "Li Wei.pdf": ""}
    with open_hand_ins(download(files), kind, Roster(ROSTER[:2]), pytest.fail) as people:
        grace, eve, li = people
        assert (grace.members, grace.uploads[0].entry.read()) == ((ROSTER[0],), b"s1 done")
    assert (eve.id, eve.flags) == ("s9", ["not on the roster"])
    assert (li.roster_id, li.files[0].problem) == ("s2", "not a progress file: Li Wei.pdf")
