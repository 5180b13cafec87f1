"""The screen for a game that the window does not know: its view as text, its moves as a list."""

import tkinter as tk
from collections.abc import Callable

import ttkbootstrap as ttk

from rpsls import Sitting
from rpsls._engine.text import one_line
from rpsls_display.wording import outcome_line
from rpsls_tk.screen import Screen
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import Page, enable, wrapping


class PlainScreen(Screen):
    def __init__(
        self, parent: tk.Misc, theme: Theme, sitting: Sitting, rematch: Callable[[], None]
    ) -> None:
        super().__init__(parent, theme, sitting, rematch)
        gap = theme.px(12)
        self._at_screen = None if self.two_people else next(iter(sitting.people), None)
        self._page = Page(self, theme, 40, 12)
        self._page.text.configure(font="TkFixedFont")
        self._moves = ttk.Treeview(self, show="tree", selectmode="browse")
        bar = ttk.Scrollbar(self, command=self._moves.yview)
        self._moves.configure(yscrollcommand=bar.set)
        self._status = wrapping(ttk.Label(self, style="Result.TLabel"))
        self._button = ttk.Button(self, style="Play.primary.TButton", command=self._press)
        self._page.grid(row=0, column=0, sticky="nsew", padx=(0, gap))
        self._moves.grid(row=0, column=1, sticky="nsew")
        bar.grid(row=0, column=2, sticky="ns")
        self._status.grid(row=1, column=0, sticky="ew")
        self._button.grid(row=1, column=1, columnspan=2, sticky="ew", pady=(gap, 0))
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self._moves.bind("<<TreeviewSelect>>", lambda event: self._draw_button())
        self._moves.bind("<Down>", self._enter_list)
        for sequence in ("<Return>", "<Double-Button-1>"):
            self._moves.bind(sequence, lambda event: self._button.invoke())

    @property
    def _mover(self) -> int | None:
        return next((seat for seat in self.match.waiting if seat in self.sitting.people), None)

    @property
    def _changing_over(self) -> bool:
        """Whether the next person's view has something that the last must not see."""
        seat = self._mover
        return seat not in (None, self._at_screen) and self.match.view(seat) != self.match.view(
            None
        )

    def draw(self) -> None:
        match, names = self.match, self.cast.names
        seat = None if self._changing_over else self._mover
        viewer = seat if self.two_people else self._at_screen
        self._page.write([str(match.view(viewer))])
        self._moves.delete(*self._moves.get_children())
        for number, move in enumerate(() if seat is None else match.moves(seat)):
            self._moves.insert("", "end", str(number), text=one_line(str(move)))
        if match.outcome:
            status = outcome_line(match.outcome, self.cast)
        elif self._mover is None:
            status = f"{names[match.waiting[0]]} is thinking…"
        else:
            chosen = f"{names[1 - self._mover]} has chosen. "
            status = f"{names[self._mover]}, pick a move from the list."
            status = chosen + status if match.locked(1 - self._mover) is not None else status
        self._status.configure(text=status)
        self._draw_button()

    def take_focus(self) -> None:
        self._moves.focus_set()

    def _enter_list(self, event: object) -> str | None:
        if self._moves.selection() or not self._moves.get_children():
            return None
        self._moves.selection_set("0")
        self._moves.focus("0")
        return "break"

    def _draw_button(self) -> None:
        text = (
            "Rematch" if self.match.outcome else "Show my side" if self._changing_over else "Play"
        )
        self._button.configure(text=text)
        enable(self._button, text != "Play" or bool(self._moves.selection()))

    def _press(self) -> None:
        seat = self._mover
        if self.match.outcome:
            self.rematch()
        elif self._changing_over:
            self._at_screen = seat
            self.draw()
        elif seat is not None and (chosen := self._moves.selection()):
            self.submit(seat, self.match.moves(seat)[int(chosen[0])])
