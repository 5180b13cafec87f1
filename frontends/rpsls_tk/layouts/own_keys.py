"""A row of keys for each of two people at one keyboard."""

import tkinter as tk
from collections.abc import Sequence

from rpsls.present import Choice

_ROWS = ("asdfg", "yuiop")


class OwnKeys:
    """Empty, and so false, where there are more choices than a hand has fingers."""

    def __init__(self) -> None:
        self._choices: dict[str, tuple[int, Choice]] = {}
        self._down: set[str] = set()
        self._released_at = 0

    def __bool__(self) -> bool:
        return bool(self._choices)

    def offer(self, first: Sequence[Choice], second: Sequence[Choice]) -> None:
        self._choices = {}
        if max(len(first), len(second)) <= len(_ROWS[0]):
            rows = (_ROWS[0], _ROWS[1][len(_ROWS[1]) - len(second) :])
            for seat, choices in enumerate((first, second)):
                self._choices |= {k: (seat, c) for k, c in zip(rows[seat], choices, strict=False)}

    def legend(self, seat: int | None) -> str:
        own = ((key, choice) for key, (whose, choice) in self._choices.items() if whose == seat)
        return "   ".join(f"{key.upper()}:\xa0{choice.label}" for key, choice in own)

    def pressed(self, event: "tk.Event[tk.Misc]") -> tuple[int, Choice] | None:
        """A key that is held down must not choose for the next round too."""
        key = event.keysym.lower()
        # X11 repeats a key as a release and a press in the same instant; others, as presses alone.
        repeating = key in self._down or (event.time and event.time == self._released_at)
        self._down.add(key)
        return None if repeating else self._choices.get(key)

    def released(self, event: "tk.Event[tk.Misc]") -> None:
        self._down.discard(event.keysym.lower())
        self._released_at = event.time
