"""One match of a tournament, as a job that any worker can do with no disk but its own."""

import json
import os
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import IllegalMove
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.match import Match
from rpsls._engine.source import Source
from rpsls._engine.text import one_line
from rpsls._plugins.catalogue import FILE_MARK, Catalogue
from rpsls.arena.entrants import BUILT_IN, Entrant
from rpsls.arena.file_bot import BotLimits, FileBot
from rpsls.arena.plugins import Extras
from rpsls.arena.replies import NO_BOT, BotFailed


@dataclass(frozen=True)
class MatchSettings:
    """What all the matches of a tournament have in common."""

    #: The ruleset's table, as JSON.
    ruleset: str
    length: Length
    seed: int
    limits: BotLimits
    extras: Extras = field(compare=False)
    #: Tells this tournament from another, so that a worker reads its game once.
    run: str = field(default_factory=lambda: os.urandom(8).hex())

    @property
    def catalogue(self) -> Catalogue:
        return _prepared(self)[0]

    @property
    def game(self) -> AnyGame:
        return _prepared(self)[1]


@lru_cache(maxsize=4)
def _prepared(settings: MatchSettings) -> tuple[Catalogue, AnyGame]:
    catalogue = settings.extras.catalogue()
    return catalogue, catalogue._read(Source(json.loads(settings.ruleset)))


class Loaded(NamedTuple):
    name: str
    format: str | None
    #: A kind and a message.
    fault: tuple[str, str] | None = None


class Forfeit(NamedTuple):
    seat: int
    kind: str
    #: The round, or in other games the bot's own move, from 1.
    round: int
    message: str


class Played(NamedTuple):
    names: tuple[str, str]
    repeat: int
    #: Seat 0's points less seat 1's.
    net: float
    forfeits: tuple[Forfeit, ...]
    printed: tuple[str, str]
    record: str | None


def load_on_worker(settings: MatchSettings, entrant: Entrant) -> Loaded:
    return try_loading(entrant, settings.game, settings.length, settings.limits)


def try_loading(entrant: Entrant, game: AnyGame, length: Length, limits: BotLimits) -> Loaded:
    if entrant.problem or not entrant.path:
        return Loaded(
            entrant.name, entrant.format, ("load", entrant.problem) if entrant.problem else None
        )
    bot = FileBot(entrant, game, length, 0, 0, limits)
    try:
        return Loaded(entrant.name, bot.ready())
    except BotFailed as fault:
        return Loaded(entrant.name, None, (fault.kind, str(fault)))
    finally:
        bot.close()


def play_match(
    settings: MatchSettings, seated: tuple[Entrant, Entrant], repeat: int, keep: bool
) -> Played:
    names = (seated[0].name, seated[1].name)
    match = Match(
        settings.game,
        rounds=settings.length.rounds,
        seed=derive_seed(settings.seed, *names, repeat),
        names=names,
        bots=[e.name if e.format == BUILT_IN else FILE_MARK + e.name for e in seated],
    )
    with ExitStack() as ending:
        bots = [_start(settings, match, seat, each, ending) for seat, each in enumerate(seated)]
        forfeits = _load(bots) or _play(match, bots)
    if len(forfeits) == 2:
        match._stop(None, "forfeited")
    elif forfeits:
        match.forfeit(forfeits[0].seat)
    first, second = (bot.printed if isinstance(bot, FileBot) else "" for bot in bots)
    record = match.to_json() if keep else None
    return Played(
        names, repeat, _net(match, settings.catalogue), tuple(forfeits), (first, second), record
    )


def _start(
    settings: MatchSettings, match: Match, seat: int, entrant: Entrant, ending: ExitStack
) -> Any:
    # From the tournament's seed, so that a bot's own seed says nothing about the deal.
    seed = derive_seed(settings.seed, match.seed, "bot", seat)
    if entrant.format == BUILT_IN:
        return settings.catalogue._unmade_bot(entrant.name, match.game, seed)
    bot = FileBot(entrant, match.game, settings.length, seat, seed, settings.limits)
    ending.callback(bot.close)
    return bot


def _load(bots: list[Any]) -> list[Forfeit]:
    forfeits = []
    for seat, bot in enumerate(bots):
        try:
            if isinstance(bot, FileBot):
                bot.ready()
        except BotFailed as fault:
            forfeits.append(
                Forfeit(
                    seat, "error" if fault.kind in ("load", NO_BOT) else fault.kind, 1, str(fault)
                )
            )
    return forfeits


def _play(match: Match, bots: list[Any]) -> list[Forfeit]:
    forfeits: list[Forfeit] = []
    both_files = all(isinstance(bot, FileBot) for bot in bots)
    while not forfeits and (waiting := match.waiting):
        # Quick bots think at once, which halves the waiting. Slow ones take turns, so that
        # neither's clock runs while the other has the core.
        at_once = both_files and len(waiting) == 2 and bots[0].is_quick and bots[1].is_quick
        if at_once:
            for seat in waiting:
                bots[seat].ask(match.view(seat), match.moves(seat))
        for seat in waiting:
            try:
                bot = bots[seat]
                move = bot.answer() if at_once else bot.choose(match.view(seat), match.moves(seat))
                match.submit(seat, move)
            except (Exception, SystemExit) as error:
                kind, message = _classify(error)
                forfeits.append(Forfeit(seat, kind, match.moves_made(seat) + 1, one_line(message)))
    return forfeits


def _classify(error: BaseException) -> tuple[str, str]:
    if isinstance(error, BotFailed):
        return error.kind, str(error)
    if isinstance(error, IllegalMove):
        return "illegal", str(error)
    return "exit" if isinstance(error, SystemExit) else "error", f"{type(error).__name__}: {error}"


def _net(match: Match, catalogue: Catalogue) -> float:
    outcome, score = match.outcome, catalogue._family(match.game.source).score
    assert outcome
    if score:
        return score(match.view(None), outcome)
    return 0 if outcome.winner is None else 1 - 2 * outcome.winner
