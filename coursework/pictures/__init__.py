"""Plain data in, SVG out: boards, trees, strings, stacks, pegs, objects and turtles."""

from coursework.pictures.boards import board, grid
from coursework.pictures.diagram.drawing import objects
from coursework.pictures.plots import growth_plot
from coursework.pictures.sequences import cells, pegs, stack
from coursework.pictures.svg import Picture, Pictured, above, beside, captioned, tiled
from coursework.pictures.tree import labelled_tree
from coursework.pictures.turtle import Turtle, turtle_view
from coursework.pictures.views import View, is_taught, pegs_view, taught, text_view, view_of

__all__ = [
    "Picture",
    "Pictured",
    "Turtle",
    "View",
    "above",
    "beside",
    "board",
    "captioned",
    "cells",
    "grid",
    "growth_plot",
    "is_taught",
    "labelled_tree",
    "objects",
    "pegs",
    "pegs_view",
    "stack",
    "taught",
    "text_view",
    "tiled",
    "turtle_view",
    "view_of",
]
