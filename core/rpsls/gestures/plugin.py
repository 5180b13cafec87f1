"""Registers the gesture family."""

from typing import Any

from rpsls._engine.game import Outcome
from rpsls._plugins.hooks import Encoding, Family, hookimpl
from rpsls.gestures.reading.reader import KEYS, read_ruleset
from rpsls.gestures.ruleset import GestureView, Ruleset
from rpsls.present import Presenter


def _presenter(rules: Ruleset) -> Presenter:
    from rpsls.gestures.presenting.presenter import GesturePresenter

    return GesturePresenter(rules)


def _encoding(rules: Ruleset, history: int) -> Encoding:
    """Encode the last rounds, newest first, as a one-hot of each player's gesture, own first."""
    size = len(rules.gestures)

    def observe(view: GestureView, moves: object, numbers: Any) -> None:
        offset = 0
        for mine, theirs in view.latest(history):
            numbers[offset + mine.position] = 1
            numbers[offset + size + theirs.position] = 1
            offset += 2 * size

    return Encoding(rules.gestures, 2 * size * history, observe, masked=False)


def _score(view: GestureView, outcome: Outcome) -> float:
    """Return seat 0's points minus seat 1's.

    After a forfeit or a resignation, each unplayed round counts as the largest possible loss, so
    that no bot gains by failing.
    """
    net = view.my_points - view.their_points
    if outcome.reason and outcome.winner is not None:
        rounds_left = (view.rounds or view.played) - view.played
        penalty = rounds_left * view.ruleset.max_points
        net += penalty if outcome.winner == 0 else -penalty
    return float(net)


@hookimpl
def rpsls_games() -> list[Family]:
    """Offer the gesture family."""
    return [
        Family(
            "gestures",
            read_ruleset,
            keys=KEYS,
            presenter=_presenter,
            score=_score,
            encoding=_encoding,
        )
    ]
