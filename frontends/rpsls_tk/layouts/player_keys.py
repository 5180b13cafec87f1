"""A key for each choice of each player, so that two people can choose in secret at once."""

import tkinter as tk

from rpsls import Sitting
from rpsls.present import Choice

_LEFT_KEYS = "asdfg"
_RIGHT_KEYS = "yuiop"


class PlayerKeys:
    def __init__(self) -> None:
        #: The seat and choice of each key. It is empty while the keys are not in use.
        self.choices: dict[str, tuple[int, Choice]] = {}
        self._down: set[str] = set()
        self._released_at = 0

    def assign(self, sitting: Sitting) -> None:
        """Give two people their keys at the start of a round, unless there are too many choices.

        Both can read the keys, so there are none if either person's view has secrets.
        """
        match = sitting.match
        if len(sitting.people) < 2 or len(match.waiting) < 2:
            return
        self.choices = {}
        for seat in match.waiting:
            choices = sitting.screen_for(seat).scene().choices
            is_private = sitting.presenter.is_private(match.view(seat), match.view(None))
            if is_private or len(choices) > len(_LEFT_KEYS):
                self.choices = {}
                return
            # With fewer choices, the second seat gets the keys that are furthest from the first's.
            keys = _RIGHT_KEYS[-len(choices) :] if seat else _LEFT_KEYS
            for key, choice in zip(keys, choices, strict=False):
                self.choices[key] = (seat, choice)

    def legend(self, seat: int | None) -> str:
        return "   ".join(
            f"{key.upper()}:\xa0{choice.label}"
            for key, (owner, choice) in self.choices.items()
            if owner == seat
        )

    def pressed(self, event: "tk.Event[tk.Misc]") -> tuple[int, Choice] | None:
        """Return the key's seat and choice, or None if it has none or is only being held down."""
        key = event.keysym.lower()
        # X11 repeats a key as a release and a press in the same instant; others, as presses alone.
        repeating = key in self._down or (event.time and event.time == self._released_at)
        self._down.add(key)
        return None if repeating else self.choices.get(key)

    def released(self, event: "tk.Event[tk.Misc]") -> None:
        self._down.discard(event.keysym.lower())
        self._released_at = event.time
