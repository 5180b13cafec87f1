"""What the checks share: the error for a broken promise, and matches of random moves."""

import re
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rpsls._engine.chance import Chance
from rpsls._engine.game import AnyGame, PlayedInRounds
from rpsls._match.match import Match

_TRIAL_ROUNDS = 20
_RPSLS = Path(__file__).parents[1]
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class BrokenPromise(Exception):
    """Something that a plugin's code must do, how it failed to, and the file and line, or ""."""

    def __init__(self, promise: str, detail: str, place: str = "", *, fatal: bool = False) -> None:
        super().__init__(f"{promise}: {detail}{f' ({place})' if place else ''}.")
        #: Whether the game cannot be played at all.
        self.fatal = fatal


@contextmanager
def promising(promise: str, when: str = "") -> Iterator[None]:
    """Make any exception in a plugin's code a BrokenPromise."""
    try:
        yield
    except BrokenPromise:
        raise
    except Exception as error:
        raise BrokenPromise(promise, f"{when}it raised {error!r}", raised_at(error)) from None


def trial_rounds(game: AnyGame) -> int | None:
    """Return the ``rounds`` for a trial match, which is None if the game has no rounds."""
    return _TRIAL_ROUNDS if isinstance(game, PlayedInRounds) else None


def positions(game: AnyGame, seed: int, max_moves: int) -> Iterator[Match]:
    """Yield a match before each move, and at its end. Unless the caller moves, chance does."""
    match = Match(game, seed=seed, rounds=trial_rounds(game))
    chance = Chance(seed)
    for _ in range(max_moves):
        if not match.waiting:
            break
        seat = match.waiting[0]
        made = match.moves_made(seat)
        yield match
        if match.waiting and match.moves_made(seat) == made:
            match.submit(seat, chance.choice(match.moves(seat)))
    yield match


def raised_at(error: BaseException) -> str:
    """Return the innermost file and line of the plugin author's own code, or ""."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        is_standard = file.is_relative_to(_STANDARD_LIBRARY) and "-packages" not in frame.filename
        if not (is_standard or file.is_relative_to(_RPSLS) or file.name.startswith("<frozen")):
            return f"{file.name}, line {frame.lineno}"
    return ""


def defined_at(owner: object, method: str) -> str:
    """Return the file and line at which the method is defined, or ""."""
    code = getattr(getattr(owner, method, None), "__code__", None)
    return f"{Path(code.co_filename).name}, line {code.co_firstlineno}" if code else ""


def snapshot(value: object) -> str:
    """Return text that changes when the value does, and is the same for equal contents."""
    has_default_repr = type(value).__repr__ is object.__repr__
    contents = getattr(value, "__dict__", "") if has_default_repr else value
    return _ADDRESS.sub("", f"{contents!r} {value}")
