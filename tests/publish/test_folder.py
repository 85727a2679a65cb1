import shutil

import pytest

from coursework import CourseworkError
from coursework.cli import main
from coursework.publish import folder as module
from coursework.publish.folder import MANIFEST, install_site, other_files
from coursework.support import notebooks_folder, write_file
from tests.cli.own_lessons import write_own_lessons


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my sité"


@pytest.fixture
def publish(tmp_path, folder):
    def publish(files):
        shutil.rmtree(tmp_path / "built", ignore_errors=True)
        for name, text in files.items():
            write_file(tmp_path / "built" / name, text)
        install_site(tmp_path / "built", folder)

    return publish


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_a_new_version_replaces_the_old_and_leaves_the_rest(publish, folder):
    publish({"index.html": "1", "old/deep/a.js": "1", "files/b": "1", "files/edited": "1"})
    for name in ("CNAME", ".git/HEAD", "files/notes", "files/edited"):
        write_file(folder / name, "mine")
    publish({"index.html": "2"})
    mine = dict.fromkeys(["CNAME", ".git/HEAD", "files/notes", "files/edited"], "mine")
    assert held(folder) == mine | {"index.html": "2"}
    assert not (folder / "old").exists()


@pytest.mark.parametrize("name", ["index.html", "lab", "lab/index.html/inside"])
def test_nothing_is_written_if_something_is_in_the_way(publish, folder, name):
    write_file(folder / name, "mine")
    with pytest.raises(CourseworkError, match="Nothing was changed"):
        publish({"a.js": "1", "index.html": "1", "lab/index.html": "1"})
    assert held(folder) == {name: "mine"}


def test_an_edit_to_the_site_is_not_overwritten(publish, folder):
    publish({"index.html": "1"})
    write_file(folder / "index.html", "mine")
    with pytest.raises(CourseworkError, match=r"index\.html"):
        publish({"index.html": "2"})
    assert held(folder) == {"index.html": "mine"}


def test_a_link_is_not_followed(publish, folder, tmp_path):
    publish({"files/a": "1"})
    (folder / "files").rename(tmp_path / "elsewhere")
    (folder / "files").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(CourseworkError):
        publish({"files/a": "2"})
    publish({"index.html": "2"})
    assert held(tmp_path / "elsewhere") == {"a": "1"}


def test_a_run_that_was_cut_short_can_be_repeated(publish, folder, monkeypatch):
    def until_b(path, content):
        if path.name == "b":
            raise KeyboardInterrupt
        write_file(path, content)

    publish({"a": "1", "b": "1"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(module, "write_file", until_b)
        publish({"a": "2", "b": "2"})
    publish({"a": "3", "b": "3"})
    assert held(folder) == {"a": "3", "b": "3"}


def test_the_instructors_files_that_would_be_hosted_are_known(publish, folder):
    publish({"index.html": "1", "files/a": "1"})
    for name in ("marks.csv", ".git/HEAD", "files/answers.py"):
        write_file(folder / name, "mine")
    assert other_files(folder) == ["files/answers.py", "marks.csv"]


def test_a_folder_with_solutions_or_marks_in_it_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("coursework.publish.site.write_site", lambda *_: pytest.fail("published"))
    own = write_own_lessons(tmp_path / "mine" / "own")
    write_file(tmp_path / "term" / "class" / "nbgrader_config.py", "")
    for folder in (own, own.parent, tmp_path / "term", notebooks_folder().parent):
        assert main(["publish", str(folder), "--add", str(own)]) == 1
        assert "a folder of its own" in capsys.readouterr().err
