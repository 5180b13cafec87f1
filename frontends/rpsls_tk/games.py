"""The All games dialog, which shows each game with its picture and summary."""

import re
import tkinter as tk
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import ttkbootstrap as ttk

from rpsls import Catalogue
from rpsls.present import svg
from rpsls_tk.dialogs import Dialog
from rpsls_tk.game_list import Listed
from rpsls_tk.right_to_left import for_display
from rpsls_tk.sheet import Sheet
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import scroll_with_wheel

_COLUMNS = 3
_TILE_WIDTH, _PICTURE_SIDE, _MAX_HEIGHT = 272, 48, 500
_MIN_SERIES = 3
_SIGN = '<circle cx="60" cy="60" r="59" fill="{}"/><path stroke="#fff" stroke-width="11" d="{}"/>'
_NEW = svg.document(120, 120, _SIGN.format("#6d5ae6", "M60 34V86M34 60H86"))
_BROKEN = svg.document(120, 120, _SIGN.format("#9d99ad", "M60 30V68M60 89V90"))


class _Tile(NamedTuple):
    title: str
    summary: str
    picture: str
    action: Callable[[], None]
    tone: str = ""


class GamesDialog(Dialog):
    """Shows the user's games first, then the others, and each numbered series in one row."""

    def __init__(
        self,
        parent: tk.Tk,
        theme: Theme,
        catalogue: Catalogue,
        games: list[Listed],
        choose: Callable[[Listed], None],
        new_game: Callable[[], None],
    ) -> None:
        super().__init__(parent, theme, "All games")
        self._theme = theme
        self._catalogue = catalogue
        self._choose = choose
        pane = Sheet(self.body, theme)
        self._sheet = sheet = pane.frame
        sheet.columnconfigure(tuple(range(_COLUMNS)), minsize=theme.px(_TILE_WIDTH), uniform="all")

        own = [self._tile_for(each) for each in games if each.is_own]
        new = _Tile("New game", "Make a game of your own, with your own pictures.", _NEW, new_game)
        first, *_ = self._add_section("Your games", [*own, new])
        singles, all_series = _gathered([each for each in games if not each.is_own])
        self._add_section("More games", [*map(self._tile_for, singles)])
        for series in all_series:
            self._add_series(series)

        scroll_with_wheel(pane.text, sheet)
        sheet.update_idletasks()
        pane.grid_propagate(False)
        height = min(sheet.winfo_reqheight(), theme.px(_MAX_HEIGHT))
        pane.configure(width=sheet.winfo_reqwidth() + theme.px(40), height=height + theme.px(28))
        pane.pack(fill="both", expand=True)
        self.show(first)

    def _tile_for(self, listed: Listed) -> _Tile:
        choose = partial(self._choose, listed)
        if listed.game is None:
            return _Tile(listed.title, "Has errors. Click to see them.", _BROKEN, choose, "Muted")
        presenter = self._catalogue.presenter(listed.game)
        return _Tile(listed.title, presenter.summary(), presenter.picture(), choose)

    def _label(self, text: str, style: str) -> ttk.Label:
        # Inside a text widget, a label would have that widget's font, and not its style's.
        return ttk.Label(self._sheet, text=for_display(text), style=style, font="")

    def _add_heading(self, text: str) -> int:
        """Add a heading, and return the number of the row below it."""
        row = self._sheet.grid_size()[1]
        label = self._label(text, "PanelStrongAccent.TLabel")
        above = self._theme.px(8) if row else 0
        label.grid(row=row, columnspan=_COLUMNS, sticky="w", padx=3, pady=(above, 2))
        return row + 1

    def _add_section(self, heading: str, tiles: list[_Tile]) -> list[ttk.Button]:
        top = self._add_heading(heading)
        return [
            self._add_tile(tile, top + 2 * (number // _COLUMNS), number % _COLUMNS)
            for number, tile in enumerate(tiles)
        ]

    def _add_tile(self, tile: _Tile, row: int, column: int) -> ttk.Button:
        """A button has only one font, so the title and the summary are labels that lie over it."""
        px = self._theme.px
        button = ttk.Button(
            self._sheet,
            text=tile.title,
            style="Game.Toolbutton",
            compound="image",
            cursor="hand2",
            command=tile.action,
        )
        self._theme.fit(button, tile.picture, px(_PICTURE_SIDE), px(_PICTURE_SIDE))
        button.grid(row=row, rowspan=2, column=column, sticky="nsew", padx=3, pady=3)
        for text, style, sticky, margins in (
            (tile.title, f"PanelStrong{tile.tone}.TLabel", "sw", (px(9), 0)),
            (tile.summary, "PanelSmallMuted.TLabel", "nw", (0, px(9))),
        ):
            label = self._label(text, style)
            label.configure(cursor="hand2", wraplength=px(_TILE_WIDTH - _PICTURE_SIDE - 34))
            label.grid(row=row, column=column, sticky=sticky, pady=margins)
            label.grid(padx=(px(_PICTURE_SIDE + 22), 0))
            label.bind("<ButtonRelease-1>", lambda event: button.invoke())
            label.bind("<Enter>", lambda event: button.state(["hover"]))
            label.bind("<Leave>", lambda event: button.state(["!hover"]))
            row += 1
        return button

    def _add_series(self, series: list[Listed]) -> None:
        row = self._add_heading(f"{series[0].title} to {series[-1].title}")
        strip = ttk.Frame(self._sheet, style="Panel.TFrame")
        strip.grid(row=row, columnspan=_COLUMNS, sticky="ew")
        side = self._theme.px(36)
        for number, tile in enumerate(map(self._tile_for, series)):
            button = ttk.Button(strip, text=for_display(f" {tile.title}"), command=tile.action)
            button.configure(style="Choice.Toolbutton", compound="left", cursor="hand2")
            self._theme.fit(button, tile.picture, side, side)
            row, column = divmod(number, 2 * _COLUMNS)
            button.grid(row=row, column=column, sticky="ew", padx=3, pady=3)
            strip.columnconfigure(column, weight=1, uniform="all")


def _gathered(games: list[Listed]) -> tuple[list[Listed], list[list[Listed]]]:
    """Return the games that stand alone, and each series whose names differ only by a number."""
    by_stem: dict[str, list[Listed]] = {}
    for each in games:
        stem = re.sub(r"\d+$", "#", each.game.source.name if each.game else each.title)
        by_stem.setdefault(stem, []).append(each)
    all_series = [series for series in by_stem.values() if len(series) >= _MIN_SERIES]
    return [each for each in games if not any(each in series for series in all_series)], all_series
