"""One player's side of the stage: name, hand and lamps."""

import tkinter as tk
from collections.abc import Collection
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import lamps
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import wrapping


class Booth(Frame):
    def __init__(self, parent: tk.Misc, theme: Theme, name: str) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(10))
        self._theme = theme
        self._drawing = ""
        ttk.Label(self, text=name, style="PanelStrong.TLabel", anchor="center", width=1).pack(
            fill="x"
        )
        row = ttk.Frame(self, style="Panel.TFrame")
        row.pack(side="bottom")
        self._lamps = {
            kind: ttk.Label(row, text=kind.capitalize(), compound="left") for kind in lamps.LAMPS
        }
        for lamp in self._lamps.values():
            lamp.pack(side="left", padx=theme.px(3))
        self._legend = wrapping(
            ttk.Label(self, style="PanelSmallAccent.TLabel", anchor="center", justify="center")
        )
        self._caption = ttk.Label(self, style="PanelBody.TLabel", anchor="center", width=1)
        self._caption.pack(side="bottom", fill="x", pady=(0, theme.px(6)))
        # The hand is placed, not packed, so that it follows the window's size and never sets it.
        self._stage = ttk.Frame(self, style="Panel.TFrame", height=theme.px(70))
        self._stage.pack(fill="both", expand=True, pady=theme.px(6))
        self._hand = ttk.Label(self._stage, style="PanelBody.TLabel")
        self._hand.place(relx=0.5, rely=0.5, anchor="center")
        self._stage.bind("<Configure>", lambda event: self._draw_hand())

    def draw(self, drawing: str, caption: str, lit: Collection[str], legend: str) -> None:
        theme = self._theme
        if legend:
            self._legend.configure(text=legend)
            self._legend.pack(side="bottom", fill="x", pady=(0, theme.px(6)), before=self._caption)
        self._drawing = drawing
        self._draw_hand()
        self._caption.configure(text=caption)
        for kind, lamp in self._lamps.items():
            picture = lamps.lit_lamp(kind) if kind in lit else lamps.dark_lamp(theme.colours.edge)
            theme.show(lamp, picture, theme.px(20))
            lamp.configure(style=f"PanelSmall{'' if kind in lit else 'Muted'}.TLabel")
            lamp.state(["selected" if kind in lit else "!selected"])

    def _draw_hand(self) -> None:
        room = min(self._stage.winfo_width(), self._stage.winfo_height(), self._theme.px(320))
        if self._drawing:
            self._theme.show(self._hand, self._drawing, max(room // 8 * 8 - 4, 24))
