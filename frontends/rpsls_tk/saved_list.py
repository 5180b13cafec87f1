"""A scrolling list of saved games, from which one or several can be selected."""

import tkinter as tk
from functools import partial
from tkinter.ttk import Frame
from typing import Any

import ttkbootstrap as ttk

from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme

_WIDTHS = {"State": 105, "When": 115, "Game": 370, "Standing": 250}
_ROWS = 12


class SavedList(Frame):
    """A table of games. There may be thousands, so each file is read when its row is in sight."""

    def __init__(self, parent: tk.Misc, theme: Theme) -> None:
        super().__init__(parent)
        self._games: list[Any] = []
        self.table = table = ttk.Treeview(self, columns=[*_WIDTHS], show="headings", height=_ROWS)
        for name, width in _WIDTHS.items():
            table.heading(name, text=name, anchor="w")
            table.column(name, width=theme.px(width))
        self._bar = ttk.Scrollbar(self, command=table.yview)
        self._bar.pack(side="right", fill="y")
        table.configure(yscrollcommand=self._scrolled)
        table.pack(fill="both", expand=True)
        # Tk's table has only the plain arrow keys.
        table.bind("<Home>", lambda event: self._select(0))
        table.bind("<End>", lambda event: self._select(len(self._games)))
        table.bind("<Shift-Up>", partial(self._extend, table.prev))
        table.bind("<Shift-Down>", partial(self._extend, table.next))
        for sequence in ("<Control-a>", "<<SelectAll>>"):
            table.bind(sequence, lambda event: table.selection_set(table.get_children()))

    @property
    def selected(self) -> list[Any]:
        return [self._games[int(row)] for row in self.table.selection()]

    def fill(self, games: list[Any]) -> None:
        """Show these games, and keep to the same place in the list."""
        place = min(map(int, self.table.selection()), default=0)
        self._games = games
        self.table.delete(*self.table.get_children())
        for row in range(len(games)):
            self.table.insert("", "end", iid=row)
        self._select(place)
        self._scrolled(*self.table.yview())

    def _select(self, row: int) -> None:
        self.table.selection_set(())
        if self._games:
            self._add(min(row, len(self._games) - 1))

    def _extend(self, neighbour: Any, event: object) -> str:
        if row := neighbour(self.table.focus()):
            self._add(row)
        return "break"

    def _add(self, row: int) -> None:
        self.table.selection_add(row)
        self.table.focus(row)
        self.table.see(row)

    def _scrolled(self, first: float, last: float) -> None:
        self._bar.set(first, last)
        top = int(float(first) * len(self._games))
        # Until the table is laid out, Tk says that all of it is in sight.
        for row, saved in enumerate(self._games[top : top + 5 * _ROWS], top):
            if not self.table.item(row, "values"):
                texts = (saved.state.capitalize(), saved.when, saved.title, saved.standing)
                self.table.item(row, values=[*map(for_display, texts)])
