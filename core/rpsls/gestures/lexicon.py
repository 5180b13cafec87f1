"""Working out which gesture a person means by what they type."""

from collections.abc import Iterator, Sequence

from rpsls._engine.errors import AmbiguousMove, IllegalMove
from rpsls._engine.text import fold, listed, nearest, quoted, without_accents
from rpsls.gestures.gesture import Gesture


def spellings(gesture: Gesture) -> Iterator[str]:
    yield gesture
    yield from gesture.aliases
    if gesture.emoji:
        yield gesture.emoji


class Lexicon:
    def __init__(self, gestures: Sequence[Gesture]) -> None:
        self._gestures = gestures
        self._exact = {fold(word): gesture for gesture in gestures for word in spellings(gesture)}
        self._bare = [(without_accents(word), gesture) for word, gesture in self._exact.items()]

    def exact(self, text: str) -> Gesture | None:
        """The gesture with this whole name, alias or emoji."""
        return self._exact.get(text) or self._exact.get(fold(text))

    def named(self, text: str) -> list[Gesture]:
        """The gestures with this whole name, alias or emoji, if need be without its accents."""
        if gesture := self.exact(text):
            return [gesture]
        bare = without_accents(fold(text))
        return list(dict.fromkeys(gesture for word, gesture in self._bare if word == bare))

    def starting(self, text: str) -> list[Gesture]:
        bare = without_accents(fold(text))
        return list(dict.fromkeys(g for word, g in self._bare if word.startswith(bare)))

    def containing(self, text: str) -> list[Gesture]:
        """For a filter: the gestures that start with the text, then those that have it inside."""
        bare = without_accents(fold(text))
        inside = (gesture for word, gesture in self._bare if bare in word)
        return list(dict.fromkeys([*self.named(text), *self.starting(text), *inside]))

    def read(self, text: str) -> Gesture:
        if not isinstance(text, str):
            raise IllegalMove(f"{quoted(text)} is not a gesture. Give its name.")
        fits = self.named(text) or (self.starting(text) if fold(text) else [])
        if len(fits) == 1:
            return fits[0]
        if fits:
            labels = listed([gesture.label for gesture in fits], "or")
            raise AmbiguousMove(f"{quoted(text)} could mean {labels}. Which one?", fits)
        if guess := nearest(text, self._gestures):
            advice = f"Did you mean {self._exact[fold(guess)].label}?"
        else:
            advice = f"Choose {listed([gesture.label for gesture in self._gestures], 'or')}."
        raise IllegalMove(f"There is no gesture {quoted(text)}. {advice}")
