"""The walls, tried only against files and a loopback listener that the tests make themselves."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from coursework.classroom.sandbox import isolation, jobs
from coursework.classroom.sandbox.answer import run_answer
from coursework.classroom.sandbox.jobs import Job, Sandbox, Stopped
from coursework.exercises import lessons
from tests.classroom.sums import marks, solved


def job(program, **limits):
    request = {"kind": "prediction"}
    return Job({"program": program, "name": "x", "request": request, "replay": None}, **limits)


def value(reply):
    return reply["observation"]["value"]


def test_the_probe_finds_every_leak_where_there_are_no_walls(tmp_path):
    leaks = jobs.leaks(Sandbox([]), [tmp_path])
    assert leaks == ["change your files", "read your files", "use the network"]
    assert not list(tmp_path.iterdir())


@pytest.mark.sandbox
def test_the_probe_finds_none_behind_them(tmp_path):
    assert jobs.leaks(Sandbox(isolation.walls([tmp_path])), [tmp_path]) == []


@pytest.mark.sandbox
def test_private_paths_and_the_oracles_are_hidden_even_among_the_libraries(tmp_path, monkeypatch):
    names = ["course/secret.txt", "notebooks/oracles.py", "roster.csv", "library.py"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    libraries = isolation.libraries()
    monkeypatch.setattr(isolation, "libraries", lambda: [*libraries, tmp_path])
    monkeypatch.setattr(isolation, "notebooks_folder", lambda: tmp_path / "notebooks")
    sandbox = jobs.proven_sandbox([tmp_path / "course", tmp_path / "roster.csv"])
    batch = [job(f"x = open({str(tmp_path / name)!r}).read()") for name in names]
    *hidden, shown = sandbox.run(run_answer, batch)
    assert all("error" in reply for reply in hidden)
    assert value(shown) == "text"


@pytest.mark.sandbox
def test_the_lessons_oracles_can_be_neither_read_nor_imported(tmp_path):
    """They are found by their text, so this holds wherever they are kept."""
    names = [each.name for lesson in lessons().values() for each in lesson]
    sources = {path: path.read_text(encoding="utf-8") for path in isolation.PACKAGE.rglob("*.py")}
    homes = [path for path, text in sources.items() if any(f'name="{n}"' in text for n in names)]
    assert len(homes) >= len(lessons())
    attempts = []
    for path in homes:
        module = ".".join(path.relative_to(isolation.PACKAGE.parent).with_suffix("").parts)
        attempts += [job(f"x = len(open({str(path)!r}).read())"), job(f"import {module}\nx = 1")]
    with_walls = jobs.proven_sandbox([tmp_path]).run(run_answer, attempts)
    errors = [reply["error"].split(":")[0] for reply in with_walls]
    assert errors == ["FileNotFoundError", "ModuleNotFoundError"] * len(homes)
    assert all(map(value, Sandbox([]).run(run_answer, attempts[:2])))


@pytest.mark.parametrize("exists", [False, True])
def test_oracles_that_have_moved_are_an_error(tmp_path, monkeypatch, exists):
    monkeypatch.setattr(isolation, "LESSONS", tmp_path if exists else tmp_path / "gone")
    with pytest.raises(isolation.SandboxError, match="The oracles to hide are not in"):
        isolation.walls([])


@pytest.mark.sandbox
def test_nothing_of_the_instructors_environment_or_of_a_clone_is_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("MADE_UP_FOR_THIS_TEST", "1")
    program = f"import os\nx = [os.getenv('MADE_UP_FOR_THIS_TEST'), os.path.exists({__file__!r})]"
    (reply,) = jobs.proven_sandbox([tmp_path]).run(run_answer, [job(program)])
    assert value(reply) == [None, False]


@pytest.mark.sandbox
def test_each_way_of_going_wrong_costs_one_job(tmp_path, monkeypatch):
    monkeypatch.setattr(Job, "patience", 2)
    batch = [
        job("while True: pass", seconds=1),
        job("import time\ntime.sleep(99)"),
        job("import os\nos.abort()"),
        job("import os\nos.kill(os.getppid(), 9)"),
        job("x = bytearray(2**31)"),
        job("import sys\nprint('[]')\nsys.__stdout__.flush()\nx = 1"),
    ]
    *stopped, memory, sound = jobs.proven_sandbox([tmp_path]).run(run_answer, batch)
    assert stopped == [Stopped.OUT_OF_TIME] * 2 + [Stopped.CRASHED] * 2
    assert "MemoryError" in memory["error"]
    assert value(sound) == 1


def test_sets_and_random_numbers_come_out_the_same_every_time():
    program = "import random\nx = [list(set('abcdefgh')), random.random()]"
    first, second = (Sandbox([]).run(run_answer, [job(program)]) for _ in range(2))
    assert first == second
    assert len(value(first[0])[0]) == 8


def test_where_there_is_no_fork_each_job_has_a_python_of_its_own(monkeypatch):
    as_on_windows = (
        "import os, runpy, sys, coursework.classroom.sandbox.answer\n"
        "sys.platform, os.fork = 'win32', None\n"
        "runpy.run_path(sys.argv[-1], run_name='__main__')"
    )
    monkeypatch.setattr(jobs, "sys", SimpleNamespace(platform="win32"))
    sandbox = Sandbox([sys.executable, "-c", as_on_windows])
    crashed, sound = sandbox.run(run_answer, [job("import os\nos._exit(1)"), job("x = 1")])
    assert (crashed, value(sound)) == (Stopped.CRASHED, 1)


def test_a_sandbox_that_does_not_start_costs_no_mark():
    broken = Sandbox([sys.executable, "-c", "raise SystemExit('No permission')"])
    with pytest.raises(isolation.SandboxError, match=r"did not start.*No permission"):
        broken.run(run_answer, [job("x = 1")])


@pytest.mark.parametrize("trouble", ["is not installed", "does not hold"])
def test_without_isolation_marking_needs_no_sandbox(course, inbox, run, monkeypatch, trouble):
    solved(course, "s1").save(inbox / "ada.ipynb")
    if trouble == "does not hold":
        monkeypatch.setattr(jobs, "walls", lambda private: [])
    else:
        monkeypatch.setattr(isolation.shutil, "which", lambda program: None)
    printed = run("class", "grade", "sums", inbox, status=1)
    assert trouble in printed
    assert "--no-sandbox" in printed
    assert not (course.root / "grades").exists()
    assert "There is no sandbox" in run("class", "grade", "sums", inbox, "--no-sandbox")
    assert marks(course)["ada"]["score"] == "5"


def test_the_macos_profile_denies_by_default_and_hides_inner_folders_last():
    outer, inner = Path("/python"), Path("/python/course")
    rules = isolation._macos_profile([outer], [inner]).replace(os.sep * 2, "/").splitlines()
    assert rules[1] == "(deny default)"
    assert rules[-2:] == [
        '(allow file-read* (subpath "/python"))',
        '(deny file-read* (subpath "/python/course"))',
    ]
