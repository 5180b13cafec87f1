"""The cards in the player's hand, each with the key that picks it."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Choice
from rpsls_tk.layouts.marks import in_the_hand
from rpsls_tk.scripts import readable
from rpsls_tk.theme import Theme

KEYS = "1234567890"
_FRAME = 4


class Hand(Frame):
    """It takes the focus itself, so that no card looks chosen before the player chooses."""

    def __init__(self, parent: tk.Misc, theme: Theme, clicked: Callable[[int], None]) -> None:
        super().__init__(parent, takefocus=False)
        self.pack_propagate(False)
        self._theme, self._clicked = theme, clicked
        self._choices: Sequence[Choice] = ()
        self._buttons: list[ttk.Button] = []
        self.bind("<Configure>", lambda event: self._draw_cards())
        self.bind("<Left>", partial(self.focus_on, -1))
        self.bind("<Right>", partial(self.focus_on, 0))

    def draw(self, choices: Sequence[Choice], picked: int | None) -> None:
        self._choices = choices
        for index in range(len(self._buttons), len(choices)):
            command = partial(self._clicked, index)
            button = ttk.Button(self, style="Card.Toolbutton", compound="none", command=command)
            button.bind("<Left>", partial(self.focus_on, index - 1))
            button.bind("<Right>", partial(self.focus_on, index + 1))
            for change in ("<FocusIn>", "<FocusOut>"):
                button.bind(change, lambda event: self._draw_cards())
            self._buttons.append(button)
        for index, button in enumerate(self._buttons):
            if index < len(choices):
                button.configure(text=readable(choices[index].label))
                button.state(["selected" if index == picked else "!selected"])
                button.pack(side="left", anchor="s")
            else:
                button.pack_forget()
        self._draw_cards()

    def focus_on(self, index: int, event: object = None) -> None:
        (self._buttons[index % len(self._choices)] if self._choices else self).focus_set()

    def _draw_cards(self) -> None:
        frame, focus = self._theme.px(_FRAME), str(self.tk.call("focus"))
        room = self.winfo_width() // max(len(self._choices), 1) - frame, self.winfo_height() - frame
        for index, (button, choice) in enumerate(zip(self._buttons, self._choices, strict=False)):
            marks = {"picked": button.instate(["selected"]), "focused": str(button) == focus}
            self._theme.fit(
                button, in_the_hand(choice.picture, KEYS[index : index + 1], **marks), *room
            )
