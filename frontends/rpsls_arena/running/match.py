"""Plays one match of a tournament: starts its bots, asks them for moves, and scores it."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import combinations, product
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from rpsls._engine.chance import derive_seed
from rpsls._engine.errors import IllegalMove, RpslsError
from rpsls._engine.game import AnyGame, Length
from rpsls._engine.source import Source
from rpsls._engine.text import one_line
from rpsls._match.match import Match
from rpsls._match.record import Record
from rpsls._plugins.bots import FILE_PREFIX, LazyBot
from rpsls._plugins.catalogue import Catalogue
from rpsls_arena.running.entrant import BUILT_IN, Entrant
from rpsls_arena.running.extras import Extras
from rpsls_arena.running.file_bot import QUICK_SECONDS, BotLimits, FileBot
from rpsls_arena.running.gesture_formats import gesture_names
from rpsls_arena.running.process import (
    NO_BOT,
    SEVERAL,
    BotFailed,
    HostFailed,
    Keyboard,
    Log,
    encode_request,
)

T = TypeVar("T")

_MAX_CACHED_PAIRS = 1024
_MAX_TRIES = 5


@dataclass(frozen=True)
class MatchSettings:
    """What all the matches of a tournament share. It is sent to a worker with each of them."""

    #: The ruleset's table, as JSON.
    ruleset: str
    length: Length
    seed: int
    limits: BotLimits
    extras: Extras = field(compare=False)
    #: A worker caches the game by these settings. This keeps two tournaments apart in that cache.
    run_id: str = field(default_factory=lambda: os.urandom(8).hex())

    @property
    def catalogue(self) -> Catalogue:
        return _catalogue_and_game(self)[0]

    @property
    def game(self) -> AnyGame:
        return _catalogue_and_game(self)[1]

    @property
    def scores_own_points(self) -> bool:
        return self.catalogue.family(self.game).scoring == "own"


@lru_cache(maxsize=4)
def _catalogue_and_game(settings: MatchSettings) -> tuple[Catalogue, AnyGame]:
    catalogue = settings.extras.catalogue()
    return catalogue, catalogue.read(Source(json.loads(settings.ruleset)))


class Fixture(NamedTuple):
    """A match that is to be played."""

    #: The entrants in seat 0 and seat 1.
    seated: tuple[Entrant, Entrant]
    #: Which of this pair's matches it is, from 0.
    repeat: int
    seed: int

    @property
    def names(self) -> tuple[str, str]:
        return self.seated[0].name, self.seated[1].name


class Forfeit(NamedTuple):
    """A bot's failure in a match. The fields' names are keys in stored matches."""

    seat: int
    kind: str
    #: The round, from 1. In a game without rounds, it counts the bot's own moves.
    round: int
    message: str
    trace: str = ""


class MatchResult(NamedTuple):
    """A finished match. Each pair of values is in the order of the seats."""

    names: tuple[str, str]
    repeat: int
    #: Seat 0's points minus seat 1's.
    net: float
    forfeits: tuple[Forfeit, ...]
    printed: tuple[str, str]
    record: Record | None
    tips: tuple[Sequence[str], Sequence[str]] = ((), ())
    #: Each seat's points, if the game's family scores own points.
    own: tuple[float, float] | None = None
    #: The time that each seat spent on all of its moves, and on the slowest of them.
    seconds: tuple[float, float] = (0, 0)
    slowest: tuple[float, float] = (0, 0)

    def lead(self, seat: int) -> float:
        """Return this seat's points minus its opponent's."""
        return self.net if seat == 0 else -self.net

    def score(self, seat: int) -> float:
        """Return what the match counts for in this seat's mean."""
        return self.lead(seat) if self.own is None else self.own[seat]


def fixtures(
    entrants: Sequence[Entrant], field: Sequence[Entrant], repeats: int, seed: int
) -> Iterator[Fixture]:
    """Schedule every pair of entrants or, if there is a field, each entrant against each of it."""
    for repeat in range(repeats):
        pairs = product(entrants, field) if field else combinations(entrants, 2)
        for entrant, opponent in pairs:
            seated = (entrant, opponent) if repeat % 2 == 0 else (opponent, entrant)
            if field:
                # The entrant's name is left out, so that every entrant has the same luck.
                match_seed = derive_seed(seed, "", opponent.name, repeat)
            else:
                match_seed = derive_seed(seed, seated[0].name, seated[1].name, repeat)
            yield Fixture(seated, repeat, match_seed)


def play_match(settings: MatchSettings, fixture: Fixture, keep_record: bool) -> MatchResult:
    """Play one match. This is the job that a worker runs."""
    try:
        return run_with_retries(partial(_play_once, settings, fixture, keep_record))
    except Exception as error:
        if type(error) in (RpslsError, HostFailed):
            raise
        raise RpslsError(
            f"The game {settings.game.source.name} failed in a match between "
            f"{' and '.join(fixture.names)}. This is no bot's fault. "
            f"{type(error).__name__}: {error}"
        ) from error


