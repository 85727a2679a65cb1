"""The player: frames in, one HTML output out."""

from coursework.player.frames import NOTHING, PANELS, Action, Frames, Source, reference
from coursework.player.html import Player
from coursework.player.validate import read_frames
from coursework.player.writer import FramesWriter, Sentence

__all__ = [
    "NOTHING",
    "PANELS",
    "Action",
    "Frames",
    "FramesWriter",
    "Player",
    "Sentence",
    "Source",
    "read_frames",
    "reference",
]
