"""One player's half of the table: the grid, the piles and the powers in force."""

import tkinter as tk
from collections.abc import Callable, Collection
from functools import partial
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls_hidden_threat.pieces import Variant
from rpsls_hidden_threat.presenting import art
from rpsls_hidden_threat.presenting import sentences as story
from rpsls_hidden_threat.view import CardView, SideView, describe_spot
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Page

_FRAME = 10


class Fleet(Frame):
    def __init__(
        self, parent: tk.Misc, theme: Theme, variant: Variant, clicked: Callable[[str], None]
    ) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(8))
        self._theme, self._variant = theme, variant
        self._pictures: dict[str, str] = {}
        heading = ttk.Frame(self, style="Panel.TFrame")
        heading.pack(fill="x")
        self._piles = ttk.Label(heading, style="PanelSmallMuted.TLabel")
        self._piles.pack(side="right")
        self._title = ttk.Label(heading, style="PanelStrong.TLabel", width=1)
        self._title.pack(fill="x")
        self._notes = Page(self, theme, 10, 4 if any(ship.power for ship in variant.fleet) else 2)
        self._notes.text.configure(
            font=theme.fonts["Small"], padx=2, pady=0, spacing3=0, takefocus=False
        )
        self._notes.pack(side="bottom", fill="x")
        # The grid is placed, not packed, so that it follows the window's size and never sets it.
        self._stage = ttk.Frame(self, style="Panel.TFrame")
        self._stage.pack(fill="both", expand=True, pady=theme.px(4))
        board = ttk.Frame(self._stage, style="Panel.TFrame")
        board.place(relx=0.5, rely=0.5, anchor="center")
        self._buttons: dict[str, ttk.Button] = {}
        steps = {"Left": -1, "Right": 1, "Up": -variant.columns, "Down": variant.columns}
        for index, cell in enumerate(variant.cells):
            button = ttk.Button(
                board, style="Tile.Toolbutton", compound="image", command=partial(clicked, cell)
            )
            button.grid(row=index // variant.columns, column=index % variant.columns)
            for key, step in steps.items():
                neighbour = variant.cells[(index + step) % len(variant.cells)]
                button.bind(f"<{key}>", partial(self.focus_on, neighbour))
            self._buttons[cell] = button
        self._stage.bind("<Configure>", lambda event: self._draw_grid())

    def draw(
        self,
        title: str,
        side: SideView,
        view: CardView,
        targets: Collection[str],
        latest: str | None,
    ) -> None:
        self._title.configure(text=title)
        self._piles.configure(text=story.piles(side))
        self._notes.write([story.still_hidden(side, view)])
        if powers := story.powers(side, view):
            self._notes.write(powers, append=True, tag="accent")
            self._notes.text.see("end")
        for spot in side.grid:
            lit = spot.cell in targets
            self._pictures[spot.cell] = art.spot_picture(
                spot, target=lit, latest=spot.cell == latest
            )
            button = self._buttons[spot.cell]
            button.configure(text=f"{spot.cell}: {describe_spot(spot)}", takefocus=lit)
            button.state(["selected" if lit else "!selected"])
        self._draw_grid()

    def focus_on(self, cell: str, event: object = None) -> None:
        self._buttons[cell].focus_set()

    def _draw_grid(self) -> None:
        columns, frame = self._variant.columns, self._theme.px(_FRAME)
        rows = -(-len(self._variant.cells) // columns)
        across = self._stage.winfo_width() // columns - frame
        down = (self._stage.winfo_height() // rows - frame) * art.SPOT_SIZE[0] // art.SPOT_SIZE[1]
        for cell, picture in self._pictures.items():
            self._theme.show(self._buttons[cell], picture, max(min(across, down) // 2 * 2, 16))
