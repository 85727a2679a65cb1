"""What Python decides for the browser edition: restoring a download, and the news of an upgrade."""

import io
import json
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from coursework import CourseworkError
from coursework.cli import lessons
from coursework.cli.lessons import PROGRESS, restore_for_browser, update_lessons
from coursework.exercises import progress_log
from coursework.support import write_file

A, B = "01-a.ipynb", "02-b.ipynb"


def write(path, source):
    write_file(path, nbformat.writes(new_notebook(cells=[new_code_cell(source)])))


def sources():
    notebooks = {path.name: json.loads(path.read_bytes()) for path in Path().glob("*.ipynb")}
    return {name: "".join(each["cells"][0]["source"]) for name, each in notebooks.items()}


def zipped(folder, top="recursion-course"):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in folder.rglob("*"):
            archive.write(path, Path(top, path.relative_to(folder)))
    return content.getvalue()


def restore(archive):
    changes = restore_for_browser(archive)
    for path, content, _ in changes:
        if path:
            write_file(Path(path), content)
    return [line for _, _, line in changes]


@pytest.fixture
def course(tmp_path):
    write(tmp_path / "course" / A, "a")
    write(tmp_path / "course" / B, "b")
    return tmp_path / "course"


@pytest.fixture
def there(course, tmp_path, monkeypatch):
    """The other device's folder. This device's is the current one."""
    for name in ("here", "there"):
        update_lessons(course, tmp_path / name)
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "there"


@pytest.mark.parametrize("top", ["recursion-course", "", "zipped again/recursion-course 2"])
def test_work_comes_back_and_replaces_no_work(there, top):
    write(there / A, "a, there")
    write(there / B, "b, there")
    write_file(there / "notes" / "picture.png", b"\x89\xff")
    write(Path(B), "b, here")
    restore(zipped(there, top))
    expected = {A: "a, there", B: "b, here", "02-b-restored.ipynb": "b, there"}
    assert sources() == expected
    assert Path("notes/picture.png").read_bytes() == b"\x89\xff"
    assert restore(zipped(there, top)) == ["All the work in that zip is already here."]
    write(there / B, "b, later")
    restore(zipped(there, top))
    assert sources() == expected | {"02-b-restored-2.ipynb": "b, later"}


def test_an_old_download_does_not_bring_back_old_lessons(course, there, tmp_path, monkeypatch):
    write(there / A, "a, edited")
    write(course / A, "a2")
    write(course / B, "b2")
    update_lessons(course, tmp_path / "later")
    monkeypatch.chdir(tmp_path / "later")
    restore(zipped(there))
    assert sources() == {A: "a, edited", "01-a-new.ipynb": "a2", B: "b2"}


def test_progress_is_merged_once(there):
    assert PROGRESS == progress_log.FILE_NAME
    write_file(there / PROGRESS, "\nboth\ntry\ntry")
    write_file(Path(PROGRESS), "\nboth\nhere")
    for _ in range(2):
        restore(zipped(there))
        assert Path(PROGRESS).read_text() == "\nboth\nhere\ntry\ntry"


def test_another_kind_of_file_is_refused(course):
    for archive in (zipped(course), b"no zip at all"):
        with pytest.raises(CourseworkError, match="not a zip that"):
            restore(archive)


def test_a_lesson_that_arrives_from_the_site_is_announced(course, there, monkeypatch):
    monkeypatch.setattr(lessons, "notebooks_folder", lambda: course)
    for folder in (course, Path()):
        write(folder / "03-c.ipynb", "c")
    news = [line for _, _, line in lessons.changes_for_browser() if line]
    assert news == ["New or updated: 03-c.ipynb"]
