"""Explorers: small interactive panels, one for each topic, built on ipywidgets."""

from coursework.widgets.backtracker import BeTheAlgorithm
from coursework.widgets.century import CenturyExplorer
from coursework.widgets.converter import ExpressionConverter
from coursework.widgets.gallery import TreeGallery
from coursework.widgets.game import TicTacToeExplorer
from coursework.widgets.hanoi import HanoiExplorer
from coursework.widgets.own_function import explore
from coursework.widgets.queens_board import QueensExplorer
from coursework.widgets.tester import RecognizerTester
from coursework.widgets.workbench import GrammarWorkbench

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
