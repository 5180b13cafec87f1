"""A box to type in, which reports each change."""

import tkinter as tk
from collections.abc import Callable
from tkinter.ttk import Entry

from rpsls_tk.widgets import WidgetVar


class Field(Entry):
    """Calls ``on_typing`` with its text whenever the user changes that."""

    def __init__(self, parent: tk.Misc, on_typing: Callable[[str], None], width: int = 1) -> None:
        super().__init__(parent, width=width, exportselection=False)
        self._text = WidgetVar(self)
        self._shown = ""
        self._on_typing = on_typing
        self.configure(textvariable=self._text)
        self._text.trace_add("write", lambda *_: self._changed())

    def show(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self._text.set(text)

    def _changed(self) -> None:
        if self._text.get() != self._shown:
            self._shown = self._text.get()
            self._on_typing(self._shown)

    def take_focus(self) -> None:
        """Take the keyboard, ready for the text to be typed over."""
        self.focus_set()
        self.selection_range(0, "end")
        self.icursor("end")
