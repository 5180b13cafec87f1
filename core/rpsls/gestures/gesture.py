"""A thing that a player can throw."""

from typing import Any, NoReturn, Self

from rpsls._engine.text import capitalised
from rpsls._engine.typing import MaybeNone


class Gesture(str):
    """A gesture is its name, so that it compares, hashes and prints as that text."""

    #: Its place in the ruleset's display order, from 0.
    position: int
    aliases: tuple[str, ...]
    emoji: str | MaybeNone
    #: What a win with it earns, unless a rule says otherwise.
    points: float

    def __new__(
        cls,
        name: str,
        position: int = 0,
        aliases: tuple[str, ...] = (),
        emoji: str | None = None,
        points: float = 1,
    ) -> Self:
        gesture = super().__new__(cls, name)
        vars(gesture).update(position=position, aliases=aliases, emoji=emoji, points=points)
        return gesture

    @property
    def name(self) -> str:
        return str(self)

    @property
    def label(self) -> str:
        """The name as it starts a sentence or stands on a button."""
        return capitalised(str(self))

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise AttributeError("A gesture cannot be changed.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("A gesture cannot be changed.")
