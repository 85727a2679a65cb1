"""What a student is given: the notebooks of a folder, and only those other files that they use.

So an instructor's solutions stay behind, even if they lie beside the lessons.
"""

import json
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import md5
from pathlib import Path
from typing import Any

from coursework.support import InputError, first_few, import_modules, visible_files

IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+(\.*[\w.]*)[ \t]+import\b[ \t]*(\([^)]*\)|[^#;\n]*)"
    r"|import[ \t]+([^#;\n]+)|%run[ \t]+(?:-\w+[ \t]+)*(\w+))",
    re.MULTILINE,
)
REGISTERS = re.compile(r"\bregister\b")
TAG = re.compile(rb'"tags": \[[^]]*"(task:|answer")')
QUESTIONS = re.compile(r"^QUESTIONS\b.*=", re.MULTILINE)
NBGRADER_REGION = re.compile(r"^\W*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)", re.MULTILINE)
# These two are sought in a notebook's JSON, where some characters may be escaped.
CHECK = re.compile(r"""\bcheck\(\s*\\?["']([\w-]+)""")
SAVED_PASS = re.compile(r"(?:✓|\\u2713) Passed (?:·|\\u00b7) ([\w-]+)")
ANSWER_WORD = re.compile(r"(solution|soln|sol|answer|teacher|instructor)s?|key|solved|answered")
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")  # of a name such as myAnswers or MY_ANSWERS
MAX_NAMES_LISTED = 10


@dataclass
class Material:
    """The files for a student, the modules that register exercises, and remarks to print."""

    files: dict[str, bytes] = field(default_factory=dict)  # by their paths in the course folder
    modules: list[str] = field(default_factory=list)  # those that register exercises or quizzes
    remarks: list[str] = field(default_factory=list)


def gather_material(course: Path, added: Sequence[Path] = ()) -> Material:
    """Return the lessons in `course` and in the `added` folders, without their saved outputs."""
    material = Material(_files_to_give(course, _notebooks_in(course)))
    for folder in (each.expanduser() for each in added):
        _add(material, folder, course)
    material.modules = _registering_modules(material.files)
    return material


def _registering_modules(files: dict[str, bytes]) -> list[str]:
    """Return the dotted names of the Python modules among `files` that mention `register`."""
    return [
        name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        for name, content in sorted(files.items())
        if name.endswith(".py") and REGISTERS.search(_text(content))
    ]


def _write_in_tasks(files: dict[str, bytes], folder: Path) -> None:
    """Fill in the tasks and fold the answers of the tagged notebooks among `files`, in place, with
    the exercises from the modules in `folder`.
    """
    for name in [name for name in files if name.endswith(".ipynb") and TAG.search(files[name])]:
        from coursework.kit.notebooks import finished  # slow to import, and seldom needed

        import_modules(_registering_modules(files), folder)
        files[name] = finished(files[name].decode()).encode()


def listed(names: Sequence[str]) -> str:
    """Return the first few of `names` with commas between them, and "…" if there are more."""
    return ", ".join(first_few(names, MAX_NAMES_LISTED))


def _add(material: Material, folder: Path, course: Path) -> None:
    """Add to `material` the notebooks in `folder` and the files that they use, but no answers to
    those notebooks or to the lessons in `course`.
    """
    notebooks = _notebooks_in(folder)
    answers = _answer_notebooks(notebooks, _notebooks_in(course))
    own = _files_to_give(folder, [path for path in notebooks if path not in answers])
    _write_in_tasks(own, folder)
    if clashes := [name for name in own if material.files.get(name, own[name]) != own[name]]:
        raise InputError(f"There is already a {clashes[0]}. Rename the one in {folder}.")
    material.files |= own
    material.remarks.append(f"Students get these from {folder}: {', '.join(own) or 'nothing'}")
    material.remarks += [f"Left out {path.name}, as {why}" for path, why in answers.items()]
    unused = (name for name, path in visible_files(folder).items() if path not in answers)
    if left := listed([name for name in unused if name not in own]):
        material.remarks.append(f"Left out, as no notebook in {folder} uses them: {left}")


