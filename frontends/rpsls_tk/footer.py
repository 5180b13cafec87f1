"""The switches and buttons along the bottom of the window."""

import tkinter as tk
from collections.abc import Callable, Mapping
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls import Sitting
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import quiet_button


class Footer(Frame):
    """The first action stands at the left, before the switches, and the rest at the right."""

    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        sitting: Sitting,
        actions: Mapping[str, Callable[[], None]],
    ) -> None:
        super().__init__(parent)
        self._theme, self._sitting, self._gap = theme, sitting, theme.px(8)
        first, *others = actions.items()
        quiet_button(self, *first).pack(side="left")
        self._dark, self._motion = (tk.BooleanVar(self, on) for on in (theme.dark, theme.motion))
        self.dark_switch = self._switch("Dark", self._dark)
        self.dark_switch.pack(side="left", padx=2 * self._gap)
        self._switch("Motion", self._motion).pack(side="left")
        ttk.Frame(self).pack(side="left", expand=True)
        self._buttons = {text: quiet_button(self, text, action) for text, action in others}
        for text, button in self._buttons.items():
            button.pack(side="left", padx=(self._gap, 2 * self._gap * (text == "Save record")))

    def offer_rematch(self, offered: bool) -> None:
        """A match's ending has a Rematch of its own."""
        rematch = self._buttons["Rematch"]
        if offered:
            rematch.pack(side="left", padx=(self._gap, 0), before=self._buttons["Reset"])
        else:
            rematch.pack_forget()

    def _switch(self, text: str, on: tk.BooleanVar) -> ttk.Checkbutton:
        return ttk.Checkbutton(
            self, text=text, variable=on, command=self._restyle, bootstyle="round-toggle"
        )

    def _restyle(self) -> None:
        dark, self._theme.motion = self._dark.get(), self._motion.get()
        if dark != self._theme.dark:
            self._theme.use(dark)
            self._sitting.memory.prefer(dark=dark)
        self._sitting.memory.prefer(motion=self._theme.motion)