def _play_once(
    settings: MatchSettings, fixture: Fixture, keep_record: bool
) -> tuple[MatchResult, bool]:
    match = Match(
        settings.game,
        rounds=settings.length.rounds,
        seed=fixture.seed,
        names=fixture.names,
        bots=[_name_in_record(entrant) for entrant in fixture.seated],
    )
    with ExitStack() as stack:
        bots = [
            start_bot(
                entrant, match, seat, settings.seed, settings.limits, settings.catalogue, stack
            )
            for seat, entrant in enumerate(fixture.seated)
        ]
        forfeits = referee(match, bots)
    first, second = logs = [bot.log for bot in bots]
    net, own = score_match(match, settings)
    result = MatchResult(
        names=fixture.names,
        repeat=fixture.repeat,
        net=net,
        forfeits=tuple(forfeits),
        printed=(first.output.decode(errors="replace"), second.output.decode(errors="replace")),
        record=match.record().as_text() if keep_record else None,
        tips=(first.tips, second.tips),
        own=own,
        seconds=(first.seconds, second.seconds),
        slowest=(first.slowest, second.slowest),
    )
    return result, any(logs[forfeit.seat].excuses(forfeit.kind) for forfeit in forfeits)


def referee(
    match: Match, bots: list[Any], watch: Callable[[], None] | None = None
) -> list[Forfeit]:
    """Play until the match ends or a bot fails. ``watch`` is called before each turn."""
    forfeits = _wait_for_loading(bots)
    has_two_files = all(isinstance(bot, FileBot) for bot in bots)
    if has_two_files and gesture_names(match.game) and not (forfeits or watch):
        forfeits = _play_gesture_rounds(match, bots)
    elif not forfeits:
        forfeits = _play_any_game(match, bots, watch)
    if forfeits:
        match.stop(winner_by_forfeit(forfeits), "forfeited")
    return [forfeit._replace(trace=bots[forfeit.seat].log.trace) for forfeit in forfeits]


def winner_by_forfeit(forfeits: Sequence[Forfeit]) -> int | None:
    """Return the seat that did not forfeit, or None if both did."""
    return 1 - forfeits[0].seat if len(forfeits) == 1 else None


def _name_in_record(entrant: Entrant) -> str:
    if entrant.format != BUILT_IN:
        return FILE_PREFIX + entrant.name
    return entrant.spec.name if entrant.spec else entrant.name


class _TrustedBot:
    """A built-in or plugin bot, which runs in this process. It is timed, but has no limits."""

    def __init__(self, bot: LazyBot) -> None:
        self._bot = bot
        self.log = Log()

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        started = monotonic()
        move = self._bot.choose(view, moves)
        seconds = monotonic() - started
        self.log.seconds += seconds
        if seconds > self.log.slowest:
            self.log.slowest = seconds
        return move


def bot_seed(tournament_seed: int, match: Match, seat: int) -> int:
    # The tournament's seed is mixed in, so that a bot cannot work out the deal from its own seed.
    return derive_seed(tournament_seed, match.seed, "bot", seat)


def start_bot(
    entrant: Entrant,
    match: Match,
    seat: int,
    tournament_seed: int,
    limits: BotLimits,
    catalogue: Catalogue,
    stack: ExitStack,
    keyboard: Keyboard | None = None,
) -> Any:
    """Return the bot for one seat. If it needs a process, closing ``stack`` ends that process."""
    seed = bot_seed(tournament_seed, match, seat)
    if not entrant.needs_a_process:
        spec = entrant.spec or catalogue.named_bot(entrant.name, match.game)
        return _TrustedBot(LazyBot(spec, match.game, seed))
    hash_seed = derive_seed(tournament_seed, "hash")
    bot = FileBot(entrant, match.game, match.length, seat, seed, limits, hash_seed, keyboard)
    stack.callback(bot.close)
    return bot


def _wait_for_loading(bots: list[Any]) -> list[Forfeit]:
    forfeits = []
    for seat, bot in enumerate(bots):
        try:
            if isinstance(bot, FileBot):
                bot.wait_until_ready()
        except BotFailed as error:
            # It loaded before the matches began, so this costs it one match and not its place.
            kind = "error" if error.kind in ("load", NO_BOT, SEVERAL) else error.kind
            forfeits.append(Forfeit(seat, kind, 1, str(error)))
    return forfeits


