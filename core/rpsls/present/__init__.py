"""A family says what to show, once, and a frontend knows only how to draw it. Public."""

from rpsls.present import svg, text
from rpsls.present._about import about
from rpsls.present._background import in_background
from rpsls.present._lamps import lamp
from rpsls.present._presenter import Hint, Page, Perspective, Presenter
from rpsls.present._scene import Cell, Choice, Line, Move, Panel, Scene

__all__ = [
    "Cell",
    "Choice",
    "Hint",
    "Line",
    "Move",
    "Page",
    "Panel",
    "Perspective",
    "Presenter",
    "Scene",
    "about",
    "in_background",
    "lamp",
    "svg",
    "text",
]
