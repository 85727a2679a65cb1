"""Which exercises have been tried and passed, kept in a file in the course folder.

The file is only ever added to, a line at a time, so two kernels cannot undo each other's work.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

FILE_NAME = ".coursework-progress"
FORMAT = 1


def record_path() -> Path:
    """The file in the folder where the kernel started, which `%cd` does not change."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return Path(shell.starting_dir if shell else "") / _file_name()


def _file_name() -> str:
    return os.environ.get("COURSEWORK_PROGRESS") or FILE_NAME


def outcomes() -> dict[str, bool]:
    """For each exercise tried, whether it has ever passed, by this record or one in this folder."""
    return _outcomes_in(record_path(), Path(_file_name()))


def _outcomes_in(*paths: Path) -> dict[str, bool]:
    passed: dict[str, bool] = {}
    for path in paths:
        for name, outcome in _attempts(path):
            passed[name] = outcome or passed.get(name, False)
    return passed


def _attempts(path: Path) -> Iterator[tuple[str, bool]]:
    with suppress(OSError):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):  # a damaged line costs only itself
                match json.loads(line):
                    case {"format": version, "exercise": str(name), "passed": bool(outcome)}:
                        if version == FORMAT:
                            yield name, outcome


def record(exercise: str, passed: bool) -> bool:
    """Note an attempt if it is news. False means that the file could not be written."""
    if _outcomes_in(record_path()).get(exercise) in (True, passed):
        return True
    line = json.dumps({"format": FORMAT, "exercise": exercise, "passed": passed})
    try:
        with record_path().open("a", encoding="utf-8") as file:
            file.write("\n" + line)  # the break comes first, in case the last line was cut short
    except OSError:
        return False
    return True
