"""Reading a player's frames as its script does."""

import shutil
import subprocess
import sys
from itertools import islice
from pathlib import Path

from coursework.player import NOTHING, Action
from coursework.player.frames import ALT_SEPARATOR, reference, unpacked_picture

LEAVING = (Action.RETURN, Action.YIELD, Action.RAISE)


def moves(frames):
    return [frames.moves[step] for step in frames.steps]


def stacks(frames, numbers=False):
    """For each step, the globals and then each frame's variables, as texts or objects' numbers."""
    cards, texts, stack, started, shown = {NOTHING: {}}, {}, [NOTHING], 0, []

    def assign(call, name, value):
        cards[call][frames.texts[name]] = value

    def text(value):
        if value < NOTHING:
            return reference(value) if numbers else frames.texts[texts[reference(value)]]
        return frames.texts[value]

    for move in moves(frames):
        if move.action == Action.CALL:
            call = frames.calls[started]
            parameters = frames.sources[call.source].parameters
            cards[started] = dict(zip(parameters, call.arguments, strict=True))
            stack.append(started)
            started += 1
        elif move.action == Action.RESUME:
            stack.append(move.value)
        texts.update(zip(move.objects[::2], move.objects[1::2], strict=True))
        for at in range(0, len(move.changes), 2):
            assign(stack[-1], *move.changes[at : at + 2])
        for at in range(0, len(move.others), 3):
            assign(*move.others[at : at + 3])
        shown.append(
            [{name: text(v) for name, v in cards[call].items() if v != NOTHING} for call in stack]
        )
        if move.action in LEAVING:
            stack.pop()
    return shown


def pictures_of(frames):
    """The descriptions of the pictures, in the order in which they appear."""
    indices = (move.picture for move in moves(frames) if move.picture != NOTHING)
    alts = (unpacked_picture(frames.pictures, index)[1] for index in indices)
    return [ALT_SEPARATOR.join(frames.texts[piece] for piece in alt) for alt in alts]


def last_picture(frames):
    return pictures_of(frames)[-1]


def other_pythons():
    """One of each other version that runs, from pyenv or the PATH. They need no packages."""
    for minor in sorted({11, 12, 13, 14} - {sys.version_info.minor}):
        found = [*Path.home().glob(f".pyenv/versions/3.{minor}.*/bin/python")]
        yield from islice(filter(_runs, [*found, shutil.which(f"python3.{minor}")]), 1)


def _runs(python):
    return python and not subprocess.run([python, "-c", ""], capture_output=True).returncode
