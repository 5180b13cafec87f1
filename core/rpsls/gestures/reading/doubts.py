"""Doubts about a file's sentences, gathered into at most one warning of each kind."""

from collections.abc import Iterator

from rpsls._engine.errors import Problem
from rpsls._engine.source import Source
from rpsls._engine.text import counted, listed, quoted
from rpsls._engine.toml import Place
from rpsls.gestures.gesture import Gesture
from rpsls.gestures.reading.sentences import Reading, Win, alias_advice, table_form

_MOST_SHOWN = 25


class Doubts:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._wins: list[tuple[Win, Place]] = []
        self._near_names: dict[str, tuple[Gesture, Place]] = {}

    def note(self, reading: Reading, place: Place) -> None:
        self._wins += ((win, place) for win in reading.wins if win.doubtful)
        for gesture, word in reading.near_names.items():
            self._near_names.setdefault(word, (gesture, place))

    def warnings(self) -> Iterator[Problem]:
        if self._wins:
            yield Problem(self._source._line(self._wins[0][1]), self._about_wording())
        if self._near_names:
            word, (gesture, place) = next(iter(self._near_names.items()))
            guesses = listed([f'"{w}" may be {g}' for w, (g, _) in self._near_names.items()])
            message = (
                f"Some words were not read as names: {guesses}. If so, "
                f"{alias_advice(gesture, word)}"
            )
            yield Problem(self._source._line(place), message)

    def _about_wording(self) -> str:
        first = self._wins[0][0]
        taken = [
            f"{quoted(win.says)} was taken to mean that {win.winner} beats {win.loser}."
            for win, _ in self._wins[:_MOST_SHOWN]
        ]
        settle = (
            f"To settle it, write {table_form(first.winner, first.loser, first.says)}, "
            "or swap the winner and the loser there."
        )
        if len(taken) == 1:
            return f"The wording is not plain, so the first gesture named wins: {taken[0]} {settle}"
        more = [f"So were {len(self._wins) - len(taken):,} more."] * (len(self._wins) > len(taken))
        heading = (
            f"The wording of {counted(len(self._wins), 'rule')} is not plain, so the first "
            "gesture named wins:"
        )
        return "\n  ".join([heading, *taken, *more, settle])
