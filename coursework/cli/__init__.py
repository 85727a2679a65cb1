"""The `coursework` command."""

import argparse
import sys
from collections.abc import Sequence

from coursework import __version__
from coursework.cli import classroom, lab, publish
from coursework.support import CourseworkError

INTERRUPTED = 130  # the status that a shell gives to Ctrl-C


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        return int(arguments.run(arguments))
    except (CourseworkError, OSError) as error:
        print(f"coursework: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="coursework", description="A hands-on course on recursion."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    lab.add_commands(commands)
    publish.add_commands(commands)
    classroom.add_commands(commands)
    # Left to argparse, the first of Jupyter's options would be taken for the optional FOLDER.
    end = words.index("--") if words[:1] == ["lab"] and "--" in words else len(words)
    return parser.parse_args(words[:end], argparse.Namespace(jupyter_options=words[end + 1 :]))
