"""Explorers: small interactive panels, one for each topic, built on ipywidgets."""

from coursework.widgets.expressions import ExpressionConverter
from coursework.widgets.functions import explore
from coursework.widgets.grammars import GrammarWorkbench
from coursework.widgets.hanoi import HanoiExplorer
from coursework.widgets.puzzle import CenturyExplorer
from coursework.widgets.queens import BeTheAlgorithm, QueensExplorer
from coursework.widgets.recognizers import RecognizerTester
from coursework.widgets.tictactoe import TicTacToeExplorer
from coursework.widgets.trees import TreeGallery

__all__ = [
    "BeTheAlgorithm",
    "CenturyExplorer",
    "ExpressionConverter",
    "GrammarWorkbench",
    "HanoiExplorer",
    "QueensExplorer",
    "RecognizerTester",
    "TicTacToeExplorer",
    "TreeGallery",
    "explore",
]
