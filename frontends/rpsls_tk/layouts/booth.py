"""One player's side of the stage: name, picture and lamps."""

import tkinter as tk
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Panel, lamp
from rpsls_tk.motion import move
from rpsls_tk.scripts import readable
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import wrapping

_LAMPS = ("chosen", "win", "lose", "tie")


class Booth(Frame):
    """A panel that belongs to no seat, such as a prize, stands in one too, without the lamps."""

    def __init__(self, parent: tk.Misc, theme: Theme, panel: Panel) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(10))
        self._theme, self._panel = theme, panel
        self._title, self._caption, self._legend = (
            wrapping(
                ttk.Label(self, style=f"Panel{style}.TLabel", anchor="center", justify="center")
            )
            for style in ("Strong", "Body", "SmallAccent")
        )
        self._title.pack(fill="x")
        row = ttk.Frame(self, style="Panel.TFrame")
        row.pack(side="bottom")
        kinds = () if panel.seat is None else _LAMPS
        self._lamps = {k: ttk.Label(row, text=k.capitalize(), compound="left") for k in kinds}
        for label in self._lamps.values():
            label.pack(side="left", padx=theme.px(2))
        self._caption.pack(side="bottom", fill="x", pady=(0, theme.px(6)))
        # The picture is placed, not packed, so that it follows the window's size and never sets it.
        self._stage = ttk.Frame(self, style="Panel.TFrame", height=theme.px(48))
        self._stage.pack(fill="both", expand=True, pady=theme.px(6))
        self._figure = ttk.Label(self._stage, style="PanelTitle.TLabel", compound="none")
        self._figure.place(relx=0.5, rely=0.5, anchor="center")
        self._stage.bind("<Configure>", lambda event: self._draw_picture())

    def draw(self, panel: Panel, *, chosen: bool, keys: str, revealed: bool) -> None:
        theme, self._panel = self._theme, panel
        self._title.configure(text=readable(panel.title))
        self._caption.configure(text=readable(", ".join(cell.label for cell in panel.cells)))
        if legend := "\n".join(filter(None, [panel.caption, *(n.text for n in panel.notes), keys])):
            self._legend.pack(side="bottom", fill="x", pady=(0, theme.px(6)), before=self._caption)
        self._legend.configure(text=readable(legend))
        self._draw_picture()
        if revealed:
            move(theme, self._figure, "grow")
        for kind, label in self._lamps.items():
            lit = kind == panel.tone or (kind == "chosen" and chosen)
            theme.show(label, lamp(kind if lit else ""), theme.px(20))
            label.configure(style=f"PanelSmall{'' if lit else 'Muted'}.TLabel")
            label.state(["selected" if lit else "!selected"])

    def _draw_picture(self) -> None:
        most = self._theme.px(320)
        room = (min(self._stage.winfo_width(), most), min(self._stage.winfo_height(), most))
        cell = next(iter(self._panel.cells), None)
        self._figure.configure(text=cell.text if cell and not cell.picture else "")
        self._theme.fit(self._figure, cell.picture if cell else "", *room, step=8)
