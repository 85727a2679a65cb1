"""The autograder's zip, unpacked and run as Gradescope does it."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import psutil
import pytest

from coursework.classroom import gradescope
from tests.classroom.sums import TOTAL, solved

pytestmark = pytest.mark.sandbox

ADA = {"users": [{"name": "Ada Lovelace", "email": "Ada@example.edu", "id": 7}]}
HOARD = "hoard = []\nwhile True: hoard.append(b'x' * 2**24)"


@pytest.fixture
def root(course, run, tmp_path):
    """Gradescope's folder, with the autograder in it and no submission yet."""
    course.marks().mkdir(exist_ok=True)
    course.marks("roster.csv").write_text("name,id,email\nAda Lovelace,s1,ada@example.edu\n")
    assert "Autograder Points to 5" in run("class", "gradescope", "sums")
    root = tmp_path / "autograder"
    with ZipFile(course.root / "gradescope" / "sums.zip") as archive:
        for member in archive.infolist():
            Path(archive.extract(member, root / "source")).chmod(member.external_attr >> 16)
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission_metadata.json").write_text(json.dumps(ADA))
    return root


@pytest.fixture
def mark(root, sandbox, monkeypatch):
    borrowed = SimpleNamespace(run=sandbox.run, close=lambda: None)
    monkeypatch.setattr(gradescope, "proven_sandbox", lambda *_, **__: borrowed)

    def mark(paper):
        paper.save(root / "submission" / "mine.ipynb")
        return gradescope.results_of(root, "sums")

    return mark


def run_autograder(root):
    """Run it within Gradescope's memory. Root, as on Gradescope, is given no bubblewrap."""
    (root / "bin").mkdir()
    for program in (
        "bash",
        "dirname",
        "mkdir",
        "readlink",
        "timeout",
        *["bwrap"] * bool(os.geteuid()),
    ):
        (root / "bin" / program).symlink_to(shutil.which(program))
    process = psutil.Popen("./run_autograder", cwd=root, env={"PATH": str(root / "bin")})
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            children = process.children(recursive=True)
            peak = max(peak, sum(child.memory_info().rss for child in children))
        time.sleep(0.02)
    print(f"The peak was {peak / 10**6:.0f} MB.")
    assert (process.returncode, peak < 768 * 10**6) == (0, True)
    return json.loads((root / "results" / "results.json").read_bytes())


def seen_at_once(results):
    return [results["output"], *(t for t in results["tests"] if t["visibility"] == "visible")]


def test_a_failure_on_a_hidden_input_looks_like_a_pass_until_it_is_published(course, mark):
    right = mark(solved(course, "s1"))
    question = solved(course, "s1").questions["total"]
    known = sorted({number for (numbers,) in question.exercise(0).cases() for number in numbers})
    overfitted = TOTAL.replace("numbers[0] +", f"numbers[0] * (numbers[0] in {known}) +")
    wrong = mark(solved(course, "s1").answer("total", overfitted))
    assert (right["score"], wrong["score"]) == (5, 3)
    assert seen_at_once(wrong) == seen_at_once(right)
    assert "NEEDS STAFF" not in json.dumps([right, wrong])


def test_a_doubt_asks_for_staff_and_has_no_score(course, mark):
    notice, *_, total, _ = mark(solved(course, "s1").answer("total", f"import gone\n{TOTAL}"))[
        "tests"
    ]
    assert notice["name"].startswith("NEEDS STAFF")
    assert "total, as it needs a package" in notice["output"]
    assert (total["name"], "score" in total) == ("total: NEEDS STAFF", False)
    assert "STUDENT_ID, which is blank" in str(seen_at_once(mark(solved(course, ""))))
    assert "NEEDS STAFF: the id 's2' is not this student's" in mark(solved(course, "s2"))["output"]


def test_of_two_notebooks_neither_is_chosen(course, root, mark):
    solved(course, "s1").answer("total", "").save(root / "submission" / "old.ipynb")
    output = mark(solved(course, "s1"))["output"]
    assert output.startswith("NEEDS STAFF")
    assert "has mine.ipynb and old.ipynb" in output


def test_a_notebook_with_another_classs_variants_is_not_marked(course, mark):
    paper = solved(course, "s1")
    setup = next(cell for cell in paper.cells if cell["id"] == "setup")
    edition = paper.notebook["metadata"]["coursework"]["edition"]
    setup["source"] = "".join(setup["source"]).replace(edition, "000000")
    assert "from another class or release" in mark(paper)["output"]


def test_a_crash_still_writes_results(root):
    assert run_autograder(root)["output"].startswith("NEEDS STAFF")  # nothing is installed


def test_the_zip_is_not_released_and_needs_a_release(course, root, run):
    assert [path.name for path in course.release("sums").parent.iterdir()] == ["sums.ipynb"]
    assert "class release trees" in run("class", "gradescope", "trees", status=1)


@pytest.mark.audit
def test_both_scripts_from_the_zip_to_the_results(course, root):
    """The notebook plots, fills its memory and looks for the course. One answer is wrong."""
    path = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
    subprocess.run(["bash", root / "source/setup.sh"], env=os.environ | {"PATH": path}, check=True)
    paths = [
        str(root / "source" / each)
        for each in ("course/secret.txt", "coursework/course/lesson01.py")
    ]
    look = f"import os\nassert os.getuid() and not any(map(os.path.exists, {paths}))"
    plot = "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('a.png')"
    paper = solved(course, "s1").answer("total", "\n".join([look, plot, TOTAL])).add(HOARD)
    paper.answer("stairs", "def stairs(n): stairs(n)").save(root / "submission" / "my work.ipynb")
    results = run_autograder(root)
    assert results["score"] == 2, results
    assert [(test["name"], test["visibility"]) for test in results["tests"]] == [
        ("total, on the visible inputs: Passed", "visible"),
        ("stairs, on the visible inputs: Never stops", "visible"),
        ("total: Passed", "after_published"),
        ("stairs: Never stops", "after_published"),
    ]
