"""Errors, argument checks, text, files and progress bars, for every other package."""

from coursework.support.arguments import (
    require_choice,
    require_flag,
    require_int,
    require_ints,
    require_text,
)
from coursework.support.compiler import compiled, has_numba
from coursework.support.errors import (
    CourseworkError,
    DivisionByZeroError,
    InputError,
    InputTypeError,
    LimitError,
    TextError,
)
from coursework.support.files import (
    ADDED_MODULES,
    added_modules,
    import_added_modules,
    import_modules,
    notebooks_folder,
    visible_files,
    write_file,
)
from coursework.support.graphs import reached_from, transitive_closure
from coursework.support.progress import with_progress
from coursework.support.runtime import (
    BROWSER_ADVICE,
    IN_BROWSER,
    attributes_of,
    collector_paused,
    deep_recursion,
    ipython_shell,
    usable_cores,
)
from coursework.support.text import clipped, counted, first_few, normalise, plain_characters, quoted

__all__ = [
    "ADDED_MODULES",
    "BROWSER_ADVICE",
    "IN_BROWSER",
    "CourseworkError",
    "DivisionByZeroError",
    "InputError",
    "InputTypeError",
    "LimitError",
    "TextError",
    "added_modules",
    "attributes_of",
    "clipped",
    "collector_paused",
    "compiled",
    "counted",
    "deep_recursion",
    "first_few",
    "has_numba",
    "import_added_modules",
    "import_modules",
    "ipython_shell",
    "normalise",
    "notebooks_folder",
    "plain_characters",
    "quoted",
    "reached_from",
    "require_choice",
    "require_flag",
    "require_int",
    "require_ints",
    "require_text",
    "transitive_closure",
    "usable_cores",
    "visible_files",
    "with_progress",
    "write_file",
]
