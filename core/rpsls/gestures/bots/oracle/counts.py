"""Predictors that count what a player did in situations like the present one.

Some count the opponent's gestures. Others count the oracle's own, as the opponent might.
"""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from rpsls.gestures.balance.payoffs import Matrix


class _Kind(NamedTuple):
    #: What makes two situations alike. "own1" is the counted player's last gesture, "other2" their
    #: opponent's last but one, "step1" how far their last gesture lay from the one before, "result"
    #: who won the last round, and "beat4" the round's number modulo 4.
    situation: str
    #: What the next gesture is measured from, in places along the ruleset's list.
    origin: str
    #: How much of a count survives each later visit: one predictor for each, of them and of me.
    theirs: tuple[float, ...]
    mine: tuple[float, ...] = ()


# These cover every rhythm of up to six rounds.
_PERIODS = (4, 5, 6)
_KINDS = (
    _Kind("", "none", (1, 0.99, 0.95, 0.8), (1, 0.99, 0.95, 0.8)),
    _Kind("own1", "none", (1, 0.85), (1, 0.85)),
    _Kind("other1", "none", (1, 0.85), (0.95, 0.85)),
    _Kind("own1 other1", "none", (1, 0.8), (1, 0.8)),
    _Kind("own1 own2", "none", (1, 0.7), (1, 0.7)),
    _Kind("other1 other2", "none", (1,), (1, 0.92)),
    _Kind("own1 other1 own2", "none", (0.97,)),
    _Kind("own1 other1 own2 other2", "none", (0.9,), (0.9,)),
    _Kind("own1 own2 own3", "none", (1, 0.9), (0.9,)),
    _Kind("other1 other2 other3", "none", (), (0.95,)),
    _Kind("own1 own2 own3 own4", "none", (0.9,), (0.9,)),
    _Kind("own1 own2 own3 own4 own5", "none", (1,)),
    _Kind("result", "none", (0.98,)),
    _Kind("", "own", (1, 0.9), (1, 0.9)),
    _Kind("", "other", (1, 0.9)),
    _Kind("", "both", (0.97,)),
    _Kind("result", "own", (1, 0.85), (1, 0.85)),
    _Kind("step1", "own", (0.85,), (0.85,)),
    _Kind("result step1", "own", (0.95,), (0.95,)),
    _Kind("step1 step2", "own", (0.95,)),
    *(_Kind(f"beat{period}", origin, (0.98,)) for period in _PERIODS for origin in ("none", "own")),
)
_PREDICTORS = [
    (kind, player, fade)
    for kind in _KINDS
    for player, fades in enumerate((kind.theirs, kind.mine))
    for fade in fades
]
_DEPTH = 5
_ORIGINS = ("none", "theirs", "mine", "both")
# All the counts together. In a large ruleset, unlike situations must share their counts.
_MOST_COUNTS = 4_000_000
_MOST_MADE_AT_ONCE = 100_000
_SHARE_WEIGHT, _FAVOURITE_WEIGHT = 1.17, 0.34


