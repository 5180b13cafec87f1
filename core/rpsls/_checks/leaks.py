"""Looking for a view that gives away what only the other seat should know."""

from collections.abc import Iterator
from typing import Any

from rpsls._checks.promises import BrokenPromise, defined_at, snapshot
from rpsls._engine.chance import Chance
from rpsls._engine.game import SEATS

_DEALS = 12
_STEPS = 6
_SAMPLES = 4

#: A true state, and some states that were sampled from one seat's view of it.
_Position = tuple[Any, list[Any]]


def leaking_view(game: Any) -> BrokenPromise | None:
    """Look for a view from which a seat's secrets can be worked out.

    A seat has a secret if its view varies while the watchers' view stays the same. The secret has
    leaked if ``sample_state`` always rebuilds it from the other seat's view. The rules may intend
    that, as when the whole deck is dealt, so it is only a warning.
    """
    if not hasattr(game, "sample_state"):
        return None
    for seat in SEATS:
        positions = list(_sampled_positions(game, seat))
        other = 1 - seat
        if not _samples_are_right(game, positions, None):
            promise = "The watchers' view, view(state, None), may give away a secret"
            detail = f"it shows something that seat {seat}'s view hides"
        elif _samples_are_right(game, positions, other) and _has_secret(game, positions, other):
            promise = "A view may give away the other seat's secrets"
            detail = f"sample_state always rebuilds seat {other}'s view from seat {seat}'s"
        else:
            continue
        return BrokenPromise(promise, detail, defined_at(game, "view"))
    return None


def _samples_are_right(game: Any, positions: list[_Position], seat: int | None) -> bool:
    """Return whether every sample looks to this seat just as the true state does."""
    return all(
        game.view(sample, seat) == game.view(state, seat)
        for state, samples in positions
        for sample in samples
    )


def _has_secret(game: Any, positions: list[_Position], seat: int) -> bool:
    """Return whether the seat can tell apart two states that look the same to the watchers."""
    views = {
        (snapshot(game.view(state, None)), snapshot(game.view(state, seat)))
        for state, _ in positions
    }
    return len(views) > len(dict(views))


def _sampled_positions(game: Any, seat: int) -> Iterator[_Position]:
    """Yield early states in which the seat is to move, each with samples from the seat's view."""
    for deal in range(_DEALS):
        chance = Chance(deal)
        # Moves are picked the same way in each deal, so that many look alike to the watchers.
        picks = Chance(0)
        state = game.start(chance)
        for _ in range(_STEPS):
            seats = game.to_move(state)
            if not seats:
                break
            if seat in seats:
                view = game.view(state, seat)
                yield state, [game.sample_state(view, chance) for _ in range(_SAMPLES)]
            moves = {mover: picks.choice(game.moves(state, mover)) for mover in seats}
            state = game.step(state, moves, chance)
