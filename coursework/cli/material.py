"""What a student is given: the notebooks of a folder, and only those other files that they use.

So an instructor's solutions stay behind, even if they lie beside the lessons.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coursework.support import InputError

IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+(\.*[\w.]*)[ \t]+import\b[ \t]*(\([^)]*\)|[^#;\n]*)"
    r"|import[ \t]+([^#;\n]+)|%run[ \t]+(?:-\w+[ \t]+)*(\w+))",
    re.MULTILINE,
)
REGISTERS = re.compile(r"\bregister\b")
QUESTIONS = re.compile(r"^QUESTIONS\b.*=", re.MULTILINE)
NBGRADER_REGION = re.compile(r"^\W*BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)", re.MULTILINE)
MAX_NAMES_LISTED = 10


@dataclass
class Material:
    files: dict[str, bytes] = field(default_factory=dict)  # by their paths in the course folder
    modules: list[str] = field(default_factory=list)  # those that register exercises or quizzes
    remarks: list[str] = field(default_factory=list)


def gather_material(course: Path, added: Sequence[Path] = ()) -> Material:
    """The course's lessons and an instructor's own, without their saved outputs."""
    material = Material(_files_to_give(course))
    for folder in (each.expanduser() for each in added):
        own = _files_to_give(folder)
        if clashes := [name for name in own if material.files.get(name, own[name]) != own[name]]:
            raise InputError(f"There is already a {clashes[0]}. Rename the one in {folder}.")
        material.files |= own
        material.remarks.append(f"Students get these from {folder}: {', '.join(own)}")
        if left := listed([name for name in _names_in(folder) if name not in own]):
            material.remarks.append(f"Left out, as no notebook in {folder} uses them: {left}")
    material.modules = [
        name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        for name, content in sorted(material.files.items())
        if name.endswith(".py") and REGISTERS.search(_text(content))
    ]
    return material


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:MAX_NAMES_LISTED]) + ", …" * (len(names) > MAX_NAMES_LISTED)


def _files_to_give(folder: Path) -> dict[str, bytes]:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Name the folder that holds the notebooks.")
    names = _names_in(folder)
    wanted = [name for name in names if name.endswith(".ipynb") and "/" not in name]
    if not wanted:
        raise InputError(f"There is no notebook in {folder}. Its subfolders are not searched.")
    data = [name for name in names if not name.endswith((".ipynb", ".py"))]
    files = {}
    for name in wanted:  # which grows as it is read
        files[name], code, prose = _read(folder / name)
        if _is_graded(name, files[name], code, prose):
            raise InputError(
                f"{folder / name} holds graded questions or their solutions, which students must "
                "not get. Move it out, and give them the notebook that `class release` writes."
            )
        used = [each for each in _imported_files(code, name) if each in names]
        used += [each for each in data if _is_named(each, code + prose)]
        wanted += [each for each in dict.fromkeys(used) if each not in wanted]
    return files


def _is_graded(name: str, content: bytes, code: str, prose: str) -> bool:
    """Whether the file has an assignment's oracles, or anything that nbgrader would take out."""
    if QUESTIONS.search(code) or NBGRADER_REGION.search(code + prose):
        return True
    cells = json.loads(content)["cells"] if name.endswith(".ipynb") else []
    settings = [cell.get("metadata", {}).get("nbgrader", {}) for cell in cells]
    # An answer cell holds the model answer until it is released, which gives it a checksum.
    return any(each.get("solution") and "checksum" not in each for each in settings)


def _names_in(folder: Path) -> list[str]:
    """The paths of the folder's files, but for hidden ones and Python's cache."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(
        path.as_posix()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    )


def _read(path: Path) -> tuple[bytes, str, str]:
    """A file as the student gets it, with its code and its prose."""
    content = path.read_bytes()
    if path.suffix != ".ipynb":
        return content, _text(content) if path.suffix == ".py" else "", ""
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
    cells = notebook["cells"]
    return "".join("".join(cell["source"]) + "\n" for cell in cells if cell["cell_type"] == kind)


def _imported_files(code: str, importer: str) -> Iterator[str]:
    """The files that the code's imports could mean. It is not parsed: a cell may be unfinished.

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
    """Whether the text has this path in quotes or as a link. A mere mention is not a use."""
    spellings = "|".join(map(re.escape, [name, name.replace(" ", "%20")]))
    return bool(re.search(rf"""["'(<](\./)?({spellings})["')> ]""", text))


def _text(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")
