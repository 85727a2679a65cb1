"""A course folder that release 0.2.0 marked still opens, and each mark that moves is listed.

That release wrote all of `format2-course.zip`, which may not be made again. Its class handed in
`sums` through Canvas, whose latest download is there too:

    Ada    has a manual mark and a comment.
    José   emailed a fix that imports a file which came with the release.
    Grace  uploaded her answers with the blank release, which was marked instead.
    Alan   later uploaded a PDF, and his earlier mark stayed final.
    Li     resubmitted after a comment, and has had a status that could not be cleared.
    Eve    was withdrawn.
"""

import shutil
from pathlib import Path

import pytest

from coursework.cli import main
from tests.classroom.papers import read_csv

pytestmark = pytest.mark.sandbox


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Marks in the stored course. Gives what was printed, and each student's score and status."""
    shutil.unpack_archive(Path(__file__).with_name("format2-course.zip"), tmp_path)
    monkeypatch.chdir(tmp_path / "course")

    def grade(name, *source):
        assert main(["class", "grade", name, *source]) == 0
        rows = read_csv(Path("grades", f"{name}.csv"))
        marks = {row["student"].split()[-1]: (row["score"], row["status"][:29]) for row in rows}
        return "".join(capsys.readouterr()), marks

    return grade


def test_marks_stay_unless_they_rested_on_a_guess(grade):
    printed, marks = grade("sums")
    assert marks == {
        "Ada": ("6.5", "ok"),
        "José": ("8", "ok"),
        "Grace": ("0", "another file cannot be marked"),
        "Alan": ("8", "another file cannot be marked"),
        "Li": ("8", "ok"),
        "Eve": ("", "missing"),
    }
    assert "Marks that moved" not in printed
    assert "Wei, Li: The comment on total was written for an earlier answer." in printed
    assert "sums-moodle.csv is out of date" in printed  # as that release did not ask its maximum
    assert "start from zero" in Path("feedback/lovelaceada/sums/sums.html").read_text("utf-8")
    lines = read_csv(Path("grades/sums-canvas.csv"))
    assert [line["Sums (9)"] for line in lines] == ["90", "65", "80", "80"]

    printed, again = grade("sums", "../download.zip")
    assert again == marks | {"Grace": ("5", "to be marked by hand: essay")}
    assert "(2)\n  hoppergrace, total: 0 -> 2\n  hoppergrace, stairs: 0 -> 3\n" in printed


def test_a_released_assignment_is_marked_as_before(grade):
    assert grade("backtracking", "../late/Grace Hopper.ipynb")[1]["Grace"] == ("17", "ok")
