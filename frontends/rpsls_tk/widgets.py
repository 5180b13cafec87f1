"""Small pieces that several screens use."""

import tkinter as tk
from collections.abc import Callable, Iterable, Sequence
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Cell, svg
from rpsls.present.text import printable
from rpsls_tk.theme import Theme

#: A button's words, and what it does.
Action = tuple[str, Callable[[], None]]
_BUTTONS_IN_A_COLUMN = 3


def quiet_button(parent: tk.Misc, text: str, command: Callable[[], object]) -> ttk.Button:
    return ttk.Button(parent, text=text, command=command, bootstyle="primary-outline")


def wrapping(label: ttk.Label) -> ttk.Label:
    """Make a label wrap to the room that it is given, instead of asking for more."""
    label.configure(width=1)
    label.bind("<Configure>", lambda event: label.configure(wraplength=max(event.width - 4, 50)))
    return label


def enable(widget: ttk.Button | ttk.Radiobutton, enabled: bool) -> None:
    widget.configure(state="normal" if enabled else "disabled")


class Actions(Frame):
    """Buttons that come and go."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent)
        self.buttons: list[ttk.Button] = []

    def offer(self, actions: Sequence[Action]) -> None:
        # A button that stays keeps the focus.
        if [text for text, _ in actions] != [button["text"] for button in self.buttons]:
            for old in self.buttons:
                old.destroy()
            # An emptied frame would keep its size.
            self.configure(width=1, height=1)
            self.buttons = [ttk.Button(self, text=text, bootstyle="primary") for text, _ in actions]
        for number, (button, (_, command)) in enumerate(zip(self.buttons, actions, strict=True)):
            column, row = divmod(number, _BUTTONS_IN_A_COLUMN)
            button.configure(command=command)
            button.grid(row=row, column=column, sticky="ew", padx=2, pady=(3, 0))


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

    def write_cells(self, cells: Iterable[str | Cell]) -> None:
        """Lines and pictures. A wide picture goes under its words, and any other beside them."""
        self.text.configure(state="normal")
        self.text.delete("1.0", "end")
        self._images = []
        for number, each in enumerate(cells):
            cell = each if isinstance(each, Cell) else Cell(each)
            self.text.insert("end", "\n" * bool(number))
            start = self.text.index("end-1c")
            self.text.insert("end", printable(cell.label), cell.tone)
            if cell.picture:
                width, height = svg.size(cell.picture)
                wide = width > 2 * height
                self._images.append(
                    self._theme.image(cell.picture, self._theme.px(min(width, 410) if wide else 44))
                )
                self.text.insert("end" if wide else start, "\n" if wide else "  ")
                self.text.image_create("end" if wide else start, image=self._images[-1], pady=3)
                if not wide:
                    self.text.tag_add("beside", start, "end-1c")
        self.text.tag_configure("beside", lmargin2=self._theme.px(52))
        self.text.configure(state="disabled")

    def _paint(self) -> None:
        colours = self._theme.colours
        self.text.configure(background=colours.panel, foreground=colours.text)
        for tone, ink in colours.inks().items():
            self.text.tag_configure(tone, foreground=ink)

    def _scroller(self, lines: int) -> Callable[[object], None]:
        return lambda event: self.text.yview_scroll(lines, "units")

    def _scrolled(self, first: float, last: float) -> None:
        self._bar.set(first, last)
        if float(first) > 0 or float(last) < 1:
            self._bar.grid(row=0, column=1, sticky="ns")
        else:
            self._bar.grid_remove()
