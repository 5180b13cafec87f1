"""The oracle's predictors, each of which guesses a player's next gesture.

``CountPredictors`` count what has followed situations like the present one. ``HistoryPredictors``
look for the recent rounds earlier in the match. Some guess the oracle's own gesture, as its
opponent might. A gesture is given by its position, and "theirs" always means the opponent's.
"""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rpsls_bots.oracle.mixer import Matrix

#: For each predictor, the signals that it reads: each one's index, and how many values it can take.
Situations = list[list[tuple[int, int]]]

# The players whose gestures a predictor may count.
_THEM, _ME = 0, 1

# A signal is one number that describes the present, such as the opponent's last gesture. They come
# in this order: the last result, the round's number modulo each period, and then for each player
# their last _LOOKBACK gestures and their last two steps.
_PERIODS = (4, 5, 6)  # These cover every rhythm of up to six rounds.
_LOOKBACK = 5
_SHARED_SIGNALS = 1 + len(_PERIODS)
_SIGNALS_PER_PLAYER = _LOOKBACK + 2
_SIGNAL_COUNT = _SHARED_SIGNALS + 2 * _SIGNALS_PER_PLAYER

# The limit for all the predictors together. In a large ruleset, situations must share their counts.
_MAX_COUNTS = 4_000_000
_MAX_PREALLOCATED_COUNTS = 20_000
# With more gestures than this, there are too many pairs to cache tables for each.
_MAX_GESTURES_CACHED = 7
# The weights of a guess at the opponent's gesture, and of one at the oracle's own.
_SHARE_WEIGHTS = (1.36, 1.41)
_FAVOURITE_WEIGHTS = (0.22, 0.33)
# This is added to a row's total, so that a share of only a few counts says little.
_SMOOTHING = 1.25
_MIN_COUNT = 1e-9

# The history is searched over between one and two windows of rounds.
_WINDOW = 1000
_MAX_REPEAT_LENGTH = 20
_RECENT_ROUNDS = 3


