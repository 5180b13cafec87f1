"""Small pieces that several screens use."""

import tkinter as tk
from collections.abc import Callable, Iterable
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls._engine.text import printable
from rpsls_tk.theme import Theme


def panel(parent: tk.Misc, theme: Theme, padding: int = 14) -> ttk.Frame:
    return ttk.Frame(parent, style="Panel.TFrame", padding=theme.px(padding))


def quiet_button(parent: tk.Misc, text: str, command: Callable[[], object]) -> ttk.Button:
    return ttk.Button(parent, text=text, command=command, bootstyle="primary-outline")


def wrapping(label: ttk.Label) -> ttk.Label:
    """Make a label wrap to the room that it is given, instead of asking for more."""
    label.configure(width=1)
    label.bind("<Configure>", lambda event: label.configure(wraplength=max(event.width - 4, 50)))
    return label


def enable(widget: ttk.Button | ttk.Radiobutton, enabled: bool) -> None:
    widget.configure(state="normal" if enabled else "disabled")


class Page(Frame):
    """Text to read, with a scroll bar when it needs one."""

    def __init__(self, parent: tk.Misc, theme: Theme, width: int, height: int) -> None:
        super().__init__(parent, style="Panel.TFrame")
        self._theme = theme
        self.text = ttk.Text(
            self,
            width=width,
            height=height,
            wrap="word",
            padx=theme.px(12),
            pady=theme.px(10),
            spacing3=theme.px(4),
            borderwidth=0,
            highlightthickness=0,
            takefocus=True,
            font=theme.fonts["Body"],
            autostyle=False,
        )
        self._bar = ttk.Scrollbar(self, command=self.text.yview)
        self.text.configure(yscrollcommand=self._scrolled)
        self.text.grid(row=0, column=0, sticky="nsew")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        for key, lines in (("<Up>", -1), ("<Down>", 1)):
            self.text.bind(key, self._scroller(lines))
        self.bind("<<ThemeChanged>>", lambda event: self._paint())
        self._paint()

    def write(self, lines: Iterable[str], *, append: bool = False, tag: str = "") -> None:
        self.text.configure(state="normal")
        if not append:
            self.text.delete("1.0", "end")
        gap = "\n" if self.text.compare("end-1c", ">", "1.0") else ""
        self.text.insert("end", gap + printable("\n".join(lines)), tag)
        self.text.configure(state="disabled")

    def _paint(self) -> None:
        colours = self._theme.colours
        self.text.configure(background=colours.panel, foreground=colours.text)
        self.text.tag_configure("accent", foreground=colours.accent)

    def _scroller(self, lines: int) -> Callable[[object], None]:
        return lambda event: self.text.yview_scroll(lines, "units")

    def _scrolled(self, first: float, last: float) -> None:
        self._bar.set(first, last)
        if float(first) > 0 or float(last) < 1:
            self._bar.grid(row=0, column=1, sticky="ns")
        else:
            self._bar.grid_remove()
