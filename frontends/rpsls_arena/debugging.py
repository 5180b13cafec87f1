"""Plays one match as a tournament would, but in view of the bot's author."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from textwrap import indent

from rpsls._engine.errors import BotError, InvalidArgument
from rpsls._engine.game import AnyGame, Length
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue
from rpsls_arena.entering.admission import admit_one
from rpsls_arena.entering.entrants import entrants_in
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.file_bot import NO_LIMITS, BotLimits
from rpsls_arena.running.gesture_formats import gesture_names
from rpsls_arena.running.languages import PROGRAM_FORMATS
from rpsls_arena.running.match import fixtures, referee, start_bot

_NO_KEYBOARD = "Warning: the bot calls input(). In a tournament it has no keyboard, so it fails."


def debug(
    bot: str,
    against: str,
    game: AnyGame,
    catalogue: Catalogue,
    length: Length,
    seed: int,
    say: Callable[[str], None],
    warn: Callable[[str], None],
    *,
    unconfined: bool = False,
) -> None:
    """Play one match, and describe it to ``say``. Notes and tips go to ``warn``.

    The random numbers are those of the first match of ``rpsls tournament BOT --against OPPONENT``.

    Raises:
        BotError: A bot failed. Its traceback has gone to ``warn``.
    """
    limits = BotLimits(unconfined=unconfined)
    entrant, opponent = (_one_bot(text, game, catalogue, length, limits) for text in (bot, against))
    fixture = next(fixtures([entrant], [opponent], repeats=1, seed=seed))
    match = Match(game, rounds=length.rounds, seed=fixture.seed, names=fixture.names)
    warn(f"The seed is {seed}.")
    for tip in entrant.tips:
        warn(tip)
    if gesture_names(game):
        warn(f"Each line is from {entrant.name}'s side: its gesture comes first.")
    warnings = [_NO_KEYBOARD]

    def keyboard(asker: str) -> str:
        if asker == "bot" and warnings:
            warn(warnings.pop())
        return sys.stdin.readline()

    # A program keeps its limits, or one that forgets to flush its output would never be told.
    is_program = entrant.format in PROGRAM_FORMATS
    own_limits = limits if is_program else replace(NO_LIMITS, unconfined=unconfined)
    commentary = _Commentary(match, say)
    with ExitStack() as stack:
        first = start_bot(entrant, match, 0, seed, own_limits, catalogue, stack, keyboard)
        second = start_bot(opponent, match, 1, seed, limits, catalogue, stack)
        forfeits = referee(match, [first, second], commentary.before_turn)
    commentary.describe_last_turn()
    # A program has already printed its own errors.
    traces = [each.trace for each in forfeits if each.trace and (each.seat or not is_program)]
    for text in (*first.log.tips, *traces):
        warn(text)
    if forfeits:
        reasons = (f"{match.names[each.seat]} failed. {each.message}" for each in forfeits)
        raise BotError(" ".join(f"{reason.rstrip('.')}." for reason in reasons))
    if commentary.shows_view_first:
        say(f"At the end: {_join_as_sentences(str(match.view(0)))}")
    assert match.outcome
    winner = match.outcome.winner
    say("The match is a tie." if winner is None else f"{match.names[winner]} wins the match.")


def _one_bot(
    text: str, game: AnyGame, catalogue: Catalogue, length: Length, limits: BotLimits
) -> Entrant:
    entrant, *others = entrants_in(text, game, catalogue, as_one_bot=True)
    if others:
        raise InvalidArgument(f"{text} is a group of bots. Give one bot's file, folder or name.")
    entrant, problem = admit_one(entrant, game, length, limits)
    # Any other problem is met again in the match, where the user can see more of it.
    if entrant.problem or entrant.missing:
        raise BotError(problem)
    return entrant


class _Commentary:
    """Describes each turn from the side of the bot in seat 0."""

    def __init__(self, match: Match, say: Callable[[str], None]) -> None:
        self._match = match
        self._say = say
        self._movers: tuple[int, ...] = ()
        self._steps = match.steps
        # A gesture game's view names both moves, so it is shown after them.
        self.shows_view_first = bool(match.length) and not gesture_names(match.game)

    def before_turn(self) -> None:
        self.describe_last_turn()
        self._movers = self._match.waiting
        if self.shows_view_first and 0 in self._movers:
            view = self._match.view(0)
            self._say(f"Round {view.played + 1}: {_join_as_sentences(str(view))}")

    def describe_last_turn(self) -> None:
        match = self._match
        if match.steps == self._steps:
            return
        self._steps = match.steps
        moves = [f"{match.names[seat]}: {match.moves_by(seat)[-1]}" for seat in self._movers]
        view = str(match.view(0))
        if self.shows_view_first:
            self._say(f"    {'; '.join(moves)}")
        elif match.length:
            self._say(f"Round {match.steps}: {_join_as_sentences(view)}")
        else:
            self._say("\n".join([*moves, indent(view, "    ")]))


def _join_as_sentences(text: str) -> str:
    sentences = []
    for line in map(str.strip, text.splitlines()):
        if line:
            sentences.append(f"{line}." if line[-1].isalnum() else line)
    return " ".join(sentences)
