"""The cards in the player's hand."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Choice
from rpsls_tk.theme import Theme

_CARD_WIDTH, _CARD_HEIGHT = 72, 94
_FRAME = 12


class Hand(Frame):
    def __init__(self, parent: tk.Misc, theme: Theme, clicked: Callable[[int], None]) -> None:
        super().__init__(parent, height=theme.px(_CARD_HEIGHT + _FRAME))
        self.pack_propagate(False)
        self._theme, self._clicked = theme, clicked
        self._choices: Sequence[Choice] = ()
        self._buttons: list[ttk.Button] = []
        self.bind("<Configure>", lambda event: self._draw_cards())

    def draw(self, choices: Sequence[Choice], picked: int | None) -> None:
        self._choices = choices
        for index in range(len(self._buttons), len(choices)):
            command = partial(self._clicked, index)
            button = ttk.Button(self, style="Card.Toolbutton", compound="none", command=command)
            button.bind("<Left>", partial(self.focus_on, index - 1))
            button.bind("<Right>", partial(self.focus_on, index + 1))
            self._buttons.append(button)
        for index, button in enumerate(self._buttons):
            if index < len(choices):
                button.configure(text=choices[index].label)
                button.state(["selected" if index == picked else "!selected"])
                button.pack(side="left", anchor="n" if index == picked else "s")
            else:
                button.pack_forget()
        self._draw_cards()

    def focus_on(self, index: int, event: object = None) -> None:
        (self._buttons[index % len(self._choices)] if self._choices else self).focus_set()

    def _draw_cards(self) -> None:
        theme = self._theme
        room = self.winfo_width() // max(len(self._choices), 1) - theme.px(_FRAME)
        for button, choice in zip(self._buttons, self._choices, strict=False):
            theme.fit(
                button, choice.picture, min(room, theme.px(_CARD_WIDTH)), theme.px(_CARD_HEIGHT)
            )
