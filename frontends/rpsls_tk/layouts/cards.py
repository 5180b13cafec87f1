"""The cards of the table layout: the grids and the hand."""

import math
import tkinter as tk
from collections.abc import Callable, Collection, Sequence
from functools import partial
from tkinter.ttk import Button, Frame, Label

from rpsls.present import Cell, Choice, Line, Panel
from rpsls_tk.motion import animate
from rpsls_tk.right_to_left import for_display
from rpsls_tk.theme import RING, Theme
from rpsls_tk.widgets import TextPane, Words

#: The keys that pick the cards in the hand, from the left.
KEYS = "1234567890"
#: A callback that is given a card's index.
OnCard = Callable[[int], None]


class Cards(Frame):
    """Buttons for cards, in rows. They follow the window's size, and never set it."""

    def __init__(self, parent: tk.Misc, theme: Theme, on_click: OnCard) -> None:
        super().__init__(parent, takefocus=False)
        self.grid_propagate(False)
        self._theme = theme
        self._on_click = on_click
        self._cards: Sequence[Cell | Choice] = ()
        self._columns = 1
        self.buttons: list[Button] = []
        self.bind("<Configure>", lambda event: self._arrange())

    def draw(self, cards: Sequence[Cell | Choice], marked: Collection[int | None]) -> None:
        """Show the cards, with a ring around those whose indexes are in ``marked``."""
        self._cards = cards
        while len(self.buttons) > len(cards):
            self.buttons.pop().destroy()
        while len(self.buttons) < len(cards):
            self.buttons.append(self._new_button(len(self.buttons)))
        for index, (button, card) in enumerate(zip(self.buttons, cards, strict=True)):
            button.configure(text=for_display(card.label))
            button.state(["selected" if index in marked else "!selected"])
        self._arrange()

    def _new_button(self, index: int) -> Button:
        button = Button(self, style="Tile.Toolbutton", command=partial(self._on_click, index))
        button.bind("<Left>", lambda event: self.focus_on(index - 1))
        button.bind("<Right>", lambda event: self.focus_on(index + 1))
        button.bind("<Up>", lambda event: self.focus_on(index - self._columns))
        button.bind("<Down>", lambda event: self.focus_on(index + self._columns))
        return button

    def focus_on(self, index: int) -> None:
        if self.buttons:
            self.buttons[index % len(self.buttons)].focus_set()

    @property
    def _rows(self) -> int:
        return math.ceil(len(self._cards) / self._columns)

    def _arrange(self, top: int = 0) -> None:
        """Lay out the cards as large as they fit, leaving ``top`` pixels free in row 0."""
        rings = 2 * self._theme.px(RING)
        for index, (button, card) in enumerate(zip(self.buttons, self._cards, strict=True)):
            row, column = divmod(index, self._columns)
            button.grid(row=row + 1, column=column, sticky="nsew")
            width = self.winfo_width() // self._columns
            height = (self.winfo_height() - top) // self._rows
            self._theme.fit(button, card.picture, width - rings, height - rings)


