"""Weighing the predictors' guesses into one belief about the opponent's next gesture.

Each guess is offered three ways: as it is, as the best reply to it, and as the best reply to that.
A learner is an online softmax regression over all of these. Its weight for a guess grows with the
cube of the evidence for it, so one predictor that keeps being right soon outvotes a crowd of lucky
ones. Three learners forget at different speeds, and are trusted by their recent success.
"""

import math

import numpy as np

from rpsls.gestures.balance.payoffs import Matrix

# For each learner: how fast it gathers evidence, how much it keeps each round, and its scale.
_RATES, _KEEPS, _SCALES = np.array(
    [(0.18, 0.9995, 0.028), (0.45, 0.987, 0.013), (1.37, 0.78, 0.041)]
).T[:, :, None]
_DEPTHS = 3
_TRUST_KEPT = 0.985
_TRUST_RATE = 0.55
# No single surprise may cost a learner everything.
_LEAST_CREDIT = 0.05


def meanings_of(payoffs: Matrix) -> Matrix:
    """Row ``depth * size + guess`` holds the gestures that the guess stands for at that depth."""
    best = (payoffs == payoffs.max(axis=0)).T.astype(float)
    twice = best @ best
    return np.vstack([np.eye(len(payoffs)), best, twice / twice.max(axis=1, keepdims=True)])


class Mixer:
    def __init__(self, meanings: Matrix, guesses: Matrix) -> None:
        size, learners = len(guesses), len(_RATES)
        self._guesses, self._meanings = guesses, meanings
        self._evidence = np.zeros((learners * _DEPTHS, guesses.shape[1]))
        self._keeps = _KEEPS.repeat(_DEPTHS, axis=0) * np.ones(self._evidence.shape)
        self._beliefs = np.full((learners, size), 1 / size)
        self._trust = [0.0] * learners
        self._ones = np.ones((size, 1))

    def learn(self, actual: int) -> None:
        """Call it while the guesses are still those that were made for this round."""
        beliefs = self._beliefs
        floor = _LEAST_CREDIT / len(self._ones)
        self._trust = [
            trust * _TRUST_KEPT + _TRUST_RATE * math.log(credit + floor)
            for trust, credit in zip(self._trust, beliefs[:, actual].tolist(), strict=True)
        ]
        surprise = (self._meanings[actual] - beliefs) * _RATES
        by_guess = surprise.dot(self._meanings.T).reshape(len(self._evidence), -1)
        self._evidence *= self._keeps
        self._evidence += by_guess.dot(self._guesses)

    def belief(self) -> Matrix:
        """In proportion to each gesture's chance."""
        weights = self._evidence * self._evidence
        weights += 1
        weights *= self._evidence
        votes = weights.dot(self._guesses.T).reshape(len(self._beliefs), -1)
        scores = votes.dot(self._meanings) * _SCALES
        scores -= np.maximum.reduce(scores, axis=1, keepdims=True)
        odds = np.exp(scores)
        self._beliefs = odds / odds.dot(self._ones)
        most = max(self._trust)
        mixed: Matrix = np.dot([math.exp(trust - most) for trust in self._trust], self._beliefs)
        return mixed
