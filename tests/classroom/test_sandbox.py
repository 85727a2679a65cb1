"""The sandboxes, tried only against files and a loopback listener that the tests make."""

import os
import signal
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from coursework.classroom.sandbox import isolation, jobs
from coursework.classroom.sandbox.isolation import SandboxError
from coursework.classroom.sandbox.jobs import Ending, Job, Sandbox
from coursework.classroom.student import kernel
from coursework.exercises import lessons
from coursework.exercises.values import decode
from tests.classroom.sums import marks, solved

IS_ROOT = sys.platform == "linux" and os.geteuid() == 0


def without_bubblewrap(monkeypatch):
    monkeypatch.setattr(isolation.shutil, "which", lambda program: None)


@pytest.fixture(scope="module", params=["bubblewrap", *["jail"] * IS_ROOT])
def isolated(request, released):
    """Each kind of sandbox in turn. Only root can make a jail."""
    if request.param == "bubblewrap":
        yield request.getfixturevalue("sandbox")
        return
    with pytest.MonkeyPatch.context() as patch:
        without_bubblewrap(patch)
        jail = jobs.proven_sandbox([released.root])
    with closing(jail):
        yield jail
    assert not Path(jail.jail.name).exists()


def job(program, timeout=40):
    request = {"kind": "prediction"}
    probe = kernel.Watch(name="x", request=request, seconds=1, moments=[kernel.END])
    notebook = {"cells": [(1, program)], "files": {}, "skipped": [], "seconds": 1}
    return Job(
        kernel.run_notebook,
        notebook | {"watches": {"q": probe}},
        kernel.preparations(plots=False),
        timeout,
    )


def value(sandbox, program):
    """What the program sets `x` to, or else the error that it meets."""
    *_, last = (each for each in sandbox.run(job(program)).replies if each[0] != "step")
    return decode(last[-1]["value"]) if last[0] == "seen" else last[-1].split("`")[1]


def test_the_probe_finds_every_leak_where_there_are_no_walls(tmp_path):
    with closing(Sandbox()) as sandbox:
        leaks = set(jobs.leaks(sandbox, [tmp_path])) - {"start processes"}  # which root can
    assert leaks == {"change your files", "read the oracles", "read your files", "use the network"}
    assert not list(tmp_path.iterdir())


@pytest.mark.sandbox
def test_the_probe_finds_none_behind_them(isolated, released):
    assert jobs.leaks(isolated, [released.root]) == []