class Grid(Frame):
    """A panel's cards and title, with its notes beside them if there is room, or else below.

    ``on_click`` and ``on_aim`` are called when a card is clicked, and when it gets the focus.
    """

    def __init__(self, parent: tk.Misc, theme: Theme, on_click: OnCard, on_aim: OnCard) -> None:
        super().__init__(parent, style="Panel.TFrame", padding=theme.px(6))
        self._theme = theme
        self._panel = Panel()
        self._title = Words(self, "PanelStrong")
        self._title.pack(fill="x")
        self._notes = TextPane(self, theme, 20, 1)
        self._notes.text.configure(font=theme.fonts["Small"], padx=2, pady=0, takefocus=False)
        self._notes.pack()
        self.board = Board(self, theme, on_click, on_aim)
        self.board.pack(fill="both", expand=True)
        self._notes.bind("<Configure>", lambda event: self._write_notes())
        self.bind("<Configure>", self._place_notes)

    def draw(self, panel: Panel, targets: Collection[int]) -> None:
        self._panel = panel
        self._title.say(panel.title, panel.tone)
        self._write_notes()
        self.board.show(panel, targets)

    def _place_notes(self, event: "tk.Event[tk.Misc]") -> None:
        """Keep a fixed room for the notes, so that a new one never moves the cards."""
        px = self._theme.px
        if event.width > px(500):
            self._notes.pack(side="right", fill="y")
            self._notes.text.configure(spacing3=px(4))
        else:
            self._notes.pack(side="bottom", fill="x")
            self._notes.text.configure(spacing3=0, height=7 if event.height > px(340) else 5)

    def _write_notes(self) -> None:
        """Write one note to a line. If they do not fit, join them into one paragraph."""
        notes = (*self._panel.notes, Line(self._panel.caption, "muted"))
        cells = [Cell(note.text, tone=note.tone) for note in notes if note.text]
        self._notes.write_cells(cells)
        if self._notes.text.dlineinfo("end-1c") is None:
            self._notes.write_cells(cells, " • ")


class Board(Cards):
    """The cards of one panel."""

    def __init__(self, parent: tk.Misc, theme: Theme, on_click: OnCard, on_aim: OnCard) -> None:
        super().__init__(parent, theme, on_click)
        self.configure(style="Panel.TFrame")
        self.grid_anchor("center")
        self._on_aim = on_aim

    def show(self, panel: Panel, targets: Collection[int]) -> None:
        """Show the panel's cells, mark the targets, and animate any cell that changed."""
        old = self._cards
        self._columns = max(panel.columns, 1)
        self.draw(panel.cells, targets)
        for index, button in enumerate(self.buttons):
            button.configure(takefocus=index in targets)
        for button, before, cell in zip(self.buttons, old, panel.cells, strict=False):
            if cell.label != before.label:
                animate(self._theme, button, cell.motion, before.picture)

    def _new_button(self, index: int) -> Button:
        button = super()._new_button(index)
        button.bind("<FocusIn>", lambda event: self._on_aim(index))
        # Pointing at a target aims at it.
        button.bind("<Motion>", "%W instate selected {focus %W}")
        return button


class Hand(Cards):
    """The player's choices: cards in a row under their keys, or else text buttons in rows.

    The frame itself takes the focus, so that no card looks chosen before the player chooses.
    """

    def __init__(self, parent: tk.Misc, theme: Theme, on_click: OnCard) -> None:
        super().__init__(parent, theme, on_click)
        self.grid_anchor("sw")
        self._keys = [Label(self, text=key, style="SmallMuted.TLabel") for key in KEYS]
        self.bind("<Left>", lambda event: self.focus_on(-1))
        self.bind("<Right>", lambda event: self.focus_on(0))

    def _arrange(self, top: int = 0) -> None:
        for key in self._keys:
            key.grid_forget()
        for button, card in zip(self.buttons, self._cards, strict=True):
            style = "Card.Toolbutton" if card.picture else "Choice.Toolbutton"
            button.configure(style=style, padding=(self._theme.px(8), 0))
        if any(card.picture for card in self._cards):
            self._columns = len(self._cards)
            for column, key in enumerate(self._keys[: self._columns]):
                key.grid(row=0, column=column)
            self.configure(height=1)
            super()._arrange(self._keys[0].winfo_reqheight())
        elif self.buttons:
            self._arrange_text_buttons()

    def _arrange_text_buttons(self) -> None:
        """Use as many rows as it takes. Very many are squeezed, to leave the table in sight."""
        px = self._theme.px
        gap = px(4)
        width = max(button.winfo_reqwidth() for button in self.buttons) + gap
        self._columns = max(self.winfo_width() // width, 1)
        height = min(px(44), self.winfo_toplevel().winfo_height() * 2 // 5 // self._rows)
        self.configure(height=height * self._rows)
        for index, button in enumerate(self.buttons):
            row, column = divmod(index, self._columns)
            self._theme.show(button, "", 0)
            button.place(x=column * width, y=row * height, width=width - gap, height=height - gap)
