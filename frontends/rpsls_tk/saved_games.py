"""The dialogs that list the saved games, and step through one of them."""

import math
import tkinter as tk
from collections.abc import Callable
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from rpsls import Sitting
from rpsls.present import Panel
from rpsls.present.text import counted
from rpsls_tk.dialogs import Dialog, ask
from rpsls_tk.right_to_left import for_display
from rpsls_tk.saved_list import SavedList
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import TextPane, Words, enable, outline_button

_PICTURES_SIZE = (300, 230)


class SavedGamesDialog(Dialog):
    def __init__(
        self,
        parent: tk.Tk,
        theme: Theme,
        sitting: Sitting,
        continue_game: Callable[[Any], None],
        replay: Callable[[Any], None],
    ) -> None:
        super().__init__(parent, theme, "Saved games")
        self._memory = sitting.memory
        self._count = ttk.Label(self.body, style="BodyMuted.TLabel")
        self._count.pack(anchor="w", pady=(0, theme.px(8)))
        self._list = games = SavedList(self.body, theme)
        games.pack(fill="both", expand=True)
        # The table cuts a long name short, so the selected game is also given whole.
        self._whole = Words(self.body, "Body")
        self._whole.pack(fill="x", pady=(theme.px(8), 0))
        self._continue_button = outline_button(
            self.buttons, "Continue this game", lambda: continue_game(*games.selected)
        )
        self._replay_button = outline_button(
            self.buttons, "Step through", lambda: replay(*games.selected)
        )
        self._delete_button = outline_button(self.buttons, "Delete", self._delete)
        for button in (self._continue_button, self._replay_button, self._delete_button):
            button.pack(side="left", padx=(0, theme.px(8)))
        games.table.bind("<<TreeviewSelect>>", lambda event: self._follow_selection())
        for sequence in ("<Return>", "<Double-Button-1>"):
            games.table.bind(sequence, lambda event: self._open_selected())
        # The key that a Mac calls Delete is Backspace.
        for sequence in ("<Delete>", "<BackSpace>"):
            self.bind(sequence, lambda event: self._delete_button.invoke())
        self._refresh()
        self.show(games.table)

    def _refresh(self) -> None:
        games = self._memory.saved_games()
        count = f"{counted(len(games), 'game')}. Hold Shift to select several."
        self._count.configure(
            text=count if games else "There are none. Each game is saved as you play."
        )
        self._list.fill(games)
        self._follow_selection()

    def _follow_selection(self) -> None:
        selected = self._list.selected
        self._whole.say(f"{selected[0]}\n" if selected else "\n")
        enable(self._continue_button, len(selected) == 1 and not selected[0].is_finished)
        enable(self._replay_button, len(selected) == 1)
        enable(self._delete_button, bool(selected))

    def _open_selected(self) -> str:
        can_continue = self._continue_button.instate(["!disabled"])
        (self._continue_button if can_continue else self._replay_button).invoke()
        return "break"

    def _delete(self) -> None:
        selected = self._list.selected
        which = f"these {counted(len(selected), 'saved game')}?"
        if len(selected) == 1:
            which = f"this saved game?\n\n{for_display(str(selected[0]))}"
        if not ask(self, f"Permanently delete {which}"):
            return
        try:
            for saved in selected:
                self._memory.delete(saved)
        finally:
            self._refresh()
            self._list.table.focus_set()
            self.master.event_generate("<<SavedGamesChanged>>")


class ReplayDialog(Dialog):
    """Shows a saved game one move at a time."""

    def __init__(self, parent: tk.Tk, theme: Theme, replay: Any) -> None:
        super().__init__(parent, theme, "Replay")
        self._theme = theme
        self._replay = replay
        self._move = 0
        self._panels = ttk.Frame(self.body)
        self._panels.pack()
        self._story = TextPane(self.body, theme, 76, 5)
        self._story.pack(fill="both", expand=True, pady=(theme.px(8), 0))
        steps = (
            ("First", "Home", -replay.last),
            ("Back", "Left", -1),
            ("Next", "Right", 1),
            ("Last", "End", replay.last),
        )
        for text, key, step in steps:
            button = outline_button(self.buttons, text, partial(self._step_by, step))
            button.pack(side="left", padx=(0, theme.px(6)))
            self.bind(f"<{key}>", partial(self._step_by, step))
        self._position = ttk.Label(self.buttons, style="BodyMuted.TLabel")
        self._position.pack(side="left", padx=theme.px(6))
        self._step_by(1)
        self.show(self.close_button)

    def _step_by(self, step: int, event: object = None) -> None:
        self._move = min(max(self._move + step, 0), self._replay.last)
        scene, new_lines = self._replay.at(self._move)
        self._position.configure(text=f"Move {self._move} of {self._replay.last}")
        for old in self._panels.winfo_children():
            old.destroy()
        notes: list[str] = []
        for panel in scene.panels:
            if panel.cells:
                self._draw_panel(panel)
            else:
                notes += (note.text for note in panel.notes)
        totals = "   ".join(line.text for line in scene.totals)
        ending = " ".join(line.text for line in scene.ending)
        lines = [*notes, *(line.text for line in new_lines), ending, totals]
        self._story.write_cells(filter(None, lines))

    def _draw_panel(self, panel: Panel) -> None:
        theme = self._theme
        frame = ttk.Frame(self._panels, style="Panel.TFrame", padding=theme.px(8))
        frame.pack(side="left", fill="y", padx=theme.px(4))
        title = ttk.Label(frame, text=for_display(panel.title), style="PanelStrong.TLabel")
        title.grid(columnspan=panel.columns)
        rows = math.ceil(len(panel.cells) / panel.columns)
        width, height = map(theme.px, _PICTURES_SIZE)
        for index, cell in enumerate(panel.cells):
            words = for_display(cell.text or cell.label)
            label = ttk.Label(frame, text=words, style="PanelBody.TLabel", compound="none")
            theme.fit(label, cell.picture, width // panel.columns, height // rows)
            label.grid(row=1 + index // panel.columns, column=index % panel.columns)
