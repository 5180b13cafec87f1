"""Small widgets and helpers that several parts of the window use."""

import re
import tkinter as tk
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from tkinter.ttk import Frame, Label
from typing import Any

import ttkbootstrap as ttk

from rpsls.present import Cell, svg
from rpsls.present.text import one_line, printable
from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import Theme

#: A button's text and its callback.
Action = tuple[str, Callable[[], None]]
BUTTONS_IN_A_COLUMN = 3


def outline_button(parent: tk.Misc, text: str, command: Callable[[], object]) -> ttk.Button:
    return ttk.Button(parent, text=text, command=command, bootstyle="primary-outline")


def enable(widget: ttk.Button | ttk.Radiobutton, enabled: bool) -> None:
    widget.configure(state="normal" if enabled else "disabled")


def as_cells(items: Iterable[str | Cell]) -> list[Cell]:
    return [item if isinstance(item, Cell) else Cell(item) for item in items]


def scroll_with_wheel(text: tk.Text, widget: tk.Misc) -> None:
    """Make the wheel or the touchpad scroll a text while it is over the widget.

    Each system and version of Tk sends other events, so this copies what Tk binds for a text.
    """
    for sequence in widget.bind_class("Text"):
        if re.search("Wheel|Touchpad|Button-[45]", sequence):
            widget.bind(sequence, widget.bind_class("Text", sequence).replace("%W", str(text)))
    for child in widget.winfo_children():
        scroll_with_wheel(text, child)


class Words(Label):
    """A label that wraps, and keeps ``margin`` pixels for any picture beside its text.

    ``look`` is the start of its style's name, such as "PanelSmall".
    """

    def __init__(self, parent: tk.Misc, look: str, margin: int = 4, **options: Any) -> None:
        super().__init__(parent, style=f"{look}.TLabel", compound="left", **options)
        self._look = look
        # It takes the room that it is given, instead of asking for more.
        self.configure(width=1)
        self.bind("<Configure>", lambda event: self.configure(wraplength=event.width - margin))

    def say(self, text: str, tone: str = "") -> None:
        self.configure(text=for_display(text), style=f"{self._look}{tone.capitalize()}.TLabel")


class WidgetVar(tk.StringVar):
    """A Tk variable that is freed with its widget, and not when the garbage collector finds it.

    The collector may run on a bot's thread, and a call into Tk from there can deadlock.
    """

    def __init__(self, owner: tk.Misc, value: str = "") -> None:
        super().__init__(owner, value)
        owner.bind("<Destroy>", lambda event: tk.StringVar.__del__(self), add=True)

    def __del__(self) -> None:
        pass


class ActionButtons(Frame):
    """A group of buttons that changes during a match."""

    def __init__(self, parent: tk.Misc, style: str = "TFrame") -> None:
        super().__init__(parent, style=style)
        self.buttons: list[ttk.Button] = []

    def set_actions(self, actions: Sequence[Action]) -> None:
        actions = [(for_display(text), command) for text, command in actions]
        # Buttons are reused if their texts are the same, so that they keep the focus.
        if [text for text, _ in actions] != [button["text"] for button in self.buttons]:
            for old in self.buttons:
                old.destroy()
            # An emptied frame would keep its size.
            self.configure(width=1, height=1)
            self.buttons = [ttk.Button(self, text=text, bootstyle="primary") for text, _ in actions]
        for number, (button, (_, command)) in enumerate(zip(self.buttons, actions, strict=True)):
            column, row = divmod(number, BUTTONS_IN_A_COLUMN)
            button.configure(command=command)
            button.grid(row=row, column=column, sticky="ew", padx=2, pady=(3, 0))


class Notice(Label):
    """A note that lies over the top of the window until it is clicked or cleared."""

    def __init__(self, root: tk.Tk) -> None:
        super().__init__(root, justify="left", padding=(14, 8), cursor="hand2")
        self.configure(wraplength="7i", background="#2b2440", foreground="#ffffff")
        self.bind("<Button-1>", lambda event: self.clear())

    def show(self, message: str) -> None:
        """Show a message, below any different one that is already up."""
        text = one_line(message)[:300]
        if text not in self["text"]:
            self["text"] = f"{self['text']}\n{text}".strip()[-600:]
        self.place(relx=0.5, y=6, anchor="n")
        self.after_idle(self.lift)

    def clear(self) -> None:
        self.configure(text="")
        self.place_forget()


class TextPane(Frame):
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
        self.text.configure(yscrollcommand=self._update_scroll_bar)
        self.text.grid(row=0, column=0, sticky="nsew")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self.text.bind("<Up>", "%W yview scroll -1 units")
        self.text.bind("<Down>", "%W yview scroll 1 units")
        self.bind("<<ThemeChanged>>", lambda event: self._paint())
        self._paint()

    @contextmanager
    def editing(self) -> Iterator[tk.Text]:
        """Unlock the text for a while. The rest of the time, nobody can type into it."""
        self.text.configure(state="normal")
        yield self.text
        self.text.configure(state="disabled")

    def write_cells(self, cells: Iterable[str | Cell], separator: str = "\n") -> None:
        """Replace the text with these cells, each with its picture or tone."""
        with self.editing() as text:
            text.delete("1.0", "end")
            for number, cell in enumerate(as_cells(cells)):
                if number > 0:
                    text.insert("end", separator, "muted")
                if cell.picture:
                    self.embed(self._picture_label(cell))
                else:
                    text.insert("end", for_display(printable(cell.label)), cell.tone)

    def embed(self, widget: tk.Widget) -> None:
        """Add a widget after the text. The wheel or touchpad still scrolls the pane over it."""
        self.text.window_create("end", window=widget)
        scroll_with_wheel(self.text, widget)

    def _picture_label(self, cell: Cell) -> Label:
        """Make a label for a cell. A wide picture goes under the text, and any other beside it."""
        theme = self._theme
        width, height = svg.size(cell.picture)
        is_wide = width > 2 * height
        pane_width = int(self.text["width"]) * theme.fonts["Body"].measure("0")
        label = Label(
            self.text,
            text=for_display(printable(cell.label)),
            style="PanelBody.TLabel",
            # Inside a text, a label would get the default font and not its style's.
            font="",
            compound="bottom" if is_wide else "left",
            wraplength=pane_width - theme.px(10 if is_wide else 80),
        )
        theme.show(label, cell.picture, theme.px(min(width, 410) if is_wide else 64))
        return label

    def _paint(self) -> None:
        colours = self._theme.colours
        self.text.configure(background=colours.panel, foreground=colours.text)
        for tone, colour in colours.tone_colours().items():
            self.text.tag_configure(tone, foreground=colour)

    def _update_scroll_bar(self, first: float, last: float) -> None:
        self._bar.set(first, last)
        if float(first) > 0 or float(last) < 1:
            self._bar.grid(row=0, column=1, sticky="ns")
        else:
            self._bar.grid_remove()
