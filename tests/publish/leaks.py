"""Searching what students are given for what they must not have."""

import ast
import re
import zipfile
from html import unescape
from io import BytesIO
from pathlib import Path

from tests.classroom.model_answers import ANSWERS

ROOT = Path(__file__).parents[2]
MIN_LETTERS = 120  # a shorter function may be in a lesson by coincidence


def squeezed(text):
    """Without white space, or the quotes and escapes that a notebook puts round each line."""
    return "".join(text.replace("\\n", "").split()).translate(str.maketrans("", "", '\\",'))


def secrets():
    """The text of each function in the graded assignments, and of each model answer."""
    texts = [answer for answer in ANSWERS.values() if isinstance(answer, str)]
    for path in (ROOT / "notebooks" / "assignments").glob("*.py"):
        source = path.read_text(encoding="utf-8")
        functions = [each for each in ast.parse(source).body if isinstance(each, ast.FunctionDef)]
        texts += [ast.get_source_segment(source, function) for function in functions]
    texts += [path.read_text(encoding="utf-8") for path in (ROOT / "solutions").glob("*.py")]
    return [text for text in map(squeezed, texts) if len(text) >= MIN_LETTERS]


def members(name, content):
    """A file, or all the files in it if it is an archive."""
    if not name.endswith((".whl", ".zip")):
        yield name, content
        return
    with zipfile.ZipFile(BytesIO(content)) as archive:
        for member in archive.namelist():
            yield from members(f"{name}/{member}", archive.read(member))


def leaks(paths):
    """The names of the files that hold a secret, or that are in a folder of them."""
    wanted = secrets()
    for path in filter(Path.is_file, paths):
        for name, content in members(path.name, path.read_bytes()):
            text = content.decode("utf-8", "ignore")
            if name.endswith(".html"):
                text = unescape(re.sub("<[^>]*>", "", text))
            text = squeezed(text)
            is_misplaced = "/assignments/" in name or "/solutions/" in name
            if is_misplaced or any(secret in text for secret in wanted):
                yield name
