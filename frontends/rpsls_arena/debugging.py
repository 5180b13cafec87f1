"""Plays one match with a bot's file in this process, where it can print and stop at breakpoints."""

import builtins
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import indent
from typing import Any

from rpsls import Ruleset
from rpsls._engine.errors import BotError, InvalidArgument
from rpsls._engine.game import AnyGame, Length
from rpsls._match.match import Match
from rpsls._plugins.catalogue import Catalogue
from rpsls_arena.entering.bundle import write_files
from rpsls_arena.entering.entrants import collect_entrants
from rpsls_arena.entering.mistakes import find_mistakes
from rpsls_arena.running.bot_host import formats, isolation
from rpsls_arena.running.bot_host.cells import is_notebook
from rpsls_arena.running.bot_host.faults import CallFailed, hint_for
from rpsls_arena.running.entrant import Entrant
from rpsls_arena.running.file_bot import RELAXED_LIMITS, BotLimits, FileBot, Requests, setup_for
from rpsls_arena.running.gesture_formats import gesture_names
from rpsls_arena.running.match import bot_seed, fixtures, start_bot
from rpsls_arena.running.process import SEVERAL, several_bots_message


class BotRaised(Exception):
    """The bot raised an exception, which is this one's ``__cause__``. Its text is any hint."""


def debug(
    bot: str,
    against: str,
    game: AnyGame,
    catalogue: Catalogue,
    length: Length,
    seed: int,
    warn: Callable[[str], None],
) -> Iterator[str]:
    """Play one match, and yield lines that describe it. Notes and tips go to ``warn``.

    The random numbers are those of the first match of ``rpsls tournament BOT --against OPPONENT``.
    This reseeds ``random`` and changes ``sys.path`` for the whole process, so it is meant only for
    the ``rpsls debug`` command.
    """
    entrant = _single_entrant(bot, game, catalogue)
    opponent = _single_entrant(against, game, catalogue)
    fixture = next(fixtures([entrant], [opponent], repeats=1, seed=seed))
    match = Match(game, rounds=length.rounds, seed=fixture.seed, names=fixture.names)
    for note in (*entrant.notes, *opponent.notes):
        warn(note)
    warn(f"The seed is {seed}.")
    if isinstance(game, Ruleset):
        warn(f"Each line is from {entrant.name}'s side: its gesture comes first.")
    with ExitStack() as stack:
        second = start_bot(opponent, match, 1, seed, RELAXED_LIMITS, catalogue, stack)
        if isinstance(second, FileBot):
            second.wait_until_ready()
        if entrant.path and entrant.needs_a_process:
            home = entrant.path.parent
            if is_notebook(entrant.path.name):
                # The files that a notebook writes must not replace any of its author's.
                home = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
                write_files(home, entrant.helpers)
            stack.enter_context(chdir(home))
            stack.enter_context(_warning_of_input(warn))
            first: Any = _InProcessBot(entrant, match, bot_seed(seed, match, 0), warn)
        else:
            first = start_bot(entrant, match, 0, seed, BotLimits(), catalogue, stack)
        yield from _play(match, [first, second])
    assert match.outcome
    winner = match.outcome.winner
    yield "The match is a tie." if winner is None else f"{match.names[winner]} wins the match."


@contextmanager
def _warning_of_input(warn: Callable[[str], None]) -> Iterator[None]:
    """Warn the first time that the bot calls input(), which works here but not in a tournament."""
    real_input = builtins.input
    has_warned = False

    def checked_input(prompt: object = "") -> str:
        nonlocal has_warned
        caller = sys._getframe(1).f_globals.get("__name__")  # noqa: SLF001
        # The debugger that breakpoint() starts reads its commands with input() too.
        if not has_warned and caller not in sys.stdlib_module_names:
            has_warned = True
            warn("Warning: the bot calls input(). In a tournament it has no keyboard, so it fails.")
        return real_input(prompt)

    builtins.input = checked_input
    try:
        yield
    finally:
        builtins.input = real_input


def _play(match: Match, bots: list[Any]) -> Iterator[str]:
    shows_view_first = match.length and not isinstance(match.game, Ruleset)
    while seats := match.waiting:
        if shows_view_first and 0 in seats:
            view = match.view(0)
            yield f"Round {view.played + 1}: {_join_as_sentences(str(view))}"
        moves = [bots[seat].choose(match.view(seat), match.moves(seat)) for seat in seats]
        for seat, move in zip(seats, moves, strict=True):
            match.submit(seat, move)
        move_lines = [f"{match.names[seat]}: {match.moves_by(seat)[-1]}" for seat in seats]
        if shows_view_first:
            yield f"    {'; '.join(move_lines)}"
        elif match.length:
            # A gesture game's view already names both moves.
            yield f"Round {match.moves_made(0)}: {_join_as_sentences(str(match.view(0)))}"
        else:
            yield from move_lines
            yield indent(str(match.view(0)), "    ")
    if shows_view_first:
        yield f"At the end: {_join_as_sentences(str(match.view(0)))}"


def _join_as_sentences(text: str) -> str:
    sentences = []
    for line in map(str.strip, text.splitlines()):
        if line:
            sentences.append(f"{line}." if line[-1].isalnum() else line)
    return " ".join(sentences)


def _single_entrant(text: str, game: AnyGame, catalogue: Catalogue) -> Entrant:
    entrant, *others = collect_entrants([text], [], game, catalogue)
    if others or entrant.in_folder:
        raise InvalidArgument(
            f"{text} is a folder or a group of bots. Give one bot's file or name."
        )
    if entrant.problem:
        raise BotError(entrant.problem)
    return entrant


class _InProcessBot:
    """A bot's file, loaded in this process with no limits on time or memory."""

    def __init__(
        self, entrant: Entrant, match: Match, seed: int, warn: Callable[[str], None]
    ) -> None:
        setup = setup_for(entrant, match.game, match.length, 0, seed, BotLimits())
        setup["home"] = os.getcwd()  # noqa: PTH109
        setup["send_note"] = lambda kind, text: warn(text)
        setup["extend_time"] = lambda seconds: None
        # It goes last, so that a classmate's random.py does not take the place of the real one.
        sys.path.append(setup["home"])
        sys.argv = [setup["file"]]
        isolation.seed_everything(seed)
        self._setup = setup
        self._file = setup["file"]
        self._requests = Requests()
        self._player = self._call(formats.load, setup)
        if self._player.format == "rpsls":
            for tip in find_mistakes(self._file, entrant.source, gesture_names(match.game)):
                warn(tip)

    def choose(self, view: Any, moves: Sequence[Any]) -> Any:
        return self._call(self._player.move, self._requests.next(view, moves))

    def _call(self, function: Callable[[Any], Any], argument: Any) -> Any:
        try:
            return function(argument)
        except CallFailed as error:
            if error.kind == SEVERAL:
                raise BotError(several_bots_message(self._file, str(error))) from None
            raise BotError(str(error)) from None
        except (Exception, SystemExit) as error:
            raise BotRaised(hint_for(error, self._setup) or "") from error