class _Table:
    """A row of counts for each situation. A large one makes its rows only as they are met."""

    def __init__(self, rows: int, size: int) -> None:
        self._size, self._used = size, 0
        whole = rows * size <= _MOST_MADE_AT_ONCE
        self.counts: Any = np.zeros(rows * size) if whole else np.zeros(0, np.float32)
        self._starts = None if whole else np.full(rows, -1, np.int32)

    def starts(self, rows: Any) -> Any:
        if self._starts is None:
            return rows * self._size
        new = rows[self._starts.take(rows) < 0]
        self._starts[new] = self._used + self._size * np.arange(len(new))
        self._used += self._size * len(new)
        if self._used > len(self.counts):
            more = max(self._used - len(self.counts), len(self.counts) // 4)
            self.counts = np.concatenate([self.counts, np.zeros(more, np.float32)])
        return self._starts.take(rows)


@lru_cache(maxsize=8)
def _shared_tables(size: int) -> tuple[Any, Matrix]:
    return (np.arange(size)[:, None] - np.arange(size)) % size, np.eye(size)


class Counts:
    """Each predictor gives two guesses: every gesture's share of the count, and the favourite."""

    COLUMNS = 2 * len(_PREDICTORS)

    def __init__(self, guesses: Matrix) -> None:
        self._size = size = len(guesses)
        self._shares, self._favourites = np.hsplit(guesses, 2)
        self._past = ([0] * _DEPTH, [0] * _DEPTH)
        self._round = 0
        most_rows = _prime_below(_MOST_COUNTS // (size * len(_PREDICTORS)))
        layouts = [
            _layout(kind.situation, player, size, most_rows) for kind, player, _ in _PREDICTORS
        ]
        self._strides = np.array([strides for strides, _ in layouts])
        self._rows = np.array([rows for _, rows in layouts])
        self._firsts = self._rows.cumsum() - self._rows
        self._table = _Table(int(self._rows.sum()), size)
        self._origins = np.array([_origin(kind.origin, player) for kind, player, _ in _PREDICTORS])
        self._players = np.array([player for _, player, _ in _PREDICTORS])
        self._fades = np.array([fade for _, _, fade in _PREDICTORS])
        self._turned, self._one_hot = _shared_tables(size)
        self._ones = np.ones(size)
        # Where the present situation's counts lie, with a row for each gesture, and their values.
        self._places = self._table.starts(self._firsts) + np.arange(size)[:, None]
        self._counts = np.zeros(self._places.shape)

    def observe(self, theirs: int, mine: int, result: int) -> None:
        played = np.array((theirs, mine)).take(self._players)
        self._counts *= self._fades
        self._counts += self._one_hot.take(played, axis=1)
        self._table.counts[self._places] = self._counts
        self._round += 1
        self._past = [theirs, *self._past[0][:-1]], [mine, *self._past[1][:-1]]

        rows = self._strides.dot(self._signals(result)) % self._rows
        origins = np.array((0, theirs, mine, (theirs + mine) % self._size)).take(self._origins)
        self._places = self._turned.take(origins, axis=1) + self._table.starts(rows + self._firsts)
        self._counts = counts = self._table.counts.take(self._places)
        np.multiply(counts, _SHARE_WEIGHT / (self._ones.dot(counts) + 1), out=self._shares)
        favourites = counts == np.maximum.reduce(counts)
        np.multiply(
            favourites, _FAVOURITE_WEIGHT / self._ones.dot(favourites), out=self._favourites
        )

    def _signals(self, result: int) -> list[int]:
        """In the order that ``_signal`` numbers them."""
        size, signals = self._size, [result, *[self._round % period for period in _PERIODS]]
        for past in self._past:
            signals += past
            signals += (past[0] - past[1]) % size, (past[1] - past[2]) % size
        return signals


_SIGNALS_A_PLAYER = _DEPTH + 2
_SHARED_SIGNALS = 1 + len(_PERIODS)


def _signal(word: str, player: int, size: int) -> tuple[int, int]:
    """The word's place among the signals, and how many values it can take."""
    if word == "result":
        return 0, 3
    name, number = word[:-1], int(word[-1])
    if name == "beat":
        return 1 + _PERIODS.index(number), number
    first = _SHARED_SIGNALS + _SIGNALS_A_PLAYER * (1 - player if name == "other" else player)
    return first + _DEPTH * (name == "step") + number - 1, size


def _layout(situation: str, player: int, size: int, most_rows: int) -> tuple[list[int], int]:
    """What each signal is multiplied by to number the situation, and how many rows that needs."""
    strides, rows = [0] * (_SHARED_SIGNALS + 2 * _SIGNALS_A_PLAYER), 1
    for word in situation.split():
        place, values = _signal(word, player, size)
        strides[place] = rows % most_rows
        rows *= values
    return strides, min(rows, most_rows)


def _origin(name: str, player: int) -> int:
    whose = {"own": _ORIGINS[1 + player], "other": _ORIGINS[2 - player]}
    return _ORIGINS.index(whose.get(name, name))


def _prime_below(limit: int) -> int:
    return next(n for n in range(limit, 1, -1) if all(n % d for d in range(2, math.isqrt(n) + 1)))
