"""A thing that a player can throw, and the names that it goes by."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, Self

from rpsls._engine.errors import AmbiguousMove, IllegalMove
from rpsls._engine.text import capitalised, fold, listed, nearest, quoted, without_accents


class Gesture(str):
    """One of the things that a player can throw, such as rock.

    A gesture is a string, so it compares, hashes and prints as its name. It cannot be changed.
    Get one from ``Ruleset.gestures`` or ``Ruleset.gesture``.

    Attributes:
        position: Its index in the ruleset's display order, from 0.
        aliases: The other names that a player may type for it.
        emoji: Its emoji, or None if it has none.
        points: What a win with it earns, unless the rule for that win gives other points.
        picture: A small square copy of its picture, as a ``data:`` URL, or None if it has none.

    Example:
        >>> spock = rpsls.load("rpsls").gesture("sp")
        >>> spock == "Spock", spock.position
        (True, 4)
    """

    position: int
    aliases: tuple[str, ...]
    emoji: str | None
    points: float
    picture: str | None

    def __new__(
        cls,
        name: str,
        position: int = 0,
        aliases: tuple[str, ...] = (),
        emoji: str | None = None,
        points: float = 1,
        picture: str | None = None,
    ) -> Self:
        gesture = super().__new__(cls, name)
        vars(gesture).update(
            position=position, aliases=aliases, emoji=emoji, points=points, picture=picture
        )
        return gesture

    @property
    def name(self) -> str:
        """The name as a plain string, written as it would be in the middle of a sentence."""
        return str(self)

    @property
    def label(self) -> str:
        """The name as it is written at the start of a sentence or on a button."""
        return capitalised(str(self))

    def __setattr__(self, name: str, value: Any = None) -> NoReturn:
        raise AttributeError("A gesture cannot be changed.")

    __delattr__ = __setattr__


def spellings(gesture: Gesture) -> Iterator[str]:
    """Yield the gesture's name, its aliases and its emoji."""
    yield gesture
    yield from gesture.aliases
    if gesture.emoji:
        yield gesture.emoji


class Lexicon:
    """Finds a ruleset's gestures from what a player types."""

    def __init__(self, gestures: Sequence[Gesture]) -> None:
        self._gestures = gestures
        self._by_spelling = {
            fold(spelling): gesture for gesture in gestures for spelling in spellings(gesture)
        }
        self._unaccented = [
            (without_accents(spelling), gesture) for spelling, gesture in self._by_spelling.items()
        ]

    def exact(self, text: str) -> Gesture | None:
        """Return the gesture with this whole name, alias or emoji, or None."""
        return self._by_spelling.get(text) or self._by_spelling.get(fold(text))

    def find(self, text: str, *looser: Callable[[str, str], bool]) -> list[Gesture]:
        """Return the exact match, or else the gestures that match when accents are ignored.

        If there are none, try each looser ``test(spelling, text)`` until one finds some.
        """
        if gesture := self.exact(text):
            return [gesture]
        typed = without_accents(fold(text))
        for test in (str.__eq__, *looser):
            if found := [gesture for word, gesture in self._unaccented if test(word, typed)]:
                return list(dict.fromkeys(found))
        return []

    def read(self, text: str) -> Gesture:
        """Return the one gesture that the text means, or raise IllegalMove."""
        if not isinstance(text, str):
            raise IllegalMove(f"{quoted(text)} is not a gesture. Give its name.")
        candidates = self.find(text, str.startswith)
        if len(candidates) == 1:
            return candidates[0]
        if candidates and fold(text):
            labels = listed([gesture.label for gesture in candidates], "or")
            raise AmbiguousMove(f"{quoted(text)} could mean {labels}. Which one?", candidates)
        if guess := nearest(text, self._gestures):
            advice = f"Did you mean {self._by_spelling[fold(guess)].label}?"
        else:
            advice = f"Choose {listed([gesture.label for gesture in self._gestures], 'or')}."
        raise IllegalMove(f"There is no gesture {quoted(text)}. {advice}")