def _play_any_game(
    match: Match, bots: list[Any], watch: Callable[[], None] | None = None
) -> list[Forfeit]:
    forfeits: list[Forfeit] = []
    both_files = all(isinstance(bot, FileBot) for bot in bots)
    while not forfeits and (waiting := match.waiting):
        if watch:
            watch()
        # Quick bots think at the same time, which halves the waiting. Slow ones take turns, so
        # that neither's clock runs while the other has the processor.
        together = both_files and len(waiting) == 2 and bots[0].is_quick and bots[1].is_quick
        if together:
            for seat in waiting:
                bots[seat].ask(match.view(seat), match.moves(seat))
        for seat in waiting:
            bot = bots[seat]
            # These stay outside the try, because an error in them is the game's and not the bot's.
            legal_moves = match.moves(seat)
            view = None if together else match.view(seat)
            try:
                move = bot.answer() if together else bot.choose(view, legal_moves)
            except (Exception, SystemExit) as error:
                # Every failure in a bot's own process arrives as BotFailed. Any other is ours.
                if isinstance(bot, FileBot) and not isinstance(error, BotFailed):
                    raise
                forfeits.append(_forfeit(match, seat, error))
                continue
            try:
                move = match.legal_move(seat, move)
            except IllegalMove as error:
                forfeits.append(_forfeit(match, seat, error))
                continue
            match.submit(seat, move)
    return forfeits


def _play_gesture_rounds(match: Match, bots: list[FileBot]) -> list[Forfeit]:
    """Do what ``_play_any_game`` does, but faster, for two files in a gesture game.

    The bots' processes build their own views, so this only passes each bot's move to the other.
    The rounds are added to the match at the end.
    """
    first, second = (bot.process for bot in bots)
    seconds = bots[0].limits.move_seconds
    timeout = seconds + bots[0].limits.overage_seconds
    gestures = gesture_names(match.game)
    errors: dict[int, Exception] = {}

    @lru_cache(_MAX_CACHED_PAIRS)
    def parse_round(*replies: bytes) -> tuple[dict[int, str], bytes, bytes]:
        """Return the gestures by seat, and the next request for each bot. Failures go in errors."""
        positions = {}
        for seat, reply in enumerate(replies):
            try:
                text = bots[seat].process.parse_reply(reply, "move", seconds)
                positions[seat] = match.game.gesture(text).position
            except (BotFailed, IllegalMove) as error:
                errors[seat] = error
        moves = {seat: gestures[position] for seat, position in positions.items()}
        pair = tuple(positions.values())
        return moves, encode_request((seconds, [pair])), encode_request((seconds, [pair[::-1]]))

    rounds = []
    together = False
    first_request = second_request = encode_request((seconds, []))
    for _ in range(match.rounds or 0):
        started = monotonic()
        first.send(first_request, seconds)
        # As in _play_any_game, quick bots think at the same time and slow ones take turns.
        if together:
            second.send(second_request, seconds)
        first_reply = first.receive(timeout)
        if not together:
            second.send(second_request, seconds)
        second_reply = second.receive(timeout)
        moves, first_request, second_request = parse_round(first_reply, second_reply)
        if errors:
            break
        rounds.append(moves)
        together = monotonic() - started < QUICK_SECONDS
    match.add_rounds(rounds)
    if errors:
        # If only one bot failed, the other's last move belongs in the record.
        for seat, move in moves.items():
            match.submit(seat, move)
    return [_forfeit(match, seat, error) for seat, error in errors.items()]


def _forfeit(match: Match, seat: int, error: BaseException) -> Forfeit:
    if isinstance(error, BotFailed):
        kind, message = error.kind, str(error)
    elif isinstance(error, IllegalMove):
        kind, message = "illegal", str(error)
    else:
        kind = "exit" if isinstance(error, SystemExit) else "error"
        message = f"{type(error).__name__}: {error}"
    return Forfeit(seat, kind, match.moves_made(seat) + 1, one_line(message))


def score_match(match: Match, settings: MatchSettings) -> tuple[float, tuple[float, float] | None]:
    """Return seat 0's net points, and each seat's own points if the family scores those."""
    if not settings.scores_own_points:
        return _net_points(match, settings.catalogue), None
    outcome = match.outcome
    assert outcome
    points = outcome.points or match.points
    if points is None and not outcome.reason:
        raise RpslsError(
            f'The game {settings.game.source.name} has scoring="own", but gives no points. '
            "Put them in its Outcome, as in Outcome(winner, points=(3, 3))."
        )
    # A game that counts points only at its end has none to give after a forfeit.
    first, second = points or (0, 0)
    return first - second, (first, second)


def _net_points(match: Match, catalogue: Catalogue) -> float:
    outcome = match.outcome
    assert outcome
    if score := catalogue.family(match.game).score:
        return score(match.view(None), outcome)
    if outcome.winner is None:
        return 0
    return 1 if outcome.winner == 0 else -1


def run_with_retries(job: Callable[[], tuple[T, bool]]) -> T:
    """Run the job, and run it again if a bot may have failed through no fault of its own.

    That is so if the bot's process was lost, or if the job says so, with True after its result.
    """
    for _ in range(_MAX_TRIES - 1):
        with suppress(HostFailed):
            result, is_unfair = job()
            if not is_unfair:
                return result
    return job()[0]
