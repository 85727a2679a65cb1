"""The students' route: a built wheel, outside the checkout."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from coursework.cli.lessons import lessons_in
from tests.browser.lab import running_lab

ROOT = Path(__file__).parents[2]
LESSONS = [path.name for path in lessons_in(ROOT / "notebooks")]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_the_lessons_and_no_tests(installed):
    assert [path.name for path in lessons_in(installed / "coursework" / "notebooks")] == LESSONS
    assert len(LESSONS) >= 10
    assert list(installed.rglob("tests")) == []


def test_lab_serves_the_students_own_copy_behind_a_token(installed, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(installed))
    command = (sys.executable, "-m", "coursework", "lab", "--")
    with running_lab(tmp_path, tmp_path, command) as (address, token):
        with pytest.raises(HTTPError, match="403"):
            urlopen(f"{address}/api/contents")
        with urlopen(f"{address}/api/contents?token={token}") as reply:
            listing = json.load(reply)["content"]
    assert sorted(entry["name"] for entry in listing) == LESSONS
    assert [path.name for path in lessons_in(tmp_path / "recursion-course")] == LESSONS
