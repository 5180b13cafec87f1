"""The menus for the game, the opponent and the length of the match."""

import tkinter as tk
from collections.abc import Callable, Sequence
from tkinter import filedialog
from tkinter.ttk import Frame
from typing import Any

import ttkbootstrap as ttk

from rpsls import Game, Length, RpslsError, Sitting
from rpsls.present.text import one_line
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import quiet_button, wrapping

AnyGame = Game[Any, Any, Any]


class Settings(Frame):
    def __init__(
        self, parent: tk.Misc, theme: Theme, sitting: Sitting, changed: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self._theme = theme
        self._sitting = sitting
        self._changed = changed
        self._games = sitting.catalogue.games()
        self._lengths: dict[Length, str] = {}
        self._game = self._menu(0, "Game", 27)
        opener = quiet_button(self, "Open ruleset", self.open_ruleset)
        opener.grid(row=1, column=1, sticky="ns", padx=(0, theme.px(18)))
        self._opponent = self._menu(2, "Opponent", 10)
        self._length = self._menu(3, "Match", 11)
        self._summary = wrapping(ttk.Label(self, style="SmallMuted.TLabel"))
        self._summary.grid(row=0, column=4, rowspan=2, sticky="sew")
        self.columnconfigure(4, weight=1)

    def draw(self) -> None:
        match, against = self._sitting.match, self._sitting.against
        game, length = match.game, match.length
        if all(known.source != game.source for known in self._games):
            self._games.append(game)
        self._lengths = self._sitting.presenter.lengths(*self._lengths, length)
        opponents = self._sitting.opponents()
        sources = [known.source for known in self._games]
        _fill(self._game, [source.title for source in sources], sources.index(game.source))
        _fill(self._opponent, list(opponents), list(opponents).index(against))
        _fill(self._length, list(self._lengths.values()), list(self._lengths).index(length))
        if len(self._lengths) == 1:
            self._length.configure(state="disabled")
        self._summary.configure(text=one_line(f"{against}: {opponents[against]}"))

    def open_ruleset(self) -> None:
        kinds = [("Rulesets", "*.toml"), ("All files", "*")]
        if path := filedialog.askopenfilename(parent=self, title="Open ruleset", filetypes=kinds):
            game = self._sitting.catalogue.load(path)
            # Opening a file again after editing it replaces the old version in the menu.
            self._games = [known for known in self._games if known.source.file != game.source.file]
            self._switch(game)

    def _menu(self, column: int, title: str, width: int) -> ttk.Combobox:
        label = ttk.Label(self, text=title, style="SmallMuted.TLabel")
        label.grid(row=0, column=column, sticky="w")
        menu = ttk.Combobox(self, state="readonly", width=width, height=16)
        menu.grid(row=1, column=column, padx=(0, self._theme.px(10)))
        menu.bind("<<ComboboxSelected>>", lambda event: self._picked())
        # A stray turn of the wheel must not throw away the match.
        for wheel in ("<MouseWheel>", "<Button-4>", "<Button-5>"):
            menu.bind(wheel, lambda event: "break")
        return menu

    def _picked(self) -> None:
        match = self._sitting.match
        game = self._games[self._game.current()]
        same = (game.source, self._opponent.get(), self._chosen_length(game)) == (
            match.game.source,
            self._sitting.against,
            match.length,
        )
        if not same:
            self._switch(game)

    def _chosen_length(self, game: AnyGame) -> Length:
        length = list(self._lengths)[self._length.current()]
        return (
            length
            if length in self._sitting.catalogue.presenter(game).lengths(length)
            else Length()
        )

    def _switch(self, game: AnyGame) -> None:
        against = self._opponent.get()
        same_family = game.source.family == self._sitting.match.game.source.family
        length = self._chosen_length(game)
        try:
            self._sitting.change(
                game,
                against=against if same_family or against == "human" else None,
                best_of=length.best_of,
                rounds=length.rounds,
            )
        except RpslsError:
            self.draw()
            raise
        self._changed()


def _fill(menu: ttk.Combobox, labels: Sequence[str], chosen: int) -> None:
    menu.configure(values=list(labels), state="readonly")
    menu.current(chosen)
    menu.selection_clear()
