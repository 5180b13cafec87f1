"""Predictors that expect the past to repeat: a stretch of long ago, or just a recent gesture."""

import numpy as np

from rpsls.gestures.balance.payoffs import Matrix

_WINDOW = 1000
_LONGEST_MATCH = 20
_RECENT = 3
_MATCH_WEIGHT, _RECENT_WEIGHT, _RESULT_WEIGHT = 0.34, 0.43, 0.56


class Echoes:
    # For each of three histories and each player, what followed the longest earlier match; each
    # player's recent gestures; and their last gesture again, in a column for each result.
    COLUMNS = 3 * 2 + 2 * _RECENT + 3

    def __init__(self, guesses: Matrix) -> None:
        self._guesses = guesses
        # The histories are theirs, mine and both as one. They run newest first from the cursor,
        # which moves left, and are copied back when it reaches the edge.
        self._past = np.full((3, 2 * _WINDOW), -1, np.int32)
        self._cursor = _WINDOW
        #: For each history and each distance back, for how many rounds it has matched the present.
        self._matched = np.zeros((3, _WINDOW), np.uint8)

    def observe(self, theirs: int, mine: int, result: int) -> None:
        past, matched, guesses = self._past, self._matched, self._guesses
        if self._cursor == 0:
            past[:, _WINDOW:] = past[:, :_WINDOW]
            self._cursor = _WINDOW
        self._cursor = now = self._cursor - 1
        past[:, now] = theirs, mine, theirs * len(guesses) + mine
        matched += matched < _LONGEST_MATCH
        matched *= past[:, now + 1 : now + 1 + _WINDOW] == past[:, now : now + 1]

        guesses.fill(0)
        for history, back in enumerate(matched.argmax(axis=1).tolist()):
            if matched.item(history, back):
                for player in (0, 1):
                    guesses[past.item(player, now + back), 2 * history + player] = _MATCH_WEIGHT
        column = 6
        for gestures in past[:2, now : now + _RECENT].tolist():
            for gesture in gestures:
                if gesture >= 0:
                    guesses[gesture, column] = _RECENT_WEIGHT
                column += 1
        guesses[theirs, column + result] = _RESULT_WEIGHT