def _count_table(situations: Situations, size: int) -> "_FixedTable | _GrowingTable":
    """Make the table that holds a row of ``size`` counts for each predictor and situation."""
    # A prime spreads the situations evenly where they have to share rows.
    max_rows = _largest_prime_up_to(_MAX_COUNTS // (size * len(situations)))
    # A situation's row is the dot product of its predictor's strides with the signals.
    strides = np.zeros((len(situations), _SIGNAL_COUNT), int)
    row_counts = []
    for predictor, situation in enumerate(situations):
        combinations = 1
        for signal, value_count in situation:
            strides[predictor, signal] = combinations % max_rows
            combinations *= value_count
        row_counts.append(min(combinations, max_rows))
    if sum(row_counts) * size <= _MAX_PREALLOCATED_COUNTS:
        return _FixedTable(strides, np.array(row_counts), size)
    return _GrowingTable(strides, np.array(row_counts), size)


class _FixedTable:
    """A table of counts that is small enough to have all its rows from the start."""

    def __init__(self, strides: Any, row_counts: Any, size: int) -> None:
        self._strides = strides * size
        self._offsets = (row_counts.cumsum() - row_counts) * size
        self.counts: Any = np.zeros(row_counts.sum() * size)

    def row_starts(self, signals: list[int]) -> Any:
        """Return where each predictor's row for these signals starts in ``counts``."""
        return self._strides.dot(signals) + self._offsets


class _GrowingTable:
    """A table of counts that makes each row only when its situation first comes up."""

    def __init__(self, strides: Any, row_counts: Any, size: int) -> None:
        self._strides = strides
        self._row_counts = row_counts
        self._first_rows = row_counts.cumsum() - row_counts
        self._size = size
        self._used = 0
        #: Where each row starts in ``counts``, or -1 until it is made.
        self._starts = np.full(row_counts.sum(), -1, np.int32)
        self.counts: Any = np.zeros(0, np.float32)

    def row_starts(self, signals: list[int]) -> Any:
        """Return where each predictor's row for these signals starts in ``counts``."""
        rows = self._strides.dot(signals) % self._row_counts + self._first_rows
        new_rows = rows[self._starts.take(rows) < 0]
        self._starts[new_rows] = self._used + self._size * np.arange(len(new_rows))
        self._used += self._size * len(new_rows)
        if self._used > len(self.counts):
            growth = max(self._used - len(self.counts), len(self.counts) // 4)
            self.counts = np.concatenate([self.counts, np.zeros(growth, np.float32)])
        return self._starts.take(rows)


def _largest_prime_up_to(limit: int) -> int:
    number = limit
    while any(number % divisor == 0 for divisor in range(2, math.isqrt(number) + 1)):
        number -= 1
    return number


class _Kind(NamedTuple):
    """A family of count predictors, which differ in whom they count and how fast they forget."""

    #: The signals that must agree for two situations to be alike:
    #:   own1, own2, ...    the counted player's last gesture, their last but one, and so on
    #:   other1, ...        the same for the other player
    #:   step1, otherstep1  how far along the list a player's last gesture was from the one before
    #:   result             who won the last round
    #:   beat4              the round's number modulo 4
    situation: str
    #: The next gesture is counted as a distance along the list from this: the counted player's last
    #: gesture ("own"), the other's ("other"), their sum ("both"), or the list's start ("none").
    origin: str
    #: The share of a count that is kept at each later visit to its situation. Each number makes one
    #: predictor of the opponent's gestures, or one of the oracle's.
    their_decays: tuple[float, ...]
    my_decays: tuple[float, ...] = ()
    #: The evidence for its guess at the opponent's gesture, before any round.
    prior: float = 1.14


_KINDS = (
    _Kind("", "none", (1, 0.99, 0.95, 0.8), (1, 0.99, 0.95, 0.8)),
    _Kind("own1", "none", (1, 0.85), (1, 0.85)),
    _Kind("other1", "none", (1, 0.85), (0.95, 0.85)),
    _Kind("own1 other1", "none", (1, 0.8, 0.5), (1, 0.8)),
    _Kind("own1 other2", "none", (), (1,)),
    _Kind("own2 other1", "none", (), (1,)),
    _Kind("own1 own2", "none", (1, 0.7), (1, 0.7), prior=1.64),
    _Kind("other1 other2", "none", (1,), (1, 0.92)),
    _Kind("own1 other1 own2", "none", (0.97,)),
    _Kind("own1 other1 own2 other2", "none", (0.9,), (0.9,)),
    _Kind("own1 other1 own2 other2 own3 other3", "none", (), (1,)),
    _Kind("own1 own2 own3", "none", (1, 0.9, 0.5), (0.9,)),
    _Kind("other1 other2 other3", "none", (), (0.95,)),
    _Kind("own1 own2 own3 own4", "none", (0.9,), (0.9,)),
    _Kind("own1 own2 own3 own4 own5", "none", (1,)),
    _Kind("result", "none", (0.98,)),
    _Kind("", "own", (1, 0.9), (1, 0.9)),
    _Kind("", "other", (1, 0.9)),
    _Kind("", "both", (0.97,)),
    _Kind("result", "own", (1, 0.85, 0.7), (1, 0.85), prior=1.64),
    _Kind("step1", "own", (0.85,), (0.85,)),
    _Kind("result step1", "own", (0.95,), (0.95,)),
    _Kind("result step1 otherstep1", "other", (1,)),
    _Kind("step1 step2", "own", (0.95,)),
    _Kind("beat4", "none", (0.98,)),
    _Kind("beat4", "own", (0.98,)),
    _Kind("beat5", "none", (0.98,)),
    _Kind("beat5", "own", (0.98,)),
    _Kind("beat6", "none", (0.98,)),
    _Kind("beat6", "own", (0.98,)),
)


class _Predictor(NamedTuple):
    kind: _Kind
    player: int
    decay: float


_PREDICTORS = [
    _Predictor(kind, player, decay)
    for kind in _KINDS
    for player, decays in ((_THEM, kind.their_decays), (_ME, kind.my_decays))
    for decay in decays
]
_PLAYERS = np.array([predictor.player for predictor in _PREDICTORS])


def _count_priors() -> Matrix:
    """Return the evidence for each guess before any round: as it is, and as the reply to it.

    Players tend to keep to their own habits, and to play the reply to their opponent's.
    """
    counts_me = _PLAYERS == _ME
    their_shares = np.where(counts_me, 0, [predictor.kind.prior for predictor in _PREDICTORS])
    their_favourites = np.zeros(len(_PREDICTORS))
    my_shares = np.where(counts_me, 0.81, 0)
    my_favourites = np.where(counts_me, 0.42, 0)
    return np.block([[their_shares, their_favourites], [my_shares, my_favourites]])


class CountPredictors:
    """Predictors that count which gestures have followed situations like the present one.

    Each writes two columns of ``guesses``: every gesture's share of the count, in the first half,
    and the gesture with the highest count, in the second.
    """

    WEIGHTS = np.take([_SHARE_WEIGHTS, _FAVOURITE_WEIGHTS], _PLAYERS, axis=1).ravel()
    PRIORS = _count_priors()

    def __init__(self, guesses: Matrix) -> None:
        self._size = size = len(guesses)
        self._shares, self._favourites = np.hsplit(guesses, 2)
        #: Each player's last gestures, newest first.
        self._recent = ([0] * _LOOKBACK, [0] * _LOOKBACK)
        self._round = 0
        situations = [_situation(predictor, size) for predictor in _PREDICTORS]
        self._table = _count_table(situations, size)
        self._ones = np.ones(size)
        self._decays = np.tile([predictor.decay for predictor in _PREDICTORS], (size, 1))
        # The present situation's counts, with a row for each gesture and a column for each
        # predictor, and their indexes in the table.
        self._indexes = self._table.row_starts([0] * _SIGNAL_COUNT) + np.arange(size)[:, None]
        self._counts = np.zeros(self._indexes.shape)

    def observe(self, theirs: int, mine: int, result: int) -> None:
        """Count a finished round, and write the guesses for the next."""
        tables = _round_tables if self._size <= _MAX_GESTURES_CACHED else _round_tables.__wrapped__
        played, offsets = tables(self._size, theirs, mine)
        self._counts *= self._decays
        self._counts += played
        self._table.counts[self._indexes] = self._counts
        self._round += 1
        their_recent, my_recent = self._recent
        self._recent = [theirs, *their_recent[:-1]], [mine, *my_recent[:-1]]

        self._indexes = offsets + self._table.row_starts(self._signals(result))
        self._counts = counts = self._table.counts.take(self._indexes)
        np.divide(counts, self._ones.dot(counts) + _SMOOTHING, out=self._shares)
        # Where nothing has been counted, no gesture is the favourite.
        self._favourites[:] = counts == np.maximum.reduce(counts, initial=_MIN_COUNT)

    def _signals(self, result: int) -> list[int]:
        """Return the value of every signal, in the order that ``_parse_signal`` numbers them."""
        size = self._size
        signals = [result, *[self._round % period for period in _PERIODS]]
        for recent in self._recent:
            signals += recent
            signals += (recent[0] - recent[1]) % size, (recent[1] - recent[2]) % size
        return signals


def _situation(predictor: _Predictor, size: int) -> list[tuple[int, int]]:
    names = predictor.kind.situation.split()
    return [_parse_signal(name, predictor.player, size) for name in names]


def _parse_signal(name: str, player: int, size: int) -> tuple[int, int]:
    """Return the index of a signal such as "own2", and how many values it can take."""
    if name == "result":
        return 0, 3
    stem, number = name[:-1], int(name[-1])
    if stem == "beat":
        return 1 + _PERIODS.index(number), number
    owner = 1 - player if stem.startswith("other") else player
    first = _SHARED_SIGNALS + _SIGNALS_PER_PLAYER * owner
    if stem.endswith("step"):
        first += _LOOKBACK
    return first + number - 1, size


def _origin_index(predictor: _Predictor) -> int:
    """Return the predictor's origin as 0 for none, 1 for theirs, 2 for mine or 3 for both."""
    player = predictor.player
    return {"none": 0, "own": 1 + player, "other": 2 - player, "both": 3}[predictor.kind.origin]


_ORIGIN_INDEXES = np.array([_origin_index(predictor) for predictor in _PREDICTORS])


@cache
def _round_tables(size: int, theirs: int, mine: int) -> tuple[Matrix, Any]:
    """Return two tables for a round, with a row for each gesture and a column for each predictor.

    The first has 1 for the gesture that the counted player played. The second has each gesture's
    offset in the predictor's next row of counts.
    """
    gestures = np.arange(size)[:, None]
    played = gestures == np.take((theirs, mine), _PLAYERS)
    origins = np.take((0, theirs, mine, theirs + mine), _ORIGIN_INDEXES)
    return played.astype(float), (gestures - origins) % size


class _RepeatFinder:
    """Finds the longest earlier repeat of the end of a sequence, which has one symbol a round.

    Each set of rounds is a bit mask, so one shift and one "and" extend all the repeats at once.
    """

    def __init__(self) -> None:
        self._rounds_by_symbol: dict[int, int] = {}
        #: For each length from 1, the rounds at which a repeat of that length ends.
        self._ends: list[int] = []

    def add(self, symbol: int, round_index: int) -> int:
        """Add a symbol. Return the round after the latest longest repeat, or 0 if there is none."""
        same_symbol = self._rounds_by_symbol.get(symbol, 0)
        self._rounds_by_symbol[symbol] = same_symbol | (1 << round_index)
        ends = [same_symbol]
        for shorter in self._ends:
            longer = (shorter << 1) & same_symbol
            if not longer:
                break
            ends.append(longer)
        self._ends = ends[: _MAX_REPEAT_LENGTH - 1]
        return ends[-1].bit_length()

    def forget(self, rounds: int) -> None:
        """Drop the first rounds, and number the rest from 0."""
        shifted = {symbol: mask >> rounds for symbol, mask in self._rounds_by_symbol.items()}
        self._rounds_by_symbol = {symbol: mask for symbol, mask in shifted.items() if mask}
        self._ends = [mask >> rounds for mask in self._ends]


# Where each group of HistoryPredictors' columns starts. The first six columns are for the repeats.
_THEIR_RECENT_COLUMN = 6
_MY_RECENT_COLUMN = _THEIR_RECENT_COLUMN + _RECENT_ROUNDS
_RESULT_COLUMN = _MY_RECENT_COLUMN + _RECENT_ROUNDS


def _history_priors(columns: int) -> Matrix:
    """Return the evidence for each guess before any round: as it is, and as the reply to it."""
    priors = np.zeros((2, columns))
    # People who try to be random avoid their last two gestures.
    priors[0, _THEIR_RECENT_COLUMN : _THEIR_RECENT_COLUMN + 2] = -1
    return priors


class HistoryPredictors:
    """Predictors that each name one gesture from earlier in the match.

    The columns of ``guesses`` are, in order:

    - what each player played after the longest earlier repeat of the opponent's gestures, of the
      oracle's, and of both together;
    - the opponent's recent gestures, newest first, and then the oracle's;
    - the opponent's last gesture again, in a different column for each result.
    """

    WEIGHTS = (0.5,) * 6 + (0.3,) * (2 * _RECENT_ROUNDS) + (0.42,) * 3
    PRIORS = _history_priors(len(WEIGHTS))

    def __init__(self, guesses: Matrix) -> None:
        self._guesses = guesses
        self._rounds: list[tuple[int, int]] = []
        self._finders = (_RepeatFinder(), _RepeatFinder(), _RepeatFinder())

    def observe(self, theirs: int, mine: int, result: int) -> None:
        """Store a finished round, and write the guesses for the next."""
        rounds, guesses = self._rounds, self._guesses
        if len(rounds) == 2 * _WINDOW:
            del rounds[:_WINDOW]
            for finder in self._finders:
                finder.forget(_WINDOW)
        round_index = len(rounds)
        rounds.append((theirs, mine))

        guesses.fill(0)
        both = theirs * len(guesses) + mine
        for index, symbol in enumerate((theirs, mine, both)):
            if following := self._finders[index].add(symbol, round_index):
                their_next, my_next = rounds[following]
                guesses[their_next, 2 * index] = 1.0
                guesses[my_next, 2 * index + 1] = 1.0
        for age, (their_past, my_past) in enumerate(reversed(rounds[-_RECENT_ROUNDS:])):
            guesses[their_past, _THEIR_RECENT_COLUMN + age] = 1.0
            guesses[my_past, _MY_RECENT_COLUMN + age] = 1.0
        guesses[theirs, _RESULT_COLUMN + result] = 1.0
