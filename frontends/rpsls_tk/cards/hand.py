"""The cards in the player's hand."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls_hidden_threat.presenting import art
from rpsls_hidden_threat.presenting.choices import Pick
from rpsls_tk.theme import Theme

_CARD_WIDTH = 72
_FRAME = 12


class Hand(Frame):
    def __init__(self, parent: tk.Misc, theme: Theme, clicked: Callable[[int], None]) -> None:
        height = _CARD_WIDTH * art.CARD_SIZE[1] / art.CARD_SIZE[0] + _FRAME
        super().__init__(parent, height=theme.px(height))
        self.pack_propagate(False)
        self._theme, self._clicked = theme, clicked
        self._picks: Sequence[Pick] = ()
        self._buttons: list[ttk.Button] = []
        self.bind("<Configure>", lambda event: self._draw_cards())

    def draw(self, picks: Sequence[Pick], picked: int | None) -> None:
        self._picks = picks
        for index in range(len(self._buttons), len(picks)):
            command = partial(self._clicked, index)
            button = ttk.Button(self, style="Card.Toolbutton", compound="image", command=command)
            button.bind("<Left>", partial(self.focus_on, index - 1))
            button.bind("<Right>", partial(self.focus_on, index + 1))
            self._buttons.append(button)
        for index, button in enumerate(self._buttons):
            if index < len(picks):
                button.configure(text=picks[index].label)
                button.state(["selected" if index == picked else "!selected"])
                button.pack(side="left", anchor="n" if index == picked else "s")
            else:
                button.pack_forget()
        self._draw_cards()

    def focus_on(self, index: int, event: object = None) -> None:
        (self._buttons[index % len(self._picks)] if self._picks else self).focus_set()

    def _draw_cards(self) -> None:
        theme = self._theme
        room = self.winfo_width() // max(len(self._picks), 1) - theme.px(_FRAME)
        for button, pick in zip(self._buttons, self._picks, strict=False):
            theme.show(button, pick.picture, max(min(room, theme.px(_CARD_WIDTH)), 16))
