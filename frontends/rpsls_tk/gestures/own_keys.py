"""A row of keys for each of two people at one keyboard."""

import tkinter as tk
from collections.abc import Sequence
from typing import NamedTuple

from rpsls import Gesture

_ROWS = ("asdfg", "yuiop")


class Choice(NamedTuple):
    seat: int
    gesture: Gesture


class OwnKeys:
    """Empty, and so false, where there are more gestures than a hand has fingers."""

    def __init__(self, gestures: Sequence[Gesture]) -> None:
        count = len(gestures) if len(gestures) <= len(_ROWS[0]) else 0
        rows = (_ROWS[0][:count], _ROWS[1][len(_ROWS[1]) - count :])
        self._choices = {
            key: Choice(seat, gesture)
            for seat, row in enumerate(rows)
            for key, gesture in zip(row, gestures, strict=False)
        }
        self._down: set[str] = set()
        self._released_at = 0

    def __bool__(self) -> bool:
        return bool(self._choices)

    def legend(self, seat: int) -> str:
        own = ((key, choice) for key, choice in self._choices.items() if choice.seat == seat)
        return "   ".join(f"{key.upper()}:\xa0{choice.gesture.label}" for key, choice in own)

    def pressed(self, event: "tk.Event[tk.Misc]") -> Choice | None:
        """A key that is held down must not choose for the next round too."""
        key = event.keysym.lower()
        # X11 repeats a key as a release and a press in the same instant; others, as presses alone.
        repeating = key in self._down or (event.time and event.time == self._released_at)
        self._down.add(key)
        return None if repeating else self._choices.get(key)

    def released(self, event: "tk.Event[tk.Misc]") -> None:
        self._down.discard(event.keysym.lower())
        self._released_at = event.time
