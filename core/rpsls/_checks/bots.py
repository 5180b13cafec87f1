"""Checks that a bot keeps its promises, by playing it against random moves."""

from collections.abc import Callable

from rpsls._checks.games import BrokenPromise, defined_at, raised_at, snapshot, trial_rounds
from rpsls._engine.chance import Chance
from rpsls._engine.errors import BotError, IllegalMove
from rpsls._engine.game import SEATS, AnyGame, Bot
from rpsls._match.match import Match

_MAX_MOVES = 2000
_JOINING_AFTER = 7


class _BotFailed(Exception):
    """Ends the check. Its arguments are those of a BrokenPromise."""


def broken_promise(make: Callable[[int], Bot], game: AnyGame) -> BrokenPromise | None:
    """Return the first promise that the bot breaks. ``make(seed)`` returns a new bot."""
    try:
        for seat in SEATS:
            if _play(make, game, seat) != _play(make, game, seat):
                return BrokenPromise(
                    "A bot must take all its randomness from its Chance, and keep nothing from one "
                    "match to the next",
                    "the same seed gave other moves",
                    defined_at(make(0), "choose"),
                )
            _play(make, game, seat, joining_after=_JOINING_AFTER)
    except _BotFailed as broken:
        return BrokenPromise(*broken.args)
    return None


def _play(
    make: Callable[[int], Bot], game: AnyGame, seat: int, joining_after: int = 0
) -> list[str]:
    """Play one match, and return the bot's moves. Its first ``joining_after`` are made for it."""
    match = Match(game, seed=8, rounds=trial_rounds(game))
    try:
        bot = make(seat)
    except BotError as error:
        cause = error.__cause__ or error
        raise _BotFailed("A bot must start", f"it raised {cause!r}", raised_at(cause)) from None
    chance = Chance(9)
    made = []
    for _ in range(_MAX_MOVES):
        if not match.waiting:
            break
        mover = match.waiting[0]
        if mover == seat and match.moves_made(seat) >= joining_after:
            made.append(_checked_move(bot, match, seat, joined=bool(joining_after)))
        else:
            match.submit(mover, chance.choice(match.moves(mover)))
    return made


def _checked_move(bot: Bot, match: Match, seat: int, *, joined: bool) -> str:
    promise = "A bot must make a legal move"
    if joined:
        promise = "A bot must be able to join a match under way"
    view = match.view(seat)
    where = f"at its move {match.moves_made(seat) + 1}"
    before = snapshot(view)
    try:
        move = bot.choose(view, match.moves(seat))
    except Exception as error:
        raise _BotFailed(promise, f"{where} it raised {error!r}", raised_at(error)) from None
    if snapshot(view) != before:
        detail = f"{where} it changed the view"
        raise _BotFailed("A bot must leave its view alone", detail, defined_at(bot, "choose"))
    try:
        match.submit(seat, move)
    except IllegalMove as error:
        detail = f"{where} it made an illegal one. {str(error).rstrip('.')}"
        raise _BotFailed(promise, detail, defined_at(bot, "choose")) from None
    return str(move)
