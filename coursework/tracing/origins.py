"""Whose code is this: the student's, the course's or a library's?"""

import os
import site
import sys
import sysconfig
from enum import Enum
from functools import cache
from pathlib import Path


class Origin(Enum):
    STUDENT = "student"
    COURSE = "course"
    LIBRARY = "library"


def _as_prefix(folder: str | Path) -> str:
    return os.path.normcase(f"{folder}{os.sep}")


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), site.getusersitepackages(), *site.getsitepackages()]
    installed = [folder for folder in folders if Path(folder) != Path(sys.prefix)]  # Windows
    return tuple(map(_as_prefix, installed))


@cache
def origin_of_file(filename: str) -> Origin:
    """Code belongs to the student unless it lies where Python or a package is installed."""
    path = os.path.normcase(filename)
    if path.startswith(_as_prefix(Path(__file__).parents[1])):
        return Origin.COURSE
    if path.startswith(("<frozen ", *_library_folders())):
        return Origin.LIBRARY
    return Origin.STUDENT


def origin_of_class(cls: type) -> Origin:
    """Who wrote the class.

    >>> origin_of_class(Path), origin_of_class(Origin)
    (<Origin.LIBRARY: 'library'>, <Origin.COURSE: 'course'>)
    """
    if cls.__module__ == "__main__":
        return Origin.STUDENT
    if cls.__module__ in sys.builtin_module_names:
        return Origin.LIBRARY
    filename = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return origin_of_file(filename or "")
