"""One of a table's panels: a grid of cells, with its caption and notes."""

import tkinter as tk
from collections.abc import Callable, Collection
from functools import partial
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Line, Panel
from rpsls_tk.layouts.marks import on_the_table
from rpsls_tk.motion import move
from rpsls_tk.scripts import readable
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Page, wrapping

_FRAME = 4


class Grid(Frame):
    def __init__(
        self,
        parent: tk.Misc,
        theme: Theme,
        clicked: Callable[[str], None],
        aimed: Callable[[str], None],
    ) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(6))
        self._theme, self._clicked, self._aimed = theme, clicked, aimed
        self._panel, self._targets = Panel(), set[str]()
        heading = ttk.Frame(self, style="Panel.TFrame")
        heading.pack(fill="x")
        self._title = wrapping(ttk.Label(heading))
        self._title.pack(fill="x")
        self._notes = Page(self, theme, 10, 4)
        self._notes.text.configure(
            font=theme.fonts["Small"], padx=2, pady=0, spacing3=0, takefocus=False
        )
        self._notes.pack(side="bottom", fill="x")
        # The grid is placed, not packed, so that it follows the window's size and never sets it.
        self._stage = ttk.Frame(self, style="Panel.TFrame")
        self._stage.pack(fill="both", expand=True, pady=theme.px(2))
        self._board = ttk.Frame(self._stage, style="Panel.TFrame")
        self._board.place(relx=0.5, rely=0.5, anchor="center")
        self._buttons: list[ttk.Button] = []
        self._stage.bind("<Configure>", lambda event: self._draw_cells())

    def draw(self, panel: Panel, targets: Collection[str]) -> None:
        old, self._panel, self._targets = self._panel, panel, set(targets)
        if (len(old.cells), old.columns) != (len(panel.cells), panel.columns):
            self._lay_out()
        self._title.configure(
            text=readable(panel.title), style=f"PanelStrong{panel.tone.capitalize()}.TLabel"
        )
        self._notes.write([])
        for note in (note for note in (*panel.notes, Line(panel.caption, "muted")) if note.text):
            self._notes.write([note.text], append=True, tag=note.tone)
        for button, cell in zip(self._buttons, panel.cells, strict=True):
            button.configure(text=cell.label, takefocus=cell.name in targets)
            button.state(["selected" if cell.name in targets else "!selected"])
        self._draw_cells()
        for button, before, cell in zip(self._buttons, old.cells, panel.cells, strict=False):
            if cell.label != before.label:
                move(self._theme, button, cell.motion, before.picture)

    def make_room(self, note_lines: int) -> None:
        self._notes.text.configure(height=note_lines)

    def focus_on(self, name: str) -> None:
        self._focus_at([cell.name for cell in self._panel.cells].index(name))

    def _focus_at(self, index: int, event: object = None) -> None:
        self._buttons[index % len(self._buttons)].focus_set()

    def _lay_out(self) -> None:
        for old in self._buttons:
            old.destroy()
        self._buttons, columns = [], self._panel.columns
        for index in range(len(self._panel.cells)):
            button = ttk.Button(self._board, style="Tile.Toolbutton", compound="none")
            button.configure(command=partial(self._click, index))
            button.grid(row=index // columns, column=index % columns, sticky="nsew")
            for key, step in {"Left": -1, "Right": 1, "Up": -columns, "Down": columns}.items():
                button.bind(f"<{key}>", partial(self._focus_at, index + step))
            for change in ("<FocusIn>", "<Motion>"):
                button.bind(change, partial(self._aim_at, index))
            self._buttons.append(button)

    def _aim_at(self, index: int, event: "tk.Event[tk.Misc]") -> None:
        """The sight follows the focus, and the pointer while it is over a target."""
        name = self._panel.cells[index].name
        if event.type == tk.EventType.Motion:
            if name in self._targets:
                self._buttons[index].focus_set()
        elif self._targets:
            self._draw_cells()
            self._aimed(name)

    def _click(self, index: int) -> None:
        self._clicked(self._panel.cells[index].name)

    def _draw_cells(self) -> None:
        cells, columns, frame = self._panel.cells, self._panel.columns or 1, self._theme.px(_FRAME)
        across = self._stage.winfo_width() // columns - frame
        down = self._stage.winfo_height() // max(-(-len(cells) // columns), 1) - frame
        for button, cell in zip(self._buttons, cells, strict=True):
            cursor = bool(self._targets) and str(button) == str(self.tk.call("focus"))
            picture = on_the_table(cell.picture, target=cell.name in self._targets, cursor=cursor)
            self._theme.fit(button, picture, across, down)
