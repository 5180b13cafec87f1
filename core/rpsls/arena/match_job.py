"""One match of a tournament, as a job that any worker can do with no disk but its own."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import IllegalMove, RpslsError
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.match import Match
from rpsls._engine.source import Source
from rpsls._engine.text import one_line
from rpsls._plugins.catalogue import FILE_MARK, Catalogue
from rpsls.arena.entrants import BUILT_IN, Entrant
from rpsls.arena.file_bot import BotLimits, FileBot
from rpsls.arena.gesture_formats import gesture_names
from rpsls.arena.pauses import unpaused
from rpsls.arena.plugins import Extras
from rpsls.arena.replies import NO_BOT, SEVERAL, BotFailed
from rpsls.arena.schedule import Fixture

# A bot's process ends itself if its own clock has long been stuck.
_OUT_OF_TIME = ("timeout", "exit")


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
    trace: str = ""


class Forfeit(NamedTuple):
    seat: int
    kind: str
    #: The round, or in other games the bot's own move, from 1.
    round: int
    message: str
    trace: str = ""


class Played(NamedTuple):
    names: tuple[str, str]
    repeat: int
    #: Seat 0's points less seat 1's.
    net: float
    forfeits: tuple[Forfeit, ...]
    printed: tuple[str, str]
    record: str | None
    tips: tuple[Sequence[str], Sequence[str]] = ((), ())


def load_on_worker(settings: MatchSettings, entrant: Entrant) -> Loaded:
    job = partial(
        try_loading, entrant, settings.game, settings.length, settings.limits, settings.seed
    )
    return unpaused(job, lambda loaded: bool(loaded.fault and loaded.fault[0] in _OUT_OF_TIME))


def try_loading(
    entrant: Entrant, game: AnyGame, length: Length, limits: BotLimits, seed: int = 0
) -> Loaded:
    if entrant.problem or not entrant.path:
        return Loaded(
            entrant.name, entrant.format, ("load", entrant.problem) if entrant.problem else None
        )
    bot = FileBot(entrant, game, length, 0, 0, limits, derive_seed(seed, "hash"))
    try:
        return Loaded(entrant.name, bot.ready())
    except BotFailed as fault:
        return Loaded(entrant.name, None, (fault.kind, str(fault)), "".join(bot.notes("trace")))
    finally:
        bot.close()


def play_match(settings: MatchSettings, fixture: Fixture, keep: bool) -> Played:
    job = partial(_play_once, settings, fixture, keep)
    return unpaused(job, lambda played: any(f.kind in _OUT_OF_TIME for f in played.forfeits))


def _play_once(settings: MatchSettings, fixture: Fixture, keep: bool) -> Played:
    marks = [e.name if e.format == BUILT_IN else FILE_MARK + e.name for e in fixture.seated]
    shared = settings.seed, settings.limits, settings.catalogue
    try:
        match = Match(
            settings.game,
            rounds=settings.length.rounds,
            seed=fixture.seed,
            names=fixture.names,
            bots=marks,
        )
        with ExitStack() as ending:
            bots = [
                start_bot(e, match, seat, *shared, ending) for seat, e in enumerate(fixture.seated)
            ]
            forfeits = _load(bots) or _play(match, bots)
        if len(forfeits) == 2:
            match._stop(None, "forfeited")
        elif forfeits:
            match.forfeit(forfeits[0].seat)
        net = net_points(match, settings.catalogue)
    except Exception as error:
        if type(error) is RpslsError:
            raise
        raise RpslsError(
            f"The game {settings.game.source.name} failed in a match of "
            f"{' and '.join(fixture.names)}, "
            f"which is no bot's fault. {type(error).__name__}: {error}"
        ) from error
    first, second = (bot.printed if isinstance(bot, FileBot) else "" for bot in bots)
    traced = tuple(f._replace(trace="".join(_notes(bots[f.seat], "trace"))) for f in forfeits)
    record, tips = (
        match.to_json() if keep else None,
        (_notes(bots[0], "tip"), _notes(bots[1], "tip")),
    )
    return Played(fixture.names, fixture.repeat, net, traced, (first, second), record, tips)


def _notes(bot: object, kind: str) -> list[str]:
    return bot.notes(kind) if isinstance(bot, FileBot) else []


def bot_seed(tournament_seed: int, match: Match, seat: int) -> int:
    # From the tournament's seed, so that a bot's own seed says nothing about the deal.
    return derive_seed(tournament_seed, match.seed, "bot", seat)


def start_bot(
    entrant: Entrant,
    match: Match,
    seat: int,
    tournament_seed: int,
    limits: BotLimits,
    catalogue: Catalogue,
    ending: ExitStack,
) -> Any:
    seed = bot_seed(tournament_seed, match, seat)
    if entrant.format == BUILT_IN:
        return catalogue._unmade_bot(entrant.name, match.game, seed)
    bot = FileBot(
        entrant, match.game, match.length, seat, seed, limits, derive_seed(tournament_seed, "hash")
    )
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
                    seat,
                    "error" if fault.kind in ("load", NO_BOT, SEVERAL) else fault.kind,
                    1,
                    str(fault),
                )
            )
    return forfeits


def _play(match: Match, bots: list[Any]) -> list[Forfeit]:
    forfeits: list[Forfeit] = []
    both_files = all(isinstance(bot, FileBot) for bot in bots)
    if both_files and gesture_names(match.game):
        return _play_gestures(match, bots)
    while not forfeits and (waiting := match.waiting):
        # Quick bots think at once, which halves the waiting. Slow ones take turns, so that
        # neither's clock runs while the other has the core.
        at_once = both_files and len(waiting) == 2 and bots[0].is_quick and bots[1].is_quick
        if at_once:
            for seat in waiting:
                bots[seat].ask(match.view(seat), match.moves(seat))
        for seat in waiting:
            # Only what happens in here is the bot's doing. The rest is the game's.
            legal, view = match.moves(seat), None if at_once else match.view(seat)
            try:
                move = bots[seat].answer() if at_once else bots[seat].choose(view, legal)
            except (Exception, SystemExit) as error:
                forfeits.append(_forfeit(match, seat, error))
                continue
            try:
                move = match._legal_move(seat, move, legal)
            except IllegalMove as error:
                forfeits.append(_forfeit(match, seat, error))
                continue
            match.submit(seat, move)
    return forfeits


def _play_gestures(match: Match, bots: list[FileBot]) -> list[Forfeit]:
    """Each process needs only the last round, so the match is told at the end, in one quick run."""
    gestures = gesture_names(match.game)
    positions = {str(gesture): number for number, gesture in enumerate(gestures)}
    rounds: list[list[int]] = []
    errors: dict[int, Exception] = {}
    while not errors and len(rounds) < (match.rounds or 0):
        news = ([(*rounds[-1],)], [(*rounds[-1][::-1],)]) if rounds else ([], [])
        if at_once := bots[0].is_quick and bots[1].is_quick:
            bots[0].tell(news[0])
            bots[1].tell(news[1])
        thrown = []
        for seat in (0, 1):
            if not at_once:
                bots[seat].tell(news[seat])
            try:
                text = bots[seat].answer()
                thrown.append(
                    positions[text] if text in positions else match.game.gesture(text).position
                )
            except (BotFailed, IllegalMove) as error:
                errors[seat] = error
        rounds += [thrown] * (not errors)
    for first, second in rounds:
        match.submit(0, gestures[first])
        match.submit(1, gestures[second])
    if len(errors) == 1:
        match.submit(1 - min(errors), gestures[thrown[0]])
    return [_forfeit(match, seat, error) for seat, error in errors.items()]


def _forfeit(match: Match, seat: int, error: BaseException) -> Forfeit:
    kind, message = _classify(error)
    return Forfeit(seat, kind, match.moves_made(seat) + 1, one_line(message))


def _classify(error: BaseException) -> tuple[str, str]:
    if isinstance(error, BotFailed):
        return error.kind, str(error)
    if isinstance(error, IllegalMove):
        return "illegal", str(error)
    return "exit" if isinstance(error, SystemExit) else "error", f"{type(error).__name__}: {error}"


def net_points(match: Match, catalogue: Catalogue) -> float:
    outcome, score = match.outcome, catalogue._family(match.game.source).score
    assert outcome
    if score:
        return score(match.view(None), outcome)
    return 0 if outcome.winner is None else 1 - 2 * outcome.winner
