"""The students' wheel, and what `publish` says when it cannot work."""

import os
import subprocess
import sys
import zipfile
from importlib.metadata import distributions, requires

import pytest

from coursework import CourseworkError, __version__
from coursework.cli import main
from coursework.cli.lessons import lessons_in
from coursework.cli.material import gather_material
from coursework.publish import downloads, runtime
from coursework.publish.wheels import write_students_wheel, write_wheel
from coursework.support import notebooks_folder, write_file
from tests.publish.leaks import ROOT, leaks


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    lessons = gather_material(notebooks_folder()).files
    return write_students_wheel(lessons, tmp_path_factory.mktemp("wheel"))


def test_it_holds_no_oracle_or_model_answer(wheel):
    assert list(leaks([wheel])) == []


def test_the_search_would_find_them():
    secret = [*(ROOT / "notebooks" / "assignments").glob("*.py"), *ROOT.glob("solutions/*.py")]
    assert list(leaks(secret)) == [path.name for path in secret]


def test_pip_installs_it_for_a_student_but_not_for_marking(wheel, tmp_path):
    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "packages")}
        options = {"cwd": tmp_path, "env": environment, "capture_output": True, "text": True}
        return subprocess.run([sys.executable, "-m", *command], **options)

    pip = run("pip", "install", "--no-index", "--no-deps", "--no-compile", "-t", "packages", wheel)
    assert f"recursion-coursework-{__version__}" in pip.stdout
    (installed,) = distributions(path=[str(tmp_path / "packages")])
    assert installed.requires == requires("recursion-coursework")
    assert run("coursework", "copy").returncode == 0
    copied, lessons = lessons_in(tmp_path / "recursion-course"), lessons_in(notebooks_folder())
    assert [path.name for path in copied] == [path.name for path in lessons]
    assert "[classroom]" in run("coursework", "class", "init", "class").stderr
    assert not (tmp_path / "class").exists()


def test_compiled_code_is_reused_only_while_no_module_changes(tmp_path, monkeypatch):
    def compile_for(module, notebook):
        files = {"a.py": module, "lesson.ipynb": notebook}
        zipfile.ZipFile(tmp_path / runtime.STDLIB, "w").close()
        runtime._precompile(tmp_path, [write_wheel(tmp_path, "a", "1", files)])
        return len(runs)

    def run(_, place, __):
        runs.append(place)
        write_file(place / runtime.BYTECODE, "{}")

    runs = []
    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(runtime, "node_program", str)
    monkeypatch.setattr(runtime, "run", run)
    assert [compile_for(b"1", b"1"), compile_for(b"1", b"2"), compile_for(b"2", b"2")] == [1, 1, 2]
    assert len(list((tmp_path / "cache").iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data.replace(b"right", b"wrong"),
        lambda data: bytes([data[0] ^ 1]) + data[1:],
    ],
)
def test_a_damaged_cache_is_filled_again(tmp_path, monkeypatch, damage):
    def fetch(folder):
        write_file(folder / "code", "right")

    monkeypatch.setattr(downloads, "user_cache_path", lambda _: tmp_path)
    downloads.cached("entry", [b"1"], fetch)
    (path,) = tmp_path.iterdir()
    write_file(path, damage(path.read_bytes()))
    assert downloads.cached("entry", [b"1"], fetch) == {"code": b"right"}
    assert downloads.cached("entry", [b"1"], pytest.fail) == {"code": b"right"}


def test_a_missing_program_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["publish", str(tmp_path / "site")]) == 1
    assert "needs the program node" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()


def test_a_missing_extra_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlite_core", None)
    assert main(["publish", str(tmp_path / "site")]) == 1
    assert "pip install '.[publish]'" in capsys.readouterr().err


def test_a_failed_download_says_why_and_is_not_cached(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    with pytest.raises(CourseworkError, match=r"(?s)pip could not fetch.*No matching"):
        downloads.pip_wheels("wheels", ["comm==0.0.0"], "any", "3.14")
    assert list(tmp_path.iterdir()) == []
