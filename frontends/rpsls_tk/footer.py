"""The buttons along the bottom of the window."""

import tkinter as tk
from collections.abc import Callable, Mapping
from tkinter.ttk import Frame

from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Words, outline_button


class Footer(Frame):
    """``actions`` maps About, Continue, Rematch, Reset and Exit to their callbacks."""

    def __init__(
        self, parent: tk.Misc, theme: Theme, actions: Mapping[str, Callable[[], None]]
    ) -> None:
        super().__init__(parent)
        gap = theme.px(8)
        self._buttons = {
            text: outline_button(self, text, action) for text, action in actions.items()
        }
        self._unfinished = Words(self, "Small")
        self._buttons["About"].grid(row=0, column=0)
        # Pressing Continue makes Rematch appear. They are far apart, so that a double-click on one
        # cannot press the other.
        self._buttons["Continue"].grid(row=0, column=1, padx=(gap, 0))
        self._unfinished.grid(row=0, column=2, sticky="ew", padx=(gap, 0))
        for column, text in enumerate(("Rematch", "Reset", "Exit"), 3):
            self._buttons[text].grid(row=0, column=column, padx=(gap, 0))
        self.columnconfigure(2, weight=1)

    def show_buttons(self, *, rematch: bool, unfinished: str) -> None:
        """Show or hide Rematch and Continue.

        ``unfinished`` describes the game that Continue would open, and is empty if there is none.
        """
        self._unfinished.say(unfinished, "muted")
        for text, is_shown in (("Rematch", rematch), ("Continue", bool(unfinished))):
            if is_shown:
                self._buttons[text].grid()
            else:
                self._buttons[text].grid_remove()
