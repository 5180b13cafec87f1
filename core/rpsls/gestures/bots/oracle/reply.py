"""Choosing the reply to a belief, or the unbeatable mix while the beliefs are losing."""

import numpy as np

from rpsls._engine.chance import Chance
from rpsls.gestures.balance.analysis import balance_of
from rpsls.gestures.balance.payoffs import Matrix
from rpsls.gestures.ruleset import Ruleset

_FORM_KEPT = 0.985
# Form is recent net wins. Below the first the oracle stops guessing. Only above the second does it
# risk a gesture that loses to the unbeatable mix.
_LOSING_FORM, _WINNING_FORM = -4, 12
# Far too small to matter, except that it settles a dead heat.
_JITTER = 1e-9


class Replier:
    def __init__(self, rules: Ruleset, payoffs: Matrix, chance: Chance) -> None:
        self._payoffs, self._chance = payoffs, chance
        self._mix = [float(share) for share in balance_of(rules).mix]
        self._risky = np.flatnonzero(np.array(self._mix) == 0)
        self._jitter = np.array([chance.random() * _JITTER for _ in self._mix])
        self._planned: int | None = None
        self._form = 0.0

    def score(self, theirs: int) -> None:
        """The plan is scored even when it was not played, so that form can recover."""
        if self._planned is not None:
            self._form = self._form * _FORM_KEPT + self._payoffs.item(self._planned, theirs)

    def plan(self, belief: Matrix) -> None:
        earnings = self._payoffs.dot(belief) + self._jitter
        if len(self._risky) and self._form < _WINNING_FORM:
            earnings[self._risky] = -np.inf
        self._planned = int(earnings.argmax())

    def choose(self) -> int:
        if self._planned is None or self._form < _LOSING_FORM:
            return self._chance.weighted(range(len(self._mix)), self._mix)
        return self._planned
