"""The All games dialog, which shows each game with its picture and summary."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from itertools import groupby

import ttkbootstrap as ttk

from rpsls import Catalogue
from rpsls.present import svg
from rpsls_tk.dialogs import Dialog
from rpsls_tk.game_list import Listed
from rpsls_tk.right_to_left import for_display
from rpsls_tk.sheet import Sheet
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import scroll_with_wheel

#: A tile with a summary takes two columns.
_COLUMNS = 6
_COLUMN_WIDTH, _PICTURE_SIDE, _MAX_HEIGHT = 142, 42, 515
_OTHERS = "More games"
_MIN_SERIES = 3
_SIGN = '<circle cx="60" cy="60" r="59" fill="{}"/><path stroke="#fff" stroke-width="11" d="{}"/>'
_NEW = svg.document(120, 120, _SIGN.format("#6d5ae6", "M60 34V86M34 60H86"))
_BROKEN = svg.document(120, 120, _SIGN.format("#9d99ad", "M60 30V68M60 89V90"))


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
        sheet.columnconfigure(
            tuple(range(_COLUMNS)), minsize=theme.px(_COLUMN_WIDTH), uniform="all"
        )
        #: Where the next tile goes.
        self._row = self._column = 0

        own = [each for each in games if each.is_own]
        self._add_heading("Your games")
        tiles = [*map(self._add_game, own)]
        summary = "Make a game of your own, with your own pictures."
        tiles.append(self._add_tile("New game", summary, _NEW, new_game))
        for heading, group in _gathered(games[len(own) :]).items():
            self._add_heading(heading)
            for listed in group:
                self._add_game(listed, is_brief=heading != _OTHERS)

        scroll_with_wheel(pane.text, sheet)
        sheet.update_idletasks()
        pane.grid_propagate(False)
        height = min(sheet.winfo_reqheight(), theme.px(_MAX_HEIGHT))
        pane.configure(width=sheet.winfo_reqwidth() + theme.px(40), height=height + theme.px(28))
        pane.pack(fill="both", expand=True)
        self.show(tiles[0])

    def _add_heading(self, text: str) -> None:
        self._row, self._column = self._sheet.grid_size()[1] + 1, 0
        label = _label(self._sheet, text, "PanelStrongAccent")
        label.grid(row=self._row - 1, columnspan=_COLUMNS, sticky="w", padx=3, pady=(6, 2))

    def _add_game(self, listed: Listed, is_brief: bool = False) -> ttk.Button:
        choose = partial(self._choose, listed)
        if listed.game is None:
            summary = "Has errors. Click to see them."
            return self._add_tile(listed.title, summary, _BROKEN, choose, "Muted")
        presenter = self._catalogue.presenter(listed.game)
        summary = "" if is_brief else presenter.summary()
        return self._add_tile(listed.title, summary, presenter.picture(), choose)

    def _add_tile(
        self, title: str, summary: str, picture: str, action: Callable[[], None], tone: str = ""
    ) -> ttk.Button:
        """A button has only one font, so the title and the summary are labels that lie over it."""
        px = self._theme.px
        span = 2 if summary else 1
        if self._column + span > _COLUMNS:
            self._row, self._column = self._row + 1, 0
        place = {"row": self._row, "column": self._column, "columnspan": span}
        self._column += span
        button = ttk.Button(
            self._sheet, text=title, compound="image", cursor="hand2", command=action
        )
        button.configure(style="Game.Toolbutton")
        self._theme.fit(button, picture, px(_PICTURE_SIDE), px(_PICTURE_SIDE))
        button.grid(place, sticky="nsew", padx=3, pady=3)
        words = ttk.Frame(self._sheet, style="Panel.TFrame")
        words.grid(place, sticky="w", padx=(px(_PICTURE_SIDE + 16), px(6)), pady=px(9))
        for text, style in ((title, f"PanelStrong{tone}"), (summary, "PanelSmallMuted"))[:span]:
            label = _label(words, text, style)
            wrap = px(2 * _COLUMN_WIDTH - _PICTURE_SIDE - 34)
            label.configure(cursor="hand2", wraplength=wrap)
            label.pack(fill="x")
            label.bind("<ButtonRelease-1>", lambda event: button.invoke())
        words.bind("<Enter>", lambda event: button.state(["hover"]))
        words.bind("<Leave>", lambda event: button.state(["!hover"]))
        return button


def _label(parent: tk.Misc, text: str, look: str) -> ttk.Label:
    # Inside a text widget, a label would have that widget's font, and not its style's.
    return ttk.Label(parent, text=for_display(text), style=f"{look}.TLabel", font="")


def _gathered(games: list[Listed]) -> dict[str, list[Listed]]:
    """Return the games by heading. A series, whose titles differ by a number, has its own."""
    groups: dict[str, list[Listed]] = {_OTHERS: []}
    for _, run in groupby(games, lambda each: each.title.rstrip("0123456789")):
        series = [*run]
        heading = f"{series[0].title} to {series[-1].title}"
        groups.setdefault(heading if len(series) >= _MIN_SERIES else _OTHERS, []).extend(series)
    return groups
