"""Choosing among a few things, each on its own button."""

import time
import tkinter as tk
from collections.abc import Callable
from tkinter.ttk import Frame

import ttkbootstrap as ttk

from rpsls.present import Choice, Scene
from rpsls_tk.scripts import readable
from rpsls_tk.theme import Theme
from rpsls_tk.widgets import enable

_MOST_ROWS = 4
# The width that the picker can count on.
_ROOM = 600
_TYPING_PAUSE_SECONDS = 1.0


class ChoiceTiles(Frame):
    def __init__(
        self, parent: tk.Misc, theme: Theme, scene: Scene, changed: Callable[[], None]
    ) -> None:
        super().__init__(parent, takefocus=False)
        self._scene = scene
        self._position = tk.IntVar(self, -1)
        self._typed, self._typed_at = "", 0.0
        columns, gap = _columns(theme, scene), theme.px(8)
        one_row, width = columns >= len(scene.choices), theme.px(_ROOM) // columns
        style = theme.wrapping_style("Choice.Toolbutton", width - theme.px(24 if one_row else 66))
        side = min(theme.px(64), width - theme.px(28)) if one_row else theme.px(26)
        self._buttons = []
        for position, choice in enumerate(scene.choices):
            button = ttk.Radiobutton(
                self,
                text=readable(choice.label),
                value=position,
                variable=self._position,
                command=changed,
                style=style,
                padding=theme.px(8) if one_row else (theme.px(6), theme.px(1)),
                compound="top" if one_row else "left",
            )
            theme.fit(button, choice.picture, side, side)
            row, column = divmod(position, columns)
            button.grid(
                row=row,
                column=column,
                sticky="nsew",
                padx=(gap * bool(column), 0),
                pady=(0, gap if one_row else gap // 2),
            )
            # The arrow keys are handled here, and Tk's own handling would move twice.
            for key, step in (("Left", -1), ("Right", 1), ("Up", -columns), ("Down", columns)):
                button.bind(f"<{key}>", self._stepper(step))
                self.bind(f"<{key}>", self._stepper(step))
            self._buttons.append(button)
        self.columnconfigure(tuple(range(columns)), weight=1, uniform="tile")

    @staticmethod
    def has_room(theme: Theme, scene: Scene) -> bool:
        few = len(scene.choices) <= 15
        return few and len(scene.choices) <= _MOST_ROWS * _columns(theme, scene)

    @property
    def selected(self) -> Choice | None:
        position = self._position.get()
        return self._scene.choices[position] if position >= 0 else None

    @property
    def advice(self) -> str:
        usual = "Click one, type its first letters, or use the arrow keys. Enter plays."
        return (self.selected and self.selected.help) or usual

    def clear(self) -> None:
        """Leave no trace of the last choice, not even the focus ring."""
        self._position.set(-1)
        self._typed = ""
        self.take_focus()

    def set_enabled(self, enabled: bool) -> None:
        for button, choice in zip(self._buttons, self._scene.choices, strict=True):
            enable(button, enabled and bool(choice.moves))

    def take_focus(self) -> None:
        self.focus_set()

    def select(self, choice: Choice) -> None:
        button = self._buttons[self._scene.choices.index(choice)]
        if button.instate(["!disabled"]):
            button.focus_set()
            button.invoke()

    def type_letter(self, letter: str) -> None:
        """Letters in quick succession spell a name; one letter again goes to the next that fits."""
        now = time.monotonic()
        word = self._typed + letter if now - self._typed_at < _TYPING_PAUSE_SECONDS else letter
        if not self._scene.fitting(word, "start"):
            word = letter
        self._typed, self._typed_at = word, now
        if fits := self._scene.fitting(word, "start"):
            again = len(word) == 1 and self.selected in fits
            self.select(
                fits[(fits.index(self.selected) + 1) % len(fits) if again and self.selected else 0]
            )

    def _stepper(self, step: int) -> Callable[[object], str]:
        def move(event: object) -> str:
            position, choices = self._position.get(), self._scene.choices
            self.select(choices[(position + step) % len(choices) if position >= 0 else 0])
            return "break"

        return move


def _columns(theme: Theme, scene: Scene) -> int:
    """As many as fit, where a name may wrap between its words but never within one."""
    words = (word for choice in scene.choices for word in choice.label.split())
    longest = max(map(theme.fonts["Strong"].measure, words), default=0)
    count, room = max(len(scene.choices), 1), theme.px(_ROOM)
    if count * (max(longest, theme.px(32)) + theme.px(28)) <= room:
        return count
    most = max(room // (longest + theme.px(56)), 1)
    return -(-count // -(-count // min(most, count - 1 or 1)))
