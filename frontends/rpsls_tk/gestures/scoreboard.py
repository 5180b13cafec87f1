"""The totals and the recent rounds."""

import tkinter as tk
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.gestures.presenting import rounds
from rpsls.gestures.view import GestureView
from rpsls.present import lamps
from rpsls_display.wording import Cast
from rpsls_tk.theme import Theme

_MOST_ROUNDS = 30
_ROW_HEIGHT = 26


class Scoreboard(Frame):
    def __init__(self, parent: tk.Misc, theme: Theme, view: GestureView, cast: Cast) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(14), width=theme.px(250))
        self.pack_propagate(False)
        self._theme = theme
        self._cast = cast
        self._totals = [
            ttk.Label(self, style="PanelStrong.TLabel") for _ in rounds.totals(view, cast)
        ]
        for label in self._totals:
            label.pack(anchor="w", pady=theme.px(2))
        ttk.Separator(self).pack(fill="x", pady=theme.px(10))
        ttk.Label(self, text="Recent rounds", style="PanelSmallMuted.TLabel").pack(anchor="w")
        self._list = ttk.Frame(self, style="Panel.TFrame")
        self._list.pack(fill="both", expand=True, pady=(theme.px(4), 0))
        self._rows = [
            ttk.Label(self._list, style="PanelSmall.TLabel", compound="left")
            for _ in range(_MOST_ROUNDS)
        ]
        self._list.bind("<Configure>", lambda event: self._place_rows())

    def draw(self, view: GestureView) -> None:
        theme = self._theme
        for label, line in zip(self._totals, rounds.totals(view, self._cast), strict=True):
            label.configure(text=line)
        side = 1 if self._cast.computer == 0 else 0
        for row, played in zip(self._rows, rounds.recent_rounds(view, _MOST_ROUNDS), strict=False):
            row.configure(text=f" {rounds.history_line(played, side)}")
            theme.show(row, lamps.lit_lamp(played.result(side)), theme.px(18))

    def _place_rows(self) -> None:
        height = self._theme.px(_ROW_HEIGHT)
        for number, row in enumerate(self._rows):
            if (number + 1) * height <= self._list.winfo_height():
                row.place(y=number * height, height=height, relwidth=1)
            else:
                row.place_forget()