def _notebooks_in(folder: Path) -> list[Path]:
    """Return the notebooks directly in `folder`, in order, or raise an error if there are none."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Name the folder that holds the notebooks.")
    notebooks = sorted(filter(Path.is_file, folder.glob("[!.]*.ipynb")))
    if not notebooks:
        raise InputError(f"There is no notebook in {folder}. Its subfolders are not searched.")
    return notebooks


def _answer_notebooks(own: list[Path], course: list[Path]) -> dict[Path, str]:
    """Return the notebooks in `own` that seem to be answers, each with the reason."""
    texts = {path: _text(path.read_bytes()) for path in (*course, *own)}
    passed = {path: set(SAVED_PASS.findall(text)) for path, text in texts.items()}
    set_in = {name: path for path in texts for name in {*CHECK.findall(texts[path])} - passed[path]}
    numbers = Counter(_number(path) for path in texts)
    found = {}
    for path in own:
        # "40-counting-solutions" is a lesson, unless there is another lesson 40.
        is_a_lesson = _number(path) is not None and numbers[_number(path)] == 1
        words = map(str.lower, WORD.findall(path.stem))
        if any(map(ANSWER_WORD.fullmatch, words)) and not is_a_lesson:
            found[path] = "its name suggests answers. If it is a lesson, rename it."
        elif _is_answered_release(path, passed[path]):
            found[path] = "it is an assignment with answers in it. Add the blank release instead."
        elif solved := sorted(passed[path] & set_in.keys()):
            found[path] = (
                f"it has a pass for {solved[0]}, which {set_in[solved[0]].name} sets. "
                "If it is a lesson, clear its outputs."
            )
    return found


def _is_answered_release(path: Path, passed: set[str]) -> bool:
    """Return whether `path` is a released assignment with `passed` checks or edited answers."""
    cells = json.loads(_read(path)[0])["cells"]
    settings = [(cell, cell.get("metadata", {}).get("nbgrader", {})) for cell in cells]
    return any(
        passed or each["checksum"] != _checksum(cell, each)
        for cell, each in settings
        if each.get("solution") and "checksum" in each
    )


def _checksum(cell: dict[str, Any], settings: dict[str, Any]) -> str:
    """Return nbgrader's checksum of an answer `cell`. Students do not have nbgrader installed.

    `settings` is the cell's nbgrader metadata.
    """
    is_graded = settings.get("grade", False)
    points = float(settings["points"]) if is_graded else ""
    parts = (
        *cell["source"],
        cell["cell_type"],
        is_graded,
        True,
        False,
        settings["grade_id"],
        points,
    )
    return md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()


def _number(notebook: Path) -> int | None:
    """Return the number that starts the file name of `notebook`, or None."""
    number = re.match(r"\d+", notebook.name)
    return int(number[0]) if number else None


def _files_to_give(folder: Path, notebooks: list[Path]) -> dict[str, bytes]:
    """Return the `notebooks` and the files of `folder` that they use, by name."""
    names = visible_files(folder)
    wanted = [path.name for path in notebooks]
    data = [name for name in names if not name.endswith((".ipynb", ".py"))]
    files = {}
    for name in wanted:  # which grows as it is read
        files[name], code, prose = _read(folder / name)
        text = code + prose
        if _is_graded(name, files[name], code, text):
            raise InputError(
                f"{folder / name} holds graded questions or their solutions, which students must "
                "not get. Move it out, and give them the notebook that `class release` writes."
            )
        used = [each for each in _imported_files(code, name) if each in names]
        used += [each for each in data if _is_named(each, text)]
        wanted += [each for each in dict.fromkeys(used) if each not in wanted]
    return files


def _is_graded(name: str, content: bytes, code: str, text: str) -> bool:
    """Return whether a file has an assignment's oracles, or text that nbgrader would remove.

    The file is given by its `name` and `content`, and by its `code` and its prose `text`.
    """
    if QUESTIONS.search(code) or NBGRADER_REGION.search(text):
        return True
    cells = json.loads(content)["cells"] if name.endswith(".ipynb") else []
    settings = [cell.get("metadata", {}).get("nbgrader", {}) for cell in cells]
    # An answer cell holds the model answer until it is released, which gives it a checksum.
    return any(each.get("solution") and "checksum" not in each for each in settings)


def _read(path: Path) -> tuple[bytes, str, str]:
    """Return the file at `path` as the student gets it, and its code and its prose."""
    content = path.read_bytes()
    if path.suffix == ".py":  # a browser would drop the mark, and the module would seem edited
        return content.removeprefix(BOM_UTF8), _text(content), ""
    if path.suffix != ".ipynb":
        return content, "", ""
    try:
        notebook = json.loads(content)
        code, prose = (_sources(notebook, kind) for kind in ("code", "markdown"))
        notebook["metadata"].pop("widgets", None)  # their saved state is an output too
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not a notebook that Jupyter could open.") from None
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode(), code, prose


def _sources(notebook: dict[str, Any], kind: str) -> str:
    """Return the text of all the cells of type `kind` in `notebook`, joined."""
    cells = notebook["cells"]
    return "".join("".join(cell["source"]) + "\n" for cell in cells if cell["cell_type"] == kind)


def _imported_files(code: str, importer: str) -> Iterator[str]:
    """Yield the files that the imports in `code` could mean, even if the code is unfinished.

    Relative imports start from `importer`, the path of the file that holds `code`.

    >>> list(_imported_files("import maze as m", "11.ipynb"))
    ['maze.py', 'maze/__init__.py']
    """
    for package, members, modules, script in IMPORT.findall(code):
        dots = len(package) - len(package.lstrip("."))
        start = importer.split("/")[:-dots] if dots else []
        for name in re.findall(
            r"(?:^|[,(])\s*([\w.]+|\*)", re.sub("#.*", "", members + modules + script)
        ):
            parts = [*start, *filter(None, f"{package}.{name}".split("."))]
            for end in range(1, len(parts) + 1):
                yield from ("/".join(parts[:end]) + ending for ending in (".py", "/__init__.py"))


def _is_named(name: str, text: str) -> bool:
    """Return whether `text` has the path `name` in quotes or as a link, and not just in passing."""
    found = (re.escape(each) for each in {name, name.replace(" ", "%20")} if each in text)
    return any(re.search(rf"""["'(<](\./)?{each}["')> ]""", text) for each in found)


def _text(content: bytes) -> str:
    """Return `content` decoded as UTF-8, with any invalid bytes replaced."""
    return content.decode("utf-8-sig", "replace")
