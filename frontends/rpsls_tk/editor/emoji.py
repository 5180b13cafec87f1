"""The dialog in which a gesture is given an emoji."""

import tkinter as tk
from collections.abc import Callable
from functools import partial

import ttkbootstrap as ttk

from rpsls.editing import find_emoji
from rpsls.present import svg
from rpsls_tk.dialogs import Dialog
from rpsls_tk.field import Field
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import outline_button

_COLUMNS, _ROWS, _SIDE = 7, 3, 56


class EmojiDialog(Dialog):
    """Offers the emoji that fit what is typed, which at first is the gesture's name."""

    def __init__(
        self, parent: tk.Toplevel, theme: Theme, name: str, choose: Callable[[str | None], None]
    ) -> None:
        super().__init__(parent, theme, "Choose an emoji")
        self._theme = theme
        self._choose = choose
        self._search = search = Field(self.body, self._offer)
        search.pack(fill="x")
        self._advice = ttk.Label(self.body, style="SmallMuted.TLabel")
        self._advice.pack(anchor="w", pady=theme.px(4))
        self._tiles = ttk.Frame(self.body)
        self._tiles.pack()
        self._tiles.columnconfigure(tuple(range(_COLUMNS)), minsize=theme.px(_SIDE + 10))
        self._tiles.rowconfigure(tuple(range(_ROWS)), minsize=theme.px(_SIDE + 10))
        outline_button(self.buttons, "No emoji or picture", partial(self._pick, None)).pack(
            side="left"
        )
        search.show(name)
        search.bind("<Return>", lambda event: self._pick(self._found[0]) if self._found else None)
        self._offer(name)
        self.show(search)
        search.take_focus()
        # The gestures must keep their places until the choice is made.
        self.wait_visibility()
        self.grab_set()

    def _offer(self, words: str) -> None:
        self._found = find_emoji(words)
        advice = "Enter takes the first." if self._found else "None has that name."
        self._advice.configure(text=f"{advice} Search in English, or paste any emoji.")
        for old in self._tiles.winfo_children():
            old.destroy()
        for number, emoji in enumerate((self._found or find_emoji(""))[: _COLUMNS * _ROWS]):
            button = ttk.Button(self._tiles, text=emoji, command=partial(self._pick, emoji))
            button.configure(style="Choice.Toolbutton", compound="image", padding=0)
            letters = svg.text(60, 60, emoji, 70, self._theme.colours.text)
            drawing = svg.document(120, 120, svg.emoji(emoji, instead=letters))
            self._theme.show(button, drawing, self._theme.px(_SIDE))
            button.grid(row=number // _COLUMNS, column=number % _COLUMNS)

    def _pick(self, emoji: str | None) -> None:
        self.destroy()
        self._choose(emoji)
