"""Tells whether a stored match was played by today's version of a built-in or plugin bot.

Such a bot's moves follow from its code and its seed. So it is the same version, as far as one match
goes, if it makes the same moves again. That is asked once for each state of the installed code.
"""

import sys
from collections.abc import Container
from hashlib import sha256
from importlib.metadata import entry_points
from pathlib import Path

from rpsls._match.match import Match
from rpsls._plugins.bots import LazyBot
from rpsls_arena.running.match import Fixture, MatchSettings, bot_seed


def installed_code() -> str:
    """Return a hash that changes when a plugin's file does, or the version of any package."""
    stamps = [path.name for folder in sys.path for path in Path(folder).glob("*.dist-info")]
    for name in {
        "rpsls",
        *(point.module.partition(".")[0] for point in entry_points(group="rpsls")),
    }:
        module = sys.modules.get(name)
        files = [file for top in getattr(module, "__path__", ()) for file in Path(top).rglob("*")]
        for file in files or [Path(getattr(module, "__file__", ""))]:
            if file.is_file() and file.suffix != ".pyc":
                stamps.append(f"{file} {file.stat().st_mtime_ns}")
    return sha256(ascii(sorted(stamps)).encode()).hexdigest()


def changed_bot(
    stored: Match, forfeited: Container[int], fixture: Fixture, settings: MatchSettings
) -> str | None:
    """Return the name of a built-in or plugin bot that would now play this match another way."""
    match: Match = Match(settings.game, rounds=stored.rounds, seed=stored.seed)
    bots = {
        seat: LazyBot(
            entrant.spec or settings.catalogue.named_bot(entrant.name, match.game),
            match.game,
            bot_seed(settings.seed, match, seat),
        )
        for seat, entrant in enumerate(fixture.seated)
        if not entrant.needs_a_process
    }
    moves = [map(str, stored.moves_by(seat)) for seat in (0, 1)]
    while match.waiting:
        for seat in match.waiting:
            move = next(moves[seat], None)
            was_asked = move is not None or seat in forfeited
            if seat in bots and was_asked and _move_of(bots[seat], match, seat) != move:
                return fixture.names[seat]
            if move is None:
                return None
            match.submit(seat, move)
    return None


def _move_of(bot: LazyBot, match: Match, seat: int) -> str | None:
    """Return None if the bot fails."""
    try:
        return str(match.legal_move(seat, bot.choose(match.view(seat), match.moves(seat))))
    except (Exception, SystemExit):
        return None
