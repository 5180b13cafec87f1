"""The strip under the title, which names the opponent and shows progress on the ladder."""

import tkinter as tk
from collections.abc import Callable, Sequence
from tkinter.ttk import Frame
from typing import Any

import ttkbootstrap as ttk

from rpsls import Sitting
from rpsls.present import lamp, svg
from rpsls.present.text import one_line
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Words, outline_button

CUP = svg.document(
    120,
    120,
    '<circle cx="60" cy="60" r="59" fill="#5a46d6"/>'
    '<path d="M38 36H24Q24 60 44 62M82 36H96Q96 60 76 62M60 70V88M44 92H76" fill="none" '
    'stroke="#ffc531" stroke-width="7"/><path d="M36 26H84V46Q84 74 60 74T36 46Z" fill="#ffc531"/>',
)


class LadderStrip(Frame):
    def __init__(
        self, parent: tk.Misc, theme: Theme, sitting: Sitting, challenge: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self._theme = theme
        self._sitting = sitting
        self._challenge = challenge
        self._against = Words(self, "Small")
        self._against.pack(side="left", fill="x", expand=True)
        self._ladder = ttk.Frame(self)
        self._ladder.pack(side="left")

    def draw(self) -> None:
        sitting = self._sitting
        self._against.say(one_line(sitting.opponent_line), "muted")
        for old in self._ladder.winfo_children():
            old.destroy()
        # An emptied frame would keep its size.
        self._ladder.configure(width=1, height=1)
        if len(sitting.people) == 1 and (rungs := sitting.memory.rungs()):
            self._draw_ladder(rungs)

    def _draw_ladder(self, rungs: Sequence[Any]) -> None:
        sitting = self._sitting
        theme = self._theme
        unbeaten = [rung.name for rung in rungs if not rung.is_beaten]
        progress = f"Ladder: {len(rungs) - len(unbeaten)} of {len(rungs)} beaten"
        if any(rung.needed_hints for rung in rungs):
            progress += ", with hints"
        label = ttk.Label(self._ladder, text=progress, style="Small.TLabel")
        label.pack(side="left", padx=theme.px(8))
        for rung in rungs:
            face = ttk.Label(self._ladder, text=f"{rung.name}, {rung}", compound="image")
            theme.show(face, marked_face(sitting.face(rung.name), rung.is_beaten), theme.px(32))
            face.pack(side="left", padx=1)
        match = sitting.match
        is_challenge = match.length == sitting.presenter.challenge
        if unbeaten and not (match.outcome or (is_challenge and sitting.against == unbeaten[0])):
            button = outline_button(self._ladder, f"Challenge {unbeaten[0]}", self._challenge)
            button.pack(side="left", padx=(theme.px(8), 0))


def marked_face(face: str, is_beaten: bool) -> str:
    """Return an opponent's face, with a tick in its corner if the opponent has been beaten."""
    if not is_beaten:
        return face
    scale = 120 / svg.size(face)[0]
    tick = f'<g transform="translate(62 62) scale(2.4)">{lamp("win")}</g>'
    return svg.document(120, 120, f'<g transform="scale({scale})">{face}</g>{tick}')
