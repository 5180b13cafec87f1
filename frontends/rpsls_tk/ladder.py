"""The strip under the title, which names the opponent and shows progress on the ladder."""

import tkinter as tk
from collections.abc import Callable, Sequence
from tkinter.ttk import Frame
from typing import Any

import ttkbootstrap as ttk

from rpsls import Sitting
from rpsls.present import lamp, svg
from rpsls.present.text import one_line
from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import outline_button, wrapping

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
        self._against = wrapping(ttk.Label(self, style="SmallMuted.TLabel", compound="left"))
        self._progress = ttk.Label(self, style="Small.TLabel")
        self._faces = ttk.Frame(self)
        self._button = outline_button(self, "", challenge)
        self._against.grid(row=0, column=0, sticky="ew")
        for column, widget in enumerate((self._progress, self._faces, self._button), 1):
            widget.grid(row=0, column=column, padx=(theme.px(8), 0))
        self.columnconfigure(0, weight=1)

    def draw(self) -> None:
        sitting = self._sitting
        self._against.configure(text=for_display(one_line(sitting.opponent_line)))
        for widget in (self._progress, self._faces, self._button):
            widget.grid_remove()
        if len(sitting.people) != 1:
            return
        if rungs := sitting.memory.rungs():
            self._draw_progress(rungs)
            self._draw_faces(rungs)
            self._draw_challenge_button(rungs)

    def _draw_progress(self, rungs: Sequence[Any]) -> None:
        beaten = sum(rung.is_beaten for rung in rungs)
        progress = f"Ladder: {beaten} of {len(rungs)} beaten"
        if any(rung.needed_hints for rung in rungs):
            progress += ", with hints"
        self._progress.configure(text=progress)
        self._progress.grid()

    def _draw_faces(self, rungs: Sequence[Any]) -> None:
        for old in self._faces.winfo_children():
            old.destroy()
        for rung in rungs:
            face = ttk.Label(self._faces, text=f"{rung.name}, {rung}", compound="image")
            picture = marked_face(self._sitting.face(rung.name), rung.is_beaten)
            self._theme.show(face, picture, self._theme.px(32))
            face.pack(side="left", padx=1)
        self._faces.grid()

    def _draw_challenge_button(self, rungs: Sequence[Any]) -> None:
        sitting = self._sitting
        match = sitting.match
        name = next((rung.name for rung in rungs if not rung.is_beaten), None)
        is_under_way = name == sitting.against and match.length == sitting.presenter.challenge
        if name and not is_under_way and not match.outcome:
            self._button.configure(text=f"Challenge {name}")
            self._button.grid()


def marked_face(face: str, is_beaten: bool) -> str:
    """Return an opponent's face, with a tick in its corner if the opponent has been beaten."""
    if not is_beaten:
        return face
    scale = 120 / svg.size(face)[0]
    tick = f'<g transform="translate(62 62) scale(2.4)">{lamp("win")}</g>'
    return svg.document(120, 120, f'<g transform="scale({scale})">{face}</g>{tick}')
