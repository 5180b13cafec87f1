"""The panel that shows the totals, with the match's log below them."""

import tkinter as tk
from collections.abc import Sequence
from tkinter.ttk import Frame, Label

import ttkbootstrap as ttk

from rpsls.present import Line, lamp
from rpsls.present.text import printable
from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane, Words

_MAX_ENTRIES = 500
#: The tones that have a lamp.
RESULTS = ("win", "lose", "tie")


class Scoreboard(Frame):
    """The log has its newest entry at the top, where it is always in sight."""

    def __init__(self, parent: tk.Misc, theme: Theme, *, has_rounds: bool) -> None:
        width = theme.px(250 if has_rounds else 196)
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(12), width=width)
        self.pack_propagate(False)
        self._theme = theme
        self._has_rounds = has_rounds
        self._lines_shown = 0
        self._totals: list[Words] = []
        self._rule = ttk.Separator(self)
        title = "Recent rounds" if has_rounds else "History"
        self._title = Label(self, text=title, style="PanelSmallMuted.TLabel")
        self._title.pack(anchor="w")
        self._log = TextPane(self, theme, 10, 5)
        self._log.text.configure(font=theme.fonts["Small"], padx=0, pady=theme.px(4))
        self._log.pack(fill="both", expand=True)

    def draw(self, totals: Sequence[Line], log: Sequence[Line]) -> None:
        self._draw_totals(totals)
        with self._log.editing() as text:
            for entry in log[max(self._lines_shown, len(log) - _MAX_ENTRIES) :]:
                self._add(entry)
            text.delete(f"{_MAX_ENTRIES + 1}.0", "end")
        self._lines_shown = len(log)

    def _draw_totals(self, totals: Sequence[Line]) -> None:
        while len(self._totals) < len(totals):
            self._rule.pack(before=self._title, fill="x", pady=self._theme.px(8))
            self._totals.append(Words(self, "PanelStrong" if self._has_rounds else "PanelBody"))
            self._totals[-1].pack(before=self._rule, fill="x", pady=1)
        while len(self._totals) > len(totals):
            self._totals.pop().destroy()
        for label, line in zip(self._totals, totals, strict=True):
            label.say(line.text, line.tone)

    def _add(self, entry: Line) -> None:
        text = self._log.text
        words = for_display(printable((self._has_rounds and entry.brief) or entry.text))
        if entry.tone in RESULTS:
            text.insert("1.0", f"  {words}\n", ())
            image = self._theme.image(lamp(entry.tone), self._theme.px(18))
            text.image_create("1.0", image=image, pady=2)
        else:
            text.insert("1.0", f"{words}\n", entry.tone)
        text.see("1.0")
