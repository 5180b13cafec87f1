"""Choosing among a few gestures, each on its own button."""

import time
import tkinter as tk
from collections.abc import Callable
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls import Gesture, Ruleset
from rpsls.gestures.presenting import art as hands
from rpsls.gestures.presenting.rules import strengths
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import enable

_MOST_IN_A_ROW = 6
MOST_ROWS = 3
# The width that the picker can count on.
_ROOM = 680
_TYPING_PAUSE_SECONDS = 1.0


class Tiles(Frame):
    def __init__(
        self, parent: tk.Misc, theme: Theme, rules: Ruleset, changed: Callable[[], None]
    ) -> None:
        super().__init__(parent, takefocus=False)
        self._rules = rules
        self._changed = changed
        self._position = tk.IntVar(self, -1)
        self._typed, self._typed_at = "", 0.0
        self._enabled = True
        count = len(rules.gestures)
        rows = rows_needed(theme, rules)
        columns = -(-count // rows)
        self._buttons = []
        for gesture in rules.gestures:
            button = ttk.Radiobutton(
                self,
                text=gesture.label,
                value=gesture.position,
                variable=self._position,
                command=changed,
                style="Choice.Toolbutton",
                compound="top" if rows == 1 else "left",
            )
            theme.show(button, hands.picture(gesture), theme.px(64 if rows == 1 else 24))
            row, column = divmod(gesture.position, columns)
            gap = theme.px(8)
            button.grid(
                row=row, column=column, sticky="nsew", padx=(gap * bool(column), 0), pady=(0, gap)
            )
            # The arrow keys are handled here, and Tk's own handling would move twice.
            for key, step in (("Left", -1), ("Right", 1), ("Up", -columns), ("Down", columns)):
                button.bind(f"<{key}>", self._stepper(step))
                self.bind(f"<{key}>", self._stepper(step))
            self._buttons.append(button)
        self.columnconfigure(tuple(range(columns)), weight=1, uniform="tile")

    @property
    def selected(self) -> Gesture | None:
        position = self._position.get()
        return self._rules.gestures[position] if position >= 0 else None

    @property
    def hint(self) -> str:
        if gesture := self.selected:
            return strengths(self._rules, gesture)[0]
        return "Click a gesture, type its first letters, or use the arrow keys. Enter plays."

    def clear(self) -> None:
        """Leave no trace of the last choice, not even the focus ring."""
        self._position.set(-1)
        self._typed = ""
        self.take_focus()

    def set_enabled(self, enabled: bool) -> None:
        self._enabled = enabled
        for button in self._buttons:
            enable(button, enabled)

    def take_focus(self) -> None:
        self.focus_set()

    def type_letter(self, letter: str) -> None:
        """Letters in quick succession spell a name; one letter again goes to the next that fits."""
        now, starting = time.monotonic(), self._rules._lexicon.starting
        word = self._typed + letter if now - self._typed_at < _TYPING_PAUSE_SECONDS else letter
        if not starting(word):
            word = letter
        self._typed, self._typed_at = word, now
        if fits := [gesture.position for gesture in starting(word)]:
            later = [position for position in fits if position > self._position.get()]
            again = len(word) == 1 and self._position.get() in fits
            self._select(later[0] if again and later else fits[0])

    def _stepper(self, step: int) -> Callable[[object], str]:
        def move(event: object) -> str:
            position = self._position.get()
            self._select((position + step) % len(self._buttons) if position >= 0 else 0)
            return "break"

        return move

    def _select(self, position: int) -> None:
        if self._enabled:
            self._buttons[position].focus_set()
            self._buttons[position].invoke()


def rows_needed(theme: Theme, rules: Ruleset) -> int:
    """One row has the pictures above the names, and more have them beside."""
    count, room = len(rules.gestures), theme.px(_ROOM)
    longest = max(theme.fonts["Strong"].measure(gesture.label) for gesture in rules.gestures)
    if count <= _MOST_IN_A_ROW and count * (longest + theme.px(30)) <= room:
        return 1
    in_a_row = min(max(room // (longest + theme.px(50)), 1), _MOST_IN_A_ROW)
    return max(-(-count // in_a_row), 2)
