"""Checks that a bot keeps its promises, by playing it against random moves."""

from collections.abc import Callable

from rpsls._checks.promises import (
    BrokenPromise,
    defined_at,
    positions,
    promising,
    raised_at,
    snapshot,
)
from rpsls._engine.errors import BotError, IllegalMove
from rpsls._engine.game import SEATS, AnyGame, Bot
from rpsls._match.match import Match

_MAX_MOVES = 2000
_JOINING_AFTER = 7


def try_bot(make: Callable[[int], Bot], game: AnyGame) -> None:
    """Raise BrokenPromise for the first thing that the bot does wrong. ``make`` takes a seed."""
    for seat in SEATS:
        if _play(make, game, seat) != _play(make, game, seat):
            raise BrokenPromise(
                "A bot must take all its randomness from its Chance, and keep nothing from one "
                "match to the next",
                "the same seed gave other moves",
                defined_at(make(0), "choose"),
            )
        _play(make, game, seat, joining_after=_JOINING_AFTER)


def _play(
    make: Callable[[int], Bot], game: AnyGame, seat: int, joining_after: int = 0
) -> list[str]:
    """Play one match, and return the bot's moves. Its first ``joining_after`` are made for it."""
    try:
        bot = make(seat)
    except BotError as error:
        cause = error.__cause__ or error
        raise BrokenPromise("A bot must start", f"it raised {cause!r}", raised_at(cause)) from None
    promise = "A bot must make a legal move"
    if joining_after:
        promise = "A bot must be able to join a match under way"
    return [
        _checked_move(bot, match, seat, promise)
        for match in positions(game, 8, _MAX_MOVES)
        if match.waiting[:1] == (seat,) and match.moves_made(seat) >= joining_after
    ]


def _checked_move(bot: Bot, match: Match, seat: int, promise: str) -> str:
    view = match.view(seat)
    when = f"at its move {match.moves_made(seat) + 1} "
    before = snapshot(view)
    with promising(promise, when):
        move = bot.choose(view, match.moves(seat))
    place = defined_at(bot, "choose")
    if snapshot(view) != before:
        raise BrokenPromise("A bot must leave its view alone", f"{when}it changed the view", place)
    try:
        match.submit(seat, move)
    except IllegalMove as error:
        detail = f"{when}it made an illegal one. {str(error).rstrip('.')}"
        raise BrokenPromise(promise, detail, place) from None
    return str(move)
