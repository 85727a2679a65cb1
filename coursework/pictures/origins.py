"""Who wrote a file or a class: the student, this course, or a library."""

import os
import site
import sys
from enum import Enum
from functools import cache
from pathlib import Path


class Origin(Enum):
    """Who wrote some code."""

    STUDENT = "student"
    COURSE = "course"
    LIBRARY = "library"


@cache
def origin_of_file(filename: str) -> Origin:
    """Return who wrote `filename`: the student, unless Python or a package is installed there."""
    path = os.path.normcase(filename)
    if path.startswith(_as_prefix(Path(__file__).parents[1])):
        return Origin.COURSE
    if path.startswith(("<frozen ", *_library_folders())):
        return Origin.LIBRARY
    return Origin.STUDENT


def origin_of_class(cls: type) -> Origin:
    """Return who wrote the class `cls`.

    >>> origin_of_class(Path), origin_of_class(Origin)
    (<Origin.LIBRARY: 'library'>, <Origin.COURSE: 'course'>)
    """
    if cls.__module__ == "__main__":
        return Origin.STUDENT
    if str(cls.__module__).partition(".")[0] in sys.builtin_module_names:
        return Origin.LIBRARY
    filename = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return origin_of_file(filename or "")


@cache
def _library_folders() -> tuple[str, ...]:
    """Return the path prefixes of the standard library and of installed packages."""
    # Ask a module where it lies, since Pyodide keeps the standard library in a zip file.
    standard = Path(cache.__code__.co_filename).parent, Path(os.__file__).parent
    folders: list[str | Path] = [*standard, site.getusersitepackages(), *site.getsitepackages()]
    # Windows lists the whole prefix as a folder of packages, and Pyodide has none for the user.
    unwanted = Path(sys.prefix), Path()
    return tuple(_as_prefix(folder) for folder in folders if Path(folder or "") not in unwanted)


def _as_prefix(folder: str | Path) -> str:
    """Return `folder` with a separator at its end, for testing whether a path lies inside it."""
    return os.path.normcase(f"{folder}{os.sep}")