@pytest.mark.sandbox
def test_private_paths_and_the_oracles_are_hidden_even_among_the_libraries(tmp_path, monkeypatch):
    names = ["course/secret.txt", "notebooks/oracles.py", "roster.csv", "library.py"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("text")
    libraries = isolation.libraries()
    monkeypatch.setattr(isolation, "libraries", lambda: [*libraries, tmp_path])
    monkeypatch.setattr(isolation, "notebooks_folder", lambda: tmp_path / "notebooks")
    with closing(jobs.proven_sandbox([tmp_path / "course", tmp_path / "roster.csv"])) as sandbox:
        read = [value(sandbox, f"x = open({str(tmp_path / name)!r}).read()") for name in names]
    assert [text == "text" for text in read] == [False, False, False, True]

    monkeypatch.setattr(isolation, "libraries", lambda: [tmp_path])
    monkeypatch.setattr(isolation.sysconfig, "get_path", lambda name: tmp_path)
    (tmp_path / "library.py").chmod(0o666)
    with isolation.build_jail([tmp_path / "course", tmp_path / "roster.csv"]) as jail:
        (copy,) = Path(f"{jail}/root{tmp_path}").iterdir()
        assert (copy.name, copy.stat().st_mode & 0o777) == ("library.py", 0o644)
    assert (tmp_path / "library.py").stat().st_mode & 0o777 == 0o666


@pytest.mark.sandbox
def test_the_lessons_oracles_can_be_neither_read_nor_imported(isolated):
    """They are found by their text, so this holds wherever they are kept."""
    names = [each.name for lesson in lessons().values() for each in lesson]
    sources = {path: path.read_text(encoding="utf-8") for path in isolation.PACKAGE.rglob("*.py")}
    homes = [path for path, text in sources.items() if any(f'name="{n}"' in text for n in names)]
    assert len(homes) >= len(lessons())
    attempts = []
    for path in homes:
        module = ".".join(path.relative_to(isolation.PACKAGE.parent).with_suffix("").parts)
        attempts += [f"x = bool(open({str(path)!r}).read())", f"import {module}\nx = True"]
    errors = [value(isolated, attempt).split(":")[0] for attempt in attempts]
    assert errors == ["FileNotFoundError", "ModuleNotFoundError"] * len(homes)
    with closing(Sandbox()) as no_walls:
        assert [value(no_walls, attempt) for attempt in attempts[:2]] == [True, True]


@pytest.mark.parametrize("exists", [False, True])
def test_oracles_that_have_moved_are_an_error(tmp_path, monkeypatch, exists):
    monkeypatch.setattr(isolation, "LESSONS", tmp_path if exists else tmp_path / "gone")
    with pytest.raises(isolation.SandboxError, match="The oracles to hide are not in"):
        isolation.bubblewrap_command([])


@pytest.mark.sandbox
def test_nothing_of_the_instructors_environment_or_of_a_clone_is_shown(isolated):
    assert "PATH" in os.environ
    program = f"import os\nx = [os.getenv('PATH'), os.path.exists({__file__!r})]"
    assert value(isolated, program) == [None, False]


@pytest.mark.sandbox
@pytest.mark.parametrize(
    "attempt",
    [
        "os.fork()",
        "os.posix_spawn('/bin/true', ['true'], {})",
        "threading.Thread(target=list).start()",
        "os.kill(os.getppid(), 0)",
        "resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE)",
        "os.memfd_create('memory')",
    ],
)
def test_a_job_is_one_process_that_can_reach_no_other_whoever_marks(isolated, attempt):
    refusal = value(isolated, f"import os, resource, threading\nx = {attempt}")
    assert refusal.startswith(("PermissionError", "RuntimeError: can't start new thread"))


@pytest.mark.sandbox
@pytest.mark.parametrize("ending", ["", "os.chmod('folder', 0)", "os.chmod('.', 0)"])
def test_a_job_leaves_nothing_for_the_next(isolated, ending):
    leave = (
        "import builtins, os\nbuiltins.left = 1\nos.mkdir('folder')\n"
        f"x = open('folder/note', 'w').write('left')\n{ending}"
    )
    assert value(isolated, leave) == 4
    look = "import builtins, os\nx = [os.listdir(), hasattr(builtins, 'left'), len(In)]"
    assert value(isolated, look) == [[], False, 2]


@pytest.mark.sandbox
def test_folders_nested_too_deep_to_delete_do_not_stop_the_next_job(isolated):
    isolated.run(job("import os\nfor _ in range(1500): os.mkdir('a'), os.chdir('a')"))
    assert value(isolated, "import os\nx = os.listdir()") == []


@pytest.mark.sandbox
def test_each_way_of_ending_is_told_from_the_others(isolated):
    waiting = job("import select\nselect.select([], [], [], 99)", timeout=0.5)
    batch = [job("while True: pass"), job("import os\nos.abort()"), waiting, job("x = 1")]
    endings = [Ending.OUT_OF_TIME, Ending.CRASHED, Ending.INTERRUPTED, Ending.FINISHED]
    assert [isolated.run(each).ending for each in batch] == endings


def test_a_job_that_is_killed_from_outside_is_not_blamed(tmp_path):
    pipe = tmp_path / "pid"
    os.mkfifo(pipe)
    program = f"import os, select\nopen({str(pipe)!r}, 'w').write(str(os.getpid()))\n"
    killer = threading.Thread(target=lambda: os.kill(int(pipe.read_text()), signal.SIGKILL))
    killer.start()
    with closing(Sandbox()) as sandbox:
        transcript = sandbox.run(job(program + "select.select([], [], [], 30)"))
    killer.join()
    assert transcript.ending is Ending.INTERRUPTED


def test_where_there_is_no_fork_each_job_has_a_python_of_its_own(monkeypatch):
    """And sets and random numbers come out the same in each."""
    monkeypatch.delattr(os, "fork")
    program = "import random\nx = [list(set('abcdefgh')), random.random()]"
    first, second = (value(Sandbox(), program) for _ in range(2))
    assert (first, len(first[0])) == (second, 8)
    assert Sandbox().run(job("import os\nos._exit(0)")).ending is Ending.CRASHED


@pytest.mark.parametrize("setting", ["0", "1"])
def test_a_sandbox_that_does_not_start_says_why(tmp_path, monkeypatch, setting):
    (tmp_path / "setting").write_text(f"{setting}\n")
    monkeypatch.setattr(isolation, "APPARMOR_SETTING", tmp_path / "setting")
    refusal = "raise SystemExit('bwrap: setting up uid map: Permission denied')"
    with pytest.raises(SandboxError, match=r"did not start.*Permission denied") as raised:
        Sandbox((sys.executable, "-c", refusal)).run(job("x = 1"))
    assert ("apparmor_parser" in str(raised.value)) == (setting == "1")


@pytest.mark.parametrize("trouble", ["is not installed", "does not hold"])
def test_without_isolation_marking_needs_no_sandbox(course, inbox, run, monkeypatch, trouble):
    solved(course, "s1").save(inbox / "ada.ipynb")
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    if trouble == "does not hold":
        monkeypatch.setattr(isolation, "bubblewrap_command", lambda private: [])
    else:
        without_bubblewrap(monkeypatch)
    printed = run("class", "grade", "sums", inbox, status=1)
    assert trouble in printed
    assert "--no-sandbox" in printed
    assert not (course.root / "grades").exists()
    assert "There is no sandbox" in run("class", "grade", "sums", inbox, "--no-sandbox")
    assert marks(course)["ada"]["score"] == "5"


@pytest.mark.sandbox
def test_a_job_has_the_usual_libraries_and_a_folder_with_a_cap(isolated):
    program = (
        "import bz2, ctypes, hashlib, lzma, os, sqlite3, ssl, tempfile, zlib, numpy\n"
        "print(file=open(os.devnull, 'w')), tempfile.TemporaryFile()\nx = int(numpy.ones(3).sum())"
    )
    assert value(isolated, program) == 3
    assert "Error" in value(isolated, "import os\nx = open(os.__file__, 'a')")
    if isolated.jail:
        assert value(isolated, "import os\nx = min(os.geteuid(), os.getegid())") >= jobs.FIRST_USER
    for content in ("'x' * 10**6", "''"):
        filling = job(f"for n in range(10**9): open(f'{{n}}', 'w').write({content})")
        assert isolated.run(filling).ending is Ending.CRASHED
