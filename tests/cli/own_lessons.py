"""A folder of an instructor's own: a lesson, its modules, and things that are not for students."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coursework.support import write_file

NAME = "40-my mazes.ipynb"
MODULE = """
from coursework.exercises import Lesson, WriteFunction, register
from helpers.sizes import SIZES

TRIANGLE = WriteFunction(
    name="my-triangle",
    task="Add the numbers from 1 to n.",
    starter="def triangle(n):\\n    ...",
    oracle=lambda n: n * (n + 1) // 2,
    inputs=[(n,) for n in SIZES],
    hints=["Start from n - 1."],
)
register(Lesson(40, [TRIANGLE]))
"""
CELL = """
import mazes
from coursework import check

def triangle(n):
    return n and n + triangle(n - 1)

print(open("data/walls.txt").read())
check("my-triangle", triangle)
"""
FILES = {
    "mazes.py": MODULE,
    "helpers/__init__.py": "",
    "helpers/sizes.py": "from .limits import (\n    TOP,  # the largest\n)\nSIZES = range(TOP)",
    "helpers/limits.py": "TOP = 12",
    "data/walls.txt": "four walls",
    "answers.py": "not for students",
    "marks.csv": "not for students",
}


def write_own_lessons(folder, title="# 40. Mazes"):
    for name, text in FILES.items():
        write_file(folder / name, text)
    text = new_markdown_cell(f"{title}\n\nI keep answers.py and marks.csv to myself.")
    notebook = new_notebook(cells=[text, new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "P", "language": "python"}
    nbformat.write(notebook, folder / NAME)
    return folder
